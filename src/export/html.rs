//! Documents as one web page that needs no network.

mod figures;
mod guides;
mod words;

use super::document::{Block, Document, Kind, Section, Working, column_shares, length};
use super::ink::{Ink, Line, escaped};
use words::{ink, line};

const STYLE: &str = include_str!("../../assets/handout.css");
/// Lets a reader step through a key. Without it, the page still shows everything.
const SCRIPT: &str = include_str!("../../assets/key.js");

/// A page around `articles`, which [`article`] made of documents of one `kind`.
pub fn page(title: &str, kind: Kind, articles: &str) -> String {
    let script =
        if kind == Kind::Key { format!("<script>\n{SCRIPT}</script>\n") } else { String::new() };
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{articles}{script}</body>\n</html>\n",
        escaped(title)
    );
    // A checkout on Windows may have changed the assets' line ends.
    page.replace("\r\n", "\n")
}

pub fn article(document: &Document) -> String {
    let sections: String = document.sections.iter().map(section).collect();
    let (class, extra) = match document.kind {
        Kind::Worksheet => ("worksheet", "<p class=\"name\">Name</p>\n"),
        Kind::Key => ("key", ""),
        Kind::Notes => ("notes", ""),
        Kind::Summary => ("summary", ""),
    };
    let style = match document.kind {
        Kind::Summary => format!(" style=\"--points:{:.1}pt\"", points_for_one_page(document)),
        _ => String::new(),
    };
    let introduction =
        document.introduction.iter().map(|words| format!("<p>{}</p>\n", line(words)));
    format!(
        "<article class=\"{class}\"{style}>\n<header>\n<p class=\"kind\">{}</p>\n<h1>{}</h1>\n{extra}{}</header>\n{sections}</article>\n",
        escaped(&document.subtitle),
        escaped(&document.title),
        introduction.collect::<String>(),
    )
}

/// The size of type at which a document's tables fill one page at most.
fn points_for_one_page(document: &Document) -> f64 {
    /// A page's height less the headings, in points, and the characters across it at one point.
    const HEIGHT: f64 = 620.0;
    const ACROSS: f64 = 960.0;
    let height = |points: f64| -> f64 {
        let lines =
            |words: &[Ink], share: f64| (length(words) as f64 * points / ACROSS / share).ceil();
        let blocks = document.sections.iter().flat_map(|section| &section.blocks);
        let heights = blocks.map(|block| match block {
            Block::Table(rows) => {
                let shares = column_shares(rows);
                let tallest = |row: &Vec<Line>| {
                    row.iter().zip(&shares).map(|(w, &s)| lines(w, s)).fold(1.0, f64::max)
                };
                rows.iter().map(|row| tallest(row) + 0.2).sum()
            }
            Block::Paragraph(words) | Block::Remark(words) => lines(words, 1.0) + 0.4,
            Block::Columns(all) => {
                all.iter().map(|words| lines(words, 0.48)).sum::<f64>() / 2.0 + 3.0
            }
            Block::Diagram(drawing) => drawing.height as f64 / 27.0 + 1.0,
            Block::Sum(..) => 5.5,
            Block::Lines(terms) => 1.7 * terms.len() as f64 + 1.0,
            _ => 0.0,
        });
        heights.sum::<f64>() * 1.25 * points
    };
    (50..=100)
        .rev()
        .map(|tenths| f64::from(tenths) / 10.0)
        .find(|&p| height(p) <= HEIGHT)
        .unwrap_or(5.0)
}

fn section(section: &Section) -> String {
    let number = section.number.map(|n| format!("<span class=\"number\">{n}</span> "));
    format!(
        "<section>\n<h2>{}<span>{}</span> <small>{}</small></h2>\n{}</section>\n",
        number.unwrap_or_default(),
        line(&section.title),
        escaped(&section.aside),
        section.blocks.iter().map(block).collect::<String>(),
    )
}

fn block(block: &Block) -> String {
    let paragraph = |class: &str, words| format!("<p class=\"{class}\">{}</p>\n", line(words));
    match block {
        Block::Paragraph(words) => format!("<p>{}</p>\n", line(words)),
        Block::Item(words) => format!("<ul><li>{}</li></ul>\n", line(words)),
        Block::Remark(words) => paragraph("remark", words),
        Block::Notice(words) => paragraph("notice", words),
        Block::Formula(words) => paragraph("formula", words),
        Block::Columns(all) => {
            format!(
                "<div class=\"columns\">\n{}</div>\n",
                all.iter().map(|words| paragraph("term", words)).collect::<String>()
            )
        }
        Block::Diagram(drawing) => guides::diagram(drawing),
        Block::Sum(left, terms) => guides::sum(left, terms),
        Block::Lines(terms) => guides::lines(terms),
        Block::Cue(cue, words) => {
            format!(
                "<dl class=\"{}\"><dt>{cue}</dt><dd>{}</dd></dl>\n",
                cue.to_lowercase(),
                line(words)
            )
        }
        Block::Table(rows) => {
            let heading = |(words, share): (&Line, f64)| {
                format!("<th style=\"--share:{:.0}%\">{}</th>", 100.0 * share, line(words))
            };
            let row = |cells: &Vec<Line>| {
                let cells = cells.iter().map(|words| format!("<td>{}</td>", line(words)));
                format!("<tr>{}</tr>\n", cells.collect::<String>())
            };
            format!(
                "<table class=\"words\">\n<tr>{}</tr>\n{}</table>\n",
                rows[0].iter().zip(column_shares(rows)).map(heading).collect::<String>(),
                rows[1..].iter().map(row).collect::<String>(),
            )
        }
        Block::Figures(all) => format!("<div class=\"figures\">\n{}</div>\n", figures::all(all)),
        Block::Blanks(all, lines) => format!(
            "<div class=\"figures\">\n{}<div class=\"room\" style=\"--lines:{lines}\"></div>\n</div>\n",
            figures::all(all)
        ),
        Block::Workings(all) => {
            format!(
                "<div class=\"workings\">\n{}</div>\n",
                all.iter().map(working).collect::<String>()
            )
        }
    }
}

fn working(working: &Working) -> String {
    let class = match working {
        _ if working.is_chosen => "chosen",
        _ if working.has_arithmetic() => "other",
        _ => "copy",
    };
    let operands: Vec<String> = working.operands.iter().map(ToString::to_string).collect();
    let lines = working
        .lines
        .iter()
        .map(|(sign, figures)| format!(" <span>{sign} {}</span>", line(figures)));
    format!(
        "<div class=\"working {class}\" data-of=\"{}\" data-uses=\"{}\">{}<div><span class=\"rule\">= {}</span>{}</div></div>\n",
        escaped(&working.cell.to_string()),
        escaped(&operands.join(" ")),
        ink(&working.title),
        line(&working.rule),
        lines.collect::<String>(),
    )
}
