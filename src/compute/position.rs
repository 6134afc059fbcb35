//! Telling attention where tokens stand: distances, sinusoids and rotations.

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::Real;

/// The order of a sinusoid table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// sin, cos, sin, cos…, as in Vaswani et al. 2017.
    Interleaved,
    /// All the sines, then all the cosines, as in the Transformer-XL code.
    Halves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wave {
    Sine,
    Cosine,
}

impl Layout {
    /// The pair that `column` belongs to, and its wave. An odd width has one more sine.
    pub(crate) fn column(self, column: usize, width: usize) -> (usize, Wave) {
        let sines = width.div_ceil(2);
        match self {
            Self::Interleaved if column.is_multiple_of(2) => (column / 2, Wave::Sine),
            Self::Interleaved => (column / 2, Wave::Cosine),
            Self::Halves if column < sines => (column, Wave::Sine),
            Self::Halves => (column - sines, Wave::Cosine),
        }
    }
}

/// Pair `i` turns by one radian every `base^(2i/d)` positions; this is the exponent `2i/d`.
pub(crate) fn wavelength_exponent(pair: usize, width: usize) -> f64 {
    (2 * pair) as f64 / width as f64
}

/// `(L, N)`: how far back key `j` stands from query `i`, which is `M + i − j`.
///
/// The queries are the last `L` of the `N` keys. A key in the future has a negative distance.
pub fn distances<T: Real>(queries: usize, keys: usize) -> Array2<T> {
    let memory = keys as f64 - queries as f64;
    Array2::from_shape_fn((queries, keys), |(i, j)| T::of(memory + i as f64 - j as f64))
}

/// `(n) → (n, d)`: the sine and cosine of `position / base^(2i/d)` for each pair of columns `i`.
pub fn sinusoids<T: Real>(
    positions: ArrayView1<T>,
    width: usize,
    base: T,
    layout: Layout,
) -> Array2<T> {
    let mut table = Array2::zeros((positions.len(), width));
    for (column, mut cells) in table.columns_mut().into_iter().enumerate() {
        let (pair, wave) = layout.column(column, width);
        let divisor = base.powf(T::of(wavelength_exponent(pair, width)));
        cells.zip_mut_with(&positions, |cell, &position| {
            *cell = match wave {
                Wave::Sine => (position / divisor).sin(),
                Wave::Cosine => (position / divisor).cos(),
            }
        });
    }
    table
}

/// `(n, h) → (n, h)`: turns each pair of neighbouring columns, as a point in the plane, by an angle.
///
/// `waves` holds the sine and cosine of each angle: [`sinusoids`] in the interleaved layout, of
/// the same shape as `rows`. With an odd width the last column has no partner and stays as it is.
pub fn rotate<T: Real>(rows: ArrayView2<T>, waves: ArrayView2<T>) -> Array2<T> {
    let mut turned = rows.to_owned();
    for row in 0..rows.nrows() {
        for first in (0..rows.ncols() / 2).map(|pair| 2 * pair) {
            let (x, y) = (rows[[row, first]], rows[[row, first + 1]]);
            let (sin, cos) = (waves[[row, first]], waves[[row, first + 1]]);
            turned[[row, first]] = x * cos - y * sin;
            turned[[row, first + 1]] = x * sin + y * cos;
        }
    }
    turned
}
