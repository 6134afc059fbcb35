//! How far a long export has come.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A count on standard error, once an export has taken long enough to be wondered about.
pub struct Progress {
    total: usize,
    due: Instant,
    /// Whether a terminal shows a line that is still to be wiped.
    is_showing: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { total, due: Instant::now() + Duration::from_millis(300), is_showing: false }
    }

    pub fn show(&mut self, doing: &str, done: usize) {
        if Instant::now() < self.due {
            return;
        }
        // A terminal has its line rewritten, and a log gets a new one now and then.
        self.is_showing = io::stderr().is_terminal();
        let (end, pause) = if self.is_showing { ("   \r", 100) } else { ("\n", 1000) };
        _ = write!(io::stderr(), "{doing} variant {done} of {}{end}", self.total);
        self.due = Instant::now() + Duration::from_millis(pause);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_showing {
            _ = write!(io::stderr(), "{:32}\r", "");
        }
    }
}
