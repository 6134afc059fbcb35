//! Whether one of a file's arrays holds what a program gives.

use std::collections::BTreeSet;

use ndarray::{Array2, Zip};

use super::axes::{Axes, squeezed};
use super::file::Array;
use super::heads::share_of;
use super::outline::Outline;
use super::pair::{Pair, Precision, is_hidden, largest};
use super::program::{HEAD, HEADS, KV_HEADS, Program, call, calls, named};
use super::reading::Reading;
use super::run::{Memory, Place, Run};
use crate::sheet::{Error, Formula, Matrix, Name, Value};

/// One way to lay an array over a value.
#[derive(Clone)]
pub struct Fit {
    pub name: Name,
    pub axes: Axes,
    pub is_per_head: bool,
    /// Whether the array is the mean of the heads, as `nn.MultiheadAttention` returns its weights.
    pub is_mean: bool,
}

pub enum Verdict {
    Matches,
    /// With how far off it is, as a share of its size, at the first place that differs.
    Differs(Fit, f64),
    /// With the batch, heads, rows and columns that it should have.
    WrongShape([usize; 4]),
}

/// Checks a file's arrays against one program, in order.
pub struct Judge<'a> {
    outline: &'a Outline<'a>,
    reading: &'a Reading,
    precision: &'a Precision,
    pub run: Run<'a>,
    /// The arrays that have matched cell for cell.
    agreed: Vec<(&'a Array, Fit)>,
    /// The harmless differences that were met.
    pub harmless: BTreeSet<String>,
}

impl<'a> Judge<'a> {
    pub fn new(
        outline: &'a Outline,
        reading: &'a Reading,
        precision: &'a Precision,
        program: &'a Program,
        memory: &'a Memory,
    ) -> Self {
        let run = Run::new(program, memory);
        Self { outline, reading, precision, run, agreed: Vec::new(), harmless: BTreeSet::new() }
    }

    pub fn check(&mut self, array: &'a Array) -> Result<Verdict, Error> {
        let (fits, sizes) = self.fits(array)?;
        let mut nearest: Option<(Fit, f64)> = None;
        for fit in fits {
            match self.distance(array, &fit)? {
                Some(distance) if nearest.as_ref().is_some_and(|(_, least)| *least <= distance) => {
                }
                Some(distance) => nearest = Some((fit, distance)),
                None => return Ok(Verdict::Matches),
            }
        }
        Ok(nearest
            .map_or(Verdict::WrongShape(sizes), |(fit, distance)| Verdict::Differs(fit, distance)))
    }

    /// Whether rounding could possibly account for how far off the array's first matrix is.
    pub fn is_near(&mut self, array: &Array) -> bool {
        let fits = self.fits(array).map(|(fits, _)| fits).unwrap_or_default();
        let place = Place { batch: 0, head: array.head.unwrap_or(0) };
        fits.iter().any(|fit| {
            self.pair(array, fit, place, &mut BTreeSet::new()).is_ok_and(|pair| pair.is_near())
        })
    }

