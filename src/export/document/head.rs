//! What stands at the head of a paper, in every format.

use crate::export::problem::{Problem, Purpose};
use crate::figure;
use crate::spelling::counted;

#[derive(Default)]
pub struct Head {
    pub title: String,
    /// `Worksheet · Variant 7`
    pub subtitle: String,
    /// The course and the due date. Empty if neither was set.
    pub details: String,
    pub student: Option<String>,
}

impl Head {
    pub fn new(problem: &Problem, kind: &str) -> Self {
        let heading = &problem.heading;
        let due = heading.due.as_ref().map(|due| format!("Due {due}"));
        let details: Vec<String> = heading.course.clone().into_iter().chain(due).collect();
        Self {
            title: heading
                .title
                .as_ref()
                .unwrap_or(&problem.worksheet.exercise.lesson.title)
                .clone(),
            subtitle: problem.subtitle(kind),
            details: details.join(" · "),
            student: problem.student.clone(),
        }
    }

    /// Of the paper that a student fills in.
    pub fn of_paper(problem: &Problem) -> Self {
        Self::new(problem, paper_kind(problem))
    }
}

pub fn paper_kind(problem: &Problem) -> &'static str {
    match problem.purpose {
        Purpose::Practice => "Worksheet",
        Purpose::Credit => "Homework",
        Purpose::Exam => "Exam",
    }
}

/// The instructor's own paragraphs.
pub fn own_instructions(problem: &Problem) -> Vec<String> {
    let lines = problem.heading.instructions.iter().flat_map(|words| words.lines());
    lines.filter(|line| !line.trim().is_empty()).map(str::to_owned).collect()
}

/// The instructor's paragraphs, and then how to answer and what counts as right.
pub fn instructions(problem: &Problem) -> Vec<String> {
    let digits = problem.worksheet.exercise.digits;
    let tolerance = figure::fixed(crate::marking::tolerance(digits), digits);
    let mut usual = format!(
        "Fill in every blank, to {}. You may round as you go, with halves away from zero: an \
         answer is right within {tolerance} of the exact value, or of the one that rounding gives. \
         Rows and columns count from 0, the row first. The paper is out of {}.",
        counted(digits, "decimal"),
        marks(problem.marks()),
    );
    if problem.worksheet.has_masked_answer() {
        usual += " For a cell that is -∞, write the word masked.";
    }
    [own_instructions(problem), vec![usual]].concat()
}

/// `1 mark`, `2.5 marks`
pub fn marks(count: f64) -> String {
    format!("{} mark{}", figure::round(count, 6), if count == 1.0 { "" } else { "s" })
}
