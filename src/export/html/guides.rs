//! Diagrams as drawings within the page, and equations with their terms named.

use unicode_width::UnicodeWidthStr;

use super::words::{ink, line};
use crate::export::document::{Drawing, Term};
use crate::export::ink::{Ink, escaped};
use crate::export::outline::{ACROSS, svg_path};

pub fn diagram(Drawing { name, width, height, lines, words }: &Drawing) -> String {
    let word = |([x, y], word): &([usize; 2], Ink)| {
        let style = word.colour.map(|colour| format!(" style=\"fill:#{colour};font-weight:bold\""));
        format!(
            "<text x=\"{x}\" y=\"{}\" textLength=\"{}\"{}>{}</text>\n",
            y + 19,
            word.text.width() * ACROSS,
            style.unwrap_or_default(),
            escaped(&word.text)
        )
    };
    format!(
        "<svg class=\"diagram\" role=\"img\" aria-label=\"Diagram: {}\" viewBox=\"0 0 {width} {height}\" \
         style=\"width:{:.1}em\">\n<path d=\"{}\"/>\n{}</svg>\n",
        escaped(name),
        *width as f64 / 22.0,
        svg_path(lines),
        words.iter().map(word).collect::<String>(),
    )
}

pub fn sum(left: &Ink, terms: &[Term]) -> String {
    let term = |(place, term): (usize, &Term)| {
        format!(
            "<span>{}</span><span class=\"term\" style=\"color:#{}\">{}<span class=\"brace\">{}</span><small>{}</small></span>\n",
            if place == 0 { "=" } else { "+" },
            term.colour,
            ink(&term.written),
            line(&term.values),
            escaped(&term.name),
        )
    };
    let terms: String = terms.iter().enumerate().map(term).collect();
    format!("<div class=\"sum\">{}\n{terms}</div>\n", ink(left))
}

pub fn lines(terms: &[Term]) -> String {
    let row = |Term { written, values, name, .. }: &Term| {
        format!(
            "<tr><td>{}</td><td>{}</td><td><small>{}</small></td></tr>\n",
            line(values),
            ink(written),
            escaped(name)
        )
    };
    format!("<table class=\"lines\">\n{}</table>\n", terms.iter().map(row).collect::<String>())
}
