//! Matrices as tables, and curves as pictures.

use super::escape::escaped;
use super::words::ink;
use crate::export::document::{Curves, Dots, Figure, Grid, Label, Slot};
use crate::export::ink::{Ink, Rgb};

pub fn all(figures: &[Figure]) -> String {
    let figure = |figure: &Figure| match figure {
        Figure::Grid(grid) => table(grid),
        Figure::Product(grids) => {
            let [left, right, result] = grids.each_ref().map(table);
            format!(
                "\\begin{{tabular}}[b]{{@{{}}r@{{\\quad}}r@{{}}}}\n& {right} \\\\[6pt]\n{left} & {result}\\end{{tabular}}"
            )
        }
        Figure::Setting(name, Slot { figure: None, .. }) => {
            format!("{} = \\framebox[16mm]{{\\blank}}", ink(name))
        }
        Figure::Setting(name, value @ Slot { range: Some(_), .. }) => {
            format!("\\twolines{{{} =}}{{\\place{{\\strut}}}} {}", ink(name), slot(value))
        }
        Figure::Setting(name, value) => format!("{} = {}", ink(name), slot(value)),
        Figure::Curves(picture) => curves(picture),
        Figure::Dots(picture) => dots(picture),
    };
    figures.iter().map(|each| format!("\\piece{{{}}}%\n", figure(each))).collect()
}

fn table(grid: &Grid) -> String {
    let parts = |Label { word, index }: &Label| {
        let word = word.as_ref().map(|word| format!("\\labelled{{{}}}", ink(word)));
        [word, index.map(|index| format!("\\place{{{index}}}"))]
    };
    let heading = |label| {
        let text = match parts(label) {
            [Some(word), Some(index)] => format!("\\twolines{{{word}}}{{{index}}}"),
            parts => parts.into_iter().flatten().collect(),
        };
        format!(
            " & \\multicolumn{{1}}{{r}}{{\\atleast{{{:.2}em}}{{{text}}}}}",
            0.55 * grid.pitch as f64
        )
    };
    let (count, first) = (grid.columns.len(), &grid.rows[0].1[0]);
    let (columns, rule) = match first.figure {
        None => ("r|".repeat(count), format!("\\cline{{2-{}}}", count + 1)),
        Some(_) => ("r".repeat(count) + "|", String::new()),
    };
    let row = |(label, slots): &(Label, Vec<Slot>)| {
        let cell = |each: &Slot| match (&each.figure, each.shade) {
            (None, _) => " & \\blank".to_owned(),
            (_, Some(shade)) => format!(" & \\cellcolor[HTML]{{{shade}}}{}", slot(each)),
            (_, None) => format!(" & {}", slot(each)),
        };
        let label: Vec<String> = parts(label).into_iter().flatten().collect();
        format!("{}{} \\\\{rule}\n", label.join("\\ "), slots.iter().map(cell).collect::<String>())
    };
    let table = format!(
        "\\begin{{tabular}}[b]{{@{{}}r|{columns}}}\n\\multicolumn{{1}}{{@{{}}l}}{{{}}}{} \\\\{rule}\n{}\\end{{tabular}}",
        ink(&grid.title),
        grid.columns.iter().map(heading).collect::<String>(),
        grid.rows.iter().map(row).collect::<String>(),
    );
    let captions: Vec<String> = grid.captions.iter().map(|caption| escaped(caption)).collect();
    if captions.is_empty() {
        table
    } else {
        format!("\\captioned{{{}}}{{{table}}}", captions.join("\\par "))
    }
}

fn slot(slot: &Slot) -> String {
    let figure = escaped(slot.figure.as_deref().unwrap_or_default());
    let mut text = format!("\\ink{{{}}}{{{figure}}}", slot.colour);
    if let Some(tag) = &slot.tag {
        text = format!("{{\\scriptsize {}}}\\ {text}", ink(tag));
    }
    if let Some([from, to]) = slot.bar {
        text += &format!("\\sharebar{{{}}}{{{from:.3}}}{{{:.3}}}", slot.colour, to - from);
    }
    match &slot.range {
        Some(range) => format!("\\twolines{{{text}}}{{\\place{{{}}}}}", escaped(range)),
        None => text,
    }
}

fn curves(Curves { caption, strips, zero, ends: [first, last] }: &Curves) -> String {
    // In points.
    const WIDTH: f64 = 180.0;
    let height = (110.0 / strips.len() as f64).clamp(20.0, 80.0).round();
    let strip = |(label, heights): &(Ink, Vec<f64>)| {
        let point = |(place, share): (usize, &f64)| {
            let x = WIDTH * place as f64 / (heights.len() - 1).max(1) as f64;
            format!("{x:.1} {:.1} {}\n", share * height, if place == 0 { 'm' } else { 'l' })
        };
        format!(
            "\\raisebox{{{}bp}}{{\\place{{{}}}}} & \\rlap{{\\textcolor{{hairline}}{{\\rule[{:.1}bp]{{{WIDTH}bp}}{{0.4pt}}}}}}\
             \\curve{{{}}}{{{}}}\\rule{{0pt}}{{{}bp}} \\\\\n",
            height / 2.0 - 2.0,
            escaped(&label.text),
            zero * height,
            label.colour.unwrap_or(Rgb::BLACK),
            heights.iter().enumerate().map(point).collect::<String>(),
            height + 4.0,
        )
    };
    let axis = format!(
        "\\makebox[{WIDTH}bp]{{\\place{{{}}}\\hfill\\place{{{}}}}}",
        escaped(first),
        escaped(last)
    );
    captioned("rl", &ink(caption), strips.iter().map(strip).collect::<String>() + " & " + &axis)
}

fn dots(Dots { caption, rows, group }: &Dots) -> String {
    let colour = caption.colour.unwrap_or(Rgb::BLACK);
    let row = |(label, dots): &(String, Vec<bool>)| {
        let dot = |&is_on: &bool| {
            format!("\\makebox[1em]{{$\\{}$}}", if is_on { "bullet" } else { "cdot" })
        };
        let groups: Vec<String> =
            dots.chunks(*group).map(|dots| dots.iter().map(dot).collect()).collect();
        format!(
            "\\labelled{{{}}} & \\ink{{{colour}}}{{{}}} \\\\\n",
            escaped(label),
            groups.join("\\,\\vrule\\,%\n")
        )
    };
    captioned("r|l|", &ink(caption), rows.iter().map(row).collect())
}

fn captioned(columns: &str, caption: &str, rows: String) -> String {
    format!(
        "\\begin{{tabular}}[b]{{@{{}}{columns}}}\n\\multicolumn{{2}}{{@{{}}l}}{{{caption}}} \\\\\n{rows}\\end{{tabular}}"
    )
}
