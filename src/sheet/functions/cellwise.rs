//! Arithmetic on every cell alike. A row, a column or a number repeats to fit, as in NumPy.

use ndarray::{Array2, Zip};

use super::Notation::{Before, Between};
use super::{Function, Kind, Outcome, function, scalar, shorthand};
use crate::compute;
use crate::sheet::node::Node;
use crate::sheet::{Labels, Matrix, Operator, Value, Work};

const fn one(name: &'static str, operator: Operator) -> Function {
    function(name, &["x"], Kind::Cellwise(operator))
}

const fn two(name: &'static str, operator: Operator) -> Function {
    function(name, &["x", "y"], Kind::Cellwise(operator))
}

pub(super) const TABLE: &[Function] = &[
    two("or", Operator::Max).written(Between(1)),
    two("and", Operator::Min).written(Between(2)),
    shorthand("not", &["x"], "x == 0").written(Before(3)),
    two("<", Operator::Less).written(Between(4)),
    two("<=", Operator::AtMost).written(Between(4)),
    two(">", Operator::Greater).written(Between(4)),
    two(">=", Operator::AtLeast).written(Between(4)),
    two("==", Operator::Equal).written(Between(4)),
    two("!=", Operator::Unequal).written(Between(4)),
    two("+", Operator::Add).written(Between(5)),
    two("-", Operator::Subtract).written(Between(5)),
    two("*", Operator::Multiply).written(Between(6)),
    two("/", Operator::Divide).written(Between(6)),
    two("%", Operator::Remainder).written(Between(6)),
    one("negate", Operator::Negate).written(Before(7)),
    two("^", Operator::Power).written(Between(8)),
    one("sin", Operator::Sin),
    one("cos", Operator::Cos),
    one("exp", Operator::Exp),
    one("ln", Operator::Ln),
    one("sqrt", Operator::Sqrt),
    one("abs", Operator::Abs),
    two("min", Operator::Min),
    two("max", Operator::Max),
    function("round", &["x", "digits"], Kind::Cellwise(Operator::Round)),
    shorthand("clip", &["x", "low", "high"], "min(max(x, low), high)"),
    function("pi", &[], Kind::Fact(|_| scalar(std::f64::consts::PI))),
    function("relu", &["x"], Kind::Local(relu, relu_work)),
    function("sincos", &["angle", "which"], Kind::Local(sincos, sincos_work)),
];

pub(super) fn value(operator: Operator, arguments: &[Node]) -> Outcome<Value> {
    match arguments {
        [x, y] => combine(x, y, |x, y| operator.apply(&[x, y])),
        _ => {
            let x = arguments[0].matrix()?;
            Ok(Value::Matrix(x.with_cells(x.cells.mapv(|x| operator.apply(&[x])))))
        }
    }
}

fn combine(x: &Node, y: &Node, operation: impl Fn(f64, f64) -> f64) -> Outcome<Value> {
    let (left, right) = (x.matrix()?, y.matrix()?);
    let shape = (left.rows().max(right.rows()), left.columns().max(right.columns()));
    let (Some(xs), Some(ys)) = (left.cells.broadcast(shape), right.cells.broadcast(shape)) else {
        let (x, y, left, right) = (x.title(), y.title(), left.shape(), right.shape());
        return Err(format!("{x} is {left} and {y} is {right}, but they must have one shape"));
    };
    let cells: Array2<f64> = Zip::from(xs).and(ys).map_collect(|&x, &y| operation(x, y));

    // The first operand of full size gives its labels; a row and a column give one set each.
    let full = [left, right].into_iter().find(|m| m.cells.dim() == shape && !m.is_scalar());
    let labels = |length: usize, of: fn(&Matrix) -> &Labels| match full {
        Some(matrix) => of(matrix).clone(),
        None => [left, right].into_iter().find_map(|m| of(m).clone().filter(|l| l.len() == length)),
    };
    let (rows, columns) =
        (labels(shape.0, |m| &m.row_labels), labels(shape.1, |m| &m.column_labels));
    Ok(Value::Matrix(Matrix::new(cells).labelled(rows, columns)))
}

fn relu(arguments: &[Node]) -> Outcome<Value> {
    let x = arguments[0].matrix()?;
    Ok(Value::Matrix(x.with_cells(compute::relu(x.view()))))
}

fn relu_work(arguments: &[Node], row: usize, column: usize) -> Work {
    Work::apply(Operator::Max, [Work::Number(0.0), arguments[0].work(row, column)])
}

fn wave(which: f64) -> Operator {
    if which == 0.0 { Operator::Sin } else { Operator::Cos }
}

fn sincos(arguments: &[Node]) -> Outcome<Value> {
    combine(&arguments[0], &arguments[1], |angle, which| wave(which).apply(&[angle]))
}

fn sincos_work(arguments: &[Node], row: usize, column: usize) -> Work {
    let which = arguments[1].work(row, column).value();
    Work::apply(wave(which), [arguments[0].work(row, column)])
}
