//! A quiz as lines of text.

use std::io;

use super::lines::Lines;
use super::{text, together};
use crate::lesson::Wording;
use crate::progress::Change;
use crate::quiz::{Help, Kind, Purpose, Question, Reply, Response, Sitting};
use crate::spelling::counted;
use crate::view::transcript;

const COMMANDS: &str = "Type your answer, or the number of your choice. h: a hint. q: quit.";
const EXAM_COMMANDS: &str =
    "Type your answer, or the number of your choice. s: skip. q: quit. Marks come at the end.";
const WHY: &str = "To find the mistake together, type why at the next prompt. An answer that ends \
                   in ? does so at once, if it is wrong.";
/// Of a larger matrix, only the numbers that are needed are read out.
const MOST_CELLS: usize = 64;

pub fn quiz(lines: &mut Lines, mut sitting: Sitting) -> io::Result<()> {
    let count = sitting.questions.len();
    let noun = match sitting.purpose {
        Purpose::Practice => "A quiz",
        Purpose::Exam => "An exam",
        Purpose::Review => "A review",
    };
    lines.say([
        &format!("{noun} of {}, with seed {}.", counted(count, "question"), sitting.seed),
        commands(&sitting),
    ])?;
    while let Some(question) = sitting.question().cloned() {
        let (number, title) = (sitting.place + 1, &question.exercise().lesson.title);
        lines.say(["", &format!("Question {number} of {count}, from {title}.")])?;
        lines.say(asking(&question))?;
        let Some((change, asks_why)) = reply(lines, &mut sitting, &question)? else { break };
        let warning = (lines.record)(change);
        if let Some(reply) = sitting.reply().filter(|_| !sitting.is_exam()) {
            lines.say(feedback(&question, reply))?;
        }
        lines.say(warning)?;
        let mut stays = true;
        match together::latest(&sitting) {
            Some(search) if asks_why => stays = together::retrace(lines, search)?,
            Some(_) if number < count => lines.say([WHY])?,
            _ => {}
        }
        sitting.go_on();
        if !stays {
            break;
        }
    }
    results(lines, &sitting)
}

fn commands(sitting: &Sitting) -> &'static str {
    if sitting.is_exam() { EXAM_COMMANDS } else { COMMANDS }
}

fn results(lines: &mut Lines, sitting: &Sitting) -> io::Result<()> {
    if sitting.is_exam() {
        for (place, (question, reply)) in sitting.questions.iter().zip(&sitting.replies).enumerate()
        {
            lines.say(["", &format!("Question {}: {}", place + 1, question.ask.text())])?;
            lines.say(matches!(reply, Reply::GaveUp).then_some("Skipped."))?;
            lines.say(feedback(question, reply))?;
        }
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
    for (place, note) in question.meaning.iter().chain(&question.givens).enumerate() {
        let number = (question.kind == Kind::Order).then(|| format!("{}. ", place + 1));
        lines.push(number.unwrap_or_default() + &note.text());
    }
    let mut names = question.shown();
    names.retain(|name| question.cell.as_ref().is_none_or(|cell| cell.name != *name));
    let is_small =
        |name: &_| exercise.sheet.matrix(name).is_ok_and(|m| m.cells.len() <= MOST_CELLS);
    let operands = question.operands();
    let may_list = question.help != Help::None && !operands.is_empty();
    match question.kind {
        Kind::Cell if may_list && !names.iter().all(|name| is_small(name)) => {
            lines.extend(operands.iter().map(Wording::text))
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
            exercise.sheet.shown(&cell.name),
            matrix.shape(),
            row.unwrap_or_default(),
            column.unwrap_or_default()
        ));
    }
    if let Some(cell) = &question.example {
        lines.push("An example:".to_owned());
        lines.extend(transcript::working(&exercise, cell));
    }
    let choices = question.choices().iter().enumerate();
    lines.extend(choices.map(|(place, choice)| format!("{}. {}", place + 1, choice.answer.text())));
    lines.extend(question.choices().is_empty().then(|| question.instructions()));
    lines
}

