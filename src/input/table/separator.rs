//! Finds what stands between the cells, and splits there.

use crate::input::fields::{self, Row, SPACES};
use crate::input::{Error, Result, limits, number};

/// On a single line, a person types `;` between rows, but a spreadsheet saves it between cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Typed,
    Saved,
}

/// The rows, and the separator that gave them.
pub fn split(text: &str, source: Source) -> Result<(Vec<Row<'_>>, char)> {
    if let Some((separator, text)) = fields::declared_separator(text) {
        return Ok((fields::split(text, separator)?, separator));
    }
    // Titles come first, so the last lines are the surest to be numbers.
    let sample: Vec<_> =
        text.lines().rev().filter(|line| line.contains(char::is_numeric)).take(16).collect();
    let line = text.trim();
    if line.contains(';') && !line.contains(['\n', '"']) && semicolons_end_rows(line, source)? {
        return literal(line.split(';').zip(1..));
    }
    let separator = detect(&sample);
    if separator != ';' && sample.iter().any(|line| line.trim_end().ends_with(';')) {
        let is_one_cell = |line: &&str| line.trim_end().strip_suffix(';').is_some_and(is_number);
        if sample.iter().all(is_one_cell) && !semicolons_end_rows(&sample.concat(), source)? {
            return Ok((fields::split(text, ';')?, ';'));
        }
        return literal(text.lines().map(|line| line.trim_end().trim_end_matches(';')).zip(1..));
    }
    let doubtful = sample.iter().all(|line| is_word_and_decimal(line)) || is_headed_column(text);
    if separator == ',' && doubtful {
        return Err(Error::new(
            "the comma could be a decimal mark or a separator; put sep=; or sep=, on a first line",
        ));
    }
    Ok((fields::split(text, separator)?, separator))
}

/// Rows as a person types them, each with its number.
fn literal<'a>(rows: impl Iterator<Item = (&'a str, usize)>) -> Result<(Vec<Row<'a>>, char)> {
    let rows: Vec<_> =
        rows.filter(|(row, _)| !row.trim().is_empty()).take(limits::SIDE + 1).collect();
    limits::check_shape(rows.len(), 0)?;
    let sample: Vec<_> = rows.iter().map(|&(row, _)| row).take(16).collect();
    let separator = comma_or_spaces(&sample);
    let mut split = Vec::new();
    for (row, line) in rows {
        split.extend(fields::split(row, separator)?.into_iter().map(|row| Row { line, ..row }));
    }
    Ok((split, separator))
}

/// Whether a lone line is a literal such as `1,0;0,1`, or one row of a European spreadsheet.
fn semicolons_end_rows(line: &str, source: Source) -> Result<bool> {
    let pieces = || line.trim_end_matches(';').split(';').take(limits::SIDE + 2);
    if source == Source::Typed {
        return Ok(true);
    } else if !pieces().skip(1).all(|piece| piece.trim().is_empty() || is_number(piece)) {
        return Ok(pieces().all(|piece| piece.trim().contains([',', ' '])));
    }
    if pieces().all(|piece| piece.contains(',') && is_number(piece))
        && !pieces().any(is_surely_decimal)
    {
        return Err(Error::new(
            "the commas could be decimal marks, or stand between cells; \
             put sep=; on a first line for decimals, or else give each row a line and no semicolon",
        ));
    }
    Ok(false)
}

fn detect(sample: &[&str]) -> char {
    let fallback = comma_or_spaces(sample);
    let rows_of_numbers = |separator: char| {
        let is_row = |line: &&&str| match fields::of_line(line, separator).as_slice() {
            [before @ .., last] if !before.is_empty() => {
                // In "1,<tab>2" the tab is only padding.
                let padded = before
                    .iter()
                    .any(|field| field.text.strip_suffix([',', ';']).is_some_and(is_number));
                let inner = separator == '|' || before.iter().any(|field| !field.text.is_empty());
                inner
                    && !padded
                    && (is_number(&last.text)
                        || before[1..].iter().any(|field| is_number(&field.text)))
            }
            _ => false,
        };
        sample.iter().filter(is_row).count()
    };
    let to_beat = rows_of_numbers(fallback);
    ['\t', ';', '|']
        .into_iter()
        .find(|&other| rows_of_numbers(other) * 2 > to_beat)
        .unwrap_or(fallback)
}

/// Whichever of the two leaves more numbers and less else.
fn comma_or_spaces(sample: &[&str]) -> char {
    if sample.iter().all(|line| is_number(line))
        && sample.iter().any(|line| is_surely_decimal(line))
    {
        return SPACES;
    }
    let score = |separator: char| -> isize {
        let fields = sample.iter().flat_map(|line| fields::of_line(line, separator));
        let filled = fields.filter(|field| !field.text.is_empty());
        filled.map(|field| if is_number(&field.text) { 1 } else { -1 }).sum()
    };
    let has_commas = sample.iter().any(|line| line.contains(','));
    if has_commas && score(',') >= score(SPACES) { ',' } else { SPACES }
}

fn is_number(text: &str) -> bool {
    number::scan(text).is_some()
}

/// Nobody writes two cells as `-0,5` or `1,05`.
fn is_surely_decimal(text: &str) -> bool {
    text.trim().split_once(',').is_some_and(|(whole, decimals)| {
        let padded = decimals.starts_with('0') && decimals.len() > 1;
        !text.contains('.') && (number::ascii(whole) == "-0" || padded)
    })
}

/// One name above `0,5` and `1,25` may head one column, or be the title of two.
fn is_headed_column(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let named =
        lines.next().is_some_and(|name| number::is_word(name) && !name.contains([',', ' ']));
    named && lines.all(|line| is_number(line) && !line.contains('.'))
}

/// `cat 0,5` is also the word `cat 0` and a 5.
fn is_word_and_decimal(line: &str) -> bool {
    line.trim()
        .rsplit_once(' ')
        .is_some_and(|(word, value)| !word.contains(',') && value.contains(',') && is_number(value))
}
