//! Reading exported files back, by the rules of their formats and not by byhand's code.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Write, read_to_string};
use std::path::Path;

pub type Rows = Vec<Vec<f64>>;

/// Each figure of a page that names its cell: its matrix, its row, and the HTML inside it.
pub fn figures(html: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    html.split("<td data-cell=\"").skip(1).map(|rest| {
        let (name, rest) = rest.split_once('[').unwrap();
        let inside = rest.split_once('>').unwrap().1.split_once("</td>").unwrap().0;
        (name, rest.split_once(',').unwrap().0.parse().unwrap(), inside)
    })
}

/// The matrices that a worksheet prints.
pub fn printed(html: &str) -> BTreeMap<String, Rows> {
    let mut matrices = BTreeMap::<String, Rows>::new();
    for (name, row, figure) in figures(html) {
        let rows = matrices.entry(name.to_owned()).or_default();
        rows.resize(row + 1, Vec::new());
        rows[row].push(figure.parse().unwrap());
    }
    matrices
}

/// The text of each cloze question.
pub fn moodle(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("questiontext"));
    texts.map(|node| node.first_element_child().unwrap().text().unwrap().to_owned()).collect()
}

/// What stands inside the braces of each field.
pub fn fields(question: &str) -> Vec<&str> {
    question.split("{1:").skip(1).map(|rest| rest.split_once('}').unwrap().0).collect()
}

/// Whether Moodle gives `answer` the field's mark, and its feedback. The first match wins.
pub fn graded<'a>(field: &'a str, answer: &str) -> (bool, &'a str) {
    let (kind, choices) = field.split_once(':').unwrap();
    let verdict = |choice: &'a str| {
        let (choice, feedback) = choice.split_once('#').unwrap_or((choice, ""));
        let expected = choice.strip_prefix('=').or(choice.strip_prefix("%0%")).unwrap();
        let is_match = match (kind, expected.split_once(':')) {
            ("NUMERICAL", Some((value, tolerance))) => {
                let [value, tolerance] = [value, tolerance].map(|n| n.parse::<f64>().unwrap());
                let reach = tolerance + 1e-14 * value.abs().max(tolerance);
                answer.parse().is_ok_and(|answer: f64| (answer - value).abs() <= reach)
            }
            _ => expected == "*" || expected == answer,
        };
        is_match.then_some((choice.starts_with('='), feedback))
    };
    choices.split('~').find_map(verdict).unwrap_or((false, ""))
}

pub fn unzipped(path: &Path) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    let count = archive.len();
    let part = |index| {
        let file = archive.by_index(index).unwrap();
        (file.name().unwrap().to_string(), read_to_string(file).unwrap())
    };
    (0..count).map(part).collect()
}

/// Rewrites each cell of a workbook's first tab, from `r="B7"` to just before `</c>`. Every
/// formula's stored result is dropped, so that only a real calculation can bring it back.
pub fn edit(path: &Path, mut change: impl FnMut(&str) -> String) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in unzipped(path) {
        let mut pieces = xml.split("<c ");
        let mut edited = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let piece = match piece.split_once('>').unwrap() {
                (tag, _) if tag.ends_with('/') => piece.replacen("/>", "></c>", 1),
                _ => piece.to_owned(),
            };
            let (cell, rest) = piece.split_once("</c>").unwrap();
            let cell = match cell.split_once("</f>") {
                Some((formula, _)) => format!("{formula}</f>"),
                None if name.ends_with("sheet1.xml") => change(cell),
                None => cell.to_owned(),
            };
            edited += &format!("<c {cell}</c>{rest}");
        }
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(edited.as_bytes()).unwrap();
    }
    std::fs::write(path, archive.finish().unwrap().into_inner()).unwrap();
}
