//! `byhand model inspect` and `byhand model tour`

use std::process::ExitCode;

use super::ModelOptions;
use crate::app::Inspect;
use crate::cli::options::ScreenOptions;
use crate::model::Span;
use crate::probe::{SPAN, Selection};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  byhand model inspect \"To be, or not to be\" --layer 1")]
pub struct Arguments {
    /// The text that the model reads
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// The layer to open at, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    layer: usize,
    /// The head to open at, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    head: usize,
    /// The byte that asks, from 0 [default: the last]
    #[arg(long, value_name = "N")]
    query: Option<usize>,
    /// Bytes in a segment
    #[arg(long, value_name = "L", default_value_t = SPAN.segment)]
    segment: usize,
    /// Positions remembered before each segment
    #[arg(long, value_name = "M", default_value_t = SPAN.memory)]
    memory: usize,
    #[command(flatten)]
    model: ModelOptions,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    let Arguments { layer, head, segment, memory, .. } = *arguments;
    let text = arguments.text.replace("\r\n", "\n");
    let query = arguments.query.unwrap_or(text.len().saturating_sub(1));
    let (span, switches) = (Span { segment, memory }, arguments.model.switches());
    let selection = Selection { text: text.into(), span, switches, layer, head, query };
    screen.session().run(Box::new(Inspect::new(arguments.model.load()?, selection)?))?;
    Ok(ExitCode::SUCCESS)
}

pub fn tour(screen: &ScreenOptions) -> anyhow::Result<ExitCode> {
    screen.session().run(Box::new(Inspect::tour()?))?;
    Ok(ExitCode::SUCCESS)
}
