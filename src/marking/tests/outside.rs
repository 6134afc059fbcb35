//! Answers that were written with no sight of the marker. They are model-made.

use serde::Deserialize;

use super::{cell, exercise};
use crate::input::answer;
use crate::lesson::Setup;
use crate::marking::{Attempt, Finding, Mark, Marker, Verdict};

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

fn sets() -> [Answers; 2] {
    let texts = [
        include_str!("../../../tests/fixtures/outside-answers.json"),
        include_str!("../../../tests/fixtures/outside-answers-2.json"),
    ];
    texts.map(|text| serde_json::from_str(text).unwrap())
}

fn mark(given: &Answer, digits: usize) -> Mark {
    let setup =
        Setup { seed: given.seed, digits: given.digits.or(Some(digits)), ..Setup::default() };
    let marker = Marker::new(&exercise(&given.lesson, &setup));
    let typed = answer::read(&given.answer).unwrap();
    marker.judge(&cell(&marker, &given.cell), Attempt::typed(&typed))
}

#[test]
fn most_mistakes_are_named_and_no_other_is_stated() {
    for set in sets() {
        let (mut first, mut shown, mut false_findings) = (0, 0, Vec::new());
        for given in set.mistakes {
            let mark = mark(&given, 4);
            let is_true = |finding: &Finding| Some(&finding.slip.id) == given.slip.as_ref();
            match mark.findings.iter().position(is_true) {
                Some(0) => first += 1,
                _ if mark.proved().is_some() => false_findings.push((given, mark.feedback)),
                Some(1) => shown += 1,
                _ => {}
            }
        }
        println!("of 40 mistakes, {first} are named first and {shown} as the alternative");
        assert!(first >= 28 && first + shown >= 34, "{first}, {shown}");
        assert!(false_findings.is_empty(), "{false_findings:?}");
    }
}

#[test]
fn the_wrong_term_is_pointed_at() {
    let bare = |term: &str| term.replace(' ', "").trim_start_matches('+').to_owned();
    for set in sets() {
        let mut missed = set.workings;
        missed.retain(|given| {
            let mark = mark(given, 2);
            let pointed = mark.feedback.split('"').nth(1).filter(|_| mark.proved().is_some());
            pointed.map(bare) != given.wrong.as_deref().map(bare)
        });
        println!("of 40 wrong terms, {} are missed", missed.len());
        assert!(missed.len() <= 4, "{missed:?}");
    }
}

#[test]
fn honest_answers_pass() {
    for given in sets().into_iter().flat_map(|set| set.honest) {
        assert_eq!(mark(&given, 2).verdict, Verdict::Right, "{given:?}");
    }
}
