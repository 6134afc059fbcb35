//! Every combination of conventions under which a file could be read.

use super::axes::written;
use super::file::{File, HEAD_COUNT, MASK, bias_of, count};
use super::inputs::{AXIS_ORDERS, Inputs, STACKED};
use super::mask::{self, FILE_MASK};
use super::outline::Outline;
use super::program::Program;
use super::reading::{Choice, Reading};
use super::rules::{Convention, Scope, TABLE};
use super::run::{Memory, Place, Run};
use super::start::Start;
use crate::sheet::{Error, Name};
use crate::spelling::counted;
use std::collections::HashSet;
use std::rc::Rc;

const AXES: &str = "axes";
const WEIGHTS: &str = "weights";
/// Without an axis or a `heads` to say so, no more heads than this are tried.
const MOST_HEADS: usize = 64;
/// The width of a head in most real models.
const USUAL_WIDTH: usize = 64;

/// The conventions that `--set` can fix, and their words. `heads` takes a number.
pub fn settable() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut all = vec![
        (AXES, vec!["batch-first", "sequence-first", "none", STACKED]),
        (HEAD_COUNT, Vec::new()),
        (WEIGHTS, vec!["in-out", "out-in"]),
        (MASK, vec!["none", "causal", "file"]),
    ];
    all.extend(TABLE.conventions.iter().map(|c| (&*c.name, vec![&*c.usual[0], &*c.other[0]])));
    all
}

pub struct Reader<'a> {
    pub outline: &'a Outline<'a>,
    pub file: &'a File,
    pub start: &'a Start<'a>,
    /// What `--set` has fixed.
    pub fixed: &'a [(String, String)],
    pub memory: &'a Memory,
}

