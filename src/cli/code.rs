//! `byhand code`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::json;

use super::check::Format;
use super::options::ScreenOptions;
use crate::app::{Code, code_report};
use crate::code::exercises::{self, ALL, Report, Verdict};
use crate::host::{self, Run, USUAL_PYTHON, Workshop, fresh_seed};
use crate::spelling::{advice, counted, printable, shell_quoted};
use crate::view::{DESIGN_SIZE, Theme};

#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Examples:
  byhand code                               writes the folder exercises, and checks each save
  byhand code --python .venv/bin/python
  byhand code check exercises/softmax.py"
)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The exercises' folder. Files that are there already are never changed
    #[arg(default_value = "exercises")]
    folder: PathBuf,
    #[command(flatten)]
    python: Python,
}

#[derive(clap::Args)]
struct Python {
    /// The Python that runs your code. It needs NumPy
    #[arg(long, value_name = "PROGRAM", default_value = USUAL_PYTHON)]
    python: PathBuf,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check one exercise, once
    #[command(after_help = "Example:\n  byhand code check exercises/softmax.py --format json")]
    Check(Check),
}

#[derive(clap::Args)]
struct Check {
    /// NAME.py, which holds the function NAME
    file: PathBuf,
    /// How to write it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same cases as in another run with this seed [default: fresh ones]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    python: Python,
}

pub fn run(arguments: &Arguments, screen: &ScreenOptions) -> Result<ExitCode> {
    if let Some(Command::Check(arguments)) = &arguments.command {
        return check(arguments, &screen.theme());
    }
    let (mut workshop, written) = Workshop::open(&arguments.folder, &arguments.python.python)?;
    if !host::has_terminal() {
        return summarise(&mut workshop, &arguments.folder, written, &screen.theme());
    }
    let files = (0..ALL.len()).map(|index| workshop.file(index).display().to_string()).collect();
    let code = Code::new(files, workshop.solved());
    let mut session = screen.session();
    session.workshop = Some(workshop);
    session.run(Box::new(code))?;
    Ok(ExitCode::SUCCESS)
}

fn check(arguments: &Check, theme: &Theme) -> Result<ExitCode> {
    let Check { file, format, seed, python } = arguments;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let exercise = name.strip_suffix(".py").and_then(exercises::find).with_context(|| {
        let known: Vec<String> = ALL.iter().map(|files| files.file_name()).collect();
        let advice = advice(&name, known.iter().map(String::as_str));
        format!("no exercise's file is named {name}: {advice}")
    })?;
    let seed = seed.unwrap_or_else(fresh_seed);
    let report = Run::start(&python.python, exercise, file, seed)?.wait()?;
    let is_right = report.verdict == Verdict::Right;
    let lines = match format {
        Format::Text => report_lines(&report, theme),
        Format::Json => {
            let slips: Vec<&str> = report.slips.iter().map(|slip| slip.id.as_str()).collect();
            let verdict = if is_right { "right" } else { "wrong" };
            vec![
                json!({"verdict": verdict, "slips": slips, "feedback": report.feedback()})
                    .to_string(),
            ]
        }
    };
    print_lines(&lines)?;
    Ok(ExitCode::from(u8::from(!is_right)))
}

/// With no terminal to watch in: checks each file that was begun, and reports on the first to fail.
fn summarise(
    workshop: &mut Workshop,
    folder: &Path,
    written: usize,
    theme: &Theme,
) -> Result<ExitCode> {
    if written > 0 {
        let wrote = format!("Wrote {} to {}.\n", counted(written, "exercise"), folder.display());
        print_lines(&wrote.split('\n').map(printable).collect::<Vec<_>>())?;
    }
    let (mut lines, mut next) = (Vec::new(), None);
    for (index, files) in ALL.iter().enumerate() {
        let file = workshop.file(index);
        let is_begun = std::fs::read(&file).is_ok_and(|text| text != files.starter.as_bytes());
        let report = is_begun.then(|| workshop.check(index)).transpose()?;
        let state = match report.as_ref().map(|report| report.verdict) {
            Some(Verdict::Right) => "right",
            Some(Verdict::Wrong) => "wrong",
            Some(Verdict::Unwritten) | None => "to do",
        };
        let description = files.description();
        lines.push(format!(
            "{:>2}  {state}  {:<18}{}",
            index + 1,
            files.file_name(),
            description.title
        ));
        if state != "right" && next.is_none() {
            next = Some((file, report));
        }
    }
    lines.push(String::new());
    match next {
        None => lines.push("Every exercise is solved.".to_owned()),
        Some((file, report)) => {
            let file = printable(&shell_quoted(&file.to_string_lossy()));
            lines.push(format!("Next: edit {file}, and run `byhand code check {file}`."));
            lines.extend(report.iter().flat_map(|report| report_lines(report, theme)));
            lines.push("In a terminal, `byhand code` checks every save, and has hints.".to_owned());
        }
    }
    print_lines(&lines)
}

fn report_lines(report: &Report, theme: &Theme) -> Vec<String> {
    code_report(theme, report, DESIGN_SIZE.width).lines()
}

fn print_lines(lines: &[String]) -> Result<ExitCode> {
    super::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))
}
