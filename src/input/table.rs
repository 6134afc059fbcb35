//! One matrix, from a file, a paste or a literal.
//!
//! Text in brackets goes to `brackets`. Anything else is a grid: `console` takes off what a
//! console prints around it, `separator` finds what parts its cells, `layout` tells titles, header
//! and labels from the numbers, and `cells` reads those.

mod brackets;
mod cells;
mod console;
mod layout;
mod separator;

use std::path::Path;

use ndarray::Array2;

use super::tree::Allow;
use super::{Error, Result, limits, npy, number, text};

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

/// On a single line, a person types `;` between rows, but a spreadsheet saves it between cells.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Typed,
    Saved,
}

/// Pasted text, or a literal such as `1,0;0,1` or `[[1,0],[0,1]]`. Every value is finite.
pub fn parse(text: &str) -> Result<Table> {
    if text.len() > limits::FILE_BYTES {
        return Err(limits::too_large(limits::FILE_BYTES));
    }
    from_text(&text::unix_line_ends(text.trim_start_matches('\u{feff}')), Source::Typed)
}

/// A text or `.npy` file, whatever its name ends in. Every value is finite.
pub fn read(path: &Path) -> Result<Table> {
    text::load(path, from_bytes)
}

pub fn from_bytes(bytes: &[u8]) -> Result<Table> {
    if !bytes.starts_with(npy::MAGIC) {
        return from_text(&text::decode(bytes)?, Source::Saved);
    }
    let table = npy::parse(bytes)?;
    for ((row, column), &value) in table.values.indexed_iter() {
        Allow::Finite.check(value).map_err(|error| error.in_cell(row + 1, column + 1))?;
    }
    Ok(table)
}

fn from_text(text: &str, source: Source) -> Result<Table> {
    limits::check_line_count(text)?;
    let text = console::without_chatter(&text::undecorated(text))?;
    if let Some(tree) = brackets::parse(&text)? {
        return tree.table(Allow::Finite);
    }
    limits::check_line_lengths(&text)?;
    let (text, exponent) = console::rejoin(&text)?;
    let (rows, separator) = separator::split(&text, source)?;
    let mut table = cells::read(&layout::find(rows, separator, source)?, separator)?;
    if let Some(exponent) = exponent {
        for value in &mut table.values {
            *value = Allow::Finite.check(number::times_ten_to(*value, exponent))?;
        }
    }
    Ok(table)
}

pub(super) fn no_numbers() -> Error {
    Error::new("there are no numbers here; give rows of numbers, such as 1,0;0,1")
}

pub(super) fn ragged(found: usize, expected: usize) -> Error {
    let cells = if found == 1 { "cell" } else { "cells" };
    Error::new(format!(
        "it has {found} {cells} where {expected} are expected; give every row the same length"
    ))
}
