//! Turning scores into weights that are positive and sum to 1.

use ndarray::{Array2, ArrayView2, Axis};

use super::Real;

/// `(L, N) → (L, N)`: `exp` of each score, divided by the sum of those in its row.
pub fn softmax<T: Real>(scores: ArrayView2<T>) -> Array2<T> {
    let mut weights = scores.to_owned();
    for mut row in weights.rows_mut() {
        // Subtracting the largest score changes no weight, and keeps exp from overflowing.
        let largest = row.fold(T::neg_infinity(), |largest, &score| largest.max(score));
        row.mapv_inplace(|score| (score - largest).exp());
        let sum = row.sum();
        row.mapv_inplace(|exp| exp / sum);
    }
    weights
}

/// The steps of [`softmax`] as a person takes them.
pub(crate) struct SoftmaxParts<T> {
    /// `(L, 1)`: what is subtracted before `exp`. It is 0 unless the row's scores are extreme.
    pub offset: Array2<T>,
    /// `(L, N)`
    pub exp: Array2<T>,
    /// `(L, 1)`
    pub sum: Array2<T>,
}

/// Beyond this size a row's largest score makes `exp` overflow `f32`, or vanish in it.
const LARGEST_PLAIN_SCORE: f64 = 80.0;

pub(crate) fn softmax_parts<T: Real>(scores: ArrayView2<T>) -> SoftmaxParts<T> {
    let offset = scores
        .fold_axis(Axis(1), T::neg_infinity(), |largest, &score| largest.max(score))
        .mapv(|top| if top.abs() > T::of(LARGEST_PLAIN_SCORE) { top } else { T::zero() })
        .insert_axis(Axis(1));
    let exp = (&scores - &offset).mapv(T::exp);
    let sum = exp.sum_axis(Axis(1)).insert_axis(Axis(1));
    SoftmaxParts { offset, exp, sum }
}
