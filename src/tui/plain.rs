//! A lesson as lines of text, for screen readers and scripts.

use std::io::{self, BufRead, Write};

use super::screen::Effect;
use super::tutor::Tutor;
use crate::export::text;
use crate::lesson::{Exercise, Standing, Wording};
use crate::progress::{Change, Store};
use crate::sheet::Cell;
use crate::view::Theme;

const COMMANDS: &str = "Enter: go on. n: finish this step. p: previous step. A step's number: go there. \
    A cell, such as B[0,1]: its working. A name: what it is. NAME=VALUE: change it. q: quit.";

/// A conversation in whole lines.
pub struct Lines<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    pub theme: Theme,
}

impl Lines<'_> {
    pub fn say(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        lines
            .into_iter()
            .try_for_each(|line| writeln!(self.output, "{}", self.theme.spelled(line.as_ref())))
    }

    /// The next line, trimmed. The end of the input, like `q`, gives none.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        const LONGEST_LINE: u64 = 1 << 20;
        write!(self.output, "{prompt}> ")?;
        self.output.flush()?;
        let mut line = Vec::new();
        if io::Read::take(&mut *self.input, LONGEST_LINE).read_until(b'\n', &mut line)? as u64
            == LONGEST_LINE
        {
            return Err(io::Error::other("a line of input is longer than the limit of 1 MiB"));
        }
        writeln!(self.output)?;
        let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        Ok(Some(typed).filter(|typed| !line.is_empty() && typed != "q" && typed != "quit"))
    }

    fn prose(&mut self, wording: &Wording) -> io::Result<()> {
        self.say(wording.paragraphs.iter().map(|paragraph| paragraph.text()))
    }
}

pub fn learn(lines: &mut Lines, exercise: Exercise, store: &mut Store) -> io::Result<()> {
    let start = exercise.sheet.clone();
    lines.say([exercise.lesson.title.as_str(), COMMANDS, ""])?;
    let mut tutor = Tutor::new(exercise);
    let mut told = None;
    loop {
        let (place, lesson) = (tutor.place(), tutor.exercise.lesson.clone());
        if told.replace(place) != Some(place) {
            open_step(lines, &tutor)?;
            if tutor.exercise.is_whole() {
                store.record(Change::Place {
                    lesson: lesson.key.clone(),
                    step: place,
                    steps: lesson.steps.len(),
                });
                lines.say(store.warning())?;
            }
        }
        let Some(typed) = lines.ask("")? else { break };
        let was_complete = tutor.is_complete();
        match (typed.as_str(), typed.parse::<usize>(), typed.split_once('=')) {
            ("" | "n", ..) => {
                let worked = tutor.reveal().cells.len();
                if !(if typed.is_empty() { tutor.click() } else { tutor.finish() }) {
                    lines.say(["That was the last step. q quits."])?;
                } else if let Some(cell) = tutor
                    .focus
                    .as_ref()
                    .filter(|_| !was_complete && tutor.reveal().cells.len() > worked)
                {
                    lines.say(text::working(&tutor.exercise, cell))?;
                }
                if !was_complete && tutor.is_complete() {
                    close_step(lines, &tutor)?;
                }
            }
            ("p", ..) => tutor.go_to(place.saturating_sub(1)),
            ("?" | "help", ..) => lines.say([COMMANDS])?,
            (_, Ok(number), _) => tutor.go_to(number.saturating_sub(1)),
            (.., Some(_)) => {
                let said = tutor
                    .set(&typed)
                    .unwrap_or_else(|refusal| vec![Effect::Say(format!("Not changed: {refusal}"))]);
                lines.say(said.iter().filter_map(|effect| {
                    if let Effect::Say(message) = effect { Some(message) } else { None }
                }))?;
                let standing = tutor
                    .step()
                    .challenge
                    .as_ref()
                    .map(|c| c.standing(&tutor.exercise.sheet, &start));
                lines.say((standing == Some(Standing::Met)).then_some("Goal met."))?;
            }
            _ => look_up(lines, &tutor.exercise, &typed)?,
        }
    }
    for effect in tutor.rescue() {
        if let Effect::SaveNumbers { lesson, text, .. } = effect {
            lines.say(super::session::rescue(store, &lesson, &text).lines())?;
        }
    }
    Ok(())
}

fn open_step(lines: &mut Lines, tutor: &Tutor) -> io::Result<()> {
    let (exercise, step) = (&tutor.exercise, tutor.step());
    let (number, count) = (tutor.place() + 1, exercise.step_indices.len());
    lines.say([format!(
        "Step {number} of {count}, {}: {}",
        step.stage,
        exercise.wording(&step.title).text()
    )])?;
    if let Some(misfit) = step.misfit(&exercise.sheet) {
        return lines.say([misfit]);
    }
    lines.prose(&exercise.wording(&step.text))?;
    for row in exercise.table(step) {
        lines.say([row.iter().map(Wording::text).collect::<Vec<_>>().join("; ")])?;
    }
    for name in step.numbers(&exercise.sheet).iter().filter(|name| !step.fill.contains(name)) {
        lines.say(text::value(exercise, name))?;
    }
    lines.say(text::formulas(exercise, step))?;
    if tutor.is_complete() { close_step(lines, tutor) } else { Ok(()) }
}

fn close_step(lines: &mut Lines, tutor: &Tutor) -> io::Result<()> {
    let (exercise, step) = (&tutor.exercise, tutor.step());
    step.fill.iter().try_for_each(|name| lines.say(text::value(exercise, name)))?;
    lines.prose(&text::closing(exercise, step))
}

fn look_up(lines: &mut Lines, exercise: &Exercise, typed: &str) -> io::Result<()> {
    let facts = |facts: Vec<(&str, String)>| {
        facts.into_iter().map(|(heading, fact)| format!("{heading}: {fact}")).collect::<Vec<_>>()
    };
    let about_cell = |cell: Cell| {
        [text::working(exercise, &cell), facts(text::neighbours(exercise, &cell))].concat()
    };
    match (exercise.sheet.resolve(typed), exercise.sheet.cell(typed)) {
        (Ok(name), Err(_)) => {
            lines.say([facts(exercise.facts(&name)), text::value(exercise, &name)].concat())
        }
        (_, Ok(cell)) => lines.say(about_cell(cell)),
        (_, Err(error)) => lines.say([format!("{error} Type ? for the commands.")]),
    }
}
