//! Choosing questions, and asking them.

mod choose;
mod question;
mod sitting;

pub use choose::Plan;
pub use question::{Choice, Hint, Kind, Question, Topic, figures_of};
pub use sitting::{Reply, Score, Sitting};
