//! Everything that a formula can call. An operation is one entry in one of the tables below: its
//! notation, its value, and the working of a cell.

mod attention;
mod cellwise;
mod rearrange;
mod totals;
mod words;

pub use words::MAX_WORDS;

use super::node::Node;
use super::{Operator, Value, Work};

/// The most rows or columns that a formula may produce: room for the largest input twice over,
/// as memory and segment, and for the shift's padding.
pub const COMPUTED_SIDE: usize = 2049;

/// A value, or why there is none.
pub type Outcome<T> = Result<T, String>;

type ValueFn = fn(&[Node]) -> Outcome<Value>;
type WorkFn = fn(&[Node], usize, usize) -> Work;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// A last parameter of `...` repeats the one before it.
    pub parameters: &'static [&'static str],
    pub notation: Notation,
    pub(super) kind: Kind,
}

/// Where the name stands among the arguments. A higher number binds more strongly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Call,
    Between(u8),
    Before(u8),
    After,
    Range,
}

#[derive(Debug)]
pub(super) enum Kind {
    /// The same arithmetic in every cell.
    Cellwise(Operator),
    /// Facts about shapes and words, with no arithmetic to show.
    Fact(ValueFn),
    /// Each cell comes from one cell of each argument, at most.
    Local(ValueFn, WorkFn),
    /// Each cell comes from several cells of one argument, so nesting would multiply the working.
    Total(ValueFn, WorkFn),
    /// One kernel, whose working goes through named parts. The parts and the whole are formulas
    /// over the parameters and the earlier parts. With no kernel it is shorthand for the whole.
    Compound {
        kernel: Option<ValueFn>,
        /// Each has a name, a formula and a meaning.
        parts: &'static [[&'static str; 3]],
        whole: &'static str,
    },
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    [cellwise::TABLE, rearrange::TABLE, totals::TABLE, attention::TABLE, words::TABLE]
        .into_iter()
        .flatten()
}

pub fn find(name: &str) -> Option<&'static Function> {
    all().find(|function| function.name == name)
}

/// What the part of a compound operation called `name`, such as `exp`, holds.
pub fn meaning_of_part(name: &str) -> Option<&'static str> {
    let parts = all().flat_map(|function| match function.kind {
        Kind::Compound { parts, .. } => parts,
        _ => &[],
    });
    parts.copied().find(|[part, ..]| *part == name).map(|[.., meaning]| meaning)
}

const fn function(name: &'static str, parameters: &'static [&'static str], kind: Kind) -> Function {
    Function { name, parameters, notation: Notation::Call, kind }
}

const fn shorthand(
    name: &'static str,
    parameters: &'static [&'static str],
    whole: &'static str,
) -> Function {
    function(name, parameters, Kind::Compound { kernel: None, parts: &[], whole })
}

impl Function {
    const fn written(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    pub fn takes(&self, count: usize) -> bool {
        match self.parameters {
            [required @ .., "..."] => count >= required.len(),
            parameters => count == parameters.len(),
        }
    }

    pub(super) fn value(&self, arguments: &[Node]) -> Outcome<Value> {
        match self.kind {
            Kind::Cellwise(operator) => cellwise::value(operator, arguments),
            Kind::Fact(value)
            | Kind::Local(value, _)
            | Kind::Total(value, _)
            | Kind::Compound { kernel: Some(value), .. } => value(arguments),
            Kind::Compound { kernel: None, .. } => Err(format!("{} was not expanded", self.name)),
        }
    }

    pub(super) fn work(&self, arguments: &[Node], row: usize, column: usize) -> Option<Work> {
        match self.kind {
            Kind::Cellwise(operator) => {
                Some(Work::apply(operator, arguments.iter().map(|a| a.work(row, column))))
            }
            Kind::Local(_, work) | Kind::Total(_, work) => Some(work(arguments, row, column)),
            Kind::Fact(_) | Kind::Compound { .. } => None,
        }
    }
}

/// The shape, if a result may have it. Call this before making a matrix that could be larger
/// than its arguments.
fn allowed(rows: usize, columns: usize) -> Outcome<(usize, usize)> {
    if rows == 0 || columns == 0 {
        Err(format!("the result would be empty ({rows}×{columns})"))
    } else if rows.max(columns) > COMPUTED_SIDE {
        Err(format!(
            "the result would be {rows}×{columns}, past the limit of {COMPUTED_SIDE} rows or columns"
        ))
    } else {
        Ok((rows, columns))
    }
}

fn scalar(number: impl Into<f64>) -> Outcome<Value> {
    Ok(Value::Matrix(super::Matrix::scalar(number.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUIDE: &str = include_str!("../../docs/writing-lessons.md");

    /// How the guide must write a function.
    fn usage(function: &Function) -> String {
        match (function.notation, function.name) {
            (Notation::Call, name) => format!("{name}({})", function.parameters.join(", ")),
            (Notation::Between(_), sign) => format!("x {sign} y"),
            (Notation::Before(_), "negate") => "-x".to_owned(),
            (Notation::Before(_), word) => format!("{word} x"),
            (Notation::After, "[]") => "x[row, column]".to_owned(),
            (Notation::After, ending) => format!("x{ending}"),
            (Notation::Range, sign) => function.parameters.join(sign),
        }
    }

    #[test]
    fn the_guide_has_every_function_with_its_parameters_and_parts() {
        let (_, reference) = GUIDE.split_once("## Formulas").unwrap();
        let mut wanted: Vec<String> = all().map(usage).collect();
        for function in all() {
            if let Kind::Compound { parts, .. } = function.kind {
                wanted.extend(parts.iter().map(|[part, ..]| format!(".{part}")));
            }
        }
        wanted.retain(|usage| !reference.contains(&format!("`{usage}`")));
        assert!(wanted.is_empty(), "docs/writing-lessons.md lacks {wanted:?}");
    }
}
