//! Where an array differs, and what the difference looks like.

use std::collections::BTreeSet;

use super::axes;
use super::file::Array;
use super::judge::{Fit, Judge};
use super::mask::THEIR_HIDDEN;
use super::outline::Outline;
use super::pair::{Pair, gap, is_hidden};
use super::program::gathered;
use super::run::Place;
use crate::figure;
use crate::sheet::slips::{self, Desk, Misstep};
use crate::sheet::{Cell, Error, Sheet};

/// How many cells' workings are searched for a misstep, and the most operands that one may have.
const CELLS_WORKED: usize = 12;
const MOST_OPERANDS: usize = 64;

/// The first cell that differs.
pub struct Fault {
    /// The sequence and the head, where there are several.
    pub batch: Option<usize>,
    pub head: Option<usize>,
    pub row: usize,
    pub column: usize,
    /// Its index in the array as that was saved.
    pub index: Vec<usize>,
    pub theirs: f64,
    pub ours: f64,
    /// How many cells differ, and of how many.
    pub counts: [usize; 2],
    /// What all of those have in common, as sentences.
    pub patterns: Vec<String>,
    /// A sheet that has the right working, and the cell there.
    pub working: Option<(Sheet, Cell)>,
    /// The slips within a cell's working that give each of some differing cells.
    pub missteps: Vec<&'static str>,
}

/// One matrix that differs, and its differing cells.
struct Sample {
    place: Place,
    pair: Pair,
    cells: Vec<(usize, usize)>,
}

pub fn locate(
    outline: &Outline,
    judge: &mut Judge,
    array: &Array,
    fit: &Fit,
) -> Result<Fault, Error> {
    let (program, places) = (judge.run.program, judge.places(array, fit));
    let mut samples = Vec::new();
    for &place in &places {
        let pair = judge.pair(array, fit, place, &mut BTreeSet::new())?;
        let cells = pair.differing();
        samples.extend((!cells.is_empty()).then_some(Sample { place, pair, cells }));
    }
    let Sample { place, pair, cells } = samples.first().ok_or(Error::new("no cell differs"))?;
    let (row, column) = cells[0];

    // In a value that has its heads side by side, the column tells the head.
    let joined = program.formula(&fit.name).and_then(gathered);
    let share = super::heads::share_of(&fit.name);
    let has_heads = !fit.is_per_head && program.heads > 1 && program.is_per_head(&share);
    let width = if has_heads { judge.run.matrix(&share, *place)?.columns() } else { usize::MAX };
    let head_of = |place: Place, column: usize| if has_heads { column / width } else { place.head };
    let is_in_a_head = has_heads || fit.is_per_head && !fit.is_mean && program.heads > 1;

    let mut patterns = Vec::new();
    let batches = places.last().map_or(1, |last| last.batch + 1);
    patterns.extend(only("sequence", batches, samples.iter().map(|sample| sample.place.batch)));
    let all_cells =
        || samples.iter().flat_map(|s| s.cells.iter().map(|&(row, column)| (s.place, row, column)));
    if is_in_a_head && array.head.is_none() {
        let heads = if has_heads { pair.ours.ncols() / width } else { program.heads };
        patterns.extend(only(
            "head",
            heads,
            all_cells().map(|(place, _, column)| head_of(place, column)),
        ));
    }
    let count = all_cells().count();
    if count > 1 {
        patterns.extend(only("row", pair.ours.nrows(), all_cells().map(|(_, row, _)| row)));
        patterns.extend(only("column", pair.ours.ncols(), all_cells().map(|(.., column)| column)));
        let attention = outline.attention.as_ref();
        let is_like_scores = attention.is_some_and(|a| {
            outline.shape(&a.scores).is_some()
                && outline.shape(&a.scores) == outline.shape(&array.name)
        });
        let is_weights = program.formula(&fit.name).is_some_and(|f| f.call_of("softmax").is_some());
        patterns.extend(likeness(&samples, is_like_scores, is_weights));
    }
    if samples
        .iter()
        .any(|sample| sample.pair.theirs.iter().any(|x| x.is_nan() || *x == f64::INFINITY))
    {
        patterns.push("Yours holds NaN or ∞: look for an exp that overflows, 0 × ∞, or a row that is all masked.".into());
    }

    let (name, at, worked_column) = match joined {
        Some(share) if has_heads => {
            (share, Place { head: column / width, ..*place }, column % width)
        }
        _ => (&fit.name, *place, column),
    };
    let sheet = judge.run.sheet(name, at).ok().filter(|_| !fit.is_mean);
    let offset = fit.axes.offset(
        if fit.is_per_head { judge.their_place(fit, *place) } else { *place },
        row,
        column,
    );
    let in_head = cells.iter().filter(|(_, own)| joined.is_none() || own / width == column / width);
    let shown: Vec<_> = in_head
        .step_by(cells.len().div_ceil(CELLS_WORKED))
        .map(|&(row, own)| {
            (Cell::new(name.clone(), row, own - (column - worked_column)), pair.theirs[[row, own]])
        })
        .collect();
    let is_telling = count == 1 || shown.len() > 3;
    let missteps =
        sheet.as_ref().filter(|_| is_telling).map(|sheet| missteps(sheet, &shown, pair.tolerance));
    Ok(Fault {
        missteps: missteps.unwrap_or_default(),
        batch: (batches > 1 || array.tensor.shape.len() > 2).then_some(place.batch),
        head: is_in_a_head.then(|| head_of(*place, column)),
        row,
        column,
        index: axes::index(&array.tensor.shape, offset),
        theirs: pair.theirs[[row, column]],
        ours: Some(pair.ours[[row, column]])
            .filter(|&x| !is_hidden(x))
            .unwrap_or(f64::NEG_INFINITY),
        counts: [count, places.len() * pair.ours.len()],
        patterns,
        working: sheet.map(|sheet| (sheet, Cell::new(name.clone(), row, worked_column))),
    })
}

