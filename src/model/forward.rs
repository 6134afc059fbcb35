//! The steps from bytes to logits, which reading and training both take.

use ndarray::{Array1, Array2, ArrayView2};

use super::{Layer, Model};
use crate::compute::{
    Layout, NormParts, Packed, Queries, Real, look_up, norm_parts, packed_product, relu, sinusoids,
};

pub(super) const SINUSOID_BASE: f64 = 10_000.0;

/// The owner of a [`Queries`].
pub(super) struct Asked<T> {
    content: Array2<T>,
    position: Array2<T>,
}

impl<T> Asked<T> {
    pub fn rows(&self, rows: std::ops::Range<usize>) -> Queries<'_, T> {
        let rows = ndarray::s![rows, ..];
        Queries { content: self.content.slice(rows), position: self.position.slice(rows) }
    }
}

pub(super) fn ids(text: &[u8]) -> Vec<usize> {
    text.iter().map(|&byte| usize::from(byte)).collect()
}

impl<T: Real> Model<T> {
    /// `√d`, which makes an embedding as large as the rows that layer norm gives.
    pub(super) fn embedding_scale(&self) -> T {
        T::of((self.sizes.width as f64).sqrt())
    }

    /// `1/√h`
    pub(super) fn score_scale(&self) -> T {
        T::of((self.sizes.head_width as f64).sqrt().recip())
    }

    /// `(L, d)`: the first layer's input.
    pub(super) fn embed(&self, text: &[u8]) -> Array2<T> {
        look_up(self.shared.embedding.view(), &ids(text)) * self.embedding_scale()
    }

    /// `R (N, d)`: the sinusoids of the distances `N − 1` down to 0.
    pub(super) fn waves(&self, keys: usize) -> Array2<T> {
        let distances: Array1<T> = (0..keys).rev().map(|back| T::of(back as f64)).collect();
        sinusoids(distances.view(), self.sizes.width, T::of(SINUSOID_BASE), Layout::Halves)
    }

    /// Scaled `q + u` and `q + v`. Leaving out a part leaves out that one of the terms A to D.
    pub(super) fn ask(&self, layer: usize, input: ArrayView2<T>, terms: [bool; 4]) -> Asked<T> {
        let q = packed_product(input, &self.layers[layer].wq);
        let [a, b, c, d] = terms.map(|on| if on { self.score_scale() } else { T::zero() });
        Asked { content: &q * a + &self.shared.u * c, position: q * b + &self.shared.v * d }
    }

    /// `(L, d) → (L, 256)`
    pub(super) fn logits(&self, rows: ArrayView2<T>) -> Array2<T> {
        packed_product(rows, &self.output) + &self.shared.output_bias
    }
}

/// A layer's values after attention. Training needs them all again on the way back.
pub(super) struct Finished<T> {
    pub first_norm: NormParts<T>,
    /// `(L, d)`: the feed-forward network's input.
    pub normed: Array2<T>,
    /// `(L, inner)`
    pub hidden: Array2<T>,
    pub second_norm: NormParts<T>,
    /// `(L, d)`: the next layer's input.
    pub output: Array2<T>,
}

/// Dropout: what to multiply each cell by, before the first residual and before the second.
pub(super) type Masks<T> = [Option<Array2<T>>; 2];

pub(super) fn masked<T: Real>(rows: Array2<T>, mask: &Option<Array2<T>>) -> Array2<T> {
    match mask {
        Some(mask) => rows * mask,
        None => rows,
    }
}

impl<T: Real> Layer<T, Packed<T>> {
    /// From the heads' outputs, `mixed (L, H × h)`, to the end of the layer.
    pub(super) fn finish(
        &self,
        input: ArrayView2<T>,
        mixed: ArrayView2<T>,
        masks: &Masks<T>,
    ) -> Finished<T> {
        let attended = packed_product(mixed, &self.wo);
        let first_norm = norm_parts((masked(attended, &masks[0]) + input).view());
        let normed = first_norm.scaled(self.gain1.view(), self.bias1.view());

        let hidden = relu((packed_product(normed.view(), &self.w1) + &self.b1).view());
        let fed = packed_product(hidden.view(), &self.w2) + &self.b2;
        let second_norm = norm_parts((masked(fed, &masks[1]) + &normed).view());
        let output = second_norm.scaled(self.gain2.view(), self.bias2.view());
        Finished { first_norm, normed, hidden, second_norm, output }
    }
}