    pub fn matching(&mut self, arrays: &'a [Array]) -> Vec<&'a Array> {
        arrays.iter().filter(|array| matches!(self.check(array), Ok(Verdict::Matches))).collect()
    }

    /// Every way to lay `array` over its value, and the sizes of that value.
    pub fn fits(&mut self, array: &Array) -> Result<(Vec<Fit>, [usize; 4]), Error> {
        let program = self.run.program;
        let (batch, heads) = (self.reading.inputs.batch, program.heads);
        let shared =
            self.run.matrix(KV_HEADS, Place::default()).map_or(heads, |n| n.cells[[0, 0]] as usize);
        let mut counts = if array.head.is_some() { vec![1] } else { vec![heads, shared.max(1), 1] };
        counts.dedup();
        let share = Some(share_of(&array.name))
            .filter(|share| array.head.is_none() && program.is_per_head(share));
        let (mut fits, mut own_sizes) = (Vec::new(), None);
        for name in std::iter::once(array.name.clone()).chain(share) {
            let (rows, columns) = self.run.matrix(&name, Place::default())?.cells.dim();
            let is_per_head = program.is_per_head(&name);
            own_sizes.get_or_insert([
                batch,
                if is_per_head { counts[0] } else { 1 },
                rows,
                columns,
            ]);
            let mut shape = array.tensor.shape.clone();
            if self.reading.is_stacked() && (columns == 1 || shape.last() == Some(&columns)) {
                shape = vec![array.tensor.cells.len() / columns, columns];
            }
            // A table of sinusoids is often made once, for the longest text.
            let is_table = !is_per_head
                && program.formula(&name).is_some_and(|f| f.call_of("sinusoids").is_some());
            if let [height, width] = Vec::from_iter(squeezed(&shape))[..]
                && is_table
                && height > rows
                && width == columns
            {
                shape = vec![rows, columns];
            }
            let is_weights = self.outline.attention.as_ref().is_some_and(|a| a.weights == name);
            for &count in
                counts.iter().filter(|&&count| is_per_head || columns.is_multiple_of(count))
            {
                let width = if is_per_head { columns } else { columns / count };
                let is_mean = is_weights && count < heads && array.head.is_none();
                for axes in Axes::all(&shape, [batch, count, rows, width]) {
                    fits.push(Fit { name: name.clone(), axes, is_per_head, is_mean });
                }
            }
        }
        fits.retain(|fit| {
            array.head.is_none_or(|head| head < heads) && (!fit.is_mean || fit.axes.sizes[1] == 1)
        });
        Ok((fits, own_sizes.unwrap_or_default()))
    }

    pub fn places(&self, array: &Array, fit: &Fit) -> Vec<Place> {
        let all = if fit.is_per_head && !fit.is_mean { self.run.program.heads } else { 1 };
        let heads = array.head.map_or(0..all, |head| head..head + 1);
        let in_batch = |batch| heads.clone().map(move |head| Place { batch, head });
        (0..self.reading.inputs.batch).flat_map(in_batch).collect()
    }

    /// Where the array keeps what belongs to one of our places.
    pub fn their_place(&self, fit: &Fit, place: Place) -> Place {
        Place { head: place.head * fit.axes.sizes[1] / self.run.program.heads, ..place }
    }

    fn theirs(&self, array: &Array, fit: &Fit, place: Place) -> Array2<f64> {
        match fit.is_per_head {
            true => fit.axes.head(&array.tensor, self.their_place(fit, place)),
            false => fit.axes.joined(&array.tensor, place.batch),
        }
    }

    /// None if the array matches everywhere.
    fn distance(&mut self, array: &'a Array, fit: &Fit) -> Result<Option<f64>, Error> {
        let mut harmless = BTreeSet::new();
        let (mut pinned, mut is_blind) = (None, true);
        for place in self.places(array, fit) {
            let pair = self.pair(array, fit, place, &mut harmless)?;
            is_blind &= pair.is_blind;
            if !pair.agrees() && !self.is_rounding(array, fit, place, &pair, &mut pinned) {
                return Ok(Some(pair.distance()));
            }
        }
        if is_blind {
            return Ok(Some(1.0));
        }
        if fit.is_mean {
            harmless.insert(format!("{} averaged over the heads", array.typed));
        }
        if fit.axes.sizes.iter().product::<usize>() < array.tensor.cells.len() {
            harmless.insert(format!(
                "only the first {} rows of {} used",
                fit.axes.sizes[2], array.typed
            ));
        }
        if harmless.is_empty() && array.head.is_none() {
            self.agreed.push((array, fit.clone()));
        }
        self.harmless.extend(harmless);
        Ok(None)
    }

    /// Their matrix and ours, with ours changed to theirs where the difference is harmless.
    pub fn pair(
        &mut self,
        array: &Array,
        fit: &Fit,
        place: Place,
        harmless: &mut BTreeSet<String>,
    ) -> Result<Pair, Error> {
        let (theirs, ours) = (self.theirs(array, fit, place), ours(&mut self.run, fit, place)?);
        if theirs.dim() != ours.dim() {
            return Err(Error::new("its shape changes from head to head").in_value(&fit.name));
        }
        self.run.memory.spend(4 * ours.len());
        let tolerance = self.precision.tolerance(array, &ours);
        let mut pair = Pair { theirs, ours, tolerance, is_blind: false };
        if !pair.agrees() {
            harmless.extend(
                self.excuse(&mut pair, &fit.name, place)
                    .into_iter()
                    .map(|what| format!("{what} {}", array.typed)),
            );
        }
        Ok(pair)
    }

    /// Passes over what softmax will not see, and says what that was.
    fn excuse(&mut self, pair: &mut Pair, name: &Name, place: Place) -> Vec<&'static str> {
        let (program, mut excuses) = (self.run.program, Vec::new());
        let Some(attention) = &self.outline.attention else { return excuses };
        let is_score = *name == attention.scores;
        let is_term = self
            .outline
            .shape(name)
            .is_some_and(|shape| Some(shape) == self.outline.shape(&attention.scores))
            && program.sources(&attention.scores).contains(name);
        let is_later = program.sources(name).contains(&attention.weights);
        if !is_score && !is_term && !is_later {
            return excuses;
        }
        let softmax = program
            .formula(&attention.weights)
            .and_then(|f| calls(f).into_iter().find_map(|c| c.call_of("softmax")));
        let scores = self
            .run
            .evaluate(softmax.map_or(&named(&attention.scores), |arguments| &arguments[0]), place);
        let Some(scores) = scores.ok().filter(|scores| scores.rows() == pair.ours.nrows()) else {
            return excuses;
        };
        let hidden = scores.cells.mapv(is_hidden);
        pair.is_blind = hidden.iter().all(|&is| is);
        // Libraries disagree on what a query that sees no key should give.
        for (row, _) in hidden.outer_iter().enumerate().filter(|(_, row)| row.iter().all(|&is| is))
        {
            pair.ours.row_mut(row).fill(0.0);
            pair.theirs.row_mut(row).fill(0.0);
            excuses.push("rows that see no key in");
        }
        if is_later || hidden.dim() != pair.ours.dim() || pair.agrees() {
            return excuses;
        }
        let mut under_mask = pair.theirs.iter().zip(&hidden).filter(|(_, is)| **is);
        if !(is_score && under_mask.all(|(&cell, _)| cell == 0.0)) {
            let before = pair.differing().len();
            Zip::from(&mut pair.ours).and(&mut pair.theirs).and(&hidden).for_each(
                |ours, theirs, &is| {
                    if is && !is_hidden(*ours) {
                        (*ours, *theirs) = (0.0, 0.0);
                    }
                },
            );
            excuses
                .extend((pair.differing().len() < before).then_some("leftovers under the mask in"));
        }
        if !pair.agrees() && is_added_into(program, name, &attention.scores) {
            let mut moved = pair.ours.clone();
            for (row, hidden) in hidden.outer_iter().enumerate() {
                let Some(column) = hidden.iter().position(|&is| !is) else { continue };
                let offset = pair.theirs[[row, column]] - pair.ours[[row, column]];
                Zip::from(moved.row_mut(row))
                    .and(hidden)
                    .for_each(|cell, &is| *cell += if is { 0.0 } else { offset });
            }
            let moved = Pair { theirs: pair.theirs.clone(), ours: moved, ..*pair };
            if moved.agrees() && pair.ours.ncols() > 1 {
                *pair = moved;
                excuses.push("a constant added to each row of");
            }
        }
        excuses
    }

