//! The numbers that correct work can lead to, which depend on where the worker rounds.

use std::sync::OnceLock;

use crate::figure;
use crate::sheet::slips::owner;
use crate::sheet::{Cell, Entry, Name, Rounding, Sheet, Value, Work};

/// One unit of the last of `digits` decimals.
pub fn tolerance(digits: usize) -> f64 {
    10f64.powi(-(digits as i32))
}

/// Whether `answer` is within the tolerance of `value`, its ends included.
pub fn is_near(answer: f64, value: f64, digits: usize) -> bool {
    let noise = 1e-14 * value.abs().min(answer.abs());
    answer == value || (answer - value).abs() <= tolerance(digits) * (1.0 + 1e-9) + noise
}

/// The ways of working out one value of a sheet.
pub struct Ways {
    pub exact: Sheet,
    name: Name,
    digits: usize,
    on_paper: OnceLock<Vec<Sheet>>,
}

impl Ways {
    pub fn new(exact: Sheet, name: &Name, digits: usize) -> Self {
        Self { exact, name: name.clone(), digits, on_paper: OnceLock::new() }
    }

    /// The exact value first, then each other that some way gives.
    pub fn values(&self, cell: &Cell) -> Vec<f64> {
        let by_working = self.exact.work(cell).map(|work| from_figures(&work, self.digits));
        let by_sheet = self.on_paper().iter().filter_map(|sheet| sheet.number(cell));
        let mut values = Vec::from_iter(self.exact.number(cell));
        for value in by_working.into_iter().flatten().chain(by_sheet) {
            if value.is_finite() && !values.iter().any(|known| (known - value).abs() < 1e-12) {
                values.push(value);
            }
        }
        values
    }

    /// Whether some way gives `answer`.
    pub fn accept(&self, cell: &Cell, answer: f64) -> bool {
        let is_near = |value| is_near(answer, value, self.digits);
        self.exact.number(cell).is_some_and(is_near) || self.values(cell).into_iter().any(is_near)
    }

    /// Rounded at every stage, with and without the parts of an operation such as softmax, from
    /// the exact inputs and from the inputs as shown; and such an operation started from its
    /// operands as shown.
    fn on_paper(&self) -> &[Sheet] {
        self.on_paper.get_or_init(|| {
            // An input is given to the learner, even where a formula made it.
            let made = self.exact.entries().filter(|e| e.is_input() && e.formula().is_some());
            let given = made.filter_map(|e| Some((e.name().clone(), e.value.clone().ok()?)));
            let (sheet, digits) = (&self.exact.with_values(given), self.digits);
            let mut sheets = vec![sheet.rounded(Rounding { digits, of_parts: true })];
            if sheet.entries().any(Entry::is_part) {
                sheets.push(sheet.rounded(Rounding { digits, of_parts: false }));
            }
            let inputs = self.as_shown(sheet.entries().filter(|entry| entry.is_input()));
            if !inputs.is_empty() {
                let from_shown = sheets.iter().map(|paper| paper.with_values(inputs.clone()));
                sheets.extend(from_shown.collect::<Vec<_>>());
            }
            let is_inside = |entry: &&Entry| owner(entry.name()) == owner(&self.name);
            if sheet.entries().filter(is_inside).count() > 1 {
                let needs = sheet.entries().filter(is_inside).flat_map(Entry::needs);
                let operands = needs.filter_map(|name| sheet.entry(name)).filter(|e| !is_inside(e));
                let operands = self.as_shown(operands);
                sheets.extend([&sheets[0], sheet].map(|way| way.with_values(operands.clone())));
            }
            sheets
        })
    }

    /// Those of `entries` that rounding changes, rounded.
    fn as_shown<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Vec<(Name, Value)> {
        let shown = |entry: &Entry| {
            let exact = entry.matrix()?;
            let shown = exact.with_cells(exact.cells.mapv(|cell| figure::round(cell, self.digits)));
            (shown.cells != exact.cells).then(|| (entry.name().clone(), Value::Matrix(shown)))
        };
        entries.filter_map(shown).collect()
    }
}

/// `work` with its operands as their matrices show them.
pub fn with_figures(work: &Work, digits: usize) -> Work {
    match work {
        Work::Cell(cell, exact) => Work::Cell(cell.clone(), figure::round(*exact, digits)),
        Work::Apply(operator, operands) => {
            Work::apply(*operator, operands.iter().map(|inner| with_figures(inner, digits)))
        }
        Work::Said(words, inner) => with_figures(inner, digits).said(words),
        Work::Chosen { .. } => with_figures(&work.plain(), digits),
        Work::Number(_) => work.clone(),
    }
}

/// What `work` gives from its operands as shown: in one go, and with each step rounded.
pub fn from_figures(work: &Work, digits: usize) -> [f64; 2] {
    fn by_steps(work: &Work, digits: usize) -> f64 {
        let Work::Apply(operator, operands) = work else { return work.value() };
        let operand = |inner: &Work| match inner {
            Work::Apply(..) => figure::round(by_steps(inner, digits), digits),
            _ => inner.value(),
        };
        operator.apply(&operands.iter().map(operand).collect::<Vec<_>>())
    }
    let work = with_figures(&work.plain(), digits);
    [work.value(), by_steps(&work, digits)]
}
