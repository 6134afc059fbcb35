//! A conversation in whole lines.

use std::io::{self, BufRead, Write};

use crate::lesson::Wording;
use crate::progress::Change;
use crate::view::Theme;

pub struct Lines<'a> {
    pub input: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    pub theme: Theme,
    /// Stores a change to progress, and gives a warning if that fails.
    pub record: &'a mut dyn FnMut(Change) -> Option<String>,
}

impl Lines<'_> {
    pub fn say(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        lines
            .into_iter()
            .try_for_each(|line| writeln!(self.output, "{}", self.theme.spelled(line.as_ref())))
    }

    /// The next line, trimmed. The end of the input, like `q`, gives none.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        const LONGEST_LINE: u64 = 1 << 20;
        write!(self.output, "{prompt}> ")?;
        self.output.flush()?;
        let mut line = Vec::new();
        if io::Read::take(&mut *self.input, LONGEST_LINE).read_until(b'\n', &mut line)? as u64
            == LONGEST_LINE
        {
            return Err(io::Error::other("a line of input is longer than the limit of 1 MiB"));
        }
        writeln!(self.output)?;
        let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
        Ok(Some(typed).filter(|typed| !line.is_empty() && typed != "q" && typed != "quit"))
    }

    pub fn prose(&mut self, wording: &Wording) -> io::Result<()> {
        self.say(wording.paragraphs.iter().map(|paragraph| paragraph.text()))
    }
}