/// Asks until the question has its reply. The end of the input, like `q`, gives none.
/// With the change comes whether the learner asked to retrace a wrong answer.
fn reply(
    lines: &mut Lines,
    sitting: &mut Sitting,
    question: &Question,
) -> io::Result<Option<(Change, bool)>> {
    let is_typed = question.choices().is_empty();
    while let Some(typed) = lines.ask(&lines.theme.spelled(&question.prompt()))? {
        let asks_why = question.typed_cell().is_some() && typed.ends_with('?');
        let response = match (typed.as_str(), sitting.is_exam()) {
            ("" | "?" | "help", _) | ("h" | "hint", true) => {
                lines.say([commands(sitting)])?;
                continue;
            }
            ("why", false) => {
                let Some(search) = together::latest(sitting) else {
                    lines.say(["There is no wrong number to retrace."])?;
                    continue;
                };
                if !together::retrace(lines, search)? {
                    break;
                }
                lines.say(["".to_owned(), format!("Back to: {}", question.ask.text())])?;
                continue;
            }
            _ if asks_why => Response::Typed(typed.trim_end_matches('?').to_owned()),
            ("s" | "skip", true) => Response::GaveUp,
            ("h" | "hint", false) if is_typed => match take_hint(sitting, question) {
                Some(hint) => {
                    lines.say([hint])?;
                    continue;
                }
                None => Response::GaveUp,
            },
            _ => match typed.trim_end_matches('.').parse::<usize>() {
                Ok(number @ 1..) if !is_typed => Response::Chose(number - 1),
                _ => Response::Typed(typed),
            },
        };
        match sitting.respond(response) {
            Ok(change) => return Ok(Some((change, asks_why))),
            Err(refusal) if is_typed => lines.say([format!("Not marked: {refusal}")])?,
            Err(advice) => lines.say([advice])?,
        }
    }
    Ok(None)
}

fn take_hint(sitting: &mut Sitting, question: &Question) -> Option<String> {
    sitting.hint = sitting.next_hint()?;
    let (_, words) = question.hints().into_iter().find(|(level, _)| *level == sitting.hint)?;
    let is_last = sitting.next_hint().is_none();
    let warning = if is_last { " (Another h gives up, and shows the answer.)" } else { "" };
    Some(format!("Hint: {}{warning}", words.text()))
}

fn feedback(question: &Question, reply: &Reply) -> Vec<String> {
    let exercise = question.exercise();
    let mut lines = Vec::new();
    match reply {
        Reply::GaveUp | Reply::Other(_) => {}
        Reply::Number(_, mark) if reply.is_right() => lines.push(mark.feedback.clone()),
        Reply::Number(_, mark) => {
            lines.push(format!("Wrong. {}", mark.feedback));
            lines.extend(mark.findings.first().and_then(|finding| {
                let steps = finding.working.as_ref()?.lines.iter();
                let steps: String =
                    steps.map(|line| format!(" {} {}", line.sign(), line.text())).collect();
                Some(format!(
                    "{}: {}{steps}",
                    if finding.is_certain { "Your likely working" } else { "That would give" },
                    exercise.sheet.title(&finding.made_in)
                ))
            }));
        }
    }
    let (given, solution) = question.explanation(reply.choice());
    if let Some(given) = given {
        let verdict = if given.is_right { "Right." } else { "Wrong." };
        lines.push(format!("{verdict} {}", given.why.text()).trim_end().to_owned());
    }
    if let Some(solution) = solution {
        lines.extend([format!("The answer: {}", solution.answer.text()), solution.why.text()]);
    }
    lines.extend(question.milestones().iter().map(Wording::text));
    lines.extend(
        question.typed_cell().into_iter().flat_map(|cell| transcript::working(exercise, cell)),
    );
    lines
}
