//! Filling one column of a gradebook that Canvas or Moodle exported, so that it imports again.

use anyhow::{Result, bail};

use super::feedback;
use super::student::{Class, Student, written};
use crate::class::directory::Directory;
use crate::class::roster::{Roster, is_points_possible};
use crate::export::csv;
use crate::input::quoted;
use crate::input::records::Record;
use crate::spelling::counted;

/// Moodle refuses a higher grade, unless the site allows it.
const MOODLE_MOST: f64 = 100.0;

pub struct Filled {
    pub table: String,
    /// What was done, and what was left out.
    pub remarks: Vec<String>,
}

/// Fills the column called `column`, or as the assignment is, and adds it if there is none. Marks
/// are scaled to `out_of`, or to the column's own points. Every other cell stays as it is.
pub fn fill(
    class: &Class,
    records: &[Record],
    column: Option<&str>,
    out_of: Option<f64>,
) -> Result<Filled> {
    let roster = Roster::of(records)?;
    let Some(header) = roster.header else {
        bail!("it has no header; give the gradebook as Canvas or Moodle exports it");
    };
    let mut rows: Vec<Vec<String>> = records.iter().map(|row| row.fields.clone()).collect();
    let width = rows[header..].iter().map(Vec::len).max().unwrap_or(0);
    let title = column.unwrap_or(&class.title);
    let existing = find_column(&rows[header], title)?;
    let at = existing.unwrap_or(width);
    rows.iter_mut().for_each(|row| row.resize(width.max(at + 1), String::new()));
    let has_commas = rows[header + 1..].iter().flatten().any(|field| has_decimal_comma(field));
    let figure = |marks: f64| written(marks).replace('.', if has_commas { "," } else { "." });

    let points_row = records.iter().position(is_points_possible);
    let points = points_row.and_then(|row| rows[row][at].replace(',', ".").parse::<f64>().ok());
    let out_of = out_of
        .or(points.filter(|points| *points > 0.0 && points.is_finite()))
        .unwrap_or(class.out_of());
    if let Some(row) = points_row.filter(|_| points != Some(out_of)) {
        rows[row][at] = figure(out_of);
    }
    if existing.is_none() {
        rows[header][at] = title.to_owned();
    }
    let heading = rows[header][at].clone();
    let comments = heading.strip_suffix("(Real)").map(|item| format!("{item}(Feedback)"));
    let comments = rows[header].iter().position(|own| Some(own) == comments.as_ref());

    let mut remarks = Vec::new();
    let (mut filled, mut changed) = (0, 0);
    for (row, student) in matched(class, &roster, &mut remarks) {
        let share =
            student.score(&class.items).unwrap_or_default() / class.out_of().max(f64::MIN_POSITIVE);
        let old = &rows[row][at];
        if old.eq_ignore_ascii_case("EX") {
            remarks.push(format!("{} is excused, and stays so.", student.reference()));
            continue;
        }
        filled += 1;
        changed += usize::from(!["", "-"].contains(&&**old));
        rows[row][at] = figure(share * out_of);
        if let Some(comments) = comments {
            rows[row][comments] = feedback::line(student, &class.items);
        }
    }
    if filled == 0 {
        bail!("none of the marked students is in it; give this class's gradebook");
    }
    let mut done = vec![format!(
        "{} {} has {filled} of {}, out of {}.",
        if existing.is_some() { "The column" } else { "A new column" },
        quoted(&heading),
        counted(roster.people.len(), "student"),
        written(out_of),
    )];
    if out_of != class.out_of() {
        done.push(format!("The marks are scaled from {}.", written(class.out_of())));
    }
    if changed > 0 {
        done.push(format!("That replaces {}.", counted(changed, "earlier grade")));
    }
    if existing.is_none() {
        done.push("To fill a column that is there, name it with --column.".to_owned());
    }
    if points_row.is_none() && out_of > MOODLE_MOST {
        done.push(format!(
            "Moodle may refuse grades over {MOODLE_MOST}; --out-of {MOODLE_MOST} scales them."
        ));
    }
    remarks.insert(0, done.join(" "));
    let separator = if has_commas { ';' } else { ',' };
    let table = rows[header..].iter().map(|row| csv::row_as_read(row, separator)).collect();
    Ok(Filled { table, remarks })
}

/// The column headed `title`, Canvas's `title (123)` or Moodle's `Assignment: title (Real)`.
fn find_column(headings: &[String], title: &str) -> Result<Option<usize>> {
    let wanted = title.trim().to_lowercase();
    let is_meant = |&at: &usize| {
        let heading = headings[at].to_lowercase();
        let is_tag = |tag: &str| tag == "real)" || tag.trim_end_matches(')').parse::<u64>().is_ok();
        let item = heading.rsplit_once(" (").filter(|(_, tag)| is_tag(tag)).map(|(item, _)| item);
        heading == wanted
            || item == Some(&wanted)
            || heading.ends_with("(real)")
                && item
                    .and_then(|item| item.split_once(": "))
                    .is_some_and(|(_, name)| name == wanted)
    };
    match (0..headings.len()).filter(is_meant).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        [first, second, ..] => bail!(
            "{} and {} both fit; give one in full with --column",
            quoted(&headings[first]),
            quoted(&headings[second])
        ),
    }
}

/// `7,5` or `10,00`, which a system in such a language expects back.
fn has_decimal_comma(field: &str) -> bool {
    field.split_once(',').is_some_and(|(whole, decimals)| {
        whole.parse::<u32>().is_ok() && decimals.len() <= 2 && decimals.parse::<u32>().is_ok()
    })
}

/// Each marked student who is surely in the gradebook, with the index of their record.
fn matched<'a>(
    class: &'a Class,
    roster: &Roster,
    remarks: &mut Vec<String>,
) -> Vec<(usize, &'a Student)> {
    let people: Vec<_> = roster.people.iter().map(|(_, person)| person.clone()).collect();
    let directory = Directory::new(&people);
    let mut claims: Vec<Vec<&Student>> = vec![Vec::new(); people.len()];
    for student in class.marked() {
        match directory.find(&student.person, None) {
            Some(place) => claims[place].push(student),
            None => remarks.push(format!(
                "{} matches no row, or more than one; enter the mark by hand.",
                student.reference()
            )),
        }
    }
    let mut matched = Vec::new();
    for ((row, _), students) in roster.people.iter().zip(claims) {
        match students[..] {
            [] => {}
            [student] => matched.push((*row, student)),
            _ => {
                let all: Vec<String> = students.iter().map(|student| student.reference()).collect();
                remarks.push(format!(
                    "{} match the same row; enter the mark by hand.",
                    all.join(" and ")
                ));
            }
        }
    }
    matched
}
