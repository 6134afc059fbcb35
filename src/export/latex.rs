//! Documents for plain pdflatex. The source is ASCII, whatever words it holds.

mod escape;
mod figures;
mod guides;
mod words;

use super::document::{Block, Document, Head, Kind, Question, Section, Working, column_shares};
use super::ink::Line;
use super::problem::letter;
use escape::escaped;
use words::{ink, line};

const PREAMBLE: &str = include_str!("../../assets/handout.tex");

/// A whole file around `bodies`, which [`body`] made.
pub fn file(bodies: &str) -> String {
    format!("{}\\begin{{document}}\n{bodies}\\end{{document}}\n", PREAMBLE.replace("\r\n", "\n"))
}

/// Whether a body shows some character by its number, for want of a font that has it.
pub fn has_missing_characters(body: &str) -> bool {
    body.contains("\\missing{")
}

/// A document, on pages of its own.
pub fn body(document: &Document) -> String {
    let Head { title, subtitle, details, student } = &document.head;
    let [title, subtitle, details] = [title, subtitle, details].map(|words| escaped(words));
    let name = match student {
        Some(student) => format!("\\named{{{}}}", escaped(student)),
        None if document.kind == Kind::Worksheet => "\\nameless".to_owned(),
        None => String::new(),
    };
    let mut text =
        format!("\\running{{{name}}}{{{subtitle}}}\n\\masthead{{{subtitle}}}{{{title}}}\n");
    for words in [details, name].iter().filter(|words| !words.is_empty()) {
        text += &format!("\\detail{{{words}}}\n");
    }
    text.extend(document.introduction.iter().map(|words| line(words) + "\\par\n"));
    text += "\\thickrule\n";
    text.extend(document.sections.iter().map(|part| section(part, document.kind)));
    if document.kind == Kind::Summary {
        text = format!("\\onepage{{{text}}}\n");
    }
    text + "\\clearpage\\setcounter{page}{1}\n"
}

fn section(section: &Section, kind: Kind) -> String {
    let number = section.number.map(|number| format!("{number}\\enspace ")).unwrap_or_default();
    let (title, aside) = (line(&section.title), escaped(&section.aside));
    // A task stays with its blanks.
    let between = if kind == Kind::Worksheet { "\\nopagebreak\n" } else { "" };
    let blocks: Vec<String> = section.blocks.iter().map(|part| block(part, kind)).collect();
    format!("\n\\heading{{{number}}}{{{title}}}{{{aside}}}\n{}", blocks.join(between))
}

fn block(block: &Block, kind: Kind) -> String {
    let command = |name: &str, words| format!("\\{name}{{{}}}\n", line(words));
    match block {
        Block::Paragraph(words) => line(words) + "\\par\n",
        Block::Item(words) => command("hanging{4mm}{$\\bullet$}", words),
        Block::Remark(words) if kind == Kind::Summary => line(words) + "\\par\n",
        Block::Remark(words) => command("remark", words),
        Block::Notice(words) => command("notice", words),
        Block::Formula(words) => command("formula", words),
        Block::Columns(all) => {
            let (left, right) = all.split_at(all.len().div_ceil(2));
            let [left, right] = [left, right]
                .map(|half| half.iter().map(|words| line(words) + "\\par\n").collect::<String>());
            format!("\\twocolumns{{{left}}}{{{right}}}\n")
        }
        Block::Diagram(drawing) => guides::diagram(drawing),
        Block::Sum(left, terms) => guides::sum(left, terms),
        Block::Lines(terms) => guides::lines(terms),
        Block::Cue(cue, words) => command(&format!("cue{{{cue}}}"), words),
        // Only a long table can break across pages, and only a plain one can be shrunk.
        Block::Table(rows) if kind == Kind::Summary => table(rows, "tabular"),
        Block::Table(rows) => table(rows, if rows.len() > 12 { "longtable" } else { "tabular" }),
        Block::Figures(all) => {
            format!("\\begin{{figures}}\n{}\\end{{figures}}\n", figures::all(all))
        }
        Block::Blanks(all, lines) => {
            let (all, height) = (figures::all(all), 7 * lines);
            let is_short = all.len() < 20_000;
            let inside = if is_short {
                format!("\\beside{{{all}}}{{{height}mm}}")
            } else {
                format!("{all}\\newline\\room{{\\linewidth}}{{{height}mm}}")
            };
            format!("\\begin{{figures}}{inside}\\end{{figures}}\n")
        }
        Block::Workings(all) => all.iter().filter_map(working).collect(),
        Block::Question(asked) => question(asked),
    }
}

fn question(Question { ask, choices, .. }: &Question) -> String {
    let mut text = line(ask) + "\\par\n";
    for (place, choice) in choices.iter().enumerate() {
        text += &format!("\\choice{{{}}}{{{}}}\n", letter(place), line(choice));
    }
    if choices.is_empty() {
        text += "\\nopagebreak Answer \\framebox[24mm]{\\blank}\\par\n";
    }
    text
}

/// Columns share the width by the length of their words, and wrap.
fn table(rows: &[Vec<Line>], environment: &str) -> String {
    let columns = column_shares(rows).into_iter().map(|share| format!("P{{{:.3}}}", share - 0.001));
    let row = |(index, cells): (usize, &Vec<Line>)| {
        let cell = |words: &Line| match index {
            0 => format!("\\labelled{{{}}}", line(words)),
            _ => format!("\\strut {}", line(words)),
        };
        cells.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\ \\hline\n"
    };
    format!(
        "{{\\arrayrulecolor{{hairline}}\\renewcommand{{\\arraystretch}}{{1.15}}%\n\
         \\begin{{{environment}}}{{{}}}\n{}\\end{{{environment}}}\\par}}\n",
        columns.collect::<String>(),
        rows.iter().enumerate().map(row).collect::<String>(),
    )
}

/// A chosen cell takes a line for each step, and any other with arithmetic runs them together.
fn working(working: &Working) -> Option<String> {
    let title = ink(&working.title);
    let steps =
        working.lines.iter().map(|(sign, words)| format!("{} {}", escaped(sign), line(words)));
    let steps: Vec<String> = steps.collect();
    if working.is_chosen {
        let (rule, steps) = (line(&working.rule), steps.join("\\newline "));
        Some(format!("\\working{{{title}}}{{= {rule}\\newline {steps}}}\n"))
    } else {
        working.has_arithmetic().then(|| format!("\\brief{{{title}}}{{{}}}\n", steps.join(" ")))
    }
}
