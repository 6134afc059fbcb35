//! Their matrix beside ours, and how far apart rounding may have put them.

use super::file::Array;
use super::mask::{HIDDEN, THEIR_HIDDEN};
use super::run::with_bits;
use crate::figure;
use ndarray::{Array2, Zip};

/// Room for f32 arithmetic: this share of a matrix's largest cell, and a little for zeros.
const RELATIVE: f64 = 1e-4;
const ABSOLUTE: f64 = 1e-6;

/// How a file's results were rounded.
pub struct Precision {
    /// A narrow float, if their cells show one.
    pub name: Option<&'static str>,
    pub bits: u32,
    /// For each result, what rounding to decimals may have moved a cell by.
    decimals: Vec<(String, f64)>,
}

impl Precision {
    /// How far a cell of `array` may be from `ours`.
    pub fn tolerance(&self, array: &Array, ours: &Array2<f64>) -> f64 {
        let decimals = self.decimals.iter().find(|(typed, _)| *typed == array.typed);
        let relative = RELATIVE.max(0.5f64.powi(self.bits as i32 - 1));
        relative * largest(ours) + ABSOLUTE + decimals.map_or(0.0, |(_, room)| *room)
    }

    pub fn new(results: &[Array], digits: Option<usize>) -> Self {
        let fits = |array: &Array, bits| {
            let mut cells = array.tensor.cells.iter().filter(|&&cell| cell > THEIR_HIDDEN);
            // Whole numbers and halves fit any float, and prove nothing.
            cells.clone().all(|&cell| with_bits(cell, bits) == cell)
                && cells.any(|&cell| cell.fract() != 0.0 && with_bits(cell, bits - 2) != cell)
        };
        let mut narrow = [("bf16", 8), ("f16", 11)].into_iter();
        let narrow = narrow.find(|&(_, bits)| {
            results.iter().any(|array| array.tensor.cells.len() > 3 && fits(array, bits))
        });
        let decimals = |array: &Array| {
            // NumPy and PyTorch print four decimals or more.
            let is_printed =
                array.tensor.cells.iter().all(|&x| figure::same(figure::round(x, 4), x));
            let printed = if is_printed { 0.5e-4 } else { 0.0 };
            (array.typed.clone(), digits.map_or(printed, crate::marking::tolerance))
        };
        let bits = narrow.map_or(f32::MANTISSA_DIGITS, |(_, bits)| bits);
        Self {
            name: narrow.map(|(name, _)| name),
            bits,
            decimals: results.iter().map(decimals).collect(),
        }
    }
}

/// Their matrix and ours at one place.
pub struct Pair {
    pub theirs: Array2<f64>,
    pub ours: Array2<f64>,
    pub tolerance: f64,
    /// Whether every row was passed over, as its query sees no key.
    pub is_blind: bool,
}

pub fn is_hidden(ours: f64) -> bool {
    ours <= HIDDEN / 10.0
}

pub fn largest(ours: &Array2<f64>) -> f64 {
    ours.fold(0.0, |largest, &cell| if is_hidden(cell) { largest } else { cell.abs().max(largest) })
}

/// How far apart two cells are. NaN is infinitely far from anything.
pub fn gap(theirs: f64, ours: f64) -> f64 {
    match (theirs - ours).abs() {
        _ if is_hidden(ours) && theirs <= THEIR_HIDDEN => 0.0,
        gap if gap.is_nan() => f64::INFINITY,
        gap => gap,
    }
}

impl Pair {
    pub fn gap(&self) -> f64 {
        Zip::from(&self.theirs).and(&self.ours).fold(0.0, |most, &a, &b| gap(a, b).max(most))
    }

    pub fn is_near(&self) -> bool {
        // Rounding throws a few cells far, and the rest hardly at all.
        self.gap() <= 500.0 * self.tolerance
            && self.distance() <= 0.04f64.max(2.0 * self.tolerance / largest(&self.ours))
    }

    pub fn agrees(&self) -> bool {
        self.gap() <= self.tolerance
    }

    pub fn differing(&self) -> Vec<(usize, usize)> {
        let differs = |(at, &theirs): ((usize, usize), &f64)| {
            (gap(theirs, self.ours[at]) > self.tolerance).then_some(at)
        };
        self.theirs.indexed_iter().filter_map(differs).collect()
    }

    /// The mean gap as a share of their largest cell, where no cell counts for more than that.
    pub fn distance(&self) -> f64 {
        let size = self.theirs.fold(ABSOLUTE, |most, &x| {
            if x > THEIR_HIDDEN && x.is_finite() { x.abs().max(most) } else { most }
        });
        let total = Zip::from(&self.theirs)
            .and(&self.ours)
            .fold(0.0, |sum, &a, &b| sum + gap(a, b).min(size));
        total / size / self.ours.len() as f64
    }
}
