//! A workbook's tabs: what stands in each cell, and how it looks.

use std::fmt;

use rust_xlsxwriter::{
    ConditionalFormatFormula, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder,
    Formula, ProtectionOptions, Workbook, Worksheet, XlsxError, utility,
};

use crate::export::ink::Rgb;
use crate::spelling::printable;

/// Spreadsheets have no -∞. This stands in for it, and is shown as it.
pub const MASKED: f64 = -1e99;

/// Of columns, in pixels.
const LABEL_WIDTH: u32 = 98;
const NUMBER_WIDTH: u32 = 73;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

pub enum Content {
    Empty,
    /// Never taken for a formula, whatever it starts with.
    Text(String),
    Number(f64),
    /// With its result, for programs that show a workbook without calculating it.
    Formula(String, f64),
    /// A formula that gives text, and at first none.
    TextFormula(String),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub colour: Rgb,
    pub points: u8,
    pub is_bold: bool,
    pub is_at_right: bool,
    pub fill: Option<Rgb>,
    pub decimals: Option<usize>,
    /// Boxed, and free to type in even if the tab is locked.
    pub is_field: bool,
}

impl Look {
    pub fn plain(colour: Rgb) -> Self {
        Self {
            colour,
            points: 11,
            is_bold: false,
            is_at_right: false,
            fill: None,
            decimals: None,
            is_field: false,
        }
    }

    pub fn strong(colour: Rgb) -> Self {
        Self { is_bold: true, ..Self::plain(colour) }
    }

    fn format(self) -> Format {
        let code = |Rgb([red, green, blue])| u32::from_be_bytes([0, red, green, blue]);
        let mut format = Format::new().set_font_color(code(self.colour)).set_font_size(self.points);
        if self.is_bold {
            format = format.set_bold();
        }
        if self.is_at_right {
            format = format.set_align(FormatAlign::Right);
        }
        if let Some(fill) = self.fill {
            format = format.set_background_color(code(fill));
        }
        if let Some(decimals) = self.decimals {
            format = format.set_num_format(format!("{:.decimals$}", 0.0));
        }
        if self.is_field {
            format = format
                .set_unlocked()
                .set_border(FormatBorder::Thin)
                .set_border_color(code(Rgb::GREY));
        }
        format
    }
}

/// A look that cells take while a condition holds.
#[derive(Clone, Copy)]
pub enum Highlight {
    Masked,
    Right,
    Wrong,
}

impl Highlight {
    fn format(self) -> Format {
        match self {
            Self::Masked => Format::new().set_num_format(r#""-∞";"-∞""#),
            Self::Right => Format::new().set_background_color(0xCDEFD6),
            Self::Wrong => Format::new().set_background_color(0xFBD5D5),
        }
    }
}

pub struct Tab {
    pub name: &'static str,
    cells: Vec<(Place, Content, Look)>,
    /// The corners of a range, and a condition as it reads for the first of them.
    pub highlights: Vec<([Place; 2], String, Highlight)>,
    pub is_locked: bool,
    pub is_hidden: bool,
}

impl Tab {
    pub fn new(name: &'static str) -> Self {
        Self { name, cells: Vec::new(), highlights: Vec::new(), is_locked: false, is_hidden: false }
    }

    pub fn put(&mut self, place: Place, content: Content, look: Look) {
        self.cells.push((place, content, look));
    }

    fn worksheet(&self) -> Result<Worksheet, XlsxError> {
        let mut sheet = Worksheet::new();
        sheet.set_name(self.name)?.set_very_hidden(self.is_hidden).set_screen_gridlines(false);
        sheet.set_print_fit_to_pages(1, 0).set_formula_result_default("");
        if self.is_locked {
            sheet.protect_with_options(&ProtectionOptions {
                format_columns: true,
                edit_objects: true,
                edit_scenarios: true,
                ..Default::default()
            });
        }
        let last_column = self.cells.iter().map(|(place, ..)| place.indices().1).fold(1, u16::max);
        sheet.set_column_width_pixels(0, LABEL_WIDTH)?;
        sheet.set_column_range_width_pixels(1, last_column, NUMBER_WIDTH)?;
        for (place, content, look) in &self.cells {
            let ((row, column), format) = (place.indices(), &look.format());
            match content {
                Content::Empty => sheet.write_blank(row, column, format),
                Content::Text(text) => {
                    sheet.write_with_format(row, column, printable(text), format)
                }
                Content::Number(value) => {
                    sheet.write_with_format(row, column, finite(*value), format)
                }
                Content::Formula(formula, value) => {
                    let formula = Formula::new(formula).set_result(number(*value));
                    sheet.write_with_format(row, column, formula, format)
                }
                Content::TextFormula(formula) => {
                    sheet.write_with_format(row, column, Formula::new(formula), format)
                }
            }?;
        }
        for (corners, condition, highlight) in &self.highlights {
            let [(top, left), (bottom, right)] = corners.map(Place::indices);
            let rule = ConditionalFormatFormula::new().set_rule(condition.as_str());
            sheet.add_conditional_format(
                top,
                left,
                bottom,
                right,
                &rule.set_format(highlight.format()),
            )?;
        }
        Ok(sheet)
    }
}

fn finite(value: f64) -> f64 {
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
pub fn workbook(tabs: &[Tab]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let date = ExcelDateTime::from_ymd(1980, 1, 1)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&date));
    for tab in tabs {
        book.push_worksheet(tab.worksheet()?);
    }
    book.save_to_buffer()
}
