//! An entry of the glossary.

use super::{Sketch, Theme, text};
use crate::lesson::glossary::Term;

/// The term, and under it its meaning and the step that teaches it.
pub fn term(theme: &Theme, term: &Term, width: usize) -> Sketch {
    let step = format!("Taught in {}, step {}: {}", term.lesson, term.step + 1, term.step_title);
    let mut sketch = Sketch::of_lines(text::wrapped([theme.accent(&term.name)], width));
    for line in [theme.plain(term.meaning.text()), theme.faint(step)] {
        sketch.push(0, text::hanging(vec![theme.plain("  ")], [line], width));
    }
    sketch
}
