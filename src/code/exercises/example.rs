//! A case that fails, cut down to the one matrix that has its first wrong cell.

use ndarray::Array2;

use super::Description;
use super::cases::{Case, differences};
use crate::figure;
use crate::lesson::Exercise;
use crate::sheet::Cell;

pub struct Example {
    /// `scores (2, 3)`, for each argument.
    pub shapes: String,
    /// What is hard about the case, if anything is.
    pub about: Option<String>,
    /// Where the matrices below stand in the batch: `[1, 0]`, or nothing.
    pub place: String,
    pub inputs: Vec<(String, Array2<f64>)>,
    pub expected: Array2<f64>,
    /// Whether anything may stand where -∞ is expected.
    pub masked_cells_are_free: bool,
    pub comparison: Option<Comparison>,
    /// The first wrong cell, in a sheet on these inputs.
    pub cell: Cell,
    pub working: Exercise,
}

pub struct Comparison {
    pub found: Array2<f64>,
    pub is_wrong: Array2<bool>,
    /// Enough for the difference to show.
    pub digits: usize,
}

impl Example {
    /// `found` is the student's result, if it has the right shape.
    pub(super) fn new(
        description: &Description,
        lesson: &Exercise,
        case: &Case,
        expected: &[f64],
        found: Option<&[f64]>,
    ) -> Self {
        let wrong =
            found.map(|found| differences(description, expected, found)).unwrap_or_default();
        let first = wrong.iter().position(|&is_wrong| is_wrong).unwrap_or(0);
        let (rows, columns) = case.matrix_of(expected, 0).dim();
        let (matrix, within) = (first / (rows * columns), first % (rows * columns));
        let comparison = found.map(|found| Comparison {
            found: case.matrix_of(found, matrix),
            is_wrong: Array2::from_shape_fn((rows, columns), |(row, column)| {
                wrong[(matrix * rows + row) * columns + column]
            }),
            digits: if (found[first] - expected[first]).abs() < 0.02 { 4 } else { 2 },
        });

        let mut shapes = Vec::new();
        for (argument, tensor) in description.arguments.iter().zip(&case.arguments) {
            shapes.push(match tensor.shape[..] {
                [] => format!("{} = {}", argument.name, tensor.cells[0]),
                _ => format!("{} {}", argument.name, tuple(&tensor.shape)),
            });
        }
        let place = unravelled(matrix, case.leading_axes());
        let item = indices(&place[..case.batch.len().min(place.len())]);
        let mut inputs = Vec::new();
        for (argument, (name, cells)) in
            description.arguments.iter().zip(case.inputs(description, matrix))
        {
            let item = if argument.axes.is_batched { &item } else { "" };
            inputs.extend(argument.size.is_none().then(|| (format!("{name}{item}"), cells)));
        }
        Self {
            shapes: shapes.join(", "),
            about: case.hard.map(|hard| description.hard[hard].about.clone()),
            place: indices(&place),
            inputs,
            masked_cells_are_free: description.masked_cells_are_free,
            expected: case.matrix_of(expected, matrix),
            cell: Cell::new(&*description.returns.name, within / columns, within % columns),
            working: Exercise {
                sheet: case.sheet(description, &lesson.sheet, matrix),
                digits: comparison.as_ref().map_or(2, |comparison| comparison.digits),
                ..lesson.clone()
            },
            comparison,
        }
    }

    pub fn caption(&self) -> String {
        match &self.about {
            Some(about) => format!("The usual cases pass. This one has {about}: {}.", self.shapes),
            None => format!("The smallest input that fails: {}.", self.shapes),
        }
    }

    /// A number as Python would show it, to `digits` decimals.
    pub fn figure(number: f64, digits: usize) -> String {
        match number {
            _ if !number.is_finite() => number.to_string().to_lowercase(),
            _ if number.abs() >= 1e6 => format!("{number:.1e}"),
            _ => figure::fixed(number, digits),
        }
    }
}

pub(super) fn wrong_cell(case: &Case, example: &Example, comparison: &Comparison) -> String {
    let Cell { row, column, .. } = example.cell;
    let (expected, found) = (example.expected[[row, column]], comparison.found[[row, column]]);
    let subject = match example.place.trim_matches(['[', ']']) {
        _ if case.result_shape.is_empty() => "The result".to_owned(),
        "" => format!("Cell [{row}, {column}]"),
        place => format!("Cell [{place}, {row}, {column}]"),
    };
    let [found, expected] = [found, expected].map(|cell| {
        Example::figure(cell, if figure::is_whole(cell) { 0 } else { comparison.digits })
    });
    format!("{subject} is {found}, and should be {expected}.")
}

/// What the first wrong number suggests by itself, if anything. It follows [`wrong_cell`].
pub(super) fn clue(example: &Example, comparison: &Comparison, is_whole: bool) -> &'static str {
    let Cell { row, column, .. } = example.cell;
    let (expected, found) = (example.expected[[row, column]], comparison.found[[row, column]]);
    if found.is_nan() {
        " A nan comes from 0 / 0, inf - inf, a negative number's root or log, inf / inf, or \
         0 * inf, as when a mask is multiplied by -inf."
    } else if found == -expected && found.is_infinite() {
        " Set the cell to -inf. Multiplying by -inf turns a negative score into +inf."
    } else if is_whole && !figure::is_whole(expected) {
        " Your array holds integers, which drop every fraction."
    } else {
        ""
    }
}

pub(super) fn wrong_shape(found: &[usize], wanted: &[usize]) -> String {
    let wanted = if wanted.is_empty() { "one number".to_owned() } else { tuple(wanted) };
    format!("The result has the shape {}, and should be {wanted}.", tuple(found))
}

/// `[1, 0]`, or nothing for no indices.
fn indices(place: &[usize]) -> String {
    if place.is_empty() { String::new() } else { format!("{place:?}") }
}

/// A shape as NumPy writes it.
fn tuple(shape: &[usize]) -> String {
    let lengths: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// The indices of item number `index` in an array of `shape`.
fn unravelled(mut index: usize, shape: &[usize]) -> Vec<usize> {
    let mut indices = vec![0; shape.len()];
    for (place, length) in indices.iter_mut().zip(shape).rev() {
        *place = index % length;
        index /= length;
    }
    indices
}
