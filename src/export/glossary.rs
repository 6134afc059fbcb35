//! The notation of formulas, for a student who has nothing but the page.

use std::collections::HashSet;

use crate::sheet::functions::Notation;
use crate::sheet::{Entry, Sheet};

/// Explains each piece of notation once, where it first appears.
#[derive(Default)]
pub struct Glossary {
    explained: HashSet<&'static str>,
}

impl Glossary {
    /// A sentence for each function that has had none yet, and that `entry`'s equation shows or
    /// comes down to.
    pub fn explain(&mut self, sheet: &Sheet, entry: &Entry) -> Vec<&'static str> {
        let (Some(formula), Some(equation)) = (entry.formula(), entry.equation()) else {
            return Vec::new();
        };
        let mut sentences = Vec::new();
        let mut waiting = vec![(formula, true)];
        while let Some((formula, is_outermost)) = waiting.pop() {
            let Some((function, arguments)) = formula.call() else { continue };
            let is_transpose = formula.call_of(".T").is_some();
            let is_shown = equation.contains(&formula.written(sheet.names()));
            let is_meant = is_outermost && function.notation == Notation::Call;
            if (is_shown || is_meant) && self.explained.insert(function.name) {
                sentences.extend(function.meaning);
            }
            waiting
                .extend(arguments.iter().rev().map(|inner| (inner, is_outermost && is_transpose)));
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::course;

    #[test]
    fn each_meaning_is_given_once() {
        let (mut glossary, sheet) = (Glossary::default(), course::open("xl").unwrap().sheet);
        let mut count = |name| glossary.explain(&sheet, sheet.entry(name).unwrap()).len();
        // The product and the transpose; nothing new; distances, but not the index that is hidden.
        assert_eq!([count("A"), count("B"), count("dist")], [2, 0, 1]);
    }
}
