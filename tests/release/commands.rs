//! What a script relies on: flags, exit statuses, JSON fields and slip ids.

use crate::record::{recorded, replay};
use crate::support::{Home, words};

/// `--help` at the end of a line has its flags parsed, and nothing run.
#[test]
fn every_flag_and_choice_is_accepted() {
    let home = Home::default();
    for line in recorded("flags.txt").lines() {
        home.text(&words(&format!("{line} --help")));
    }
    for line in ["nonsense --help", "list --nonsense --help", "list --format nonsense --help"] {
        home.refusal(&words(line));
    }
}

#[test]
fn exit_statuses_are_kept() {
    replay("statuses.jsonl");
}

#[test]
fn json_fields_are_kept() {
    replay("json.jsonl");
}

#[test]
fn every_slip_keeps_its_id() {
    replay("slips.jsonl");
}
