//! Which column of a class's spreadsheet holds what, however a form or a person headed them.

use anyhow::{Result, bail};

use crate::export::worksheet::Worksheet;
use crate::input::quoted;
use crate::input::records::Record;
use crate::sheet::{Cell, Name};
use crate::spelling;

/// The rows at the top among which the header is sought.
const TITLE_ROWS: usize = 50;

pub struct Columns {
    /// Those that make up a name, such as a first and a last one.
    name: Vec<usize>,
    variant: Option<usize>,
    /// Each column that is marked, after those whose cells it needs.
    pub cells: Vec<(usize, Cell)>,
    count: usize,
    /// About columns that look like answers, and are passed over or read in another way.
    pub remarks: Vec<String>,
}

impl Columns {
    /// The columns, and the students' rows under them.
    pub fn find<'a>(
        worksheet: &Worksheet,
        records: &'a [Record],
    ) -> Result<(Self, Vec<&'a Record>)> {
        let names_a_cell = |field: &&String| {
            address(worksheet, field).is_some_and(|typed| resolve(worksheet, &typed, true).is_ok())
        };
        let candidates = records.iter().enumerate().take(TITLE_ROWS).rev();
        let scored =
            candidates.map(|(at, row)| (at, row.fields.iter().filter(names_a_cell).count()));
        // A title may mention a cell too, but it has fewer fields.
        let best = scored.max_by_key(|&(at, cells)| (cells, records[at].fields.len()));
        let Some((at, 1..)) = best else {
            let example =
                worksheet.cells().last().map_or("B[0,1]".to_owned(), |cell| cell.to_string());
            bail!(
                "no heading names a cell to work out; head the columns name, variant and cells such as {example}"
            );
        };
        let header = &records[at];
        let rows: Vec<&Record> =
            records[at + 1..].iter().filter(|row| row.fields != header.fields).collect();
        if rows.is_empty() {
            let row = header.line;
            bail!("there is no student under the header in row {row}; add a row for each");
        }
        let mut columns = Self::of(worksheet, &header.fields)?;
        let (rows, others): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| columns.is_student(row));
        let remark = |row: &&Record| {
            format!("row {} is passed over, as it seems to be no student's", row.line)
        };
        columns.remarks.extend(others.iter().map(remark));
        Ok((columns, rows))
    }

    /// A row of totals is not, nor is one with neither a name nor a number.
    fn is_student(&self, row: &Record) -> bool {
        const TOTALS: [&str; 6] = ["total", "totals", "sum", "mean", "average", "median"];
        let name = self.typed_name(row).to_lowercase();
        let mut answers = self.cells.iter().filter_map(|(column, _)| row.fields.get(*column));
        !TOTALS.contains(&name.trim_end_matches(':'))
            && (!name.is_empty() || answers.any(|typed| typed.contains(char::is_numeric)))
    }

    fn of(worksheet: &Worksheet, headings: &[String]) -> Result<Self> {
        let sheet = worksheet.sheet();
        let addresses: Vec<Option<String>> =
            headings.iter().map(|h| address(worksheet, h)).collect();
        // Once one heading has lost its case, `q` may be Q as well.
        let is_caseless = addresses.iter().flatten().any(|typed| {
            resolve(worksheet, typed, true).is_ok_and(|cell| !typed.starts_with(&*cell.name))
                && !resolve(worksheet, typed, false)
                    .is_ok_and(|cell| typed.starts_with(&*cell.name))
        });
        let (mut cells, mut remarks) = (Vec::<(usize, Cell)>::new(), Vec::new());
        // Beside `B[0,1]` a form may save `Points - B[0,1]`, so the barest heading comes first.
        let mut order: Vec<usize> = (0..headings.len()).collect();
        order.sort_by_key(|&column| headings[column].len());
        for column in order {
            let (heading, Some(typed)) = (&headings[column], &addresses[column]) else { continue };
            let place = format!("column {} ({})", column + 1, quoted(heading));
            match resolve(worksheet, typed, is_caseless) {
                Err(why) => remarks.push((column, format!("{place} is not marked: {why}"))),
                Ok(cell) => match cells.iter().find(|(_, known)| *known == cell) {
                    Some((first, _))
                        if headings[*first].len() < heading.len()
                            && heading.contains(&headings[*first]) => {}
                    Some((first, _)) => {
                        bail!(
                            "{place} and column {} are both {cell}; rename or remove one",
                            first + 1
                        )
                    }
                    None => {
                        if resolve(worksheet, typed, false).is_ok_and(|exact| exact != cell) {
                            remarks.push((column, format!("{place} is read as {cell}")));
                        }
                        cells.push((column, cell));
                    }
                },
            }
        }
        let names: Vec<&Name> = sheet.entries().map(|entry| entry.name()).collect();
        cells.sort_by_key(|(_, cell)| {
            (names.iter().position(|name| **name == cell.name), cell.clone())
        });
        remarks.sort();

        let others: Vec<usize> =
            (0..headings.len()).filter(|&at| addresses[at].is_none()).collect();
        let headed = |wanted: &[&str]| -> Vec<usize> {
            let is_wanted = |&at: &usize| {
                let lower = headings[at].to_lowercase();
                lower.split(|c: char| !c.is_alphabetic()).any(|word| wanted.contains(&word))
            };
            others.iter().copied().filter(is_wanted).collect()
        };
        let barest = |columns: Vec<usize>| columns.into_iter().min_by_key(|&at| headings[at].len());
        let variant =
            barest(headed(&["variant", "variante"])).or(barest(headed(&["seed", "version"])));
        let halves = [
            &["first", "firstname", "forename", "given"],
            &["last", "lastname", "surname", "family"],
        ];
        let is_name = |at: &usize| headings[*at].to_lowercase().contains("name");
        let halves = halves.map(|words| headed(words).into_iter().find(is_name));
        let name = match halves {
            [Some(first), Some(last)] if first != last => vec![first, last],
            _ => {
                let kinds = [
                    &["name", "surname"][..],
                    &["student", "pupil"],
                    &["email", "mail", "username", "id"],
                ];
                let known = kinds.into_iter().find_map(|words| barest(headed(words)));
                let times = headed(&["timestamp", "time", "date", "seed"]);
                let first =
                    others.iter().copied().find(|at| Some(*at) != variant && !times.contains(at));
                Vec::from_iter(known.or(first))
            }
        };
        let remarks = remarks.into_iter().map(|(_, remark)| remark).collect();
        Ok(Self { name, variant, cells, count: headings.len(), remarks })
    }

    fn typed_name(&self, row: &Record) -> String {
        let parts = self.name.iter().filter_map(|&column| row.fields.get(column));
        parts.flat_map(|part| part.split_whitespace()).collect::<Vec<_>>().join(" ")
    }

    /// A row with no name goes by its number.
    pub fn name(&self, row: &Record) -> String {
        let name = self.typed_name(row);
        if name.is_empty() { format!("row {}", row.line) } else { name }
    }

    pub fn variant<'a>(&self, row: &'a Record) -> &'a str {
        self.variant.and_then(|column| row.fields.get(column)).map_or("", String::as_str)
    }

    /// In a row with too many fields, no answer is sure to be under its heading.
    pub fn check_length(&self, row: &Record) -> Result<(), String> {
        let (fields, headings) = (row.fields.len(), self.count);
        if fields <= headings {
            return Ok(());
        }
        Err(format!(
            "it has {fields} fields under {headings} headings; put quotes round any field with a comma, or head every column"
        ))
    }
}

