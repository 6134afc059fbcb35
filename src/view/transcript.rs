//! The parts of a lesson as words and figures with no layout, for text and for exports.

use std::collections::HashSet;

use unicode_width::UnicodeWidthStr;

use crate::figure;
use crate::lesson::{Colour, Exercise, FactKind, Paragraph, Role, Step, Wording};
use crate::maths;
use crate::sheet::{Cell, Name, Value};
use crate::spelling::printable;

/// `11. B: Term B…`
pub fn heading(exercise: &Exercise, place: usize, step: &Step) -> String {
    format!("{}. [{}] {}", place + 1, step.stage, exercise.printed(&step.title).text())
}

/// `B = q @ Rp.T`, for each matrix that the step fills in.
pub fn formulas(exercise: &Exercise, step: &Step) -> Vec<String> {
    step.fill.iter().filter_map(|name| exercise.sheet.entry(name)?.equation()).collect()
}

/// The pieces of a formula or a rule. The name of a value has its colour.
pub fn tokens<'a>(exercise: &Exercise, code: &'a str) -> Vec<(&'a str, Option<Colour>)> {
    let mut coloured = Vec::new();
    let mut tokens = maths::tokens(code).peekable();
    while let Some(token) = tokens.next() {
        let is_function = tokens.peek().is_some_and(|next| next.starts_with('('));
        coloured.push((token, exercise.lesson.colour(token).filter(|_| !is_function)));
    }
    coloured
}

/// What to notice, and the notes. A challenge's notice is for one who has met it.
pub fn closing(exercise: &Exercise, step: &Step) -> Wording {
    let mut wording =
        if step.challenge.is_some() { Wording::default() } else { exercise.printed(&step.notice) };
    wording.paragraphs.extend(exercise.notes(step).iter().map(|note| Paragraph::plain(note)));
    wording
}

/// The inputs and results that no step has shown, when all the steps were asked for.
pub fn left_over<'a>(
    exercise: &'a Exercise,
    shown: &'a HashSet<Name>,
) -> impl Iterator<Item = &'a Name> {
    let declared = exercise.lesson.values.iter().filter(|about| about.role != Role::Extra);
    declared.map(|about| &about.name).filter(|name| exercise.is_whole() && !shown.contains(*name))
}

/// A matrix as figures under its column labels, each row after its label.
pub fn figures(exercise: &Exercise, name: &str) -> Vec<Vec<String>> {
    let Ok(matrix) = exercise.sheet.matrix(name) else { return Vec::new() };
    let decimals = matrix.decimals(exercise.digits);
    let labels = (0..matrix.columns()).map(|column| printable(&matrix.column_label(column)));
    let rows = matrix.cells.rows().into_iter().enumerate().map(|(row, cells)| {
        let figures = cells.into_iter().map(|&cell| figure::fixed(cell, decimals));
        std::iter::once(printable(&matrix.row_label(row))).chain(figures).collect()
    });
    std::iter::once(std::iter::once(exercise.sheet.shown(name).to_owned()).chain(labels).collect())
        .chain(rows)
        .collect()
}

/// `scale = 0.50`, for a word or a single number.
pub fn setting(exercise: &Exercise, name: &Name) -> Option<String> {
    let shown = exercise.sheet.shown(name);
    match exercise.sheet.value(name).ok()? {
        Value::Word(word) => Some(format!("{shown} = {}", printable(word))),
        Value::Matrix(matrix) if matrix.is_scalar() => {
            Some(format!("{shown} = {}", exercise.figure(&Cell::new(name.clone(), 0, 0))?))
        }
        Value::Matrix(_) => None,
    }
}

/// A cell's rule and its lines of arithmetic, or where it comes from.
pub fn working(exercise: &Exercise, cell: &Cell) -> Vec<String> {
    let title = exercise.sheet.title(cell);
    let Some(arithmetic) = exercise.sheet.arithmetic(cell, exercise.digits) else {
        let figure = exercise.figure(cell).unwrap_or_default();
        return vec![format!("{title} = {figure} ({})", exercise.origin(cell))];
    };
    let indent = " ".repeat(title.width());
    let lines =
        arithmetic.lines.iter().map(|line| format!("{indent} {} {}", line.sign(), line.text()));
    let mut lines: Vec<String> = lines.collect();
    match arithmetic.rule.parse::<f64>() {
        Ok(_) => lines[0].replace_range(..indent.len(), &title),
        Err(_) => lines.insert(0, printable(&format!("{title} = {}", arithmetic.rule))),
    }
    lines
}

/// Where a cell's operands come from and which cells use it, as headings and their facts.
pub fn neighbours(exercise: &Exercise, cell: &Cell) -> Vec<(&'static str, String)> {
    const MOST_LISTED: usize = 16;
    let sheet = &exercise.sheet;
    let listed = |cells: Vec<Cell>| {
        let mut titles: Vec<String> =
            cells.iter().take(MOST_LISTED).map(|cell| sheet.title(cell)).collect();
        titles.extend((cells.len() > MOST_LISTED).then(|| "…".to_owned()));
        titles.join(" ")
    };
    let meaning = exercise.meaning(&cell.name).map(|text| (FactKind::Meaning.heading(), text));
    let operands = sheet.operands(cell);
    let lists = [("from", listed(operands)), ("used by", listed(exercise.users(cell).cells))];
    meaning.into_iter().chain(lists).filter(|(_, fact)| !fact.is_empty()).collect()
}
