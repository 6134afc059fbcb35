//! How a lesson file's values are written for people, and its `[equations]`.

use std::collections::HashSet;

use super::Builder;
use crate::lesson::equation::{Equation, Term};
use crate::lesson::file::{EquationEntry, File, TermEntry, Text};
use crate::maths;
use crate::sheet::Name;
use crate::spelling::{advice, printable};

const LONGEST_DISPLAY: usize = 12;
/// For a caption, a written form or a term, in characters.
const LONGEST_LINE: usize = 200;
const MOST_TERMS: usize = 16;

impl Builder<'_> {
    /// A value's `display`, which must differ from every name that is `taken`.
    pub(super) fn display(&mut self, text: &Text, taken: &mut HashSet<String>) -> Name {
        let display = maths::for_terminal(&text.get_ref().replace("''", "″").replace('\'', "′"));
        let at = text.span().start;
        if !display.starts_with(|first: char| first.is_alphabetic() || first == '∂')
            || !display.chars().all(maths::is_in_name)
            || display.chars().count() > LONGEST_DISPLAY
        {
            let message = format!(
                "display is one word of up to {LONGEST_DISPLAY} letters, digits, _ and ', such as O'_abs; put the rest in a caption"
            );
            self.report(at, message);
        } else if !taken.insert(display.clone()) {
            self.report(at, format!("{display} already names a value; add a ' or a subscript"));
        }
        display.into()
    }

    /// One line of a lesson's own words.
    pub(super) fn line(&mut self, text: &Text) -> String {
        if text.get_ref().chars().count() > LONGEST_LINE {
            self.report(
                text.span().start,
                format!("this may have {LONGEST_LINE} characters; shorten it"),
            );
        }
        printable(text.get_ref().trim())
    }

    pub(super) fn equations(&mut self, file: &File) -> Vec<Equation> {
        file.equations.iter().map(|(name, entry)| self.equation(name, entry)).collect()
    }

    fn equation(&mut self, name: &Text, entry: &EquationEntry) -> Equation {
        let (entries, others) = match entry.sum {
            Some(_) => (&entry.terms, &entry.lines),
            None => (&entry.lines, &entry.terms),
        };
        if !(1..=MOST_TERMS).contains(&entries.len()) || !others.is_empty() {
            let message = format!(
                "an equation has a sum and its terms, or else lines: 1 to {MOST_TERMS} of them"
            );
            self.report(name.span().start, message);
        }
        Equation {
            name: name.get_ref().clone(),
            sum: entry.sum.as_ref().map(|sum| maths::for_terminal(&self.line(sum))),
            terms: entries.iter().map(|term| self.term(term)).collect(),
        }
    }

    fn term(&mut self, entry: &TermEntry) -> Term {
        Term {
            written: maths::for_terminal(&self.line(&entry.written)),
            name: entry.name.as_ref().map(|name| self.line(name)).unwrap_or_default(),
            values: self.names(&entry.values),
        }
    }

    pub(super) fn equation_named(&mut self, name: &Text, equations: &[Equation]) -> Option<usize> {
        let typed = name.get_ref();
        let found = equations.iter().position(|equation| equation.name == *typed);
        if found.is_none() {
            let advice = match equations {
                [] => format!("write it under [equations.{typed}]"),
                _ => advice(typed, equations.iter().map(|equation| equation.name.as_str())),
            };
            self.report(name.span().start, format!("no equation is named {typed}: {advice}"));
        }
        found
    }
}
