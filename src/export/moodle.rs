//! Moodle XML. A problem is one cloze question, so that a student who draws a variant at random
//! keeps its numbers from the first part to the last.

use std::collections::HashMap;

use super::accepted::Accepted;
use super::advice;
use super::document::{self, Block, Head, Question};
use super::ink::{self, Ink, escaped};
use super::lms::{self, line, paragraph, text};
use super::problem::{Concept, ConceptAnswer, Problem, letter};
use crate::figure;
use crate::sheet::Cell;

/// PHP's defaults, which many sites raise.
const UPLOAD_BYTES: usize = 2 << 20;
const FORM_FIELDS: usize = 1000;

const MASKED: [&str; 6] = ["masked", "-inf", "−inf", "-∞", "−∞", "-infinity"];
const NO_SLIP: &str = "No known slip gives this number.";

/// A file of `questions`, which [`question`] made. `first` is the first's problem.
pub fn file(first: &Problem, questions: &str) -> String {
    // Moodle merges categories of one name, and would then draw exam papers into homework.
    let (title, kind) = (Head::of_paper(first).title, document::paper_kind(first));
    let title: String = title.chars().take(100).collect();
    // A slash would start a category within this one.
    let category = escaped(&format!("{title} · {kind} {}", first.assignment).replace('/', "//"));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n<question type=\"category\">\n\
         <category><text>$course$/top/byhand/{category}</text></category>\n</question>\n{questions}</quiz>\n"
    )
}

/// What the instructor should know before importing a file of `bytes`.
pub fn notes(first: &Problem, bytes: usize) -> Vec<String> {
    /// A quiz's page has some of its own.
    const OTHER_FIELDS: usize = 20;
    let mut notes = vec![
        "Moodle marks each box alone, with no follow-through, so one early slip costs every cell that rests on it".to_owned(),
    ];
    if bytes > UPLOAD_BYTES {
        notes.push(format!(
            "the file is {:.1} MB, and Moodle may take only 2; if it refuses, export fewer --variants or add --short",
            bytes as f64 / f64::from(1 << 20)
        ));
    }
    let boxes = first.worksheet.cells().count() + first.questions.len();
    if boxes + OTHER_FIELDS > FORM_FIELDS {
        notes.push(format!(
            "a question has {boxes} boxes, and a site that takes only {FORM_FIELDS} fields in a form loses answers; add --short, or choose fewer --stages"
        ));
    }
    let scale = scale(first);
    if scale != 1.0 {
        notes.push(format!(
            "Moodle's weights are whole, so each is multiplied by {scale}; set the question's mark in the quiz to {}",
            figure::round(first.marks(), 6)
        ));
    }
    notes
}

/// The least number that makes every weight whole.
fn scale(problem: &Problem) -> f64 {
    const MOST: u32 = 1000;
    let mut weights: Vec<f64> = problem.worksheet.tasks.iter().map(|task| task.weight).collect();
    weights.extend(problem.questions.iter().map(|concept| concept.marks));
    let fits =
        |&scale: &u32| weights.iter().all(|weight| figure::is_whole(weight * f64::from(scale)));
    f64::from((1..MOST).find(fits).unwrap_or(MOST))
}

pub fn question(problem: &Problem) -> String {
    let (page, scale) = (document::worksheet(problem), scale(problem));
    let fields = fields(problem, scale);
    let mut html = paragraph(&[Ink::strong(&page.head.subtitle)]);
    html.extend(
        (!page.head.details.is_empty()).then(|| paragraph(&[Ink::plain(&page.head.details)])),
    );
    html.extend(page.introduction.iter().map(|words| paragraph(words)));
    html +=
        "<p>Each box is marked alone: one that follows from an earlier mistake is wrong too.</p>";
    let mut concepts = problem.questions.iter();
    for section in &page.sections {
        let mut inside = lms::blocks(&section.blocks, &|cell| fields[cell].clone());
        if let [Block::Question(asked)] = &section.blocks[..] {
            inside.extend(
                concepts.next().map(|concept| concept_html(problem, concept, asked, scale)),
            );
        }
        if !inside.is_empty() {
            let number = section.number.map(|number| format!("{number}. ")).unwrap_or_default();
            let (title, marks) = (line(&section.title), text(&section.aside));
            html += &format!("<h4>{number}{title} <small>{marks}</small></h4>{inside}");
        }
    }
    format!(
        "<question type=\"cloze\">\n<name><text>{}</text></name>\n\
         <questiontext format=\"html\"><text>{}</text></questiontext>\n\
         <generalfeedback format=\"html\"><text></text></generalfeedback>\n\
         <penalty>0</penalty>\n<hidden>0</hidden>\n</question>\n",
        escaped(&problem.subtitle(&page.head.title)),
        lms::within_xml(&html),
    )
}

