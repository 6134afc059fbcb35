//! `byhand list`

use std::process::ExitCode;

use super::options::Format;
use crate::export::{json, markdown};
use crate::lesson::course;
use crate::plain::text;

#[derive(clap::Args)]
pub struct Arguments {
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let listings = course::listings();
    super::print(|out| match arguments.format {
        Format::Text => text::list(out, &listings),
        Format::Markdown => markdown::list(out, &listings),
        Format::Json => writeln!(out, "{}", json::list(&listings)),
    })
}
