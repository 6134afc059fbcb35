//! Findings need evidence: the number itself, the typed working, a pattern, or a retracing.

use super::{cell, marker};
use crate::input::answer;
use crate::marking::{Attempt, Mark, Marker, Together};

fn typed(marker: &Marker, address: &str, text: &str) -> Mark {
    marker.judge(&cell(marker, address), Attempt::typed(&answer::read(text).unwrap()))
}

#[test]
fn a_small_whole_number_proves_nothing() {
    let mark = typed(&marker("xl", 2, &[]), "C[0,2]", "3");
    assert!(mark.is_unexplained() && mark.feedback.starts_with("Perhaps"), "{}", mark.feedback);
}

// In xl, q = [1, -1, 1, 0]. The rows of Rp are "3 back" [-0.8489, -0.8589, -1.1400, 0.1111],
// "2 back" [0.4932, -0.0905, -1.9091, 0.8893] and "1 back" [1.3818, -0.1585, -1.8414, 0.8315].

#[test]
fn a_wrong_line_is_named_with_its_heading() {
    let mark = typed(&marker("xl", 4, &[]), "B[0,0]", "-1.3254");
    assert_eq!(mark.proved().unwrap().id, "wrong-line");
    assert!(
        mark.feedback.contains("\"2 back\" was used in place of Rp for \"3 back"),
        "{}",
        mark.feedback
    );
}

#[test]
fn a_missing_term_is_pointed_out() {
    let mark = typed(&marker("xl", 2, &[]), "B[0,1]", "1*0.49 + 1*-1.91");
    assert_eq!(mark.proved().unwrap().id, "product-missing");
    assert!(mark.feedback.contains("leaves out q[0,1]×Rp[1,1]"), "{}", mark.feedback);
}

#[test]
fn arithmetic_that_has_nothing_to_do_with_the_working_proves_nothing() {
    for text in ["17+4", "3*7", "exp(2)/9", "1+2+3"] {
        assert!(typed(&marker("xl", 2, &[]), "B[0,1]", text).is_unexplained(), "{text}");
    }
}

#[test]
fn a_pattern_proves_what_one_cell_does_not() {
    let marker = marker(
        "xl",
        2,
        &[("K", "1,0,0,0;0,1,0,0;0,0,1,0;0,0,0,1"), ("u", "1,2,3,4"), ("v", "7,5,8,6")],
    );
    let row = |answers: [f64; 4]| -> Vec<_> {
        (0..4).map(|column| (cell(&marker, &format!("C[0,{column}]")), answers[column])).collect()
    };
    let swapped = row([7.0, 5.0, 8.0, 6.0]);
    assert!(marker.diagnose_all(&swapped[..1])[0].is_unexplained());
    for mark in marker.diagnose_all(&swapped) {
        assert_eq!(mark.proved().unwrap().id, "u-v-swapped");
    }
    for guesses in [[0.0; 4], [2.0, 1.0, 0.0, -1.0]] {
        assert!(marker.diagnose_all(&row(guesses)).iter().all(Mark::is_unexplained));
    }
}

fn retraced(address: &str, lines: &[&str]) -> String {
    let marker = marker("xl", 2, &[]);
    let mut together = Together::new(marker.exercise(), &cell(&marker, address)).unwrap();
    for line in lines {
        assert!(together.cause.is_none() && together.answer("one two").is_err());
        together.answer(line).unwrap();
    }
    assert_eq!(together.question(), None);
    together.cause.unwrap()
}

#[test]
fn retracing_stops_at_the_first_wrong_line() {
    let (q, key, products) = ("1, -1, 1, 0", "0.49 -0.09 -1.91 0.89", "0.49 0.09 -1.91 0");
    let cases: [(&[&str], &str); 6] = [
        (&["1 -1 1"], "You took 3 numbers, not 4"),
        (&[q, "1.38 -0.16 -1.84 0.83"], "those of Rp for \"1 back\""),
        (&[q, "0.49 -0.09 -1.19 0.89"], "You took -1.19 for Rp[1,2]"),
        (&[q, key, "0.49 -0.09 -1.91 0"], "gives 0.09, not -0.09"),
        (&[q, key, products, "-1.23"], "gives -1.33, not -1.23"),
        (&[q, key, products, "0.49 + 0.09 - 1.91"], "Every line is right"),
    ];
    for (lines, expected) in cases {
        let cause = retraced("B[0,1]", lines);
        assert!(cause.contains(expected), "{cause}");
    }
}

#[test]
fn retracing_goes_on_into_a_wrong_part() {
    let cause = retraced("P[0,1]", &["2.53", "8.68", "0.81 2.53 1.66 4.48", "8.67"]);
    assert!(cause.contains("P.exp[0,0] was left out"), "{cause}");
}

#[test]
fn other_honest_methods_pass() {
    // Z is [-0.2067, 0.9280, 0.5080, 1.5]; less 1.5, its exps are 0.18, 0.56, 0.37 and 1.
    let xl = marker("xl", 2, &[]);
    assert!(xl.is_right(&cell(&xl, "P.exp[0,0]"), 0.18) && xl.is_right(&cell(&xl, "P.sum"), 2.11));
    // Half of 8.25 is 4.12 when rounded to even, and exp(4.12) is 61.56.
    let halves = marker("xl", 2, &[("S", "8.25,0,0,0")]);
    assert!(halves.is_right(&cell(&halves, "P.exp[0,0]"), 61.56));
    // 3/√2 is written down as 2.12, and 2.12 × 40 is 84.80, where the exact score is 84.85.
    let first = "1,0,0,0;0,0,0,0";
    let settings =
        [("X", "1,0"), ("Wq", "3,0,0,0;0,0,0,0"), ("Wk", "40,0,0,0;0,0,0,0"), ("Wv", first)];
    let heads = marker("heads", 2, &settings);
    assert!(
        heads.is_right(&cell(&heads, "Z1"), 84.80) && !heads.is_right(&cell(&heads, "Z1"), 84.70)
    );
}

#[test]
fn a_probability_is_never_negative() {
    let marker = marker("xl", 0, &[]);
    let weight = cell(&marker, "P[0,0]");
    assert!(marker.is_right(&weight, 0.0) && !marker.is_right(&weight, -0.5));
    assert_eq!(marker.ranges(&weight)[0][0], 0.0);
}

#[test]
fn the_stated_runs_are_just_what_is_accepted() {
    let marker = marker("xl", 2, &[]);
    for address in ["O[0,2]", "P.exp[0,0]", "P.sum", "A[0,1]"] {
        let cell = cell(&marker, address);
        let runs = crate::marking::runs(&marker.ranges(&cell), 2);
        for answer in (-100..1000).map(|hundredths| f64::from(hundredths) / 100.0) {
            let is_stated =
                runs.iter().any(|[low, high]| (low - 1e-9..=high + 1e-9).contains(&answer));
            assert_eq!(marker.is_right(&cell, answer), is_stated, "{address} {answer}");
        }
    }
}

#[test]
fn a_spaced_exponent_is_an_exponent() {
    assert_eq!(answer::evaluate("3 e-2").unwrap(), 0.03);
    assert!(answer::evaluate("3 e - 2").is_err());
}
