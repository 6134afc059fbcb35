//! LibreOffice recalculates the live workbooks.

use std::collections::HashMap;
use std::fs;

use serde_json::{Map, Value as Json, json};

use super::readers::{self, Rows};
use super::{Desk, has};

type Tab = Vec<Vec<String>>;

/// The first tab of each workbook, as LibreOffice calculates it.
pub fn recalculated(desk: &Desk, books: &[String]) -> Vec<Tab> {
    let profile = desk.path("profile").to_string_lossy().replace('\\', "/").replace(' ', "%20");
    let profile = format!("-env:UserInstallation=file:///{}", profile.trim_start_matches('/'));
    // Tabs between cells, UTF-8, and numbers in full.
    let filter = "csv:Text - txt - csv (StarCalc):9,34,76,1,,1033,false,false,false";
    let mut arguments = vec![&*profile, "--convert-to", filter];
    arguments.extend(books.iter().map(String::as_str));
    desk.run("soffice", "--headless", &arguments);
    let tab = |book: &String| {
        let text = desk.read(&book.replace(".xlsx", ".csv"));
        text.lines()
            .map(|line| line.split('\t').map(|cell| cell.trim_matches('"').to_owned()).collect())
            .collect()
    };
    books.iter().map(tab).collect()
}

/// The row of a matrix's first cell, found under its heading.
fn first_row(tab: &Tab, name: &str, matrix: &Rows) -> Option<usize> {
    let is_heading =
        |row: &Vec<String>| row[0].split(" = ").next() == Some(name) && row[1].is_empty();
    let heading = tab.iter().position(is_heading)?;
    let filled = (heading..tab.len()).find(|&row| !tab[row][1].is_empty())?;
    Some(filled + usize::from(matrix.concat().len() > 1))
}

fn matrices(shown: &Json) -> HashMap<String, Rows> {
    let number = |cell: &Json| cell.as_f64().unwrap_or(f64::NEG_INFINITY);
    let row = |row: &Json| row.as_array().unwrap().iter().map(number).collect();
    let all = shown["matrices"].as_object().unwrap().iter();
    all.map(|(name, rows)| (name.clone(), rows.as_array().unwrap().iter().map(row).collect()))
        .collect()
}

/// Changes the first cell of every input that holds a plain number, and returns the new inputs.
fn change_inputs(desk: &Desk, lesson: &str, book: &str, tab: &Tab) -> Map<String, Json> {
    let own = matrices(&desk.json(&format!("show {lesson}")));
    let mut places: HashMap<String, (&String, Rows)> = (own.iter())
        .filter_map(|(name, rows)| {
            Some((format!("r=\"B{}\"", first_row(tab, name, rows)? + 1), (name, rows.clone())))
        })
        .collect();
    let mut inputs = Map::new();
    readers::edit(&desk.path(book), |cell| {
        let Some((name, mut rows)) = places.remove(cell.split(' ').next().unwrap()) else {
            return cell.to_owned();
        };
        // An index can only move by a whole step, and a size cannot move at all.
        let old = rows[0][0];
        let fits = [0.25, 1.0, -1.0].into_iter().any(|step| {
            rows[0][0] = old + step;
            let setting = format!("{name}={}", json!(rows));
            let shown =
                desk.attempt("byhand", &format!("show {lesson} --format json --set"), &[&setting]);
            serde_json::from_slice(&shown.stdout).is_ok_and(|shown: Json| {
                let new = matrices(&shown);
                own.iter().all(|(name, rows)| {
                    new.get(name).is_some_and(|new| new.concat().len() == rows.concat().len())
                })
            })
        });
        if !fits {
            return cell.to_owned();
        }
        inputs.insert(name.clone(), json!(rows));
        format!("{}<v>{}</v>", cell.split_once("<v>").unwrap().0, rows[0][0])
    });
    inputs
}

#[test]
fn a_changed_input_gives_what_show_gives() {
    if !has("soffice", "a live workbook follows its inputs") {
        return;
    }
    let desk = Desk::new();
    let lessons = desk.lessons();
    let books: Vec<String> = lessons.iter().map(|lesson| format!("{lesson}.xlsx")).collect();
    lessons.iter().for_each(|lesson| _ = desk.export(&format!("{lesson} --key -o {lesson}.xlsx")));
    let before = recalculated(&desk, &books);
    for ((lesson, book), tab) in lessons.iter().zip(&books).zip(&before) {
        let inputs = change_inputs(&desk, lesson, book, tab);
        fs::write(desk.path(&format!("{lesson}.json")), json!(inputs).to_string()).unwrap();
    }
    for ((lesson, tab), old) in lessons.iter().zip(recalculated(&desk, &books)).zip(before) {
        let mut moved = 0;
        for (name, rows) in matrices(&desk.json(&format!("show {lesson} --inputs {lesson}.json"))) {
            // Side demonstrations are on another tab.
            let Some(top) = first_row(&tab, &name, &rows) else { continue };
            for (place, expected) in rows.concat().into_iter().enumerate() {
                let (row, column) = (top + place / rows[0].len(), 1 + place % rows[0].len());
                let found: f64 = tab[row][column].parse().unwrap_or(f64::NAN);
                let is_masked =
                    expected.is_infinite() && (found < -1e80 || tab[row][column] == "-∞");
                let agrees = is_masked
                    || expected.is_finite()
                        && (found - expected).abs() < 1e-9 * expected.abs().max(1.0);
                assert!(
                    agrees,
                    "{lesson}: cell {place} of {name} is {}, not {expected}",
                    tab[row][column]
                );
                moved += usize::from(tab[row][column] != old[row][column]);
            }
        }
        assert!(moved >= 10, "{lesson}: only {moved} cells moved");
    }
}
