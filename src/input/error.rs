//! The one error of every reader: a complete message, from the file down to the remedy.

use std::fmt::Display;
use std::path::Path;

use crate::spelling::printable;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(super) fn new(cause_and_remedy: impl Into<String>) -> Self {
        Self(cause_and_remedy.into())
    }

    /// Puts a wider place in front of the message.
    pub(super) fn within(self, place: impl Display) -> Self {
        Self(format!("{place}: {}", self.0))
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        self.within(excerpt(&path.to_string_lossy(), 200))
    }

    /// Rows and columns count from 1 here, as in the spreadsheet or editor that will mend them.
    pub(super) fn in_row(self, row: usize) -> Self {
        self.within(format_args!("row {row}"))
    }

    pub(super) fn in_cell(self, row: usize, column: usize) -> Self {
        self.within(format_args!("row {row}, column {column}"))
    }
}

/// The user's text, in quotes, short and safe to print.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text, 32))
}

/// At most `length` characters, safe to print. One with no width may be the very fault that is
/// being reported, so it is spelled out.
pub fn excerpt(text: &str, length: usize) -> String {
    let mut shown = String::new();
    for c in text.chars().take(length) {
        match c {
            '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {
                shown.extend(c.escape_unicode());
            }
            _ => shown.push(c),
        }
    }
    if text.chars().nth(length).is_some() {
        shown.push('…');
    }
    printable(&shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_inert() {
        assert_eq!(quoted("a\x1b[2J\u{202e}"), r#""a␛[2J\u{202e}""#);
        assert_eq!(quoted(&"猫".repeat(1000)), format!("\"{}…\"", "猫".repeat(32)));
    }
}
