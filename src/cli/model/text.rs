//! A file as the bytes of clean UTF-8 with `\n` line ends, a piece at a time.
//!
//! A byte-order mark or a `\r` is a token like any other to the model, so the same words saved by
//! two editors would otherwise get two losses.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, WINDOWS_1252};

use crate::input::text::encoding_of;
use crate::spelling::printable_lines;

const PIECE: usize = 16 * 1024;

pub struct Text<R = File> {
    source: R,
    name: String,
    raw: bool,
    utf16: Option<Decoder>,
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
        if !raw && text.raw {
            let name = printable_lines(&text.name);
            let note = "is not UTF-8 or UTF-16 text, so its bytes are taken as they are";
            _ = writeln!(io::stderr(), "note: {name} {note}; if it is text, save it as UTF-8");
        }
        Ok(text)
    }
}

impl<R: Read> Text<R> {
    fn new(source: R, name: String, raw: bool) -> anyhow::Result<Self> {
        let pending = Vec::new();
        let mut text = Self { source, name, raw, utf16: None, pending, after_return: false };
        text.fill()?;
        let encoding = encoding_of(&text.pending, false);
        let mark = Encoding::for_bom(&text.pending).map_or(0, |(_, length)| length);
        let is_binary = encoding == UTF_8 && mark == 0 && text.pending.contains(&0);
        let is_utf32 = text.pending.starts_with(b"\xff\xfe\0\0");
        text.raw |= is_binary || is_utf32 || encoding == WINDOWS_1252;
        if !text.raw {
            text.pending.drain(..mark);
            text.utf16 = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        }
        Ok(text)
    }

    /// Returns whether there was more to read.
    fn fill(&mut self) -> anyhow::Result<bool> {
        let read = self.source.by_ref().take(PIECE as u64).read_to_end(&mut self.pending);
        Ok(read.with_context(|| format!("cannot read {}", self.name))? > 0)
    }

    pub fn next_piece(&mut self) -> anyhow::Result<Option<Vec<u8>>> {
        let is_last = !self.fill()?;
        let mut piece = std::mem::take(&mut self.pending);
        if let Some(mut decoder) = self.utf16.take() {
            // Two bytes become at most three, and the piece before may have left half a character.
            let mut text = String::with_capacity(2 * piece.len() + 8);
            let (result, _) =
                decoder.decode_to_string_without_replacement(&piece, &mut text, is_last);
            let is_whole = result == DecoderResult::InputEmpty;
            ensure!(is_whole, "{} is damaged UTF-16 text; save it again as UTF-8", self.name);
            self.utf16 = (!is_last).then_some(decoder);
            piece = text.into_bytes();
        }
        if is_last && piece.is_empty() {
            return Ok(None);
        } else if self.raw {
            return Ok(Some(piece));
        }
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
            let mut text = Text::new(&whole[..whole.len() - cut], "text".into(), false).unwrap();
            let error = text.next_piece().unwrap_err();
            assert!(error.to_string().contains("damaged UTF-16"));
        }
    }
}