/// The address in a heading such as `3. What is B[0,1]?`, `b(0, 1)`, `B_0_1` or `loss`.
fn address(worksheet: &Worksheet, heading: &str) -> Option<String> {
    let is_of_name = |c: char| c.is_alphanumeric() || "._".contains(c);
    let is_known = |name: &str| {
        worksheet.sheet().entries().any(|entry| entry.name().eq_ignore_ascii_case(name))
    };
    let bracketed = heading.match_indices(['[', '(']).find_map(|(at, bracket)| {
        let (before, rest) = heading.split_at(at);
        let name = before.trim_end().rsplit(|c| !is_of_name(c)).next()?;
        let end = rest
            .find(|c: char| !c.is_ascii_digit() && !"[](),; -".contains(c))
            .unwrap_or(rest.len());
        let places = rest[..end].split_inclusive([']', ')']).take_while(|piece| {
            piece.starts_with(['[', '('])
                && piece.ends_with([']', ')'])
                && piece.contains(|c: char| c.is_ascii_digit())
        });
        let places: String = places.collect();
        // `Score (10)` is no cell, but `Bx[0,1]` was meant for one.
        let is_meant = is_known(name) || bracket == "[" && places.contains(',');
        (is_meant && !places.is_empty()).then(|| format!("{name}{places}"))
    });
    let underscored = || {
        let [column, row, name] = heading.rsplitn(3, ['_', ' ']).collect::<Vec<_>>()[..] else {
            return None;
        };
        let are_places = [row, column].iter().all(|place| place.parse::<usize>().is_ok());
        (are_places && is_known(name)).then(|| format!("{name}[{row},{column}]"))
    };
    let is_single = |word: &&str| {
        let is_scalar = |name: &Name| worksheet.sheet().matrix(name).is_ok_and(|m| m.is_scalar());
        worksheet.blanks().any(|name| name.eq_ignore_ascii_case(word) && is_scalar(name))
    };
    // Alone, or as the last word of a question.
    let question = heading.strip_suffix('?').and_then(|words| words.rsplit(' ').next());
    let single = || question.or(Some(heading)).filter(is_single).map(str::to_owned);
    bracketed.or_else(underscored).or_else(single)
}

/// The cell that an address means, if a student works it out. `is_caseless` lets a task win over
/// a value whose name differs only by case.
fn resolve(worksheet: &Worksheet, typed: &str, is_caseless: bool) -> Result<Cell, String> {
    let (name, places) = typed.split_at(typed.find(['[', '(']).unwrap_or(typed.len()));
    let tasks = worksheet.tasks.iter().map(|task| &*task.name);
    let name = spelling::resolve(name, tasks).filter(|_| is_caseless).unwrap_or(name);
    let sheet = worksheet.sheet();
    let cell = sheet.cell(&format!("{name}{places}")).map_err(|error| error.to_string())?;
    if worksheet.given.contains(&cell.name) || sheet.work(&cell).is_none() {
        return Err(format!("{} is given", cell.name));
    }
    Ok(cell)
}
