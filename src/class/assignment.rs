//! A different problem for every student, and the table of their answers.

use std::collections::HashSet;
use std::sync::Arc;

use super::variant::Variant;
use crate::export::csv;
use crate::export::problem::Problem;
use crate::export::worksheet::Worksheet;
use crate::figure;
use crate::lesson::{Exercise, Lesson, Setup};
use crate::random::Random;
use crate::sheet::{Error, Name};
use crate::spelling::counted;

pub const MAX_VARIANTS: usize = 1000;
/// The most cells that all the variants together may ask for.
const MAX_ANSWERS: usize = 1_000_000;

/// All that makes a problem, but for its seed.
pub struct Assignment {
    pub lesson: Arc<Lesson>,
    pub setup: Setup,
    pub given: Vec<String>,
    /// The `learn` command on these numbers, less the seed. An exam has none.
    pub check: Option<String>,
}

impl Assignment {
    pub fn worksheet(&self, seed: Option<u64>) -> Result<Worksheet, Error> {
        let exercise = Exercise::new(self.lesson.clone(), &Setup { seed, ..self.setup.clone() })?;
        Worksheet::new(exercise, &self.given)
    }

    fn labelled(&self, worksheet: Worksheet, variant: Option<Variant>) -> Problem {
        let seed = worksheet.exercise.seed.filter(|_| self.check.is_some());
        let check = self.check.as_ref().map(|command| match seed {
            Some(seed) => format!("{command} --seed {seed}"),
            None => command.clone(),
        });
        Problem { worksheet, variant: variant.map(|variant| variant.to_string()), seed, check }
    }

    pub fn problem(&self) -> Result<Problem, Error> {
        Ok(self.labelled(self.worksheet(self.setup.seed)?, None))
    }

    /// `count` problems, no two with the same numbers. `on_each` hears how many there are so far.
    pub fn variants(
        &self,
        count: usize,
        mut on_each: impl FnMut(usize),
    ) -> Result<Vec<(Variant, Problem)>, Error> {
        /// After this many seeds in a row with nothing new, there is taken to be no more.
        const PATIENCE: usize = 200;
        /// Spreadsheets keep a number of 11 digits as it is written.
        const EXAM_SEEDS: u64 = 100_000_000_000;
        let first = self.setup.seed.unwrap_or(1);
        let mut secret = Random::named(first, "exam");
        let seeds = (first..=u64::MAX).map(|seed| match self.check {
            Some(_) => seed,
            None => secret.bits() % EXAM_SEEDS,
        });
        let (mut problems, mut seen, mut misses) = (Vec::new(), HashSet::new(), 0);
        for seed in seeds {
            let worksheet = match self.worksheet(Some(seed)) {
                Err(error) if problems.is_empty() => return Err(error),
                worksheet => worksheet.ok(),
            };
            match worksheet.filter(|new| seen.insert(bits(new, new.given.iter()))) {
                Some(worksheet) => {
                    worksheet.check_has_tasks()?;
                    check_size(&worksheet, count)?;
                    let number = Variant::Exam(problems.len() as u64 + 1);
                    let variant = if self.check.is_some() { Variant::Seed(seed) } else { number };
                    problems.push((variant, self.labelled(worksheet, Some(variant))));
                    on_each(problems.len());
                    misses = 0;
                }
                None => misses += 1,
            }
            if problems.len() == count || misses == PATIENCE {
                break;
            }
        }
        let answers = problems.iter().map(|(_, p)| bits(&p.worksheet, p.worksheet.blanks()));
        let is_uniform = answers.collect::<HashSet<_>>().len() == 1;
        let found = if is_uniform { 1 } else { problems.len() };
        if found < count {
            return Err(Error::new(format!(
                "seeds give only {} here, not {count}; ask for fewer, choose more --stages, or \
                 pin less with --set",
                counted(found, "different problem")
            )));
        }
        Ok(problems)
    }
}

fn check_size(worksheet: &Worksheet, count: usize) -> Result<(), Error> {
    let most = MAX_ANSWERS / worksheet.cells().count();
    if count > most {
        return Err(Error::new(format!(
            "the variants would pass the limit of {MAX_ANSWERS} answers in all; ask for {most} \
             or fewer, or make the problem smaller"
        )));
    }
    Ok(())
}

/// The numbers of some values, in a form that can be compared and hashed.
fn bits<'a>(worksheet: &Worksheet, names: impl Iterator<Item = &'a Name>) -> Vec<u64> {
    let matrices = names.filter_map(|name| worksheet.as_printed(name));
    matrices.flat_map(|matrix| matrix.cells).map(f64::to_bits).collect()
}

/// A row for each variant and a column for each cell, as CSV. `mark` reads seeds from it.
pub fn answer_table(problems: &[(Variant, Problem)]) -> String {
    let first = &problems[0].1.worksheet;
    let cells: Vec<_> = first.cells().collect();
    let headings = cells.iter().map(|cell| first.sheet().address(cell));
    let mut table = csv::row(["variant", "seed"].map(str::to_owned).into_iter().chain(headings));
    for (variant, Problem { worksheet, .. }) in problems {
        let answer = |cell| match worksheet.sheet().number(cell) {
            Some(f64::NEG_INFINITY) => "masked".to_owned(),
            Some(number) => figure::short(number, worksheet.exercise.digits),
            None => String::new(),
        };
        let names = [Some(variant.to_string()), worksheet.exercise.seed.map(|s| s.to_string())];
        table += &csv::row(names.into_iter().flatten().chain(cells.iter().map(answer)));
    }
    table
}
