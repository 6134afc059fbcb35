//! The coding exercises. Each is two files in `assets/exercises`: the Python that a student starts
//! from, and a description whose formulas give the right result for one matrix of a batch.

mod cases;
mod example;
mod records;
mod report;
mod slips;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::lesson::{Exercise, Lesson, Setup, SourceFile};
use crate::sheet::Formula;
pub use example::Example;
pub use report::{Report, Trial, Verdict};
use slips::KnownSlip;

/// An exercise's files. `name` is that of its function, and of the student's file.
pub struct Files {
    pub name: &'static str,
    pub starter: &'static str,
    description: &'static str,
}

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(Files {
            name: $name,
            starter: include_str!(concat!("../../assets/exercises/", $name, ".py")),
            description: include_str!(concat!("../../assets/exercises/", $name, ".toml")),
        }),*]
    };
}

/// In the order of the course.
pub const ALL: &[Files] = embedded![
    "softmax",
    "sinusoids",
    "causal_mask",
    "attention",
    "split_heads",
    "layer_norm",
    "four_terms",
    "rel_shift",
    "xl_attention",
    "xl_layer",
    "rope",
    "cross_entropy",
];

/// The place in [`ALL`] of the exercise called `name`.
pub fn find(name: &str) -> Option<usize> {
    ALL.iter().position(|files| files.name == name)
}

/// The sheet's name for the head, where a result has an axis of heads that no argument has.
const HEAD: &str = "h";

/// An exercise's TOML file. `docs/exercises.md` explains its keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Description {
    pub title: String,
    /// The built-in lesson that teaches it.
    pub lesson: String,
    pub hints: Vec<String>,
    /// The least and the most of each size that the axes are written in.
    sizes: BTreeMap<String, [usize; 2]>,
    arguments: Vec<Argument>,
    returns: Returns,
    #[serde(default)]
    masked_cells_are_free: bool,
    /// As a lesson's `[results]`.
    values: toml::Table,
    #[serde(default)]
    hard: Vec<HardCase>,
    slips: Vec<KnownSlip>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Argument {
    name: String,
    #[serde(default)]
    axes: Axes,
    /// For a Python `int`, its formula over the sizes.
    size: Option<String>,
    /// For an array of whole numbers from 0 up, their bound. In the sheet it is a column.
    below: Option<String>,
    /// The numbers that its cells are drawn from.
    draw: Option<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Returns {
    name: String,
    axes: Axes,
}

/// `..., L, M + L`
#[derive(Default, Deserialize)]
#[serde(from = "String")]
struct Axes {
    is_batched: bool,
    lengths: Vec<Formula>,
}

impl From<String> for Axes {
    fn from(text: String) -> Self {
        let named = text.split(", ").filter(|axis| !["...", ""].contains(axis));
        Self { is_batched: text.starts_with("..."), lengths: named.map(formula).collect() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HardCase {
    about: String,
    sizes: BTreeMap<String, usize>,
    /// A formula for some of the arguments, over the ordinary ones.
    change: BTreeMap<String, String>,
    /// The slip to name if this is the first case to fail, and no replay explains it.
    slip: Option<String>,
}

fn formula(text: &str) -> Formula {
    text.parse().expect("the exercises' formulas are tested")
}

impl Files {
    pub fn file_name(&self) -> String {
        format!("{}.py", self.name)
    }

    /// The lines of the function's docstring.
    pub fn task(&self) -> impl Iterator<Item = &'static str> {
        let docstring = self.starter.split("\"\"\"").nth(3).unwrap_or_default().trim_end();
        docstring.lines().map(|line| line.strip_prefix("    ").unwrap_or(line))
    }

    pub fn description(&self) -> Description {
        toml::from_str(self.description).expect("the exercises' files are tested")
    }
}

impl Description {
    /// Its values as a lesson, so that their cells have workings. Each case pins the inputs.
    fn as_lesson(&self, name: &str) -> Exercise {
        let mut inputs = toml::Table::new();
        let names = self.arguments.iter().map(|argument| (&*argument.name, "An argument."));
        for (name, about) in names.chain([(HEAD, "The number of the head, from 0.")]) {
            inputs.insert(name.to_owned(), toml::toml! { value = 1 about = about }.into());
        }
        let (title, values, result) = (&*self.title, self.values.clone(), &*self.returns.name);
        // As extras, the values need not fit the inputs until those are pinned.
        let file = toml::toml! {
            format = 2
            title = title
            inputs = inputs
            extras = values
            steps = [{ stage = "Code", title = title, show = [result] }]
        };
        let source = SourceFile { path: format!("{name}.toml"), text: file.to_string() };
        let lesson = Lesson::parse(name, source).expect("the exercises' values are tested");
        Exercise::new(Arc::new(lesson), &Setup::default()).expect("it has no results to fail")
    }
}
