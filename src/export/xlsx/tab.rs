//! A workbook's tabs, written from the top down: headings, remarks, labels and cells.

use std::fmt;

use anyhow::Result;
use rust_xlsxwriter::{
    Color, ConditionalFormatFormula, DocProperties, ExcelDateTime, Format, FormatAlign,
    FormatBorder, IntoExcelData, Workbook, Worksheet, utility,
};

use crate::export::document::Head;
use crate::export::ink::Rgb;
use crate::lesson::Exercise;
use crate::sheet::{Matrix, Name};
use crate::spelling::printable;

/// Spreadsheets have no -∞. This stands in for it, and is shown as it.
const MASKED: f64 = -1e99;

/// Of columns, in pixels.
const LABEL_WIDTH: u32 = 98;
const NUMBER_WIDTH: u32 = 73;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

impl Place {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    pub fn moved(self, rows: usize, columns: usize) -> Self {
        Self::new(self.row + rows, self.column + columns)
    }

    /// A place off the edge of a tab stays off it, so that writing there is refused.
    fn indices(self) -> (u32, u16) {
        (self.row.min(1 << 20) as u32, self.column.min(1 << 14) as u16)
    }
}

/// `B7`
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (row, column) = self.indices();
        out.write_str(&utility::row_col_to_cell(row, column))
    }
}

impl From<Rgb> for Color {
    fn from(Rgb([red, green, blue]): Rgb) -> Self {
        Self::RGB(u32::from_be_bytes([0, red, green, blue]))
    }
}

pub fn plain(colour: Rgb) -> Format {
    Format::new().set_font_color(colour)
}

pub fn at_right(colour: Rgb) -> Format {
    plain(colour).set_align(FormatAlign::Right)
}

/// Boxed, and free to type in even if the tab is locked.
pub fn field(format: Format) -> Format {
    format.set_unlocked().set_border(FormatBorder::Thin).set_border_color(Rgb::GREY)
}

pub fn with_decimals(format: Format, decimals: usize) -> Format {
    format.set_num_format(format!("{:.decimals$}", 0.0))
}

/// Labels stand in column A, and numbers from column B on.
pub struct Tab {
    pub name: &'static str,
    pub sheet: Worksheet,
    /// The first row that is still free.
    pub row: usize,
    pub last_column: usize,
}

impl Tab {
    pub fn new(name: &'static str) -> Self {
        let mut sheet = Worksheet::new();
        sheet.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
        // A formula that gives text shows none until it is calculated.
        sheet.set_formula_result_default("");
        Self { name, sheet, row: 0, last_column: 1 }
    }

    pub fn titled(name: &'static str, head: &Head) -> Result<Self> {
        let mut tab = Self::new(name);
        tab.line(&head.title, &plain(Rgb::BLACK).set_bold().set_font_size(16))?;
        tab.line(&head.subtitle, &plain(Rgb::GREY).set_bold())?;
        tab.remark(&head.details)?;
        if let Some(student) = &head.student {
            tab.line(student, &plain(Rgb::BLACK).set_bold())?;
        }
        Ok(tab)
    }

    /// A string is never taken for a formula, whatever it starts with.
    pub fn put(&mut self, at: Place, content: impl IntoExcelData, format: &Format) -> Result<()> {
        let (row, column) = at.indices();
        self.sheet.write_with_format(row, column, content, format)?;
        self.last_column = self.last_column.max(at.column);
        Ok(())
    }

    /// Gives a range `format` while `condition` holds, which is written for its first corner.
    pub fn highlight(&mut self, range: [Place; 2], condition: &str, format: Format) -> Result<()> {
        let [(top, left), (bottom, right)] = range.map(Place::indices);
        let rule = ConditionalFormatFormula::new().set_rule(condition).set_format(format);
        self.sheet.add_conditional_format(top, left, bottom, right, &rule)?;
        Ok(())
    }

    pub fn line(&mut self, text: &str, format: &Format) -> Result<()> {
        self.row += 1;
        self.put(Place::new(self.row - 1, 0), printable(text), format)
    }

    /// Words in lines short enough to read without scrolling.
    pub fn remark(&mut self, text: &str) -> Result<()> {
        const WIDTH: usize = 110;
        let lines = crate::view::text::wrapped([text.to_owned().into()], WIDTH);
        for spans in lines.into_iter().filter(|_| !text.is_empty()) {
            let line: String = spans.iter().map(|span| &*span.content).collect();
            self.line(line.trim_end(), &plain(Rgb::GREY))?;
        }
        Ok(())
    }

    /// A value's name or formula, and what it means.
    pub fn heading(&mut self, exercise: &Exercise, name: &Name, with_formula: bool) -> Result<()> {
        let equation = exercise.sheet.entry(name).and_then(|entry| entry.equation());
        let title =
            equation.filter(|_| with_formula).unwrap_or(exercise.sheet.shown(name).to_owned());
        self.row += 1;
        self.line(&title, &plain(Rgb::of_value(exercise, name)).set_bold().set_font_size(12))?;
        self.remark(exercise.lesson.about(name).map_or("", |about| &about.meaning))
    }

    /// A setting, which no formula can read.
    pub fn word(&mut self, word: &str) -> Result<()> {
        self.row += 1;
        self.put(Place::new(self.row - 1, 1), printable(word), &plain(Rgb::BLACK))
    }

    /// Writes a matrix's labels, and returns the place of its first cell.
    pub fn labels(&mut self, matrix: &Matrix) -> Result<Place> {
        let format = at_right(Rgb::GREY);
        if !matrix.is_scalar() {
            let top = Place::new(self.row, 0);
            for column in 0..matrix.columns() {
                self.put(
                    top.moved(0, 1 + column),
                    printable(&matrix.column_label(column)),
                    &format,
                )?;
            }
            for row in 0..matrix.rows() {
                self.put(top.moved(1 + row, 0), printable(&matrix.row_label(row)), &format)?;
            }
            self.row += 1;
        }
        self.row += matrix.rows();
        Ok(Place::new(self.row - matrix.rows(), 1))
    }
}

/// A number that a cell can hold.
pub fn finite(value: f64) -> f64 {
    // Adding 0 turns -0 into 0.
    if value == f64::NEG_INFINITY { MASKED } else { value + 0.0 }
}

/// A number as a spreadsheet reads it, in full.
pub fn number(value: f64) -> String {
    match finite(value) {
        value if value == 0.0 || (1e-6..1e15).contains(&value.abs()) => value.to_string(),
        value => format!("{value:E}"),
    }
}

/// The bytes of a workbook. Its date is fixed, so the same tabs give the same bytes.
pub fn workbook(tabs: impl IntoIterator<Item = Tab>) -> Result<Vec<u8>> {
    let mut book = Workbook::new();
    let date = ExcelDateTime::from_ymd(1980, 1, 1)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&date));
    for Tab { name, mut sheet, last_column, .. } in tabs {
        sheet.set_name(name)?.set_column_width_pixels(0, LABEL_WIDTH)?;
        sheet.set_column_range_width_pixels(1, last_column as u16, NUMBER_WIDTH)?;
        book.push_worksheet(sheet);
    }
    Ok(book.save_to_buffer()?)
}
