//! `--format numpy`: each script is run, and must arrive at the numbers that `show` gives.

use std::process::Command;

use serde_json::Value as Json;

use crate::AWKWARD;
use crate::support::{Home, PYTHON, has_numpy};

const GUIDE: &str = include_str!("../../docs/writing-lessons.md");

/// Runs the script with a `print` that keeps what it is given, and writes that as `show` would.
const READER: &str = "
import json, runpy, numpy
kept = {}
def keep(name, value, sep=None):
    rows = numpy.atleast_2d(value).tolist()
    masked = [[None if cell == -numpy.inf else cell for cell in row] for row in rows]
    kept[name[:-2]] = value if isinstance(value, str) else masked
runpy.run_path('lesson.py', {'print': keep})
print(json.dumps(kept))
";

/// Returns how many values the script printed.
fn agrees_with_show(home: &Home, arguments: &[&str]) -> usize {
    home.text(&[&["export", "--output", "lesson.py", "--force"], arguments].concat());
    let script = home.read("lesson.py");
    let mut python = Command::new(PYTHON);
    let output = python.args(["-c", READER]).current_dir(home.path("")).output().unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    let printed: serde_json::Map<String, Json> = serde_json::from_slice(&output.stdout).unwrap();
    let shown = home.json(&[&["show"], arguments].concat());
    for (name, found) in &printed {
        let expected = shown["matrices"].get(name).unwrap_or(&shown["words"][name]);
        assert!(
            is_close(found, expected),
            "{arguments:?}: {name} is {found}, not {expected}\n{script}"
        );
    }
    printed.len()
}

fn is_close(found: &Json, expected: &Json) -> bool {
    match (found, expected, found.as_f64().zip(expected.as_f64())) {
        (Json::Array(a), Json::Array(b), _) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b))
        }
        (.., Some((a, b))) => (a - b).abs() <= 1e-9 * b.abs().max(1.0),
        _ => found == expected,
    }
}

#[test]
fn every_lessons_script_agrees_with_show() {
    if !has_numpy("the lessons' scripts agree with show") {
        return;
    }
    let home = Home::default();
    for lesson in home.lessons() {
        assert!(agrees_with_show(&home, &[&lesson]) > 0, "{lesson}");
        agrees_with_show(&home, &[&lesson, "--seed", "7"]);
    }
    for options in [
        ["--text", "one"],
        ["--text", AWKWARD],
        ["--set", "layout=halves"],
        ["--set", "B=0"],
        ["--set", "P.sum=2"],
    ] {
        assert!(agrees_with_show(&home, &[&["xl"], &options[..]].concat()) > 10);
    }
}

/// The guide has an example of every function, which another test sees to.
#[test]
fn every_function_and_any_name_survives_in_a_script() {
    if !has_numpy("every function has a NumPy form that agrees") {
        return;
    }
    let (_, section) = GUIDE.split_once("### An example of each").unwrap();
    let examples = section.split("```").nth(1).unwrap();
    let mut lesson =
        "format = 2\ntitle = \"coding: x\\nraise SystemExit(1)\"\n[inputs]\n".to_owned();
    for (name, value) in examples.lines().filter_map(|line| line.split_once(" = ")) {
        let rows = if name == "x" { ", rows = ['the', 'cat']" } else { "" };
        lesson += &format!("{name} = {{ value = {value}{rows} }}\n");
    }
    lesson += "said = { value = \"\\\"\\\"\\\" \\\\\\n'\", about = \"a\\rraise SystemExit(1)\" }\n[results]\n";
    let mixed = [
        "(a > 0) + (b > 0)",
        "-(a > 0) - (1 < 2)",
        "(a < b) < (a > b)",
        "-a ^ 2 - (-2) ^ 3 ^ 2 * 2 ^ -1",
        "x[0, 1] @ a * x[1][:, -1]",
        "x[argmax(b), rows(x) / 2:].T",
        "range(where(1, 2, 3)) ^ 2 + softmax(3)",
        "join(lambda.sum, np.exp[0, 0] + same(said, 'a'))",
        "phrase(said, 'a')",
        "sinusoids(range(2), 3, 10, 'Interleaved')",
    ];
    let formulas = examples.lines().filter_map(|line| Some(line.split_once(" → ")?.0)).chain(mixed);
    let mut count = 0;
    for formula in formulas {
        lesson += &format!("f{count} = {{ formula = {:?} }}\n", formula.trim());
        count += 1;
    }
    for name in ["lambda", "np", "softmax", "print", "x²", "x³", "猫", "θ"] {
        lesson += &format!("\"{name}\" = {{ formula = 'softmax(a + {count} * b / 100)' }}\n");
        count += 1;
    }
    lesson += "[[steps]]\nstage = 'All'\ntitle = 'All'\nshow = ['a']\n";
    assert_eq!(agrees_with_show(&Home::with("mine.toml", lesson), &["mine.toml"]), count);
}
