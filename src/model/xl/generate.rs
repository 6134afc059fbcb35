//! Continuing a text, one character at a time.

use super::Reader;
use crate::model::{Overflow, Sampling};
use crate::random::Random;
use crate::spelling::printable_char;

/// Yields characters until `length` bytes are written. A byte that would make broken UTF-8 or a
/// control character is never drawn, so the model reads exactly what the user does.
pub struct Writer<'a> {
    reader: Reader<'a>,
    sampling: Sampling,
    random: Random,
    /// The bytes that the model has yet to read.
    unread: Vec<u8>,
    bytes_left: usize,
}

impl<'a> Writer<'a> {
    /// `prompt` must not be empty.
    pub fn new(reader: Reader<'a>, prompt: &str, length: usize, sampling: Sampling) -> Self {
        let random = Random::named(sampling.seed, "sampling");
        Self { reader, sampling, random, unread: prompt.into(), bytes_left: length }
    }

    fn character(&mut self) -> Result<char, Overflow> {
        let mut begun = Vec::new();
        loop {
            let logits = self.reader.read(&self.unread);
            let logits = logits.row(logits.nrows() - 1).mapv(f64::from);
            if !logits.iter().all(|logit| logit.is_finite()) {
                return Err(Overflow);
            }
            let allowed = (0..=u8::MAX).filter(|&byte| may_follow(&begun, byte, self.bytes_left));
            let byte = self.sampling.draw(&logits, allowed, &mut self.random);
            self.unread = vec![byte];
            begun.push(byte);
            if let Some(character) = str::from_utf8(&begun).ok().and_then(|s| s.chars().next()) {
                self.bytes_left -= begun.len();
                return Ok(character);
            }
        }
    }
}

impl Iterator for Writer<'_> {
    type Item = Result<char, Overflow>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.bytes_left > 0).then(|| self.character())
    }
}

/// Whether `begun` and then `byte` can still become a harmless character of at most `room` bytes.
fn may_follow(begun: &[u8], byte: u8, room: usize) -> bool {
    let mut bytes = [byte; 4];
    bytes[..begun.len()].copy_from_slice(begun);
    match str::from_utf8(&bytes[..=begun.len()]) {
        Ok(text) => text.chars().all(|c| c == '\n' || c == '\t' || printable_char(c) == c),
        // A first byte has one leading 1 for each byte of its character.
        Err(error) => error.error_len().is_none() && bytes[0].leading_ones() as usize <= room,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_harmless_characters_can_be_begun() {
        assert!(
            may_follow(b"", b'\n', 1) && may_follow(b"", 0xc3, 2) && may_follow(b"\xc3", 0xa9, 2)
        );
        let refused: [(&[u8], u8, usize); 6] = [
            (b"", 0x1b, 4),
            (b"", 0x80, 4),
            (b"", 0xe2, 2),
            (b"\xc2", 0x9b, 4),
            (b"\xed", 0xa0, 4),
            (b"\xe2\x80", 0xae, 4),
        ];
        assert!(refused.iter().all(|&(begun, byte, room)| !may_follow(begun, byte, room)));
    }
}
