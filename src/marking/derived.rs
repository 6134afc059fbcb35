//! The general slips that give an answer: in the cell's own working, or in the stages just before.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::evidence::{Explanation, fit};
use super::honest::{from_figures, tolerance};
use super::tape::Tape;
use crate::figure;
use crate::lesson::{Exercise, Role};
use crate::sheet::slips::{self, Desk, Misstep, owner};
use crate::sheet::{Cell, Name, Sheet, Work};

/// These bound the time that a diagnosis takes.
pub const MOST_OPERANDS: usize = 40;
const MOST_MATRICES: usize = 80;
const MOST_EARLIER_OPERANDS: usize = 100;

/// How much less often a slip is made in a part such as `P.sum`, or in an earlier stage.
const IN_A_PART: f64 = 0.5;
const EARLIER: f64 = 0.1;

/// The matrices that could be mistaken for those of `name`: not those of side demonstrations.
pub fn in_sight(exercise: &Exercise, name: &Name) -> Vec<Name> {
    let sources = exercise.sheet.sources([name]);
    let is_main =
        |name: &str| exercise.lesson.about(owner(name)).is_some_and(|a| a.role != Role::Extra);
    let matrices = exercise.sheet.entries().filter(|entry| entry.matrix().is_some());
    let names = matrices.map(|entry| entry.name().clone());
    let mut names: Vec<Name> =
        names.filter(|name| sources.contains(name) || is_main(name)).collect();
    let place = names.iter().position(|other| other == name).unwrap_or_default();
    names.drain(..place.saturating_sub(MOST_MATRICES * 3 / 4));
    names.truncate(MOST_MATRICES);
    names
}

/// Whether a slip that gives `value` may give `answer` to one who rounds on the way.
pub fn is_in_reach(answer: f64, value: f64, digits: usize) -> bool {
    answer == value
        || (answer - value).abs() <= tolerance(digits) * 4.0 * answer.abs().clamp(2.0, 25.0)
}

/// How well a working accounts for `answer`, done exactly or from the figures on show.
pub fn fit_of_work(answer: f64, work: &Work, digits: usize) -> f64 {
    let exact = work.value();
    if !is_in_reach(answer, exact, digits) {
        return 0.0;
    }
    let [in_one_go, by_steps] = from_figures(work, digits).map(|value| fit(answer, value, digits));
    fit(answer, exact, digits).max(in_one_go).max(by_steps / 2.0)
}

pub fn explanation(sheet: &Sheet, made_in: &Cell, misstep: Misstep, share: f64) -> Explanation {
    Explanation {
        id: misstep.id.to_owned(),
        form: if misstep.is_habit { misstep.form() } else { String::new() },
        detail: Some(misstep.sentence(sheet)),
        weight: misstep.weight * share,
        value: misstep.work.value(),
        made_in: made_in.clone(),
        work: Some(misstep.work),
    }
}

pub fn explanations(exercise: &Exercise, cell: &Cell, answer: f64) -> Vec<Explanation> {
    let (sheet, digits) = (&exercise.sheet, exercise.digits);
    let Some(work) = sheet.work(cell).map(|work| work.plain()) else { return Vec::new() };
    let in_sight = in_sight(exercise, &cell.name);
    let is_small = work.operands().len() <= MOST_OPERANDS;
    let missteps = match is_small {
        true => Desk { sheet, cell, work: &work, in_sight: &in_sight }.missteps(digits),
        false => slips::miscalculations(&work),
    };
    let mut found = Vec::new();
    for misstep in missteps {
        let fit = fit_of_work(answer, &misstep.work, digits);
        if fit > 0.0 {
            found.push(explanation(sheet, cell, misstep, fit));
        }
    }
    if is_small {
        found.extend(Chain::new(sheet, cell, work).explanations(&in_sight, answer, digits));
    }
    found
}

/// A cell and the nearest cells that it is worked out from, each with its plain working.
struct Chain<'a> {
    sheet: &'a Sheet,
    asked: &'a Cell,
    works: HashMap<Cell, Work>,
    /// The earlier cells, by matrix.
    earlier: BTreeMap<Name, Vec<Cell>>,
}

