//! From a line of text to its mathematics. What does not fit a pattern stands for itself.

use super::{Maths, is_in_name, lowered, raised};

/// Past this many brackets, scripts, roots and fractions, the rest of a text is read as signs. That
/// bounds the depth of the tree and the time to write it.
const MOST_STRUCTURES: usize = 48;

pub fn read(text: &str) -> Maths {
    Reader { rest: text, structures: 0 }.row(None)
}

struct Reader<'a> {
    rest: &'a str,
    structures: usize,
}

fn is_in_word(character: char) -> bool {
    is_in_name(character) && character != '_' && lowered(character).is_none()
}

fn starts_operand(text: &str) -> bool {
    text.starts_with(|first| is_in_word(first) || "([√".contains(first))
}

fn row(mut items: Vec<Maths>) -> Maths {
    if items.len() == 1 { items.remove(0) } else { Maths::Row(items) }
}

impl Reader<'_> {
    fn has_room(&self) -> bool {
        self.structures < MOST_STRUCTURES
    }

    /// Takes `sign` as the start of a structure, if what comes after it `suits`.
    fn opens(&mut self, sign: &str, suits: fn(&str) -> bool) -> bool {
        match self.rest.strip_prefix(sign) {
            Some(after) if self.has_room() && suits(after) => {
                self.rest = after;
                self.structures += 1;
                true
            }
            _ => false,
        }
    }

    fn sign(&mut self) -> Maths {
        let mut characters = self.rest.chars();
        let sign = characters.next().map_or(Maths::Row(Vec::new()), Maths::Sign);
        self.rest = characters.as_str();
        sign
    }

    /// Everything up to `close`, or to the end.
    fn row(&mut self, close: Option<char>) -> Maths {
        let mut items = Vec::new();
        while self.rest.chars().next().is_some_and(|next| Some(next) != close) {
            if !starts_operand(self.rest) {
                items.push(self.sign());
                continue;
            }
            let mut item = self.operand();
            while self.opens(" / ", starts_operand) {
                item = Maths::Fraction(Box::new(item), Box::new(self.operand()));
            }
            items.push(item);
        }
        row(items)
    }

    /// What holds together with no space or sign in it: `exp(Z)[0].T`.
    fn operand(&mut self) -> Maths {
        let mut items = vec![self.scripted()];
        while starts_operand(self.rest) {
            items.push(self.scripted());
        }
        row(items)
    }

    fn scripted(&mut self) -> Maths {
        let starts_script =
            |after: &str| after.starts_with(|first| is_in_word(first) || first == '(');
        let ends_word = |after: &str| !after.starts_with(is_in_word);
        let mut base = self.atom();
        loop {
            base = if self.opens(".T", ends_word) {
                Maths::Transposed(Box::new(base))
            } else if self.opens(".", |after| {
                after.starts_with(char::is_lowercase) && after.starts_with(is_in_word)
            }) {
                Maths::Part(Box::new(base), self.word(false))
            } else if self.opens("_", starts_script) {
                let below = if self.rest.starts_with('(') {
                    self.atom()
                } else {
                    Maths::Word(self.word(true))
                };
                Maths::Subscript(Box::new(base), Box::new(below))
            } else if self.opens("^", starts_script) || self.opens(" ^ ", starts_script) {
                Maths::Superscript(Box::new(base), Box::new(self.atom()))
            } else if let Some(below) = self.small(lowered) {
                Maths::Subscript(Box::new(base), Box::new(below))
            } else if let Some(above) = self.small(raised) {
                Maths::Superscript(Box::new(base), Box::new(above))
            } else {
                return base;
            };
        }
    }

    /// A run of small characters, at their full size.
    fn small(&mut self, enlarged: fn(char) -> Option<char>) -> Option<Maths> {
        let script: String = self.rest.chars().map_while(enlarged).collect();
        if script.is_empty() || !self.has_room() {
            return None;
        }
        let length: usize = self.rest.chars().take(script.len()).map(char::len_utf8).sum();
        self.rest = &self.rest[length..];
        self.structures += 1;
        Some(read(&script))
    }

    fn atom(&mut self) -> Maths {
        for (open, close) in [('(', ')'), ('[', ']')] {
            if self.opens(open.encode_utf8(&mut [0; 4]), |_| true) {
                let inner = self.row(Some(close));
                let Some(after) = self.rest.strip_prefix(close) else {
                    return Maths::Row(vec![Maths::Sign(open), inner]);
                };
                self.rest = after;
                return Maths::Bracketed(open, Box::new(inner), close);
            }
        }
        if self.opens("√", starts_operand) {
            return Maths::Root(Box::new(self.atom()));
        }
        if self.rest.starts_with(is_in_word) { Maths::Word(self.word(false)) } else { self.sign() }
    }

    /// A word runs on over a decimal point, and a subscript over a comma too, as in `W_k,E`.
    fn word(&mut self, is_subscript: bool) -> String {
        let mut word = String::new();
        while let Some(next) = self.rest.chars().next() {
            let after = &self.rest[next.len_utf8()..];
            let is_digit = |character: char| character.is_ascii_digit();
            let runs_on = match next {
                '.' => word.ends_with(is_digit) && after.starts_with(is_digit),
                ',' => is_subscript && after.starts_with(is_in_word),
                _ => is_in_word(next),
            };
            if !runs_on {
                break;
            }
            word.push(next);
            self.rest = after;
        }
        word
    }
}
