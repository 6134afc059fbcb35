//! `byhand learn`, and the bare command's menu.

use std::process::ExitCode;

use super::options::{LessonOptions, ScreenOptions, in_plain_text};
use crate::app::{Learn, Menu};
use crate::host::edits;
use crate::lesson::course;
use crate::plain;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  byhand learn xl --text \"my own words\"
  byhand learn xl --seed 7 --stages B,D
  byhand learn my-lesson.toml              reloads whenever the file is saved")]
pub struct Arguments {
    /// A built-in lesson's name, or a lesson file [default: the one you had open last]
    lesson: Option<String>,
    /// Use lines of text, for screen readers and scripts
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    options: LessonOptions,
}

pub fn menu(screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    screen.session().run(Box::new(Menu::new()))?;
    Ok(ExitCode::SUCCESS)
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let mut session = screen.session();
    let last = session.context.progress.last.clone().filter(|last| course::exists(last));
    let lesson = arguments.lesson.clone().or(last).unwrap_or_else(|| course::main_id().to_owned());
    let exercise = arguments.options.open(&lesson)?;
    if arguments.plain {
        if let Some(unsaved) = in_plain_text(&mut session, |lines| plain::learn(lines, exercise))? {
            let message = edits::rescue(&unsaved, session.store.folder());
            in_plain_text(&mut session, |lines| lines.say(message.lines()))?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    session.watch = arguments.options.watch(&lesson);
    // New numbers make it a new problem, which starts at the start.
    let is_as_before = exercise.pinned_values().is_empty();
    let learn = match is_as_before {
        true => Learn::resuming(exercise),
        false => Learn::afresh(exercise, &session.context.progress),
    };
    session.run(Box::new(learn))?;
    Ok(ExitCode::SUCCESS)
}
