//! A different problem for every student, and the table of their answers.
//!
//! A homework variant's number is its seed. An exam's variants are `E1`, `E2`…, and only the
//! answer table knows their seeds.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::csv;
use super::worksheet::Worksheet;
use crate::figure;
use crate::lesson::{Exercise, Lesson, Setup};
use crate::random::Random;
use crate::sheet::{Error, Name};
use crate::spelling::counted;

pub const MAX_VARIANTS: usize = 1000;
/// The most cells that all the variants together may ask for.
const MAX_ANSWERS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variant {
    Seed(u64),
    Exam(u64),
}

impl Variant {
    /// Reads `17`, `Variant 17 (seed 17)`, `#17`, `seed 17`, `17.0` and `e17`.
    pub fn parse(typed: &str) -> Option<Self> {
        let lower = typed.trim().to_lowercase();
        let mut rest = lower.split_once(" (seed ").map_or(&*lower, |(variant, _)| variant);
        for word in ["'", "variant", "version", "seed", "no."] {
            rest = rest.strip_prefix(word).unwrap_or(rest).trim_start_matches([' ', '#', '-', ':']);
        }
        if lower.starts_with('-') {
            return None;
        }
        let (whole, decimals) = rest.split_once(['.', ',']).unwrap_or((rest, ""));
        // Three zeros may be thousands.
        if decimals.len() == 3 || decimals.bytes().any(|digit| digit != b'0') {
            return None;
        }
        match whole.strip_prefix('e') {
            Some(number) => number.trim().parse().ok().map(Self::Exam),
            None => whole.parse().ok().map(Self::Seed),
        }
    }

    /// `variant-007`, so that files sort in order.
    pub fn file_stem(self) -> String {
        match self {
            Self::Seed(seed) => format!("variant-{seed:03}"),
            Self::Exam(number) => format!("variant-E{number:03}"),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(out, "{seed}"),
            Self::Exam(number) => write!(out, "E{number}"),
        }
    }
}

/// A worksheet, and all that its reader may know about where it came from.
pub struct Problem {
    pub worksheet: Worksheet,
    pub variant: Option<Variant>,
    /// The seed, unless it is secret.
    pub seed: Option<u64>,
    /// The command with which a student checks it, unless this is an exam.
    pub check: Option<String>,
}

impl Problem {
    /// `Worksheet · Variant 7 (seed 7)`
    pub fn subtitle(&self, kind: &str) -> String {
        match (self.variant, self.seed) {
            (Some(variant), Some(seed)) => format!("{kind} · Variant {variant} (seed {seed})"),
            (Some(variant), None) => format!("{kind} · Variant {variant}"),
            (None, Some(seed)) => format!("{kind} · Seed {seed}"),
            (None, None) => kind.to_owned(),
        }
    }
}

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
        Problem { worksheet, variant, seed, check }
    }

    pub fn problem(&self) -> Result<Problem, Error> {
        Ok(self.labelled(self.worksheet(self.setup.seed)?, None))
    }

    /// `count` problems, no two with the same numbers. `on_each` hears how many there are so far.
    pub fn variants(
        &self,
        count: usize,
        mut on_each: impl FnMut(usize),
    ) -> Result<Vec<Problem>, Error> {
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
                    problems.push(self.labelled(worksheet, Some(variant)));
                    on_each(problems.len());
                    misses = 0;
                }
                None => misses += 1,
            }
            if problems.len() == count || misses == PATIENCE {
                break;
            }
        }
        let answers = problems.iter().map(|p| bits(&p.worksheet, p.worksheet.blanks()));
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
pub fn answer_table(problems: &[Problem]) -> String {
    let cells: Vec<_> = problems[0].worksheet.cells().collect();
    let headings = cells.iter().map(|cell| problems[0].worksheet.sheet().title(cell));
    let mut table = csv::row(["variant", "seed"].map(str::to_owned).into_iter().chain(headings));
    for Problem { worksheet, variant, .. } in problems {
        let answer = |cell| match worksheet.sheet().number(cell) {
            Some(f64::NEG_INFINITY) => "masked".to_owned(),
            Some(number) => figure::short(number, worksheet.exercise.digits),
            None => String::new(),
        };
        let names =
            [variant.map(|v| v.to_string()), worksheet.exercise.seed.map(|s| s.to_string())];
        table += &csv::row(names.into_iter().flatten().chain(cells.iter().map(answer)));
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_read_as_people_write_it() {
        for typed in ["17", " 017", "Variant 17", "#17", "seed: 17", "17.0", "17,00", "variant-017"]
        {
            assert_eq!(Variant::parse(typed), Some(Variant::Seed(17)), "{typed}");
        }
        assert_eq!(Variant::parse("Variant 17 (seed 17)"), Some(Variant::Seed(17)));
        assert_eq!(Variant::parse("Variant e017"), Some(Variant::Exam(17)));
        for typed in ["", "17.5", "-17", "1,000", "1.7E+10", "seventeen", "17 or 18"] {
            assert_eq!(Variant::parse(typed), None, "{typed}");
        }
    }
}
