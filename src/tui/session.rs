//! Runs an app in the terminal, and carries out what it asks of the world.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use crossterm::event::Event;

use super::screen::{Action, Effect};
use super::terminal::{self, Input, Terminal};
use super::{App, Screen};
use crate::lesson::Exercise;
use crate::progress::Store;
use crate::spelling::printable_lines;
use crate::view::{Size, Theme};

/// How often a watched file is looked at.
const WATCH_PAUSE: Duration = Duration::from_millis(200);

pub struct Session {
    pub store: Store,
    pub theme: Theme,
    pub has_mouse: bool,
    pub watch: Option<Watch>,
}

/// A lesson file that is opened again whenever it is saved.
pub struct Watch {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    open: Box<dyn Fn() -> Result<Exercise>>,
}

impl Watch {
    pub fn new(path: PathBuf, open: Box<dyn Fn() -> Result<Exercise>>) -> Self {
        Self { stamp: stamp(&path), path, open }
    }

    fn reloaded(&mut self) -> Option<Result<Exercise, String>> {
        // Some editors remove the file for a moment as they save it.
        let now = Some(stamp(&self.path)?);
        let is_new = std::mem::replace(&mut self.stamp, now) != now;
        is_new.then(|| (self.open)().map_err(|error| format!("{error:#}")))
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let facts = fs::metadata(path).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

impl Session {
    pub fn run(mut self, screen: Box<dyn Screen>) -> Result<()> {
        if !terminal::is_present() {
            bail!(
                "this command needs a terminal. `byhand show LESSON` prints a lesson without one, \
                 `learn` and `quiz` take --plain, and `model score` and `model generate` need none"
            );
        }
        let mut app = App::new(screen, self.theme, self.store.progress.clone());
        let mut farewell = Vec::new();
        let outcome = Terminal::take(self.has_mouse)
            .and_then(|mut terminal| self.converse(&mut app, &mut terminal, &mut farewell));
        if outcome.is_err() {
            app.update(Action::Quit);
            _ = self.carry_out(&mut app, None, &mut farewell);
        }
        for line in farewell.into_iter().chain(self.store.warning()) {
            _ = writeln!(io::stdout(), "{}", printable_lines(&line));
        }
        outcome.context("the terminal failed")
    }

    fn converse(
        &mut self,
        app: &mut App,
        terminal: &mut Terminal,
        farewell: &mut Vec<String>,
    ) -> io::Result<()> {
        loop {
            let size = terminal.draw(|buffer| app.draw(buffer))?;
            // Files are written once the frame is out, so that no key waits for the disk.
            match self.carry_out(app, Some(terminal), farewell)? {
                Then::Quit => return Ok(()),
                Then::Draw => {}
                Then::Wait => self.wait(app, terminal, size),
            }
        }
    }

    /// Returns once there is something new to draw.
    fn wait(&mut self, app: &mut App, terminal: &Terminal, size: Size) {
        let tick = app.pause().map(|pause| Instant::now() + pause);
        loop {
            let until_tick = tick.map(|tick| tick.saturating_duration_since(Instant::now()));
            let pause =
                until_tick.into_iter().chain(self.watch.as_ref().map(|_| WATCH_PAUSE)).min();
            let first = match terminal.inputs.recv_timeout(pause.unwrap_or(Duration::MAX)) {
                Ok(input) => input,
                Err(RecvTimeoutError::Disconnected) => Input::End,
                Err(RecvTimeoutError::Timeout) if pause == until_tick => {
                    return app.update(Action::Tick);
                }
                Err(RecvTimeoutError::Timeout) => {
                    match self.watch.as_mut().and_then(Watch::reloaded) {
                        Some(lesson) => return app.reloaded(lesson),
                        None => continue,
                    }
                }
            };
            let mut has_news = false;
            for input in std::iter::once(first).chain(terminal.inputs.try_iter()) {
                has_news |= matches!(input, Input::Event(Event::Resize(..)));
                let action = match input {
                    Input::Event(event) => app.action(event, size),
                    Input::End => Some(Action::Quit),
                };
                let Some(action) = action else { continue };
                let is_last = matches!(action, Action::Quit | Action::Suspend);
                app.update(action);
                has_news = true;
                if is_last {
                    break;
                }
            }
            if has_news {
                return;
            }
        }
    }

    fn carry_out(
        &mut self,
        app: &mut App,
        mut terminal: Option<&mut Terminal>,
        farewell: &mut Vec<String>,
    ) -> io::Result<Then> {
        let mut then = Then::Wait;
        let mut changes = Vec::new();
        let mut is_suspending = false;
        for effect in app.take_effects() {
            match effect {
                Effect::Record(change) => changes.push(change),
                Effect::SaveNumbers { lesson, path: Some(path), text } => {
                    let outcome = write_new(Path::new(&path), &text).inspect(|()| app.saved());
                    app.say(match outcome {
                        Ok(()) => saved(&lesson, Path::new(&path)),
                        Err(error) => {
                            format!("Not saved to {path}: {error}. Press S and give another name.")
                        }
                    });
                    then = then.max(Then::Draw);
                }
                Effect::SaveNumbers { lesson, path: None, text } => {
                    farewell.push(rescue(&self.store, &lesson, &text))
                }
                Effect::Suspend => is_suspending = true,
                Effect::Quit => then = Then::Quit,
                Effect::Say(_) | Effect::Open(_) | Effect::Close => {}
            }
        }
        if !changes.is_empty() {
            self.store.record_all(changes);
            app.progress = self.store.progress.clone();
        }
        if let Some(warning) = (then != Then::Quit).then(|| self.store.warning()).flatten() {
            app.say(warning);
            then = Then::Draw;
        }
        if let Some(terminal) = terminal.take().filter(|_| is_suspending) {
            terminal.suspend()?;
            then = then.max(Then::Draw);
        }
        Ok(then)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Then {
    Wait,
    Draw,
    Quit,
}

/// Keeps edits that were never saved, and says where. As a last resort it prints them.
pub fn rescue(store: &Store, lesson: &str, text: &str) -> String {
    let stem = Path::new(lesson).file_stem().unwrap_or_default().to_string_lossy();
    let written = store.folder().map(|home| home.join("edits")).and_then(|folder| {
        fs::create_dir_all(&folder).ok()?;
        let path = (1..)
            .map(|number| folder.join(format!("{stem}-{number}.toml")))
            .find(|path| !path.exists())?;
        write_new(&path, text).ok().map(|()| path)
    });
    match written {
        Some(path) => saved(lesson, &path),
        None => {
            format!("Your edits could not be saved. Put this in a file for --inputs:\n\n{text}")
        }
    }
}

fn saved(lesson: &str, path: &Path) -> String {
    format!(
        "Your edits are saved. To use them: byhand learn {lesson} --inputs \"{}\"",
        path.display()
    )
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
