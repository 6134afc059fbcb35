//! Concept questions, as a paper asks them and as its key answers them.

use super::head::marks;
use super::parts::{Block, Question, Section};
use crate::export::ink::{self, Ink};
use crate::export::problem::{Concept, ConceptAnswer, letter};
use crate::figure;
use crate::lesson::Exercise;

pub fn question(exercise: &Exercise, concept: &Concept) -> Question {
    let choices = match &concept.answer {
        ConceptAnswer::Choice { choices, .. } => &choices[..],
        ConceptAnswer::Number(_) => &[],
    };
    Question {
        key: concept.key.clone(),
        ask: ink::line(exercise, &concept.ask),
        choices: choices.iter().map(|choice| ink::line(exercise, choice)).collect(),
    }
}

pub(super) fn asked(exercise: &Exercise, concept: &Concept) -> Section {
    section(concept, vec![Block::Question(question(exercise, concept))])
}

pub(super) fn answered(exercise: &Exercise, concept: &Concept) -> Section {
    let Question { ask, choices, .. } = question(exercise, concept);
    let answer = match concept.answer {
        ConceptAnswer::Choice { right, .. } => {
            [vec![Ink::strong(format!("({}) ", letter(right)))], choices[right].clone()].concat()
        }
        ConceptAnswer::Number(number) => vec![Ink::strong(figure::short(number, exercise.digits))],
    };
    let why = Block::Notice(ink::line(exercise, &concept.why));
    section(concept, vec![Block::Paragraph(ask), Block::Cue("Answer", answer), why])
}

/// The values that are right for a question that is answered with a number.
pub fn number_range(number: f64, digits: usize) -> [f64; 2] {
    let reach = if figure::is_whole(number) { 0.0 } else { crate::marking::tolerance(digits) };
    [number - reach, number + reach]
}

/// `Question 1`
pub fn question_title(concept: &Concept) -> String {
    concept.key.replacen('q', "Q", 1)
}

fn section(concept: &Concept, blocks: Vec<Block>) -> Section {
    Section { aside: marks(concept.marks), ..Section::new(&question_title(concept), blocks) }
}
