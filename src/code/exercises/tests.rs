//! The exercises' files, held to what the code expects of them. `tests/code.rs` runs Python.

use super::cases::differences;
use super::*;
use crate::lesson::course;

#[test]
fn each_starter_has_its_descriptions_signature_and_lesson() {
    for files in ALL {
        let description = files.description();
        let (_, signature) = files.starter.split_once(&format!("def {}(", files.name)).unwrap();
        let parameters = signature.split(')').next().unwrap().split(',');
        let names: Vec<&str> =
            parameters.filter_map(|p| Some(p.split_once(':')?.0.trim())).collect();
        let described: Vec<&str> = description.arguments.iter().map(|a| &*a.name).collect();
        assert_eq!(names, described, "{}", files.name);
        assert!(course::built_in(&description.lesson).is_some(), "{}", files.name);
        assert!(files.task().count() > 4 && files.task().all(|line| line.len() <= 78));
        assert!(files.starter.contains(&format!("`byhand learn {}`", description.lesson)));
    }
}

#[test]
fn every_slip_has_words_and_changes_some_result() {
    for files in ALL {
        let description = files.description();
        let sheet = description.as_lesson(files.name).sheet;
        let cases = cases::all(&description, &sheet, 0);
        let symptoms = description.hard.iter().filter_map(|hard| hard.slip.as_ref());
        for id in description.slips.iter().map(|slip| &slip.id).chain(symptoms) {
            assert!(slips::named(&description, id).remedy.ends_with('.'), "{id}");
        }
        for slip in description.slips.iter().filter(|slip| !slip.formulas.is_empty()) {
            let place = format!("{} in {}: {:?}", slip.id, files.name, slip.formulas);
            let replay = slips::replayed(&sheet, &[slip]).expect(&place);
            let shows = |case: &cases::Case| {
                let expected = case.result(&description, &sheet).unwrap();
                let found = case.result(&description, &replay);
                found.is_some_and(|found| {
                    differences(&description, &expected, &found).contains(&true)
                })
            };
            assert!(cases.iter().any(shows), "{place}");
        }
    }
}

#[test]
fn records_that_stop_short_are_never_a_pass() {
    let trial = Trial::new(0, 0);
    let ready = "{\"kind\": \"ready\", \"printed\": \"\"}\n";
    assert!(trial.report("").is_err());
    for records in [ready.to_owned(), ready.repeat(2), ready.repeat(2) + "{\"kind\": \"arr"] {
        let report = trial.report(&records).unwrap();
        assert_eq!(report.verdict, Verdict::Wrong);
        assert!(report.finding.contains("ended without an answer"), "{}", report.finding);
    }
}
