//! `byhand completions`

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(byhand completions bash)
  byhand completions fish > ~/.config/fish/completions/byhand.fish")]
pub struct Arguments {
    /// The shell that you use
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // The generator panics if it cannot write, as to a closed pipe.
    let (mut program, mut script) = (super::Arguments::command(), Vec::new());
    clap_complete::generate(arguments.shell, &mut program, "byhand", &mut script);
    super::print(|out| out.write_all(&script))
}
