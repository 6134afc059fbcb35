//! An exam that the release set is marked the same, and CSV columns stay where they were.

use crate::record::{home_with_stored_files, recorded, replay};
use crate::support::{Home, words};

/// Splits at commas outside quotes. No field of these tables holds a line break.
fn rows(table: &str) -> Vec<Vec<&str>> {
    let fields = |line| {
        let mut is_quoted = false;
        let is_separator = move |character| {
            is_quoted ^= character == '"';
            character == ',' && !is_quoted
        };
        str::split(line, is_separator).collect()
    };
    table.trim_start_matches('\u{feff}').lines().map(fields).collect()
}

/// Columns may be added at the end, and feedback may be reworded.
fn assert_columns_are_kept(released: &str, current: &str) {
    let (released, current) = (rows(released), rows(current));
    assert_eq!(released.len(), current.len(), "the number of rows");
    for (row, (was, is)) in released.iter().zip(&current).enumerate() {
        for (column, heading) in released[0].iter().enumerate() {
            if row == 0 || *heading != "feedback" {
                assert_eq!(is.get(column), Some(&was[column]), "row {row} of {heading}");
            }
        }
    }
}

#[test]
fn an_exam_gets_the_same_marks() {
    replay("exam.jsonl");

    let home = home_with_stored_files();
    home.text(&words("mark xl exam-class.csv --stages B,D,Sum,Softmax --answers exam-answers.csv --output marks.csv"));
    assert_columns_are_kept(&recorded("exam-marks.csv"), &home.read("marks.csv"));
}

#[test]
fn the_same_command_sets_the_same_exam() {
    let home = Home::default();
    home.text(&words("export xl --stages B,D,Sum,Softmax --variants 3 --exam --seed 7391640528 --output exam.tex"));
    assert_columns_are_kept(&recorded("stored/exam-answers.csv"), &home.read("exam-answers.csv"));
}

#[test]
fn the_same_command_sets_the_same_homework() {
    let home = Home::default();
    home.text(&words(
        "export xl --given dist,R,Q,K,V,Rp --variants 2 --seed 7 --format html --output week3",
    ));
    assert_columns_are_kept(&recorded("homework-answers.csv"), &home.read("week3/answers.csv"));
    assert!(home.path("week3/variant-007.html").exists());
}
