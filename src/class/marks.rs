//! Marking a class from a spreadsheet with a row for each student.

mod columns;
pub mod report;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::assignment::Assignment;
use super::variant::Variant;
use crate::export::accepted::Accepted;
use crate::input::records::{self, Record};
use crate::input::{self, quoted};
use crate::marking::{Mark, Verdict};
use crate::sheet::Cell;
use columns::Columns;

/// The most students that are marked at once.
const MAX_STUDENTS: usize = 10_000;

/// The seed of each variant, from an answer table.
pub type Seeds = HashMap<Variant, u64>;

pub struct Class {
    /// The cells that are marked, each after those that it needs: `B[0,1]`.
    pub cells: Vec<String>,
    pub students: Vec<Student>,
    /// Which numbers everyone was marked on, if the file gives no variants.
    pub shared_numbers: Option<String>,
    /// What could not be read or was passed over, in the file's order.
    pub problems: Vec<String>,
}

pub struct Student {
    pub name: String,
    /// As typed.
    pub variant: String,
    /// One for each of the class's cells, or why the row could not be marked.
    pub outcomes: Result<Vec<Outcome>, String>,
}

pub enum Outcome {
    Blank,
    Unreadable(String),
    Marked(Mark),
}

/// Reads the first two columns of a table that `export --variants` wrote.
pub fn read_seeds(path: &Path) -> Result<Seeds> {
    let (records, file) = (records::read(path)?, path.display());
    let column = |record: &Record, heading: &str| {
        record.fields.iter().position(|field| field.eq_ignore_ascii_case(heading))
    };
    let header = |(at, record)| Some((at, column(record, "variant")?, column(record, "seed")?));
    let Some((at, variant, seed)) = records.iter().enumerate().find_map(header) else {
        bail!("{file}: no columns are headed variant and seed; give the table that export wrote");
    };
    let pair = |record: &Record| {
        let read = |column: usize| Variant::parse(record.fields.get(column)?);
        let (Some(variant), Some(Variant::Seed(seed))) = (read(variant), read(seed)) else {
            let row = record.line;
            bail!("{file}: row {row} needs a variant and a whole seed; export the table again");
        };
        Ok((variant, seed))
    };
    records[at + 1..].iter().map(pair).collect()
}

pub fn mark(assignment: &Assignment, path: &Path, seeds: Option<&Seeds>) -> Result<Class> {
    let (records, file) = (records::read(path)?, path.display());
    let usual = assignment.worksheet(assignment.setup.seed)?;
    let (columns, rows) = Columns::find(&usual, &records).context(file.to_string())?;
    if rows.len() > MAX_STUDENTS {
        bail!(
            "{file}: there are more than {MAX_STUDENTS} students, which is the limit; split the file"
        );
    }
    let has_variants = rows.iter().any(|row| !columns.variant(row).is_empty());
    if seeds.is_some() && !has_variants {
        bail!("{file}: --answers needs each student's variant; head that column variant");
    }
    let seed = |row: &Record| match columns.check_length(row) {
        Ok(()) if has_variants => seed_of(columns.variant(row), seeds).map(Some),
        checked => checked.map(|()| assignment.setup.seed),
    };
    // Students with the same numbers share the work of replaying slips on them.
    let mut groups: BTreeMap<Result<Option<u64>, String>, Vec<&Record>> = BTreeMap::new();
    rows.iter().for_each(|row| groups.entry(seed(row)).or_default().push(row));
    let marked = groups.par_iter().flat_map_iter(|(seed, rows)| {
        let worksheet =
            seed.clone().and_then(|seed| assignment.worksheet(seed).map_err(|e| e.to_string()));
        let accepted = worksheet.as_ref().map(Accepted::new);
        let student = |row: &&Record| {
            let outcomes = accepted.as_ref().map(|accepted| outcomes(accepted, &columns, row));
            let (name, variant) = (columns.name(row), columns.variant(row).to_owned());
            (row.line, Student { name, variant, outcomes: outcomes.map_err(|&why| why.clone()) })
        };
        rows.iter().map(student).collect::<Vec<_>>()
    });
    let students: BTreeMap<usize, Student> = marked.collect();

    let cells: Vec<String> =
        columns.cells.iter().map(|(_, cell)| usual.sheet().address(cell)).collect();
    let problems = columns.remarks.iter().cloned().chain(problems(&cells, &students)).collect();
    let shared_numbers = (!has_variants).then(|| match assignment.setup.seed {
        Some(seed) => format!("the numbers of seed {seed}"),
        None => "the lesson's own numbers".to_owned(),
    });
    Ok(Class { cells, students: students.into_values().collect(), shared_numbers, problems })
}

