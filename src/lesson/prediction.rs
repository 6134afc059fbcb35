//! A question that a step asks before it shows its numbers.

use super::{Exercise, Prose, Step, Wording};
use crate::figure;
use crate::sheet::{Error, Formula, Value};

/// As many as the keys 1 to 4 choose from.
pub const MOST_CHOICES: usize = 4;

#[derive(Debug)]
pub struct Prediction {
    pub ask: Prose,
    /// Without any, the choices are the labels of `answer`'s cells, and the largest is right.
    pub choices: Vec<Prose>,
    /// The number of the right choice, from 1, or else a row or a column to find the largest in.
    pub answer: Formula,
    pub why: Prose,
}

/// A prediction on particular numbers.
pub struct Guess {
    pub ask: Wording,
    pub choices: Vec<Wording>,
    /// The choices that are right. Cells can tie for the largest.
    pub right: Vec<usize>,
    pub why: Wording,
}

impl Prediction {
    pub fn on(&self, exercise: &Exercise) -> Result<Guess, Error> {
        let Value::Matrix(answer) = exercise.sheet.evaluate(&self.answer)? else {
            return Err(Error::new("expected numbers, not a word"));
        };
        let (ask, why) = (exercise.wording(&self.ask), exercise.wording(&self.why));
        if !self.choices.is_empty() {
            let count = self.choices.len();
            let is_named = |place: &usize| answer.cells.iter().eq([&(*place as f64 + 1.0)]);
            let right = (0..count).find(is_named);
            let right = right.ok_or(Error::new(format!("expected a number from 1 to {count}")))?;
            let choices = self.choices.iter().map(|choice| exercise.wording(choice)).collect();
            return Ok(Guess { ask, choices, right: vec![right], why });
        }

        let row = if answer.columns() == 1 { answer.transposed() } else { answer };
        if row.rows() > 1 || row.is_scalar() {
            return Err(Error::new(format!("expected a row or a column, not {}", row.shape())));
        }
        let value = |column: usize| row.cells[[0, column]];
        let mut columns: Vec<usize> = (0..row.columns()).collect();
        columns.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        let largest = value(columns[0]);
        columns.truncate(MOST_CHOICES);
        columns.sort();
        let label = |&column: &usize| {
            let label = row.column_label(column);
            let has_twin = (0..row.columns()).any(|c| c != column && row.column_label(c) == label);
            Wording::plain(&if has_twin { format!("{label} (at {column})") } else { label })
        };
        let is_right = |&choice: &usize| figure::same(value(columns[choice]), largest);
        let right = (0..columns.len()).filter(is_right).collect();
        Ok(Guess { ask, choices: columns.iter().map(label).collect(), right, why })
    }
}

impl Exercise {
    /// What `step` asks first, unless that cannot be asked of these numbers.
    pub fn guess(&self, step: &Step) -> Option<Guess> {
        step.prediction.as_ref()?.on(self).ok()
    }
}
