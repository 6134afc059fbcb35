//! Slips of the pen: one sign or one term lost within a single cell's working.

use crate::sheet::{Operator, Work};

/// Every working that is one such slip away from `work`, with the slip's id.
pub fn miscalculations(work: &Work) -> Vec<(&'static str, Work)> {
    let work = work.plain();
    let mut found = one_slip_from(&work);
    if matches!(work, Work::Apply(..)) && work.value() < 0.0 {
        found.push(("sign", Work::apply(Operator::Negate, [work])));
    }
    found.sort_by_key(|&(id, _)| id != "sign");
    found
}

fn one_slip_from(work: &Work) -> Vec<(&'static str, Work)> {
    let (operator, operands) = match work {
        Work::Apply(operator, operands) => (*operator, operands),
        Work::Cell(cell, value) if *value < 0.0 && value.is_finite() => {
            return vec![("sign", Work::Cell(cell.clone(), -value))];
        }
        _ => return Vec::new(),
    };
    let mut found = match operator {
        Operator::Negate => vec![("sign", operands[0].clone())],
        Operator::Subtract => vec![("sign", Work::Apply(Operator::Add, operands.clone()))],
        _ => Vec::new(),
    };
    for (place, operand) in operands.iter().enumerate() {
        let with = |replacement: Option<Work>| {
            let mut operands = operands.clone();
            operands.splice(place..=place, replacement);
            Work::Apply(operator, operands)
        };
        found.extend(one_slip_from(operand).into_iter().map(|(id, new)| (id, with(Some(new)))));
        match (operator, operand) {
            (Operator::Add, Work::Apply(Operator::Multiply, _)) => {
                found.push(("product-missing", with(None)));
            }
            (Operator::Add, Work::Cell(..)) => found.push(("term-missing", with(None))),
            _ => {}
        }
    }
    found
}
