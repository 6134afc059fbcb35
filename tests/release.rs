//! What version 0.1.0 gave and stored, which every later version must still give and open.
//!
//! The fixtures are that version's real output, and are never recorded again: see
//! `tests/fixtures/release/README.md`.

pub mod support;

#[path = "release/commands.rs"]
mod commands;
#[path = "release/homework.rs"]
mod homework;
#[path = "release/lessons.rs"]
mod lessons;
#[path = "release/library.rs"]
mod library;
#[path = "release/progress.rs"]
mod progress;
#[path = "release/record.rs"]
mod record;
#[path = "release/stored.rs"]
mod stored;
