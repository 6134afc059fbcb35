//! The notation of formulas, for a student who has nothing but the page.

use std::collections::HashSet;

use crate::sheet::Formula;

/// Explains each piece of notation once, where it first appears.
#[derive(Default)]
pub struct Glossary {
    explained: HashSet<&'static str>,
}

impl Glossary {
    /// A sentence for each function in `formula` that has had none yet.
    pub fn explain(&mut self, formula: &Formula) -> Vec<&'static str> {
        let Formula::Call(function, arguments) = formula else { return Vec::new() };
        let mut sentences = Vec::new();
        if self.explained.insert(function.name) {
            sentences.extend(function.meaning);
        }
        for argument in arguments {
            sentences.extend(self.explain(argument));
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_meaning_is_given_once() {
        let (mut glossary, formula) = (Glossary::default(), "q @ K.T".parse().unwrap());
        assert_eq!(glossary.explain(&formula).len(), 2);
        assert!(glossary.explain(&formula).is_empty());
    }
}
