//! Marking an answer, and naming the mistake behind a wrong one.

mod diagnosis;
mod follow;
mod honest;
mod marker;

#[cfg(test)]
mod tests;

pub use diagnosis::{Diagnoser, Finding, Slip};
pub use honest::tolerance;
pub use marker::{Mark, Marker, Verdict};
