//! Tells the titles, the header and the labels of a grid from its numbers.
//!
//! A row or column is set aside only on evidence. What might be mistyped numbers stays in, and is
//! then refused by place.

use super::separator::Source;
use crate::input::error::quoted;
use crate::input::fields::{Field, Row, SPACES};
use crate::input::matrix::{no_numbers, ragged};
use crate::input::number::{self, is_word};
use crate::input::{Error, Result};

/// Headings that say what a first column holds.
const WORD_HEADINGS: [&str; 5] = ["word", "words", "token", "tokens", "label"];
const INDEX_HEADINGS: [&str; 9] =
    ["", "#", "index", "idx", "id", "row", "pos", "position", "unnamed: 0"];

pub struct Layout<'a> {
    pub rows: Vec<Row<'a>>,
    /// How many fields a row should have.
    pub width: usize,
    pub words: Option<usize>,
    pub numbers: Vec<usize>,
}

pub fn find(mut rows: Vec<Row<'_>>, separator: char, source: Source) -> Result<Layout<'_>> {
    let width = usual_width(&rows).ok_or_else(|| nothing_numeric(&rows))?;
    let start = body_start(&rows, width, separator, source)?;
    let body = rows.split_off(start);
    if body.is_empty() {
        return Err(nothing_numeric(&rows));
    }
    let header = rows.iter().rev().find(|row| heads(row, width));
    if let Some(names) = rows.last().filter(|row| header.is_none() && row.fields.len() > width)
        && separator != SPACES
    {
        return Err(ragged(width, names.fields.len()).in_row(body[0].line));
    }
    // A header without its corner cell is one field short.
    let heading = |column: usize| {
        header.map(|row| {
            (column + row.fields.len()).checked_sub(width).map_or("", |at| text(row, at))
        })
    };
    // A table need not start in a spreadsheet's first column.
    let is_margin = |&column: &usize| {
        let alone = body.len() == 1 && header.is_none();
        !alone
            && heading(column).is_none_or(str::is_empty)
            && body.iter().all(|row| text(row, column).is_empty())
    };
    let mut numbers: Vec<_> = (0..width).skip_while(is_margin).collect();
    if numbers.len() > 1 && is_index(&body, numbers[0], heading(numbers[0])) {
        numbers.remove(0);
    }
    let worded = numbers.len() > 1 && holds_words(&body, numbers[0], heading(numbers[0]));
    let words = worded.then(|| numbers.remove(0));
    if header.is_none() && words.is_none() && numbers.len() > 1 {
        check_unlabelled(rows.last(), &body, width, source)?;
    }
    Ok(Layout { rows: body, width, words, numbers })
}

pub fn text<'a>(row: &'a Row, column: usize) -> &'a str {
    row.fields.get(column).map_or("", |field| &field.text)
}

fn filled<'a>(row: &'a Row) -> impl Iterator<Item = &'a str> + Clone {
    row.fields.iter().map(|field| field.text.as_ref()).filter(|text| !text.is_empty())
}

