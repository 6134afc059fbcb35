//! Finding where the arrays of someone's own implementation first leave the lesson's.
//!
//! A convention is a choice that correct code may make, and a slip is a mistake. Both are other
//! formulas for the lesson's values. The [`outline`] of a lesson gives the [`reading`]s of a
//! [`mod@file`], and the [`search`] tries each before it looks for a slip.

mod axes;
mod difference;
mod file;
mod heads;
mod inputs;
mod judge;
mod mask;
mod mistakes;
mod outline;
mod program;
mod reading;
mod rules;
mod run;
mod search;
mod start;

pub use difference::Fault;
pub use reading::{Choice, settable};

use crate::input::arrays::{Saved, Tensor};
use crate::input::{self, Given};
use crate::lesson::Exercise;
use crate::marking::Slip;
use crate::sheet::slips::{self, Misstep};
use crate::sheet::{Error, Formula, Name, Value};
use file::{Array, File};
use inputs::{AXIS_ORDERS, Inputs};
use judge::{Judge, Precision, Verdict};
use mistakes::Explanation;
use outline::{OUTPUT_WEIGHTS, Outline};
use program::KV_HEADS;
use reading::Reader;
use run::{Memory, Place};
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

/// Each of a file's arrays is in one of these lists, under the file's name for it.
#[derive(Default)]
pub struct Comparison {
    pub inputs: Vec<String>,
    /// These two are in the order of computation.
    pub matching: Vec<String>,
    pub differing: Vec<String>,
    /// Arrays with one of the lesson's names that could not be used, and why.
    pub unusable: Vec<(String, String)>,
    pub unknown: Vec<String>,

    /// Inputs that the file lacks, for which the lesson's numbers were used.
    pub from_lesson: Vec<Name>,
    pub conventions: Vec<Choice>,
    /// Conventions that were fixed, and bear on nothing in the file.
    pub idle: Vec<String>,
    pub first: Option<Difference>,
}

