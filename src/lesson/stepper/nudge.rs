//! Moving one number a little, to see what moves with it.

use anyhow::{Context, Result};

use super::Stepper;
use crate::figure;
use crate::lesson::Role;
use crate::sheet::{Cell, Name, Sheet};

/// What a nudge did.
pub struct Nudge {
    pub cell: Cell,
    pub before: Sheet,
    /// The row to watch: of the weights if they moved, or else of the last result that did.
    pub watched: Option<(Name, usize)>,
}

impl Stepper {
    /// Adds `direction` to a number among whole ones, and a tenth of it to any other.
    pub fn nudge(&mut self, cell: &Cell, direction: f64) -> Result<Nudge> {
        let before = self.exercise.sheet.clone();
        let old = before.number(cell).filter(|old| old.is_finite());
        let old = old.context("a masked cell stays masked")?;
        let is_whole = self.baseline.matrix(&cell.name).is_ok_and(|matrix| matrix.decimals(1) == 0);
        let new = old + direction * if is_whole { 1.0 } else { 0.1 };
        // So that a nudge up and a nudge down leave the cell as it was, and not pinned.
        let start = self.baseline.number(cell).filter(|start| (start - new).abs() < 1e-9);
        let mut pin = before.entry(&cell.name).map(|entry| entry.pin.clone()).unwrap_or_default();
        pin.cells.remove(&(cell.row, cell.column));
        let mut sheet = before.with_pins([(cell.name.clone(), pin)]);
        if start.is_none() || sheet.number(cell) != start {
            sheet = before.with_cells([(cell.clone(), start.unwrap_or(figure::round(new, 12)))]);
        }
        self.edit(self.exercise.with_sheet(sheet)?);
        Ok(Nudge { cell: cell.clone(), watched: self.most_telling(&before, cell), before })
    }

    fn most_telling(&self, before: &Sheet, nudged: &Cell) -> Option<(Name, usize)> {
        let (sheet, lesson) = (&self.exercise.sheet, &self.exercise.lesson);
        let results = lesson.values.iter().filter(|about| about.role == Role::Result);
        let results: Vec<Name> = results.map(|about| about.name.clone()).collect();
        let shown = self.step().names();
        let weights = shown
            .iter()
            .chain(&results)
            .filter(|name| sheet.entry(name).is_some_and(|entry| entry.is_weights()));
        // A challenge shows just what its goal is about.
        let goal = shown.iter().filter(|_| self.step().challenge.is_some()).rev();
        let goal = goal.filter(|name| sheet.matrix(name).is_ok_and(|matrix| matrix.rows() == 1));
        let mut candidates =
            goal.chain(weights).chain(results.iter().rev()).chain(shown.iter().rev());
        candidates.find_map(|name| {
            let (new, old) = (&sheet.matrix(name).ok()?.cells, &before.matrix(name).ok()?.cells);
            let moves = (new.dim() == old.dim()).then(|| new - old)?;
            // A masked cell less itself is not a number, and `max` passes over that.
            let rows =
                moves.rows().into_iter().map(|row| row.fold(0.0, |most, x| x.abs().max(most)));
            let (row, most) = rows.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
            (most > 1e-12 && *name != nudged.name).then(|| (name.clone(), row))
        })
    }
}
