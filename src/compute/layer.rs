//! What surrounds attention in a model: embeddings, layer norm, ReLU and the loss.

use ndarray::{Array2, ArrayView2, Axis};

use super::Real;

/// Added to the variance, so that a row of equal numbers does not divide by zero.
pub(crate) const NORM_EPSILON: f64 = 1e-5;

/// `(vocabulary, d) → (n, d)`: the table's row for each of `n` ids.
pub fn look_up<T: Real>(table: ArrayView2<T>, ids: &[usize]) -> Array2<T> {
    table.select(Axis(0), ids)
}

/// The steps of [`layer_norm`] before the gain and the bias.
pub(crate) struct NormParts<T> {
    /// `(L, 1)`
    pub mean: Array2<T>,
    /// `(L, 1)`: the population variance, divided by `d`.
    pub variance: Array2<T>,
    /// `(L, d)`: mean 0 and variance 1 in each row.
    pub normal: Array2<T>,
}

pub(crate) fn norm_parts<T: Real>(rows: ArrayView2<T>) -> NormParts<T> {
    let width = T::of(rows.ncols() as f64);
    let row_means = |cells: ArrayView2<T>| cells.sum_axis(Axis(1)).insert_axis(Axis(1)) / width;
    let mean = row_means(rows);
    let centred = &rows - &mean;
    let variance = row_means(centred.mapv(|cell| cell * cell).view());
    let normal = centred / variance.mapv(|variance| (variance + T::of(NORM_EPSILON)).sqrt());
    NormParts { mean, variance, normal }
}

/// `(L, d) → (L, d)`: gives each row mean 0 and variance 1, then applies `gain` and `bias (1, d)`.
pub fn layer_norm<T: Real>(
    rows: ArrayView2<T>,
    gain: ArrayView2<T>,
    bias: ArrayView2<T>,
) -> Array2<T> {
    norm_parts(rows).normal * gain + bias
}

/// Keeps positive cells and sets the others to 0.
pub fn relu<T: Real>(rows: ArrayView2<T>) -> Array2<T> {
    rows.mapv(|cell| cell.max(T::zero()))
}

/// `(L, vocabulary) → (L, 1)`: `−ln` of the probability that softmax gives each row's target.
///
/// It takes the logits, since a probability too small to store still has a finite loss.
pub fn negative_log_likelihood<T: Real>(logits: ArrayView2<T>, targets: &[usize]) -> Array2<T> {
    Array2::from_shape_fn((logits.nrows(), 1), |(token, _)| {
        let row = logits.row(token);
        let largest = row.fold(T::neg_infinity(), |largest, &logit| largest.max(logit));
        let sum: T = row.iter().map(|&logit| (logit - largest).exp()).sum();
        sum.ln() + largest - row[targets[token]]
    })
}
