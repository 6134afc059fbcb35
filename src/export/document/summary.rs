//! A student's revision sheet: formulas, shapes and common slips.

use super::{Block, Document, Kind, Section};
use crate::export::glossary::Glossary;
use crate::export::ink::{self, Ink, Line};
use crate::export::variants::Problem;
use crate::lesson::{About, Exercise, Role};
use crate::quiz::{Marker, Slip};
use crate::sheet::Name;

pub fn summary(problem: &Problem) -> Document {
    let worksheet = &problem.worksheet;
    let (exercise, lesson) = (&worksheet.exercise, &worksheet.exercise.lesson);
    let used: Vec<&Name> = worksheet.given.iter().chain(worksheet.blanks()).collect();
    let is_wanted = |about: &&About| {
        used.contains(&&about.name) || exercise.is_whole() && about.role == Role::Result
    };
    let values: Vec<&About> = lesson.values.iter().filter(is_wanted).collect();

    let rows = values.iter().map(|about| {
        let entry = exercise.sheet.entry(&about.name).filter(|_| about.role != Role::Input);
        let equation = entry.and_then(|entry| entry.equation());
        let mut name = ink::code(exercise, equation.as_deref().unwrap_or(&about.name));
        name.extend(about.is_learned.then(|| Ink::plain(" (learned)")));
        let shape = about.shape.as_ref().map(|shape| shape.join(" × ")).unwrap_or_default();
        vec![name, vec![Ink::plain(shape)], vec![Ink::plain(&about.meaning)]]
    });
    let mut glossary = Glossary::default();
    let results = values.iter().filter(|about| about.role != Role::Input);
    let formulas = results.filter_map(|about| exercise.sheet.entry(&about.name)?.formula());
    let notation: Vec<Line> =
        formulas.flat_map(|formula| glossary.explain(formula)).map(ink::marked_up).collect();
    let formulas = vec![
        table(["value", "shape", "what it is"], rows),
        Block::Remark(notation.join(&Ink::plain(" "))),
    ];

    let mut sections = vec![Section::new("Formulas and shapes", formulas)];
    let slips = slips(exercise, worksheet.blanks());
    if !slips.is_empty() {
        let rows = slips.into_iter().map(|(slip, names)| {
            let advice = [slip.mistake, slip.remedy].map(|words| vec![Ink::plain(words)]);
            [ink::code(exercise, &names.join(" "))].into_iter().chain(advice).collect()
        });
        sections
            .push(Section::new("Common slips", vec![table(["in", "the slip", "instead"], rows)]));
    }
    let (title, subtitle) = (lesson.title.clone(), "Revision sheet".to_owned());
    Document { kind: Kind::Summary, title, subtitle, introduction: Vec::new(), sections }
}

fn table(headings: [&str; 3], rows: impl Iterator<Item = Vec<Line>>) -> Block {
    let headings = headings.map(|heading| vec![Ink::plain(heading)]).to_vec();
    Block::Table(std::iter::once(headings).chain(rows).collect())
}

/// Each slip once, with the first few values in which it can be made.
fn slips<'a>(
    exercise: &Exercise,
    names: impl Iterator<Item = &'a Name>,
) -> Vec<(Slip, Vec<&'a str>)> {
    const MOST_NAMED: usize = 3;
    let marker = Marker::new(exercise);
    let mut slips: Vec<(Slip, Vec<&str>)> = Vec::new();
    for name in names {
        for slip in marker.slips_of(name) {
            match slips.iter_mut().find(|(known, _)| known.id == slip.id) {
                Some((_, names)) if names.contains(&&**name) || names.len() > MOST_NAMED => {}
                Some((_, names)) => names.push(if names.len() < MOST_NAMED { name } else { "…" }),
                None => slips.push((slip, vec![name])),
            }
        }
    }
    slips
}
