//! The terms that lessons teach, each with its meaning and its step.

use super::{Lesson, Prose, Wording, build, course};
use crate::sheet::Sheet;
use crate::spelling::{advice, printable};

#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    pub meaning: Wording,
    /// What opens the lesson: a built-in name, or a file's path.
    pub lesson: String,
    /// From 0.
    pub step: usize,
    pub step_title: String,
}

/// The terms of the built-in lessons and of `open`, in alphabetical order. Of a term that several
/// lessons teach, `open`'s entry is kept, or else the main lesson's, or else the first.
pub fn terms(open: Option<&Lesson>) -> Vec<Term> {
    let mut terms = Vec::new();
    if let Some(lesson) = open {
        let words = |prose: &Prose| prose.wording(&lesson.sheet, lesson.digits);
        for (step, taught) in lesson.steps.iter().enumerate() {
            terms.extend(taught.terms.iter().map(|(name, meaning)| Term {
                name: name.clone(),
                meaning: words(meaning),
                lesson: lesson.key.clone(),
                step,
                step_title: words(&taught.title).text(),
            }));
        }
    }
    let mut ids: Vec<&str> = course::ids().collect();
    let main = course::main_id();
    ids.sort_by_key(|id| *id != main);
    terms.extend(ids.into_iter().flat_map(built_in_terms));
    terms.sort_by_cached_key(|term| folded(&term.name));
    terms.dedup_by_key(|term| folded(&term.name));
    terms
}

/// Reads the file without working out its sheet, so that the glossary opens at once.
fn built_in_terms(id: &str) -> Vec<Term> {
    let file = build::read(&course::source_of(id)).expect("the built-in lessons are linted");
    let words =
        |text: &str| Prose::parse(text, 0..0).unwrap_or_default().wording(&Sheet::default(), 0);
    let mut terms = Vec::new();
    for (step, taught) in file.steps.iter().enumerate() {
        terms.extend(taught.terms.iter().map(|(name, meaning)| Term {
            name: name.clone(),
            meaning: words(meaning.get_ref()),
            lesson: id.to_owned(),
            step,
            step_title: words(taught.title.get_ref()).text(),
        }));
    }
    terms
}

/// The terms that `typed` may mean: the one of that name, or else all whose names hold it, or
/// else all whose meanings do.
pub fn matching<'a>(terms: &'a [Term], typed: &str) -> Vec<&'a Term> {
    let typed = folded(typed);
    let singular = typed.strip_suffix('s').unwrap_or(&typed);
    let tests: [&dyn Fn(&Term) -> bool; 3] = [
        &|term| [&*typed, singular].contains(&&*folded(&term.name)),
        &|term| folded(&term.name).contains(singular),
        &|term| folded(&term.meaning.text()).contains(singular),
    ];
    let mut found = tests.iter().map(|test| terms.iter().filter(|term| test(term)).collect());
    found.find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
}

/// What to say when nothing matches.
pub fn unknown(terms: &[Term], typed: &str) -> String {
    let names = terms.iter().map(|term| term.name.as_str());
    format!("no lesson teaches {}: {}", printable(typed), advice(typed, names))
}

/// Case, hyphens and spacing do not tell terms apart.
fn folded(text: &str) -> String {
    let text = text.to_lowercase().replace(['-', '_', '–'], " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
