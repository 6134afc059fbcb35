//! What became of each of a file's arrays, under the reading that was found.

use super::difference::{self, Fault};
use super::file::{self, Array};
use super::judge::{Judge, Verdict};
use super::mistakes::Explanation;
use super::outline::Outline;
use super::program::{KV_HEADS, gathered};
use super::reader::Reader;
use super::reading::Choice;
use super::run::Place;
use super::search::{Finding, Search};
use super::{axes, start};
use crate::input::arrays::Tensor;
use crate::marking::Slip;
use crate::sheet::{Error, Formula, Name};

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

pub fn report(search: &Search, finding: Finding) -> Result<Comparison, Error> {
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
                let ids = fault.iter().flat_map(|fault| &fault.missteps);
                slips.extend(
                    ids.filter_map(|id| Some((Slip::named(outline.lesson, id)?, Vec::new()))),
                );
            }
            let formula = outline.program.formula(&array.name).filter(|f| gathered(f).is_none());
            let equation = formula.map(|formula| (array.name.clone(), formula.clone()));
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
