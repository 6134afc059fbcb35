//! The matrix that every reader gives, and the ways in which numbers fail to make one.

use ndarray::Array2;

use super::{Error, Result, limits};
use crate::spelling::counted;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// At least one row and one column.
    pub values: Array2<f64>,
    /// One for each row, if the first column held words.
    pub words: Option<Vec<String>>,
}

impl Table {
    pub(super) fn from_rows(
        rows: usize,
        values: Vec<f64>,
        words: Option<Vec<String>>,
    ) -> Result<Self> {
        let columns = values.len().checked_div(rows).filter(|&n| n > 0).ok_or_else(no_numbers)?;
        limits::check_shape(rows, columns)?;
        let values = Array2::from_shape_vec((rows, columns), values).map_err(|_| no_numbers())?;
        Ok(Self { values, words })
    }
}

pub fn no_numbers() -> Error {
    Error::new("there are no numbers here; give rows of numbers, such as 1,0;0,1")
}

pub fn ragged(found: usize, expected: usize) -> Error {
    let found = counted(found, "cell");
    Error::new(format!(
        "it has {found} where {expected} are expected; give every row the same length"
    ))
}

pub fn too_many_axes() -> Error {
    Error::new("the array has more than two axes; give one matrix of it, such as x[0]")
}
