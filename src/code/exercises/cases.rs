//! The arguments that a function is tried on, from the smallest up, and what it should return.

use std::collections::BTreeMap;

use ndarray::Array2;

use super::{Argument, Axes, Description, HEAD, formula};
use crate::random::Random;
use crate::sheet::{Definition, Formula, Matrix, Name, Sheet, Source, Value};

/// How many of the smallest combinations of sizes are tried.
const SMALL_CASES: usize = 20;
const FRESH_CASES: usize = 3;
const USUAL_DRAW: [f64; 6] = [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0];

type Sizes = BTreeMap<String, usize>;

/// An array of any shape, with its cells in reading order. With no axes it is one number.
#[derive(Clone, Debug)]
pub struct Tensor {
    pub shape: Vec<usize>,
    pub cells: Vec<f64>,
}

pub struct Case {
    pub arguments: Vec<Tensor>,
    /// The lengths that `...` stands for.
    pub batch: Vec<usize>,
    pub result_shape: Vec<usize>,
    /// Its place among the description's hard cases.
    pub hard: Option<usize>,
}

/// Small cases, fresh ones, hard ones, and then batches of sizes that were tried alone.
///
/// The small ones are the same on every run, so that the numbers stay put while a student debugs.
pub fn all(description: &Description, sheet: &Sheet, seed: u64) -> Vec<Case> {
    let mut steady = Drawer { description, random: Random::new(1), has_fractions: false };
    let mut fresh = Drawer { description, random: Random::new(seed), has_fractions: true };
    let small = small_sizes(description);
    let mut large = vec![description.sizes.iter().map(|(n, ends)| (n.clone(), ends[1])).collect()];
    large.extend((0..FRESH_CASES).map(|_| fresh.sizes()));

    let mut cases: Vec<Case> = small.iter().map(|sizes| steady.case(sizes, &[])).collect();
    cases.extend(large.iter().map(|sizes| fresh.case(sizes, &[])));
    for (index, hard) in description.hard.iter().enumerate() {
        let mut case = Case { hard: Some(index), ..steady.case(&hard.sizes, &[]) };
        let ordinary = case.sheet(description, sheet, 0);
        for (argument, tensor) in description.arguments.iter().zip(&mut case.arguments) {
            if let Some(change) = hard.change.get(&argument.name) {
                tensor.cells = cells(&ordinary, &formula(change));
            }
        }
        cases.push(case);
    }
    if description.arguments.iter().any(|argument| argument.axes.is_batched) {
        cases.extend(small.iter().step_by(2).take(4).map(|sizes| steady.case(sizes, &[2])));
        cases.push(steady.case(&small[0], &[1, 1]));
        let (items, heads) = (2 + fresh.random.below(2), 2 + fresh.random.below(3));
        cases.push(fresh.case(&large[1], &[items + 1]));
        cases.push(fresh.case(&large[2], &[items, heads]));
    }
    cases
}

/// Combinations of each size's three least values, by the number of cells that they give.
fn small_sizes(description: &Description) -> Vec<Sizes> {
    let mut combinations = vec![Sizes::new()];
    for (name, &[least, most]) in &description.sizes {
        let mut longer = Vec::new();
        for size in least..=most.min(least + 2) {
            for mut sizes in combinations.iter().cloned() {
                sizes.insert(name.clone(), size);
                longer.push(sizes);
            }
        }
        combinations = longer;
    }
    combinations.sort_by_cached_key(|sizes| {
        let sizes = sheet_of(sizes);
        let axes = description.arguments.iter().map(|argument| &argument.axes);
        let count = |axes| shape(axes, &sizes, &[]).iter().product::<usize>();
        axes.chain([&description.returns.axes]).map(count).sum::<usize>()
    });
    // A size that costs many cells, as the number of heads does, must still vary in a small case.
    let larger = combinations.split_off(SMALL_CASES.min(combinations.len()));
    for (name, &[least, _]) in &description.sizes {
        if combinations.iter().all(|sizes| sizes[name] == least) {
            combinations.extend(larger.iter().find(|sizes| sizes[name] > least).cloned());
        }
    }
    combinations
}

fn sheet_of(sizes: &Sizes) -> Sheet {
    let definition = |(name, &size): (&String, &usize)| {
        Definition::new(&**name, Source::Given(Value::Matrix(Matrix::scalar(size as f64))))
    };
    Sheet::new(sizes.iter().map(definition)).expect("numbers need nothing else")
}

fn cells(sheet: &Sheet, formula: &Formula) -> Vec<f64> {
    let value = sheet.evaluate(formula).expect("the exercises' formulas are tested");
    value.matrix().into_iter().flat_map(|matrix| matrix.cells.iter().copied()).collect()
}

fn shape(axes: &Axes, sizes: &Sheet, batch: &[usize]) -> Vec<usize> {
    let mut shape = if axes.is_batched { batch.to_vec() } else { Vec::new() };
    shape.extend(axes.lengths.iter().map(|length| cells(sizes, length)[0] as usize));
    shape
}

struct Drawer<'a> {
    description: &'a Description,
    random: Random,
    has_fractions: bool,
}

