//! The guided tour of the bundled model: `assets/tour.toml`.

use anyhow::Result;
use serde::Deserialize;

use super::Selection;
use crate::lesson::Prose;
use crate::model::{Span, Switches};

#[derive(Deserialize)]
struct File {
    stops: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    title: String,
    /// The model reads it, and its last byte asks.
    text: String,
    layer: usize,
    head: usize,
    segment: Option<usize>,
    /// The letters of the terms that are off, and `m` for the memory.
    #[serde(default)]
    off: String,
    say: String,
    /// Measurements, shown in place of the head.
    #[serde(default)]
    table: Vec<Vec<String>>,
}

pub struct Stop {
    pub title: String,
    pub selection: Selection,
    /// Its figures and claims come from the head's sheet.
    pub prose: Prose,
    pub table: Vec<Vec<String>>,
}

pub fn stops() -> Result<Vec<Stop>> {
    let file: File = toml::from_str(include_str!("../../assets/tour.toml"))?;
    let stop = |entry: Entry| {
        let is_on = |letter| !entry.off.contains(letter);
        let selection = Selection {
            span: Span { segment: entry.segment.unwrap_or(super::SPAN.segment), ..super::SPAN },
            switches: Switches { terms: ['A', 'B', 'C', 'D'].map(is_on), memory: is_on('m') },
            layer: entry.layer,
            head: entry.head,
            query: entry.text.len().saturating_sub(1),
            text: entry.text.into(),
        };
        Ok(Stop {
            title: entry.title,
            selection,
            prose: Prose::parse(&entry.say, 0..0)?,
            table: entry.table,
        })
    };
    file.stops.into_iter().map(stop).collect()
}
