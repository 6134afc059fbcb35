//! Which of a step's cells have been filled in so far.

use super::Step;
use crate::sheet::{Cell, Sheet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reveal {
    /// The cells worked one at a time, in that order.
    pub cells: Vec<Cell>,
    /// Whether all the others were then filled in at once.
    pub has_rest: bool,
    /// What the student predicted.
    pub guess: Option<usize>,
}

impl Reveal {
    pub const ALL: Self = Self { cells: Vec::new(), has_rest: true, guess: None };

    pub fn is_untouched(&self) -> bool {
        self.cells.is_empty() && !self.has_rest
    }

    pub fn hides(&self, step: &Step, cell: &Cell) -> bool {
        !self.has_rest && step.fill.contains(&cell.name) && !self.cells.contains(cell)
    }

    /// The next of the cells worth working.
    pub fn next_chosen(&self, step: &Step, sheet: &Sheet) -> Option<Cell> {
        step.chosen_cells(sheet).into_iter().find(|cell| self.hides(step, cell))
    }

    /// The next cell to fill in: the chosen ones first, and then the others in reading order.
    pub fn next(&self, step: &Step, sheet: &Sheet) -> Option<Cell> {
        if self.has_rest || step.misfit(sheet).is_some() {
            return None;
        }
        let mut cells = step.fill.iter().flat_map(|name| sheet.cells(name));
        self.next_chosen(step, sheet).or_else(|| cells.find(|cell| self.hides(step, cell)))
    }

    pub fn is_complete(&self, step: &Step, sheet: &Sheet) -> bool {
        let is_waiting = step.is_held_back() && !self.has_rest && step.misfit(sheet).is_none();
        !is_waiting && self.next(step, sheet).is_none()
    }
}
