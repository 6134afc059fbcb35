//! A worksheet whose blanks mark themselves, against a hidden tab of the accepted values.

use anyhow::Result;
use rust_xlsxwriter::{Format, Formula, ProtectionOptions};

use super::tab::{Place, Tab, at_right, field, finite, number, plain, with_decimals, workbook};
use crate::export::accepted::Accepted;
use crate::export::document;
use crate::export::glossary::Glossary;
use crate::export::ink::Rgb;
use crate::export::problem::Problem;
use crate::sheet::{Cell, Matrix, Name, Value};

const RIGHT: &str = "\"✓\"";
const WRONG: &str = "\"✗\"";

/// For an exam nothing is marked, and the workbook holds no answers.
pub fn blanks(problem: &Problem) -> Result<Vec<u8>> {
    let worksheet = &problem.worksheet;
    let (exercise, sheet) = (&worksheet.exercise, worksheet.sheet());
    let mut tab = Tab::titled("Worksheet", exercise, &problem.subtitle("Worksheet"))?;
    tab.remark(&document::instructions(worksheet))?;
    if worksheet.has_masked_answer() {
        tab.remark("For a cell that is -∞, type the word masked.")?;
    }
    let new_key =
        || Key { accepted: Accepted::new(worksheet), tab: Tab::new("Key"), last_column: 0 };
    let mut key = problem.check.is_some().then(new_key);
    let score = Place::new(tab.row, 0);
    tab.row += 1;

    let matrices = worksheet.without_telling_labels();
    let matrix = |name: &Name| matrices.iter().find(|(other, _)| other == name).map(|(_, m)| m);
    for name in &worksheet.given {
        tab.heading(exercise, name, false)?;
        if let Some(matrix) = matrix(name) {
            given(&mut tab, matrix, Rgb::of_value(exercise, name), worksheet.decimals(name))?;
        } else if let Ok(Value::Word(word)) = sheet.value(name) {
            tab.word(word)?;
        }
    }
    let mut glossary = Glossary::default();
    for task in &worksheet.tasks {
        for (name, matrix) in task.names().filter_map(|name| Some((name, matrix(name)?))) {
            tab.heading(exercise, name, true)?;
            if let Some(entry) = sheet.entry(name).filter(|entry| entry.formula().is_some()) {
                tab.remark(&glossary.explain(sheet, entry).join(" ").replace('`', ""))?;
            }
            let is_marked = *name == task.name;
            if !is_marked {
                tab.remark("This earns no marks.")?;
            } else if let Some(rule) = worksheet.example(task) {
                tab.remark(&format!("For example, {rule}."))?;
            }
            let corner = tab.labels(matrix)?;
            let format = field(at_right(Rgb::of_value(exercise, name)));
            for cell in sheet.cells(name) {
                tab.put(corner.moved(cell.row, cell.column), "", &format)?;
            }
            if let Some(key) = key.as_mut().filter(|_| is_marked) {
                key.mark(&mut tab, name, corner, matrix)?;
            }
        }
    }
    let Some(mut key) = key else { return workbook([tab]) };
    let everything = format!("{}:{}", score.moved(1, 0), Place::new(tab.row, key.last_column));
    let count = format!("COUNTIF({everything},{RIGHT})&\" of {} right\"", key.tab.row);
    tab.put(score, Formula::new(count), &plain(Rgb::BLACK).set_bold().set_font_size(12))?;
    // The accepted values belong to these numbers, so only the blanks can be changed.
    tab.sheet.protect_with_options(&ProtectionOptions {
        format_columns: true,
        edit_objects: true,
        edit_scenarios: true,
        ..Default::default()
    });
    key.tab.sheet.set_very_hidden(true);
    workbook([tab, key.tab])
}

fn given(tab: &mut Tab, matrix: &Matrix, colour: Rgb, decimals: usize) -> Result<()> {
    let corner = tab.labels(matrix)?;
    let format = with_decimals(at_right(colour), decimals).set_background_color(colour.tint(0.1));
    for ((row, column), &value) in matrix.cells.indexed_iter() {
        match value.is_finite() {
            true => tab.put(corner.moved(row, column), finite(value), &format)?,
            false => tab.put(corner.moved(row, column), "-∞", &format)?,
        }
    }
    Ok(())
}

/// The hidden tab, with a row of accepted values for each blank.
struct Key {
    accepted: Accepted,
    tab: Tab,
    /// Of the ticks and crosses.
    last_column: usize,
}

impl Key {
    /// Puts a tick or a cross for each blank in a block beside the matrix, and colours the blank.
    fn mark(&mut self, tab: &mut Tab, name: &Name, corner: Place, matrix: &Matrix) -> Result<()> {
        let (rows, columns) = matrix.cells.dim();
        let beside = corner.moved(0, columns);
        for (row, column) in ndarray::indices((rows, columns)) {
            let cell = Cell::new(name.clone(), row, column);
            let formula = self.formula(&cell, corner.moved(row, column))?;
            tab.put(beside.moved(row, column), formula, &at_right(Rgb::GREY))?;
        }
        let range = [corner, corner.moved(rows - 1, columns - 1)];
        for (sign, colour) in [(RIGHT, 0xCDEFD6), (WRONG, 0xFBD5D5)] {
            let format = Format::new().set_background_color(colour);
            tab.highlight(range, &format!("{beside}={sign}"), format)?;
        }
        self.last_column = self.last_column.max(beside.column + columns);
        Ok(())
    }

    /// It has one form for every cell, masked or not, so that reading it tells nothing.
    fn formula(&mut self, cell: &Cell, blank: Place) -> Result<Formula> {
        let (first, values) = (Place::new(self.tab.row, 0), self.accepted.values(cell));
        for (column, &value) in values.iter().enumerate() {
            self.tab.put(first.moved(0, column), finite(value), &plain(Rgb::BLACK))?;
        }
        self.tab.row += 1;
        let key = format!("Key!{first}:{}", first.moved(0, values.len() - 1));
        let tolerance = number(self.accepted.tolerance() * (1.0 + 1e-9));
        let mut is_near = format!("SUMPRODUCT(--(ABS({key}-{blank})<={tolerance}))>0");
        if self.accepted.floor(cell) == 0.0 {
            is_near = format!("AND({is_near},{blank}>=0)");
        }
        let is_masked = format!(
            "AND(Key!{first}<-1E+80,OR(LOWER({blank})=\"masked\",{blank}=\"-inf\",{blank}=\"-∞\"))"
        );
        Ok(Formula::new(format!(
            "IF(ISBLANK({blank}),\"\",IF(IFERROR(IF(ISNUMBER({blank}),{is_near},{is_masked}),FALSE),{RIGHT},{WRONG}))"
        )))
    }
}
