//! Matrices as tables, and curves as drawings within the page.

use super::form;
use super::words::ink;
use crate::export::document::{Curves, Dots, Figure, Grid, Label, Slot};
use crate::export::ink::{Rgb, escaped};

pub fn all(figures: &[Figure]) -> String {
    let figure = |figure: &Figure| match figure {
        Figure::Grid(grid) => table(grid),
        Figure::Product(grids) => {
            format!(
                "<div class=\"product\">\n{}</div>\n",
                grids.iter().map(table).collect::<String>()
            )
        }
        Figure::Setting(name, value) => format!(
            "<table class=\"setting\"><tr><th scope=\"row\">{} =</th>{}</tr></table>\n",
            ink(name),
            slot(value)
        ),
        Figure::Curves(picture) => curves(picture),
        Figure::Dots(picture) => dots(picture),
    };
    figures.iter().map(figure).collect()
}

fn table(grid: &Grid) -> String {
    let heading = |scope: &str, Label { word, index }: &Label| {
        let index = index.map(|index| format!("<small>{index}</small>")).unwrap_or_default();
        let word =
            word.as_ref().map(|word| format!("<bdi>{}</bdi> ", ink(word))).unwrap_or_default();
        format!("<th scope=\"{scope}\">{word}{index}</th>")
    };
    let row = |(label, slots): &(Label, Vec<Slot>)| {
        format!(
            "<tr>{}{}</tr>\n",
            heading("row", label),
            slots.iter().map(slot).collect::<String>()
        )
    };
    let captions: Vec<String> = grid.captions.iter().map(|caption| escaped(caption)).collect();
    let caption = if captions.is_empty() {
        String::new()
    } else {
        format!("<caption>{}</caption>", captions.join("<br>"))
    };
    format!(
        "<table class=\"matrix\" style=\"--pitch:{}ch\">\n{caption}<thead><tr><th>{}</th>{}</tr></thead>\n<tbody>\n{}</tbody></table>\n",
        grid.pitch,
        ink(&grid.title),
        grid.columns.iter().map(|label| heading("col", label)).collect::<String>(),
        grid.rows.iter().map(row).collect::<String>(),
    )
}

fn slot(slot: &Slot) -> String {
    let Some(figure) = &slot.figure else {
        let field = slot.field.as_ref().map(form::field).unwrap_or_default();
        return format!("<td class=\"blank\">{field}</td>");
    };
    let cell =
        slot.cell.as_ref().map(|cell| format!(" data-cell=\"{}\"", escaped(&cell.to_string())));
    let shade = slot.shade.map(|shade| format!(";background-color:#{shade}"));
    let tag = slot.tag.as_ref().map(|tag| format!("<sup>{}</sup> ", ink(tag)));
    let range = slot.range.as_ref().map(|range| format!(" <small>{range}</small>"));
    let bar = slot.bar.map(|[from, to]| {
        let (from, length) = (100.0 * from, 100.0 * (to - from));
        format!(
            "<span class=\"bar\"><i style=\"margin-left:{from:.1}%;width:{length:.1}%\"></i></span>"
        )
    });
    let [cell, shade, tag, range, bar] =
        [cell, shade, tag, range, bar].map(Option::unwrap_or_default);
    format!(
        "<td{cell} style=\"color:#{}{shade}\">{tag}{}{range}{bar}</td>",
        slot.colour,
        escaped(figure)
    )
}

fn curves(Curves { caption, strips, zero, ends: [first, last] }: &Curves) -> String {
    const WIDTH: f64 = 250.0;
    const GAP: f64 = 10.0;
    let left = if strips.len() == 1 { 4.0 } else { 52.0 };
    let height = (150.0 / strips.len() as f64).clamp(26.0, 110.0);
    let (right, bottom) = (left + WIDTH, strips.len() as f64 * (height + GAP) + 12.0);
    let mut drawing = String::new();
    for (index, (label, heights)) in strips.iter().enumerate() {
        let y = |share: f64| 3.0 + index as f64 * (height + GAP) + (1.0 - share) * height;
        let x = |place: usize| left + WIDTH * place as f64 / (heights.len() - 1).max(1) as f64;
        let points =
            heights.iter().enumerate().map(|(at, &h)| format!("{:.1},{:.1} ", x(at), y(h)));
        drawing += &format!(
            "<path d=\"M{left} {:.1}h{WIDTH}\"/><polyline stroke=\"#{}\" points=\"{}\"/>\
             <text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{}</text>\n",
            y(*zero),
            label.colour.unwrap_or(Rgb::BLACK),
            points.collect::<String>(),
            left - 6.0,
            y(0.5) + 4.0,
            escaped(&label.text),
        );
    }
    format!(
        "<figure><figcaption>{}</figcaption>\n<svg role=\"img\" aria-label=\"{}\" width=\"{}\" height=\"{:.0}\">\n{drawing}\
         <text x=\"{left}\" y=\"{bottom:.0}\">{}</text><text x=\"{right}\" y=\"{bottom:.0}\" text-anchor=\"end\">{}</text></svg></figure>\n",
        ink(caption),
        escaped(&caption.text),
        right + 4.0,
        bottom + 4.0,
        escaped(first),
        escaped(last),
    )
}

fn dots(Dots { caption, rows, group }: &Dots) -> String {
    let row = |(label, dots): &(String, Vec<bool>)| {
        let cell = |dots: &[bool]| {
            let signs: Vec<&str> =
                dots.iter().map(|&is_on| if is_on { "●" } else { "·" }).collect();
            format!("<td>{}</td>", signs.join(" "))
        };
        let cells: String = dots.chunks(*group).map(cell).collect();
        format!("<tr><th scope=\"row\">{}</th>{cells}</tr>\n", escaped(label))
    };
    format!(
        "<table class=\"dots\" style=\"color:#{}\"><caption>{}</caption>\n{}</table>\n",
        caption.colour.unwrap_or(Rgb::BLACK),
        ink(caption),
        rows.iter().map(row).collect::<String>(),
    )
}
