//! AdamW: each weight moves by its average gradient over that gradient's usual size.

use ndarray::Array2;
use rayon::prelude::*;

use super::Weights;
use crate::compute::{dot, vectorised};

/// How much of the old average is kept at each step, for the gradient and for its square.
const KEPT: [f32; 2] = [0.9, 0.99];
const EPSILON: f32 = 1e-8;

pub(super) struct Optimiser {
    mean: Weights,
    mean_square: Weights,
    steps: i32,
}

fn cells(tensor: &mut Array2<f32>) -> &mut [f32] {
    tensor.as_slice_mut().expect("weights are stored row by row")
}

/// Moves every gradient in `parts` into the first, and returns the length of that total.
pub(super) fn gather(parts: &mut [Weights]) -> f32 {
    let (total, others) = parts.split_first_mut().expect("a batch has a row");
    let mut tensors: Vec<_> = total.tensors_mut().into_iter().map(|t| (t, Vec::new())).collect();
    for other in others {
        for ((_, addends), tensor) in tensors.iter_mut().zip(other.tensors_mut()) {
            addends.push(tensor);
        }
    }
    let squares = tensors.into_par_iter().map(|(total, others)| {
        for other in others {
            *total += &*other;
            other.fill(0.0);
        }
        let total = cells(total);
        dot(total, total)
    });
    // Summed in order, so that the result does not depend on which core finished first.
    squares.collect::<Vec<_>>().iter().sum::<f32>().sqrt()
}

impl Optimiser {
    pub fn new(weights: &Weights) -> Self {
        Self { mean: weights.zeroed(), mean_square: weights.zeroed(), steps: 0 }
    }

    /// Takes one step against `gradient × scale`, and leaves `gradient` at zero.
    pub fn update(
        &mut self,
        weights: &mut Weights,
        gradient: &mut Weights,
        scale: f32,
        rate: f32,
        decay: f32,
    ) {
        self.steps = self.steps.saturating_add(1);
        // The averages start at 0, and these factors make up for it.
        let unbias = KEPT.map(|kept| (1.0 - kept.powi(self.steps)).recip());
        let averages = (self.mean.tensors_mut(), self.mean_square.tensors_mut());
        let tensors = (weights.tensors_mut(), gradient.tensors_mut(), averages.0, averages.1);
        tensors.into_par_iter().for_each(|(weights, gradient, mean, square)| {
            // Gains and biases are single rows, and are not decayed.
            let shrink = if weights.nrows() > 1 { 1.0 - rate * decay } else { 1.0 };
            let (weights, gradient) = (cells(weights), cells(gradient));
            let averages = cells(mean).iter_mut().zip(cells(square));
            vectorised(
                #[inline(always)]
                move || {
                    for ((weight, d), (mean, square)) in
                        weights.iter_mut().zip(gradient).zip(averages)
                    {
                        let d = std::mem::take(d) * scale;
                        *mean = KEPT[0] * *mean + (1.0 - KEPT[0]) * d;
                        *square = KEPT[1] * *square + (1.0 - KEPT[1]) * d * d;
                        let step = *mean * unbias[0] / ((*square * unbias[1]).sqrt() + EPSILON);
                        *weight = *weight * shrink - rate * step;
                    }
                },
            );
        });
    }
}
