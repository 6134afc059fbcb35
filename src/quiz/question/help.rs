//! What helps with a number that is to be typed: its precision, its operands, and hints.

use super::cells::described;
use super::{Question, words};
use crate::figure;
use crate::lesson::{Exercise, Wording};
use crate::sheet::Cell;
use crate::spelling::counted;

/// Each hint goes further than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    #[default]
    None,
    Formula,
    Operands,
    Figures,
}

impl Question {
    pub fn precision(&self) -> String {
        let digits = self.exercise().digits;
        let (decimals, tolerance) =
            (counted(digits, "decimal"), figure::fixed(self.marker.tolerance(), digits));
        format!("To {decimals}, within ±{tolerance}. You may type a calculation, like 2*exp(1).")
    }

    /// The hints that help with `cell`, in order.
    pub fn hints(&self, cell: &Cell) -> Vec<(Hint, Wording)> {
        let (sheet, digits) = (&self.exercise().sheet, self.exercise().digits);
        let (Some(work), Some(arithmetic)) = (sheet.work(cell), sheet.arithmetic(cell, digits))
        else {
            return Vec::new();
        };
        let title = sheet.title(cell);
        let formula = Some(format!("`{title}` = `{}`", arithmetic.rule));
        let operands =
            described(sheet, &work.operands()).map(|operands| format!("Use {operands}."));
        // For a cell that is only copied or masked, the figures would be the answer.
        let figures = match &arithmetic.lines[..] {
            [first, _, ..] => Some(format!("`{title}` {} {}", first.sign(), first.text())),
            _ => None,
        };
        let hints =
            [(Hint::Formula, formula), (Hint::Operands, operands), (Hint::Figures, figures)];
        hints.into_iter().filter_map(|(hint, text)| Some((hint, words(&text?)))).collect()
    }

    /// The numbers that the cell is made from, a line for each matrix.
    pub fn operands(&self) -> Vec<Wording> {
        let exercise = self.exercise();
        figures_of(
            exercise,
            self.cell.iter().flat_map(|cell| exercise.sheet.operands(cell)).collect(),
        )
    }
}

/// `row 0 of q: 1  -1  1  0`, a line for each matrix that `cells` are in.
pub fn figures_of(exercise: &Exercise, mut cells: Vec<Cell>) -> Vec<Wording> {
    cells.sort();
    let line = |cells: &[Cell]| {
        let each = || cells.iter().map(|cell| format!("`{cell}`")).collect::<Vec<_>>().join(", ");
        let figures: Vec<String> = cells.iter().filter_map(|cell| exercise.figure(cell)).collect();
        let place = described(&exercise.sheet, cells).unwrap_or_else(each);
        words(&format!("{place}: {}", figures.join("  ")))
    };
    cells.chunk_by(|a, b| a.name == b.name).map(line).collect()
}
