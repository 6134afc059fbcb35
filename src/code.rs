//! Checking a student's own implementation.

pub mod compare;
pub mod exercises;
