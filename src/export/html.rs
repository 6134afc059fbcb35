//! Documents as one web page that needs no network.

mod figures;
mod form;
mod guides;
mod words;

use super::document::{self, Block, Document, Head, Kind, Section, Working, column_shares, length};
use super::ink::{Ink, Line, escaped};
use super::problem::{Problem, Purpose};
use words::{ink, line};

const STYLE: &str = include_str!("../../assets/handout.css");
/// Lets a reader step through a key. Without it, the page still shows everything.
const KEY_SCRIPT: &str = include_str!("../../assets/key.js");
const WORKSHEET_SCRIPT: &str = include_str!("../../assets/worksheet.js");
const PRACTICE_SCRIPT: &str = include_str!("../../assets/practice.js");

/// A page around `articles`, which are documents of one `kind`. `first` is the first's problem.
pub fn page(first: &Problem, kind: Kind, articles: &str) -> String {
    let scripts: &[&str] = match (kind, first.purpose) {
        (Kind::Key, _) => &[KEY_SCRIPT],
        (Kind::Worksheet, Purpose::Practice) => &[WORKSHEET_SCRIPT, PRACTICE_SCRIPT],
        (Kind::Worksheet, _) => &[WORKSHEET_SCRIPT],
        (Kind::Notes | Kind::Summary, _) => &[],
    };
    let script: String =
        scripts.iter().map(|code| format!("<script type=\"module\">\n{code}</script>\n")).collect();
    let page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{articles}{script}</body>\n</html>\n",
        escaped(&Head::of_paper(first).title)
    );
    // A checkout on Windows may have changed the assets' line ends.
    page.replace("\r\n", "\n")
}

/// The paper as a form to fill in.
pub fn worksheet(problem: &Problem) -> String {
    const NO_SCRIPT: &str = "<noscript><p class=\"notice\">Scripts are off here, so nothing that you \
        type can be saved. Download this page and open it in a browser, or print it.</p></noscript>\n\
        <p class=\"warning\" role=\"alert\"></p>\n";
    let document = document::worksheet(problem);
    let contents = contents(&document, &(form::name(&document.head) + NO_SCRIPT));
    format!(
        "<article class=\"worksheet\">\n{}<form autocomplete=\"off\">\n{contents}{}</form>\n</article>\n",
        running(&document.head, "Name"),
        form::foot(problem),
    )
}

/// A document that is only read.
pub fn article(document: &Document) -> String {
    let head = &document.head;
    let (attributes, running) = match document.kind {
        Kind::Summary => {
            let points = points_for_one_page(document);
            (format!("class=\"summary\" style=\"--points:{points:.1}pt\""), String::new())
        }
        Kind::Notes => ("class=\"notes\"".to_owned(), String::new()),
        Kind::Key | Kind::Worksheet => ("class=\"key\"".to_owned(), running(head, "")),
    };
    let name = if head.student.is_some() { form::name(head) } else { String::new() };
    format!(
        "<article {attributes}>\n{running}<div>\n{}</div>\n</article>\n",
        contents(document, &name)
    )
}

/// The line that a printer repeats at the top of every page.
fn running(head: &Head, label: &str) -> String {
    format!(
        "<div class=\"running\"><p><span>{label} <bdi>{}</bdi></span> <span>{}</span></p></div>\n",
        escaped(head.student.as_deref().unwrap_or_default()),
        escaped(&head.subtitle),
    )
}

fn contents(Document { head, introduction, sections, .. }: &Document, under_title: &str) -> String {
    let mut html = format!(
        "<header>\n<p class=\"kind\">{}</p>\n<h1>{}</h1>\n",
        escaped(&head.subtitle),
        escaped(&head.title)
    );
    if !head.details.is_empty() {
        html += &format!("<p class=\"details\">{}</p>\n", escaped(&head.details));
    }
    html += under_title;
    html.extend(introduction.iter().map(|words| format!("<p>{}</p>\n", line(words))));
    html += "</header>\n";
    html.extend(sections.iter().map(section));
    html
}

/// The size of type at which a document's tables fill one page at most.
fn points_for_one_page(document: &Document) -> f64 {
    /// A page's height less the headings, in points, and the characters across it at one point.
    const HEIGHT: f64 = 620.0;
    const ACROSS: f64 = 960.0;
    /// For what grows with the type, and for lines that break sooner than their length says.
    const SPARE_LINES: f64 = 5.0;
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
        (heights.sum::<f64>() + SPARE_LINES) * 1.25 * points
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
        Block::Question(question) => form::question(question),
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
