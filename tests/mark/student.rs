//! Simulated students of `xl`, who work from the answer table and their own arithmetic.

use std::io::{Cursor, Write};

use serde_json::{Map, Value as Json, json};
use zip::write::SimpleFileOptions;

use crate::support::{Home, words};

/// Leaves A, B, C, D, S, Z, P.exp, P.sum, P and O: 37 cells, in that order.
pub const GIVEN: &str = "--given dist,R,Q,K,V,Rp";
/// The cells of A to D.
pub const TERMS: usize = 16;

/// Splits at commas outside quotes.
pub fn rows(table: &str) -> Vec<Vec<String>> {
    let fields = |line: &str| {
        let mut is_quoted = false;
        let is_separator = |character| {
            is_quoted ^= character == '"';
            character == ',' && !is_quoted
        };
        line.split(is_separator).map(|field| field.trim_matches('"').to_owned()).collect()
    };
    table.trim_start_matches('\u{feff}').lines().map(fields).collect()
}

/// One row of an answer table.
#[derive(Clone)]
pub struct Paper {
    pub variant: String,
    pub seed: String,
    pub name: String,
    /// By what they answer.
    pub answers: Vec<(String, String)>,
}

pub fn papers(answer_table: &str) -> Vec<Paper> {
    let rows = rows(answer_table);
    let paper = |row: &Vec<String>| {
        let mut answers: Vec<_> = rows[0].iter().cloned().zip(row.clone()).skip(2).collect();
        let name = answers.pop_if(|(key, _)| key == "name").unwrap_or_default().1;
        Paper { variant: row[0].clone(), seed: row[1].clone(), name, answers }
    };
    rows[1..].iter().map(paper).collect()
}

impl Paper {
    pub fn terms(&self) -> Vec<f64> {
        self.answers[..TERMS].iter().map(|(_, text)| text.parse().unwrap()).collect()
    }

    /// With these for A to D, and all that follows worked out properly, rounding at each stage.
    pub fn carried_on(&self, home: &Home, terms: &[f64]) -> Self {
        let shown = home.json(&words(&format!("show xl --seed {}", self.seed)));
        let v = |row: usize, column: usize| shown["matrices"]["V"][row][column].as_f64().unwrap();
        let round = |x: f64| (x * 100.0).round() / 100.0;
        let four = |cell: &dyn Fn(usize) -> f64| [0, 1, 2, 3].map(|j| round(cell(j)));
        let s = four(&|j| terms.iter().skip(j).step_by(4).sum());
        let z = four(&|j| s[j] / 2.0);
        let exp = four(&|j| z[j].exp());
        let sum = round(exp.iter().sum());
        let p = four(&|j| exp[j] / sum);
        let o = four(&|column| (0..4).map(|j| p[j] * v(j, column)).sum());
        self.with(&[terms, &s, &z, &exp, &[sum], &p, &o].concat())
    }

    /// With other numbers for its first cells.
    pub fn with(&self, numbers: &[f64]) -> Self {
        let mut paper = self.clone();
        for ((_, answer), number) in paper.answers.iter_mut().zip(numbers) {
            *answer = format!("{number:.2}");
        }
        paper
    }

    /// The file that its page saves, at this minute past the hour.
    pub fn saved(&self, assignment: &str, minute: usize) -> String {
        let answers = self.answers.iter().map(|(key, answer)| (key.clone(), json!(answer)));
        let file = json!({
            "format": "byhand answers 1",
            "assignment": assignment,
            "lesson": "xl",
            "variant": self.variant,
            "name": self.name,
            "saved": format!("2026-03-02T17:{minute:02}:00.000Z"),
            "answers": answers.collect::<Map<_, _>>(),
        });
        format!("{file:#}")
    }
}

/// A class's table, with the name and the variant that each paper has.
pub fn table(papers: &[Paper]) -> String {
    let keys: Vec<&str> = papers[0].answers.iter().map(|(key, _)| &**key).collect();
    let mut table = format!("name;variant;{}\n", keys.join(";"));
    for Paper { name, variant, answers, .. } in papers {
        let answers: Vec<&str> = answers.iter().map(|(_, answer)| &**answer).collect();
        table += &format!("{name};{variant};{}\n", answers.join(";"));
    }
    table
}

pub fn assignment_id(home: &Home, file: &str) -> String {
    serde_json::from_str::<Json>(&home.read(file)).unwrap()["id"].as_str().unwrap().to_owned()
}

pub fn zipped(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
