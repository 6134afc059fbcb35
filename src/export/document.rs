//! A handout as sections of words and figures, which HTML and LaTeX each set in their own way.

mod concepts;
mod figures;
mod guides;
mod head;
mod key;
mod notes;
mod parts;
mod summary;
mod worksheet;

pub use concepts::{number_range, question, question_title};
pub use figures::{Curves, Dots, Field, Figure, Grid, Label, Slot};
pub use head::{Head, instructions, marks, own_instructions, paper_kind};
pub use key::key;
pub use notes::notes;
pub use parts::{
    Block, Document, Drawing, Kind, Question, Section, Term, Working, column_shares, length,
};
pub use summary::summary;
pub use worksheet::{given, method, worksheet};
