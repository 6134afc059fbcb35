//! The report on a student's function: what happened, why, and on which numbers.

use ndarray::Array2;
use ratatui::text::Span;

use crate::code::exercises::{Example, Report, Verdict};
use crate::figure;
use crate::view::{Sketch, Theme, text};

const MOST_PRINTED_LINES: usize = 8;

pub fn code_report(theme: &Theme, report: &Report, width: usize) -> Sketch {
    let prose_width = width.min(text::PROSE_WIDTH);
    let indented =
        |spans: Vec<Span<'static>>| text::hanging(vec![theme.plain("  ")], spans, prose_width);
    let finding = report.finding.split_whitespace().collect::<Vec<_>>().join(" ");
    let sign =
        if report.verdict == Verdict::Right { theme.good("✓ ") } else { theme.bad("✗ ") };
    let mut sketch = text::hanging(vec![sign], [theme.strong(finding)], prose_width);
    for place in &report.places {
        sketch.push(0, indented(vec![theme.plain(place)]));
    }
    for slip in &report.slips {
        let words = vec![theme.accent(format!("{} ", slip.mistake)), theme.plain(&slip.remedy)];
        sketch.push(1, indented(words));
    }
    if let Some(example) = &report.example {
        sketch.push(
            1,
            Sketch::of_lines(text::wrapped([theme.faint(example.caption())], prose_width)),
        );
        sketch.push(1, matrices(theme, example, width));
    }
    if !report.printed.is_empty() {
        let mut printed = Sketch::of_lines([vec![theme.faint("It printed:")]]);
        let lines: Vec<&str> = report.printed.lines().collect();
        for line in lines.iter().take(MOST_PRINTED_LINES) {
            printed.push_line(text::shortened(theme, [theme.plain(format!("  {line}"))], width));
        }
        if lines.len() > MOST_PRINTED_LINES {
            printed.push_line([theme.faint("  … and more")]);
        }
        sketch.push(1, printed);
    }
    sketch
}

/// The inputs and the two results. If they need several lines, the results come first.
fn matrices(theme: &Theme, example: &Example, width: usize) -> Sketch {
    let input =
        |(name, cells): &(String, Array2<f64>)| matrix(theme, name, &figures(cells, 3), None);
    let inputs: Vec<Sketch> = example.inputs.iter().map(input).collect();
    let (place, comparison) = (&example.place, example.comparison.as_ref());
    let digits = comparison.map_or(2, |comparison| comparison.digits);
    let mut expected = figures(&example.expected, digits);
    if example.masked_cells_are_free {
        expected.mapv_inplace(|figure| figure.replace("-inf", "any"));
    }
    let mut results = vec![matrix(theme, &format!("expected{place}"), &expected, None)];
    if let Some(comparison) = comparison {
        let found = figures(&comparison.found, digits);
        results.push(matrix(theme, &format!("yours{place}"), &found, Some(&comparison.is_wrong)));
    }
    let in_one_line = side_by_side([&inputs[..], &results].concat(), usize::MAX / 2);
    if in_one_line.width <= width {
        return in_one_line;
    }
    let mut sketch = side_by_side(results, width);
    sketch.push(1, side_by_side(inputs, width));
    sketch
}

fn side_by_side(matrices: Vec<Sketch>, width: usize) -> Sketch {
    let (mut sketch, mut x, mut y) = (Sketch::default(), 0, 0);
    for matrix in matrices {
        if x > 0 && x + matrix.width > width {
            (x, y) = (0, sketch.height + 1);
        }
        let next = x + matrix.width + 3;
        sketch.place(x, y, matrix);
        x = next;
    }
    sketch
}

/// With the fewest decimals, up to `digits`, that lose nothing.
fn figures(cells: &Array2<f64>, digits: usize) -> Array2<String> {
    let is_exact = |&decimals: &usize| {
        let mut finite = cells.iter().filter(|cell| cell.is_finite());
        finite.all(|&cell| figure::same(figure::round(cell, decimals), cell))
    };
    let decimals = (0..digits).find(is_exact).unwrap_or(digits);
    cells.mapv(|cell| Example::figure(cell, decimals))
}

/// A wrong cell is starred as well as coloured, for terminals without colour.
fn matrix(
    theme: &Theme,
    title: &str,
    figures: &Array2<String>,
    is_wrong: Option<&Array2<bool>>,
) -> Sketch {
    let width = figures.iter().map(String::len).max().unwrap_or(0);
    let mut sketch = Sketch::of_lines([vec![theme.strong(title)]]);
    for (row, line) in figures.rows().into_iter().enumerate() {
        let mut spans = vec![theme.faint("│")];
        for (column, figure) in line.iter().enumerate() {
            spans.push(match is_wrong.is_some_and(|is_wrong| is_wrong[[row, column]]) {
                true => theme.bad(format!(" {figure:>width$}*")),
                false => theme.plain(format!(" {figure:>width$} ")),
            });
        }
        spans.push(theme.faint("│"));
        sketch.push_line(spans);
    }
    sketch
}
