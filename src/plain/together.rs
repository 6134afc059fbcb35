//! Retracing a wrong answer, as lines of text.

use std::io;

use super::lines::Lines;
use crate::marking::Together;
use crate::quiz::{Reply, Sitting};

/// The search for the cause of the latest wrong cell, unless that is proved already.
pub fn latest(sitting: &Sitting) -> Option<Together> {
    let (reply, question) = sitting.replies.iter().zip(&sitting.questions).next_back()?;
    let Reply::Number(_, mark) = reply else { return None };
    let cell = question.typed_cell().filter(|_| mark.is_unexplained() && !sitting.is_exam())?;
    Together::new(question.exercise(), cell)
}

/// An empty line leaves it. Gives false at the end of the input, or for `q`.
pub fn retrace(lines: &mut Lines, mut together: Together) -> io::Result<bool> {
    lines
        .say(["Type what you had the first time, with spaces between. An empty line goes back."])?;
    while let Some(question) = together.question() {
        lines.say([question])?;
        let Some(typed) = lines.ask("line")? else { return Ok(false) };
        if typed.is_empty() {
            break;
        }
        let verdict = match together.answer(&typed) {
            Ok(()) if together.done.last().is_some_and(|line| line.is_right) => "Right.".to_owned(),
            Ok(()) => "That line differs.".to_owned(),
            Err(refusal) => refusal,
        };
        lines.say([verdict])?;
    }
    lines.say(together.cause)?;
    Ok(true)
}
