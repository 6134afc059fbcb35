//! Marking answers, and naming the mistake behind a wrong one.

pub mod progress;

mod diagnosis;
mod follow;
mod honest;
mod marker;

pub use diagnosis::{Finding, Slip};
pub use marker::{Mark, Marker, Verdict};
