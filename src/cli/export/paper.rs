//! The options that say what a paper asks, and what stands at its head.

use crate::class::assignment::Paper;
use crate::export::problem::{Heading, Purpose};

const MAX_WEIGHT: f64 = 1000.0;

#[derive(clap::Args)]
#[command(next_help_heading = "The paper")]
pub struct PaperOptions {
    /// Ask for about 20 marks' worth, and print what they start from
    #[arg(long)]
    short: bool,
    /// Add this many of the lesson's concept questions
    #[arg(long, value_name = "N")]
    questions: Option<usize>,
    /// The marks for each cell of a matrix, such as B=2, or for each concept question: questions=3
    #[arg(long, value_name = "NAME=MARKS", value_delimiter = ',', value_parser = weight)]
    weight: Vec<(String, f64)>,
    /// The title, in place of the lesson's
    #[arg(long, value_name = "WORDS")]
    title: Option<String>,
    /// The course's name
    #[arg(long, value_name = "WORDS")]
    course: Option<String>,
    /// When it is due, printed as you write it
    #[arg(long, value_name = "WORDS")]
    due: Option<String>,
    /// Your own instructions, printed before the usual ones
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    instructions: Option<String>,
}

impl PaperOptions {
    pub fn paper(&self, purpose: Purpose) -> Paper {
        let heading = Heading {
            course: self.course.clone(),
            title: self.title.clone(),
            due: self.due.clone(),
            instructions: self.instructions.clone(),
        };
        let (questions, weights) = (self.questions.unwrap_or(0), self.weight.clone());
        Paper { purpose, heading, short: self.short, questions, weights }
    }
}

fn weight(typed: &str) -> Result<(String, f64), String> {
    let (name, marks) = typed.split_once('=').ok_or("write NAME=MARKS, such as B=2")?;
    match marks.trim().parse::<f64>() {
        Ok(marks) if (0.0..=MAX_WEIGHT).contains(&marks) => Ok((name.trim().to_owned(), marks)),
        _ => Err(format!("the marks must be a number from 0 to {MAX_WEIGHT}")),
    }
}
