//! Marking the cells of one exercise.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::diagnosis::Diagnoser;
use super::{Finding, Slip, follow, honest};
use crate::lesson::Exercise;
use crate::sheet::slips::owner;
use crate::sheet::{Cell, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// Right, given the learner's own earlier wrong cell.
    FollowThrough,
    Wrong,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub verdict: Verdict,
    /// Likeliest first. Empty when no slip fits.
    pub findings: Vec<Finding>,
    /// A sentence or two of plain text, which do not give the right value away.
    pub feedback: String,
}

/// Keeps what it has replayed, so that marking many cells is cheap.
pub struct Marker {
    exercise: Exercise,
    diagnosers: Mutex<HashMap<Name, Arc<Diagnoser>>>,
}

impl Marker {
    pub fn new(exercise: &Exercise) -> Self {
        Self { exercise: exercise.clone(), diagnosers: Mutex::default() }
    }

    pub fn exercise(&self) -> &Exercise {
        &self.exercise
    }

    pub(super) fn digits(&self) -> usize {
        self.exercise.digits
    }

    pub fn diagnoser(&self, name: &Name) -> Arc<Diagnoser> {
        let mut diagnosers = self.diagnosers.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Arc::new(Diagnoser::new(&self.exercise, name));
        diagnosers.entry(name.clone()).or_insert_with(new).clone()
    }

    /// One unit of the last digit asked for.
    pub fn tolerance(&self) -> f64 {
        honest::tolerance(self.digits())
    }

    /// The exact value first, then what each way of rounding gives.
    pub fn honest_values(&self, cell: &Cell) -> Vec<f64> {
        self.diagnoser(&cell.name).ways.values(cell)
    }

    pub fn is_right(&self, cell: &Cell, answer: f64) -> bool {
        self.diagnoser(&cell.name).ways.accept(cell, answer)
    }

    /// What each slip gives, where that would be marked wrong, likeliest first.
    pub fn slip_values(&self, cell: &Cell) -> Vec<(Slip, f64)> {
        self.distinct_values(cell, false)
    }

    /// Like [`Self::slip_values`], for the slips that are made in the cell's own formula.
    pub fn own_slip_values(&self, cell: &Cell) -> Vec<(Slip, f64)> {
        self.distinct_values(cell, true)
    }

    fn distinct_values(&self, cell: &Cell, only_own: bool) -> Vec<(Slip, f64)> {
        let mut values: Vec<(Slip, f64)> = Vec::new();
        for outcome in self.diagnoser(&cell.name).outcomes(cell) {
            let is_repeat = |(slip, value): &(Slip, f64)| {
                slip.id == outcome.slip.id
                    && (*value == outcome.value || (value - outcome.value).abs() < 1e-9)
            };
            if (outcome.is_own || !only_own) && !values.iter().any(is_repeat) {
                values.push((outcome.slip, outcome.value));
            }
        }
        values
    }

    /// The slips that can be made in this value's own formula.
    pub fn slips_of(&self, name: &str) -> Vec<Slip> {
        const CELLS_TRIED: usize = 32;
        let mut slips: Vec<Slip> = Vec::new();
        for cell in self.exercise.sheet.cells(&name.into()).take(CELLS_TRIED) {
            for (slip, _) in self.own_slip_values(&cell) {
                if !slips.contains(&slip) {
                    slips.push(slip);
                }
            }
        }
        slips
    }

    /// `earlier` holds the learner's own earlier answers, for follow-through.
    pub fn mark(&self, cell: &Cell, answer: f64, earlier: &[(Cell, f64)]) -> Mark {
        let plain = |verdict, feedback| Mark { verdict, findings: Vec::new(), feedback };
        let followed = match self.is_right(cell, answer) {
            true => Some(Vec::new()),
            false => follow::followed(self, cell, answer, earlier),
        };
        let exact = self.exercise.sheet.number(cell);
        match followed.as_deref() {
            Some([])
                if exact.is_some_and(|exact| honest::is_near(answer, exact, self.digits())) =>
            {
                plain(Verdict::Right, "Right.".to_owned())
            }
            Some([]) => {
                plain(Verdict::Right, "Right: rounding on the way gives your number.".to_owned())
            }
            Some([first, others @ ..]) => {
                let first = self.exercise.sheet.title(first);
                let from = match others.len() {
                    0 => format!("{first}, which was wrong"),
                    count => format!("{first} and {count} more, which were wrong"),
                };
                let feedback = format!("Right method: this follows from your {from}.");
                plain(Verdict::FollowThrough, feedback)
            }
            None => {
                let findings = self.diagnoser(&cell.name).findings(cell, answer);
                let feedback = self.feedback(cell, &findings);
                Mark { verdict: Verdict::Wrong, findings, feedback }
            }
        }
    }

    /// Marks an answer for which the operands were given, so that no earlier slip can be behind it.
    pub fn mark_alone(&self, cell: &Cell, answer: f64) -> Mark {
        let mut mark = self.mark(cell, answer, &[]);
        if mark.verdict == Verdict::Wrong {
            mark.findings.retain(|finding| owner(&finding.made_in.name) == owner(&cell.name));
            mark.feedback = self.feedback(cell, &mark.findings);
        }
        mark
    }

    fn feedback(&self, cell: &Cell, findings: &[Finding]) -> String {
        let Some(first) = findings.first() else {
            return "No known slip gives this number. Check your steps against the working."
                .to_owned();
        };
        let sentences = [
            Some(first.sentence(&self.exercise, cell)),
            Some(first.slip.remedy.clone()),
            Finding::alternatives(findings),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

impl Finding {
    /// The mistake, with where it was made if that is not `asked`, and how sure that is.
    pub fn sentence(&self, exercise: &Exercise, asked: &Cell) -> String {
        let (mistake, place) = (&self.slip.mistake, exercise.sheet.title(&self.made_in));
        match (self.is_certain, self.made_in == *asked) {
            (true, true) => mistake.clone(),
            (true, false) => format!("In {place}: {}", continuing(mistake)),
            (false, _) => format!("One possibility, back in {place}: {}", continuing(mistake)),
        }
    }

    /// A sentence on the findings that are as likely as the first, if there are any.
    pub fn alternatives(findings: &[Self]) -> Option<String> {
        let (first, others) = findings.split_first()?;
        let mut others = others.iter().filter(|other| other.is_certain == first.is_certain);
        let second = continuing(&others.next()?.slip.mistake);
        Some(match others.count() {
            0 => format!("Another slip gives this number too: {second}"),
            more => format!("{} other slips give this number too. One: {second}", more + 1),
        })
    }
}

/// A sentence as it reads after a colon. A name such as `Rp`, or `A` in `A and C`, keeps its case.
fn continuing(sentence: &str) -> String {
    let mut words = sentence.split(' ');
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_word = first.len() > 2 && first.chars().skip(1).all(char::is_lowercase);
    let is_article = ["A", "An"].contains(&first) && !["and", "was", "is", "or"].contains(&second);
    match is_word || is_article {
        true => first.to_lowercase() + &sentence[first.len()..],
        false => sentence.to_owned(),
    }
}
