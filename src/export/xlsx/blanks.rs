//! A worksheet whose blanks mark themselves, against a hidden tab of the accepted values.

use super::tab::{Content, Highlight, Look, Place, Tab, number, workbook};
use super::writer::Writer;
use crate::export::accepted::Accepted;
use crate::export::document;
use crate::export::glossary::Glossary;
use crate::export::ink::Rgb;
use crate::export::problem::Problem;
use crate::sheet::{Cell, Matrix, Name, Value};

const RIGHT: &str = "\"✓\"";
const WRONG: &str = "\"✗\"";

/// For an exam nothing is marked, and the workbook holds no answers.
pub fn blanks(problem: &Problem) -> anyhow::Result<Vec<u8>> {
    let worksheet = &problem.worksheet;
    let (exercise, sheet) = (&worksheet.exercise, worksheet.sheet());
    let mut writer = Writer::new(exercise, "Worksheet", &problem.subtitle("Worksheet"));
    writer.remark(&document::instructions(worksheet));
    if worksheet.cells().any(|cell| sheet.number(&cell) == Some(f64::NEG_INFINITY)) {
        writer.remark("For a cell that is -∞, type the word masked.");
    }
    let mut key = problem.check.as_ref().map(|_| Key::new(Accepted::new(worksheet)));
    let score = Place::new(writer.row, 0);
    writer.row += 1;

    let matrices = worksheet.without_telling_labels();
    let matrix = |name: &Name| matrices.iter().find(|(other, _)| other == name).map(|(_, m)| m);
    for name in &worksheet.given {
        writer.heading(name, false);
        match (matrix(name), sheet.value(name)) {
            (Some(matrix), _) => given(&mut writer, name, matrix, worksheet.decimals(name)),
            (_, Ok(Value::Word(word))) => writer.word(word),
            _ => {}
        }
    }
    let mut glossary = Glossary::default();
    for task in &worksheet.tasks {
        for (name, matrix) in task.names().filter_map(|name| Some((name, matrix(name)?))) {
            writer.heading(name, true);
            let formula = sheet.entry(name).and_then(|entry| entry.formula());
            writer.remark(
                &formula
                    .map(|f| glossary.explain(f).join(" "))
                    .unwrap_or_default()
                    .replace('`', ""),
            );
            let is_marked = *name == task.name;
            let example = worksheet.example(task).map(|rule| format!("For example, {rule}."));
            writer.remark(&if is_marked {
                example.unwrap_or_default()
            } else {
                "This earns no marks.".to_owned()
            });
            let corner = writer.labels(matrix);
            let field = Look {
                is_field: true,
                is_at_right: true,
                ..Look::plain(Rgb::of_value(exercise, name))
            };
            for cell in sheet.cells(name) {
                writer.tab.put(corner.moved(cell.row, cell.column), Content::Empty, field);
            }
            if let Some(key) = key.as_mut().filter(|_| is_marked) {
                key.mark(&mut writer.tab, name, corner, matrix.cells.dim());
            }
        }
    }
    let Some(key) = key else { return Ok(workbook(&[writer.tab])?) };
    let everything = format!("{}:{}", score.moved(1, 0), Place::new(writer.row, key.last_column));
    let count = format!("COUNTIF({everything},{RIGHT})&\" of {} right\"", key.rows);
    writer.tab.put(
        score,
        Content::TextFormula(count),
        Look { points: 12, ..Look::strong(Rgb::BLACK) },
    );
    // The accepted values belong to these numbers, so only the blanks can be changed.
    writer.tab.is_locked = true;
    Ok(workbook(&[writer.tab, key.tab])?)
}

fn given(writer: &mut Writer, name: &Name, matrix: &Matrix, decimals: usize) {
    let (colour, corner) = (Rgb::of_value(writer.exercise, name), writer.labels(matrix));
    let (fill, decimals) = (Some(colour.tint(0.1)), Some(decimals));
    let look = Look { fill, decimals, is_at_right: true, ..Look::plain(colour) };
    for ((row, column), &value) in matrix.cells.indexed_iter() {
        let content = if value.is_finite() {
            Content::Number(value)
        } else {
            Content::Text("-∞".to_owned())
        };
        writer.tab.put(corner.moved(row, column), content, look);
    }
}

/// The hidden tab, with a row of accepted values for each blank.
struct Key {
    accepted: Accepted,
    tab: Tab,
    rows: usize,
    /// Of the ticks and crosses.
    last_column: usize,
}

impl Key {
    fn new(accepted: Accepted) -> Self {
        let mut tab = Tab::new("Key");
        tab.is_hidden = true;
        Self { accepted, tab, rows: 0, last_column: 0 }
    }

    /// Puts a tick or a cross for each blank in a block beside the matrix, and colours the blank.
    fn mark(&mut self, tab: &mut Tab, name: &Name, corner: Place, (rows, columns): (usize, usize)) {
        let beside = corner.moved(0, columns);
        for (row, column) in ndarray::indices((rows, columns)) {
            let formula =
                self.formula(&Cell::new(name.clone(), row, column), corner.moved(row, column));
            let look = Look { is_at_right: true, ..Look::plain(Rgb::GREY) };
            tab.put(beside.moved(row, column), Content::TextFormula(formula), look);
        }
        let range = [corner, corner.moved(rows - 1, columns - 1)];
        tab.highlights.push((range, format!("{beside}={RIGHT}"), Highlight::Right));
        tab.highlights.push((range, format!("{beside}={WRONG}"), Highlight::Wrong));
        self.last_column = self.last_column.max(beside.column + columns);
    }

    /// It has one form for every cell, masked or not, so that reading it tells nothing.
    fn formula(&mut self, cell: &Cell, blank: Place) -> String {
        let (first, values) = (Place::new(self.rows, 0), self.accepted.values(cell));
        for (column, &value) in values.iter().enumerate() {
            self.tab.put(first.moved(0, column), Content::Number(value), Look::plain(Rgb::BLACK));
        }
        self.rows += 1;
        let key = format!("Key!{first}:{}", first.moved(0, values.len() - 1));
        let tolerance = number(self.accepted.tolerance() * (1.0 + 1e-9));
        let is_near = format!("SUMPRODUCT(--(ABS({key}-{blank})<={tolerance}))>0");
        let is_masked = format!(
            "AND(Key!{first}<-1E+80,OR(LOWER({blank})=\"masked\",{blank}=\"-inf\",{blank}=\"-∞\"))"
        );
        format!(
            "IF(ISBLANK({blank}),\"\",IF(IFERROR(IF(ISNUMBER({blank}),{is_near},{is_masked}),FALSE),{RIGHT},{WRONG}))"
        )
    }
}
