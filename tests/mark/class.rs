//! A simulated class of 200, from Canvas's roster to its gradebook.

use serde_json::json;

use crate::student::{GIVEN, TERMS, assignment_id, papers, rows, zipped};
use crate::support::{Home, words};

const SIZE: usize = 200;
/// Students 0 and 1 share a name, and so on up to here.
const TWINS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Honest,
    /// Rounds at every stage.
    Rounding,
    /// Loses one sign in B, and carries on.
    Slipping,
    /// Types an honest classmate's answers into their own paper.
    Copying,
    /// Hands in an honest classmate's very file.
    Forwarding,
    Guessing,
    /// Types 1 for all of A to D, and carries on.
    Inventing,
    /// Hands in a blank paper, and later a right one.
    Resubmitting,
    /// Their file is cut short.
    Damaged,
    Absent,
}
use Kind::*;

fn kind(student: usize) -> Kind {
    match student % 20 {
        0..=7 => Honest,
        8 | 9 => Rounding,
        10..=12 => Slipping,
        13 | 14 => Copying,
        15 | 16 => Guessing,
        17 => Inventing,
        18 => Resubmitting,
        _ => [Forwarding, Damaged, Absent][student / 20 % 3],
    }
}

/// The family name, of letters alone.
fn name(student: usize) -> String {
    let number = if student < TWINS { student / 2 } else { student };
    let letter = |place: usize| char::from(b'a' + place as u8);
    format!("X{}{}", letter(number / 26), letter(number % 26))
}

fn gradebook() -> String {
    let mut table =
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (71),Week 3 (72),Final Score\n    \
        Points Possible,,,,,10.00,74.00,(read only)\n"
            .to_owned();
    for at in 0..SIZE {
        table += &format!("\"{}, Student\",{},00{at},u{at},One,8.50,,85\n", name(at), 5000 + at);
    }
    table + "\"Student, Test\",9999,,f00,One,,,\n"
}

/// The files as Canvas names them in its download.
fn hand_in(home: &Home) -> Vec<(String, String)> {
    let id = assignment_id(home, "week3/assignment.json");
    let papers = papers(&home.read("week3/answers.csv"));
    let mut state = 1u64;
    let mut guess = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((state >> 33) % 601) as f64 / 100.0 - 3.0
    };
    let mut files = Vec::new();
    for (at, own) in papers.iter().enumerate() {
        let file = |upload| {
            format!("{}student_{}_{upload}_answers.json", name(at).to_lowercase(), 5000 + at)
        };
        let (classmate, mut terms) = (&papers[at / 20 * 20], own.terms());
        let mut paper = own.clone();
        match kind(at) {
            Honest | Damaged => {}
            Rounding => paper = own.carried_on(home, &terms),
            Slipping => {
                let largest = (4..8).max_by(|&a, &b| terms[a].abs().total_cmp(&terms[b].abs()));
                terms[largest.unwrap()] *= -1.0;
                paper = own.carried_on(home, &terms);
            }
            Copying => paper.answers = classmate.answers.clone(),
            Forwarding => paper = classmate.clone(),
            Guessing => {
                // Some guess whole numbers, which is what a slip most often gives.
                let unit = if at % 2 == 0 { 1.0 } else { 0.01 };
                paper = own.with(&[0; 37].map(|_| (guess() / unit).round() * unit));
            }
            Inventing => paper = own.carried_on(home, &[1.0; TERMS]),
            Resubmitting => {
                let mut blank = own.clone();
                blank.answers.clear();
                files.push((file(9), blank.saved(&id, 5)));
            }
            Absent => continue,
        }
        let mut saved = paper.saved(&id, 30);
        saved.truncate(if kind(at) == Damaged { saved.len() / 2 } else { saved.len() });
        files.push((file(1), saved));
    }
    files
}

#[test]
fn a_class_goes_from_roster_to_gradebook() {
    let home = Home::with("grades.csv", gradebook());
    let export =
        format!("export xl {GIVEN} --roster grades.csv --seed 90210 --format html -o week3");
    home.text(&[&words(&export)[..], &["--title", "Week 3"]].concat());
    assert_eq!(home.list("week3").len(), SIZE + 2);
    home.write("submissions.zip", zipped(hand_in(&home)));
    let marked = home.json(&words(
        "mark xl submissions.zip --assignment week3/assignment.json --gradebook grades.csv --feedback back",
    ));

    let students = marked["students"].as_array().unwrap();
    let (before, after) = (rows(&gradebook()), rows(&home.read("grades-marked.csv")));
    assert_eq!((students.len(), after.len(), &after[0]), (SIZE, before.len(), &before[0]));
    for (at, student) in students.iter().enumerate() {
        let (mark, flags) = (student["mark"].as_u64(), student["flags"].as_array().unwrap());
        let is_as_expected = match kind(at) {
            Honest | Rounding => mark == Some(37) && flags.is_empty(),
            Slipping => mark == Some(36) && flags.is_empty(),
            Resubmitting => mark == Some(37) && *flags == ["resubmitted"],
            Copying | Forwarding => {
                *flags == ["other-variant", "same-answers"]
                    && student["likely_variant"] == format!("E{}", at / 20 * 20 + 1)
            }
            Guessing => flags.is_empty() && student["slips"] == json!([]),
            Inventing => !flags.contains(&json!("other-variant")),
            Damaged | Absent => mark.is_none() && flags.is_empty(),
        };
        assert!(is_as_expected, "student {at}, {:?}: {student}", kind(at));
        assert_eq!(student["identity"]["SIS User ID"], format!("00{at}"));
        // The column is out of 74, and nothing else changes.
        let mut row = before[at + 2].clone();
        row[6] = mark.map(|mark| (mark * 2).to_string()).unwrap_or_default();
        assert_eq!(after[at + 2], row);
    }
    let all = |wanted| (0..SIZE).filter(move |&at| kind(at) == wanted);
    for cheat in [Copying, Forwarding, Guessing, Inventing] {
        let marks: u64 = all(cheat).map(|at| students[at]["mark"].as_u64().unwrap()).sum();
        assert!(marks * 4 < 37 * all(cheat).count() as u64, "{cheat:?} have {marks} in all");
    }
    let problems = marked["problems"].as_array().unwrap();
    let count = |words| problems.iter().filter(|p| p.as_str().unwrap().contains(words)).count();
    assert_eq!([count("is damaged"), count("nothing was handed in"), problems.len()], [3, 3, 6]);
    assert_eq!(home.list("back").len(), SIZE - 6);
    let page = home.read(&format!("back/{}-student-e18.html", name(17).to_lowercase()));
    assert!(page.contains("earn no marks. They rest on") && page.contains("u17"), "{page}");
}
