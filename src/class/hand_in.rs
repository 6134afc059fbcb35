//! The file that a student's worksheet saves, for them to hand in.
//!
//! ```json
//! {
//!   "format": "byhand answers 1",
//!   "assignment": "5f0c2a9e71b4",
//!   "lesson": "xl",
//!   "variant": "E7",
//!   "name": "A Student",
//!   "saved": "2026-03-02T17:04:11.000Z",
//!   "answers": { "B[0,1]": "-1.33", "B[0,2]": "", "question 1": "c" }
//! }
//! ```
//!
//! The same text may be pasted into a course system's text box, with other words around it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub const FORMAT: &str = "byhand answers 1";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandIn {
    /// [`FORMAT`]
    pub format: String,
    /// The problem's `assignment`.
    pub assignment: String,
    /// The lesson's id.
    pub lesson: String,
    /// Empty if the paper is not one of a set.
    pub variant: String,
    /// As on the paper, or as typed there.
    pub name: String,
    /// When it was saved, in RFC 3339. Of a student's several files, the latest counts.
    pub saved: String,
    /// Text as typed, under a cell's `Sheet::address` or a concept question's `key`. A choice is
    /// its letter. A blank is empty or left out.
    pub answers: Map<String, Json>,
}
