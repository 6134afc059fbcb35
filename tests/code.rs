//! `byhand code`, through the real binary and a real Python.
//!
//! Checks that need NumPy are left out without it, unless `BYHAND_FULL_CHECKS=1`.

pub mod support;

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};
use support::terminal::Terminal;
use support::{Home, fixture, has_numpy};

type Bugs = BTreeMap<String, Vec<[String; 3]>>;

fn bugs() -> Bugs {
    toml::from_str(&fs::read_to_string(fixture("exercises/bugs.toml")).unwrap()).unwrap()
}

fn solution(style: &str, name: &str) -> String {
    fs::read_to_string(fixture(&format!("exercises/{style}/{name}.py"))).unwrap()
}

/// A home with the solution of every exercise that `byhand code` writes, and their names.
fn solved(style: &str) -> (Home, Vec<String>) {
    let home = Home::default();
    home.text(&["code", "."]);
    let names: Vec<String> =
        home.list(".").iter().filter_map(|file| Some(file.strip_suffix(".py")?.into())).collect();
    names.iter().for_each(|name| home.write(&format!("{name}.py"), solution(style, name)));
    (home, names)
}

fn check(home: &Home, name: &str) -> Value {
    let file = format!("{name}.py");
    let output = home.run(&["code", "check", &file, "--format", "json", "--seed", "7"]);
    let report: Value = serde_json::from_slice(&output.stdout).expect(&file);
    assert_eq!(output.status.code(), Some(i32::from(report["verdict"] != "right")));
    report
}

#[test]
fn solutions_pass_in_either_style_and_starters_fail() {
    if !has_numpy("the exercises' solutions pass") {
        return;
    }
    let starters = Home::default();
    starters.text(&["code", "."]);
    let ((plain, names), (other, _)) = (solved("plain"), solved("other"));
    assert_eq!(names.len(), 12);
    for name in &names {
        assert_eq!(check(&starters, name)["verdict"], "wrong", "{name}");
        for report in [check(&plain, name), check(&other, name)] {
            assert_eq!(
                (&report["verdict"], &report["slips"]),
                (&json!("right"), &json!([])),
                "{name}: {report}"
            );
        }
    }
}

