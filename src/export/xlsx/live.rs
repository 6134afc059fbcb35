//! The whole lesson in formulas: change an input, and all that follows from it changes.

use std::collections::HashSet;

use super::formula::{Layout, Translator};
use super::tab::{Content, Highlight, Look, workbook};
use super::writer::Writer;
use crate::export::ink::Rgb;
use crate::export::problem::Problem;
use crate::export::worksheet::{Worksheet, check_size, role};
use crate::lesson::Role;
use crate::sheet::{Entry, Formula, Name, Value};

/// The longest formula that Excel takes.
const MAX_FORMULA: usize = 8192;

pub fn live(problem: &Problem) -> anyhow::Result<Vec<u8>> {
    let worksheet = &problem.worksheet;
    let (exercise, sheet) = (&worksheet.exercise, worksheet.sheet());
    let mut shown: Vec<Name> = exercise.steps().flat_map(|step| step.numbers(sheet)).collect();
    let declared = exercise.lesson.values.iter().filter(|about| about.role != Role::Extra);
    shown.extend(declared.filter(|_| exercise.is_whole()).map(|about| about.name.clone()));
    shown.retain(|name| sheet.value(name).is_ok());
    let wanted = sheet.sources(&shown);
    check_size(sheet, wanted.iter())?;

    let subtitle = problem.subtitle("Live formulas");
    let mut writers =
        ["Lesson", "Demonstrations"].map(|name| Writer::new(exercise, name, &subtitle));
    writers[0].remark("Change a boxed number, and everything after it follows. Select any other cell to see its formula.");
    let mut layout = Layout::new();

    for entry in sheet.entries().filter(|entry| wanted.contains(entry.name())) {
        let tab = usize::from(role(exercise, entry.name()) == Role::Extra);
        let writer = &mut writers[tab];
        writer.heading(entry.name(), entry.work(0, 0).is_some());
        match &entry.value {
            Ok(Value::Matrix(matrix)) => {
                let corner = writer.labels(matrix);
                layout.insert(entry.name().clone(), (writer.tab.name, corner));
                fill(writer, worksheet, entry, &layout);
            }
            Ok(Value::Word(word)) => {
                writer.word(word);
                writer.remark("Formulas cannot read this. To change it, export again.");
            }
            Err(_) => {}
        }
    }
    let has_demonstrations = wanted.iter().any(|name| role(exercise, name) == Role::Extra);
    Ok(workbook(&writers.map(|writer| writer.tab)[..1 + usize::from(has_demonstrations)])?)
}

/// Writes a matrix's cells, and says what they do not follow.
fn fill(writer: &mut Writer, worksheet: &Worksheet, entry: &Entry, layout: &Layout) {
    let (name, Some(matrix)) = (entry.name(), entry.matrix()) else { return };
    let (colour, corner) = (Rgb::of_value(writer.exercise, name), layout[name].1);
    let mut translator = Translator::new(layout, writer.tab.name);
    let mut is_too_long = false;
    for ((row, column), &value) in matrix.cells.indexed_iter() {
        // An input with nothing behind it, such as a made-up embedding, is there to be changed.
        let work =
            entry.work(row, column).filter(|work| !entry.is_input() || !work.operands().is_empty());
        let mut formula = work.map(|work| translator.formula(&work));
        is_too_long |= formula.take_if(|formula| formula.len() > MAX_FORMULA).is_some();
        let (content, look) = match formula {
            Some(formula) => {
                // Whole numbers may not stay whole, so they are not held to no decimals.
                let decimals = Some(worksheet.decimals(name)).filter(|&decimals| decimals > 0);
                (
                    Content::Formula(formula, value),
                    Look { decimals, fill: Some(colour.tint(0.1)), ..Look::plain(colour) },
                )
            }
            None => (Content::Number(value), Look { is_field: true, ..Look::strong(colour) }),
        };
        writer.tab.put(corner.moved(row, column), content, look);
    }
    if matrix.cells.iter().any(|cell| cell.is_infinite()) {
        let last = corner.moved(matrix.rows() - 1, matrix.columns() - 1);
        writer.tab.highlights.push(([corner, last], format!("{corner}<-1E+80"), Highlight::Masked));
    }
    let mut read = HashSet::new();
    entry.worked_formula().inspect(|formula| numbers_read(formula, &mut read));
    let mut fixed: Vec<&str> = (read.iter())
        .filter(|name| layout.contains_key(*name) && !translator.mentioned.contains(*name))
        .map(|name| &**name)
        .collect();
    fixed.sort();
    if is_too_long {
        writer.remark(
            "These formulas would be too long for a spreadsheet, so the numbers are fixed.",
        );
    } else if !fixed.is_empty() && entry.work(0, 0).is_some() {
        writer.remark(&format!("This does not follow changes to {}.", fixed.join(" or ")));
    }
}

/// Collects the values whose numbers a formula uses, and not only their shapes or labels.
fn numbers_read(formula: &Formula, names: &mut HashSet<Name>) {
    match formula {
        Formula::Name(name) => _ = names.insert(name.clone()),
        Formula::Call(function, arguments) if function.reads_numbers => {
            arguments.iter().for_each(|argument| numbers_read(argument, names));
        }
        _ => {}
    }
}
