//! `byhand explain`

use std::process::ExitCode;

use super::options::{Format, LessonOptions, ScreenOptions};
use crate::export::{json, markdown};
use crate::plain::text;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  byhand explain xl 'B[0,1]' --digits 4")]
pub struct Arguments {
    /// A built-in lesson's name, or a lesson file
    lesson: String,
    /// The cell, such as 'B[0,1]'. Rows and columns count from 0
    cell: String,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: LessonOptions,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let exercise = arguments.options.open(&arguments.lesson)?;
    let cell = exercise.sheet.cell(&arguments.cell)?;
    super::print(|out| match arguments.format {
        Format::Text => text::explain(out, &exercise, &cell, &screen.theme()),
        Format::Markdown => markdown::explain(out, &exercise, &cell),
        Format::Json => writeln!(out, "{}", json::explain(&exercise, &cell)),
    })
}
