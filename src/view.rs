//! From a step and a size to characters in places. Nothing here touches the terminal.

mod arrange;
mod big;
mod grid;
mod map;
mod marking;
mod page;
mod panels;
mod question;
mod results;
mod sketch;
mod slide;
mod step;
pub mod text;
mod theme;
pub mod transcript;
mod working;

use std::collections::HashSet;

use ratatui::style::Style;

pub use arrange::{arrange, whole};
pub use grid::{began_at, tag, window};
pub use marking::{answered, marking};
pub use page::{Page, heading, stage_bar};
pub use question::{Answering, is_answerable, question};
pub use results::results;
pub use sketch::{Sketch, Target};
pub use slide::slide;
pub use step::{StepView, step};
pub use theme::{Colours, Palette, Theme};
pub use working::working;

use crate::lesson::Exercise;
use crate::sheet::{Cell, Sheet};

/// The size that every step must fit: what a projector shows once the font is large.
pub const DESIGN_SIZE: Size = Size { width: 80, height: 24 };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// What a screen of this size leaves for a page, inside its margins and above its footer.
    pub const fn page(self) -> Self {
        Self::new(self.width.saturating_sub(2), self.height.saturating_sub(1))
    }
}

/// The numbers to draw, and how each cell is to look.
pub struct Scene<'a> {
    pub exercise: &'a Exercise,
    pub theme: &'a Theme,
    /// Drawn in `[brackets]`, and kept in sight.
    pub focus: Option<Cell>,
    /// Drawn in `(parentheses)`.
    pub marked: HashSet<Cell>,
    /// Drawn as a dot.
    pub is_hidden: &'a dyn Fn(&Cell) -> bool,
    /// Cells that differ from this sheet's are starred.
    pub baseline: Option<&'a Sheet>,
}

impl<'a> Scene<'a> {
    /// Every cell shown, and none picked out.
    pub fn new(exercise: &'a Exercise, theme: &'a Theme) -> Self {
        let (focus, marked, baseline) = Default::default();
        Self { exercise, theme, focus, marked, is_hidden: &|_| false, baseline }
    }

    /// With the focus on `cell`, and its operands marked.
    pub fn focused(self, cell: Option<Cell>) -> Self {
        let work = cell.as_ref().and_then(|cell| self.sheet().work(cell));
        Self { marked: work.iter().flat_map(|work| work.operands()).collect(), focus: cell, ..self }
    }

    pub fn sheet(&self) -> &'a Sheet {
        &self.exercise.sheet
    }

    /// The style of a value, wherever it appears.
    pub fn style(&self, name: &str) -> Style {
        self.exercise.lesson.colour(name).map_or(Style::new(), |colour| self.theme.colour(colour))
    }
}
