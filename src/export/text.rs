//! Lessons as plain text.

use std::collections::HashSet;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::figure;
use crate::lesson::course::Listing;
use crate::lesson::{Exercise, FactKind, Paragraph, Role, Step, Wording};
use crate::sheet::{Cell, Name, Value};
use crate::spelling::printable;
use crate::view::{self, Scene, Size, Theme};

const WIDTH: usize = 78;

pub fn list(out: &mut dyn Write, listings: &[Listing]) -> io::Result<()> {
    let width = listings.iter().map(|listing| listing.id.len()).max().unwrap_or(0);
    for listing in listings {
        writeln!(out, "{:width$}  {} ({})", listing.id, listing.title, listing.terms())?;
        writeln!(out, "{:width$}  {}", "", listing.summary)?;
    }
    Ok(())
}

pub fn show(out: &mut dyn Write, exercise: &Exercise, theme: &Theme) -> io::Result<()> {
    let scene = Scene::new(exercise, theme);
    let mut paragraph = |lines: Vec<String>| {
        let lines = lines.iter().map(|line| theme.spelled(line) + "\n");
        if lines.len() == 0 { Ok(()) } else { writeln!(out, "{}", lines.collect::<String>()) }
    };
    let prose = |wording: &Wording| view::text::prose(&scene, wording, WIDTH, 1).lines();
    paragraph(underlined(&exercise.lesson.title, "="))?;
    let mut printed = HashSet::new();
    for (place, step) in exercise.steps().enumerate() {
        paragraph(underlined(&heading(exercise, place, step), "-"))?;
        if let Some(misfit) = step.misfit(&exercise.sheet) {
            paragraph(prose(&Wording::plain(&misfit)))?;
            continue;
        }
        paragraph(prose(&exercise.wording(&step.text)))?;
        paragraph(formulas(exercise, step))?;
        let table = exercise.table(step);
        match view::whole(&scene, &step.panels, &table, Size::new(WIDTH, 24)).filter(|s| !s.is_cut)
        {
            Some(sketch) => paragraph(sketch.lines())?,
            // What is too large to lay out as on the screen is listed in full, once.
            None => {
                paragraph(view::text::table(&scene, &table, WIDTH).lines())?;
                for name in
                    step.numbers(&exercise.sheet).iter().filter(|name| !printed.contains(*name))
                {
                    paragraph(value(exercise, name))?;
                }
            }
        }
        printed.extend(step.numbers(&exercise.sheet));
        for cell in step.chosen_cells(&exercise.sheet) {
            paragraph(working(exercise, &cell))?;
        }
        paragraph(prose(&closing(exercise, step)))?;
    }
    left_over(exercise, &printed).try_for_each(|name| paragraph(value(exercise, name)))
}

fn underlined(heading: &str, rule: &str) -> Vec<String> {
    vec![heading.to_owned(), rule.repeat(heading.width())]
}

/// `11. B: Term B…`
pub fn heading(exercise: &Exercise, place: usize, step: &Step) -> String {
    format!("{}. [{}] {}", place + 1, step.stage, exercise.wording(&step.title).text())
}

/// `B = q @ Rp.T`, for each matrix that the step fills in.
pub fn formulas(exercise: &Exercise, step: &Step) -> Vec<String> {
    step.fill.iter().filter_map(|name| exercise.sheet.entry(name)?.equation()).collect()
}

/// What to notice, and the notes. A challenge's notice is for one who has met it.
pub fn closing(exercise: &Exercise, step: &Step) -> Wording {
    let mut wording =
        if step.challenge.is_some() { Wording::default() } else { exercise.wording(&step.notice) };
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
    std::iter::once(std::iter::once(name.to_owned()).chain(labels).collect()).chain(rows).collect()
}

/// `scale = 0.50`, for a word or a single number.
pub fn setting(exercise: &Exercise, name: &Name) -> Option<String> {
    match exercise.sheet.value(name).ok()? {
        Value::Word(word) => Some(format!("{name} = {}", printable(word))),
        Value::Matrix(matrix) if matrix.is_scalar() => {
            Some(format!("{name} = {}", exercise.figure(&Cell::new(name.clone(), 0, 0))?))
        }
        Value::Matrix(_) => None,
    }
}

/// A value in full, however large.
pub fn value(exercise: &Exercise, name: &Name) -> Vec<String> {
    if let Some(setting) = setting(exercise, name) {
        return vec![setting];
    }
    let rows = figures(exercise, name);
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let line = |row: &Vec<String>| {
        let mut line = row[0].clone() + &" ".repeat(widths[0] - row[0].width());
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            line.extend(std::iter::repeat_n(' ', width + 2 - cell.width()));
            line.push_str(cell);
        }
        line
    };
    rows.iter().map(line).collect()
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

pub fn explain(
    out: &mut dyn Write,
    exercise: &Exercise,
    cell: &Cell,
    theme: &Theme,
) -> io::Result<()> {
    let mut lines =
        Vec::from_iter(exercise.sheet.entry(&cell.name).and_then(|entry| entry.equation()));
    lines.extend(lines.first().map(|_| String::new()));
    lines.extend(working(exercise, cell));
    lines.push(String::new());
    for (heading, fact) in neighbours(exercise, cell) {
        let lead = vec![theme.plain(format!("{heading:9}"))];
        lines.extend(view::text::hanging(lead, [theme.plain(fact)], WIDTH).lines());
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", theme.spelled(line)))
}