/// The commonest length of the rows that hold numbers; the longer one, in a tie.
fn usual_width(rows: &[Row]) -> Option<usize> {
    let mut widths = Vec::new();
    let mut wordy_widths = Vec::new();
    for row in rows.iter().filter(|row| !filled(row).all(is_word)) {
        let leading_words = filled(row).take(4).filter(|text| is_word(text)).count();
        if leading_words <= 1 {
            widths.push(row.fields.len());
        } else {
            wordy_widths.push(row.fields.len());
        }
    }
    if widths.is_empty() {
        widths = wordy_widths;
    }
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

fn nothing_numeric(rows: &[Row]) -> Error {
    let Some(row) = rows.last() else { return no_numbers() };
    let Some(text) = filled(row).last() else { return no_numbers() };
    Error::new(format!("{} is not a number, and no row of numbers follows", quoted(text)))
        .in_row(row.line)
}

/// Whether a row above the numbers names their columns. R and pandas leave out the corner cell,
/// but then they quote, indent or number the names, which a title of as many words does not.
fn heads(row: &Row, width: usize) -> bool {
    let marked = row.indented || row.fields[0].quoted || counts(filled(row));
    row.fields.len() == width || row.fields.len() + 1 == width && marked
}

fn body_start(rows: &[Row], width: usize, separator: char, source: Source) -> Result<usize> {
    let has_words = rows.last().and_then(|row| filled(row).next()).is_some_and(is_word);
    for (index, row) in rows.iter().enumerate() {
        let below = &rows[index + 1..];
        if !is_title(row, below, width, separator, has_words)
            && !is_numeric_header(row, below, width, source)?
        {
            return Ok(index);
        }
    }
    Ok(rows.len())
}

/// Words alone, a phrase such as `Embeddings for week 3`, or a note such as `Rows: 3`.
fn is_title(row: &Row, below: &[Row], width: usize, separator: char, has_words: bool) -> bool {
    let words = filled(row).filter(|text| is_word(text)).count();
    let others = filled(row).count() - words;
    let first = filled(row).next().unwrap_or_default();
    let fits = row.fields.len() == width;
    let names_columns = |row: &Row| row.fields.len() == width && filled(row).all(is_word);
    let set_apart = below.first().is_some_and(|next| next.line > row.line + 1);
    match words {
        _ if others == 0 => true,
        0 => false,
        // The last of `m,n,o` is a name, not a mistyped zero.
        _ if words > 1
            && filled(row).all(|text| !text.contains(char::is_numeric) && text.len() == 1) =>
        {
            true
        }
        1 if !is_word(first) => false,
        1 if fits => first.ends_with(':') && !has_words,
        1 => {
            let short =
                others == 1 && row.fields.len() < width && (!has_words || set_apart && width > 3);
            short
                || first.len() > 1 && first.ends_with(':')
                || below.iter().take(8).any(names_columns)
        }
        _ if fits => {
            let is_phrase =
                separator == SPACES && is_word(first) && first.len() > 1 && words > others;
            is_phrase && (!has_words || set_apart)
        }
        _ => words >= others,
    }
}

/// pandas names columns 0, 1, 2, which could as well be a row of the matrix.
fn is_numeric_header(row: &Row, below: &[Row], width: usize, source: Source) -> Result<bool> {
    let corner = text(row, 0);
    let cornered = row.fields.len() == width && number::scan(corner).is_none();
    let names = || filled(row).skip(usize::from(cornered && !corner.is_empty()));
    // pandas prints the name of the index on a line of its own.
    let named_index = below
        .first()
        .is_some_and(|next| width > 1 && next.fields.len() == 1 && is_word(text(next, 0)));
    let below = &below[usize::from(named_index)..];
    if below.is_empty() || !counts(names()) {
        return Ok(false);
    }
    let margin = (0..width).find(|&column| !text(&below[0], column).is_empty()).unwrap_or(0);
    let labels = || below.iter().map(|row| text(row, margin));
    let labelled = counts(labels()) || labels().any(is_word);
    let from_zero = names().next() == Some("0");
    if row.fields.len() + 1 == width {
        return Ok(labels().any(is_word) || labelled && from_zero && (width > 2 || below.len() > 1));
    } else if row.fields.len() != width {
        return Ok(false);
    } else if text(row, margin).is_empty() {
        return Ok(labelled
            || from_zero && width > 2 && labels().all(|label| label.parse::<u64>().is_ok()));
    } else if cornered && (is_one_of(corner, &WORD_HEADINGS) || is_one_of(corner, &INDEX_HEADINGS))
    {
        return Ok(labelled && (from_zero || names().count() > 2));
    }
    // With no corner to go by: pandas gives every float a decimal mark, and no column name one.
    let cells = || below.iter().flat_map(|row| filled(row).skip(usize::from(cornered)));
    if !from_zero || !cells().all(|cell| cell.contains(['.', ',', 'e'])) {
        return Ok(false);
    }
    match (names().count() > 2, cells().any(is_by_program)) {
        (true, true) => Ok(true),
        (false, false) => Ok(false),
        (_, false) if source == Source::Typed => Ok(false),
        _ => Err(Error::new(
            "this could be numbers, or the column names that pandas writes; \
             delete the row, or write its 0 as 0.0 to keep it",
        )
        .in_row(row.line)),
    }
}

/// A program writes `1.0` or `0.333333333` where a person writes `1` or `0.33`.
fn is_by_program(cell: &str) -> bool {
    cell.ends_with(".0") || cell.ends_with(",0") || cell.len() > 8
}

/// Whether these are 0, 1, 2, … or 1, 2, 3, ….
fn counts<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = texts.map(|text| text.parse::<usize>().ok());
    let first = numbers.next().flatten().filter(|&first| first <= 1);
    first.is_some_and(|first| numbers.zip(first + 1..).all(|(found, next)| found == Some(next)))
}

fn is_one_of(heading: &str, headings: &[&str]) -> bool {
    headings.iter().any(|known| known.eq_ignore_ascii_case(heading))
}

fn is_index(body: &[Row], column: usize, heading: Option<&str>) -> bool {
    let cells = || body.iter().map(|row| text(row, column));
    // R quotes its row names, and no numbers.
    let quoted_alone = |row: &Row| {
        let is_quoted = |field: Option<&Field>| field.is_some_and(|field| field.quoted);
        is_quoted(row.fields.get(column)) && !is_quoted(row.fields.last())
    };
    match heading {
        Some("") => cells().all(|cell| cell.parse::<u64>().is_ok()),
        Some(heading) => is_one_of(heading, &INDEX_HEADINGS) && counts(cells()),
        None => body.iter().all(quoted_alone) && counts(cells()),
    }
}

/// `the 3 cats` are words. In `1 x 0.5`, something was mistyped.
fn holds_words(body: &[Row], column: usize, heading: Option<&str>) -> bool {
    let cells = || body.iter().map(|row| text(row, column));
    let words = cells().filter(|cell| is_word(cell)).count();
    let is_a_value = |cell: &str| number::scan(cell).is_some() && cell.parse::<u64>().is_err();
    match heading {
        Some(heading) if is_one_of(heading, &WORD_HEADINGS) => true,
        Some("") if words > 0 => true,
        _ => words * 2 > body.len() && !cells().any(is_a_value),
    }
}

/// Refuses a first column that counts the rows, where something hints that it is an index and
/// nothing confirms it.
fn check_unlabelled(above: Option<&Row>, body: &[Row], width: usize, source: Source) -> Result<()> {
    let cells = || body.iter().flat_map(|row| filled(row).skip(1));
    let below_names = above.is_some_and(|row| row.fields.len() + 1 == width && width > 2);
    let by_pandas = source == Source::Saved
        && (body.len() > 2 || width > 2)
        && text(&body[0], 0) == "0"
        && cells().all(|cell| cell.contains(['.', ',', 'e']))
        && cells().any(is_by_program);
    if body.len() > 1 && counts(body.iter().map(|row| text(row, 0))) && (below_names || by_pandas) {
        return Err(Error::new(
            "this column could be values, or the numbers of the rows; \
             delete it, or add .0 to its first cell to keep it",
        )
        .in_cell(body[0].line, 1));
    }
    Ok(())
}
