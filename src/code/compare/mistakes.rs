//! Every slip that could have changed an array, each as a program with that slip in it.

use std::collections::HashSet;

use super::file::{Array, MASK};
use super::heads::share_of;
use super::outline::Outline;
use super::program::{Program, named, names_read};
use super::reading::Reading;
use super::rules::TABLE;
use super::run::{Memory, Place, Run};
use crate::lesson::Lesson;
use crate::marking::Slip;
use crate::sheet::slips::{self, owner};
use crate::sheet::{Formula, Name};

/// A slip that gives their numbers, with the formulas that it puts in.
pub type Explanation = (Slip, Vec<(Name, Formula)>);

pub struct Mistake {
    pub id: String,
    pub program: Program,
    /// The values whose formulas it changes.
    names: Vec<Name>,
    /// Whether it is so general that any other slip which fits says more.
    pub is_last_resort: bool,
    /// Whether some of it comes after the array, which then cannot show that part.
    pub goes_further: bool,
}

impl Mistake {
    fn new(id: &str, program: Program, names: Vec<Name>) -> Self {
        Self { id: id.into(), program, names, is_last_resort: false, goes_further: false }
    }

    pub fn changes_shape(&self) -> bool {
        TABLE.slips.iter().any(|slip| slip.id == self.id && slip.changes_shape)
    }

    pub fn explanation(&self, lesson: &Lesson) -> Option<Explanation> {
        let id = self.id.clone();
        let for_code =
            TABLE.slips.iter().find(|slip| slip.id == id).and_then(|slip| slip.words.clone());
        let for_code = for_code.filter(|_| lesson.slips.iter().all(|slip| slip.id != id));
        let slip = match for_code {
            Some([mistake, remedy]) => Slip { id, mistake, remedy },
            None => Slip::named(lesson, &id)?,
        };
        let formula = |name: &Name| Some((name.clone(), self.program.formula(name)?.clone()));
        Some((slip, self.names.iter().filter_map(formula).collect()))
    }
}

/// The likeliest come first.
pub fn all(outline: &Outline, reading: &Reading, memory: &Memory, array: &Array) -> Vec<Mistake> {
    let mut sources = reading.program.sources(&array.name);
    sources.extend(reading.program.sources(&share_of(&array.name)));
    let mut run = Run::new(&reading.program, memory);
    let mut all = Vec::new();
    for slip in &outline.lesson.slips {
        let slipped = reading.with_lesson_formulas(outline, &slip.formulas);
        all.extend(slipped.map(|(program, names)| Mistake::new(&slip.id, program, names)));
    }
    all.extend(of_any_lesson(&mut run, array));
    all.extend(of_code(reading, array));
    all.extend(other_operands(&mut run, reading, &sources));
    all.retain(|mistake| mistake.names.iter().any(|name| sources.contains(owner(name))));
    // Where a causal mask belongs, it may be misplaced, but it is no mistake to have one.
    if reading.choices.iter().any(|c| c.name == MASK && c.word.starts_with("causal")) {
        all.retain(|mistake| mistake.id != "mask-added");
    }
    for mistake in &mut all {
        mistake.goes_further = mistake.names.iter().any(|name| !sources.contains(owner(name)));
    }
    all.sort_by_key(|mistake| mistake.is_last_resort);
    all
}

/// The slips that marking knows, as they would be made in every head.
fn of_any_lesson(run: &mut Run, array: &Array) -> Vec<Mistake> {
    let Ok(sheet) = run.sheet(&array.name, Place::default()) else { return Vec::new() };
    let mut all = Vec::new();
    for variant in slips::variants(&sheet) {
        let (mut program, mut names) = (run.program.clone(), Vec::new());
        for (name, formula) in &variant.formulas {
            // A slip in a part, such as `P.exp`, needs the whole to be worked out by its parts.
            if formula.names().iter().chain([name]).any(|name| name.contains('.')) {
                let family = sheet.entries().filter(|entry| owner(entry.name()) == owner(name));
                for entry in family.filter(|entry| !names.contains(entry.name())) {
                    entry
                        .worked_formula()
                        .into_iter()
                        .for_each(|f| program.define(entry.name(), f.clone()));
                }
            }
            program.define(name, formula.clone());
            names.push(name.clone());
        }
        all.push(Mistake {
            is_last_resort: !variant.is_habit,
            ..Mistake::new(&variant.id, program, names)
        });
    }
    all
}

fn of_code(reading: &Reading, array: &Array) -> Vec<Mistake> {
    let mut scope = (*reading.scope).clone();
    scope.roles.insert("Target", array.name.clone());
    let mut all = Vec::new();
    for slip in &TABLE.slips {
        for way in &slip.ways {
            let mut program = reading.program.clone();
            let places = way.apply(&mut program, &scope);
            if places.iter().any(Vec::is_empty) {
                continue;
            }
            let mut names = places.concat();
            names.dedup();
            names.retain(|name| program.formula(name) != reading.program.formula(name));
            all.push(Mistake::new(&slip.id, program.clone(), names.clone()));
            for name in names.iter().filter(|_| way.is_one_rule() && names.len() > 1) {
                let mut once = reading.program.clone();
                once.terms.insert(name.clone(), program.terms[name].clone());
                all.push(Mistake::new(&slip.id, once, vec![name.clone()]));
            }
        }
    }
    all
}

/// Each operand replaced by each other matrix of its shape.
fn other_operands(run: &mut Run, reading: &Reading, sources: &HashSet<Name>) -> Vec<Mistake> {
    let right = &reading.program;
    let steps = reading.scope.steps.iter().filter(|name| sources.contains(*name));
    let mut shaped = Vec::new();
    for name in steps.clone().chain(reading.inputs.names()) {
        let matrix = run.matrix(name, Place::default()).ok().filter(|matrix| !matrix.is_scalar());
        if shaped.iter().all(|(other, _)| *other != name) {
            shaped.extend(matrix.map(|matrix| (name, matrix.cells.dim())));
        }
    }
    let mut all = Vec::new();
    for name in steps {
        let Some(formula) = right.formula(name) else { continue };
        let read = names_read(formula);
        for (operand, shape) in shaped.iter().filter(|(operand, _)| read.contains(operand)) {
            let alike = shaped.iter().filter(|(other, own)| own == shape && other != operand);
            for (other, _) in alike.filter(|(other, _)| !right.sources(other).contains(name)) {
                let mut program = right.clone();
                program.define(
                    name,
                    formula.substitute(&|own| (own == &***operand).then(|| named(other))),
                );
                all.push(Mistake {
                    is_last_resort: true,
                    ..Mistake::new("wrong-matrix", program, vec![name.clone()])
                });
            }
        }
    }
    all
}