/// A slip of the pen in a lone cell, or one wrong method in all of several.
fn missteps(sheet: &Sheet, cells: &[(Cell, f64)], tolerance: f64) -> Vec<&'static str> {
    let mut shared: Option<Vec<Misstep>> = None;
    for (cell, theirs) in cells {
        let Some(work) = sheet.work(cell).map(|work| work.plain()) else { return Vec::new() };
        let mut found = match cells.len() {
            _ if work.operands().len() > MOST_OPERANDS => Vec::new(),
            1 => slips::miscalculations(&work),
            _ => Desk { sheet, cell, work: &work, in_sight: &[] }.habits(),
        };
        let is_shared = |own: &Misstep| {
            shared.as_ref().is_none_or(|all| all.iter().any(|other| other.form() == own.form()))
        };
        found.retain(|own| gap(*theirs, own.work.value()) <= tolerance && is_shared(own));
        shared = Some(found);
    }
    let ids: BTreeSet<&str> = shared.into_iter().flatten().map(|misstep| misstep.id).collect();
    ids.into_iter().collect()
}

/// `Only head 2 differs.`, unless all do, or too many to list.
fn only(noun: &str, of: usize, differing: impl Iterator<Item = usize>) -> Option<String> {
    let differing: BTreeSet<usize> = differing.collect();
    let listed =
        |places: &[usize]| places.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let right: Vec<usize> = (0..of).filter(|place| !differing.contains(place)).collect();
    match (&Vec::from_iter(differing)[..], &right[..]) {
        (_, []) => None,
        ([one], _) => Some(format!("Only {noun} {one} differs.")),
        (_, [one]) if of > 4 => Some(format!("Only {noun} {one} is right.")),
        (few, _) if few.len() <= 4 => Some(format!("Only {noun}s {} differ.", listed(few))),

        _ => None,
    }
}

