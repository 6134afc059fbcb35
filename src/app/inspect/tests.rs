use std::path::Path;

use super::*;
use crate::app::tests::{Desk, random_use::use_at_random};
use crate::model::{Checkpoint, Span, Switches};
use crate::view::DESIGN_SIZE;

fn tiny(text: &str) -> Inspect {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tiny.safetensors");
    let model = Checkpoint::open(Path::new(path)).and_then(Checkpoint::model).unwrap();
    let (span, query) = (Span { segment: 8, memory: 8 }, text.len() - 1);
    Inspect::new(
        model,
        Selection {
            text: text.into(),
            span,
            switches: Switches::default(),
            layer: 0,
            head: 0,
            query,
        },
    )
    .unwrap()
}

#[test]
fn the_prediction_is_the_reference_models() {
    // tiny.json: the loss on the "t" that follows "The cat sa" is 6.287814 nats.
    let next = tiny("The cat sa").probe.exercise.sheet.matrix("next").unwrap().clone();
    let row = (0..next.rows()).find(|&row| next.row_label(row) == "t").unwrap();
    assert!((-next.cells[[row, 0]].ln() - 6.287814).abs() < 1e-4);
}

#[test]
fn switches_change_the_prediction_and_a_score_traces_to_its_products() {
    let mut desk = Desk::new(tiny("The cat sat down; the dog"));
    desk.shows("is memory, 8 bytes").lacks("with all on");
    desk.press("m").shows("memory off").shows("with all on").press("m2").shows("B off").press("2l");
    desk.press("⏎⏎").shows("A[0,").shows("row 0 of q · column").press("⎋⎋").shows("layer 1");
}

#[test]
fn the_tour_says_when_its_words_are_out_of_date() {
    let mut desk = Desk::new(Inspect::tour().unwrap());
    desk.lacks("Before your")
        .press("2")
        .shows("Before your changes")
        .press("2")
        .lacks("Before your");
}

#[test]
fn the_inspector_survives() {
    for (seed, text) in
        (0..).zip(["a", "naïve 猫 \x1b[2J\n\nThe cat sat down, and the dog did not."])
    {
        use_at_random(Box::new(tiny(text)), seed, 200);
    }
}

#[test]
fn every_claim_of_the_tour_holds_and_every_stop_fits() {
    let mut tour = Inspect::tour().unwrap();
    for place in 0..tour.stops.len() {
        tour.go_to(place).unwrap();
        let screen = tour.view(&Context::default(), DESIGN_SIZE.page());
        assert!(screen.fits(DESIGN_SIZE.page()), "{}", screen.lines().join("\n"));
        assert_eq!(tour.stops[place].prose.faults(&tour.probe.exercise.sheet), [], "stop {place}");
    }
}
