//! Marking answers and naming the mistake behind a wrong one; choosing questions; stored progress.

pub mod compare;
pub mod progress;

mod choose;
mod diagnosis;
mod follow;
mod honest;
mod marker;
mod question;
mod sitting;

#[cfg(test)]
mod tests;

pub use choose::{Plan, fresh_seed};
pub use diagnosis::{Finding, Slip};
pub use honest::tolerance;
pub use marker::{Mark, Marker, Verdict};
pub use question::{Choice, Hint, Kind, Question, Topic, figures_of};
pub use sitting::{Reply, Score, Sitting};
