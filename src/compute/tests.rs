//! Seeded checks of the kernels against their definitions, and the tools that those checks share.

mod backward;
mod forward;

use ndarray::Array2;

use super::Real;
use crate::random::Random;

pub fn matrix<T: Real>(random: &mut Random, rows: usize, columns: usize) -> Array2<T> {
    Array2::from_shape_simple_fn((rows, columns), || T::of(random.between(-1.0, 1.0)))
}

#[track_caller]
pub fn assert_close<T: Real>(actual: &Array2<T>, expected: &Array2<T>, tolerance: f64) {
    assert_eq!(actual.dim(), expected.dim());
    for ((place, &actual), &expected) in actual.indexed_iter().zip(expected) {
        let is_close = actual == expected || (actual - expected).abs() <= T::of(tolerance);
        assert!(is_close, "at {place:?}: {actual}, but expected {expected}");
    }
}

/// The slope of `loss` at 0, by central differences.
pub fn slope(mut loss: impl FnMut(f64) -> f64) -> f64 {
    const NUDGE: f64 = 1e-6;
    (loss(NUDGE) - loss(-NUDGE)) / (2.0 * NUDGE)
}

/// Runs `check` on twenty seeds, each with three sizes from 1 to `largest`.
pub fn for_seeds(largest: usize, check: impl Fn(&mut Random, [usize; 3])) {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let sizes = [(); 3].map(|()| 1 + random.below(largest));
        check(&mut random, sizes);
    }
}