fn seed_of(typed: &str, seeds: Option<&Seeds>) -> Result<u64, String> {
    match (Variant::parse(typed), seeds) {
        (None, _) if typed.is_empty() => Err("the variant is missing; fill it in".to_owned()),
        (None, _) => Err(format!("{} is not a variant; write it as on the paper", quoted(typed))),
        (Some(Variant::Seed(seed)), None) => Ok(seed),
        (Some(exam), None) => {
            Err(format!("{exam} is an exam's variant; give its answer table with --answers"))
        }
        (Some(variant @ (Variant::Seed(number) | Variant::Exam(number))), Some(seeds)) => {
            let seed = seeds.get(&variant).or(seeds.get(&Variant::Exam(number)));
            seed.copied().ok_or(format!(
                "the answer table has no variant {variant}; check it against the paper"
            ))
        }
    }
}

/// None for a blank.
fn read_answer(typed: &str) -> Option<Result<f64, String>> {
    // A spreadsheet user types an apostrophe to keep a minus sign from starting a formula.
    let typed = typed.trim_start_matches('\'');
    let bracketed = typed.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_in_doubt =
        bracketed.is_some_and(|inside| input::number::parse(inside).is_ok_and(|n| n > 0.0));
    Some(match typed.to_lowercase().as_str() {
        "" | "-" | "–" | "—" | "?" | "n/a" => return None,
        "masked" => Ok(f64::NEG_INFINITY),
        _ if is_in_doubt => Err(format!(
            "{} may be a spreadsheet's negative number; write it without brackets",
            quoted(typed)
        )),
        _ => input::answer::evaluate(typed).map_err(|error| error.to_string()),
    })
}

fn outcomes(accepted: &Accepted, columns: &Columns, row: &Record) -> Vec<Outcome> {
    let mut answers: Vec<(Cell, f64)> = Vec::new();
    let mut outcomes = Vec::new();
    for (column, cell) in &columns.cells {
        outcomes.push(match row.fields.get(*column).and_then(|typed| read_answer(typed)) {
            None => Outcome::Blank,
            Some(Err(why)) => Outcome::Unreadable(why),
            Some(Ok(answer)) => {
                let earlier = answers.partition_point(|(other, _)| other.name != cell.name);
                let mark = accepted.mark(cell, answer, &answers[..earlier]);
                answers.push((cell.clone(), answer));
                Outcome::Marked(mark)
            }
        });
    }
    // A slip that explains several of a student's cells is proved, where one cell would not do.
    let marks = outcomes.iter_mut().filter_map(|outcome| match outcome {
        Outcome::Marked(mark) => Some(mark),
        _ => None,
    });
    let wrong = marks.zip(answers).filter(|(mark, _)| mark.verdict == Verdict::Wrong);
    let (marks, wrong): (Vec<_>, Vec<_>) = wrong.unzip();
    for (mark, weighed) in marks.into_iter().zip(accepted.diagnose_all(&wrong)) {
        *mark = weighed;
    }
    outcomes
}

/// `students` are by their rows.
fn problems(cells: &[String], students: &BTreeMap<usize, Student>) -> Vec<String> {
    let (mut problems, mut first_rows) = (Vec::new(), HashMap::new());
    for (&row, student) in students {
        let place = format!("row {row} ({})", quoted(&student.name));
        let first = *first_rows.entry(student.name.to_lowercase()).or_insert(row);
        if first != row {
            problems.push(format!("{place}: row {first} has the same name; both are listed"));
        }
        if let Err(why) = &student.outcomes {
            problems.push(format!("{place} is not marked: {why}"));
        }
        for (cell, outcome) in cells.iter().zip(student.marked()) {
            if let Outcome::Unreadable(why) = outcome {
                problems.push(format!("{place}, {cell}: {why}"));
            }
        }
    }
    problems
}
