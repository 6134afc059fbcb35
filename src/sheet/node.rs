//! An evaluated formula. Each node keeps its value, so any cell's working can be built on demand.

use std::sync::Arc;

use super::functions::{Function, Outcome};
use super::{Cell, Error, Formula, Matrix, Name, Value, Work};
use crate::figure;

/// The most cells that one sheet may compute. Eight bytes of a word or a label count as a cell.
pub const SHEET_CELLS: usize = 40_000_000;

/// Most of a cell's time goes to getting its memory. These take as long as one cell.
const READS_PER_CELL: usize = 16;
const MULTIPLICATIONS_PER_CELL: usize = 400;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Literal,
    Named(Name),
    Call(&'static Function, Arc<[Node]>),
}

/// Evaluates formulas, and counts the cells that they cost.
pub struct Evaluator<'a> {
    pub look_up: &'a dyn Fn(&str) -> Result<Value, Error>,
    pub spent: usize,
    /// On paper a row that rounding has ruined, say by a sum of 0.00, spoils no other row.
    pub is_on_paper: bool,
}

impl Evaluator<'_> {
    pub fn evaluate(&mut self, formula: &Formula) -> Result<Node, Error> {
        let (value, origin) = match formula {
            Formula::Number(number) => (Value::Matrix(Matrix::scalar(*number)), Origin::Literal),
            Formula::Word(word) => (Value::Word(word.clone()), Origin::Literal),
            Formula::Name(name) => ((self.look_up)(name)?, Origin::Named(name.clone())),
            Formula::Call(function, arguments) => {
                let arguments: Arc<[Node]> =
                    arguments.iter().map(|a| self.evaluate(a)).collect::<Result<_, _>>()?;
                let value = self.call(function, &arguments);
                let value = value.map_err(|cause| Error::new(format!("in {formula}, {cause}")))?;
                (value, Origin::Call(function, arguments))
            }
        };
        self.spend(value.text_lengths().sum::<usize>() / 8).map_err(Error::new)?;
        Ok(Node { value, origin })
    }

    fn call(&mut self, function: &Function, arguments: &[Node]) -> Outcome<Value> {
        let matrices = || arguments.iter().filter_map(|argument| argument.value.matrix());
        self.spend(matrices().map(|matrix| matrix.cells.len()).sum::<usize>() / READS_PER_CELL)?;
        if let ("@", [left, right]) = (function.name, &matrices().collect::<Vec<_>>()[..]) {
            self.spend(left.cells.len() * right.columns() / MULTIPLICATIONS_PER_CELL)?;
        }
        let value = function.value(arguments)?;
        let Value::Matrix(matrix) = &value else { return Ok(value) };
        self.spend(weight(function) * matrix.cells.len())?;

        if self.is_on_paper || matrix.cells.fold(true, |all, cell| all & cell.is_finite()) {
            return Ok(value);
        }
        let is_masked = |cell: &f64| *cell == f64::NEG_INFINITY;
        let may_mask = function.name == "mask" || matrices().any(|m| m.cells.iter().any(is_masked));
        let is_bad = |cell: &f64| !(cell.is_finite() || may_mask && is_masked(cell));
        match matrix.cells.indexed_iter().find(|(_, cell)| is_bad(cell)) {
            None => Ok(value),
            Some(((row, column), _)) => Err(format!(
                "cell [{row},{column}] has no finite value: it overflows 1e308, divides by zero, \
                 or takes the root or logarithm of too low a number. Use other numbers"
            )),
        }
    }

    pub fn spend(&mut self, cells: usize) -> Outcome<()> {
        self.spent += cells;
        if self.spent > SHEET_CELLS {
            let millions = SHEET_CELLS / 1_000_000;
            return Err(format!(
                "the sheet passes its limit of {millions} million computed cells; use smaller matrices"
            ));
        }
        Ok(())
    }
}

/// How many times each cell that `function` gives is counted.
fn weight(function: &Function) -> usize {
    match function.name {
        // It shares its operand's cells.
        ".T" => 0,
        "^" | "%" | "exp" | "ln" | "sin" | "cos" | "round" | "sincos" | "sinusoids" => 2,
        _ => 1,
    }
}

impl Node {
    /// The working of one of this node's cells. An axis of length 1 repeats, as in NumPy.
    pub fn work(&self, row: usize, column: usize) -> Work {
        let Value::Matrix(matrix) = &self.value else { return Work::Number(0.0) };
        let (row, column) = (row.min(matrix.rows() - 1), column.min(matrix.columns() - 1));
        let value = matrix.cells[[row, column]];
        match &self.origin {
            Origin::Literal => Work::Number(value),
            Origin::Named(name) => {
                let work = Work::Cell(Cell::new(name.clone(), row, column), value);
                if matrix.is_scalar() { work.said(&**name) } else { work }
            }
            Origin::Call(function, arguments) => {
                function.work(arguments, row, column).unwrap_or(Work::Number(value))
            }
        }
    }

    /// How to speak of this operand.
    pub fn title(&self) -> String {
        match &self.origin {
            Origin::Named(name) => name.to_string(),
            _ => self.formula().to_string(),
        }
    }

    /// [`Self::title`], bracketed if it is several words.
    pub fn short_title(&self) -> String {
        let title = self.title();
        if title.contains(' ') && !title.ends_with([')', ']', 'T']) {
            format!("({title})")
        } else {
            title
        }
    }

    fn formula(&self) -> Formula {
        match (&self.origin, &self.value) {
            (Origin::Named(name), _) => Formula::Name(name.clone()),
            (Origin::Call(function, arguments), _) => {
                Formula::Call(function, arguments.iter().map(Self::formula).collect())
            }
            (Origin::Literal, Value::Word(word)) => Formula::Word(word.clone()),
            (Origin::Literal, Value::Matrix(matrix)) => Formula::Number(matrix.cells[[0, 0]]),
        }
    }

    /// Rows and columns. A word counts as one cell.
    pub fn size(&self) -> (usize, usize) {
        self.value.matrix().map_or((1, 1), |matrix| matrix.cells.dim())
    }

    pub fn matrix(&self) -> Outcome<&Matrix> {
        self.value.matrix().ok_or_else(|| format!("{} must be numbers, not a word", self.title()))
    }

    pub fn word(&self) -> Outcome<&str> {
        match &self.value {
            Value::Word(word) => Ok(word),
            Value::Matrix(_) => Err(format!("{} must be a word, not numbers", self.title())),
        }
    }

    pub fn number(&self) -> Outcome<f64> {
        match self.matrix()? {
            matrix if matrix.is_scalar() => Ok(matrix.cells[[0, 0]]),
            matrix => Err(format!("{} must be one number, not {}", self.title(), matrix.shape())),
        }
    }

    /// A whole number, 0 or more.
    pub fn count(&self) -> Outcome<usize> {
        match self.number()? {
            number if (0.0..=1e9).contains(&number) && figure::is_whole(number) => {
                Ok(number.round() as usize)
            }
            number => {
                Err(format!("{} must be a whole number from 0 up, not {number}", self.title()))
            }
        }
    }

    /// The cells in reading order, as indices below `length`.
    pub fn indices(&self, length: usize) -> Outcome<Vec<usize>> {
        let index = |&cell: &f64| {
            if figure::is_whole(cell) && (0.0..length as f64).contains(&cell.round()) {
                return Ok(cell.round() as usize);
            }
            let (title, last) = (self.title(), length - 1);
            Err(format!("{title} holds {cell}, where a whole number from 0 to {last} is expected"))
        };
        self.matrix()?.cells.iter().map(index).collect()
    }
}
