//! `byhand mark`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use super::files::{self, Batch};
use super::options::LessonOptions;
use crate::class::assignment::Assignment;
use crate::class::marks::{self, report};
use crate::lesson::course;

#[derive(clap::Args)]
#[command(after_help = "The file has a row for each student, and a column for each cell to mark:
  name,variant,\"B[0,1]\",\"P[0,3]\"
  Ada,7,-1.33,0.12

Examples:
  byhand mark xl class.csv --given Q,K,V --output marks.csv
  byhand mark xl exam.csv --answers exam/answers.csv")]
pub struct Arguments {
    /// A built-in lesson's name, or a lesson file
    lesson: String,
    /// The class's answers, as CSV
    file: PathBuf,
    /// The matrices that the worksheet printed filled in, as for export
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    given: Vec<String>,
    /// The answer table of an exam, which holds each variant's seed
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// How to write the marks [default: as the output's name ends, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the marks to this file, and print only the summary
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: LessonOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    Json,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { file, answers, output, options, .. } = arguments;
    let lesson = Arc::new(course::open(&arguments.lesson)?);
    let (setup, given) = (options.setup(&lesson)?, arguments.given.clone());
    let assignment = Assignment { lesson, setup, given, paper: Default::default(), check: None };
    let seeds = answers.as_deref().map(marks::read_seeds).transpose()?;
    let ending = output.as_ref().and_then(|path| Some(path.extension()?.to_str()?.to_lowercase()));
    let format = arguments.format.unwrap_or(match ending.as_deref() {
        Some("json") => Format::Json,
        Some("txt") => Format::Text,
        Some("xlsx" | "xls" | "ods") => {
            anyhow::bail!("marks are written as CSV, which spreadsheets open; end --output in .csv")
        }
        _ if output.is_some() => Format::Csv,
        _ => Format::Text,
    });
    let mut batch = None;
    if let Some(output) = output {
        answers.iter().chain([file]).try_for_each(|input| files::check_is_not(output, input))?;
        batch = Some((Batch::beside(output, arguments.force)?, output));
    }

    let class = marks::mark(&assignment, file, seeds.as_ref())?;
    let mut written = match format {
        Format::Text => report::text(&class),
        Format::Csv => report::table(&class),
        Format::Json => format!("{}\n", report::json(&class)),
    };
    if let Some((mut batch, output)) = batch {
        if format == Format::Csv && !written.is_ascii() {
            // Without this mark, Excel garbles accented names.
            written.insert(0, '\u{feff}');
        }
        batch.add(output, written.as_bytes())?;
        batch.finish()?;
        written = report::summary(&class);
    } else if format == Format::Csv {
        eprint!("{}", report::summary(&class));
    }
    super::print(|out| out.write_all(written.as_bytes()))
}
