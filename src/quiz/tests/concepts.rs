//! What the built-in lessons' concept questions must come up to.

use std::sync::Arc;

use crate::lesson::{Exercise, Setup, course};
use crate::quiz::{Choice, Topic};
use crate::random::Random;

/// Of each question.
const DRAWS: usize = 8;

#[test]
fn each_lesson_has_enough_concept_questions() {
    let mut short = Vec::new();
    for id in course::ids() {
        let wanted = if ["xl", "memory", "shift"].contains(&id) { 12 } else { 8 };
        let count = course::open(id).unwrap().questions.len();
        short.extend((count < wanted).then(|| format!("{id} has {count} of {wanted}")));
    }
    assert!(short.is_empty(), "{short:#?}");
}

#[test]
fn each_concept_question_names_its_step() {
    let mut without = Vec::new();
    for id in course::ids() {
        let questions = course::open(id).unwrap().questions;
        let count = questions.iter().filter(|question| question.step.is_none()).count();
        without.extend((count > 0).then(|| format!("{id} has {count} without")));
    }
    assert!(without.is_empty(), "{without:#?}");
}

/// The choices of a lesson's questions, on several draws of each.
fn drawn_choices(id: &str) -> Vec<Vec<Choice>> {
    let exercise = Exercise::new(Arc::new(course::open(id).unwrap()), &Setup::default()).unwrap();
    let (topics, random) = (Topic::all(&exercise), &mut Random::new(0));
    let mut all = Vec::new();
    for concept in &exercise.lesson.questions {
        let topic = topics.iter().find(|topic| topic.stage == concept.stage).unwrap();
        for _ in 0..DRAWS {
            let drawn = concept.drawn(&exercise.sheet, random).unwrap();
            all.push(topic.concept_on(concept, &drawn, random).unwrap().choices().to_vec());
        }
    }
    all.retain(|choices| !choices.is_empty());
    all
}

/// Whether a guesser would consider a choice of this length, given the shortest and the longest.
type Strategy = fn(usize, usize, usize) -> bool;

const STRATEGIES: [(&str, Strategy); 4] = [
    ("choosing the longest", |own, _, longest| own == longest),
    ("choosing the shortest", |own, shortest, _| own == shortest),
    ("avoiding the longest", |own, shortest, longest| own < longest || shortest == longest),
    ("avoiding the shortest", |own, shortest, longest| own > shortest || shortest == longest),
];

/// The share that is right for one who picks at random among what `strategy` leaves.
fn score(questions: &[Vec<Choice>], strategy: Strategy) -> f64 {
    let mut total = 0.0;
    for choices in questions {
        let length = |choice: &Choice| choice.answer.text().chars().count();
        let shortest = choices.iter().map(length).min().unwrap();
        let longest = choices.iter().map(length).max().unwrap();
        let left: Vec<&Choice> =
            choices.iter().filter(|c| strategy(length(c), shortest, longest)).collect();
        total += left.iter().filter(|choice| choice.is_right).count() as f64 / left.len() as f64;
    }
    total / questions.len() as f64
}

/// One strategy or another must beat chance a little, unless all four meet it exactly. Over the
/// course that may be 3 points, and in one lesson what two questions are worth.
#[test]
fn length_gives_no_choice_away() {
    let mut groups: Vec<_> = course::ids().map(|id| (id, drawn_choices(id))).collect();
    groups
        .push(("the course", groups.iter().flat_map(|(_, questions)| questions.clone()).collect()));
    let mut faults = Vec::new();
    for (name, questions) in &groups {
        let chance = score(questions, |_, _, _| true);
        let slack = (2.0 * DRAWS as f64 / questions.len() as f64).max(0.03);
        for (what, strategy) in STRATEGIES {
            let score = score(questions, strategy);
            let fault =
                format!("{name}: {what} scores {:.0}% for {:.0}%", 100.0 * score, 100.0 * chance);
            faults.extend((score > chance + slack).then_some(fault));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
