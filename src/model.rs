//! Real models, built from the [`compute`](crate::compute) kernels.
//!
//! An architecture has a folder of its own: `xl` is Transformer-XL. Beside it is what does not
//! depend on the architecture: `limits` on size and memory, and `sampling` from logits.

mod limits;
mod sampling;
mod xl;

pub use crate::tensor_file::{Error as CheckpointError, Precision};
pub use limits::{Overflow, SizeError};
pub use sampling::Sampling;
pub use xl::*;
