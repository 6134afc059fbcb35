//! A class's spreadsheet, as rows of text.

use std::path::Path;

use super::{Error, Result, fields, limits, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The line that the record starts on, from 1.
    pub line: usize,
    /// Trimmed, and up to the last one that is not empty: a record may be shorter than its header.
    pub fields: Vec<String>,
}

impl Record {
    /// Empty past the record's end.
    pub fn field(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

/// A text file, or one sheet of a workbook.
pub struct Table {
    /// The sheet's.
    pub name: String,
    pub records: Vec<Record>,
}

/// The sheets of an `.xlsx` workbook, or the one table of a text file. There is at least one.
#[cfg(not(target_family = "wasm"))]
pub fn tables(bytes: &[u8]) -> Result<Vec<Table>> {
    use super::workbook;
    if !workbook::is_workbook(bytes) {
        return Ok(vec![Table { name: String::new(), records: parse(&text::decode(bytes)?)? }]);
    }
    let table = |(name, rows): (String, workbook::Rows)| Table {
        name,
        records: rows.into_iter().map(|(line, fields)| Record { line, fields }).collect(),
    };
    Ok(workbook::sheets(bytes)?.into_iter().map(table).collect())
}

/// The first table's rows that are not blank, titles and header included.
#[cfg(not(target_family = "wasm"))]
pub fn read(path: &Path) -> Result<Vec<Record>> {
    text::load(path, |bytes| Ok(tables(bytes)?.swap_remove(0).records))
}

pub fn parse(text: &str) -> Result<Vec<Record>> {
    limits::check_line_count(text)?;
    limits::check_line_lengths(text)?;
    let text = &text::undecorated(text).replace('\u{a0}', " ");
    let (separator, text) =
        fields::declared_separator(text).unwrap_or_else(|| (separator(text), text));
    let rows = fields::split(text, separator)?;
    if rows.is_empty() {
        return Err(Error::new("the file is empty; it needs a header and a row for each student"));
    }
    let record = |row: fields::Row| Record {
        line: row.line,
        fields: row.fields.into_iter().map(|field| field.text.into_owned()).collect(),
    };
    Ok(rows.into_iter().map(record).collect())
}

/// The separator that splits the most lines. Commas come last and count for less, because they
/// also turn up in names, decimals and headings such as `B[0,1]`.
fn separator(text: &str) -> char {
    let sample: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(50).collect();
    let lines_split = |separator: char| {
        sample.iter().filter(|line| fields::of_line(line, separator).len() > 1).count()
    };
    let by_commas = lines_split(',');
    ['\t', ';', '|'].into_iter().find(|&other| lines_split(other) * 2 > by_commas).unwrap_or(',')
}
