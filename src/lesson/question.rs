//! A question on a concept, as a lesson file writes it.

use super::Prose;
use crate::figure;
use crate::random::Random;
use crate::sheet::{Formula, Name, Sheet, Value};

/// After this many draws that fail a question's `when`, it is not asked.
const ATTEMPTS: usize = 100;

/// It holds for any numbers, and for any draw.
#[derive(Debug)]
pub struct Question {
    pub stage: String,
    /// The step that teaches it, among the lesson's, if the file names one.
    pub step: Option<usize>,
    /// The names that get a value at each asking, each with the numbers or words to pick from.
    pub(super) draw: Vec<(Name, Vec<Formula>)>,
    pub(super) when: Option<Formula>,
    pub ask: Prose,
    pub answers: Answers,
}

/// The right answer comes first, and the mistaken ones after it.
#[derive(Debug)]
pub enum Answers {
    ToChoose(Vec<Answer<Prose>>),
    ToType(Vec<Answer<Formula>>),
}

#[derive(Debug)]
pub struct Answer<T> {
    pub answer: T,
    pub why: Prose,
}

impl Question {
    /// `sheet` with a value for each drawn name, unless no draw meets `when`.
    pub fn drawn(&self, sheet: &Sheet, random: &mut Random) -> Option<Sheet> {
        for _ in 0..if self.draw.is_empty() { 1 } else { ATTEMPTS } {
            let values =
                self.draw.iter().map(|(name, pool)| (name.clone(), random.pick(pool).clone()));
            let drawn = sheet.with_formulas(values).ok()?;
            if self.when.as_ref().is_none_or(|when| drawn.holds(when) == Ok(true)) {
                return Some(drawn);
            }
        }
        None
    }

    /// `L = 4, N = 2`: what was drawn for `sheet`.
    pub fn draw_in(&self, sheet: &Sheet) -> String {
        let equations = self
            .draw
            .iter()
            .filter_map(|(name, _)| Some(format!("{name} = {}", sheet.entry(name)?.formula()?)));
        equations.collect::<Vec<_>>().join(", ")
    }

    pub fn prose(&self) -> Vec<&Prose> {
        let mut prose = vec![&self.ask];
        match &self.answers {
            Answers::ToChoose(answers) => {
                prose.extend(answers.iter().flat_map(|choice| [&choice.answer, &choice.why]));
            }
            Answers::ToType(answers) => prose.extend(answers.iter().map(|number| &number.why)),
        }
        prose
    }

    /// Why it cannot be asked of a drawn sheet, if it cannot.
    pub fn misfit(&self, sheet: &Sheet, digits: usize) -> Option<String> {
        let mut seen: Vec<String> = Vec::new();
        match &self.answers {
            Answers::ToChoose(answers) => {
                seen.extend(
                    answers.iter().map(|choice| choice.answer.wording(sheet, digits).text()),
                );
            }
            Answers::ToType(answers) => {
                for answer in answers {
                    match answer.number(sheet) {
                        Ok(number) => seen.push(figure::short(number, digits)),
                        Err(fault) => return Some(fault),
                    }
                }
            }
        }
        let repeat = (1..seen.len()).find(|&place| seen[..place].contains(&seen[place]))?;
        Some(format!("two of its answers are both \"{}\"", seen[repeat]))
    }
}

impl Answer<Formula> {
    pub fn number(&self, sheet: &Sheet) -> Result<f64, String> {
        match sheet.evaluate(&self.answer).map_err(|error| error.to_string())? {
            Value::Matrix(matrix) if matrix.is_scalar() => Ok(matrix.cells[[0, 0]]),
            _ => Err(format!("the answer {} is not one number", self.answer)),
        }
    }
}
