//! The right arithmetic on the wrong numbers: another line, another matrix, another cell.

use super::misstep::{COMMON, PLAUSIBLE, RARE, UNUSUAL};
use super::misstep::{Misstep, Subject, habit, in_each_place, lapse, pair, with_leaves};
use crate::sheet::{Cell, Entry, Matrix, Name, Operator, Sheet, Work};

/// How far from the right row or column a wrong one is looked for.
const REACH: usize = 12;

/// A cell's working, and the matrices that a learner has in sight while doing it.
pub struct Desk<'a> {
    pub sheet: &'a Sheet,
    pub cell: &'a Cell,
    /// Plain.
    pub work: &'a Work,
    pub in_sight: &'a [Name],
}

/// The cells that a working takes from one matrix.
struct Operand<'a> {
    name: Name,
    matrix: &'a Matrix,
    cells: Vec<Cell>,
}

impl Operand<'_> {
    fn row(&self) -> Option<usize> {
        Some(self.cells[0].row).filter(|&row| self.cells.iter().all(|cell| cell.row == row))
    }

    fn column(&self) -> Option<usize> {
        let column = self.cells[0].column;
        self.cells.iter().all(|cell| cell.column == column).then_some(column)
    }
}

pub(super) fn around(place: usize, count: usize) -> impl Iterator<Item = usize> {
    (place.saturating_sub(REACH)..count.min(place + REACH + 1)).filter(move |&other| other != place)
}

