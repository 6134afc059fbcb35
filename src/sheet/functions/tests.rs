//! Every row of the table, against the author's guide. The results of its examples are NumPy's.

use ndarray::Array2;

use super::*;
use crate::sheet::{Cell, Definition, Labelling, Matrix, Sheet, Source};

const GUIDE: &str = include_str!("../../../docs/writing-lessons.md");

/// How the guide must write a function.
fn usage(function: &Function) -> String {
    match (function.notation, function.name) {
        (Notation::Call, name) => format!("{name}({})", function.parameters.join(", ")),
        (Notation::Between(_) | Notation::BetweenFromRight(_), sign) => format!("x {sign} y"),
        (Notation::Before(sign, _), _) => format!("{sign}x"),
        (Notation::After, "[]") => "x[row, column]".to_owned(),
        (Notation::After, ending) => format!("x{ending}"),
        (Notation::Range, sign) => function.parameters.join(sign),
    }
}

/// The two sides of each line of the guide's examples that has `sign`.
fn examples(sign: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let (_, section) = GUIDE.split_once("### An example of each").unwrap();
    section.split("```").nth(1).unwrap().lines().filter_map(move |line| line.split_once(sign))
}

fn value(text: &str) -> Value {
    if let Some(word) = text.strip_prefix('\'') {
        return Value::Word(word.trim_end_matches('\'').to_owned());
    }
    let rows = text.trim_matches(['[', ']']).split("], [");
    let number = |cell: &str| cell.replace('∞', "inf").parse().unwrap();
    let cells: Vec<f64> = rows.clone().flat_map(|row| row.split(", ")).map(number).collect();
    let height = rows.count();
    Value::Matrix(Matrix::new(
        Array2::from_shape_vec((height, cells.len() / height), cells).unwrap(),
    ))
}

#[test]
fn the_guide_has_every_function_with_its_parameters_and_parts() {
    let (_, reference) = GUIDE.split_once("## Formulas").unwrap();
    let mut wanted: Vec<String> = all().map(usage).collect();
    wanted.extend(all().flat_map(Function::parts).map(|part| format!(".{}", part.name)));
    wanted.retain(|usage| !reference.contains(&format!("`{usage}`")));
    assert!(wanted.is_empty(), "docs/writing-lessons.md lacks {wanted:?}");
}

#[test]
fn every_function_has_an_example() {
    let mut lacking: Vec<&str> = all().map(|function| function.name).collect();
    for (formula, _) in examples(" → ") {
        let formula: Formula = formula.parse().unwrap();
        let (outermost, arguments) = formula.call().unwrap();
        // A range can only stand inside an index.
        let has_range = arguments.iter().any(|argument| argument.call_of(":").is_some());
        lacking.retain(|&name| name != outermost.name && !(name == ":" && has_range));
    }
    assert!(lacking.is_empty(), "docs/writing-lessons.md has no example of {lacking:?}");
}

#[test]
fn each_example_gives_its_result_and_so_does_its_working() {
    for (formula, expected) in examples(" → ") {
        let mut definitions = vec![Definition::new("f", Source::Formula(formula.parse().unwrap()))];
        for (name, given) in examples(" = ") {
            let rows = Labelling::Words(vec!["the".to_owned(), "cat".to_owned()]);
            definitions
                .push(Definition { rows, ..Definition::new(name, Source::Given(value(given))) });
        }
        let sheet = Sheet::new(definitions).unwrap();
        let Value::Matrix(expected) = value(expected) else {
            assert_eq!(sheet.value("f"), Ok(&value(expected)), "{formula}");
            continue;
        };
        let found = sheet.matrix("f").unwrap();
        assert_eq!(found.shape(), expected.shape(), "{formula}");
        for ((row, column), &expected) in expected.cells.indexed_iter() {
            let work = sheet.work(&Cell::new("f", row, column)).unwrap();
            for found in [found.cells[[row, column]], work.value(), work.plain().value()] {
                let is_close = found == expected || (found - expected).abs() < 1e-6;
                assert!(is_close, "{formula}: [{row},{column}] is {found}, not {expected}");
            }
        }
    }
}
