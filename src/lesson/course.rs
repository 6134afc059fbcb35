//! The built-in lessons, and opening a lesson by its name or its path.

use std::path::Path;

use super::build::{self, LESSON_BYTES};
use super::{Lesson, LessonErrors, SourceFile};
use crate::{input, spelling};

macro_rules! embedded {
    ($($id:literal,)*) => {
        &[$(($id, include_str!(concat!("../../lessons/", $id, ".toml")))),*]
    };
}

/// In the order of the menu.
const FILES: &[(&str, &str)] = embedded![
    "positions",
    "attention",
    "cross-attention",
    "heads",
    "block",
    "batches",
    "teacher-forcing",
    "xl",
    "shift",
    "memory",
    "xl-layer",
    "learning",
    "rope",
    "alibi",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no lesson or file is named {name}: {advice}")]
    Unknown { name: String, advice: String },
    #[error(transparent)]
    Unreadable(#[from] input::Error),
    #[error(transparent)]
    Faulty(#[from] LessonErrors),
}

/// What the menu says about a lesson.
#[derive(Clone, Debug)]
pub struct Listing {
    pub id: &'static str,
    pub title: String,
    pub summary: String,
    pub minutes: u32,
    /// The lessons that it builds on.
    pub after: Vec<String>,
    pub is_main: bool,
    /// Its place on the short route, from 1.
    pub route: Option<u32>,
}

impl Listing {
    /// `20 min, after attention`
    pub fn terms(&self) -> String {
        let main = self.is_main.then(|| "the main lesson".to_owned());
        let after = (!self.after.is_empty()).then(|| format!("after {}", self.after.join(", ")));
        [main, Some(format!("{} min", self.minutes)), after]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }
}

pub fn ids() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|&(id, _)| id)
}

/// Reads only what comes before each file's first table, so that the menu opens at once.
pub fn listings() -> Vec<Listing> {
    let listing = |&(id, text): &(&'static str, &str)| {
        let head = text.split("\n[").next().unwrap_or_default();
        let file = build::read(&source(id, head)).expect("the built-in lessons are linted");
        let (title, summary, after) = (file.title, file.summary, file.after);
        Listing {
            id,
            title,
            summary,
            minutes: file.minutes,
            after,
            is_main: file.main,
            route: file.route,
        }
    };
    FILES.iter().map(listing).collect()
}

/// The lesson that the modes open when none is named.
pub fn main_id() -> &'static str {
    listings().iter().find(|listing| listing.is_main).map_or(FILES[0].0, |listing| listing.id)
}

fn source(id: &str, text: &str) -> SourceFile {
    // A checkout on Windows may have changed the line ends.
    SourceFile { path: format!("lessons/{id}.toml"), text: text.replace("\r\n", "\n") }
}

pub(super) fn source_of(id: &str) -> SourceFile {
    source(id, FILES.iter().find(|file| file.0 == id).map_or("", |file| file.1))
}

/// The built-in lesson that `typed` means, if it means one.
pub fn built_in(typed: &str) -> Option<&'static str> {
    spelling::resolve(&typed.replace('_', "-"), ids())
}

#[cfg(not(target_family = "wasm"))]
pub fn exists(typed: &str) -> bool {
    built_in(typed).is_some() || Path::new(typed).is_file()
}

/// Opens a built-in lesson, or else a file.
pub fn open(typed: &str) -> Result<Lesson, Error> {
    if let Some(&(id, text)) = FILES.iter().find(|&&(id, _)| Some(id) == built_in(typed)) {
        return Ok(Lesson::parse(id, source(id, text))?);
    }
    open_file(typed)
}

#[cfg(target_family = "wasm")]
fn open_file(typed: &str) -> Result<Lesson, Error> {
    Err(Error::Unknown { name: typed.to_owned(), advice: spelling::advice(typed, ids()) })
}

#[cfg(not(target_family = "wasm"))]
fn open_file(typed: &str) -> Result<Lesson, Error> {
    let path = Path::new(typed);
    if !path.exists() && !typed.contains(['/', '\\', '.']) {
        let advice = if path.with_extension("toml").exists() {
            format!("did you mean {typed}.toml?")
        } else {
            spelling::advice(typed, ids())
        };
        return Err(Error::Unknown { name: typed.to_owned(), advice });
    }
    let text = input::text::read(path, LESSON_BYTES)?;
    let id = path.file_stem().map_or(typed.into(), |stem| stem.to_string_lossy());
    let key = std::path::absolute(path).map_or(typed.to_owned(), |path| path.display().to_string());
    Ok(Lesson { key, ..Lesson::parse(&id, SourceFile { path: typed.to_owned(), text })? })
}
