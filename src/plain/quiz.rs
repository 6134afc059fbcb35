//! A quiz as lines of text.

use std::io;

use super::lines::Lines;
use super::text;
use crate::input::answer;
use crate::lesson::{Panel, Wording};
use crate::progress::Change;
use crate::quiz::{Kind, Question, Reply, Sitting};
use crate::spelling::counted;
use crate::view::transcript;

const COMMANDS: &str = "Type your answer, or the number of your choice. h: a hint. q: quit.";
/// Of a larger matrix, only the numbers that are needed are read out.
const MOST_CELLS: usize = 64;

pub fn quiz(lines: &mut Lines, mut sitting: Sitting) -> io::Result<()> {
    let count = sitting.questions.len();
    lines.say([
        &format!("A quiz of {}, with seed {}.", counted(count, "question"), sitting.seed),
        COMMANDS,
    ])?;
    while let Some(question) = sitting.question().cloned() {
        let (number, title) = (sitting.place + 1, &question.exercise().lesson.title);
        lines.say(["", &format!("Question {number} of {count}, from {title}.")])?;
        lines.say(asking(&question))?;
        let Some(change) = reply(lines, &mut sitting, &question)? else { break };
        let warning = (lines.record)(change);
        lines.say(sitting.reply().map(|reply| feedback(&question, reply)).unwrap_or_default())?;
        lines.say(warning)?;
        sitting.go_on();
    }
    lines.say(["", &sitting.summary()])?;
    for score in sitting.scores() {
        let (right, asked) =
            (score.answers.iter().filter(|&&right| right).count(), score.answers.len());
        let review = (right < asked).then(|| format!(" Review {}", score.review.step_title()));
        lines.say([format!(
            "{}: {right} of {asked}.{}",
            sitting.topic(&score),
            review.unwrap_or_default()
        )])?;
    }
    let slips = sitting.slips().into_iter();
    lines.say(slips.map(|(slip, count)| {
        format!("Slip, {}: {} {}", counted(count, "time"), slip.mistake, slip.remedy)
    }))
}

fn asking(question: &Question) -> Vec<String> {
    let exercise = question.as_shown();
    let mut lines = vec![question.ask.text()];
    lines.extend(question.meaning.iter().chain(&question.givens).map(Wording::text));
    let mut names: Vec<_> =
        question.panels.iter().flat_map(Panel::operands).map(|o| o.name).collect();
    names.dedup();
    names.retain(|name| question.cell.as_ref().is_none_or(|cell| cell.name != *name));
    let is_small =
        |name: &_| exercise.sheet.matrix(name).is_ok_and(|m| m.cells.len() <= MOST_CELLS);
    match question.kind {
        Kind::Cell if !names.iter().all(|name| is_small(name)) => {
            lines.extend(question.operands().iter().map(Wording::text))
        }
        Kind::Operands => {}
        _ => lines.extend(names.iter().flat_map(|name| text::value(&exercise, name))),
    }
    if let Some((cell, Ok(matrix))) =
        question.cell.as_ref().map(|c| (c, exercise.sheet.matrix(&c.name)))
    {
        let row = matrix
            .row_labels
            .as_ref()
            .map(|_| format!(" Row {} is \"{}\".", cell.row, matrix.row_label(cell.row)));
        let column = (matrix.column_labels.as_ref()).map(|_| {
            format!(" Column {} is \"{}\".", cell.column, matrix.column_label(cell.column))
        });
        lines.push(format!(
            "{} is {}.{}{}",
            cell.name,
            matrix.shape(),
            row.unwrap_or_default(),
            column.unwrap_or_default()
        ));
    }
    let choices = question.choices.iter().enumerate();
    lines.extend(choices.map(|(place, choice)| format!("{}. {}", place + 1, choice.answer.text())));
    lines.extend(question.typed_cell().map(|_| question.precision()));
    lines
}

/// Asks until the question has its reply. The end of the input, like `q`, gives none.
fn reply(
    lines: &mut Lines,
    sitting: &mut Sitting,
    question: &Question,
) -> io::Result<Option<Change>> {
    let cell = question.typed_cell();
    let prompt = cell.map_or("choice".to_owned(), |cell| question.exercise().sheet.title(cell));
    while let Some(typed) = lines.ask(&lines.theme.spelled(&prompt))? {
        let (change, otherwise) = match (typed.as_str(), cell) {
            ("" | "?" | "help", _) => (None, COMMANDS.to_owned()),
            ("h" | "hint", Some(cell)) => {
                let change = sitting.take_hint();
                let hint =
                    question.hints(cell).into_iter().find(|(level, _)| *level == sitting.hint);
                let last = if sitting.next_hint().is_none() {
                    " (Another h gives up, and shows the working.)"
                } else {
                    ""
                };
                (
                    change,
                    format!(
                        "Hint: {}{last}",
                        hint.map(|(_, words)| words.text()).unwrap_or_default()
                    ),
                )
            }
            (_, Some(_)) => match answer::evaluate(&typed) {
                Ok(number) => (sitting.answer(number), String::new()),
                Err(error) => (None, format!("Not marked: {error}")),
            },
            (_, None) => {
                let choice = typed
                    .trim_end_matches('.')
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| number.checked_sub(1));
                let advice = format!(
                    "Type the number of your choice, from 1 to {}.",
                    question.choices.len()
                );
                (choice.and_then(|choice| sitting.choose(choice)), advice)
            }
        };
        if change.is_some() {
            return Ok(change);
        }
        lines.say([otherwise])?;
    }
    Ok(None)
}

fn feedback(question: &Question, reply: &Reply) -> Vec<String> {
    let exercise = question.exercise();
    let mut lines = Vec::new();
    match reply {
        Reply::GaveUp => {}
        Reply::Number(_, mark) if reply.is_right(question) => lines.push(mark.feedback.clone()),
        Reply::Number(_, mark) => {
            lines.push(format!("Wrong. {}", mark.feedback));
            lines.extend(mark.findings.first().and_then(|finding| {
                let steps = finding.working.as_ref()?.lines.iter();
                let steps: String =
                    steps.map(|line| format!(" {} {}", line.sign(), line.text())).collect();
                Some(format!(
                    "Your likely working: {}{steps}",
                    exercise.sheet.title(&finding.made_in)
                ))
            }));
        }
        Reply::Choice(chosen) => {
            let chosen = &question.choices[*chosen];
            lines.push(format!(
                "{} {}",
                if chosen.is_right { "Right." } else { "Wrong." },
                chosen.why.text()
            ));
            let right = question.choices.iter().find(|choice| choice.is_right && !chosen.is_right);
            lines.extend(right.into_iter().flat_map(|right| {
                [format!("The answer: {}", right.answer.text()), right.why.text()]
            }));
        }
    }
    lines.extend(
        question.typed_cell().into_iter().flat_map(|cell| transcript::working(exercise, cell)),
    );
    lines
}
