//! What is right, what follows through, and how sure a diagnosis is.

use super::{cell, marker, named};
use crate::lesson::{Exercise, Setup, course};
use crate::marking::Verdict::{self, FollowThrough, Right, Wrong};
use crate::marking::{Attempt, Marker};
use crate::sheet::slips::{GENERAL, KNOWN};

fn verdict(marker: &Marker, address: &str, answer: f64, earlier: &[(&str, f64)]) -> Verdict {
    let earlier: Vec<_> =
        earlier.iter().map(|&(address, value)| (cell(marker, address), value)).collect();
    marker.mark(&cell(marker, address), answer, &earlier).verdict
}

#[test]
fn rounding_at_every_stage_is_honest() {
    let marker = marker("xl", 2, &[]);
    let values = marker.honest_values(&cell(&marker, "O[0,2]"));
    assert!((values[0] - 1.4418260421).abs() < 1e-9);
    assert!(values.contains(&1.46));
    let verdicts =
        [1.41, 1.44, 1.46, 1.47, 1.48].map(|answer| verdict(&marker, "O[0,2]", answer, &[]));
    assert_eq!(verdicts, [Wrong, Right, Right, Right, Wrong]);
}

#[test]
fn a_softmax_may_be_done_in_one_go_and_rounded_after() {
    // P then gives 0.12, 0.20, 0.10 and 0.10, whose surprises are 2.12, 1.61, 2.30 and 2.30.
    let setup = Setup { seed: Some(14), ..Setup::default() };
    let lesson = course::open("teacher-forcing").unwrap();
    let marker = Marker::new(&Exercise::new(lesson.into(), &setup).unwrap());
    assert_eq!(verdict(&marker, "loss", 2.08, &[]), Right);
}

#[test]
fn the_tolerance_includes_its_ends() {
    let marker = marker("xl", 2, &[]);
    let verdicts = [4.98, 4.99, 5.01, 5.02].map(|answer| verdict(&marker, "A[0,1]", answer, &[]));
    assert_eq!(verdicts, [Wrong, Right, Right, Wrong]);
}

#[test]
fn only_minus_infinity_answers_a_masked_cell() {
    let marker = marker("shift", 2, &[]);
    assert_eq!(verdict(&marker, "Z[0,1]", f64::NEG_INFINITY, &[]), Right);
    assert_eq!(verdict(&marker, "Z[1,0]", f64::NEG_INFINITY, &[]), Wrong);
    assert_eq!(verdict(&marker, "Z[0,1]", -1e300, &[]), Wrong);
    assert_eq!(named(&marker, "Z[0,1]", 0.0)[0], "mask-zero");
}

#[test]
fn work_follows_through_cells_that_were_not_typed() {
    let marker = marker("xl", 2, &[]);
    // With A[0,1] = 7 in place of 5, S[0,1] is 3.86 and Z[0,1] is 1.93.
    assert_eq!(verdict(&marker, "S[0,1]", 3.86, &[("A[0,1]", 7.0)]), FollowThrough);
    assert_eq!(
        verdict(&marker, "Z[0,1]", 1.93, &[("A[0,1]", 7.0), ("A[0,0]", 1.0)]),
        FollowThrough
    );
    assert_eq!(verdict(&marker, "Z[0,1]", 0.93, &[("A[0,1]", 7.0)]), Right);
    assert_eq!(verdict(&marker, "Z[0,1]", 1.93, &[("A[0,2]", 7.0)]), Wrong);
    assert_eq!(verdict(&marker, "Z[0,1]", 1.93, &[("Z[0,1]", 1.93)]), Wrong);
}

#[test]
fn zeros_that_make_a_cell_trivial_earn_nothing() {
    let marker = marker("xl", 2, &[]);
    let scores = [("Z[0,0]", 0.0), ("Z[0,1]", 0.0), ("Z[0,2]", 0.0), ("Z[0,3]", 0.0)];
    assert_eq!(verdict(&marker, "P[0,3]", 0.25, &scores), Wrong);
    assert_eq!(verdict(&marker, "Z[0,1]", 0.0, &[("S[0,1]", 0.0)]), Wrong);
    assert_eq!(verdict(&marker, "P.exp[0,1]", 1.0, &[("Z[0,1]", 0.0)]), Wrong);
    let exps = ["P.exp[0,0]", "P.exp[0,1]", "P.exp[0,2]", "P.exp[0,3]"].map(|cell| (cell, 1.0));
    let spelled_out = [&scores[..], &exps, &[("P.sum", 4.0)]].concat();
    assert_eq!(verdict(&marker, "P.sum", 4.0, &spelled_out), Wrong);
    assert_eq!(verdict(&marker, "P[0,3]", 0.25, &spelled_out), Wrong);
    // One wrong zero in a sum that still takes work is an error like any other.
    assert_eq!(verdict(&marker, "S[0,2]", -0.98, &[("A[0,2]", 0.0)]), FollowThrough);
}