impl Desk<'_> {
    pub(super) fn leaf(&self, name: &Name, row: usize, column: usize) -> Option<Work> {
        let cell = Cell::new(name.clone(), row, column);
        self.sheet.number(&cell).map(|value| Work::Cell(cell, value))
    }

    fn operands(&self) -> Vec<Operand<'_>> {
        let mut operands: Vec<Operand> = Vec::new();
        for cell in self.work.operands() {
            match operands.iter_mut().find(|operand| operand.name == cell.name) {
                Some(operand) => operand.cells.push(cell),
                None => operands.extend(self.sheet.matrix(&cell.name).ok().map(|matrix| Operand {
                    name: cell.name.clone(),
                    matrix,
                    cells: vec![cell],
                })),
            }
        }
        operands
    }

    /// The working with each cell of `from` read at another place, in `to`.
    fn moved(
        &self,
        from: &Name,
        to: &Name,
        place: impl Fn(&Cell) -> (usize, usize),
    ) -> Option<Work> {
        with_leaves(self.work, &mut |leaf| match leaf {
            Work::Cell(cell, _) if cell.name == *from => {
                let (row, column) = place(cell);
                self.leaf(to, row, column)
            }
            _ => Some(leaf.clone()),
        })
    }

    pub(super) fn wrong_operands(&self) -> Vec<Misstep> {
        let mut found = in_each_place(self.work, &|leaf| self.neighbours(leaf));
        let operands = self.operands();
        for operand in &operands {
            found.extend(self.other_lines(operand));
            found.extend(self.misaligned(operand));
        }
        if let [left, right] = &operands[..]
            && left.cells.len() > 1
            && let Some(x) = self.leaf(&left.name, self.cell.row, self.cell.column)
            && let Some(y) =
                self.leaf(&right.name, self.cell.row.min(right.matrix.rows() - 1), self.cell.column)
        {
            let work = pair(&x, Operator::Multiply, &y);
            let words = "Just {} and {} were multiplied, cell by cell.";
            found.push(habit("not-a-dot-product", PLAUSIBLE, words, work).about(&x).about(&y));
        }
        found
    }

    /// One number of several read from the cell beside it, or from the result being written.
    fn neighbours(&self, leaf: &Work) -> Vec<Misstep> {
        let Work::Cell(Cell { name, row, column }, _) = leaf else { return Vec::new() };
        let (row, column) = (*row, *column);
        let beside = [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ];
        let mut others: Vec<Work> =
            beside.iter().filter_map(|&(r, c)| self.leaf(name, r, c)).collect();
        // The two of a pair may be looked for half a row apart.
        let half = self.sheet.matrix(name).map_or(0, |matrix| matrix.columns() / 2);
        if half > 1 && self.work.operands().len() <= 4 {
            others.extend(self.leaf(name, row, (self.cell.column + half) % (2 * half)));
        }
        if row == self.cell.row && column < self.cell.column {
            others.extend(self.leaf(&self.cell.name, row, column));
        }
        let misread = |other: Work| {
            let words = "{} was read in place of {}.";
            lapse("wrong-number", RARE * 2.0, words, other.clone()).about(&other).about(leaf)
        };
        others.into_iter().map(misread).collect()
    }

    fn other_lines(&self, operand: &Operand) -> Vec<Misstep> {
        let (name, (rows, columns)) = (&operand.name, operand.matrix.cells.dim());
        let mut found = Vec::new();
        // A heading such as "3 back" invites counting from the other end.
        let mut labels =
            [&operand.matrix.row_labels, &operand.matrix.column_labels].into_iter().flatten();
        let has_numbered_lines =
            labels.any(|labels| labels[0].starts_with(|c: char| c.is_ascii_digit()));
        let mut push =
            |own: usize, other: usize, count: usize, work: Option<Work>, subjects: [Subject; 2]| {
                let Some(work) = work else { return };
                let misstep = match own.abs_diff(other) {
                    _ if own + other + 1 == count && count > 2 && has_numbered_lines => {
                        let words = "Counting from the other end, {} was used in place of {}.";
                        habit("wrong-line", COMMON, words, work)
                    }
                    1 => lapse("wrong-line", 2.0 * PLAUSIBLE, "{} was used in place of {}.", work),
                    _ => lapse("wrong-line", PLAUSIBLE / 2.0, "{} was used in place of {}.", work),
                };
                found.push(subjects.into_iter().fold(misstep, Misstep::naming));
            };
        if let Some(own) = operand.row() {
            for row in around(own, rows) {
                let work = self.moved(name, name, |cell| (row, cell.column));
                push(own, row, rows, work, [row, own].map(|at| Subject::Row(name.clone(), at)));
            }
        }
        if let Some(own) = operand.column() {
            for column in around(own, columns) {
                let work = self.moved(name, name, |cell| (cell.row, column));
                let subjects = [column, own].map(|at| Subject::Column(name.clone(), at));
                push(own, column, columns, work, subjects);
            }
        }
        if let [cell] = &operand.cells[..] {
            let own = Work::Cell(cell.clone(), 0.0);
            for row in around(cell.row, rows) {
                for column in around(cell.column, columns) {
                    let Some(work) = self.moved(name, name, |_| (row, column)) else { continue };
                    let is_diagonal = row + 1 == cell.row && column + 1 == cell.column;
                    if is_diagonal || matches!(self.work, Work::Cell(..)) {
                        let used = Work::Cell(Cell::new(name.clone(), row, column), 0.0);
                        let words = "{} was read in place of {}.";
                        found.push(
                            lapse("wrong-number", UNUSUAL, words, work).about(&used).about(&own),
                        );
                    }
                }
            }
        }
        found
    }

    /// The right line read the wrong way: across for down, backwards, or out of step.
    fn misaligned(&self, operand: &Operand) -> Vec<Misstep> {
        let (name, count) = (&operand.name, operand.cells.len());
        let mut found = Vec::new();
        let mut push = |id, weight, words, place: &dyn Fn(&Cell) -> (usize, usize)| {
            let misstep = self.moved(name, name, place).map(|work| habit(id, weight, words, work));
            found.extend(misstep.map(|misstep| misstep.naming(Subject::Matrix(name.clone()))));
        };
        let words = "Rows and columns of {} were mixed up.";
        push("transposed", 2.0 * PLAUSIBLE, words, &|cell| (cell.column, cell.row));
        if count < 2 {
            return found;
        }
        let in_order = |cell: &Cell, step: &dyn Fn(usize) -> usize| {
            let place = operand.cells.iter().position(|other| other == cell).unwrap_or_default();
            let other = &operand.cells[step(place) % count];
            (other.row, other.column)
        };
        let words = "The numbers of {} were taken in reverse order.";
        push("misaligned", PLAUSIBLE, words, &|cell| in_order(cell, &|place| count - 1 - place));
        for step in [1, count - 1].into_iter().filter(|_| count > 2) {
            let words = "The numbers of {} were one place out of step.";
            push("misaligned", RARE, words, &|cell| in_order(cell, &|place| place + step));
        }
        for first in (0..count - 1).filter(|_| count > 2) {
            let swapped = |place: usize| match place.checked_sub(first) {
                Some(0) => place + 1,
                Some(1) => first,
                _ => place,
            };
            let words = "Two neighbouring numbers of {} changed places.";
            push("misaligned", RARE, words, &|cell| in_order(cell, &swapped));
        }
        let words = "The wrong block of columns of {} was used.";
        push("wrong-line", PLAUSIBLE, words, &|cell| (cell.row, cell.column + count));
        push("wrong-line", PLAUSIBLE, words, &|cell| (cell.row, cell.column.wrapping_sub(count)));
        found
    }

    /// Another matrix in the place of one operand, or of all of a product's.
    pub(super) fn other_matrices(&self) -> Vec<Misstep> {
        let mut found = Vec::new();
        for operand in self.operands() {
            let (name, own) = (&operand.name, operand.matrix);
            for other in
                self.in_sight.iter().filter(|other| *other != name && **other != self.cell.name)
            {
                let Ok(matrix) = self.sheet.matrix(other) else { continue };
                let is_alike = matrix.cells.dim() == own.cells.dim();
                let weight = match (self.are_akin(name, other), is_alike) {
                    (true, true) => 1.5 * PLAUSIBLE,
                    (true, false) => PLAUSIBLE / 2.0,
                    (false, true) => UNUSUAL,
                    (false, false) if matrix.columns() == own.columns() => RARE,
                    (false, false) => continue,
                };
                let in_place = self.moved(name, other, |cell| (cell.row, cell.column));
                if let Some(work) = in_place.filter(|_| own.rows() > 1 || matrix.rows() == 1) {
                    let misstep =
                        habit("wrong-matrix", weight, "{} was used in place of {}.", work);
                    let names = [other, name].map(|name| Subject::Matrix(name.clone()));
                    found.push(names.into_iter().fold(misstep, Misstep::naming));
                } else if own.rows() == 1 && matrix.columns() == own.columns() {
                    // A lone row may be taken for any row of another matrix.
                    for row in 0..matrix.rows().min(REACH) {
                        let Some(work) = self.moved(name, other, |cell| (row, cell.column)) else {
                            continue;
                        };
                        let is_natural = row + 1 == matrix.rows() || row == self.cell.column;
                        let weight = if is_natural { weight } else { weight / 4.0 };
                        let misstep =
                            habit("wrong-matrix", weight, "{} was used in place of {}.", work);
                        let misstep = misstep.naming(Subject::Row(other.clone(), row));
                        found.push(misstep.naming(Subject::Matrix(name.clone())));
                    }
                }
            }
        }
        found
    }

    /// Whether two matrices are easily confused: by their names, or as stages of one thing.
    pub(super) fn are_akin(&self, a: &Name, b: &Name) -> bool {
        let needs = |name: &Name| self.sheet.entry(name).map_or(&[][..], Entry::needs);
        let initial = |name: &Name| name.chars().next().map(|letter| letter.to_ascii_lowercase());
        let follows = |later: &Name, earlier: &Name| {
            needs(later).iter().any(|need| need == earlier || needs(need).contains(earlier))
        };
        let is_sibling = needs(a).iter().any(|need| needs(b).contains(need));
        initial(a) == initial(b) || is_sibling || follows(a, b) || follows(b, a)
    }
}
