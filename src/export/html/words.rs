//! Words in their tones and colours.

use crate::export::ink::{Ink, escaped};
use crate::lesson::Tone;

pub fn line(words: &[Ink]) -> String {
    words.iter().map(ink).collect()
}

pub fn ink(ink: &Ink) -> String {
    let text = escaped(&ink.text);
    let style = ink.colour.map(|colour| format!(" style=\"color:#{colour}\"")).unwrap_or_default();
    match ink.tone {
        Tone::Plain if style.is_empty() => text,
        Tone::Plain => format!("<span{style}>{text}</span>"),
        Tone::Strong => format!("<strong{style}>{text}</strong>"),
        Tone::Code => format!("<code{style}>{text}</code>"),
    }
}
