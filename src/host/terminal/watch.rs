//! A lesson file that is opened again whenever it is saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;

use crate::lesson::Exercise;

pub struct Watch {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
    open: Box<dyn Fn() -> Result<Exercise>>,
}

impl Watch {
    pub fn new(path: PathBuf, open: Box<dyn Fn() -> Result<Exercise>>) -> Self {
        Self { stamp: stamp(&path), path, open }
    }

    pub fn reloaded(&mut self) -> Option<Result<Exercise, String>> {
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