#[test]
fn an_earlier_slip_is_a_finding_at_four_decimals_and_a_possibility_at_two() {
    // Without the scale, P[0,3] is e^3 / (e^-0.4134 + e^1.8560 + e^1.0159 + e^3).
    for (digits, answer, is_certain) in [(4, 0.6716, true), (2, 0.67, false)] {
        let marker = marker("xl", digits, &[]);
        let mark = marker.mark(&cell(&marker, "P[0,3]"), answer, &[]);
        let first = &mark.findings[0];
        assert_eq!((&*first.slip.id, &*first.made_in.name), ("no-scale", "Z"));
        assert_eq!(
            (first.is_certain, mark.feedback.starts_with("Perhaps")),
            (is_certain, !is_certain)
        );
    }
}

#[test]
fn with_the_operands_given_no_earlier_slip_is_blamed() {
    let marker = marker("xl", 4, &[]);
    let alone = |address, answer| {
        marker.judge(
            &cell(&marker, address),
            Attempt { answer, is_alone: true, ..Attempt::default() },
        )
    };
    assert!(
        alone("P[0,3]", 0.6716)
            .findings
            .iter()
            .all(|finding| finding.made_in.name.starts_with('P'))
    );
    assert_eq!(alone("Z[0,3]", 3.0).findings[0].slip.id, "no-scale");
}

#[test]
fn a_lost_sign_is_traced_to_the_term_before() {
    // B[0,1] with one sign lost is -1.5064, which would make S[0,1] 1.6750.
    let marker = marker("xl", 4, &[]);
    let mark = marker.mark(&cell(&marker, "S[0,1]"), 1.675, &[]);
    assert_eq!(mark.findings[0].made_in, cell(&marker, "B[0,1]"));
}

#[test]
fn a_swapped_wave_and_a_results_lost_sign_are_named() {
    let marker = marker("xl", 2, &[]);
    assert!(named(&marker, "R[0,1]", 0.14).contains(&"waves-swapped".to_owned()));
    assert_eq!(named(&marker, "B[0,1]", 1.33)[0], "sign");
}

#[test]
fn with_no_fit_there_is_no_guess() {
    let marker = marker("xl", 2, &[]);
    let mark = marker.mark(&cell(&marker, "B[0,1]"), 17.0, &[]);
    assert!(mark.findings.is_empty() && mark.feedback.starts_with("No known slip"));
}

#[test]
fn a_value_lists_the_slips_of_its_own_formula() {
    let ids: Vec<String> =
        marker("xl", 2, &[]).slips_of("Z").into_iter().map(|slip| slip.id).collect();
    assert!(
        ids.contains(&"no-scale".to_owned()) && !ids.contains(&"degrees".to_owned()),
        "{ids:?}"
    );
}

#[test]
fn the_manual_lists_every_slip() {
    let manual = include_str!("../../../docs/marking.md");
    for known in KNOWN.iter().chain(GENERAL) {
        assert!(manual.contains(&format!("`{}`", known.id)), "{}", known.id);
    }
}

#[test]
fn a_preview_gives_the_numbers_of_the_whole_sheet() {
    use crate::sheet::{Rounding, slips};
    let marker = marker("xl-layer", 2, &[]);
    let exact = marker.exercise().sheet.restricted_to([&"H".into()]);
    let paper = exact.rounded(Rounding { digits: 2, of_parts: true, to_even: false });
    let mut compared = 0;
    for variant in slips::variants(&exact) {
        for sheet in [&exact, &paper] {
            let whole = sheet.with_formulas(variant.formulas.clone()).unwrap();
            let Ok(wanted) = whole.matrix("H") else { continue };
            let found = sheet.preview("H", &variant.formulas, sheet.rounding()).unwrap();
            // As text, a NaN equals itself.
            assert_eq!(found.cells.to_string(), wanted.cells.to_string(), "{variant:?}");
            compared += 1;
        }
    }
    assert!(compared > 100, "{compared}");
}
