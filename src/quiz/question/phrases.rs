//! The words of a question that is made from the sheet.

use crate::lesson::{Paragraph, Run, Tone, Wording};
use crate::sheet::{Name, Sheet};
use crate::spelling::printable;

/// A sentence with names and formulas between backticks.
pub fn words(text: &str) -> Wording {
    let tones = [Tone::Plain, Tone::Code].into_iter().cycle();
    let runs = text.split('`').zip(tones).map(|(text, tone)| Run { text: printable(text), tone });
    Wording { paragraphs: vec![Paragraph { runs: runs.collect(), is_item: false }] }
}

/// Puts the name that students know in place of each value's own.
pub fn show_names<'a>(sheet: &Sheet, wordings: impl IntoIterator<Item = &'a mut Wording>) {
    let paragraphs = wordings.into_iter().flat_map(|wording| &mut wording.paragraphs);
    for run in paragraphs.flat_map(|paragraph| &mut paragraph.runs) {
        if run.tone == Tone::Code {
            run.text = sheet.names().written(&run.text);
        }
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The same, for names that go between backticks.
pub fn named<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")))
}
