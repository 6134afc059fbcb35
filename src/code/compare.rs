//! Finding where the matrices of someone's own implementation first leave the lesson's.

use ndarray::ArrayView2;

use crate::figure;
use crate::lesson::{Exercise, Lesson};
use crate::marking::{Diagnoser, Slip};
use crate::sheet::{Cell, Error, Formula, Matrix, Name, Sheet, Value, slips};

/// Room for f32 arithmetic: this share of a matrix's largest cell, and a little for zeros.
const RELATIVE: f64 = 1e-4;
const ABSOLUTE: f64 = 1e-6;
/// At or below this, a number may stand for a masked cell.
const MASKED: f64 = -1e3;

/// The values in a file, sorted by what the lesson makes of their names.
#[derive(Debug, Default)]
pub struct Submission {
    pub inputs: Vec<(String, Value)>,
    pub results: Vec<(Name, Matrix)>,
    pub unknown: Vec<String>,
}

#[derive(Debug)]
pub struct Comparison {
    /// In the order of computation, each with whether it matches.
    pub checked: Vec<(Name, bool)>,
    pub first: Option<Difference>,
}

#[derive(Debug)]
pub struct Difference {
    pub name: Name,
    pub theirs: Matrix,
    /// The cells that differ. Empty when the shape does.
    pub cells: Vec<Cell>,
    /// Each slip that gives all of their matrix, with the formulas that it puts in.
    pub slips: Vec<(Slip, Vec<(Name, Formula)>)>,
}

impl Submission {
    pub fn new(lesson: &Lesson, values: Vec<(String, Value)>) -> Result<Self, Error> {
        let sheet = &lesson.sheet;
        let exact: Vec<String> = values.iter().map(|(typed, _)| typed.clone()).collect();
        let mut submission = Self::default();
        for (typed, value) in values {
            // Beside an `X`, an `x` is something else.
            let is_free = |name: &Name| **name == *typed || !exact.iter().any(|e| **e == **name);
            let Some(name) = sheet.resolve(&typed).ok().filter(is_free) else {
                submission.unknown.push(typed);
                continue;
            };
            let refusal = |message: &str| Err(Error::new(message).in_value(&name));
            match (value, sheet.entry(&name).is_some_and(|entry| entry.is_input())) {
                (Value::Matrix(matrix), true) if matrix.cells.iter().any(|x| !x.is_finite()) => {
                    return refusal("this input holds NaN or an infinity; inputs must be finite");
                }
                (Value::Matrix(matrix), true) => {
                    let own = sheet.matrix(&name).map_or((1, 1), |own| own.cells.dim());
                    let matrix = turned_like(matrix, own);
                    submission.inputs.push((name.to_string(), Value::Matrix(matrix)));
                }
                (word, true) => submission.inputs.push((name.to_string(), word)),
                (Value::Matrix(matrix), false) => submission.results.push((name, matrix)),
                (Value::Word(_), false) => return refusal("expected numbers, not a word"),
            }
        }
        Ok(submission)
    }
}

/// A flat list has no direction, so it takes that of the row or column that it stands for.
fn turned_like(matrix: Matrix, (rows, columns): (usize, usize)) -> Matrix {
    let is_column = matrix.rows() == 1 && columns == 1 && rows > 1;
    let is_row = matrix.columns() == 1 && rows == 1 && columns > 1;
    if is_column || is_row { matrix.transposed() } else { matrix }
}

/// Compares `results` with the exercise's. `digits` says that they were rounded to so many.
pub fn compare(
    exercise: &Exercise,
    results: &[(Name, Matrix)],
    digits: Option<usize>,
) -> Result<Comparison, Error> {
    let sheet = &exercise.sheet;
    let mut comparison = Comparison { checked: Vec::new(), first: None };
    let mut agreed: Vec<(Name, Judge)> = Vec::new();
    for name in sheet.entries().map(|entry| entry.name()) {
        let Some((_, theirs)) = results.iter().find(|(given, _)| given == name) else { continue };
        let ours = sheet.matrix(name)?;
        let judge = Judge::new(turned_like(theirs.clone(), ours.cells.dim()), ours, digits);
        let is_match = judge.accepts(ours.view())
            || comparison.first.is_none() && follows(sheet, name, &judge, &agreed);
        comparison.checked.push((name.clone(), is_match));
        if is_match {
            agreed.push((name.clone(), judge));
        } else if comparison.first.is_none() {
            comparison.first = Some(difference(exercise, name, ours, judge, &agreed));
        }
    }
    Ok(comparison)
}