pub struct Difference {
    pub name: String,
    /// The right formula, such as `P = softmax(Z)`.
    pub equation: Option<(Name, Formula)>,
    /// The first cell that differs, or else a sentence on the shape.
    pub fault: Result<Fault, String>,
    pub slips: Vec<Explanation>,
    /// Whether the arrays were too large for every convention and slip to be tried.
    pub is_cut_short: bool,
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

fn report(search: &Search, finding: Finding) -> Result<Comparison, Error> {
    let Reader { outline, file, start, .. } = search.reader;
    let Finding { reading, slips, is_cut_short, .. } = finding;
    let mut comparison = Comparison { unknown: file.unknown.clone(), ..Comparison::default() };
    let mut judge = search.judge(&reading, &reading.program);
    let mut slips = Some(slips);
    for array in &start.checked {
        let verdict = judge.check(array)?;
        if matches!(verdict, Verdict::Matches) {
            comparison.matching.push(array.typed.clone());
            continue;
        }
        comparison.differing.push(array.typed.clone());
        if let Some(mut slips) = slips.take() {
            let fault = fault(outline, &mut judge, array, verdict)?;
            if slips.is_empty() {
                slips.extend(fault.iter().flat_map(|fault| miscalculations(outline, fault)));
            }
            let equation = outline
                .program
                .formula(&array.name)
                .map(|formula| (array.name.clone(), formula.clone()));
            comparison.first = Some(Difference {
                name: array.typed.clone(),
                equation,
                fault,
                slips,
                is_cut_short,
            });
        }
    }
    for (array, lacking) in &start.unchecked {
        let reason = format!("it cannot be checked without {}", lacking.join(", "));
        comparison.unusable.push((array.typed.clone(), reason));
    }
    let is_usable =
        |array: &&Array| comparison.unusable.iter().all(|(typed, _)| *typed != array.typed);
    let given: Vec<&Array> = start.given.iter().copied().filter(is_usable).collect();
    let inputs = file
        .inputs
        .iter()
        .chain(given.iter().copied())
        .chain(&file.mask)
        .map(|array| array.typed.clone());
    comparison.inputs = inputs.chain(file.words.iter().map(|(name, _)| name.to_string())).collect();
    comparison.inputs.extend(file.heads.map(|_| file::HEAD_COUNT.to_owned()));
    comparison.conventions = conventions(search, &mut judge, reading.choices.clone(), &given);
    Ok(comparison)
}

fn fault(
    outline: &Outline,
    judge: &mut Judge,
    array: &Array,
    verdict: Verdict,
) -> Result<Result<Fault, String>, Error> {
    let Verdict::WrongShape([batch, heads, rows, columns]) = verdict else {
        let Verdict::Differs(fit, _) = verdict else { return Err(Error::new("no cell differs")) };
        return difference::locate(outline, judge, array, &fit).map(Ok);
    };
    let Tensor { shape, .. } = &array.tensor;
    let (theirs, ours) = (axes::written(shape), axes::written(&[rows, columns]));
    let each = [(heads, "heads"), (batch, "sequences")].into_iter().filter(|(count, _)| *count > 1);
    let each: String =
        each.map(|(count, things)| format!(" for each of {count} {things}")).collect();
    Ok(Err(format!(
        "Yours is {theirs}, and should be {ours}{}.",
        each.replace("heads for", "heads, in")
    )))
}

/// The slips of the pen that give a lone wrong cell.
fn miscalculations(outline: &Outline, fault: &Fault) -> Vec<Explanation> {
    let work = fault
        .working
        .as_ref()
        .filter(|_| fault.counts[0] == 1)
        .and_then(|(sheet, cell)| sheet.work(cell));
    let mut found: Vec<Explanation> = Vec::new();
    for Misstep { id, work, .. } in work.iter().flat_map(slips::miscalculations) {
        if judge::gap(fault.theirs, work.value()) <= fault.tolerance
            && found.iter().all(|(slip, _)| slip.id != id)
        {
            found.extend(Slip::named(outline.lesson, id).map(|slip| (slip, Vec::new())));
        }
    }
    found
}

/// A reading's choices, and what else was learned about the code along the way.
fn conventions(
    search: &Search,
    judge: &mut Judge,
    mut choices: Vec<Choice>,
    given: &[&Array],
) -> Vec<Choice> {
    let Reader { outline, file, start, .. } = search.reader;
    let heads = judge.run.program.heads;
    let shared = judge.run.matrix(KV_HEADS, Place::default()).map(|count| count.cells[[0, 0]]);
    if let Some(shared) = shared.ok().filter(|&shared| shared < heads as f64) {
        choices.insert(1, Choice::new("kv_heads", shared, format!("{shared} for keys and values")));
    }
    let neutral = start::neutral_inputs(outline);
    let filled = start.checked.iter().flat_map(|array| start.filled_in(outline, file, &array.name));
    let mut absent: Vec<&str> =
        filled.filter(|(name, _)| neutral.contains_key(name)).map(|(name, _)| &**name).collect();
    absent.sort();
    absent.dedup();
    if !absent.is_empty() {
        choices.push(Choice::new(
            "without",
            absent.join(" "),
            format!("without {}", absent.join(" ")),
        ));
    }
    choices.extend(
        search
            .precision
            .name
            .map(|name| Choice::new("precision", name, format!("{name} rounding"))),
    );
    if !judge.harmless.is_empty() {
        let harmless = Vec::from_iter(judge.harmless.iter().cloned()).join(", ");
        choices.push(Choice::new("harmless", &harmless, &harmless));
    }
    if !given.is_empty() {
        let names = Vec::from_iter(given.iter().map(|array| &*array.typed)).join(" ");
        choices.push(Choice::new("start", &names, format!("starting from {names}")));
    }
    if let Some(last) =
        start.checked.last().filter(|last| outline.results.last() != Some(&last.name))
    {
        choices.push(Choice::new("end", &last.typed, format!("as far as {}", last.typed)));
    }
    choices
}
