//! Where a file starts: which of its results can be checked, and what stands in for missing inputs.

use std::collections::{HashMap, HashSet};

use super::file::{Array, File};
use super::outline::Outline;
use super::program::{calls, names_read};
use crate::sheet::{Formula, Name};

pub struct Start<'a> {
    /// Results that are taken as given, since the file lacks what they are computed from.
    pub given: Vec<&'a Array>,
    pub checked: Vec<&'a Array>,
    /// Results that the file should have made it possible to check, and the inputs that they lack.
    pub unchecked: Vec<(&'a Array, Vec<Name>)>,
    /// Inputs that the file lacks, and the number that fills each. Most serve only for their shape.
    pub filled: Vec<(Name, f64)>,
}

impl<'a> Start<'a> {
    /// Inputs that the file leaves out keep the lesson's numbers.
    pub fn on_lesson(file: &'a File) -> Self {
        let checked = file.results.iter().collect();
        Self { given: Vec::new(), checked, unchecked: Vec::new(), filled: Vec::new() }
    }

    /// The lesson's numbers count for nothing. A gain that is left out is 1, and a bias is 0.
    pub fn on_file(outline: &Outline, file: &'a File) -> Self {
        let program = &outline.program;
        let neutral = neutral_inputs(outline);
        let arrays = file.inputs.iter().chain(&file.results);
        let names =
            arrays.flat_map(|array| [Some(&array.name), outline.weights_of(&array.name)]).flatten();
        let sizes: HashSet<&String> =
            names.filter_map(|name| outline.shape(name)).flatten().collect();
        let mut start = Self { checked: Vec::new(), ..Self::on_lesson(file) };

        // For each value, the inputs that it lacks, and whether any of the file's numbers reach it.
        let mut lacks: HashMap<&str, Vec<Name>> = HashMap::new();
        let mut is_reached: HashSet<&str> = HashSet::new();
        for name in &outline.order {
            let formula = program.formula(name);
            let read = formula.map(names_read).unwrap_or_default();
            let mut lacking: Vec<Name> =
                read.iter().filter_map(|n| lacks.get(&**n)).flatten().cloned().collect();
            for part in formula.map(calls).unwrap_or_default() {
                if let Some([Formula::Name(measured)]) = part.call_of("columns")
                    && outline.shape(measured).is_some_and(|[_, columns]| !sizes.contains(columns))
                {
                    lacking.extend(lacks.get(&**measured).into_iter().flatten().cloned());
                }
            }
            let is_table = outline.lesson.sheet.matrix(name).is_ok_and(|own| !own.is_scalar());
            if file.gives(name) {
                lacking.clear();
                is_reached.extend(is_table.then_some(&**name));
            } else if program.inputs.contains(name)
                && is_table
                && (formula.is_none() || !lacking.is_empty())
            {
                start.filled.push((name.clone(), neutral.get(name).copied().unwrap_or(0.0)));
                lacking = Vec::from_iter((!neutral.contains_key(name)).then(|| name.clone()));
            } else if read.iter().any(|operand| is_reached.contains(&**operand)) {
                is_reached.insert(name);
            }
            lacking.sort();
            lacking.dedup();
            for array in file.results.iter().filter(|array| array.name == *name) {
                if lacking.is_empty() {
                    start.checked.push(array);
                } else if array.head.is_some()
                    || is_reached.contains(&**name) && !outline.is_projection(name)
                {
                    start.unchecked.push((array, lacking.clone()));
                }
                if !lacking.is_empty() && array.head.is_none() {
                    start.given.push(array);
                    is_reached.insert(name);
                    lacking.clear();
                }
            }
            lacks.insert(name, lacking);
        }
        start
    }

    /// The filled inputs whose numbers `name` is computed from.
    pub fn filled_in(&self, outline: &Outline, file: &File, name: &str) -> Vec<&(Name, f64)> {
        let is_filled = |name: &str| self.filled.iter().any(|(own, _)| &**own == name);
        let sources =
            outline.program.sources_until(name, |name| is_filled(name) || file.gives(name));
        self.filled.iter().filter(|(name, _)| sources.contains(name)).collect()
    }
}

/// The gains and biases, and the number that makes each do nothing.
pub fn neutral_inputs(outline: &Outline) -> HashMap<Name, f64> {
    let mut neutral = HashMap::new();
    for part in
        outline.results.iter().filter_map(|name| outline.program.formula(name)).flat_map(calls)
    {
        if let Some([_, Formula::Name(gain), Formula::Name(bias)]) = part.call_of("norm") {
            neutral.extend([(gain.clone(), 1.0), (bias.clone(), 0.0)]);
        }
        if let Some([product, Formula::Name(bias)]) = part.call_of("+")
            && product.call_of("@").is_some()
            && outline.shape(bias).is_some_and(|[rows, _]| rows == "1")
        {
            neutral.insert(bias.clone(), 0.0);
        }
    }
    neutral
}
