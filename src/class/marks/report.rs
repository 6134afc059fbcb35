//! A marked class, for an instructor, a spreadsheet or a program.

use std::cmp::Reverse;

use serde_json::{Value as Json, json};
use unicode_width::UnicodeWidthStr;

use super::{Class, Outcome, Student};
use crate::export::csv;
use crate::figure::fixed;
use crate::marking::{Mark, Slip, Verdict};
use crate::spelling::{counted, printable};

impl Outcome {
    fn word(&self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Unreadable(_) => "unreadable",
            Self::Marked(Mark { verdict: Verdict::Right, .. }) => "right",
            Self::Marked(Mark { verdict: Verdict::FollowThrough, .. }) => "follow-through",
            Self::Marked(Mark { verdict: Verdict::Wrong, .. }) => "wrong",
        }
    }

    /// The likeliest slip, unless it may fit by chance.
    fn slip(&self) -> Option<&Slip> {
        let Self::Marked(mark) = self else { return None };
        mark.proved()
    }
}

impl Student {
    pub(super) fn marked(&self) -> &[Outcome] {
        self.outcomes.as_deref().unwrap_or_default()
    }

    fn score(&self) -> Option<usize> {
        self.outcomes.is_ok().then(|| self.count("right") + self.count("follow-through"))
    }

    fn count(&self, word: &str) -> usize {
        self.marked().iter().filter(|outcome| outcome.word() == word).count()
    }

    /// Each slip once, with the index of the first cell that shows it.
    fn slips(&self) -> Vec<(usize, &Slip)> {
        let mut slips: Vec<(usize, &Slip)> = Vec::new();
        for (index, outcome) in self.marked().iter().enumerate() {
            let is_new = |slip: &&Slip| slips.iter().all(|(_, known)| known.id != slip.id);
            slips.extend(outcome.slip().filter(is_new).map(|slip| (index, slip)));
        }
        slips
    }

    fn slip_ids(&self) -> Vec<&str> {
        self.slips().iter().map(|(_, slip)| slip.id.as_str()).collect()
    }

    /// One line: what was not right, and the first slips behind it.
    fn feedback(&self, cells: &[String]) -> String {
        const MOST_NAMED: usize = 3;
        if let Err(why) = &self.outcomes {
            return format!("Not marked: {why}.");
        }
        let listed = |word: &str, heading: &str| {
            let pairs = cells.iter().zip(self.marked()).filter(|(_, own)| own.word() == word);
            let named: Vec<&str> = pairs.map(|(cell, _)| cell.as_str()).collect();
            match named.len() {
                0 => None,
                1..=MOST_NAMED => Some(format!("{heading}: {}.", named.join(", "))),
                count => {
                    Some(format!("{heading}: {} and {} more.", named[..2].join(", "), count - 2))
                }
            }
        };
        let advice = |&(index, slip): &(usize, &Slip)| {
            format!("In {}: {} {}", cells[index], slip.mistake, slip.remedy)
        };
        let mut sentences = Vec::from_iter(listed("wrong", "Wrong"));
        sentences.extend(self.slips().iter().take(2).map(advice));
        sentences.extend(listed("follow-through", "Right method after an earlier error"));
        sentences.extend(listed("unreadable", "Unreadable"));
        sentences.extend(listed("blank", "Blank"));
        if sentences.is_empty() { "All right.".to_owned() } else { sentences.join(" ") }
    }
}

impl Class {
    /// Each slip with the number of students who made it, commonest first.
    fn slips(&self) -> Vec<(&Slip, usize)> {
        let mut counts: Vec<(&Slip, usize)> = Vec::new();
        for (_, slip) in self.students.iter().flat_map(Student::slips) {
            match counts.iter_mut().find(|(known, _)| known.id == slip.id) {
                Some((_, count)) => *count += 1,
                None => counts.push((slip, 1)),
            }
        }
        counts.sort_by_key(|&(slip, count)| (Reverse(count), &slip.id));
        counts
    }

