//! The lecturer's script: what to say, ask and expect at each step.

use super::guides;
use super::head::Head;
use super::parts::{Block, Document, Kind, Section, Working, solution};
use crate::export::ink::{self, Ink};
use crate::export::problem::Problem;
use crate::lesson::{Exercise, Script, Step};
use crate::view::transcript;

pub fn notes(problem: &Problem) -> Document {
    let exercise = &problem.worksheet.exercise;
    let section =
        |(place, step)| Section::of_step(exercise, place, step, blocks(exercise, place, step));
    Document {
        kind: Kind::Notes,
        head: Head::new(problem, "Lecturer's notes"),
        introduction: vec![vec![Ink::plain(&exercise.lesson.summary)]],
        sections: exercise.steps().enumerate().map(section).collect(),
    }
}

fn blocks(exercise: &Exercise, place: usize, step: &Step) -> Vec<Block> {
    let sheet = &exercise.sheet;
    if let Some(misfit) = step.misfit(sheet) {
        return vec![Block::Remark(vec![Ink::plain(misfit)])];
    }
    let line = |prose| ink::line(exercise, &exercise.wording(prose));
    let Script { say, ask, expect } = &step.script;
    // A lesson with no script has its text to speak from.
    let say = if say.is_empty() { &step.text } else { say };
    let lead = ink::line(exercise, &transcript::lead(exercise, place));
    let mut cues = vec![("Open", lead), ("Point", line(&step.point)), ("Say", line(say))];
    if let Some(guess) = exercise.guess(step) {
        cues.push(("Predict", ink::line(exercise, &transcript::question(&guess))));
        cues.push(("Answer", ink::line(exercise, &transcript::answer(&guess))));
    }
    cues.extend([("Ask", line(ask)), ("Expect", line(expect))]);
    let chosen = step.chosen_cells(sheet).into_iter();
    for working in chosen.filter_map(|cell| Working::new(exercise, cell, true)) {
        let mut line = vec![working.title];
        for (sign, figures) in working.lines {
            line.push(Ink::plain(format!(" {sign} ")));
            line.extend(figures);
        }
        cues.push(("Work", line));
    }
    cues.extend(solution(exercise, step).map(|line| ("Try", line)));
    cues.extend(
        transcript::terms(exercise, step).iter().map(|term| ("Term", ink::line(exercise, term))),
    );
    cues.retain(|(_, line)| !line.is_empty());
    let mut blocks = guides::new_diagrams(exercise, place);
    blocks.extend(guides::equation_at(exercise, step));
    blocks.extend(cues.into_iter().map(|(cue, line)| Block::Cue(cue, line)));
    blocks
}
