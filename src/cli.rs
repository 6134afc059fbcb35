//! The command line: arguments here, one file for each command below.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "byhand", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {}

/// Runs the `byhand` program on the process's arguments.
///
/// The exit status is 0 for success, 1 for a wrong answer or a difference found, and 2 for bad
/// usage or input.
pub fn run() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: Arguments) -> anyhow::Result<ExitCode> {
    match arguments.command {
        None => Ok(ExitCode::SUCCESS),
    }
}