    /// Whether most answers are wrong for no known reason, as they are against other numbers.
    fn seems_mismatched(&self) -> bool {
        let total = |word| self.students.iter().map(|student| student.count(word)).sum::<usize>();
        let outcomes = self.students.iter().flat_map(Student::marked);
        let explained = outcomes.filter(|outcome| outcome.slip().is_some()).count();
        let unexplained = total("wrong") - explained;
        total("wrong") >= 10 && unexplained > total("right")
    }
}

/// A line for each student, and then the summary.
pub fn text(class: &Class) -> String {
    const WIDEST_NAME: usize = 32;
    let names: Vec<String> =
        class.students.iter().map(|student| printable(&student.name)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0).min(WIDEST_NAME);
    let total = class.cells.len().to_string();
    let mut text = String::new();
    for (student, name) in class.students.iter().zip(&names) {
        let (gap, digits) = (" ".repeat(width.saturating_sub(name.width())), total.len());
        let score = student.score().map_or("-".to_owned(), |score| score.to_string());
        let feedback = printable(&student.feedback(&class.cells));
        text += &format!("{name}{gap}  {score:>digits$}/{total}  {feedback}\n");
    }
    text + "\n" + &summary(class)
}

/// How the class did, the slips that it made most, and what could not be read.
pub fn summary(class: &Class) -> String {
    let scores: Vec<usize> = class.students.iter().filter_map(Student::score).collect();
    let mut lines =
        vec![format!("Marked {} of {}", scores.len(), counted(class.students.len(), "student"))];
    if !scores.is_empty() {
        let mean = scores.iter().sum::<usize>() as f64 / scores.len() as f64;
        lines[0] += &format!(", with a mean of {} out of {}", fixed(mean, 1), class.cells.len());
    }
    lines[0].push('.');
    if let Some(numbers) = &class.shared_numbers {
        lines.push(format!(
            "No column headed variant is filled in, so all were marked on {numbers}."
        ));
    }
    if class.seems_mismatched() {
        lines.push(
            "Most answers are wrong. Check that the options are those of the export, with --answers for an exam."
                .to_owned(),
        );
    }
    let slips = class.slips();
    if !slips.is_empty() {
        lines.extend([String::new(), "Slips, by the number of students who made them:".to_owned()]);
        let width = slips.iter().map(|(slip, _)| slip.id.len()).max().unwrap_or(0);
        for (slip, count) in slips {
            lines.push(format!("{count:5}  {:width$}  {}", slip.id, slip.mistake));
        }
    }
    if !class.problems.is_empty() {
        lines.extend([String::new(), "To look at:".to_owned()]);
        lines.extend(class.problems.iter().map(|problem| format!("  {problem}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn table(class: &Class) -> String {
    let headings = ["name", "variant", "mark", "out of", "feedback", "slips"].map(str::to_owned);
    let row = |student: &Student| {
        let first = [
            student.name.clone(),
            student.variant.clone(),
            student.score().map(|score| score.to_string()).unwrap_or_default(),
            class.cells.len().to_string(),
            student.feedback(&class.cells),
            student.slip_ids().join(" "),
        ];
        let word = |index| student.marked().get(index).map_or("", Outcome::word).to_owned();
        csv::row(first.into_iter().chain((0..class.cells.len()).map(word)))
    };
    csv::row(headings.into_iter().chain(class.cells.clone()))
        + &class.students.iter().map(row).collect::<String>()
}

pub fn json(class: &Class) -> Json {
    let student = |student: &Student| {
        let cells =
            class.cells.iter().cloned().zip(student.marked().iter().map(|o| json!(o.word())));
        json!({
            "name": student.name,
            "variant": student.variant,
            "mark": student.score(),
            "feedback": student.feedback(&class.cells),
            "slips": student.slip_ids(),
            "cells": cells.collect::<serde_json::Map<_, _>>(),
        })
    };
    let slip = |(slip, count): (&Slip, usize)| json!({"id": slip.id, "students": count, "mistake": slip.mistake});
    json!({
        "out_of": class.cells.len(),
        "students": class.students.iter().map(student).collect::<Json>(),
        "slips": class.slips().into_iter().map(slip).collect::<Json>(),
        "problems": class.problems,
    })
}
