//! Lesson files, saved numbers and checkpoints from the release open whole.

use crate::record::{home_with_stored_files, replay};
use crate::support::words;

#[test]
fn lesson_files_give_their_values_steps_and_slips() {
    replay("lesson-files.jsonl");
}

#[test]
fn a_lesson_file_keeps_its_tables_notes_and_questions() {
    let home = home_with_stored_files();
    assert!(home.text(&["show", "everything.toml"]).contains("last entry"));

    home.text(&words("export everything.toml --notes --output notes.html"));
    for note in ["Add cell by cell.", "Which cell is largest?", "The last."] {
        assert!(home.read("notes.html").contains(note), "{note}");
    }

    home.write("answers.txt", "1\n".repeat(100));
    let asks_the_question = |seed| {
        let mut quiz = home.command(&words(&format!("quiz everything.toml --plain --seed {seed}")));
        let answers = std::fs::File::open(home.path("answers.txt")).unwrap();
        let said = quiz.stdin(answers).output().unwrap().stdout;
        String::from_utf8_lossy(&said).contains("Does the order of a sum matter?")
    };
    assert!((1..=10).any(asks_the_question));
}

#[test]
fn saved_numbers_give_the_same_sheet() {
    replay("saved-numbers.jsonl");
}

#[test]
fn checkpoints_give_the_same_losses() {
    replay("checkpoints.jsonl");
}