/// How their numbers stand to ours, if one rule holds for all of them.
fn likeness(samples: &[Sample], is_like_scores: bool, is_weights: bool) -> Option<String> {
    let (rows, columns) = samples[0].pair.ours.dim();
    let everywhere = |holds: &dyn Fn(&Pair, usize, usize) -> bool| {
        samples.iter().all(|s| {
            ndarray::indices((rows, columns)).into_iter().all(|(i, j)| holds(&s.pair, i, j))
        })
    };
    let gives = |pair: &Pair, at, value: f64| {
        is_hidden(value) || gap(pair.theirs[at], value) <= 3.0 * pair.tolerance
    };
    let written = |number: f64| figure::significant(number, 4);

    let is_ahead = |&(row, column): &(usize, usize)| column + rows > row + columns;
    if is_like_scores && samples.iter().all(|sample| sample.cells.iter().all(is_ahead)) {
        return Some(
            "They differ only above the diagonal, where the key comes after the query.".into(),
        );
    }
    // The largest cell of a row gives the surest ratio.
    let top = |pair: &Pair, row: usize| {
        let size = |column: &usize| {
            Some(pair.ours[[row, *column]]).filter(|&x| !is_hidden(x)).map_or(0.0, f64::abs)
        };
        (row, (0..columns).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(0))
    };
    let first = &samples[0].pair;
    let at = top(first, samples[0].cells[0].0);
    let (factor, offset) = (first.theirs[at] / first.ours[at], first.theirs[at] - first.ours[at]);
    if everywhere(&|pair, i, j| {
        is_hidden(pair.ours[[i, j]]) || gives(pair, (i, j), factor * pair.ours[[i, j]])
    }) {
        return Some(format!("Yours is the right one times {}.", written(factor)));
    }
    if everywhere(&|pair, i, j| gives(pair, (i, j), offset + pair.ours[[i, j]])) {
        return Some(format!("Yours is the right one plus {}.", written(offset)));
    }
    for (down, across, words) in [
        (0, 1, "column to the right"),
        (0, -1, "column to the left"),
        (1, 0, "row down"),
        (-1, 0, "row up"),
    ] {
        let moved = |pair: &Pair, i: usize, j: usize| {
            let from = (i.wrapping_add_signed(-down), j.wrapping_add_signed(-across));
            let is_unseen = || is_like_scores && (is_ahead(&from) || is_ahead(&(i, j)));
            pair.ours.get(from).is_none_or(|&value| is_unseen() || gives(pair, (i, j), value))
        };
        if (if down == 0 { columns } else { rows }) > 2 && everywhere(&moved) {
            return Some(format!("Yours is the right one, moved one {words}."));
        }
    }
    if is_weights {
        let kept = samples[0].cells.iter().find(|&&at| first.theirs[at] != 0.0);
        let factor = kept.map_or(0.0, |&at| first.theirs[at] / first.ours[at]);
        if factor > 1.0
            && everywhere(&|pair, i, j| {
                pair.theirs[[i, j]] == 0.0 || gives(pair, (i, j), factor * pair.ours[[i, j]])
            })
        {
            let factor = written(factor);
            return Some(format!(
                "Some weights are 0, and the rest {factor} times too large: is dropout on? Call eval()."
            ));
        }
        let sums = samples.iter().flat_map(|s| {
            s.cells.iter().map(|&(row, _)| (row, s.pair.theirs.row(row).sum())).take(columns * 4)
        });
        if let Some((row, sum)) = sums.into_iter().find(|(_, sum)| (sum - 1.0).abs() > 0.02) {
            return Some(format!("Your row {row} sums to {}, and weights sum to 1.", written(sum)));
        }
        // Scores that are multiplied by a factor raise each ratio of two weights to that power.
        let power = |pair: &Pair, i: usize, j: usize| {
            let (top, own) = (top(pair, i), (i, j));
            let ratio = (pair.ours[own] / pair.ours[top]).ln();
            let is_telling =
                ratio < -0.05 && pair.ours[own].min(pair.theirs[own]) > 100.0 * pair.tolerance;
            is_telling.then(|| (pair.theirs[own] / pair.theirs[top]).ln() / ratio)
        };
        let powers: Vec<f64> = ndarray::indices((rows.min(16), columns))
            .into_iter()
            .filter_map(|(i, j)| power(first, i, j))
            .collect();
        if powers.len() > 2
            && (powers[0] - 1.0).abs() > 0.02
            && powers.iter().all(|p| (p / powers[0] - 1.0).abs() < 0.01)
        {
            return Some(format!(
                "Yours is what scores {} times as large would give.",
                written(powers[0])
            ));
        }
    }
    let sorted = |cells: &ndarray::Array2<f64>| {
        let mut cells: Vec<f64> =
            cells.iter().copied().filter(|&cell| cell > THEIR_HIDDEN).collect();
        cells.sort_by(f64::total_cmp);
        cells
    };
    let (theirs, ours) = (sorted(&first.theirs), sorted(&first.ours));
    let is_shuffled = theirs.len() == ours.len()
        && theirs.iter().zip(&ours).all(|(&a, &b)| gap(a, b) <= first.tolerance);
    is_shuffled.then(|| {
        "Yours holds the right numbers in another order: look at each reshape and transpose.".into()
    })
}
