//! Choosing questions, and asking them.

mod bookmark;
mod choose;
mod plan;
mod question;
mod sitting;
mod topic;

#[cfg(test)]
mod tests;

pub use plan::{Plan, Purpose, Review};
pub use question::{Answer, Choice, Expected, Help, Hint, Kind, Question, figures_of};
pub use sitting::{Reply, Response, Score, Sitting};
pub use topic::Topic;