impl Drawer<'_> {
    fn sizes(&mut self) -> Sizes {
        let mut sizes = Sizes::new();
        for (name, &[least, most]) in &self.description.sizes {
            sizes.insert(name.clone(), most - self.random.below(most - least));
        }
        sizes
    }

    fn case(&mut self, sizes: &Sizes, batch: &[usize]) -> Case {
        let (description, sizes) = (self.description, sheet_of(sizes));
        let arguments = description.arguments.iter().map(|a| self.tensor(a, &sizes, batch));
        Case {
            arguments: arguments.collect(),
            batch: batch.to_vec(),
            result_shape: shape(&description.returns.axes, &sizes, batch),
            hard: None,
        }
    }

    /// Cells are dealt like cards, so that a row's cells differ and a mix-up shows.
    fn tensor(&mut self, argument: &Argument, sizes: &Sheet, batch: &[usize]) -> Tensor {
        let shape = shape(&argument.axes, sizes, batch);
        let pool = match (&argument.size, &argument.below, &argument.draw) {
            (Some(size), ..) => return Tensor { shape, cells: cells(sizes, &formula(size)) },
            (_, Some(bound), _) => cells(sizes, &formula(&format!("range({bound})"))),
            (.., Some(draw)) => draw.clone(),
            _ => USUAL_DRAW.to_vec(),
        };
        let width = shape[shape.len() - 1];
        let (mut deck, mut cells) = (Vec::new(), Vec::new());
        for index in 0..shape.iter().product() {
            if deck.is_empty() || index % width == 0 && deck.len() < width {
                deck = pool.clone();
                self.random.shuffle(&mut deck);
            }
            // Eighths are exact in float32 too.
            let has_fraction = self.has_fractions && argument.below.is_none();
            let fraction =
                if has_fraction { *self.random.pick(&[-0.125, 0.0, 0.125]) } else { 0.0 };
            cells.extend(deck.pop().map(|card| card + fraction));
        }
        Tensor { shape, cells }
    }
}

impl Case {
    /// The axes of the result that come before its last two.
    pub fn leading_axes(&self) -> &[usize] {
        &self.result_shape[..self.result_shape.len().saturating_sub(2)]
    }

    /// The result's matrix number `index`, out of all its `cells`.
    pub fn matrix_of(&self, cells: &[f64], index: usize) -> Array2<f64> {
        let count = self.leading_axes().iter().product();
        piece(cells, index, count, self.result_shape.last().copied().unwrap_or(1))
    }

    /// Each argument's matrix, for the result's matrix number `index`.
    ///
    /// If the result has no batch axes, as a loss has none, the batch becomes more rows.
    pub fn inputs(&self, description: &Description, index: usize) -> Vec<(Name, Array2<f64>)> {
        let is_batched = description.returns.axes.is_batched;
        let items = if is_batched { self.batch.iter().product() } else { 1 };
        let heads = self.leading_axes().iter().product::<usize>() / items;
        let mut inputs = Vec::new();
        for (argument, tensor) in description.arguments.iter().zip(&self.arguments) {
            let width = tensor.shape.last().filter(|_| argument.below.is_none()).unwrap_or(&1);
            let (item, items) =
                if argument.axes.is_batched { (index / heads, items) } else { (0, 1) };
            inputs.push((Name::from(&*argument.name), piece(&tensor.cells, item, items, *width)));
        }
        inputs.push((HEAD.into(), Array2::from_elem((1, 1), (index % heads) as f64)));
        inputs
    }

    /// `sheet` on the inputs of the result's matrix number `index`.
    pub fn sheet(&self, description: &Description, sheet: &Sheet, index: usize) -> Sheet {
        let inputs = self.inputs(description, index).into_iter();
        sheet.with_values(inputs.map(|(name, cells)| (name, Value::Matrix(Matrix::new(cells)))))
    }

    /// The cells that `sheet` gives, unless it fails or gives another shape, as a slip's may.
    pub fn result(&self, description: &Description, sheet: &Sheet) -> Option<Vec<f64>> {
        let mut cells = Vec::new();
        for index in 0..self.leading_axes().iter().product() {
            let sheet = self.sheet(description, sheet, index);
            let matrix = sheet.matrix(&description.returns.name).ok()?;
            if matrix.columns() != self.result_shape.last().copied().unwrap_or(1) {
                return None;
            }
            cells.extend(&matrix.cells);
        }
        (cells.len() == self.result_shape.iter().product::<usize>()).then_some(cells)
    }
}

/// Piece `index` of `count` equal pieces of `cells`, in rows of `width`.
fn piece(cells: &[f64], index: usize, count: usize, width: usize) -> Array2<f64> {
    let length = cells.len() / count;
    let cell = |(row, column)| cells[index * length + row * width + column];
    Array2::from_shape_fn((length / width, width), cell)
}

/// For each cell, whether `found` differs from `expected` by more than float32 can account for.
pub fn differences(description: &Description, expected: &[f64], found: &[f64]) -> Vec<bool> {
    /// So low a score is as good as masked, and much real code uses one in place of -inf.
    const MASKED: f64 = -9000.0;
    let finite = expected.iter().filter(|cell| cell.is_finite());
    let tolerance = 2e-4 * finite.fold(1.0, |largest: f64, cell| largest.max(cell.abs()));
    let is_close = |expected: f64, found: f64| match expected {
        f64::NEG_INFINITY => description.masked_cells_are_free || found < MASKED,
        _ => (expected - found).abs() <= tolerance,
    };
    expected.iter().zip(found).map(|(&expected, &found)| !is_close(expected, found)).collect()
}
