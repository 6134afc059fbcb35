//! A file's inputs as matrices, under one choice of axes and of the weights' orientation.

use std::collections::HashMap;

use ndarray::Array2;

use super::axes::{Axes, squeezed, written};
use super::file::{Array, File};
use super::outline::Outline;
use super::program::{HEAD, HEADS, Program, Term, call, named};
use super::start::Start;
use crate::sheet::{Error, Matrix, Name, Value};

/// What three axes and four stand for in what a file gives: batch, head, row and column.
pub struct AxisOrder {
    pub word: &'static str,
    pub says: &'static str,
    three: &'static str,
    four: &'static str,
}

pub const STACKED: &str = "stacked";

pub const AXIS_ORDERS: &[AxisOrder] = &[
    AxisOrder { word: "batch-first", says: "batch first", three: "brc", four: "bhrc" },
    AxisOrder {
        word: "batch-first",
        says: "batch first, heads after tokens",
        three: "brc",
        four: "brhc",
    },
    AxisOrder { word: "sequence-first", says: "sequence first", three: "rbc", four: "rbhc" },
    AxisOrder { word: "none", says: "no batch, heads before tokens", three: "hrc", four: "" },
    AxisOrder { word: "none", says: "no batch, heads after tokens", three: "rhc", four: "" },
    AxisOrder { word: STACKED, says: "all sequences' rows stacked", three: "", four: "" },
];

#[derive(Clone, Default)]
pub struct Inputs {
    /// For each name, its matrix in each sequence, with any heads side by side.
    given: Program,
    /// How many heads had an axis of their own, for each name that had one.
    head_axes: Vec<(Name, usize)>,
    pub batch: usize,
    /// The orders of axes that were used. Two choices with the same ones are the same.
    pub orders: Vec<&'static str>,
}

impl Inputs {
    pub fn new(
        outline: &Outline,
        file: &File,
        start: &Start,
        order: &AxisOrder,
        is_out_by_in: bool,
    ) -> Result<Self, Error> {
        let mut inputs = Self { batch: 1, ..Self::default() };
        for (name, word) in &file.words {
            inputs.given.give(name, [Value::Word(word.clone())]);
        }
        let (mut sizes, mut last_resort) = (Vec::new(), Vec::new());
        let mut filled = start.filled.clone();
        for array in file.inputs.iter().chain(start.given.iter().copied()) {
            let own = outline.lesson.sheet.matrix(&array.name).ok();
            // As with `--set`, a lone 0 stands for a matrix of zeros.
            if array.tensor.cells == [0.0] && own.is_some_and(|own| !own.is_scalar()) {
                filled.push((array.name.clone(), 0.0));
                continue;
            }
            let mut matrices = inputs.matrices(outline, array, order)?;
            if is_out_by_in && outline.products.iter().any(|(_, weights)| *weights == array.name) {
                matrices =
                    matrices.into_iter().map(|m| m.t().as_standard_layout().into_owned()).collect();
            }
            if matrices.len() > 1 && ![1, matrices.len()].contains(&inputs.batch) {
                return Err(
                    Error::new("its batch has another size than the others'").in_value(&array.name)
                );
            }
            inputs.batch = inputs.batch.max(matrices.len());
            let (rows, columns) = matrices[0].dim();
            if let Some([row_size, column_size]) = outline.shape(&array.name) {
                sizes.extend([(&array.name, row_size, rows), (&array.name, column_size, columns)]);
            }
            // A table of words keeps them, if the file has only its numbers.
            let is_table_of_words = outline.program.formula(&array.name).is_none();
            let words = own.and_then(|own| own.row_labels.clone()).filter(|_| is_table_of_words);
            let words =
                array.tensor.words.clone().map(Into::into).or(words).filter(|w| w.len() == rows);
            let value = |cells| Value::Matrix(Matrix::new(cells).labelled(words.clone(), None));
            inputs.given.give(&array.name, matrices.into_iter().map(value));
        }
        // A table of sinusoids needs nothing of its inputs but their size.
        for array in start.checked.iter().filter(|_| !start.filled.is_empty()) {
            let long = Vec::from_iter(squeezed(&array.tensor.shape));
            if let (Some([rows, columns]), &[height, width]) =
                (outline.shape(&array.name), &long[..])
            {
                last_resort.extend([(rows, height), (columns, width)]);
            }
        }
        for (name, number) in &filled {
            let own = outline.lesson.sheet.matrix(name)?.cells.dim();
            // Keys may be narrower than queries, so what is computed from an input knows best.
            let length = |axis: usize, own: usize| {
                let size = outline.shape(name).map(|shape| &shape[axis]);
                let own =
                    last_resort.iter().find(|(other, _)| Some(*other) == size).map_or(own, |s| s.1);
                let mut alike = sizes.iter().filter(|(_, other, _)| Some(*other) == size);
                let is_made_of_it = |user: &Name| outline.program.sources(user).contains(name);
                alike
                    .clone()
                    .find(|(user, ..)| is_made_of_it(user))
                    .or(alike.next())
                    .map_or(own, |s| s.2)
            };
            let product =
                start.given.iter().find(|array| outline.weights_of(&array.name) == Some(name));
            let product = product.and_then(|array| inputs.first(&array.name)?.matrix());
            let columns = product.map_or(length(1, own.1), Matrix::columns);
            let cells = Array2::from_elem((length(0, own.0), columns), *number);
            inputs.given.give(name, [Value::Matrix(Matrix::new(cells))]);
        }
        Ok(inputs)
    }

