//! Finding where the arrays of someone's own implementation first leave the lesson's.
//!
//! A convention is a choice that correct code may make, and a slip is a mistake. Both are other
//! formulas for the lesson's values. The [`outline`] of a lesson gives the [`reading`]s of a
//! [`mod@file`], and the [`search`] tries each before it looks for a slip.

mod axes;
mod difference;
mod file;
mod fold;
mod heads;
mod inputs;
mod judge;
mod mask;
mod mistakes;
mod outline;
mod pair;
mod program;
mod reader;
mod reading;
mod report;
mod rules;
mod run;
mod search;
mod start;

pub use difference::Fault;
pub use reader::settable;
pub use report::{Comparison, Difference};

use crate::input::arrays::Saved;
use crate::input::{self, Given};
use crate::lesson::Exercise;
use crate::marking::Slip;

use crate::sheet::{Error, Value};
use file::{Array, File};
use inputs::{AXIS_ORDERS, Inputs};
use outline::{OUTPUT_WEIGHTS, Outline};
use pair::Precision;
use reader::Reader;
use reading::Choice;
use report::report;
use run::Memory;
use search::{Finding, Search};
use start::Start;

/// What the command line adds to a file.
pub struct Settings {
    /// Values that are pinned over the file's.
    pub values: Vec<(String, Value)>,
    /// Conventions that are fixed, by their names and words.
    pub conventions: Vec<(String, String)>,
    /// The decimals that the results were rounded to.
    pub digits: Option<usize>,
}

pub fn compare(
    exercise: &Exercise,
    saved: Vec<(String, input::Result<Saved>)>,
    settings: &Settings,
) -> Result<Comparison, Error> {
    let has_output_weights =
        saved.iter().any(|(name, _)| name.eq_ignore_ascii_case(OUTPUT_WEIGHTS));
    let outline = &Outline::new(exercise, has_output_weights);
    let mut file = File::new(outline, saved)?;
    let mut replaced = Vec::new();
    for (typed, value) in &settings.values {
        let name = exercise.sheet.resolve(typed)?;
        if outline.program.members.contains_key(&name) {
            return Err(Error::new(
                "one head's value cannot be pinned here; pin what it is computed from",
            )
            .in_value(&name));
        }
        replaced.extend(
            file.results.extract_if(.., |array| array.name == name).map(|array| array.typed),
        );
        file.inputs.retain(|array| array.name != name);
        file.pin(&name, name.to_string(), Given::from(value).into());
    }
    if file.results.is_empty() {
        let names = outline
            .results
            .iter()
            .filter(|name| outline.shape(name).is_some() || outline.lesson.about(name).is_some());
        let names: Vec<&str> = names.map(|name| &**name).collect();
        return Err(Error::new(format!(
            "it holds no result to compare; save one or more of {}",
            names.join(", ")
        )));
    }
    let (memory, precision) = (Memory::default(), Precision::new(&file.results, settings.digits));
    let (on_lesson, on_file) = (Start::on_lesson(&file), Start::on_file(outline, &file));
    let search = |start, fixed| Search {
        reader: Reader { outline, file: &file, start, fixed, memory: &memory },
        precision: &precision,
    };
    let lacking = |array: &Array| on_file.filled_in(outline, &file, &array.name);

    // The lesson's numbers stand in for missing inputs only if the file shows signs of them.
    let mut start = &on_lesson;
    let mut finding = search(start, &settings.conventions).find(true);
    let lacks_inputs = file.results.iter().any(|array| !lacking(array).is_empty());
    let is_on_lesson = !lacks_inputs
        || finding.as_ref().is_ok_and(|finding| {
            let explained = finding.matched + usize::from(!finding.slips.is_empty());
            let search = search(start, &[]);
            let matching =
                search.judge(&finding.reading, &finding.reading.program).matching(&file.results);
            file.results[..explained].iter().chain(matching).any(|array| !lacking(array).is_empty())
        });
    if !is_on_lesson && !on_file.checked.is_empty() {
        start = &on_file;
        finding = search(start, &settings.conventions).find(true);
    }
    let mut finding =
        finding.map_err(|error| clearer(exercise, outline, &file, &on_file, error))?;

    if finding.matched < start.checked.len()
        && finding.slips.is_empty()
        && !settings.conventions.is_empty()
    {
        let free =
            search(start, &[]).find(false).ok().filter(|free| free.matched > finding.matched);
        finding.slips.extend(free.map(|free| (other_convention(&free, settings), Vec::new())));
    }
    let mut comparison = report(&search(start, &settings.conventions), finding)?;
    if std::ptr::eq(start, &on_lesson) {
        comparison.from_lesson =
            file.results.iter().flat_map(lacking).map(|(name, _)| name.clone()).collect();
        comparison.from_lesson.sort_by_key(|name| outline.order.iter().position(|own| own == name));
        comparison.from_lesson.dedup();
    }
    let fixed = settings.conventions.iter().map(|(name, _)| name.clone());
    comparison.idle = fixed
        .filter(|name| comparison.conventions.iter().all(|choice| choice.name != *name))
        .collect();
    comparison.inputs.extend(replaced.into_iter().filter(|typed| !file.gives(typed)));
    Ok(comparison)
}

/// The lesson's own words for inputs that do not fit each other, which name the remedy.
fn clearer(
    exercise: &Exercise,
    outline: &Outline,
    file: &File,
    start: &Start,
    error: Error,
) -> Error {
    let lacking = start.unchecked.first().map(|(array, lacking)| (&array.name, lacking));
    if let Some((name, lacking)) =
        lacking.filter(|_| file.inputs.len() > 1 && start.checked.is_empty())
    {
        return Error::new(format!(
            "it cannot be checked without {}; save that too",
            lacking.join(", ")
        ))
        .in_value(name);
    }
    let Ok(inputs) = Inputs::new(outline, file, &Start::on_lesson(file), &AXIS_ORDERS[0], false)
    else {
        return error;
    };
    let known = inputs.names().filter(|name| exercise.sheet.entry(name).is_some());
    let values: Vec<_> =
        known.filter_map(|name| Some((name.to_string(), inputs.first(name)?.clone()))).collect();
    let is_of_shapes = error.value.as_ref().is_some_and(|name| outline.results.contains(name))
        && !error.message.contains("limit");
    let refusal = exercise.with_values(&values).err();
    refusal
        .filter(|refusal| {
            is_of_shapes && refusal.value.as_ref().is_some_and(|name| file.gives(name))
        })
        .unwrap_or(error)
}

fn other_convention(free: &Finding, settings: &Settings) -> Slip {
    let is_ruled_out = |choice: &&Choice| {
        settings.conventions.iter().any(|(name, word)| *name == choice.name && *word != choice.word)
    };
    let choices = free.reading.choices.iter().filter(is_ruled_out);
    let choices: Vec<String> =
        choices.map(|choice| format!("{}={}", choice.name, choice.word)).collect();
    Slip {
        id: "other-convention".into(),
        mistake: format!("The code has {}, which --set rules out.", choices.join(" and ")),
        remedy: "Change the code if you meant what you set, and otherwise leave out the --set."
            .into(),
    }
}
