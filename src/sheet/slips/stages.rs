//! The right working of something else: another cell, a stage too many, another constant.

use super::misstep::{COMMON, PLAUSIBLE, RARE, UNUSUAL};
use super::misstep::{Misstep, Subject, habit, in_each_place, lapse, pair};
use super::operands::{Desk, around};
use crate::sheet::Operator::{Add, Divide, Max, Multiply};
use crate::sheet::Work::{self, Number};
use crate::sheet::{Cell, Entry, Name};

impl Desk<'_> {
    /// The answer to a question that was not asked.
    pub(super) fn other_cells(&self) -> Vec<Misstep> {
        let Cell { name, row, column } = self.cell.clone();
        let Ok(matrix) = self.sheet.matrix(&name) else { return Vec::new() };
        let (asked, mut found) = (Work::Cell(self.cell.clone(), 0.0), Vec::new());
        let mut push = |id, weight, words, name: &Name, row: usize, column: usize| {
            let Some(leaf @ Work::Cell(cell, _)) = &self.leaf(name, row, column) else { return };
            let work = self.sheet.work(cell).map_or(leaf.clone(), |work| work.plain());
            found.push(habit(id, weight, words, work).about(leaf).about(&asked));
        };
        let words = "Row and column changed places: this is {}, not {}.";
        push("wrong-cell", PLAUSIBLE, words, &name, column, row);
        let words = "Rows and columns were counted from 1: this is {}, not {}.";
        push("wrong-cell", PLAUSIBLE, words, &name, row.wrapping_sub(1), column.wrapping_sub(1));
        let words = "This is the working of {}, not of {}.";
        for other in around(row, matrix.rows()) {
            push("wrong-cell", UNUSUAL, words, &name, other, column);
        }
        for other in around(column, matrix.columns()) {
            push("wrong-cell", UNUSUAL, words, &name, row, other);
        }
        let sources = self.sheet.sources([&name]);
        for other in self.in_sight.iter().filter(|other| **other != name) {
            if !self.sheet.matrix(other).is_ok_and(|m| m.cells.dim() == matrix.cells.dim()) {
                continue;
            }
            let weight = if self.are_akin(&name, other) { PLAUSIBLE } else { RARE };
            match sources.contains(other) {
                true => push(
                    "step-missing",
                    weight,
                    "This is {}, which is only on the way to {}.",
                    other,
                    row,
                    column,
                ),
                false => push("wrong-cell", weight, words, other, row, column),
            }
        }
        found
    }

    /// A term, a factor or a function that belongs to another stage.
    pub(super) fn extra_steps(&self) -> Vec<Misstep> {
        let Ok(own) = self.sheet.matrix(&self.cell.name) else { return Vec::new() };
        let added = |weight, words, work| habit("step-added", weight, words, work);
        let cut = pair(&Number(0.0), Max, self.work);
        let mut found = vec![added(UNUSUAL, "The negative result was turned into 0.", cut)];
        for name in self.in_sight.iter().filter(|name| **name != self.cell.name) {
            let Ok(matrix) = self.sheet.matrix(name) else { continue };
            let row = if matrix.rows() == 1 { 0 } else { self.cell.row };
            let column = if matrix.is_scalar() { 0 } else { self.cell.column };
            let Some(extra) = self.leaf(name, row, column) else { continue };
            if self.sheet.entry(name).is_some_and(Entry::is_setting) {
                let words = "It was multiplied by {}, which does not belong here.";
                found
                    .push(added(PLAUSIBLE, words, pair(self.work, Multiply, &extra)).about(&extra));
                let words = "It was divided by {}, which does not belong here.";
                found.push(added(RARE, words, pair(self.work, Divide, &extra)).about(&extra));
            } else if matrix.columns() == own.columns() && [1, own.rows()].contains(&matrix.rows())
            {
                let weight = match self.are_akin(&self.cell.name, name) {
                    true => PLAUSIBLE,
                    false => RARE,
                };
                let words = "{} was added in, which does not belong here.";
                found.push(added(weight, words, pair(self.work, Add, &extra)).about(&extra));
            } else if matrix.columns() == 1 && matrix.rows() == own.rows() {
                let Some(total) = self.leaf(name, row, 0) else { continue };
                let words = "It was divided by {}, which does not belong here.";
                found.push(added(RARE, words, pair(self.work, Divide, &total)).about(&total));
            }
        }
        found
    }

    /// A count that is off, or a setting such as the scale made from another size.
    pub(super) fn other_constants(&self) -> Vec<Misstep> {
        let mut sizes: Vec<usize> = vec![2];
        for matrix in self.in_sight.iter().filter_map(|name| self.sheet.matrix(name).ok()) {
            sizes.extend([matrix.rows(), matrix.columns()]);
        }
        if let Ok(own) = self.sheet.matrix(&self.cell.name) {
            sizes.push(own.cells.len());
        }
        sizes.sort_unstable();
        sizes.dedup();
        let sizes = || sizes.iter().filter(|&&size| size > 1).map(|&size| size as f64);
        in_each_place(self.work, &|leaf| {
            let value = leaf.value();
            let mut near: Vec<(f64, f64)> = Vec::new();
            match leaf {
                Work::Cell(cell, _)
                    if self.sheet.entry(&cell.name).is_some_and(Entry::is_setting) =>
                {
                    near.extend([10.0, 0.1, 0.01].map(|factor| (UNUSUAL, value * factor)));
                    near.extend([2.0, 0.5].map(|factor| (RARE, value * factor)));
                    if value.abs() < 1.0 {
                        near.extend(sizes().map(|size| (UNUSUAL, size.sqrt().recip())));
                        near.extend(sizes().map(|size| (RARE, size.recip())));
                        near.extend([(UNUSUAL, value.sqrt()), (RARE, 1.0 - value)]);
                    }
                }
                Number(_) if value.fract() == 0.0 => {
                    near.extend([1.0, -1.0].map(|step| (UNUSUAL, value + step)));
                    near.extend([2.0, 0.5].map(|factor| (UNUSUAL, value * factor)));
                    near.extend(sizes().map(|size| (UNUSUAL / 2.0, size)));
                }
                Number(_) if value.is_finite() => {
                    near.extend([1e2, 1e3, 1e4, 1e5].map(|factor| (RARE, value * factor)));
                }
                _ => {}
            }
            let misstep = |(weight, new): (f64, f64)| {
                let words = "{} was used in place of {}.";
                let misstep = habit("wrong-constant", weight, words, Number(new));
                misstep.naming(Subject::Figure(new)).about(leaf)
            };
            near.into_iter().filter(|&(_, new)| new != value).map(misstep).collect()
        })
    }

    /// A cell that is masked, where it should not be.
    pub(super) fn masked(&self) -> Misstep {
        let words = "This cell was masked, though it may be seen.";
        lapse("mask-added", COMMON, words, Number(f64::NEG_INFINITY))
    }
}
