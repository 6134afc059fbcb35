//! A cell's working: a small tree of arithmetic over other cells.

use super::Cell;
use crate::figure;

#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    /// Another cell, and its value.
    Cell(Cell, f64),
    Number(f64),
    Apply(Operator, Vec<Work>),
    /// The one of `options` that `index` points at. A spreadsheet needs them all.
    Chosen {
        index: Box<Work>,
        options: Vec<Work>,
    },
    /// A working, and the words that stand for it: `row 0 of q · column 1 of K.T`.
    Said(String, Box<Work>),
}

/// Arithmetic on single numbers. `Add`, `Min` and `Max` take any number of operands. A comparison
/// gives 1 for true and 0 for false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Remainder,
    Negate,
    Sin,
    Cos,
    Exp,
    Ln,
    Sqrt,
    Abs,
    Round,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

impl Operator {
    pub fn apply(self, operands: &[f64]) -> f64 {
        let x = operands[0];
        let y = operands.get(1).copied().unwrap_or_default();
        // Two routes to one number differ in the last bits, and must still compare as equal.
        let equal = || x == y || (x - y).abs() <= 1e-9 * x.abs().min(y.abs()).max(1.0);
        match self {
            Self::Add => operands.iter().sum(),
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Power => x.powf(y),
            Self::Remainder => x - y * (x / y).floor(),
            Self::Negate => -x,
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Sqrt => x.sqrt(),
            Self::Abs => x.abs(),
            Self::Round => figure::round(x, (y as usize).min(15)),
            Self::Min => operands.iter().copied().fold(x, f64::min),
            Self::Max => operands.iter().copied().fold(x, f64::max),
            Self::Less => f64::from(x < y && !equal()),
            Self::AtMost => f64::from(x < y || equal()),
            Self::Greater => f64::from(x > y && !equal()),
            Self::AtLeast => f64::from(x > y || equal()),
            Self::Equal => f64::from(equal()),
            Self::Unequal => f64::from(!equal()),
        }
    }
}

impl Work {
    pub fn apply(operator: Operator, operands: impl IntoIterator<Item = Self>) -> Self {
        Self::Apply(operator, operands.into_iter().collect())
    }

    pub fn said(self, words: impl Into<String>) -> Self {
        Self::Said(words.into(), Box::new(self))
    }

    pub fn value(&self) -> f64 {
        match self {
            Self::Cell(_, value) | Self::Number(value) => *value,
            Self::Apply(operator, operands) => {
                operator.apply(&operands.iter().map(Self::value).collect::<Vec<_>>())
            }
            Self::Chosen { index, options } => chosen(index, options).value(),
            Self::Said(_, work) => work.value(),
        }
    }

    /// The arithmetic alone: no `Said`, no `Chosen`, and `(a + b) + c` as one sum of three.
    pub fn plain(&self) -> Self {
        match self {
            Self::Cell(..) | Self::Number(_) => self.clone(),
            Self::Apply(operator, operands) => {
                let mut plain: Vec<Self> = operands.iter().map(Self::plain).collect();
                if let (Operator::Add, Self::Apply(Operator::Add, first)) =
                    (operator, &mut plain[0])
                {
                    let first = std::mem::take(first);
                    plain.splice(..1, first);
                }
                match (operator, plain.len()) {
                    (Operator::Add | Operator::Min | Operator::Max, 1) => plain.remove(0),
                    _ => Self::Apply(*operator, plain),
                }
            }
            Self::Chosen { index, options } => chosen(index, options).plain(),
            Self::Said(_, work) => work.plain(),
        }
    }

    /// Calls `visit` for every mention of a cell that the result depends on, in reading order.
    pub fn each_cell(&self, visit: &mut impl FnMut(&Cell)) {
        match self {
            Self::Cell(cell, _) => visit(cell),
            Self::Number(_) => {}
            Self::Apply(_, operands) => operands.iter().for_each(|work| work.each_cell(visit)),
            Self::Chosen { index, options } => {
                chosen(index, options).each_cell(visit);
                index.each_cell(visit);
            }
            Self::Said(_, work) => work.each_cell(visit),
        }
    }

    /// The cells that the result depends on, each once, in reading order.
    pub fn operands(&self) -> Vec<Cell> {
        let mut seen = std::collections::HashSet::new();
        let mut cells = Vec::new();
        self.each_cell(&mut |cell| {
            if seen.insert(cell.clone()) {
                cells.push(cell.clone());
            }
        });
        cells
    }
}

pub(super) fn chosen<'a>(index: &Work, options: &'a [Work]) -> &'a Work {
    &options[(index.value().round() as usize).min(options.len() - 1)]
}
