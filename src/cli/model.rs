//! `byhand model`: the real Transformer-XL.

mod progress;
mod text;
mod train;

use std::path::Path;
use std::process::ExitCode;

use crate::model::CheckpointError;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Train a model on a text file
    Train(train::Arguments),
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match &arguments.command {
        Command::Train(arguments) => train::run(arguments),
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

fn unreadable(path: &Path) -> impl Fn(CheckpointError) -> anyhow::Error {
    move |error| anyhow::anyhow!("cannot read the checkpoint {}: {error}", path.display())
}

fn bits(nats: f64) -> f64 {
    nats / std::f64::consts::LN_2
}

/// Parses an option that takes a number from `least` to `most`.
fn number_in(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}, with a decimal point"))
    }
}