/// Each cell's box. The first answer that matches wins: the right ones, the slips, then anything.
fn fields(problem: &Problem, scale: f64) -> HashMap<Cell, String> {
    let (worksheet, accepted) = (&problem.worksheet, Accepted::new(&problem.worksheet));
    let (digits, tolerance) = (worksheet.exercise.digits, accepted.tolerance_figure());
    let right = |cell: &Cell| match worksheet.sheet().number(cell) {
        Some(exact) if exact.is_finite() => {
            Some(right_answers(exact, &accepted.ranges(cell), digits))
        }
        _ => None,
    };
    let right: HashMap<Cell, _> =
        worksheet.cells().map(|cell| (cell.clone(), right(&cell))).collect();
    // A box is as wide as its longest answer, which would tell the masked cells and the whole
    // numbers from the rest. So each has one wrong answer of the greatest length.
    let lengths = right.values().flatten().flatten().map(|(value, _)| value.len());
    let width = lengths.chain(MASKED.map(str::len)).max().unwrap_or_default();
    let ending = format!("~%0%{}", "9".repeat(width));

    let mut fields = HashMap::new();
    for task in &worksheet.tasks {
        let weight = (task.weight * scale).round();
        for cell in worksheet.sheet().cells(&task.name) {
            let Some(right) = &right[&cell] else {
                fields.insert(
                    cell,
                    format!("{{{weight}:SHORTANSWER:={}{ending}}}", MASKED.join("~=")),
                );
                continue;
            };
            let mut answers: Vec<String> =
                right.iter().map(|(value, reach)| format!("={value}:{reach}")).collect();
            for (slip, value) in advice::slips(&accepted, &cell) {
                let value = figure::round(value, digits + 1).to_string();
                if value.len() <= width {
                    answers.push(format!(
                        "%0%{value}:{tolerance}#{}",
                        feedback(&advice::perhaps(&slip))
                    ));
                }
            }
            let answers = answers.join("~");
            fields
                .insert(cell, format!("{{{weight}:NUMERICAL:{answers}{ending}:0~%0%*#{NO_SLIP}}}"));
        }
    }
    fields
}

/// Short values, each with its reach. A review shows the first, so that is the figure asked for.
fn right_answers(exact: f64, ranges: &[[f64; 2]], digits: usize) -> Vec<(String, f64)> {
    let mut answers = vec![(figure::round(exact, digits).to_string(), 0.0)];
    for [low, high] in ranges {
        let middle = figure::round((low + high) / 2.0, digits + 4);
        answers.push((middle.to_string(), figure::round((high - middle).max(middle - low), 14)));
    }
    answers
}

fn concept_html(problem: &Problem, concept: &Concept, asked: &Question, scale: f64) -> String {
    let exercise = &problem.worksheet.exercise;
    let why: String = ink::line(exercise, &concept.why).iter().map(|ink| &*ink.text).collect();
    let (why, weight) = (feedback(&why), (concept.marks * scale).round());
    let mut html = paragraph(&asked.ask);
    let field = match concept.answer {
        ConceptAnswer::Choice { right, .. } => {
            let mut answers = Vec::new();
            for (place, choice) in asked.choices.iter().enumerate() {
                let letter = letter(place);
                html += &format!("<p>({letter}) {}</p>", line(choice));
                answers.push(if place == right {
                    format!("={letter}#{why}")
                } else {
                    format!("%0%{letter}")
                });
            }
            format!("MULTICHOICE:{}", answers.join("~"))
        }
        ConceptAnswer::Number(number) => {
            let range = document::number_range(number, exercise.digits);
            let answers = right_answers(number, &[range], exercise.digits);
            let answers = answers.iter().map(|(value, reach)| format!("={value}:{reach}#{why}~"));
            format!(
                "NUMERICAL:{}%0%{}:0",
                answers.collect::<String>(),
                "9".repeat(exercise.digits + 10)
            )
        }
    };
    html + &format!("<p>Answer: {{{weight}:{field}}}</p>")
}

/// Moodle decodes a field's feedback once before it shows it as HTML.
fn feedback(words: &str) -> String {
    text(words).replace('&', "&amp;")
}
