//! An equation from a paper, whose terms or lines are tied to the lesson's values.

use super::{Lesson, Step};
use crate::sheet::Name;

#[derive(Debug)]
pub struct Equation {
    pub name: String,
    /// What the terms add up to. Without it, each term is a line of its own.
    pub sum: Option<String>,
    pub terms: Vec<Term>,
}

#[derive(Debug)]
pub struct Term {
    /// In the paper's own symbols.
    pub written: String,
    /// What the paper calls it.
    pub name: String,
    /// The values that hold it. The first gives it its colour.
    pub values: Vec<Name>,
}

/// How far a step has come with a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Known,
    Current,
    ToCome,
}

impl Lesson {
    /// `step`'s equation, with the state of each term. A step that works out none of its terms
    /// shows it whole.
    pub fn equation_at(&self, step: &Step) -> Option<(&Equation, Vec<Progress>)> {
        let equation = &self.equations[step.equation?];
        let worked = step.worked_out();
        let is_current = |term: &Term| term.values.iter().any(|value| worked.contains(value));
        let is_whole = !equation.terms.iter().any(is_current);
        let here = self.steps.iter().position(|own| std::ptr::eq(own, step)).unwrap_or(0);
        let progress = |term: &Term| {
            if is_current(term) {
                Progress::Current
            } else if is_whole || term.values.iter().any(|value| self.step_of(value) <= here) {
                Progress::Known
            } else {
                Progress::ToCome
            }
        };
        Some((equation, equation.terms.iter().map(progress).collect()))
    }
}
