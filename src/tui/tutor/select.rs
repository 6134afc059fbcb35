//! Moving the selection among the cells of a step.

use super::Tutor;
use crate::lesson::Operand;
use crate::sheet::Cell;
use crate::tui::screen::Action;

impl Tutor {
    /// The matrices on screen, each once, the way round that they are first shown.
    pub(super) fn targets(&self) -> Vec<Operand> {
        let (step, sheet) = (self.step(), &self.exercise.sheet);
        let mut targets: Vec<Operand> = Vec::new();
        for operand in step.panels.iter().flat_map(|panel| panel.selectable(sheet)) {
            if sheet.matrix(&operand.name).is_ok() && targets.iter().all(|t| t.name != operand.name)
            {
                targets.push(operand);
            }
        }
        if step.misfit(sheet).is_some() { Vec::new() } else { targets }
    }

    /// The cell that a key is about: the traced one, the selected one, or the first on screen.
    pub(super) fn subject(&mut self) -> Option<Cell> {
        if let Some(trace) = &self.trace {
            return Some(trace.cell().clone());
        }
        self.focus = self.focus.take().or_else(|| Some(self.targets().first()?.cell(0, 0)));
        self.focus.clone()
    }

    pub(super) fn move_focus(&mut self, direction: &Action) {
        let Some(focus) = self.focus.clone() else { return drop(self.subject()) };
        let shown = self.targets().into_iter().find(|target| target.name == focus.name);
        let shown = shown.unwrap_or(Operand::new(&focus.name));
        let (row, column) = shown.flipped(focus.row, focus.column);
        let next = match direction {
            Action::Up => shown.cell(row.wrapping_sub(1), column),
            Action::Down => shown.cell(row + 1, column),
            Action::Left => shown.cell(row, column.wrapping_sub(1)),
            _ => shown.cell(row, column + 1),
        };
        if self.exercise.sheet.number(&next).is_some() {
            self.focus = Some(next);
        }
    }

    /// Goes `by` matrices along, to an operand of the selection if that matrix holds one.
    pub(super) fn change_matrix(&mut self, by: isize) {
        let (targets, Some(focus)) = (self.targets(), self.focus.clone()) else {
            return drop(self.subject());
        };
        let place = targets.iter().position(|target| target.name == focus.name).unwrap_or(0);
        let Some(next) =
            targets.get((place as isize + by).rem_euclid(targets.len().max(1) as isize) as usize)
        else {
            return;
        };
        let operands = self.exercise.sheet.operands(&focus);
        self.focus =
            operands.into_iter().find(|cell| cell.name == next.name).or(Some(next.cell(0, 0)));
    }
}
