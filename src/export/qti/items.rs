//! One variant as questions that each stand alone.

use crate::export::accepted::Accepted;
use crate::export::document;
use crate::export::glossary::Glossary;
use crate::export::ink;
use crate::export::problem::{Concept, ConceptAnswer, Problem, Purpose};
use crate::export::worksheet::{Task, Worksheet, mentions};
use crate::export::{advice, lms};
use crate::figure;
use crate::sheet::{Cell, Name};
use crate::spelling::counted;

pub struct Item {
    /// `B[0,1]` or `Question 1`. The items that share it make a group.
    pub title: String,
    pub html: String,
    pub marks: f64,
    pub answer: Answer,
    /// HTML for a student who got it wrong.
    pub comment: String,
}

pub enum Answer {
    Ranges(Vec<[f64; 2]>),
    /// Each choice is HTML.
    Choice {
        choices: Vec<String>,
        right: usize,
    },
}

pub fn all(problem: &Problem) -> Vec<Item> {
    let cells = problem.worksheet.tasks.iter().flat_map(|task| of_task(problem, task));
    cells.chain(problem.questions.iter().map(|concept| of_concept(problem, concept))).collect()
}

/// A worksheet of `task` alone, which prints all that its formulas name.
fn alone(worksheet: &Worksheet, task: &Task) -> Worksheet {
    let entries = task.names().filter_map(|name| worksheet.sheet().entry(name));
    let needed: Vec<Name> = entries.flat_map(mentions).collect();
    let is_given = |name: &&Name| needed.contains(name) && !task.names().any(|own| own == *name);
    let given =
        worksheet.given.iter().chain(worksheet.blanks()).filter(is_given).cloned().collect();
    let task = Task { name: task.name.clone(), helpers: task.helpers.clone(), ..*task };
    Worksheet { exercise: worksheet.exercise.clone(), given, tasks: vec![task] }
}

fn of_task(problem: &Problem, task: &Task) -> Vec<Item> {
    let worksheet = alone(&problem.worksheet, task);
    let (sheet, digits) = (worksheet.sheet(), worksheet.exercise.digits);
    let (accepted, has_hints) = (Accepted::new(&worksheet), problem.purpose != Purpose::Exam);
    let given = document::given(&worksheet, &worksheet.without_telling_labels());
    let mut blocks =
        document::method(&worksheet, task, has_hints.then_some(&mut Glossary::default()));
    blocks.extend(given.into_iter().flat_map(|section| section.blocks));
    let setting = lms::blocks(&blocks, &|_| String::new());

    let item = |cell: Cell| Item {
        title: sheet.address(&cell),
        html: format!(
            "{setting}<p>Work out <strong>{}</strong> to {}, with a point as the decimal mark. \
             Rows and columns count from 0, the row first.</p>",
            lms::text(&sheet.title(&cell)),
            counted(digits, "decimal"),
        ),
        marks: task.weight,
        answer: Answer::Ranges(accepted.ranges(&cell)),
        comment: if has_hints { slips(&accepted, &cell, digits) } else { String::new() },
    };
    let is_number = |cell: &Cell| sheet.number(cell).is_some_and(f64::is_finite);
    sheet.cells(&task.name).filter(is_number).map(item).collect()
}

/// Canvas gives the mark for any number that is listed as an answer, so slips go in a comment.
fn slips(accepted: &Accepted, cell: &Cell, digits: usize) -> String {
    const MOST: usize = 5;
    let mut html = String::new();
    for (slip, value) in advice::slips(accepted, cell).into_iter().take(MOST) {
        let (value, advice) = (figure::fixed(value, digits), lms::text(&advice::perhaps(&slip)));
        html += &format!("<p><strong>Did you get {value}?</strong> {advice}</p>");
    }
    html
}

fn of_concept(problem: &Problem, concept: &Concept) -> Item {
    let exercise = &problem.worksheet.exercise;
    let asked = document::question(exercise, concept);
    let mut html = lms::paragraph(&asked.ask);
    let answer = match concept.answer {
        ConceptAnswer::Choice { right, .. } => {
            Answer::Choice { choices: asked.choices.iter().map(lms::line).collect(), right }
        }
        ConceptAnswer::Number(number) => {
            html += &format!(
                "<p>Give a number, to {} if it is not whole.</p>",
                counted(exercise.digits, "decimal")
            );
            Answer::Ranges(vec![document::number_range(number, exercise.digits)])
        }
    };
    let comment = lms::paragraph(&ink::line(exercise, &concept.why));
    Item { title: document::question_title(concept), html, marks: concept.marks, answer, comment }
}
