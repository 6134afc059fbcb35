//! Answers that were written with no sight of the marker. They are model-made.

use serde::Deserialize;

use super::{cell, exercise};
use crate::input::answer;
use crate::lesson::Setup;
use crate::marking::{Attempt, Mark, Marker, Verdict};

#[derive(Deserialize)]
struct Answers {
    mistakes: Vec<Answer>,
    workings: Vec<Answer>,
    honest: Vec<Answer>,
}

#[derive(Debug, Deserialize)]
struct Answer {
    lesson: String,
    seed: Option<u64>,
    cell: String,
    digits: Option<usize>,
    answer: String,
    /// The id that describes what was done.
    slip: Option<String>,
    /// The wrong term, as it was typed.
    wrong: Option<String>,
}

fn answers() -> Answers {
    serde_json::from_str(include_str!("../../../tests/fixtures/outside-answers.json")).unwrap()
}

fn mark(given: &Answer, digits: usize) -> Mark {
    let setup =
        Setup { seed: given.seed, digits: given.digits.or(Some(digits)), ..Setup::default() };
    let marker = Marker::new(&exercise(&given.lesson, &setup));
    let typed = answer::read(&given.answer).unwrap();
    marker.judge(&cell(&marker, &given.cell), Attempt::typed(&typed))
}

#[test]
fn most_mistakes_are_named_on_the_screen() {
    let (mut first, mut shown) = (0, 0);
    for given in answers().mistakes {
        let findings = mark(&given, 4).findings;
        let place =
            findings.iter().position(|finding| Some(&finding.slip.id) == given.slip.as_ref());
        first += usize::from(place == Some(0));
        shown += usize::from(place == Some(0) || place == Some(1) && !findings[0].is_certain);
    }
    println!("of 40 mistakes, {first} are named first and {shown} on the screen");
    assert!(first >= 28 && shown >= 34, "{first}, {shown}");
}

#[test]
fn the_wrong_term_is_pointed_at() {
    let bare = |term: &str| term.replace(' ', "").trim_start_matches('+').to_owned();
    let mut missed = answers().workings;
    missed.retain(|given| {
        let mark = mark(given, 2);
        let pointed = mark.feedback.split('"').nth(1).filter(|_| mark.proved().is_some());
        pointed.map(bare) != given.wrong.as_deref().map(bare)
    });
    println!("of 40 wrong terms, {} are missed", missed.len());
    assert!(missed.len() <= 4, "{missed:?}");
}

#[test]
fn honest_answers_pass() {
    for given in answers().honest {
        assert_eq!(mark(&given, 2).verdict, Verdict::Right, "{given:?}");
    }
}
