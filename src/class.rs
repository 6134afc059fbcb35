//! A class's work: a problem for each student, and the marks for their answers.

pub mod assignment;
#[cfg(not(target_family = "wasm"))]
pub mod marks;
pub mod variant;
