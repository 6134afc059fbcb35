//! Diagrams as pictures, and equations with their terms named.

use super::escape::{self, escaped};
use super::words::{ink, line};
use crate::export::document::{Drawing, Term};
use crate::export::ink::{Ink, Rgb};
use crate::export::outline::Polygon;

pub fn diagram(Drawing { width, height, lines, words, .. }: &Drawing) -> String {
    let polygon = |polygon: &Polygon| {
        let corners: Vec<String> =
            polygon.iter().map(|[x, y]| format!("{x} {}", height - y)).collect();
        format!("{} m {} l h\n", corners[0], corners[1..].join(" l "))
    };
    let word = |([x, y], word): &([usize; 2], Ink)| {
        let colour = word.colour.unwrap_or(Rgb::BLACK);
        format!(
            "\\put({x},{}){{\\ink{{{colour}}}{{{}}}}}\n",
            height - y - 18,
            escape::code(&word.text)
        )
    };
    format!(
        "\\diagram{{{width}}}{{{height}}}{{{}}}{{{}}}\n",
        lines.iter().map(polygon).collect::<String>(),
        words.iter().map(word).collect::<String>(),
    )
}

pub fn sum(left: &Ink, terms: &[Term]) -> String {
    let term = |Term { written, values, name, colour }: &Term| {
        format!(
            "\\ink{{{colour}}}{{\\term{{{}}}{{{}}}{{{}}}}}",
            ink(written),
            line(values),
            escaped(name)
        )
    };
    let terms: Vec<String> = terms.iter().map(term).collect();
    format!("\\displayed{{\\large {} \\ $=$ \\ {}}}\n", ink(left), terms.join(" \\ $+$ \\ "))
}

pub fn lines(terms: &[Term]) -> String {
    let row = |Term { written, values, name, .. }: &Term| {
        format!(
            "{} & {} & \\labelled{{\\small {}}} \\\\[4pt]\n",
            line(values),
            ink(written),
            escaped(name)
        )
    };
    let rows: String = terms.iter().map(row).collect();
    format!(
        "\\displayed{{\\begin{{tabular}}{{@{{}}l@{{\\qquad}}l@{{\\qquad}}l@{{}}}}\n{rows}\\end{{tabular}}}}\n"
    )
}
