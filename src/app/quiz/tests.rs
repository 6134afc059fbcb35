use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::Quiz;
use crate::app::Screen;
use crate::app::tests::Desk;
use crate::app::{Action, Context};
use crate::lesson::{Setup, course};
use crate::progress::{Change, Progress};
use crate::quiz::{Kind, Plan, Question, Reply, Sitting};
use crate::view::{DESIGN_SIZE, Size};

fn plan(ids: &[&str], setup: Setup) -> Plan {
    Plan { lessons: ids.iter().map(|id| Arc::new(course::open(id).unwrap())).collect(), setup }
}

fn quiz(id: &str, seed: u64) -> Quiz {
    Quiz::new(plan(&[id], Setup::default()), seed, &Progress::default()).unwrap()
}

fn asks(quiz: &Quiz) -> Vec<String> {
    quiz.sitting.questions.iter().map(|question| question.ask.text()).collect()
}

/// The quiz of seed 7, from the question whose words hold `text`.
fn at(text: &str) -> Desk {
    let mut quiz = quiz("xl", 7);
    let first = asks(&quiz).iter().position(|ask| ask.contains(text)).unwrap();
    quiz.sitting.questions.drain(..first);
    Desk::new(quiz)
}

fn answered(lesson: &str, stage: &str, is_right: bool) -> Change {
    Change::Answer { lesson: lesson.into(), stage: stage.into(), is_right, slips: Vec::new() }
}

/// Instructors hand seeds out, so this may change only when the lesson does.
#[test]
fn a_seed_gives_one_quiz() {
    let expected = [
        "A word's query is scored against every key. What do the weights then blend?",
        "Work out dist[1,0], where dist = distances(X[-1], X).T.",
        "K = X @ Wk. Which numbers is K[2,3] worked out from?",
        "Work out A[0,1], where A = q @ K.T.",
        "Work out B[0,1], where B = q @ Rp.T.",
        "Training changes u, and nothing else. Which of A, B, C and D change?",
        "Work out D[0,1], where D = v @ Rp.T.",
        "Work out S[0,1], where S = A + B + C + D.",
        "Someone worked out P.exp = exp(Z), and slipped once. In which cell?",
        "O = P @ V. If P is 1×12 and V is 12×8, what shape is O?",
        "Erase the words and keep only their number. Which term can you still work out?",
    ];
    assert_eq!(asks(&quiz("xl", 7)), expected);
}

#[test]
fn the_main_lesson_asks_every_kind_and_about_every_stage() {
    for seed in 0..4 {
        let questions = quiz("xl", seed).sitting.questions;
        let stages: Vec<&str> = questions.iter().map(Question::stage).collect();
        assert_eq!(stages, questions[0].exercise().lesson.stages());
        assert_eq!(questions.iter().map(|question| question.kind).collect::<HashSet<_>>().len(), 6);
    }
}

/// Takes every question with all its hints and each kind of reply, and looks at every screen.
fn assert_all_fit(id: &str, seed: u64) {
    let (context, room) = (Context::default(), DESIGN_SIZE.page());
    let mut quiz = quiz(id, seed);
    let assert_fits = |quiz: &Quiz| {
        let page = quiz.view(&context, room);
        assert!(page.fits(room), "{id} --seed {seed}:\n{}", page.lines().join("\n"));
    };
    assert!(
        (8..=13).contains(&quiz.sitting.questions.len()),
        "{id} --seed {seed}: {:?}",
        asks(&quiz)
    );
    while let Some(question) = quiz.sitting.question().cloned() {
        assert_fits(&quiz);
        while quiz.sitting.next_hint().is_some() {
            quiz.update(Action::Hint, &Context::default());
            assert_fits(&quiz);
        }
        let replies: Vec<Reply> = match question.typed_cell() {
            Some(cell) => {
                let slips =
                    question.marker.slip_values(cell).into_iter().take(3).map(|(_, value)| value);
                let marked = |value| Reply::Number(value, question.marker.mark(cell, value, &[]));
                slips.chain([1234.5]).map(marked).chain([Reply::GaveUp]).collect()
            }
            None => {
                assert_eq!(question.choices.iter().filter(|choice| choice.is_right).count(), 1);
                (0..question.choices.len()).map(Reply::Choice).collect()
            }
        };
        for reply in replies.into_iter().rev() {
            quiz.sitting.replies.truncate(quiz.sitting.place);
            quiz.sitting.replies.push(reply);
            assert_fits(&quiz);
        }
        quiz.update(Action::Next, &Context::default());
    }
    assert!(quiz.view(&context, room).height <= room.height);
}

