//! The ways in which a tensor's axes may stand for batch, head, row and column.

use ndarray::Array2;

use super::run::Place;
use crate::input::arrays::Tensor;

/// Each word is an axis, and letters in one word are merged. The last order is that of the
/// Transformer-XL code's scores.
const ORDERS: &[&str] = &[
    "b h r c", "b r hc", "b r h c", "r b hc", "r b h c", "bh r c", "r bh c", "br hc", "br h c",
    "h b r c", "r c b h",
];
const LETTERS: &str = "bhrc";

/// How far apart in a tensor's cells the batches, heads, rows and columns are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// In the same order: 1 for an axis that the tensor does without.
    pub sizes: [usize; 4],
    strides: [usize; 4],
}

impl Axes {
    fn new(order: &str, sizes: [usize; 4]) -> Self {
        let (mut strides, mut stride) = ([0; 4], 1);
        for axis in order.chars().rev().filter_map(|letter| LETTERS.find(letter)) {
            strides[axis] = if sizes[axis] == 1 { 0 } else { stride };
            stride *= sizes[axis];
        }
        Self { sizes, strides }
    }

    /// The axes of a tensor that has one for each letter of `order`, such as `brc`.
    pub fn named(order: &str, shape: &[usize]) -> Self {
        let size = |letter| order.find(letter).map_or(1, |axis| shape[axis]);
        Self::new(order, ['b', 'h', 'r', 'c'].map(size))
    }

    /// Every way for `shape` to hold `sizes`. It may do without the batch, and add axes of length 1.
    pub fn all(shape: &[usize], sizes: [usize; 4]) -> Vec<Self> {
        let mut found = Vec::new();
        for sizes in [sizes, [1, sizes[1], sizes[2], sizes[3]]] {
            let length = |word: &str| -> usize {
                word.chars().filter_map(|letter| Some(sizes[LETTERS.find(letter)?])).product()
            };
            for order in ORDERS {
                let lengths = order.split(' ').map(length).filter(|&length| length != 1);
                let axes = Self::new(order, sizes);
                if lengths.eq(squeezed(shape)) && !found.contains(&axes) {
                    found.push(axes);
                }
            }
        }
        found
    }

    /// A column past the last of one head is in the next.
    pub fn offset(&self, place: Place, row: usize, column: usize) -> usize {
        let width = self.sizes[3];
        let index = [place.batch, place.head + column / width, row, column % width];
        index.iter().zip(self.strides).map(|(index, stride)| index * stride).sum()
    }

    /// One head's matrix.
    pub fn head(&self, tensor: &Tensor, place: Place) -> Array2<f64> {
        self.matrix(tensor, place, self.sizes[3])
    }

    /// All heads side by side.
    pub fn joined(&self, tensor: &Tensor, batch: usize) -> Array2<f64> {
        self.matrix(tensor, Place { batch, head: 0 }, self.sizes[1] * self.sizes[3])
    }

    fn matrix(&self, tensor: &Tensor, place: Place, columns: usize) -> Array2<f64> {
        let first_row: Vec<usize> =
            (0..columns).map(|column| self.offset(place, 0, column)).collect();
        let cell =
            |(row, column): (usize, usize)| tensor.cells[first_row[column] + row * self.strides[2]];
        Array2::from_shape_fn((self.sizes[2], columns), cell)
    }
}

pub fn squeezed(shape: &[usize]) -> impl Iterator<Item = usize> {
    shape.iter().copied().filter(|&length| length != 1)
}

/// The index, along each axis, of the cell at `offset`.
pub fn index(shape: &[usize], mut offset: usize) -> Vec<usize> {
    let mut index = vec![0; shape.len()];
    for (place, length) in index.iter_mut().zip(shape).rev() {
        (*place, offset) = (offset % length, offset / length);
    }
    index
}

/// `2×4×8`
pub fn written(shape: &[usize]) -> String {
    let lengths: Vec<String> = shape.iter().map(usize::to_string).collect();
    if shape.is_empty() { "one number".into() } else { lengths.join("×") }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array4, s};

    use super::*;

    #[test]
    fn every_head_is_found_however_the_axes_are_ordered() {
        let whole = Array4::from_shape_fn((2, 3, 4, 5), |(b, h, r, c)| {
            (((b * 9 + h) * 9 + r) * 9 + c) as f64
        });
        for order in [[0, 1, 2, 3], [0, 2, 1, 3], [2, 0, 1, 3], [1, 0, 2, 3], [2, 3, 0, 1]] {
            let saved = whole.view().permuted_axes(order);
            let tensor = Tensor::new(saved.shape().to_vec(), saved.iter().copied().collect());
            let [axes] = Axes::all(&tensor.shape, [2, 3, 4, 5])[..] else { panic!("{order:?}") };
            let place = Place { batch: 1, head: 2 };
            assert_eq!(axes.head(&tensor, place), whole.slice(s![1, 2, .., ..]));
            let at = index(&tensor.shape, axes.offset(place, 3, 4));
            assert_eq!(at, order.map(|axis| [1, 2, 3, 4][axis]));
        }
    }

    #[test]
    fn an_ambiguous_shape_has_several_readings() {
        assert_eq!(Axes::all(&[1, 4, 4, 2], [1, 4, 4, 2]).len(), 2);
        assert_eq!(Axes::all(&[4, 3], [1, 1, 3, 4]), []);
    }
}
