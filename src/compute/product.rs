//! The matrix product, where nearly all of a model's time goes.

use ndarray::{Array2, ArrayView2};

use super::{Packed, Real, add_product};

/// `(a, b) @ (b, c) → (a, c)`: cell `(i, j)` is row `i` of `left` times column `j` of `right`.
pub fn product<T: Real>(left: ArrayView2<T>, right: ArrayView2<T>) -> Array2<T> {
    packed_product(left, &Packed::new(right))
}

/// [`product`] with a right factor that is used often, and so is kept ready.
pub(crate) fn packed_product<T: Real>(left: ArrayView2<T>, right: &Packed<T>) -> Array2<T> {
    let mut result = Array2::zeros((left.nrows(), right.view().dim().1));
    add_product(result.view_mut(), left, right.view());
    result
}

/// For `result = left @ right`: returns `d_left = d_result @ right.T`, and adds
/// `left.T @ d_result` to `d_right`.
pub(crate) fn product_backward<T: Real>(
    left: ArrayView2<T>,
    right_transposed: &Packed<T>,
    d_result: ArrayView2<T>,
    d_right: &mut Array2<T>,
) -> Array2<T> {
    add_product(d_right.view_mut(), left.t(), Packed::new(d_result).view());
    packed_product(d_result, right_transposed)
}
