//! From what Python recorded to what the student is told.

use super::cases::{self, Case, differences};
use super::example::{Example, clue, wrong_cell, wrong_shape};
use super::records::{self, Outcome, Record, SECONDS_PER_CALL, Unable};
use super::slips::{self, Evidence, Slip};
use super::{ALL, Description};
use crate::lesson::Exercise;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Right,
    #[default]
    Wrong,
    /// The function is still the starter's.
    Unwritten,
}

#[derive(Default)]
pub struct Report {
    pub verdict: Verdict,
    /// What happened, in a sentence or two.
    pub finding: String,
    /// The student's lines that led to an error.
    pub places: Vec<String>,
    pub slips: Vec<Slip>,
    /// The smallest case that fails.
    pub example: Option<Example>,
    /// What the code printed during that case, or else first.
    pub printed: String,
}

/// One run of one exercise's cases.
pub struct Trial {
    name: &'static str,
    description: Description,
    lesson: Exercise,
    cases: Vec<Case>,
    expected: Vec<Vec<f64>>,
}

impl Report {
    /// The words alone, without the matrices.
    pub fn feedback(&self) -> String {
        let mut lines = vec![self.finding.clone()];
        lines.extend(self.places.iter().cloned());
        lines.extend(self.slips.iter().map(|slip| format!("{} {}", slip.mistake, slip.remedy)));
        lines.extend(self.example.iter().map(Example::caption));
        if !self.printed.is_empty() {
            lines.push(format!("It printed: {}", self.printed.trim_end()));
        }
        lines.join("\n")
    }
}

impl Trial {
    pub fn new(exercise: usize, seed: u64) -> Self {
        let (name, description) = (ALL[exercise].name, ALL[exercise].description());
        let lesson = description.as_lesson(name);
        let cases = cases::all(&description, &lesson.sheet, seed);
        let result = |case: &Case| case.result(&description, &lesson.sheet);
        let expected = cases.iter().map(result).collect::<Option<_>>();
        let expected = expected.expect("the exercises' values are tested");
        Self { name, description, lesson, cases, expected }
    }

    /// The runner's job, for the student's `file`.
    pub fn job(&self, file: &str) -> String {
        records::job(&self.description, &self.cases, self.name, file)
    }

    pub fn report(&self, records: &str) -> Result<Report, Unable> {
        let records = records::read(records)?;
        let (loading, calls) = match records.split_first() {
            Some((loading @ Record { outcome: Outcome::Ready, .. }, calls)) => (loading, calls),
            first => return Ok(self.failure(first.map(|(record, _)| record))),
        };
        let failing = (0..self.cases.len()).find(|&index| !self.passes(index, calls.get(index)));
        let mut report = match failing {
            Some(index) => self.failed_case(index, calls),
            None => self.passed_cases(calls),
        };
        if failing.is_none() {
            let first = calls.iter().map(|call| &call.printed).find(|text| !text.is_empty());
            report.printed = first.cloned().unwrap_or_default();
        }
        report.printed.insert_str(0, &loading.printed);
        Ok(report)
    }

