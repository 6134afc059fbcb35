//! A real Transformer-XL over bytes, built from the [`compute`](crate::compute) kernels.
//!
//! | file | job |
//! |---|---|
//! | `sizes`, `weights` | what a model is made of, and the limits |
//! | `checkpoint`, `safetensors`, `half` | reading and writing it |
//! | `forward` | the steps from bytes to logits |
//! | `reader` | those steps over a long text, with memory |
//! | `score`, `sample` | grading a text, and continuing one |
//! | `gradient`, `optimiser`, `train` | learning |

mod checkpoint;
mod forward;
mod gradient;
pub mod half;
mod optimiser;
mod reader;
mod safetensors;
mod sample;
mod score;
mod sizes;
#[cfg(test)]
mod tests;
mod train;
mod weights;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::compute::{Packed, Real, head};
pub use checkpoint::{Checkpoint, CheckpointError};
pub use reader::{Reader, Switches};
pub use safetensors::Precision;
pub use sample::{Sampling, Writer};
pub use score::Scorer;
pub use sizes::{SizeError, Sizes, Span};
pub use train::{Recipe, Trainer};
use weights::Shared;
pub use weights::{Layer, Weights};

/// The vocabulary: a token is a byte.
pub const BYTES: usize = 256;

#[derive(Debug, thiserror::Error)]
#[error(
    "the checkpoint's weights are so large that its scores overflow; train it at a lower --rate"
)]
pub struct Overflow;

/// Weights laid out for speed.
pub struct Model<T = f32> {
    sizes: Sizes,
    shared: Shared<T>,
    layers: Vec<Layer<T, Packed<T>>>,
    /// `(d, 256)`
    output: Packed<T>,
}

/// One head of one layer, under the names of the `xl` lesson. Its sinusoids have the `halves`
/// layout and base 10000, and its scale is `1/√h`.
pub struct Head {
    /// `(d, h)` each
    pub wq: Array2<f32>,
    pub wk: Array2<f32>,
    pub wv: Array2<f32>,
    pub wr: Array2<f32>,
    /// `(1, h)` each
    pub u: Array2<f32>,
    pub v: Array2<f32>,
}

/// What a model made of a text of `n` bytes.
pub struct Pass {
    /// `(n, 256)`: row `i` scores the byte that follows byte `i`.
    pub logits: Array2<f32>,
    /// Each layer's input, `(n, d)`. A query's keys are the rows that [`Span::visible`] names.
    pub inputs: Vec<Array2<f32>>,
}

impl<T: Real> Layer<T> {
    fn packed(&self) -> Layer<T, Packed<T>> {
        self.map(|matrix| Packed::new(matrix.view()))
    }
}

impl<T: Real> Model<T> {
    pub fn new(weights: &Weights<T>) -> Self {
        let layers = weights.layers.par_iter().map(Layer::packed).collect();
        Self::assemble(weights.sizes, weights.shared.clone(), layers)
    }

    fn assemble(sizes: Sizes, shared: Shared<T>, layers: Vec<Layer<T, Packed<T>>>) -> Self {
        Self { sizes, output: Packed::new(shared.output().t()), shared, layers }
    }
}

impl Model {
    /// The model trained on Shakespeare that `assets/README.md` describes.
    pub fn bundled() -> Self {
        static FILE: &[u8] = include_bytes!("../assets/shakespeare.safetensors");
        let checkpoint = Checkpoint::new(std::io::Cursor::new(FILE));
        checkpoint.and_then(Checkpoint::model).expect("the bundled checkpoint is whole")
    }

    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// Reads a short text from its start and keeps everything. A [`Reader`] takes long ones.
    pub fn pass(&self, text: &[u8], span: Span, switches: Switches) -> Result<Pass, SizeError> {
        let mut inputs = vec![Array2::zeros((0, self.sizes.width)); self.sizes.layers];
        let logits = Reader::new(self, span, switches)?.read_and_record(text, |layer, rows| {
            inputs[layer].append(Axis(0), rows).expect("all rows have the model's width");
        });
        Ok(Pass { logits, inputs })
    }

    /// A copy of one layer's weights, with the heads side by side.
    #[cfg(test)]
    pub fn layer(&self, layer: usize) -> Layer<f32> {
        self.layers[layer].map(|matrix| matrix.view().unpack())
    }

    /// `u` and `v`, each `(1, H × h)`, which all layers share.
    pub fn biases(&self) -> [&Array2<f32>; 2] {
        [&self.shared.u, &self.shared.v]
    }

    pub fn head(&self, layer: usize, index: usize) -> Head {
        let (w, width) = (&self.layers[layer], self.sizes.head_width);
        let [wq, wk, wv, wr] = [&w.wq, &w.wk, &w.wv, &w.wr]
            .map(|matrix| matrix.view().columns(index * width..(index + 1) * width).unpack());
        let [u, v] =
            self.biases().map(|bias| head(bias.view(), index, self.sizes.heads).to_owned());
        Head { wq, wk, wv, wr, u, v }
    }
}
