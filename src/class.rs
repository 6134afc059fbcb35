//! A class's work: a problem for each student, and the marks for their answers.

pub mod assignment;
mod concepts;
#[cfg(not(target_family = "wasm"))]
mod directory;
#[cfg(not(target_family = "wasm"))]
pub mod file;
pub mod hand_in;
#[cfg(not(target_family = "wasm"))]
pub mod marks;
pub mod person;
pub mod roster;
pub mod variant;
