//! Input past a limit is refused by the real binary, with the cause.

#[path = "limits/cases.rs"]
mod cases;
pub mod support;

use std::process::Output;

use cases::Case;
use support::Home;

fn run(case: &Case) -> Output {
    let home = Home::default();
    home.command(&[]).args(case.prepare(&home.path(""))).output().unwrap()
}

fn assert_refused(cases: impl IntoIterator<Item = Case>) {
    let fault = |case: Case| {
        let output = run(&case);
        let message = String::from_utf8_lossy(&output.stderr);
        let is_clear = message.contains(case.message) && !message.contains("NaN");
        let is_refused = output.status.code() == Some(2) && is_clear && message.len() < 1000;
        (!is_refused).then(|| format!("{}: {}: {message:.600}", case.name, output.status))
    };
    let faults: Vec<String> = cases.into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_endless_file_is_refused_by_every_reader() {
    assert_refused(cases::endless_files());
}

#[test]
fn open_brackets_are_refused_wherever_they_are_parsed() {
    assert_refused(cases::open_brackets());
}

#[test]
fn a_header_that_claims_a_huge_array_is_refused() {
    assert_refused(cases::false_headers());
}

#[test]
fn results_that_keep_doubling_are_refused() {
    assert_refused(cases::doubling());
}

#[test]
fn one_too_many_is_refused() {
    // These compute 40 million cells first, which is slow in a debug build. The benchmark checks them.
    let is_slow = |case: &Case| case.name.ends_with("of large matrices");
    assert_refused(cases::too_many().into_iter().filter(|case| !is_slow(case)));
}

/// What `explain` says of the first cell of `formula`.
fn explained(formula: &str) -> String {
    let (command, file) = ("explain file x0[0,0]".into(), cases::chain(formula, "", 0).into());
    let output = run(&Case { name: formula.into(), command, file, message: "" });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_working_does_not_double_with_each_nested_call() {
    // Forty quarter turns bring (7, 0) back to where it began.
    let turns = format!("{}join(7, 0){}", "rotate(".repeat(40), ", join(1, 0))".repeat(40));
    assert!(explained(&turns).contains("= 7"));
}

#[test]
fn a_sum_of_very_many_cells_is_not_written_out() {
    let working = explained("sum(zeros(300, 300) + 2)");
    assert!(working.contains("too many to write out") && working.contains("180000"), "{working}");
}

#[test]
fn a_working_never_rounds_a_divisor_to_zero() {
    for formula in ["2 % -1e-8 >= 4", "2 / 1e-8 > 4"] {
        let working = explained(formula);
        assert!(!working.contains("NaN") && !working.contains('∞'), "{working}");
    }
}