    fn matrices(
        &mut self,
        outline: &Outline,
        array: &Array,
        order: &AxisOrder,
    ) -> Result<Vec<Array2<f64>>, Error> {
        let (name, tensor) = (&array.name, &array.tensor);
        let count = tensor.cells.len();
        let own = outline.lesson.sheet.matrix(name).ok().map(|own| own.cells.dim());
        let own = own.or((!outline.program.has(name)).then_some((1, count)));
        let is_input = outline.program.inputs.contains(name) || !outline.program.has(name);
        let is_weights = outline.products.iter().any(|(_, weights)| weights == name);
        let is_row = is_input && outline.shape(name).is_none_or(|[rows, _]| rows == "1");
        let long: Vec<usize> = squeezed(&tensor.shape).collect();
        let (letters, shape) = match (own, &tensor.shape[..]) {
            (Some((1, 1)), _) if count > 1 && is_input && outline.splittable().is_some() => {
                ("h", vec![count])
            }
            (Some((1, 2..)), _) if long.len() < 2 || is_row && outline.wide().contains(name) => {
                ("c", vec![count])
            }
            (Some((2.., 1)), _) if long.len() < 2 || order.word == STACKED => ("r", vec![count]),
            (Some((2.., 1)), _) if long.len() == 2 => (order.three.trim_end_matches('c'), long),
            (_, [] | [_]) => ("c", vec![count]),
            (_, [_, _]) => ("rc", tensor.shape.clone()),
            // Weights with an axis for the heads.
            (_, [_, _, _]) if is_weights => ("hrc", tensor.shape.clone()),
            (_, [.., columns]) if order.word == STACKED => ("rc", vec![count / columns, *columns]),
            (_, [_, _, _]) => (order.three, tensor.shape.clone()),
            (_, [_, _, _, _]) if !is_input => (order.four, tensor.shape.clone()),
            (_, [ones @ .., rows, columns]) if ones.iter().all(|&one| one == 1) => {
                ("rc", vec![*rows, *columns])
            }
            _ => ("", Vec::new()),
        };
        let has_heads = letters.contains('h');
        if letters.is_empty() || has_heads && is_input && !is_weights && letters != "h" {
            let shape = written(&tensor.shape);
            let message =
                format!("it is {shape}, which has too many axes; give batch, tokens and width");
            return Err(Error::new(message).in_value(name));
        }
        let axes = Axes::named(letters, &shape);
        if tensor.shape.len() > 2 && !is_weights && letters.len() > 1 || letters.contains('b') {
            self.orders.push(letters);
        }
        self.head_axes.extend(has_heads.then(|| (name.clone(), axes.sizes[1])));
        Ok((0..axes.sizes[0]).map(|batch| axes.joined(tensor, batch)).collect())
    }

    /// The count of query heads, if an axis gives it.
    pub fn heads(&self) -> Option<usize> {
        self.head_axes.iter().map(|(_, heads)| *heads).max()
    }

    /// The first sequence's matrix.
    pub fn first(&self, name: &str) -> Option<&Value> {
        match self.given.terms.get(name)? {
            Term::Given(values) => Some(&values[0].1),
            Term::Formula(_) => None,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.given.terms.keys()
    }

    pub fn pin(&self, outline: &Outline, program: &mut Program) {
        let head_axes: HashMap<_, _> = self.head_axes.iter().cloned().collect();
        let head_widths: Vec<_> =
            outline.wide().iter().filter_map(|name| Some(&outline.shape(name)?[1])).collect();
        let is_per_head: Vec<bool> = self.names().map(|name| program.is_per_head(name)).collect();
        for ((name, term), is_per_head) in self.given.terms.iter().zip(is_per_head) {
            let is_setting =
                outline.lesson.sheet.entry(name).is_some_and(|entry| entry.is_setting());
            let is_joined =
                outline.shape(name).is_some_and(|[_, columns]| head_widths.contains(&columns));
            let side = match head_axes.contains_key(name) {
                true if is_setting => Some([HEAD, HEADS]),
                has_axis if is_per_head && (has_axis || is_joined) => {
                    Some(outline.side(&named(name)))
                }
                _ => None,
            };
            program.mark_as_input(name);
            let Some([mut index, mut count]) = side else {
                program.terms.insert(name.clone(), term.clone());
                continue;
            };
            if head_axes.get(name) == Some(&program.heads) {
                [index, count] = [HEAD, HEADS];
            }
            let all = format!("your_{name}");
            program.define(name, call("head", [named(&all), named(index), named(count)]));
            program.terms.insert(all.into(), term.clone());
        }
    }
}
