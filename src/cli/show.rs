//! `byhand show`

use std::process::ExitCode;

use super::options::{Format, LessonOptions, ScreenOptions};
use crate::export::{json, markdown};
use crate::plain::text;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  byhand show xl --stages B,D
  byhand show xl --set 'v=0,0,1,0' --format json")]
pub struct Arguments {
    /// A built-in lesson's name, or a lesson file
    lesson: String,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: LessonOptions,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let exercise = arguments.options.open(&arguments.lesson)?;
    super::print(|out| match arguments.format {
        Format::Text => text::show(out, &exercise, &screen.theme()),
        Format::Markdown => markdown::show(out, &exercise),
        Format::Json => {
            serde_json::to_writer(&mut *out, &json::show(&exercise))?;
            writeln!(out)
        }
    })
}
