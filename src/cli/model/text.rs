//! A file as the bytes of clean UTF-8 with `\n` line ends, a piece at a time.
//!
//! A byte-order mark or a `\r` is a token like any other to the model, so the same words saved by
//! two editors would otherwise get two losses.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::spelling::printable_lines;

const PIECE: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Raw,
    Utf8,
    Utf16 { big_endian: bool },
}

pub struct Text<R = File> {
    source: R,
    name: String,
    encoding: Encoding,
    /// Read, but not yet decoded.
    pending: Vec<u8>,
    after_return: bool,
}

impl Text {
    /// With `raw`, or if the file is not Unicode text, its bytes are left as they are.
    pub fn open(path: &Path, raw: bool) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        ensure!(!path.is_dir(), "{name} is a folder; name a file inside it");
        let mut file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        // A pipe cannot seek; a device such as /dev/zero can, and may never end.
        let is_device = !file.metadata()?.is_file() && file.rewind().is_ok();
        let text = Self::new(file, name, raw)?;
        ensure!(!is_device || text.pending.is_empty(), "{} is a device; give a file", text.name);
        if !raw && text.encoding == Encoding::Raw {
            let name = printable_lines(&text.name);
            let note = "is not UTF-8 or UTF-16 text, so its bytes are taken as they are";
            _ = writeln!(io::stderr(), "note: {name} {note}; if it is text, save it as UTF-8");
        }
        Ok(text)
    }
}

impl<R: Read> Text<R> {
    fn new(source: R, name: String, raw: bool) -> anyhow::Result<Self> {
        let (encoding, pending) = (Encoding::Raw, Vec::new());
        let mut text = Self { source, name, encoding, pending, after_return: false };
        text.fill()?;
        if !raw {
            let (encoding, mark) = recognise(&text.pending);
            text.encoding = encoding;
            text.pending.drain(..mark);
        }
        Ok(text)
    }

    /// Returns whether there was more to read.
    fn fill(&mut self) -> anyhow::Result<bool> {
        let read = self.source.by_ref().take(PIECE as u64).read_to_end(&mut self.pending);
        Ok(read.with_context(|| format!("cannot read {}", self.name))? > 0)
    }

    pub fn next_piece(&mut self) -> anyhow::Result<Option<Vec<u8>>> {
        let more = self.fill()?;
        if self.pending.is_empty() {
            return Ok(None);
        }
        let mut piece = match self.encoding {
            Encoding::Raw => return Ok(Some(std::mem::take(&mut self.pending))),
            Encoding::Utf8 => std::mem::take(&mut self.pending),
            Encoding::Utf16 { big_endian } => self.take_utf16(big_endian, more)?,
        };
        piece.retain_mut(|byte| {
            let ends_pair = self.after_return && *byte == b'\n';
            self.after_return = *byte == b'\r';
            if self.after_return {
                *byte = b'\n';
            }
            !ends_pair
        });
        Ok(Some(piece))
    }

    fn take_utf16(&mut self, big_endian: bool, more: bool) -> anyhow::Result<Vec<u8>> {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> = self.pending.as_chunks().0.iter().copied().map(unit).collect();
        // The first half of a surrogate pair waits for its second.
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.pending.drain(..2 * units.len());
        match String::from_utf16(&units) {
            Ok(text) if more || self.pending.is_empty() => Ok(text.into_bytes()),
            _ => bail!("{} is damaged UTF-16 text; save it again as UTF-8", self.name),
        }
    }
}

/// The encoding of a file that starts with `opening`, and the length of its byte-order mark.
fn recognise(opening: &[u8]) -> (Encoding, usize) {
    // In UTF-16, an ASCII letter is one zero byte and one other.
    let pairs = opening.as_chunks::<2>().0;
    let is_mostly_ascii = |zero: usize| {
        2 * pairs.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] != 0).count() > pairs.len()
    };
    let is_utf8 = str::from_utf8(opening).err().is_none_or(|error| error.error_len().is_none());
    match opening {
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        // UTF-32, whose mark begins like UTF-16's.
        [0xff, 0xfe, 0, 0, ..] => (Encoding::Raw, 0),
        [0xff, 0xfe, ..] => (Encoding::Utf16 { big_endian: false }, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16 { big_endian: true }, 2),
        _ if is_mostly_ascii(1) => (Encoding::Utf16 { big_endian: false }, 0),
        _ if is_mostly_ascii(0) => (Encoding::Utf16 { big_endian: true }, 0),
        _ if is_utf8 && !opening.contains(&0) => (Encoding::Utf8, 0),
        _ => (Encoding::Raw, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], raw: bool) -> anyhow::Result<Vec<u8>> {
        let (mut text, mut all) = (Text::new(bytes, "text".into(), raw)?, Vec::new());
        while let Some(piece) = text.next_piece()? {
            all.extend(piece);
        }
        Ok(all)
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_clean_bytes_wherever_a_piece_ends() {
        // The line is 7 units and 11 bytes long, so pieces end at every place in it.
        let clean = "é😀aé\n".repeat(PIECE);
        for (mark, line_end) in [("", "\r\n"), ("\u{feff}", "\r\n"), ("\u{feff}", "\r")] {
            let saved = format!("{mark}{}", clean.replace('\n', line_end));
            let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&saved, order));
            for bytes in [saved.as_bytes(), &wide[0], &wide[1]] {
                assert!(read(bytes, false).unwrap() == clean.as_bytes());
            }
        }
    }

    #[test]
    fn binary_data_and_raw_files_are_left_alone() {
        let every_byte: Vec<u8> = (0..=255).collect();
        assert_eq!(read(&every_byte, false).unwrap(), every_byte);
        assert_eq!(read(b"\xef\xbb\xbfa\r\n", true).unwrap(), b"\xef\xbb\xbfa\r\n");
    }

    #[test]
    fn cut_utf16_is_refused() {
        let whole = utf16("\u{feff}a😀", u16::to_le_bytes);
        for cut in 1..4 {
            let error = read(&whole[..whole.len() - cut], false).unwrap_err();
            assert!(error.to_string().contains("damaged UTF-16"));
        }
    }
}
