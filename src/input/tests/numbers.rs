use std::f64::consts::{E, LN_2, PI};

use super::assert_refused;
use crate::input::{answer::evaluate, number};

#[test]
fn a_half_can_be_written_many_ways() {
    for text in [
        "0.5",
        ".5",
        "0,5",
        "1/2",
        "½",
        "5e-1",
        "5E-01",
        "+0.5",
        "50%",
        "50 %",
        " 1 / 2 ",
        "０．５",
        "0,500",
    ] {
        assert_eq!(number::parse(text), Ok(0.5), "{text}");
        assert_eq!(evaluate(text), Ok(0.5), "{text}");
    }
    for text in ["−0.5", "–0.5", "-½", "-1⁄2", "-5,0e−1"] {
        assert_eq!(number::parse(text), Ok(-0.5), "{text}");
        assert_eq!(evaluate(text), Ok(-0.5), "{text}");
    }
    for (text, value) in [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("-1¾", -1.75),
        ("0.7%", 0.007),
        ("1.234", 1.234),
    ] {
        assert_eq!(number::parse(text), Ok(value), "{text}");
    }
}

#[test]
fn a_cell_that_is_no_finite_number_says_why() {
    for (text, cause) in [
        ("nan", "not a finite number"),
        ("-inf", "not a finite number"),
        ("1e999", "not a finite number"),
        ("1/0", "divides by zero"),
        ("1O", "letter O"),
        ("1,234", "ambiguous"),
        ("", "empty"),
        ("1,2,3", "not a number"),
        ("1.2.3", "not a number"),
        ("1 1/2", "not a number"),
        ("--1", "not a number"),
    ] {
        assert_refused(number::parse(text), cause);
    }
}

#[test]
fn answers_are_calculated() {
    for (text, value) in [
        ("0.49+0.09-1.91", -1.33),
        ("exp(1)/sqrt(4)", E / 2.0),
        ("= 1×0,49 + (−1)×(-0.09)", 0.58),
        ("1/3 + 1/3 = 2/3 ≈ 0.67", 0.67),
        ("2(3)", 6.0),
        ("(1+1)[2+1]", 6.0),
        ("2 x 3 · 4 ÷ 8", 3.0),
        ("8/4/2", 1.0),
        ("1-2-3", -4.0),
        ("1--2", 3.0),
        ("-2^2", -4.0),
        ("2**3**2", 512.0),
        ("2^-1", 0.5),
        ("3²", 9.0),
        ("1/√4", 0.5),
        ("2√9", 6.0),
        ("2pi", 2.0 * PI),
        ("2e^2", 2.0 * E * E),
        ("2exp(0)", 2.0),
        ("COS(PI)", -1.0),
        ("sin(3/10000^(2/4))", 0.029_995_500_202_495_66),
        ("-log(0.5)", LN_2),
        ("ln 2", LN_2),
        ("log2(8) + log10(100)", 5.0),
        ("exp(-inf)", 0.0),
        ("1,414", 1.414),
    ] {
        let found = evaluate(text).unwrap();
        assert!((found - value).abs() < 1e-12, "{text} gave {found}");
    }
    for text in ["-inf", "−∞", "-Infinity"] {
        assert_eq!(evaluate(text), Ok(f64::NEG_INFINITY));
    }
}

#[test]
fn an_unreadable_answer_says_why() {
    for (text, cause) in [
        ("", "a number is missing"),
        ("1+", "a number is missing"),
        ("(1", "not closed"),
        ("1)", "does not fit"),
        ("1 2", "does not fit"),
        ("nan", "does not fit"),
        ("5e", "exponent"),
        ("1/0", "divides by zero"),
        ("1/2(3)", "unclear"),
        ("sqrt(-1)", "no value"),
        ("inf-inf", "no value"),
        ("-exp(1000)", "no finite value"),
        ("inf", "-inf"),
    ] {
        assert_refused(evaluate(text), cause);
    }
    for piece in ["(", "√", "2^"] {
        assert_refused(evaluate(&piece.repeat(1000)), "nested");
        assert_refused(evaluate(&piece.repeat(50_000)), "limit");
    }
}