    /// The cells that a call returned, if they have the right shape.
    fn found<'a>(&self, index: usize, call: Option<&'a Record>) -> Option<&'a [f64]> {
        let Outcome::Array { shape, cells, .. } = &call?.outcome else { return None };
        let wanted = &self.cases[index].result_shape;
        (shape == wanted || wanted.is_empty() && cells.len() == 1).then_some(cells)
    }

    fn wrong_cells(&self, index: usize, found: &[f64]) -> Vec<bool> {
        differences(&self.description, &self.expected[index], found)
    }

    fn passes(&self, index: usize, call: Option<&Record>) -> bool {
        self.found(index, call).is_some_and(|found| !self.wrong_cells(index, found).contains(&true))
    }

    fn passed_cases(&self, calls: &[Record]) -> Report {
        let changed = calls.iter().find_map(|call| call.changed.first());
        match changed.and_then(|&place| self.description.arguments.get(place)) {
            Some(argument) => Report {
                finding: format!("The result is right, but the call changes {}.", argument.name),
                slips: vec![slips::named(&self.description, "input-changed")],
                ..Report::default()
            },
            None => Report {
                verdict: Verdict::Right,
                finding: format!("{} is right in all {} cases.", self.name, self.cases.len()),
                ..Report::default()
            },
        }
    }

    /// For a load or a call that gave no array. With no record, Python died or was stopped.
    fn failure(&self, record: Option<&Record>) -> Report {
        let name = self.name;
        let printed = record.map(|record| record.printed.clone()).unwrap_or_default();
        let mut report = Report { printed, ..Report::default() };
        report.finding = match record.map(|record| &record.outcome) {
            Some(Outcome::Missing) => format!("{name}.py has no function called {name}."),
            Some(Outcome::Unwritten { function }) if function == name => {
                report.verdict = Verdict::Unwritten;
                format!("{name} is not written yet: put your code in place of its `raise` line.")
            }
            Some(Outcome::Unwritten { function }) => {
                format!("It calls {function}, which is not written yet. Write that first.")
            }
            Some(Outcome::Raised { error, places }) => {
                report.places.clone_from(places);
                format!("Python stopped with {error}")
            }
            Some(Outcome::Stuck { places }) => {
                report.places.clone_from(places);
                format!(
                    "It was still running after {SECONDS_PER_CALL} seconds, and was stopped. \
                     Look for an endless loop."
                )
            }
            Some(Outcome::Other { found }) if found == "None" => {
                format!("{name} returned None. Is its `return` missing?")
            }
            Some(Outcome::Other { found }) => {
                format!("{name} returned {found}, where one array of real numbers is expected.")
            }
            _ => "Python ended without an answer: it crashed, was told to exit, or was stopped \
                  for taking too long."
                .to_owned(),
        };
        report
    }

    fn failed_case(&self, index: usize, calls: &[Record]) -> Report {
        let (case, call) = (&self.cases[index], calls.get(index));
        let mut report = self.failure(call);
        if matches!(call, Some(Record { outcome: Outcome::Unwritten { .. }, .. })) {
            return report;
        }
        let example = Example::new(
            &self.description,
            &self.lesson,
            case,
            &self.expected[index],
            self.found(index, call),
        );
        report.slips = self.slips(index, calls);
        if let Some(Outcome::Array { shape, is_whole, .. }) = call.map(|call| &call.outcome) {
            report.finding = match &example.comparison {
                Some(comparison) if report.slips.is_empty() => {
                    wrong_cell(case, &example, comparison) + clue(&example, comparison, *is_whole)
                }
                Some(comparison) => wrong_cell(case, &example, comparison),
                None => wrong_shape(shape, &case.result_shape),
            };
        }
        report.example = Some(example);
        report
    }

    fn slips(&self, index: usize, calls: &[Record]) -> Vec<Slip> {
        let (description, failed) = (&self.description, &self.cases[index]);
        let mut evidence = Vec::new();
        // From the failed case on, since most suspects are ruled out by that one.
        for other in (index..self.cases.len()).chain(0..index) {
            let case = &self.cases[other];
            let is_alike = case.batch.len() == failed.batch.len()
                && (case.hard.is_none() || case.hard == failed.hard);
            if let Some(found) = self.found(other, calls.get(other)).filter(|_| is_alike) {
                evidence.push(Evidence { case, expected: &self.expected[other], found });
            }
        }
        let mut slips = slips::diagnose(description, &self.lesson.sheet, &evidence);

        let has_numbers = match calls.get(index).map(|call| &call.outcome) {
            Some(Outcome::Array { .. }) => self.found(index, calls.get(index)).is_some(),
            Some(Outcome::Raised { error, .. }) => {
                ["Overflow", "ZeroDivision"].iter().any(|kind| error.starts_with(kind))
            }
            _ => return slips,
        };
        if slips.is_empty() && has_numbers {
            let symptom = failed.hard.and_then(|hard| description.hard[hard].slip.as_deref());
            slips.extend(symptom.map(|id| slips::named(description, id)));
        }
        if !failed.batch.is_empty() {
            slips.push(slips::named(description, "batch-axes"));
        } else if self.needs_batch(calls) {
            slips.push(slips::named(description, "batch-axes-needed"));
        }
        slips
    }

    /// Whether no single matrix gave a result of the right shape, while some batch came out right.
    fn needs_batch(&self, calls: &[Record]) -> bool {
        let (alone, batches): (Vec<usize>, Vec<usize>) =
            (0..self.cases.len()).partition(|&index| self.cases[index].batch.is_empty());
        alone.iter().all(|&index| self.found(index, calls.get(index)).is_none())
            && batches.iter().any(|&index| self.passes(index, calls.get(index)))
    }
}