impl<'a> Chain<'a> {
    fn new(sheet: &'a Sheet, asked: &'a Cell, work: Work) -> Self {
        let works = HashMap::from_iter([(asked.clone(), work)]);
        let mut chain = Self { sheet, asked, works, earlier: BTreeMap::new() };
        let mut operands_left = MOST_EARLIER_OPERANDS;
        // Later matrices first, so that each is taken in with all the cells that are used of it.
        for entry in sheet.entries().rev().filter(|entry| !entry.is_input()) {
            let mut cells = Vec::new();
            for work in chain.works.values() {
                work.each_cell(&mut |cell| {
                    cells.extend((cell.name == *entry.name()).then(|| cell.clone()))
                });
            }
            cells.sort();
            cells.dedup();
            let with_work = |cell: Cell| Some((sheet.work(&cell)?.plain(), cell));
            let works: Vec<(Work, Cell)> = cells.into_iter().filter_map(with_work).collect();
            let count: usize = works.iter().map(|(work, _)| work.operands().len()).sum();
            let Some(left) = operands_left.checked_sub(count) else { continue };
            operands_left = left;
            for (work, cell) in works {
                chain.earlier.entry(cell.name.clone()).or_default().push(cell.clone());
                chain.works.insert(cell, work);
            }
        }
        chain
    }

    fn explanations(&self, in_sight: &[Name], answer: f64, digits: usize) -> Vec<Explanation> {
        let (sheet, mut found) = (self.sheet, Vec::new());
        let operands = self.works[self.asked].operands();
        let tape = Tape::new(self.asked, &self.works);
        for (name, cells) in &self.earlier {
            let is_part = owner(name) == owner(&self.asked.name);
            let is_operand = operands.iter().any(|operand| operand.name == *name);
            let mut tries: Vec<Vec<(&Cell, Misstep)>> = Vec::new();
            let mut habits: BTreeMap<String, Vec<(&Cell, Misstep)>> = BTreeMap::new();
            for cell in cells {
                let desk = Desk { sheet, cell, work: &self.works[cell], in_sight };
                let missteps = match (is_part, cells.len() == 1) {
                    (true, true) => desk.missteps(digits),
                    (true, false) => [desk.habits(), slips::miscalculations(desk.work)].concat(),
                    (false, _) if is_operand => desk.habits(),
                    (false, _) => slips::wrong_methods(desk.work),
                };
                for misstep in missteps {
                    if misstep.is_habit {
                        habits.entry(misstep.form()).or_default().push((cell, misstep));
                    } else if is_part {
                        tries.push(vec![(cell, misstep)]);
                    }
                }
            }
            for made in habits.into_values() {
                // One form may have several cases in a single cell, which are then alternatives.
                match cells.len() {
                    1 => tries.extend(made.into_iter().map(|case| vec![case])),
                    _ => tries.push(made),
                }
            }
            for mut made in tries {
                let (fit, value) = fit_of_earlier(&tape, &made, answer, digits);
                if fit > 0.0 {
                    let is_changed = |(cell, misstep): &(&Cell, Misstep)| {
                        !figure::same(misstep.work.value(), self.works[*cell].value())
                    };
                    let (cell, misstep) =
                        made.swap_remove(made.iter().position(is_changed).unwrap_or(0));
                    let share = if is_part { IN_A_PART } else { EARLIER };
                    found.push(Explanation {
                        value,
                        ..explanation(sheet, cell, misstep, share * fit)
                    });
                }
            }
        }
        found
    }
}

/// How well the missteps `made` account for `answer`, and what they give without rounding.
fn fit_of_earlier(
    tape: &Tape,
    made: &[(&Cell, Misstep)],
    answer: f64,
    digits: usize,
) -> (f64, f64) {
    // Of two cases in one cell, the first counts.
    let changes = made.iter().rev().map(|(cell, misstep)| (*cell, misstep.work.value()));
    let changes: Vec<(&Cell, f64)> = changes.collect();
    let exact = tape.redone(&changes, None);
    if !is_in_reach(answer, exact, digits) {
        return (0.0, exact);
    }
    let on_paper = tape.redone(&changes, Some(digits));
    (fit(answer, exact, digits).max(fit(answer, on_paper, digits)), exact)
}
