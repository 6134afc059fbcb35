//! The plain HTML that course systems take: Moodle and Canvas drop style sheets and scripts.

use super::document::{Block, Field, Figure, Grid, Label, Slot};
use super::ink::{Ink, escaped};
use crate::lesson::Tone;
use crate::sheet::Cell;

/// What stands in a blank that earns a mark.
pub type Blank<'a> = &'a dyn Fn(&Cell) -> String;

/// Formulas, remarks and figures. Blanks that earn no marks stay on the student's own paper.
pub fn blocks(blocks: &[Block], blank: Blank) -> String {
    let mut html = String::new();
    for block in blocks {
        match block {
            Block::Remark(words) | Block::Formula(words) => html += &paragraph(words),
            Block::Figures(figures) | Block::Blanks(figures, _) => {
                html.extend(figures.iter().filter_map(|each| figure(each, blank)));
            }
            _ => {}
        }
    }
    html
}

fn figure(figure: &Figure, blank: Blank) -> Option<String> {
    match figure {
        Figure::Grid(grid) => table(grid, blank),
        Figure::Setting(name, value) => {
            Some(format!("<p>{} = {}</p>", line([name]), slot(value, blank)?))
        }
        _ => None,
    }
}

fn table(grid: &Grid, blank: Blank) -> Option<String> {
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
        for each in slots {
            table += &format!("<td>{}</td>", slot(each, blank)?);
        }
    }
    Some(table + "</tr></table>")
}

fn slot(slot: &Slot, blank: Blank) -> Option<String> {
    match slot {
        Slot { figure: Some(figure), .. } => Some(text(figure)),
        Slot { cell: Some(cell), field: Some(Field { is_marked: true, .. }), .. } => {
            Some(blank(cell))
        }
        _ => None,
    }
}

pub fn paragraph(words: &[Ink]) -> String {
    format!("<p>{}</p>", line(words))
}

pub fn line<'a>(words: impl IntoIterator<Item = &'a Ink>) -> String {
    let ink = |ink: &Ink| match ink.tone {
        Tone::Plain => text(&ink.text),
        Tone::Strong => format!("<strong>{}</strong>", text(&ink.text)),
        Tone::Code => format!("<code>{}</code>", text(&ink.text)),
    };
    words.into_iter().map(ink).collect::<String>().replace("</code><code>", "")
}

/// Words as HTML in which Moodle finds no field or end of one, and MathJax no mathematics.
pub fn text(words: &str) -> String {
    /// It shows as nothing, and parts `$$` and `\(` even after entities have been decoded.
    const WORD_JOINER: char = '\u{2060}';
    let mut safe = String::with_capacity(words.len());
    for character in escaped(words).chars() {
        match character {
            '{' | '}' | '~' | '#' | '\\' => safe += &format!("&#{};", u32::from(character)),
            _ => safe.push(character),
        }
        safe.extend(matches!(character, '$' | '\\').then_some(WORD_JOINER));
    }
    safe
}

/// HTML as the text of an XML element.
pub fn within_xml(html: &str) -> String {
    html.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