#[test]
fn natural_bugs_are_named() {
    if !has_numpy("bugs in the exercises are named") {
        return;
    }
    let ((home, names), bugs) = (solved("plain"), bugs());
    let mut misses = Vec::new();
    for name in &names {
        let (file, right) = (format!("{name}.py"), solution("plain", name));
        assert!(bugs[name].len() >= 2, "{name}");
        for [slips, old, new] in &bugs[name] {
            assert!(right.contains(old), "{name} lacks {old}");
            home.write(&file, right.replace(old, new));
            let report = check(&home, name);
            if report["verdict"] != "wrong" || report["slips"] != json!(support::words(slips)) {
                misses.push(format!("{name}, {slips}: {report}"));
            }
        }
        home.write(&file, right);
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn each_way_to_give_no_answer_has_its_message() {
    if !has_numpy("faults in a student's file are explained") {
        return;
    }
    for (body, message) in [
        ("return scores +", "SyntaxError: invalid syntax\nsoftmax.py, line 3: return scores +"),
        ("return 1 / 0", "ZeroDivisionError: division by zero\nsoftmax.py, line 3: return 1 / 0"),
        ("print('here')", "returned None. Is its `return` missing?"),
        ("print('here')", "It printed: here"),
        ("return scores, scores", "returned a tuple"),
        ("return scores > 0", "of bool"),
        ("return scores[0]", "has the shape (2,), and should be (1, 2)"),
        ("return scores * np.nan", "Cell [0, 0] is nan"),
        ("return scores.astype(int)", "holds integers"),
        ("input()", "EOFError"),
        ("raise SystemExit", "SystemExit"),
        ("import os; os._exit(3)", "ended without an answer"),
        ("pass\ndel softmax", "has no function called softmax"),
        ("while True: print('again')", "endless loop.\nsoftmax.py, line 3: while True"),
    ] {
        let source = format!("import numpy as np\ndef softmax(scores):\n    {body}\n");
        let report = check(&Home::with("softmax.py", source), "softmax");
        assert!(report["feedback"].as_str().unwrap().contains(message), "{body}: {report}");
        assert_eq!((&report["verdict"], &report["slips"]), (&json!("wrong"), &json!([])), "{body}");
    }
}

#[test]
fn prints_and_a_windows_editor_do_not_spoil_a_right_answer() {
    if !has_numpy("prints are harmless") {
        return;
    }
    let source = format!("\u{feff}print('\\x1b[2J猫')\n{}", solution("plain", "softmax"));
    let home = Home::with("softmax.py", source.replace('\n', "\r\n"));
    let text = home.text(&["code", "check", "softmax.py"]);
    assert!(text.contains("is right") && text.contains("␛[2J猫"), "{text}");
}

#[test]
fn the_smallest_failing_input_is_shown_with_its_free_cells() {
    if !has_numpy("a report shows its matrices") {
        return;
    }
    let home = Home::with("rel_shift.py", "def rel_shift(x): return x");
    let text = String::from_utf8(home.run(&["code", "check", "rel_shift.py"]).stdout).unwrap();
    assert!(text.contains("fails: x (2, 2).") && text.contains(" any │"), "{text}");
}

#[test]
fn a_bug_that_needs_two_heads_is_shown_on_a_small_input() {
    if !has_numpy("small cases have several heads") {
        return;
    }
    let (home, _) = solved("plain");
    home.write(
        "xl_layer.py",
        solution("plain", "xl_layer").replace("*blocks)]", "*blocks)][::-1]"),
    );
    let report = check(&home, "xl_layer");
    assert!(report["feedback"].as_str().unwrap().contains("fails: x (1, 6),"), "{report}");
}

#[test]
fn a_nan_gets_a_list_of_causes_only_if_no_slip_is_named() {
    if !has_numpy("a nan is explained once") {
        return;
    }
    for (name, old, new, is_listed) in [
        ("causal_mask", "np.where(visible, scores, -np.inf)", "scores + ~visible * -np.inf", true),
        ("layer_norm", " + 1e-5", "", false),
    ] {
        let home = Home::with(&format!("{name}.py"), solution("plain", name).replace(old, new));
        let feedback = check(&home, name)["feedback"].to_string();
        assert!(feedback.contains("is nan"), "{feedback}");
        assert_eq!(feedback.contains("a mask is multiplied by -inf"), is_listed, "{feedback}");
    }
}

#[test]
fn a_missing_python_or_numpy_is_no_verdict() {
    let home = Home::with("softmax.py", solution("plain", "softmax"));
    let message = home.refusal(&["code", "check", "softmax.py", "--python", "./none"]);
    assert!(message.contains("need Python 3 with NumPy"), "{message}");
    assert!(home.refusal(&["code", "check", "sofmax.py"]).contains("did you mean softmax.py"));
    if has_numpy("a Python without it is told apart") {
        home.write("numpy.py", "raise ImportError");
        let mut command = home.command(&["code", "check", "softmax.py"]);
        let output = command.env("PYTHONPATH", home.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("-m pip install numpy"));
    }
}

#[test]
fn only_missing_files_are_written() {
    let home = Home::default();
    assert!(home.text(&["code"]).contains("Wrote 12 exercises to exercises."));
    let starter = home.read("exercises/rope.py");
    home.write("exercises/softmax.py", "mine");
    fs::remove_file(home.path("exercises/rope.py")).unwrap();
    home.run(&["code"]);
    assert_eq!(
        [home.read("exercises/softmax.py"), home.read("exercises/rope.py")],
        ["mine", &starter]
    );

    home.write("exercises/.byhand-code.json", r#"{"format": 2}"#);
    assert!(home.refusal(&["code"]).contains("is in format 2"));
}

#[test]
fn each_save_is_checked_and_progress_is_kept() {
    if !has_numpy("saves are checked") {
        return;
    }
    let (home, right) = (Home::default(), solution("plain", "softmax"));
    let mut terminal = Terminal::open(&home, &["code"]);
    terminal.see("Turn each row of scores").press("h").see("Hint 1");
    home.write("exercises/softmax.py", right.replace("axis=-1", "axis=0"));
    terminal.see("runs down the columns").press("\r").see("Trace  P[0,0]");
    home.write("exercises/softmax.py", right);
    terminal.see("1 of 12 solved").press(" ").see("Give each position").press("q");
    assert_eq!(terminal.finish(), 0);
    Terminal::open(&home, &["code"]).see("1 of 12 solved").see("Give each position");
}
