//! What guides a reader of a handout: diagrams, and a paper's equations.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::parts::{Block, Drawing, Term};
use crate::export::ink::{self, Ink, Rgb};
use crate::export::outline::{ACROSS, DOWN, outline};
use crate::lesson::{Diagram, Equation, Exercise, Progress, Step};
use crate::view::transcript;

pub(super) fn diagram(exercise: &Exercise, diagram: &Diagram) -> Block {
    let (name, height) = (diagram.name.clone(), diagram.rows.len() * DOWN);
    let mut drawing = Drawing { name, width: ACROSS, height, lines: Vec::new(), words: Vec::new() };
    for (row, pieces) in diagram.rows.iter().enumerate() {
        let (mut x, y) = (0, row * DOWN);
        for piece in pieces {
            let colour = piece.value.as_ref().map(|name| Rgb::of_value(exercise, name));
            let mut is_in_word = false;
            for sign in piece.text.graphemes(true) {
                let shapes = sign.parse().ok().and_then(|sign| outline(sign, x, y));
                let is_letter = shapes.is_none() && sign != " ";
                match drawing.words.last_mut() {
                    Some((_, word)) if is_letter && is_in_word => word.text += sign,
                    _ if is_letter => {
                        drawing.words.push(([x, y], Ink { colour, ..Ink::plain(sign) }))
                    }
                    _ => drawing.lines.extend(shapes.unwrap_or_default()),
                }
                is_in_word = is_letter;
                x += sign.width() * ACROSS;
            }
        }
        drawing.width = drawing.width.max(x);
    }
    Block::Diagram(drawing)
}

/// The diagrams that the step at `place` is the first to need.
pub(super) fn new_diagrams(exercise: &Exercise, place: usize) -> Vec<Block> {
    let diagrams = transcript::new_diagrams(exercise, place);
    diagrams.into_iter().map(|drawn| diagram(exercise, drawn)).collect()
}

/// `step`'s equation, as far as it has come.
pub(super) fn equation_at(exercise: &Exercise, step: &Step) -> Option<Block> {
    let (own, progress) = exercise.lesson.equation_at(step)?;
    Some(equation(exercise, own, &progress))
}

/// Terms that `progress` does not reach are known.
pub(super) fn equation(exercise: &Exercise, equation: &Equation, progress: &[Progress]) -> Block {
    let mut terms = Vec::new();
    for (place, term) in equation.terms.iter().enumerate() {
        let is_to_come = progress.get(place) == Some(&Progress::ToCome);
        let own = term.values.first().filter(|_| !is_to_come);
        let colour = own.map_or(Rgb::GREY, |value| Rgb::of_value(exercise, value));
        let names: Vec<&str> =
            term.values.iter().map(|value| exercise.sheet.shown(value)).collect();
        let names = names.join(", ");
        terms.push(Term {
            written: Ink::maths(&term.written).coloured(colour),
            values: if is_to_come {
                vec![Ink::plain(names).coloured(colour)]
            } else {
                ink::code(exercise, &names)
            },
            name: if is_to_come { String::new() } else { term.name.clone() },
            colour,
        });
    }
    match &equation.sum {
        Some(left) => Block::Sum(Ink::maths(left), terms),
        None => Block::Lines(terms),
    }
}
