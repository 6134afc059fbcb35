//! What goes to `assets/runner.py`, and what comes back from it.

use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::Description;
use super::cases::{Case, Tensor};

/// The arrays are tiny, so a call that takes this long is in an endless loop.
pub const SECONDS_PER_CALL: u64 = 5;

/// Why nothing could be checked. It is no fault of the student's code.
#[derive(Debug, thiserror::Error)]
pub enum Unable {
    #[error(
        "{python} has no NumPy. Install it with `{python} -m pip install numpy`, or name \
         another Python with --python"
    )]
    NoNumpy { python: String },
    #[error("Python did not start; name a Python 3.9 or later with --python")]
    NoStart,
}

#[derive(Debug, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub outcome: Outcome,
    pub printed: String,
    /// The places of the arguments that the call wrote to.
    #[serde(default)]
    pub changed: Vec<usize>,
}

/// `places` are the student's lines that led there, the innermost last.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Outcome {
    Ready,
    NoNumpy {
        python: String,
    },
    /// The file has no function of the exercise's name.
    Missing,
    /// This function still raises `NotImplementedError`.
    Unwritten {
        function: String,
    },
    Raised {
        error: String,
        places: Vec<String>,
    },
    Stuck {
        places: Vec<String>,
    },
    /// It returned something that is no array of real numbers.
    Other {
        found: String,
    },
    Array {
        shape: Vec<usize>,
        #[serde(deserialize_with = "numbers")]
        cells: Vec<f64>,
        is_whole: bool,
    },
}

fn numbers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f64>, D::Error> {
    let texts = Vec::<String>::deserialize(input)?;
    texts.iter().map(|text| text.parse().map_err(serde::de::Error::custom)).collect()
}

pub fn job(description: &Description, cases: &[Case], function: &str, file: &str) -> String {
    let arguments = |case: &Case| {
        let mut arguments = Vec::new();
        for (argument, Tensor { shape, cells }) in description.arguments.iter().zip(&case.arguments)
        {
            let cells: Vec<String> = cells.iter().map(f64::to_string).collect();
            let is_whole = argument.below.is_some();
            arguments.push(json!({"shape": shape, "cells": cells, "is_whole": is_whole}));
        }
        arguments
    };
    let cases: Vec<_> = cases.iter().map(arguments).collect();
    json!({"function": function, "file": file, "seconds": SECONDS_PER_CALL, "cases": cases})
        .to_string()
}

/// The record of loading the file, and then one for each case, as far as Python got.
pub fn read(text: &str) -> Result<Vec<Record>, Unable> {
    let mut records = text.lines().map_while(|line| serde_json::from_str::<Record>(line).ok());
    match records.next().map(|record| record.outcome) {
        Some(Outcome::Ready) => Ok(records.collect()),
        Some(Outcome::NoNumpy { python }) => Err(Unable::NoNumpy { python }),
        _ => Err(Unable::NoStart),
    }
}
