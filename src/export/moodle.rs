//! Moodle XML. A problem is one cloze question, so that a student who draws a variant at random
//! keeps its numbers from the first part to the last.

use super::accepted::Accepted;
use super::document::{self, Block, Figure, Grid, Label, Slot};
use super::ink::{Ink, escaped};
use super::problem::Problem;
use crate::figure;
use crate::lesson::Tone;
use crate::sheet::Cell;

/// A file of `questions`, which [`question`] made, in a category of their own.
pub fn file(category: &str, questions: &str) -> String {
    // A slash would start a category within this one.
    let category = escaped(&category.replace('/', "//"));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n<question type=\"category\">\n\
         <category><text>$course$/top/byhand/{category}</text></category>\n</question>\n{questions}</quiz>\n"
    )
}

pub fn question(problem: &Problem) -> String {
    let page = document::worksheet(problem);
    let accepted = Accepted::new(&problem.worksheet);
    let mut html = format!("<p><strong>{}</strong></p>", text(&page.subtitle));
    html.extend(page.introduction.iter().map(|words| format!("<p>{}</p>", line(words))));
    if problem.worksheet.has_masked_answer() {
        html += "<p>For a masked cell, type -inf.</p>";
    }
    for section in &page.sections {
        let number = section.number.map(|number| format!("{number}. ")).unwrap_or_default();
        html += &format!("<h4>{number}{}</h4>", line(&section.title));
        for block in &section.blocks {
            match block {
                Block::Remark(words) | Block::Formula(words) => {
                    html += &format!("<p>{}</p>", line(words))
                }
                Block::Figures(figures) | Block::Blanks(figures, _) => {
                    html.extend(figures.iter().filter_map(|figure| figure_html(&accepted, figure)));
                }
                _ => {}
            }
        }
    }
    // The text is HTML, and the file is XML, so it is escaped once for each.
    let html = html.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(
        "<question type=\"cloze\">\n<name><text>{}</text></name>\n\
         <questiontext format=\"html\"><text>{html}</text></questiontext>\n\
         <generalfeedback format=\"html\"><text></text></generalfeedback>\n\
         <penalty>0</penalty>\n<hidden>0</hidden>\n</question>\n",
        escaped(&problem.subtitle(&page.title)),
    )
}

/// Blanks that earn no marks stay on the student's own paper.
fn figure_html(accepted: &Accepted, figure: &Figure) -> Option<String> {
    match figure {
        Figure::Grid(grid) => table(accepted, grid),
        Figure::Setting(name, slot) => {
            Some(format!("<p>{} = {}</p>", line([name]), slot_html(accepted, slot)?))
        }
        _ => None,
    }
}

fn table(accepted: &Accepted, grid: &Grid) -> Option<String> {
    let heading = |scope: &str, Label { word, index }: &Label| {
        let index = index.map(|index| format!(" <small>{index}</small>")).unwrap_or_default();
        format!("<th scope=\"{scope}\">{}{index}</th>", line(word))
    };
    let mut table = format!(
        "<table cellpadding=\"6\" style=\"text-align:right;margin-bottom:1em\"><tr><th>{}</th>",
        line([&grid.title])
    );
    table.extend(grid.columns.iter().map(|label| heading("col", label)));
    for (label, slots) in &grid.rows {
        table += &format!("</tr><tr>{}", heading("row", label));
        for slot in slots {
            table += &format!("<td>{}</td>", slot_html(accepted, slot)?);
        }
    }
    Some(table + "</tr></table>")
}

fn slot_html(accepted: &Accepted, slot: &Slot) -> Option<String> {
    slot.figure.as_deref().map(text).or_else(|| Some(field(accepted, slot.cell.as_ref()?)))
}

/// The first answer that matches wins: the right ones, then the slips, then anything.
fn field(accepted: &Accepted, cell: &Cell) -> String {
    /// A long sum has as many ways to lose a sign as it has terms.
    const MOST_FORMS: usize = 8;
    let values = accepted.values(cell);
    if values.contains(&f64::NEG_INFINITY) {
        return "{1:SHORTANSWER:=-inf~=−inf~=-∞~=−∞~=-infinity~=masked}".to_owned();
    }
    let tolerance = accepted.tolerance_figure();
    let right = |[low, high]: &[f64; 2]| {
        let [middle, reach] = [high + low, high - low].map(|twice| figure::round(twice / 2.0, 14));
        format!("={middle}:{reach}")
    };
    let mut answers: Vec<String> = accepted.ranges(cell).iter().map(right).collect();
    let mut slips = accepted.slips(cell);
    slips.retain(|(_, value)| value.is_finite());
    let mut listed: Vec<(String, f64)> = Vec::new();
    for (slip, value) in slips {
        // A slip that gives an earlier one's number would never be reached.
        let is_new = listed.iter().all(|(_, known)| (known - value).abs() > 1e-9);
        if is_new && listed.iter().filter(|(id, _)| *id == slip.id).count() < MOST_FORMS {
            listed.push((slip.id.clone(), value));
            // Moodle decodes a field's feedback once before it shows it as HTML.
            let advice =
                text(&format!("Perhaps: {} {}", slip.mistake, slip.remedy)).replace('&', "&amp;");
            answers.push(format!("%0%{}:{tolerance}#{advice}", figure::round(value, 12)));
        }
    }
    format!("{{1:NUMERICAL:{}~%0%*#No known slip gives this number.}}", answers.join("~"))
}

fn line<'a>(words: impl IntoIterator<Item = &'a Ink>) -> String {
    let ink = |ink: &Ink| match ink.tone {
        Tone::Plain => text(&ink.text),
        Tone::Strong => format!("<strong>{}</strong>", text(&ink.text)),
        Tone::Code => format!("<code>{}</code>", text(&ink.text)),
    };
    words.into_iter().map(ink).collect::<String>().replace("</code><code>", "")
}

/// Words as HTML in which Moodle finds no field, and no end of one.
fn text(words: &str) -> String {
    let mut safe = String::with_capacity(words.len());
    for character in escaped(words).chars() {
        match character {
            '{' | '}' | '~' | '#' | '\\' => safe += &format!("&#{};", u32::from(character)),
            _ => safe.push(character),
        }
    }
    safe
}
