//! Mathematics as people write it: one small tree, read from a line of text.
//!
//! Any text is some mathematics, so reading never fails. The terminal's form reads back as the same
//! mathematics, which lets a formula travel as a string until a page typesets it.

mod reader;

#[cfg(test)]
mod tests;

use std::fmt;

pub use reader::read;

#[derive(Clone, Debug, PartialEq)]
pub enum Maths {
    /// A name, a number or a word of English.
    Word(String),
    /// Any other character, spaces included.
    Sign(char),
    Row(Vec<Maths>),
    /// With the opening and the closing bracket.
    Bracketed(char, Box<Maths>, char),
    /// A base, and what stands below or above it.
    Subscript(Box<Maths>, Box<Maths>),
    Superscript(Box<Maths>, Box<Maths>),
    Transposed(Box<Maths>),
    /// `P.exp`
    Part(Box<Maths>, String),
    /// `a / b`. Without the spaces, a slash stays a slash.
    Fraction(Box<Maths>, Box<Maths>),
    Root(Box<Maths>),
}

/// The small characters that terminal fonts have and that stay legible, after their full-size forms.
const BELOW: (&str, &str) = ("0123456789+-ij", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼ");
const ABOVE: (&str, &str) = ("0123456789+-nT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀ");

fn translated(character: char, from: &str, to: &str) -> Option<char> {
    from.chars().position(|own| own == character).and_then(|place| to.chars().nth(place))
}

/// The full-size form of a small character below the line.
pub fn lowered(small: char) -> Option<char> {
    translated(small, BELOW.1, BELOW.0)
}

/// The same for one above the line.
pub fn raised(small: char) -> Option<char> {
    translated(small, ABOVE.1, ABOVE.0)
}

/// An accent that is typed after its letter, as in `h̃`.
pub fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// Whether `character` may stand in the name that a value is shown under, such as `O′₁`.
pub fn is_in_name(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    let is_letter = character.is_alphanumeric() || is_accent(character);
    (is_letter || "′″∂".contains(character)) && raised(character).is_none()
}

/// `text` cut into names, each with its parts and `.T`, and what stands between them.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_name = is_in_name(text.chars().next()?);
        let joins =
            |at: usize| text[at..].strip_prefix('.').is_some_and(|r| r.starts_with(is_in_name));
        let ends = |&(at, next): &(usize, char)| match is_name {
            true => !is_in_name(next) && !joins(at),
            false => is_in_name(next),
        };
        let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
        let (token, rest) = text.split_at(end);
        text = rest;
        Some(token)
    })
}

/// `text` as a terminal shows it: `W_1^2` is `W₁²`.
pub fn for_terminal(text: &str) -> String {
    if text.contains(['_', '^']) { read(text).to_string() } else { text.to_owned() }
}

/// `text` with no small characters, for a font or a keyboard that lacks them: `Eᵢᵀ` is `E_i^T`.
pub fn full_size(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (sign, enlarged): (char, fn(char) -> Option<char>) =
            if lowered(first).is_some() { ('_', lowered) } else { ('^', raised) };
        let script: String = rest.chars().map_while(enlarged).collect();
        if script.is_empty() {
            plain.push(first);
        } else if script.chars().all(char::is_alphanumeric) {
            plain.push_str(&format!("{sign}{script}"));
        } else {
            plain.push_str(&format!("{sign}({script})"));
        }
        let length = rest.chars().take(script.len().max(1)).map(char::len_utf8).sum();
        rest = &rest[length..];
    }
    plain
}

impl Maths {
    /// Without the round brackets that only hold a script, a root or half a fraction together.
    pub fn unbracketed(&self) -> &Self {
        match self {
            Self::Bracketed('(', inner, _) => inner,
            _ => self,
        }
    }
}

/// In small characters if there is one for each, and otherwise after `sign`.
fn script(script: &Maths, sign: char, (full, small): (&str, &str)) -> String {
    let text = script.unbracketed().to_string().replace('−', "-");
    let shrunk: Option<String> = text.chars().map(|own| translated(own, full, small)).collect();
    shrunk.filter(|shrunk| !shrunk.is_empty()).unwrap_or_else(|| format!("{sign}{script}"))
}

/// The terminal's form. `@` and `.T` stay, since students meet them in NumPy.
impl fmt::Display for Maths {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Sign(sign) => write!(out, "{sign}"),
            Self::Row(row) => row.iter().try_for_each(|item| item.fmt(out)),
            Self::Bracketed(open, inner, close) => write!(out, "{open}{inner}{close}"),
            Self::Subscript(base, below) => write!(out, "{base}{}", script(below, '_', BELOW)),
            Self::Superscript(base, above) => write!(out, "{base}{}", script(above, '^', ABOVE)),
            Self::Transposed(base) => write!(out, "{base}.T"),
            Self::Part(base, part) => write!(out, "{base}.{part}"),
            Self::Fraction(above, below) => write!(out, "{above} / {below}"),
            Self::Root(inner) => write!(out, "√{inner}"),
        }
    }
}
