//! Words in their tones and colours.

use super::escape::{self, escaped};
use crate::export::ink::Ink;
use crate::export::typeset::{Setter, typeset};
use crate::lesson::Tone;

const SETTER: Setter = Setter {
    text: escaped,
    variable,
    value: |colour, name| format!("\\ink{{{colour}}}{{\\textbf{{{name}}}}}"),
    scripts: |below, above| match (below, above) {
        (_, "") => format!("\\lowered{{{below}}}"),
        ("", _) => format!("\\raised{{{above}}}"),
        _ => format!("\\scripts{{{below}}}{{{above}}}"),
    },
    fraction: |above, below| format!("\\fraction{{{above}}}{{{below}}}"),
    root: |inner| format!("\\rooted{{{inner}}}"),
};

fn variable(letter: &str) -> String {
    match letter.chars().collect::<Vec<_>>()[..] {
        [plain] if plain.is_ascii() => format!("{{${plain}$}}"),
        [plain, '\u{303}'] if plain.is_ascii() => format!("{{$\\tilde {plain}$}}"),
        [plain, '\u{302}'] if plain.is_ascii() => format!("{{$\\hat {plain}$}}"),
        _ => escaped(letter),
    }
}

pub fn line(words: &[Ink]) -> String {
    words.iter().map(ink).collect()
}

pub fn ink(ink: &Ink) -> String {
    let text = match (ink.tone, &ink.names) {
        (_, Some(names)) => format!("\\maths{{{}}}", typeset(&ink.text, names, &SETTER)),
        (Tone::Plain, _) => escaped(&ink.text),
        (Tone::Strong, _) => format!("\\textbf{{{}}}", escaped(&ink.text)),
        (Tone::Code, _) => format!("\\code{{{}}}", escape::code(&ink.text)),
    };
    match ink.colour {
        Some(colour) => format!("\\ink{{{colour}}}{{{text}}}"),
        None => text,
    }
}
