//! Runs the recorded commands again, and finds the released output within the current one.

use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Home, fixture};

/// Numbers are recorded to ten decimals, or to eleven figures if they exceed 1.
pub const TOLERANCE: f64 = 1e-9;

/// One line of a `.jsonl` fixture: a command, and what the release answered.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    run: Vec<String>,
    status: i32,
    tolerance: Option<f64>,
    json: Option<Value>,
}

pub fn recorded(name: &str) -> String {
    fs::read_to_string(fixture(&format!("release/{name}"))).unwrap()
}

/// A home with a copy of every file in `stored/`.
pub fn home_with_stored_files() -> Home {
    let home = Home::default();
    for entry in fs::read_dir(fixture("release/stored")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), home.path("").join(entry.file_name())).unwrap();
    }
    home
}

/// Runs a fixture's commands in order, in one home, and reports all that have changed.
pub fn replay(name: &str) {
    let (home, cases) = (home_with_stored_files(), recorded(name));
    assert!(!cases.is_empty(), "{name} is empty");
    let change = |line| {
        let case: Case = serde_json::from_str(line).unwrap();
        let change = run(&home, &case).err()?;
        Some(format!("byhand {}\n  {change}", case.run.join(" ")))
    };
    let changes: Vec<String> = cases.lines().filter_map(change).collect();
    assert!(changes.is_empty(), "not as released, in {name}:\n{}", changes.join("\n"));
}

fn run(home: &Home, case: &Case) -> Result<(), String> {
    let output = home.run(&case.run.iter().map(String::as_str).collect::<Vec<_>>());
    if output.status.code() != Some(case.status) {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "the status was {}, and is now {}. {message}",
            case.status, output.status
        ));
    }
    let Some(released) = &case.json else { return Ok(()) };
    let current = serde_json::from_slice(&output.stdout).map_err(|e| format!("no JSON: {e}"))?;
    find(released, &current, case.tolerance.unwrap_or(TOLERANCE))
}

/// Finds `released` within `current`, which may have more fields. The error starts with a path.
pub fn find(released: &Value, current: &Value, tolerance: f64) -> Result<(), String> {
    let find_at = |place: String, released, current| {
        find(released, current, tolerance).map_err(|change| format!("{place}{change}"))
    };
    let is_kept = match (released, current) {
        (Value::Object(pattern), Value::Array(items)) if pattern.contains_key("<each>") => {
            for (index, item) in items.iter().enumerate() {
                find_at(format!("[{index}]"), &pattern["<each>"], item)?;
            }
            !items.is_empty()
        }
        (Value::Object(pattern), Value::Array(items)) if pattern.contains_key("<includes>") => {
            for wanted in pattern["<includes>"].as_array().unwrap() {
                if !items.iter().any(|item| find(wanted, item, tolerance).is_ok()) {
                    return Err(format!(" lacks {wanted}: it is now {current}"));
                }
            }
            true
        }
        (Value::Object(released), Value::Object(current)) => {
            for (name, field) in released {
                let kept = current.get(name).ok_or_else(|| format!(".{name} is gone"))?;
                find_at(format!(".{name}"), field, kept)?;
            }
            true
        }
        (Value::Array(released), Value::Array(current)) if released.len() == current.len() => {
            for (index, (item, kept)) in released.iter().zip(current).enumerate() {
                find_at(format!("[{index}]"), item, kept)?;
            }
            true
        }
        (Value::Number(released), Value::Number(current)) => {
            let (released, current) = (released.as_f64().unwrap(), current.as_f64().unwrap());
            (released - current).abs() <= tolerance * released.abs().max(1.0)
        }
        _ if released == "<string>" => current.is_string(),
        _ if released == "<number>" => current.is_number(),
        _ => released == current,
    };
    if is_kept { Ok(()) } else { Err(format!(" was {released}, and is now {current}")) }
}

#[test]
fn additions_pass_and_changes_do_not() {
    let released = json!({"a": [1, null], "b": {"<each>": "<string>"}, "c": {"<includes>": [2]}});
    let current = json!({"a": [1.0, null], "b": ["x"], "c": [3, 2], "added": 0});
    assert_eq!(find(&released, &current, TOLERANCE), Ok(()));
    for (name, changed) in [
        ("a", json!([1.000_000_01, null])),
        ("a", json!([1, 0])),
        ("a", json!([1, null, 2])),
        ("b", json!(["x", 1])),
        ("b", json!([])),
        ("c", json!([3])),
    ] {
        let mut current = current.clone();
        current[name] = changed;
        assert!(find(&released, &current, TOLERANCE).is_err(), "{current}");
    }
    assert!(find(&json!({"a": null}), &json!({}), TOLERANCE).is_err());
}
