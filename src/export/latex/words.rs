//! Words in their tones and colours.

use super::escape::{self, escaped};
use crate::export::ink::Ink;
use crate::lesson::Tone;

pub fn line(words: &[Ink]) -> String {
    words.iter().map(ink).collect()
}

pub fn ink(ink: &Ink) -> String {
    let text = match ink.tone {
        Tone::Plain => escaped(&ink.text),
        Tone::Strong => format!("\\textbf{{{}}}", escaped(&ink.text)),
        Tone::Code => format!("\\code{{{}}}", escape::code(&ink.text)),
    };
    match ink.colour {
        Some(colour) => format!("\\ink{{{colour}}}{{{text}}}"),
        None => text,
    }
}
