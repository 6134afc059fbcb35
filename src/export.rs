//! Lessons as documents and data, and a class's answers as marks.

pub mod document;
pub mod files;
pub mod handout;
pub mod json;
pub mod latex;
pub mod markdown;
pub mod marks;
pub mod text;
pub mod variants;

mod accepted;
mod csv;
mod glossary;
mod html;
mod ink;
mod moodle;
mod svg;
mod worksheet;
mod xlsx;
