//! Between the values that people type and save, and those that a sheet holds.

use crate::input::{Given, Table};
use crate::sheet::{Matrix, Value};

impl From<Given> for Value {
    fn from(given: Given) -> Self {
        match given {
            Given::Word(word) => Self::Word(word),
            Given::Table(Table { values, words }) => {
                Self::Matrix(Matrix::new(values).labelled(words.map(Into::into), None))
            }
        }
    }
}

impl From<&Value> for Given {
    fn from(value: &Value) -> Self {
        match value {
            Value::Word(word) => Self::Word(word.clone()),
            Value::Matrix(matrix) => Self::Table(Table {
                values: matrix.cells.to_owned(),
                words: matrix.row_labels.as_deref().map(<[String]>::to_vec),
            }),
        }
    }
}
