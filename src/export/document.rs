//! A handout as sections of words and figures, which HTML and LaTeX each set in their own way.

mod figures;
mod guides;
mod key;
mod notes;
mod parts;
mod summary;
mod worksheet;

pub use figures::{Curves, Dots, Figure, Grid, Label, Slot};
pub use key::key;
pub use notes::notes;
pub use parts::{Block, Document, Drawing, Kind, Section, Term, Working, column_shares, length};
pub use summary::summary;
pub use worksheet::{instructions, worksheet};
