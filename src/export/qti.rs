//! A quiz for Canvas, as a QTI 1.2 package.
//!
//! A numeric question there has one box, and each group draws on its own. So each cell is a group
//! of that cell in every variant, and each question prints all the numbers that it needs.

mod items;
mod xml;

use std::io::{Cursor, Write};

use anyhow::{Result, bail};
use rayon::prelude::*;
use zip::write::SimpleFileOptions;

use super::document::{self, Head};
use super::ink::Ink;
use super::lms;
use super::problem::Problem;
use items::Item;

const MAX_QUESTIONS: usize = 20_000;
/// Canvas replaces a question of over 16,384 characters with a notice, and adds some as it imports.
const MAX_HTML: usize = 15_000;

/// `problems` are the variants of one assignment.
pub fn package(problems: &[&Problem]) -> Result<Vec<u8>> {
    let first = problems[0];
    let each = first.worksheet.cells().count() + first.questions.len();
    if each * problems.len() > MAX_QUESTIONS {
        bail!(
            "the quiz would hold {} questions, past the limit of {MAX_QUESTIONS}; ask for fewer \
             --variants, or add --short",
            each * problems.len()
        );
    }
    let items: Vec<Item> =
        problems.par_iter().flat_map_iter(|problem| items::all(problem)).collect();
    let mut groups: Vec<Vec<Item>> = Vec::new();
    for item in items {
        if item.html.chars().count() > MAX_HTML {
            bail!(
                "the question on {} is too long for Canvas; use fewer words or smaller matrices",
                item.title
            );
        }
        match groups.iter_mut().find(|group| group[0].title == item.title) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    if groups.is_empty() {
        bail!("every cell is masked, and Canvas takes only numbers; choose other --stages");
    }

    // Canvas overwrites whatever has the same identifier.
    let (head, kind) = (Head::of_paper(first), document::paper_kind(first));
    let id = format!("byhand_{}_{}", kind.to_lowercase(), first.assignment);
    let mut words = document::own_instructions(first);
    words.splice(..0, Some(head.details).filter(|details| !details.is_empty()));
    words.push(
        "Each question stands alone and has numbers of its own. Use only those that it prints."
            .to_owned(),
    );
    let description: String =
        words.iter().map(|words| lms::paragraph(&[Ink::plain(words)])).collect();
    let title = format!("{} · {kind}", head.title);
    let marks = groups.iter().map(|group| group[0].marks).sum();

    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, text) in [
        ("imsmanifest.xml".to_owned(), xml::manifest(&id)),
        (format!("{id}/assessment_meta.xml"), xml::settings(&id, &title, &description, marks)),
        (format!("{id}/{id}.xml"), xml::assessment(&id, &title, &groups)),
    ] {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

/// What the instructor should know before importing a quiz of `variants`.
pub fn notes(first: &Problem, variants: usize) -> Vec<String> {
    const ENOUGH_VARIANTS: usize = 10;
    const MOST_DIGITS: usize = 3;
    let mut notes = vec![
        "Canvas has no follow-through, so each question prints the right values that it starts from".to_owned(),
    ];
    if variants < ENOUGH_VARIANTS && first.worksheet.tasks.len() > 1 {
        notes.push(format!(
            "with fewer than {ENOUGH_VARIANTS} --variants, those values will often be the answers to a student's earlier questions"
        ));
    }
    if first.worksheet.has_masked_answer() {
        notes.push("masked cells are left out, since Canvas takes only numbers".to_owned());
    }
    if first.worksheet.exercise.digits > MOST_DIGITS {
        notes.push(format!(
            "Canvas may round answers to 4 decimals; --digits {MOST_DIGITS} or fewer is safe"
        ));
    }
    notes
}
