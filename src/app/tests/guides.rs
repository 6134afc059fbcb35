//! Diagrams, predictions, nudges, the glossary and slides.

use ratatui::style::Color;

use super::{Desk, exercise};
use crate::app::{Action, Context, Learn, Present, Screen};
use crate::lesson::{Exercise, Setup, course};
use crate::view::{Colours, DESIGN_SIZE, Palette, Size, Theme};

fn shaw() -> Exercise {
    exercise(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/shaw.toml"), &Setup::default())
}

#[test]
fn the_diagram_opens_the_lesson_and_its_stages_and_leads_to_any_value() {
    let mut desk = Desk::new(Learn::new(shaw()));
    desk.shows("[offset]").shows("[clipped]").lacks("[P]").press(" ").lacks("softmax");
    desk.press("⇟⇟⇟⇟").shows("Next: Scores").shows("picks a learned row, which").shows("[P]");
    desk.press(" d").shows("[Ak]").lacks("[P]").press("↓→→→").shows("O = P @ Vp");
    desk.press("⏎").shows("Blend the values");
}

#[test]
fn a_prediction_is_answered_once_the_step_is_complete() {
    // The offsets are -2, -1, 0, 1, 2 and k is 1, so the first two are both clipped to -1.
    let step = || Desk::new(Learn::reviewing(shaw(), 1));
    step()
        .shows("1) yes    2) no")
        .press("1")
        .lacks("predicted")
        .press("f")
        .shows("As you predicted: yes");
    step().press("2f").shows("You predicted no; it is yes");
    step().press(" ").lacks("2) no").press("1f").shows("prediction's answer: yes").lacks("off ");
}

#[test]
fn a_nudge_shows_the_weights_move_and_its_opposite_undoes_it() {
    // Z is -0.21, 0.93, 0.51, 1.50, so 0.1 more for "cat" gives it 2.795 / 9.752.
    let mut desk = Desk::at("Z");
    desk.press("+").shows("Z[0,1]: 0.93 → 1.03").shows("0.29 ↑0.02").shows("0.46 ↓0.01");
    desk.press("-").shows("0.27 ↓0.02").lacks("reset");
    Desk::at("V").press("+").shows("moves O").lacks("moves the weights");
}

#[test]
fn an_edit_that_the_goal_does_not_depend_on_spoils_no_challenge() {
    let mut desk = Desk::new(Learn::reviewing(exercise("memory", &Setup::default()), usize::MAX));
    desk.press("=layers=4⏎").lacks("not yours").press("=scale=9⏎").shows("not yours");
}

#[test]
fn the_glossary_finds_a_term_and_opens_its_step() {
    let mut desk = Desk::new(Learn::reviewing(shaw(), 4));
    desk.press("g").shows("How many places a word stands after").press("⏎");
    desk.shows("Count from the word that asks").press("⎋qqq").shows("No term");
    desk.press("⎋").shows("Score the keys");
}

#[test]
fn a_finished_step_still_gives_its_opening_words() {
    for id in course::ids() {
        let exercise = exercise(id, &Setup::default());
        for (place, step) in exercise.steps().enumerate() {
            let screen = Desk::new(Learn::reviewing(exercise.clone(), place)).press("fo").screen();
            let words = screen.split_whitespace().collect::<Vec<_>>().join(" ");
            for paragraph in exercise.wording(&step.text).paragraphs {
                assert!(words.contains(&paragraph.text()), "{id}:\n{screen}");
            }
        }
    }
}

#[test]
fn every_slide_has_its_stage_and_number_on_the_first_line() {
    let (context, room) = (Context::default(), DESIGN_SIZE.page());
    for id in course::ids() {
        let exercise = exercise(id, &Setup::default());
        let count = format!("/{}", exercise.step_indices.len());
        let mut present = Present::new(exercise, []);
        while present.offers(&context)[0].0 == Action::Forward {
            let first = present.view(&context, room).lines().remove(0);
            let is_in_place = first.ends_with(&count) && first.chars().count() == room.width;
            assert!(is_in_place && first.contains('['), "{id}: {first}");
            present.update(Action::Forward, &context);
        }
    }
}

#[test]
fn a_large_window_spreads_the_step_over_its_diagram_and_shows_no_later_number() {
    let xl = exercise("xl", &Setup::default());
    let place = xl.steps().position(|step| step.fill.contains(&"P.exp".into())).unwrap();
    let screen = Learn::reviewing(xl, place)
        .view(&Context::default(), Size::new(158, 47))
        .lines()
        .join("\n");
    assert!(
        screen.contains("[P]") && screen.contains("1.50") && !screen.contains("0.47"),
        "{screen}"
    );
}

#[test]
fn without_colour_a_row_of_operands_has_one_pair_of_parentheses() {
    let mut desk = Desk::at("B");
    desk.0.context.theme.colours = Colours::None;
    desk.press(" ").shows("( 1  -1   1   0)").shows("(-1.91)");
}

#[test]
fn a_heavier_weight_stands_further_from_the_page() {
    // The 6×6×6 cube of xterm's colours and its ramp of greys, weighted as the eye weighs red, green and blue.
    let brightness = |palette, share| {
        let heat = Theme { palette, ..Theme::default() }.heat(share).unwrap();
        let Some(Color::Indexed(index)) = heat.bg else { panic!("no shade") };
        if index >= 232 {
            return f64::from(8 + 10 * (index - 232));
        }
        let level = |place: u8| {
            [0.0, 95.0, 135.0, 175.0, 215.0, 255.0][usize::from((index - 16) / place % 6)]
        };
        0.21 * level(36) + 0.72 * level(6) + 0.07 * level(1)
    };
    for sign in [1.0, -1.0] {
        let ramp = |palette| {
            [0.1, 0.25, 0.4, 0.6, 0.75, 1.0].map(|share| brightness(palette, sign * share))
        };
        assert!(ramp(Palette::Dark).is_sorted() && ramp(Palette::Auto).is_sorted());
        assert!(ramp(Palette::Light).iter().rev().is_sorted());
    }
}
