//! The mask that a file brings: boolean, 0 and 1, or numbers to add.

use ndarray::{Array2, Axis};

use super::axes::Axes;
use super::program::{HEAD, HEADS, Program, call, named};
use crate::input::arrays::Tensor;
use crate::sheet::{Matrix, Value};

/// The name under which it is added to the scores.
pub const FILE_MASK: &str = "file_mask";
/// What it adds to a hidden score. Being finite, this lets a row hide all of its keys.
pub const HIDDEN: f64 = -1e9;
/// At or below this, a number of theirs may stand for a hidden score.
pub const THEIR_HIDDEN: f64 = -1e3;

/// One way to read a mask.
pub struct Mask {
    pub says: &'static str,
    /// What to add in each sequence, with any heads side by side.
    by_batch: Vec<Array2<f64>>,
    has_heads: bool,
}

/// Every reading of `tensor` as a mask of scores that have these sizes.
pub fn readings(tensor: &Tensor, [batch, heads, rows, columns]: [usize; 4]) -> Vec<Mask> {
    let mut all = Vec::new();
    for sizes in [[batch, 1, rows, columns], [batch, 1, 1, columns], [batch, heads, rows, columns]]
    {
        for axes in Axes::all(&tensor.shape, sizes) {
            // `(B, 1, 1, N)` says which axis is which, even if there are B queries.
            let is_for_keys = matches!(tensor.shape[..], [_, .., 1, _]);
            let is_square = matches!(tensor.shape[..], [1, .., _, _]) && !is_for_keys;
            let is_plain =
                if is_for_keys { axes.sizes[2] == 1 } else { !is_square || axes.sizes[0] == 1 };
            if is_plain && !all.contains(&axes) {
                all.push(axes);
            }
        }
    }
    let is_boolean = tensor.cells.iter().all(|&cell| cell == 0.0 || cell == 1.0);
    let mut masks = Vec::new();
    for axes in all {
        let matrices: Vec<_> = (0..axes.sizes[0]).map(|batch| axes.joined(tensor, batch)).collect();
        let mut add = |says, term: &dyn Fn(f64) -> f64| {
            let by_batch = matrices.iter().map(|matrix| matrix.mapv(term)).collect();
            masks.push(Mask { says, by_batch, has_heads: axes.sizes[1] > 1 });
        };
        if !is_boolean {
            add("your mask, added", &|cell| if cell <= THEIR_HIDDEN { HIDDEN } else { cell });
            continue;
        }
        let seen = number_for_seen(&matrices, columns);
        for (number, says) in [(1.0, "your mask, where 0 hides"), (0.0, "your mask, where 1 hides")]
        {
            if seen.is_none_or(|seen| seen == number) {
                add(says, &|cell| if cell == number { 0.0 } else { HIDDEN });
            }
        }
    }
    masks
}

/// Libraries disagree on whether 1 hides a key. If both readings passed, so would a mask that is
/// used the wrong way round. But a token sees itself, and a batch's longest sequence has no padding.
fn number_for_seen(matrices: &[Array2<f64>], keys: usize) -> Option<f64> {
    let varies = |matrix: &Array2<f64>| matrix.axis_iter(Axis(0)).any(|row| row != matrix.row(0));
    let queries = matrices[0].nrows();
    if matrices.iter().any(varies) && queries <= keys {
        let own = |matrix: &Array2<f64>| {
            (0..queries).map(|i| matrix[[i, keys - queries + i]]).sum::<f64>()
        };
        let share = matrices.iter().map(own).sum::<f64>() / (queries * matrices.len()) as f64;
        return (share == 0.0 || share == 1.0).then_some(share);
    }
    let fills_one =
        |number: f64| matrices.iter().any(|matrix| matrix.iter().all(|&cell| cell == number));
    (fills_one(0.0) != fills_one(1.0)).then(|| f64::from(fills_one(1.0)))
}

impl Mask {
    pub fn does_nothing(&self) -> bool {
        self.by_batch.iter().flatten().all(|&cell| cell == 0.0)
    }

    pub fn give(&self, program: &mut Program) {
        let values = self.by_batch.iter().map(|cells| Value::Matrix(Matrix::new(cells.clone())));
        if self.has_heads {
            program.give("your_mask", values);
            program
                .define(FILE_MASK, call("head", [named("your_mask"), named(HEAD), named(HEADS)]));
        } else {
            program.give(FILE_MASK, values);
        }
        program.mark_as_input(FILE_MASK);
    }
}
