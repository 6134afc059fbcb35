//! A student's revision sheet: the diagram, formulas, shapes, terms and common slips.

use super::guides;
use super::head::Head;
use super::parts::{Block, Document, Kind, Section};
use crate::export::glossary::Glossary;
use crate::export::ink::{self, Ink, Line, Rgb};
use crate::export::problem::Problem;
use crate::lesson::{About, Exercise, Role};
use crate::marking::{Marker, Slip};
use crate::sheet::Name;
use crate::sheet::slips::owner;
use crate::view::transcript;

pub fn summary(problem: &Problem) -> Document {
    let worksheet = &problem.worksheet;
    let (exercise, lesson) = (&worksheet.exercise, &worksheet.exercise.lesson);
    let used: Vec<&Name> = worksheet.given.iter().chain(worksheet.blanks()).collect();
    let is_wanted = |about: &&About| {
        used.contains(&&about.name) || exercise.is_whole() && about.role == Role::Result
    };
    let values: Vec<&About> = lesson.values.iter().filter(is_wanted).collect();

    let (inputs, results): (Vec<&About>, Vec<&About>) =
        values.into_iter().partition(|about| about.role == Role::Input);
    let shape = |about: &About| about.shape.as_ref().map(|shape| shape.join(" × "));

    let mut blocks = guides::new_diagrams(exercise, 0);
    let mut equations: Vec<usize> = exercise.steps().filter_map(|step| step.equation).collect();
    equations.sort();
    equations.dedup();
    blocks.extend(
        equations.iter().map(|&index| guides::equation(exercise, &lesson.equations[index], &[])),
    );
    for (heading, is_learned) in [("Given: ", false), ("Learned: ", true)] {
        let input = |about: &&About| {
            let shape = shape(about).map(|shape| Ink::plain(format!(" ({shape})")));
            ink::code(exercise, exercise.sheet.shown(&about.name))
                .into_iter()
                .chain(shape)
                .collect()
        };
        let listed: Vec<Line> =
            inputs.iter().filter(|a| a.is_learned == is_learned).map(input).collect();
        let line = [vec![Ink::strong(heading)], listed.join(&Ink::plain(", "))].concat();
        blocks.extend((!listed.is_empty()).then_some(Block::Paragraph(line)));
    }
    let entries =
        || results.iter().filter_map(|about| Some((about, exercise.sheet.entry(&about.name)?)));
    let rows = entries().map(|(about, entry)| {
        let formula = ink::code(exercise, &entry.equation().unwrap_or(entry.shown().to_owned()));
        let first_sentence = about.meaning.split_inclusive(". ").next().unwrap_or_default();
        vec![
            formula,
            vec![Ink::plain(shape(about).unwrap_or_default())],
            vec![Ink::plain(first_sentence)],
        ]
    });
    blocks.push(table(&["formula", "shape", "what it is"], rows));
    let mut glossary = Glossary::default();
    let notation = entries().flat_map(|(_, entry)| glossary.explain(&exercise.sheet, entry));
    let notation: Vec<Line> = notation.map(ink::marked_up).collect();
    blocks.push(Block::Remark(notation.join(&Ink::plain(" "))));

    let mut sections = vec![Section::new("Formulas and shapes", blocks)];
    let terms = exercise.steps().flat_map(|step| transcript::terms(exercise, step));
    let terms: Vec<Line> = terms.map(|term| ink::line(exercise, &term)).collect();
    if !terms.is_empty() {
        sections.push(Section::new("Terms", vec![Block::Columns(terms)]));
    }
    let slips = slips(exercise, worksheet.blanks());
    if !slips.is_empty() {
        let rows = slips.into_iter().map(|(slip, names)| {
            let advice =
                vec![Ink::plain(slip.mistake + " "), Ink::plain(slip.remedy).coloured(Rgb::GREY)];
            vec![ink::code(exercise, &exercise.sheet.names().written(&names.join(", "))), advice]
        });
        sections.push(Section::new(
            "Common slips",
            vec![table(&["in", "the slip, and what to do"], rows)],
        ));
    }
    let head = Head { subtitle: "Revision sheet".to_owned(), ..Head::of_paper(problem) };
    Document { kind: Kind::Summary, head, introduction: Vec::new(), sections }
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<Line>>) -> Block {
    let headings = headings.iter().map(|&heading| vec![Ink::plain(heading)]).collect();
    Block::Table(std::iter::once(headings).chain(rows).collect())
}

/// Each slip once, with the first few values in which it can be made. The page has room for only
/// some, so each value gives its likeliest before any gives a second.
fn slips<'a>(
    exercise: &Exercise,
    names: impl Iterator<Item = &'a Name>,
) -> Vec<(Slip, Vec<&'a str>)> {
    const MOST_SLIPS: usize = 10;
    const MOST_NAMED: usize = 2;
    let marker = Marker::new(exercise);
    let mut slips: Vec<(usize, Slip, Vec<&str>)> = Vec::new();
    for name in names {
        let mut rank = 0;
        for slip in marker.slips_of(name) {
            let name = owner(name);
            match slips.iter_mut().find(|(_, known, _)| known.id == slip.id) {
                Some((.., names)) if names.contains(&name) || names.len() > MOST_NAMED => {}
                Some((.., names)) => {
                    names.push(if names.len() < MOST_NAMED { name } else { "…" })
                }
                None => {
                    slips.push((rank, slip, vec![name]));
                    rank += 1;
                }
            }
        }
    }
    while slips.len() > MOST_SLIPS {
        let rarest = (0..slips.len()).max_by_key(|&place| slips[place].0);
        slips.remove(rarest.unwrap_or(0));
    }
    slips.into_iter().map(|(_, slip, names)| (slip, names)).collect()
}
