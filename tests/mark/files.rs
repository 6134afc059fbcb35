//! Rosters, downloads, workbooks and gradebooks, as other programs write them.

use serde_json::json;

use crate::student::{Paper, assignment_id, papers, rows, zipped};
use crate::support::{Home, words};
use crate::{CLASS, each, marked};

const MOODLE: &str = "\
\"First name\",\"Last name\",\"ID number\",Institution,\"Email address\",\"Assignment: Week 3 (Real)\",\"Assignment: Week 3 (Feedback)\",\"Quiz: Name it (Real)\"
Zoë,Ash,007,,zoe@example.org,-,,-
Ben,Birch,,,ben@example.org,-,,3.00
Ben,Birch,,,birch@example.org,-,,-
";

fn set() -> (Home, Vec<Paper>, String) {
    let home = Home::with("grades.csv", MOODLE);
    home.text(&words("export xl --stages B,D --roster grades.csv -o week.tex"));
    let (papers, id) =
        (papers(&home.read("week-answers.csv")), assignment_id(&home, "week-assignment.json"));
    (home, papers, id)
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    for (roster, names) in [
        (MOODLE, &["Zoë Ash", "Ben Birch (ben@example.org)", "Ben Birch (birch@example.org)"][..]),
        (
            "Student list, autumn\n\nE-mail;Full name\na@example.org;Ada Ash\nb@example.org;\n",
            &["Ada Ash", "b@example.org"],
        ),
        ("Ada Ash\nBen Birch\n", &["Ada Ash", "Ben Birch"]),
        ("Name\nStudent A\nStudent B\nTotal\n", &["Student A", "Student B"]),
    ] {
        let home = Home::with("roster.csv", roster);
        home.text(&words("export xl --stages B --roster roster.csv -o week.tex"));
        let found: Vec<String> =
            papers(&home.read("week-answers.csv")).into_iter().map(|p| p.name).collect();
        assert_eq!(found, names);
    }
    for (roster, cause) in [
        ("name\nAda\nada\n", "tell them apart"),
        ("a,b\n1,2\n", "no column"),
        ("name\n", "no student"),
    ] {
        let error = Home::with("roster.csv", roster)
            .refusal(&words("export xl --roster roster.csv -o week.tex"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn moodles_download_fills_moodles_gradebook_as_a_folder_or_a_zip() {
    let (home, papers, id) = set();
    let pasted =
        papers[1].with(&[99.0]).saved(&id, 0).replace('"', "&quot;").replace('\n', "</p><p>");
    let files = [
        ("Zoë Ash_51_assignsubmission_file/answers.json", papers[0].saved(&id, 0)),
        ("Zoë Ash_51_assignsubmission_file/working.pdf", "%PDF-1.7".to_owned()),
        ("Ben Birch_52_assignsubmission_onlinetext/onlinetext.html", format!("<p>{pasted}</p>")),
        ("Ben Birch_53_assignsubmission_file/answers.json", papers[2].saved("another", 0)),
        ("__MACOSX/._answers.json", "litter".to_owned()),
    ];
    for (name, contents) in &files {
        std::fs::create_dir_all(home.path(&format!("in/{name}")).parent().unwrap()).unwrap();
        home.write(&format!("in/{name}"), contents);
    }
    home.write("in.zip", zipped(files.map(|(name, contents)| (name.to_owned(), contents))));
    let command =
        words("mark xl in --assignment week-assignment.json --gradebook grades.csv --out-of 100");
    let marked = home.json(&[&command[..], &["--column", "week 3"]].concat());
    assert_eq!(each(&marked, "mark"), json!([8, 7, null]));
    let problems = marked["problems"].to_string();
    assert!(
        problems.contains("working.pdf")
            && problems.contains("another assignment")
            && !problems.contains("MACOSX")
    );
    assert_eq!(marked, home.json(&words("mark xl in.zip --assignment week-assignment.json")));

    let filled = rows(&home.read("grades-marked.csv"));
    assert_eq!(filled[1], ["Zoë", "Ash", "007", "", "zoe@example.org", "100", "All right.", "-"]);
    assert_eq!([&filled[2][5], &filled[2][7], &filled[3][5]], ["87.5", "3.00", "-"]);
    assert!(home.refusal(&command).contains("--force"));
}

#[test]
fn on_a_roster_a_student_is_marked_on_their_own_variant_whatever_they_type() {
    let (home, papers, _) = set();
    let right = |at: usize| &papers[at].answers[0].1;
    let class = format!(
        "Name,Email,Variant,B[0,0]\nZoe Ash,,E3,{}\nBen Birch,BIRCH@example.org,,99\nB. Birch,birch@example.org,3,{}\nDi Date,,E2,{}\n",
        right(0),
        right(2),
        right(1)
    );
    home.write("class.csv", class);
    let marked = home.json(&words("mark xl class.csv --assignment week-assignment.json"));
    assert_eq!(each(&marked, "mark"), json!([1, null, 1, 1]));
    assert_eq!(each(&marked, "flags"), json!([["unknown-variant"], [], ["resubmitted"], []]));
    assert!(marked["problems"].to_string().contains("nobody on the roster"));
}

#[test]
fn identity_is_carried_through_as_typed_and_a_new_column_is_added() {
    let home = Home::with(
        "class.csv",
        "Name,Student ID,E-mail,A[0,1]\nAda,007,A@x.org,5\nAda,008,b@x.org,4\n",
    );
    home.write("canvas.csv", "Student;ID;SIS User ID;Section;Quiz (4)\nPoints Possible;;;;2,00\nAda;1;008;S;1,50\nAda;2;007;S;EX\n");
    home.text(&words(
        "mark xl class.csv -o marks.csv --gradebook canvas.csv --column Week --out-of 2.5",
    ));
    let marks = rows(&home.read("marks.csv"));
    assert_eq!(marks[0][7..], ["flags", "evidence", "Student ID", "E-mail"]);
    assert_eq!(marks[1][7..], ["", "", "007", "A@x.org"]);
    assert_eq!(
        home.read("canvas-marked.csv"),
        "Student;ID;SIS User ID;Section;Quiz (4);Week\nPoints Possible;;;;\"2,00\";\"2,5\"\nAda;1;008;S;\"1,50\";0\nAda;2;007;S;EX;\"2,5\"\n"
    );
}

#[test]
fn a_students_row_is_never_the_header() {
    let marked = marked(
        "name,A[0,1]\nAda,~5\nBen,\"A[0,1] = 5\",\nCy,\"see A[0,1]\",,\nDi,\"B[0,1] = 5\"\nEd,\"A[0,1] = 5\",and more\n",
    );
    let cells = ["right", "right", "unreadable", "unreadable"].map(|word| json!({"A[0,1]": word}));
    assert_eq!(each(&marked, "cells").as_array().unwrap()[..4], cells);
    assert_eq!(each(&marked, "name"), json!(["Ada", "Ben", "Cy", "Di", "Ed"]));
}

#[test]
fn a_workbook_gives_the_marks_that_its_csv_does() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "The answers are on the next sheet").unwrap();
    let sheet = book.add_worksheet();
    for (line, row) in CLASS.replace("[0,", "[0;").replace("[3,", "[3;").lines().zip(0..) {
        for (field, column) in line.split(',').zip(0..) {
            match field.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, field).unwrap(),
            };
        }
    }
    let bytes = book.save_to_buffer().unwrap();
    let home = Home::with("class.xlsx", &bytes);
    assert_eq!(home.json(&words("mark xl class.xlsx")), marked(CLASS));
    home.write("class.xlsx", &bytes[..bytes.len() / 2]);
    assert!(home.refusal(&words("mark xl class.xlsx")).contains("damaged"));
}

