//! Lessons as documents and data.

pub mod json;
pub mod markdown;
pub mod text;
