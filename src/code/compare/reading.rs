//! A lesson's formulas under one choice of each convention.

use std::rc::Rc;

use super::inputs::{Inputs, STACKED};
use super::outline::Outline;
use super::program::Program;
use super::rules::{Scope, Way};
use crate::sheet::{Formula, Name};

/// The choice that code has made where correct code may differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub name: String,
    pub word: String,
    /// As a sentence has it. Empty if it goes without saying.
    pub says: String,
}

impl Choice {
    pub fn new(name: &str, word: impl ToString, says: impl ToString) -> Self {
        Self { name: name.into(), word: word.to_string(), says: says.to_string() }
    }
}

#[derive(Clone)]
pub struct Reading {
    pub program: Program,
    pub inputs: Rc<Inputs>,
    pub scope: Rc<Scope>,
    pub choices: Vec<Choice>,
    /// How many of the choices are not the lesson's.
    pub departures: usize,
    pub rewrites: Vec<Way>,
}

impl Reading {
    pub fn is_stacked(&self) -> bool {
        self.choices.iter().any(|choice| choice.word == STACKED)
    }

    /// Whether this is `other` with one choice put back to the lesson's, and the same heads.
    pub fn is_one_step_plainer(&self, other: &Self) -> bool {
        let differing = self.choices.iter().filter(|choice| !other.choices.contains(choice));
        self.departures < other.departures
            && self.program.heads == other.program.heads
            && differing.count() == 1
    }

    /// The program with some of the lesson's formulas replaced, and the names of those.
    pub fn with_lesson_formulas(
        &self,
        outline: &Outline,
        formulas: &[(Name, Formula)],
    ) -> Option<(Program, Vec<Name>)> {
        let mut changed = self.program.clone();
        let mut names = Vec::new();
        for (name, formula) in formulas {
            let (name, formula) = outline.folded(name, formula)?;
            let (name, formula) = outline.split(&name, &formula, self.program.heads);
            changed.define(&name, formula);
            names.push(name);
        }
        self.rewrites.iter().for_each(|way| drop(way.apply(&mut changed, &self.scope)));
        names.retain(|name| !self.inputs.names().any(|given| given == name));
        let mut program = self.program.clone();
        for name in &names {
            program.define(name, changed.formula(name)?.clone());
        }
        Some((program, names))
    }

    /// The names that each of the way's rules changed.
    pub fn rewrite(&mut self, way: &Way) -> Vec<Vec<Name>> {
        self.rewrites.push(way.clone());
        way.apply(&mut self.program, &self.scope)
    }

    pub fn choosing(&self, choice: Choice, is_departure: bool) -> Self {
        let mut reading = self.clone();
        reading.choices.push(choice);
        reading.departures += usize::from(is_departure);
        reading
    }
}