#[test]
fn a_zip_is_held_to_its_limits() {
    let (home, papers, id) = set();
    let command = words("mark xl in.zip --assignment week-assignment.json");
    let full = " ".repeat(2 << 20);
    let files = [("a.json", papers[0].saved(&id, 0)), ("../../b.json", full.clone() + " ")];
    home.write("in.zip", zipped(files.map(|(name, contents)| (name.to_owned(), contents))));
    let marked = home.json(&command);
    assert!(
        marked["students"][0]["mark"] == 8
            && marked["problems"].to_string().contains("limit of 2 MiB")
    );

    // Copies of one packed member cost nothing to make.
    let many = |contents: &str, count: usize, first: &str| {
        let mut one =
            zip::ZipArchive::new(std::io::Cursor::new(zipped([("one".to_owned(), contents)])))
                .unwrap();
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let names = [first, "[Content_Types].xml"].into_iter().filter(|_| !first.is_empty());
        for name in names.map(str::to_owned).chain((0..count).map(|at| at.to_string())) {
            zip.raw_copy_file_rename(one.by_index(0).unwrap(), name).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    for (bytes, cause) in [
        (many(&full, 65, ""), "limit of 128 MiB"),
        (many(&full, 65, "xl/workbook.xml"), "limit of 128 MiB"),
        (many("", 30_001, ""), "more than 30000 files"),
    ] {
        home.write("in.zip", bytes);
        let error = home.refusal(&command);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_page_of_feedback_keeps_words_as_text_and_shows_the_working() {
    let home = Home::with("class.csv", "name,A[0,1],B[0,1]\n../<b>Ada,<script>,9\n");
    home.text(&words("mark xl class.csv --feedback back"));
    let page = home.read("back/b-ada.html");
    assert!(!page.contains("<script>") && !page.contains("<b>"), "{page}");
    assert!(page.contains("Worked out: B[0,1] ") && page.contains("1.33"), "{page}");
}
