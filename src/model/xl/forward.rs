//! The steps from bytes to logits, in order. Reading and training both take them:
//!
//! 1. [`Model::embed`] turns bytes into rows.
//! 2. [`Model::run_layer`] changes the rows, once for each layer.
//! 3. [`Model::logits`] scores every byte that could come next.
//!
//! The letters in shapes are those of [`compute`](crate::compute), and `H` counts heads.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayView2, s};
use rayon::prelude::*;

use super::weights::Shared;
use super::{Layer, Sizes, Weights};
use crate::compute::{
    Layout, NormParts, Packed, Queries, Real, look_up, norm_parts, packed_product, relu, sinusoids,
};

pub(super) const SINUSOID_BASE: f64 = 10_000.0;

/// Weights laid out for speed.
pub struct Model<T = f32> {
    pub(super) sizes: Sizes,
    pub(super) shared: Shared<T>,
    pub(super) layers: Vec<Layer<T, Packed<T>>>,
    /// `(d, 256)`
    output: Packed<T>,
}

impl<T: Real> Model<T> {
    /// `(L, d)`: the first layer's input.
    pub(super) fn embed(&self, text: &[u8]) -> Array2<T> {
        look_up(self.shared.embedding.view(), &ids(text)) * self.embedding_scale()
    }

    /// `R (N, d)`: the sinusoids of the distances `N − 1` down to 0.
    pub(super) fn waves(&self, keys: usize) -> Array2<T> {
        let distances: Array1<T> = (0..keys).rev().map(|back| T::of(back as f64)).collect();
        sinusoids(distances.view(), self.sizes.width, T::of(SINUSOID_BASE), Layout::Halves)
    }

    /// One layer, on `input (L, d)`. `terms` says which of A, B, C and D are on.
    ///
    /// `attend` gives [`attend`](crate::compute::attend) the keys and values of the memory and the
    /// segment. Reading keeps those in a cache, and training projects them afresh.
    pub(super) fn run_layer(
        &self,
        layer: usize,
        input: ArrayView2<T>,
        terms: [bool; 4],
        dropout: &Dropout<T>,
        attend: impl FnOnce(&BiasedQueries<T>) -> Array2<T>,
    ) -> Activations<T> {
        let (w, Shared { u, v, .. }) = (&self.layers[layer], &self.shared);

        // Attention. A score is (q + u) · k + (q + v) · r, which multiplies out to A + C + B + D.
        let q = packed_product(input, &w.wq);
        let [a, b, c, d] = terms.map(|on| if on { self.score_scale() } else { T::zero() });
        let queries = BiasedQueries { content: &q * a + u * c, position: q * b + v * d };
        let heads = attend(&queries);
        let attended = packed_product(heads.view(), &w.wo);

        // Add and norm.
        let sum = drop_out(attended, &dropout.attention) + input;
        let first_norm = norm_parts(sum.view());
        let normed = first_norm.scaled(w.gain1.view(), w.bias1.view());

        // The feed-forward network.
        let mut hidden = packed_product(normed.view(), &w.w1) + &w.b1;
        hidden = relu(hidden.view());
        let fed = packed_product(hidden.view(), &w.w2) + &w.b2;

        // Add and norm.
        let sum = drop_out(fed, &dropout.feed_forward) + &normed;
        let second_norm = norm_parts(sum.view());
        let output = second_norm.scaled(w.gain2.view(), w.bias2.view());

        Activations { queries, heads, first_norm, normed, hidden, second_norm, output }
    }

    /// `(L, d) → (L, 256)`
    pub(super) fn logits(&self, rows: ArrayView2<T>) -> Array2<T> {
        packed_product(rows, &self.output) + &self.shared.output_bias
    }

    /// `√d`, which makes an embedding as large as the rows that layer norm gives.
    pub(super) fn embedding_scale(&self) -> T {
        T::of((self.sizes.width as f64).sqrt())
    }

    /// `1/√h`
    pub(super) fn score_scale(&self) -> T {
        T::of((self.sizes.head_width as f64).sqrt().recip())
    }

    pub fn new(weights: &Weights<T>) -> Self {
        let layers = weights.layers.par_iter().map(Layer::packed).collect();
        Self::from_parts(weights.sizes, weights.shared.clone(), layers)
    }

    pub(super) fn from_parts(
        sizes: Sizes,
        shared: Shared<T>,
        layers: Vec<Layer<T, Packed<T>>>,
    ) -> Self {
        Self { sizes, output: Packed::new(shared.output().t()), shared, layers }
    }

    pub fn sizes(&self) -> Sizes {
        self.sizes
    }
}

pub(super) fn ids(text: &[u8]) -> Vec<usize> {
    text.iter().map(|&byte| usize::from(byte)).collect()
}

/// `q + u` and `q + v`, scaled: `(L, H × h)` each.
pub(super) struct BiasedQueries<T> {
    content: Array2<T>,
    position: Array2<T>,
}

impl<T> BiasedQueries<T> {
    pub fn rows(&self, rows: Range<usize>) -> Queries<'_, T> {
        let rows = s![rows, ..];
        Queries { content: self.content.slice(rows), position: self.position.slice(rows) }
    }
}

/// What a layer computed. Training needs it all again on the way back.
pub(super) struct Activations<T> {
    pub queries: BiasedQueries<T>,
    /// `(L, H × h)`: the heads' outputs, side by side.
    pub heads: Array2<T>,
    pub first_norm: NormParts<T>,
    /// `(L, d)`: the feed-forward network's input.
    pub normed: Array2<T>,
    /// `(L, inner)`
    pub hidden: Array2<T>,
    pub second_norm: NormParts<T>,
    /// `(L, d)`: the next layer's input.
    pub output: Array2<T>,
}

/// `(L, d)` each: what to multiply each cell by before a residual. Only training has any.
#[derive(Default)]
pub(super) struct Dropout<T> {
    pub attention: Option<Array2<T>>,
    pub feed_forward: Option<Array2<T>>,
}

pub(super) fn drop_out<T: Real>(rows: Array2<T>, mask: &Option<Array2<T>>) -> Array2<T> {
    match mask {
        Some(mask) => rows * mask,
        None => rows,
    }
}