impl Reader<'_> {
    /// The readings nearest the lesson come first. An error says why there is none.
    pub fn readings(&self) -> Result<Vec<Reading>, Error> {
        let (mut readings, mut errors) = (Vec::new(), Vec::new());
        for reading in self.with_inputs()? {
            for reading in self.with_heads(&reading)? {
                match self.with_masks(reading) {
                    Ok(masked) => readings.extend(masked),
                    Err(error) => errors.push(error),
                }
            }
        }
        for convention in &TABLE.conventions {
            readings =
                readings.into_iter().flat_map(|r| self.with_convention(r, convention)).collect();
        }
        readings.sort_by_key(|reading| reading.departures);
        let none = Error::new("no reading of its axes fits what --set has fixed");
        if readings.is_empty() {
            Err(errors.into_iter().next().unwrap_or(none))
        } else {
            Ok(readings)
        }
    }

    fn fixed(&self, name: &str) -> Option<&str> {
        self.fixed.iter().rfind(|(own, _)| own == name).map(|(_, word)| &**word)
    }

    fn allows(&self, name: &str, word: &str) -> bool {
        self.fixed(name).is_none_or(|fixed| fixed == word)
    }

    /// Whether a change to `name` would show in something that is checked.
    fn shows(&self, program: &Program, name: &Name) -> bool {
        self.start.checked.iter().any(|array| self.reaches(program, name, &array.name))
    }

    fn reaches(&self, program: &Program, from: &Name, to: &str) -> bool {
        program.sources_until(to, |name| program.inputs.contains(name)).contains(from)
    }

    fn with_inputs(&self) -> Result<Vec<Reading>, Error> {
        let Self { outline, file, start, .. } = self;
        let has_weights = outline.products.iter().any(|(_, weights)| file.gives(weights));
        let (mut readings, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let orientations = [("in-out", "weights in × out"), ("out-in", "nn.Linear weights")];
        for (is_out_by_in, (word, says)) in [false, true].into_iter().zip(orientations) {
            if has_weights && !self.allows(WEIGHTS, word) || !has_weights && is_out_by_in {
                continue;
            }
            let mut is_first = true;
            for order in AXIS_ORDERS.iter().filter(|order| self.allows(AXES, order.word)) {
                // Attention would cross from one sequence into the next.
                if order.word == STACKED && outline.attention.is_some() {
                    continue;
                }
                let inputs = match Inputs::new(outline, file, start, order, is_out_by_in) {
                    Ok(inputs) if seen.insert((is_out_by_in, inputs.orders.clone())) => inputs,
                    other => {
                        errors.extend(other.err());
                        continue;
                    }
                };
                let mut choices = vec![match inputs.batch {
                    _ if inputs.orders.is_empty() => Choice::new(AXES, "none", ""),
                    _ if !inputs.orders.concat().contains('b') => {
                        Choice::new(AXES, order.word, order.says)
                    }
                    batch => Choice::new(
                        AXES,
                        order.word,
                        format!("{} ({})", order.says, counted(batch, "sequence")),
                    ),
                }];
                choices.extend(has_weights.then(|| Choice::new(WEIGHTS, word, says)));
                // Many sequences of one token are far rarer than one sequence of many.
                let is_one_token = inputs.batch > 1
                    && file.inputs.iter().any(|array| matches!(array.tensor.shape[..], [1, _, _]));
                let for_axes = if std::mem::take(&mut is_first) {
                    0
                } else {
                    1 + 2 * usize::from(is_one_token)
                };
                let departures = usize::from(is_out_by_in) + for_axes;
                let (program, scope) =
                    (Program::default(), Rc::new(Scope::new(outline, &outline.program)));
                readings.push(Reading {
                    program,
                    inputs: Rc::new(inputs),
                    scope,
                    choices,
                    departures,
                    rewrites: Vec::new(),
                });
            }
        }
        errors.into_iter().next().filter(|_| readings.is_empty()).map_or(Ok(readings), Err)
    }

    fn with_heads(&self, reading: &Reading) -> Result<Vec<Reading>, Error> {
        let outline = self.outline;
        let mut readings = Vec::new();
        let (counts, usual) = self.head_counts(&reading.inputs)?;
        for heads in counts {
            let mut reading = reading.clone();
            reading.program = outline.with_heads(heads);
            reading.inputs.pin(outline, &mut reading.program);
            reading.scope = Rc::new(Scope::new(outline, &reading.program));
            if outline.splittable().is_some() || outline.has_heads() {
                reading.choices.insert(0, Choice::new(HEAD_COUNT, heads, counted(heads, "head")));
                reading.departures += usize::from(!usual.contains(&heads));
            }
            let mut biases = Vec::new();
            for (_, weights) in &outline.products {
                let bias = bias_of(weights);
                if self.file.gives(&bias) && !outline.program.has(&bias) && !biases.contains(&bias)
                {
                    reading.rewrite(&format!("x @ {weights} => x @ {weights} + {bias}").into());
                    biases.push(bias);
                }
            }
            if !biases.is_empty() {
                let biases = biases.join(" ");
                reading.choices.push(Choice::new("biases", &biases, format!("biases {biases}")));
            }
            readings.push(reading);
        }
        Ok(readings)
    }

    /// The counts of heads to try, likeliest first, and those that are no departure.
    fn head_counts(&self, inputs: &Inputs) -> Result<(Vec<usize>, Vec<usize>), Error> {
        let own = self.outline.program.heads;
        let fixed = self.fixed(HEAD_COUNT).map(|word| count(word.parse().unwrap_or(f64::NAN)));
        let stated = fixed.transpose()?.or(self.file.heads).or(inputs.heads());
        let Some(attention) = self.outline.splittable().filter(|_| stated.is_none()) else {
            return Ok((vec![stated.unwrap_or(own)], Vec::from_iter(stated.or(Some(own)))));
        };
        let mut program = self.outline.program.clone();
        inputs.pin(self.outline, &mut program);
        let queries =
            Run::new(&program, self.memory).matrix(&attention.queries[0], Place::default());
        let width = queries.map_or(own, |queries| queries.columns());
        let shapes = self.start.checked.iter().map(|array| &array.tensor.shape);
        let on_axes: Vec<usize> =
            shapes.filter(|shape| shape.len() == 4).flatten().copied().collect();
        let named = self
            .start
            .checked
            .iter()
            .filter_map(|array| array.head)
            .max()
            .map_or(1, |head| head + 1);
        // One head is what a lesson on heads is not about.
        let mut counts: Vec<usize> = (own.min(2).max(named)..=MOST_HEADS).collect();
        counts.retain(|heads| width.is_multiple_of(*heads));
        if counts.iter().any(|heads| on_axes.contains(heads)) {
            counts.retain(|heads| on_axes.contains(heads));
        }
        counts.sort_by_key(|&heads| {
            (width != heads * USUAL_WIDTH, heads != own, (width / heads).abs_diff(USUAL_WIDTH))
        });
        if counts.is_empty() || !self.shows(&program, &attention.queries[0]) && on_axes.is_empty() {
            counts = vec![own];
        }
        Ok((counts, on_axes.into_iter().chain([own, width / USUAL_WIDTH]).collect()))
    }

    fn with_masks(&self, mut reading: Reading) -> Result<Vec<Reading>, Error> {
        let Some(attention) = &self.outline.attention else { return Ok(vec![reading]) };
        let fixed = self.fixed(MASK);
        let is_hidden = |array: &&super::file::Array| {
            array.tensor.cells.iter().any(|&c| c <= mask::THEIR_HIDDEN)
        };
        if !self.shows(&reading.program, &attention.scores)
            && !self.start.checked.iter().any(is_hidden)
        {
            reading
                .choices
                .extend(attention.is_masked.then(|| Choice::new(MASK, "causal", "causal")));
            return Ok(vec![reading]);
        }
        let causal = match fixed {
            Some(word) => vec![word == "causal"],
            None if attention.is_masked => vec![true],
            None if attention.is_self => vec![false, true],
            None => vec![false],
        };
        let mut readings = Vec::new();
        for is_causal in causal {
            let is_departure = is_causal != attention.is_masked;
            let (word, says) = if is_causal { ("causal", "causal") } else { ("none", "no mask") };
            let mut reading = reading.choosing(Choice::new(MASK, word, says), is_departure);
            if is_departure {
                reading.rewrite(
                    &String::from(if is_causal { "Scores: x => mask(x)" } else { "mask(x) => x" })
                        .into(),
                );
            }
            let Some(array) = self.file.mask.as_ref().filter(|_| fixed != Some("none")) else {
                readings.push(reading);
                continue;
            };
            let scores = Run::new(&reading.program, self.memory)
                .matrix(&attention.scores, Place::default())?;
            let sizes =
                [reading.inputs.batch, reading.program.heads, scores.rows(), scores.columns()];
            let masks = mask::readings(&array.tensor, sizes);
            if masks.is_empty() {
                let (shape, scores) = (written(&array.tensor.shape), written(&sizes));
                let message = format!(
                    "it is {shape}, which does not fit scores of {scores}; save the part that is used"
                );
                return Err(Error::new(message).in_value(&array.name));
            }
            reading.choices.pop();
            for mask in masks {
                let (word, and) =
                    if is_causal { ("causal+file", "causal, and ") } else { ("file", "") };
                let mut reading =
                    reading.choosing(Choice::new(MASK, word, format!("{and}{}", mask.says)), false);
                if !mask.does_nothing() {
                    mask.give(&mut reading.program);
                    reading.rewrite(&format!("Scores: x => x + {FILE_MASK}").into());
                }
                readings.push(reading);
            }
        }
        Ok(readings)
    }

    fn with_convention(&self, reading: Reading, convention: &Convention) -> Vec<Reading> {
        let Convention { name, usual, other, .. } = convention;
        if self.file.gives(name) {
            let stated =
                [usual, other].into_iter().find(|choice| self.file.word(name) == Some(&choice[0]));
            return vec![stated.map_or(reading.clone(), |c| {
                reading.choosing(Choice::new(name, &c[0], &c[1]), false)
            })];
        }
        let (mut readings, mut applies) = (Vec::new(), false);
        for way in &convention.ways {
            let mut changed = reading.choosing(Choice::new(name, &other[0], &other[1]), true);
            let places = changed.rewrite(way);
            let (first, last) = (&places[0], &places[places.len() - 1]);
            let follows = |names: &[Name], array: &str| {
                names.iter().any(|n| self.reaches(&changed.program, n, array))
            };
            let arrays = || self.start.checked.iter().map(|array| &array.name);
            if places.iter().any(Vec::is_empty)
                || !arrays().any(|array| places.iter().any(|p| follows(p, array)))
            {
                continue;
            }
            let shows = !convention.needs_proof
                || arrays().any(|array| follows(first, array) && !follows(last, array));
            let is_proved = !convention.needs_proof || arrays().any(|array| follows(last, array));
            applies |= shows;
            if shows && self.allows(name, &other[0]) && (is_proved || self.fixed(name).is_some()) {
                readings.push(changed);
            }
        }
        if !applies {
            readings.push(reading);
        } else if self.allows(name, &usual[0]) {
            readings.insert(0, reading.choosing(Choice::new(name, &usual[0], &usual[1]), false));
        }
        readings
    }
}
