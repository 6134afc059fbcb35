//! `byhand progress`

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use super::options::Format;
use crate::host::{Store, home, today};
use crate::lesson::course;
use crate::progress::{Change, Day, Progress, when};
use crate::spelling::{counted, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  byhand progress --format json\n  byhand progress --reset xl")]
pub struct Arguments {
    /// Forget one lesson, or with no name everything
    #[arg(long, value_name = "LESSON")]
    reset: Option<Option<String>>,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (mut store, mut progress) = Store::open(home());
    if let Some(lesson) = &arguments.reset {
        let key = |typed: &String| match progress.lessons.contains_key(typed) {
            true => Ok(typed.clone()),
            false => course::open(typed).map(|lesson| lesson.key),
        };
        let reset = Change::Reset(lesson.as_ref().map(key).transpose()?);
        progress = store.record([reset]).unwrap_or(progress);
    }
    if let Some(warning) = store.warning() {
        anyhow::ensure!(store.is_saved(), warning);
        writeln!(io::stderr(), "{}", printable(&warning))?;
    }
    super::print(|out| match arguments.format {
        Format::Json => writeln!(out, "{}", json(&progress, today())),
        Format::Text | Format::Markdown => report(out, &progress, today()),
    })
}

/// What is stored, with what is due in place of the half-done quizzes' inner workings.
fn json(progress: &Progress, today: Day) -> Value {
    let mut report = json!(progress);
    let due = progress.due(today).into_iter();
    report["due"] = due.map(|(lesson, stage)| json!({"lesson": lesson, "stage": stage})).collect();
    if let Some(fields) = report.as_object_mut() {
        fields.shift_remove("quizzes");
    }
    report
}

fn report(out: &mut dyn Write, progress: &Progress, today: Day) -> io::Result<()> {
    if progress.lessons.is_empty() {
        return writeln!(
            out,
            "No progress is stored. Start with: byhand learn {}",
            course::main_id()
        );
    }
    for (lesson, record) in &progress.lessons {
        writeln!(out, "{}: {}", printable(lesson), record.status(today))?;
        for (stage, results) in &record.stages {
            let (right, wrong) = (results.right, results.wrong);
            let mastered = if results.is_mastered() { ", mastered" } else { "" };
            let due =
                results.due.map(|due| format!(", due {}", when(due, today))).unwrap_or_default();
            writeln!(out, "  - {}: {right} right, {wrong} wrong{mastered}{due}", printable(stage))?;
        }
    }
    let advice = if progress.due(today).is_empty() { "" } else { " Run: byhand review" };
    writeln!(out, "\n{}{advice}", progress.outlook(today))?;
    if !progress.slips.is_empty() {
        writeln!(out, "\nSlips:")?;
    }
    let mut slips = progress.recurring_slips().into_iter();
    slips.try_for_each(|(id, count)| {
        writeln!(out, "  - {}: {}", printable(id), counted(count as usize, "time"))
    })
}