/// Whether a matrix follows from the earlier ones as they gave them. Softmax can magnify a
/// rounding error that was too small to count in the scores.
fn follows(sheet: &Sheet, name: &Name, judge: &Judge, agreed: &[(Name, Judge)]) -> bool {
    let theirs =
        agreed.iter().map(|(name, judge)| (name.clone(), Value::Matrix(judge.theirs.clone())));
    let sheet = sheet.restricted_to([name]).with_values(theirs);
    sheet.matrix(name).is_ok_and(|matrix| judge.accepts(matrix.view()))
}

fn difference(
    exercise: &Exercise,
    name: &Name,
    ours: &Matrix,
    judge: Judge,
    agreed: &[(Name, Judge)],
) -> Difference {
    let diagnoser = Diagnoser::new(exercise, name);
    // A slip that would have spoiled an earlier matrix, which is right, was not made.
    let spares_earlier = |formulas: &[(Name, Formula)]| {
        let slipped = diagnoser.slipped(formulas).unwrap_or_default();
        let spared = |(name, judge): &(Name, Judge)| {
            let unslipped = exercise.sheet.matrix(name).ok();
            let slipped = slipped.matrix(name).ok().filter(|&slipped| Some(slipped) != unslipped);
            slipped.is_none_or(|matrix| judge.accepts(matrix.view()))
        };
        agreed.iter().all(spared)
    };
    let replays = diagnoser.replays().iter();
    let mut found: Vec<(Slip, Vec<(Name, Formula)>)> = replays
        .filter(|replay| judge.accepts(replay.matrix.view()) && spares_earlier(&replay.formulas))
        .map(|replay| (replay.slip.clone(), replay.formulas.clone()))
        .collect();

    let theirs = |cell: &Cell| judge.theirs.cells[[cell.row, cell.column]];
    let differs = |cell: &Cell| !judge.is_close(theirs(cell), ours.cells[[cell.row, cell.column]]);
    let has_shape = judge.theirs.cells.dim() == ours.cells.dim();
    let cells: Vec<Cell> = exercise.sheet.cells(name).filter(|c| has_shape && differs(c)).collect();
    let mut ids = Vec::from_iter(judge.accepts(ours.view().t()).then_some("transposed"));
    if let [cell] = &cells[..] {
        let slips = exercise.sheet.work(cell).map(|work| slips::miscalculations(&work));
        let fitting =
            slips.into_iter().flatten().filter(|s| judge.is_close(theirs(cell), s.work.value()));
        ids.extend(fitting.map(|misstep| misstep.id));
    }
    found
        .extend(ids.iter().filter_map(|id| Some((Slip::named(&exercise.lesson, id)?, Vec::new()))));

    let mut seen = std::collections::HashSet::new();
    found.retain(|(slip, _)| seen.insert(slip.id.clone()));
    Difference { name: name.clone(), theirs: judge.theirs, cells, slips: found }
}

/// One of their matrices, and how far another may be from it.
struct Judge {
    theirs: Matrix,
    tolerance: f64,
}

impl Judge {
    fn new(theirs: Matrix, ours: &Matrix, digits: Option<usize>) -> Self {
        let finite = ours.cells.iter().filter(|cell| cell.is_finite());
        let largest = finite.fold(0.0, |largest, cell| cell.abs().max(largest));
        // NumPy and PyTorch print four decimals or more.
        let is_printed = theirs.cells.iter().all(|&x| figure::same(figure::round(x, 4), x));
        let rounding = match digits {
            Some(digits) => crate::marking::tolerance(digits),
            None if is_printed => 0.5e-4,
            None => 0.0,
        };
        Self { theirs, tolerance: RELATIVE * largest + ABSOLUTE + rounding }
    }

    fn is_close(&self, theirs: f64, ours: f64) -> bool {
        (theirs - ours).abs() <= self.tolerance || ours == f64::NEG_INFINITY && theirs <= MASKED
    }

    fn accepts(&self, ours: ArrayView2<f64>) -> bool {
        let mut pairs = self.theirs.cells.iter().zip(ours);
        self.theirs.cells.dim() == ours.dim() && pairs.all(|(&a, &b)| self.is_close(a, b))
    }
}