    /// Whether a near miss follows from the earlier arrays as they gave them, with each step
    /// rounded as theirs were. Softmax can magnify an error too small to count in the scores.
    fn is_rounding(
        &mut self,
        array: &Array,
        fit: &Fit,
        place: Place,
        pair: &Pair,
        pinned: &mut Option<Program>,
    ) -> bool {
        if !pair.is_near() {
            return false;
        }
        let pinned = pinned.get_or_insert_with(|| self.with_agreed());
        let mut again =
            Judge::new(self.outline, self.reading, self.precision, pinned, self.run.memory);
        let Ok(mut pair) = again.pair(array, fit, place, &mut BTreeSet::new()) else {
            return false;
        };
        if pair.agrees() {
            return true;
        }
        let mut coarse = Run::new(pinned, self.run.memory);
        coarse.bits = Some(self.precision.bits);
        let (Ok(theirs), Ok(ours)) =
            (ours(&mut coarse, fit, place), ours(&mut again.run, fit, place))
        else {
            return false;
        };
        // Their sums are rounded along the way too, unless a narrow float's are kept in f32.
        let times = if self.precision.name.is_some() { 3.0 } else { 30.0 };
        pair.tolerance +=
            (times * Pair { theirs, ours, ..pair }.gap()).min(0.1 * largest(&pair.ours));
        pair.agrees()
    }

    fn with_agreed(&self) -> Program {
        let mut program = self.run.program.clone();
        for (array, fit) in &self.agreed {
            self.run.memory.spend(4 * array.tensor.cells.len());
            let joined = |batch| {
                let cells = fit.axes.joined(&array.tensor, batch);
                Value::Matrix(Matrix::new(cells))
            };
            let values = (0..fit.axes.sizes[0]).map(joined);
            if !fit.is_per_head {
                program.give(&fit.name, values);
            } else if fit.axes.sizes[1] == program.heads {
                let all = format!("your_{}", fit.name);
                program.give(&all, values);
                program.define(&fit.name, call("head", [named(&all), named(HEAD), named(HEADS)]));
            }
        }
        program
    }
}

fn ours(run: &mut Run, fit: &Fit, place: Place) -> Result<Array2<f64>, Error> {
    let mut cells = run.matrix(&fit.name, place)?.cells.into_owned();
    if fit.is_mean {
        for head in 1..run.program.heads {
            cells += &run.matrix(&fit.name, Place { head, ..place })?.cells;
        }
        cells /= run.program.heads as f64;
    }
    Ok(cells)
}

/// Whether `name` reaches `scores` only by sums, scaling and the mask.
fn is_added_into(program: &Program, name: &Name, scores: &Name) -> bool {
    let uses =
        |formula: &Formula| formula.names().iter().any(|n| program.sources(n).contains(name));
    let sources = program.sources_until(scores, |own| own == &**name);
    let formulas = sources.iter().filter(|own| *own != name).filter_map(|own| program.formula(own));
    let is_linear =
        |part: &Formula| ["+", "-", "*", "/", "mask"].iter().any(|f| part.call_of(f).is_some());
    formulas.flat_map(calls).all(|part| is_linear(part) || !uses(part))
}
