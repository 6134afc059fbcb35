//! `byhand man`: one page for the whole program, with a section for each command.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

pub fn run() -> anyhow::Result<ExitCode> {
    let program = super::Arguments::command().disable_help_subcommand(true);
    super::print(|out| {
        let page = Man::new(program.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        examples(out, &program)?;
        commands(out, &program, program.get_name())
    })
}

fn commands(out: &mut dyn Write, parent: &Command, typed: &str) -> io::Result<()> {
    for command in parent.get_subcommands() {
        let typed = format!("{typed} {}", command.get_name());
        if command.has_subcommands() {
            commands(out, command, &typed)?;
            continue;
        }
        let page = Man::new(command.clone().bin_name(&typed).disable_help_flag(true));
        let mut sections = Vec::new();
        page.render_description_section(&mut sections)?;
        page.render_synopsis_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        let sections = String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ");
        write!(out, ".SH {}\n{}", typed.to_uppercase(), sections.replace(".SS DESCRIPTION\n", ""))?;
        examples(out, command)?;
    }
    Ok(())
}

/// The end of `--help`, with its lines kept as they are.
fn examples(out: &mut dyn Write, command: &Command) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let mut text = clap_mangen::roff::Roff::new();
    text.control("PP", []).control("nf", []);
    text.text([clap_mangen::roff::roman(examples.to_string())]).control("fi", []).to_writer(out)
}
