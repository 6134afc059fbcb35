//! `byhand glossary`

use std::process::ExitCode;

use serde_json::json;

use super::options::{Format, ScreenOptions};
use crate::lesson::glossary::{self, Term};
use crate::view::{self, DESIGN_SIZE};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  byhand glossary\n  byhand glossary context fragmentation")]
pub struct Arguments {
    /// A term, or a part of one [default: every term]
    term: Vec<String>,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let (terms, typed) = (glossary::terms(None), arguments.term.join(" "));
    let found = glossary::matching(&terms, &typed);
    anyhow::ensure!(!found.is_empty(), glossary::unknown(&terms, &typed));
    let entry = |term: &&Term| {
        let (name, meaning, lesson) = (&term.name, term.meaning.text(), &term.lesson);
        let (step, title) = (term.step + 1, &term.step_title);
        match arguments.format {
            Format::Text => {
                view::term(&screen.theme(), term, DESIGN_SIZE.page().width).lines().join("\n")
            }
            Format::Markdown => format!("**{name}**: {meaning} (`{lesson}`, step {step}: {title})"),
            Format::Json => json!({
                "term": name, "meaning": meaning, "lesson": lesson, "step": step, "title": title,
            })
            .to_string(),
        }
    };
    let entries: Vec<String> = found.iter().map(entry).collect();
    super::print(|out| match arguments.format {
        Format::Json => writeln!(out, "[{}]", entries.join(",")),
        Format::Text | Format::Markdown => writeln!(out, "{}", entries.join("\n\n")),
    })
}
