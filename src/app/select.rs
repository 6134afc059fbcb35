//! Moving the selection among the cells of a step.

use super::action::Action;
use crate::lesson::{Operand, Stepper};
use crate::sheet::Cell;

pub fn first(stepper: &Stepper) -> Option<Cell> {
    Some(stepper.selectable().first()?.cell(0, 0))
}

/// The cell beside the selection, as the matrix is drawn. At an edge, the selection itself.
pub fn neighbour(stepper: &Stepper, direction: &Action) -> Option<Cell> {
    let Some(focus) = stepper.focus.clone() else { return first(stepper) };
    let shown = stepper.selectable().into_iter().find(|shown| shown.name == focus.name);
    let shown = shown.unwrap_or(Operand::new(&focus.name));
    let (row, column) = shown.flipped(focus.row, focus.column);
    let next = match direction {
        Action::Up => shown.cell(row.wrapping_sub(1), column),
        Action::Down => shown.cell(row + 1, column),
        Action::Left => shown.cell(row, column.wrapping_sub(1)),
        _ => shown.cell(row, column + 1),
    };
    Some(if stepper.exercise.sheet.number(&next).is_some() { next } else { focus })
}

/// A cell of the matrix that is `by` along: an operand of the selection, if it holds one.
pub fn in_next_matrix(stepper: &Stepper, by: isize) -> Option<Cell> {
    let Some(focus) = stepper.focus.clone() else { return first(stepper) };
    let shown = stepper.selectable();
    if shown.is_empty() {
        return Some(focus);
    }
    let place = shown.iter().position(|matrix| matrix.name == focus.name).unwrap_or(0);
    let next = &shown[(place as isize + by).rem_euclid(shown.len() as isize) as usize];
    let operands = stepper.exercise.sheet.operands(&focus);
    operands.into_iter().find(|cell| cell.name == next.name).or(Some(next.cell(0, 0)))
}
