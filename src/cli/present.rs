//! `byhand present`

use std::process::ExitCode;

use anyhow::Context;

use super::options::{LessonOptions, ScreenOptions};
use crate::app::Present;
use crate::lesson::course;
use crate::view::Palette;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  byhand present xl --theme light
  byhand present attention xl memory")]
pub struct Arguments {
    /// Built-in lessons' names or lesson files, in order [default: the main lesson]
    #[arg(value_name = "LESSON")]
    lessons: Vec<String>,
    #[command(flatten)]
    options: LessonOptions,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let first = arguments.lessons.first().map_or_else(|| course::main_id(), String::as_str);
    let exercise = arguments.options.open(first)?;
    let open = |lesson: &String| arguments.options.open(lesson).context(format!("in {lesson}"));
    let others: anyhow::Result<Vec<_>> = arguments.lessons.iter().skip(1).map(open).collect();
    let present = Present::new(exercise, others?);
    let mut session = screen.session();
    session.watch = arguments.options.watch(first);
    // A projector needs more contrast than colours that suit any background can have.
    if screen.theme.is_none() && session.context.theme.palette == Palette::Auto {
        session.context.theme.palette = Palette::Dark;
    }
    session.run(Box::new(present))?;
    Ok(ExitCode::SUCCESS)
}