#[test]
fn every_lesson_has_a_quiz_that_fits_the_screen() {
    for id in course::ids() {
        assert!(course::open(id).unwrap().questions.len() >= 5, "{id}");
        assert_all_fit(id, 1);
    }
}

#[test]
#[ignore = "takes minutes; docs/quiz.md has the command"]
fn every_quiz_fits_the_screen_on_200_seeds() {
    course::ids().for_each(|id| (0..200).for_each(|seed| assert_all_fit(id, seed)));
}

/// If the page is the same whatever the answer is, it cannot be giving the answer away.
#[test]
fn a_question_looks_the_same_with_another_answer() {
    let (context, room) = (Context::default(), DESIGN_SIZE.page());
    let mut compared = 0;
    for id in course::ids() {
        let mut quiz = quiz(id, 2);
        for question in quiz.sitting.questions.clone() {
            let Some(cell) = question.typed_cell().filter(|_| question.kind == Kind::Cell) else {
                continue;
            };
            let mut shown = |question: Question| {
                quiz.sitting = Sitting::new(0, vec![question]);
                let lines = quiz.view(&context, room).lines();
                lines.concat().split_whitespace().collect::<String>()
            };
            let value = question.exercise().sheet.number(cell).unwrap();
            let other = Question { planted: Some((cell.clone(), value + 1.0)), ..question.clone() };
            assert_eq!(shown(other), shown(question));
            compared += 1;
        }
    }
    assert!(compared > 30);
}

#[test]
fn hints_come_in_steps_and_end_in_the_working() {
    let mut desk = at("Work out B");
    assert_eq!(desk.banded(), "");
    desk.press("⇥").shows("B[0,1] = row 0 of q · column 1 of Rp.T");
    desk.press("⇥").shows("Use row 0 of q and row 1 of Rp.");
    assert_eq!(desk.banded(), "0.44 0.89 1.00 0.35 1 1 0 -1");
    desk.press("⇥").shows("1×0.44 + 1×0.89 + 0×1.00 + (-1)×0.35").shows("give up");
    assert!(!desk.screen().contains("0.98"));
    desk.press("⇥").shows("= 0.98");
    assert_eq!(desk.0.context.progress.lessons["xl"].stages["B"].wrong, 1);
}

#[test]
fn the_field_calculates_and_an_unreadable_answer_costs_nothing() {
    let mut desk = at("Work out B");
    desk.press("⏎").shows("Type a number first").press("0.4x⏎").shows("Not marked");
    assert!(desk.0.context.progress.lessons.is_empty());
    desk.press("⎋sqrt(4)*0.22+0.89-0.35").shows("That is 0.98").press("⏎").shows("✓ Right.");
    assert_eq!(desk.0.context.progress.lessons["xl"].stages["B"].right, 1);
}

#[test]
fn a_slip_is_named_stored_and_reviewed() {
    let mut desk = at("Work out B");
    desk.press("1.68⏎").shows("A minus sign was lost.").shows("likely B[0,1] = 1×0.44 + 1×0.89");
    assert_eq!(desk.0.context.progress.recurring_slips(), [("sign", 1)]);
    desk.press("r").shows("Term B").press("⎋").shows("A minus sign was lost.");
}

