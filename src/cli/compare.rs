//! `byhand compare`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};

use super::check::Format;
use super::options::{LessonOptions, ScreenOptions};
use crate::code::compare::{Comparison, Difference, Submission, compare};
use crate::figure;
use crate::input::{arrays, quoted};
use crate::lesson::{Exercise, Role, course};
use crate::sheet::Name;
use crate::spelling::counted;
use crate::view::{DESIGN_SIZE, text, transcript};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  numpy.savez(\"mine.npz\", X=X, Wq=Wq, Wk=Wk, Wv=Wv, Q=Q, P=P, O=O)
  byhand compare attention mine.npz

Inputs that the file leaves out keep the lesson's numbers. --digits N allows for
results that were rounded to N decimals.")]
pub struct Arguments {
    /// A built-in lesson's name, or a lesson file
    lesson: String,
    /// Your inputs and results by the lesson's names: JSON, .npz or safetensors
    file: PathBuf,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: LessonOptions,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> Result<ExitCode> {
    let lesson = Arc::new(course::open(&arguments.lesson)?);
    let path = arguments.file.display().to_string();
    let values =
        arrays::read(&arguments.file, &|name| lesson.sheet.resolve(name).is_ok())?.into_iter();
    let values = values.map(|(name, given)| (name, given.into())).collect();
    let submission = Submission::new(&lesson, values).context(path.clone())?;
    if submission.results.is_empty() {
        let results = lesson.values.iter().filter(|about| about.role == Role::Result);
        let names: Vec<&str> = results.map(|about| &*about.name).collect();
        bail!("{path} holds no result to compare; save one or more of {}", names.join(", "));
    }
    let mut setup = arguments.options.setup(&lesson)?;
    setup.values.splice(..0, submission.inputs.iter().cloned());
    let exercise = Exercise::new(lesson, &setup).context(path.clone())?;
    let comparison = compare(&exercise, &submission.results, setup.digits).context(path)?;

    let lines = match arguments.format {
        Format::Json => vec![as_json(&submission, &comparison).to_string()],
        Format::Text => {
            let (theme, width) = (screen.theme(), DESIGN_SIZE.width);
            let wrapped = |line: &String| {
                let (indent, words) = line.split_at(line.len() - line.trim_start().len());
                text::hanging(vec![theme.plain(indent)], [theme.plain(words)], width).lines()
            };
            as_text(&exercise, &submission, &comparison).iter().flat_map(wrapped).collect()
        }
    };
    super::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))?;
    Ok(ExitCode::from(u8::from(comparison.first.is_some())))
}

fn names(comparison: &Comparison, do_match: bool) -> Vec<&str> {
    let chosen = comparison.checked.iter().filter(|(_, is_match)| *is_match == do_match);
    chosen.map(|(name, _)| &**name).collect()
}

fn as_json(submission: &Submission, comparison: &Comparison) -> Json {
    let first = comparison.first.as_ref();
    let slips = first.into_iter().flat_map(|first| &first.slips);
    json!({
        "first": first.map(|first| &*first.name),
        "slips": slips.map(|(slip, _)| slip.id.as_str()).collect::<Json>(),
        "cell": first.and_then(|first| first.cells.first()).map(ToString::to_string),
        "matching": names(comparison, true),
        "differing": names(comparison, false),
        "unknown": submission.unknown,
    })
}

fn as_text(exercise: &Exercise, submission: &Submission, comparison: &Comparison) -> Vec<String> {
    let sources = exercise.sheet.sources(comparison.checked.iter().map(|(name, _)| name));
    let given: Vec<Name> = submission.inputs.iter().map(|(name, _)| name.as_str().into()).collect();
    let feeds_given = exercise.sheet.sources(&given);
    let is_missing = |name: &&str| {
        let is_numbers = exercise.sheet.matrix(name).is_ok_and(|matrix| !matrix.is_scalar());
        is_numbers && sources.contains(*name) && !feeds_given.contains(*name)
    };
    let inputs = exercise.sheet.entries().filter(|entry| entry.is_input());
    let missing: Vec<&str> = inputs.map(|entry| &**entry.name()).filter(is_missing).collect();
    let unknown: Vec<String> = submission.unknown.iter().map(|name| quoted(name)).collect();
    let lists = [
        ("Inputs from your file", given.join(", ")),
        ("Inputs not in your file", missing.join(", ")),
        ("Passed over, as the lesson has no such names", unknown.join(", ")),
        ("✓ Matching", names(comparison, true).join(", ")),
        ("✗ Differing", names(comparison, false).join(", ")),
    ];
    let lists = lists.iter().filter(|(_, list)| !list.is_empty());
    let mut lines: Vec<String> =
        lists.map(|(heading, list)| format!("{heading}: {list}")).collect();
    lines.push(String::new());
    match &comparison.first {
        Some(first) => lines.extend(explained(exercise, first)),
        None => lines.push("No difference found.".to_owned()),
    }
    lines
}

fn explained(exercise: &Exercise, difference: &Difference) -> Vec<String> {
    let (sheet, Difference { name, theirs, cells, slips }) = (&exercise.sheet, difference);
    let equation = sheet.entry(name).and_then(|entry| entry.equation());
    let mut lines =
        vec![format!("The first to differ is {}.", equation.unwrap_or(name.to_string()))];
    let figure =
        |value: f64| if value.is_nan() { "NaN".into() } else { figure::significant(value, 6) };
    lines.push(match cells.first() {
        Some(cell) => format!(
            "  It differs in {} of {}. Your {} is {}, and should be {}.",
            cells.len(),
            counted(theirs.cells.len(), "cell"),
            sheet.title(cell),
            figure(theirs.cells[[cell.row, cell.column]]),
            sheet.number(cell).map(figure).unwrap_or_default(),
        ),
        None => {
            let shape = sheet.matrix(name).map(|ours| ours.shape()).unwrap_or_default();
            format!("  Yours is {}, and should be {shape}.", theirs.shape())
        }
    });
    for (place, (slip, formulas)) in slips.iter().enumerate() {
        let lead = if place == 0 { "The slip" } else { "Or else" };
        lines.extend([String::new(), format!("{lead} ({}): {}", slip.id, slip.mistake)]);
        lines.extend(formulas.iter().map(|(name, formula)| format!("  as if {name} = {formula}")));
        lines.push(format!("  {}", slip.remedy));
    }
    if let Some(cell) = cells.first().filter(|_| slips.is_empty()) {
        lines.extend(
            ["", "No single known slip gives your numbers. The working:"].map(String::from),
        );
        lines.extend(transcript::working(&Exercise { digits: 4, ..exercise.clone() }, cell));
    }
    lines
}
