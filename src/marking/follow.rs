//! Follow-through: credit for work that is right, given the learner's own earlier answers.

use std::collections::{HashMap, HashSet};

use super::Marker;
use super::diagnosis::Replay;
use super::honest::{Ways, is_near};
use crate::sheet::{Cell, Sheet, slips};

/// The learner's wrong cells that `answer` follows from, if it follows from their answers. There
/// are none if those were all right, and only their rounding has added up.
pub fn followed(
    marker: &Marker,
    cell: &Cell,
    answer: f64,
    earlier: &[(Cell, f64)],
) -> Option<Vec<Cell>> {
    let diagnoser = marker.diagnoser(&cell.name);
    let sheet = &diagnoser.ways.exact;
    let mut typed: HashMap<Cell, f64> = earlier.iter().cloned().collect();
    typed.retain(|other, value| other != cell && sheet.number(other).is_some_and(|n| n != *value));
    if typed.is_empty() {
        return None;
    }
    let own = Ways::new(sheet.with_cells(typed.clone()), &cell.name, marker.digits());
    if !own.accept(cell, answer) {
        return None;
    }
    let mut wrong = used(&own.exact, cell, &typed);
    let idle = wrong.iter().filter(|other| is_idle(marker, other, &typed)).count();
    wrong.retain(|other| !marker.is_right(other, typed[other]));

    // One zero among real numbers may be an honest error.
    let is_earned = match idle {
        0 => true,
        1 => answer != 0.0 && has_work_left(&own.exact, cell),
        _ => false,
    };
    is_earned.then_some(wrong)
}

/// Whether the learner's own earlier answers make `cell` zero, as one large score does to the
/// other weights.
fn follows_as_zero(marker: &Marker, cell: &Cell, typed: &HashMap<Cell, f64>) -> bool {
    let others = typed.iter().filter(|(other, _)| other.name != cell.name);
    let exact = &marker.diagnoser(&cell.name).ways.exact;
    let own = exact.with_cells(others.map(|(other, &value)| (other.clone(), value)));
    own.number(cell).is_some_and(|value| is_near(0.0, value, marker.digits()))
}

/// Whether the learner's wrong `cell` is a zero that nothing explains, or is made only of such.
fn is_idle(marker: &Marker, cell: &Cell, typed: &HashMap<Cell, f64>) -> bool {
    let Some(&answer) = typed.get(cell) else { return false };
    if answer == 0.0 && marker.is_right(cell, 0.0) {
        return false;
    } else if answer == 0.0 && !follows_as_zero(marker, cell, typed) {
        let is_own_habit = |replay: &Replay| {
            let gives_zero = replay
                .matrix
                .cells
                .get((cell.row, cell.column))
                .is_some_and(|&value| is_near(0.0, value, marker.digits()));
            gives_zero && replay.is_own && replay.is_habit && !slips::is_general(&replay.slip.id)
        };
        return !marker.diagnoser(&cell.name).replays().iter().any(is_own_habit);
    }
    let made_of = marker.exercise().sheet.operands(cell);
    !made_of.is_empty() && made_of.iter().all(|operand| is_idle(marker, operand, typed))
}

fn has_work_left(sheet: &Sheet, cell: &Cell) -> bool {
    sheet.operands(cell).iter().filter(|operand| sheet.number(operand) != Some(0.0)).count() > 1
}

/// The typed cells that `cell` is worked out from, directly or through cells that were not typed.
fn used(sheet: &Sheet, cell: &Cell, typed: &HashMap<Cell, f64>) -> Vec<Cell> {
    let mut affected: HashSet<_> = typed.keys().map(|cell| &cell.name).collect();
    for entry in sheet.entries() {
        if entry.needs().iter().any(|need| affected.contains(need)) {
            affected.insert(entry.name());
        }
    }
    let (mut reached, mut seen) = (vec![cell.clone()], HashSet::new());
    let mut next = 0;
    while let Some(current) = reached.get(next) {
        let mut operands = sheet.operands(current);
        operands.retain(|cell| affected.contains(&cell.name) && seen.insert(cell.clone()));
        reached.extend(operands);
        next += 1;
    }
    reached.retain(|cell| typed.contains_key(cell));
    reached
}