#[test]
fn a_prediction_is_answered_by_the_sheet() {
    let setup = Setup { stages: vec!["A".into()], ..Setup::default() };
    let mut seen = HashSet::new();
    for seed in 0..12 {
        let quiz = Quiz::new(plan(&["xl"], setup.clone()), seed, &Progress::default()).unwrap();
        for question in quiz.sitting.questions.iter().filter(|q| q.kind == Kind::Predict) {
            let answers = [
                ("word 3", "A, B and C"),
                ("word", "A and C"),
                ("Wq", "A and B"),
                ("Wk", "A and C"),
                ("Wr", "B and D"),
                ("changes u", "only C"),
                ("changes v", "only D"),
            ];
            let (edit, answer) =
                answers.iter().find(|(edit, _)| question.ask.text().contains(edit)).unwrap();
            assert_eq!(
                question.choices.iter().find(|c| c.is_right).unwrap().answer.text(),
                *answer
            );
            seen.insert(*edit);
        }
    }
    assert!(seen.len() > 3, "{seen:?}");
}

#[test]
fn no_two_choices_name_the_same_operands() {
    for (id, seed) in [("rope", 5), ("attention", 1), ("heads", 4), ("alibi", 2)] {
        for question in quiz(id, seed).sitting.questions.iter().filter(|q| q.kind == Kind::Operands)
        {
            let named = question.choices.iter().map(|choice| {
                choice.answer.text().replace(" and ", ", ").split(", ").map(String::from).collect()
            });
            assert_eq!(named.collect::<HashSet<BTreeSet<_>>>().len(), question.choices.len());
        }
    }
}

#[test]
fn a_missed_stage_comes_first_and_leaves_the_seeds_questions_alone() {
    let mut progress = Progress::default();
    progress.apply(&answered("xl", "Values", false));
    let revised = Quiz::new(plan(&["xl"], Setup::default()), 7, &progress).unwrap();
    assert_eq!(revised.sitting.questions[0].stage(), "Values");
    assert_eq!(asks(&revised)[1..], asks(&quiz("xl", 7)));
}

#[test]
fn a_mix_puts_missed_stages_first_and_leaves_out_mastered_ones() {
    let mut progress = Progress::default();
    for lesson in ["xl", "rope"] {
        progress.apply(&Change::Place { lesson: lesson.into(), step: 9, steps: 10 });
    }
    let changes =
        [answered("xl", "D", false), answered("xl", "A", true), answered("xl", "A", true)];
    changes.iter().for_each(|change| progress.apply(change));
    let mix = Quiz::new(plan(&["xl", "rope"], Setup::default()), 3, &progress).unwrap().sitting;
    let topics: Vec<_> =
        mix.questions.iter().map(|q| (q.exercise().lesson.id.as_str(), q.stage())).collect();
    assert_eq!((topics.len(), topics[0]), (10, ("xl", "D")));
    assert!(
        topics.iter().any(|(id, _)| *id == "rope") && !topics.contains(&("xl", "A")),
        "{topics:?}"
    );
}

#[test]
fn a_long_sentence_and_a_tiny_window_still_work() {
    let text = Some((0..64).map(|word| format!("w{word} ")).collect());
    let mut quiz =
        Quiz::new(plan(&["xl"], Setup { text, ..Setup::default() }), 1, &Progress::default())
            .unwrap();
    assert!(quiz.sitting.questions.iter().any(|question| question.kind == Kind::Cell));
    while quiz.sitting.question().is_some() {
        assert!(quiz.view(&Context::default(), DESIGN_SIZE.page()).fits(DESIGN_SIZE.page()));
        for action in [Action::Type('9'), Action::Enter, Action::Next] {
            quiz.update(action, &Context::default());
            assert!(quiz.view(&Context::default(), Size::new(58, 17)).height <= 17);
        }
    }
}
