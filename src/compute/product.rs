//! The matrix product, where nearly all of a model's time goes.

use ndarray::{Array2, ArrayView2};

use super::Real;

/// `(a, b) @ (b, c) → (a, c)`: cell `(i, j)` is row `i` of `left` times column `j` of `right`.
pub fn product<T: Real>(left: ArrayView2<T>, right: ArrayView2<T>) -> Array2<T> {
    left.dot(&right)
}
