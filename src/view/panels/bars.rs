//! A bar beside each number of a row. The matrices of one panel share a scale.

use ratatui::style::Style;

use crate::view::grid::{Grid, window};
use crate::view::picture::{Extent, Numbers};
use crate::view::text::{self, Spans};
use crate::view::{Scene, Size, Sketch, Target};

/// The fewest columns that a bar takes.
const SHORTEST: usize = 2;

pub fn draw(scene: &Scene, parts: &[Numbers], room: Size) -> Sketch {
    let grids: Vec<Grid> = parts.iter().map(|part| Grid::new(scene, part)).collect();
    let first = grids[0].matrix;
    // With several rows to choose from, the focus picks one; otherwise it is the last.
    let focus = grids.iter().find_map(Grid::focus);
    let series = |grid: &Grid| focus.map_or(usize::MAX, |at| at.1).min(grid.matrix.columns() - 1);

    let values = || grids.iter().flat_map(|grid| grid.matrix.cells.column(series(grid)).to_vec());
    let mut extent = Extent::of(values());
    let are_weights =
        extent.low == 0.0 && (values().sum::<f64>() - grids.len() as f64).abs() < 1e-9;
    if are_weights {
        extent.high = extent.high.max(1.0);
    }

    let rows = window(first.rows(), room.height, focus.map_or(0, |at| at.0));
    let label = |row| grids[0].label(first.row_label(row), focus.is_some_and(|at| at.0 == row), 12);
    let label_width = rows.clone().map(|row| text::width(&label(row))).max().unwrap_or(0) + 1;
    let numbers: usize = grids.iter().map(|grid| grid.number_width + 4).sum();
    if parts.len() > 1 && label_width + numbers + SHORTEST * parts.len() > room.width + 1 {
        // No number may be cut short, so the one with the focus stands alone.
        let alone = grids.iter().position(|grid| grid.focus().is_some()).unwrap_or(0);
        let mut sketch = draw(scene, &parts[alone..=alone], room);
        sketch.is_cut = true;
        return sketch;
    }
    let longest = if room.width > 100 { 30 } else { 20 };
    let length =
        (room.width.saturating_sub(label_width + numbers) / grids.len()).clamp(SHORTEST, longest);
    let unit = (length - 1) as f64 / extent.length();
    let axis = ((-extent.low * unit).ceil() as usize).min(length);

    let mut sketch = Sketch::default();
    sketch.is_cut = rows.len() < first.rows();
    let lines = || (1..).step_by(1 + scene.spacing.between_rows()).zip(rows.clone());
    lines().for_each(|(y, row)| _ = sketch.put_all(0, y, label(row)));
    let mut x = label_width;
    for grid in &grids {
        let (operand, column) = (grid.operand, series(grid));
        let mut title = grid.title();
        title[0].content = scene.theme.spelled(scene.sheet().shown(&operand.name)).into();
        let end = sketch.put_all(x + 1, 0, title);
        if grid.matrix.columns() > 1 {
            let which = [scene.theme.faint(format!(" {}", grid.matrix.column_label(column)))];
            sketch.put_all(end, 0, text::shortened(scene.theme, which, length));
        }
        for (y, row) in lines().filter(|(_, row)| *row < grid.matrix.rows()) {
            let end = sketch.put_all(x, y, grid.cell(row, column));
            sketch.mark(x, y, end - x + length, Target::Cell(operand.cell(row, column)));
            let value = grid.matrix.cells[[row, column]];
            let cells =
                if grid.is_hidden(row, column) || !value.is_finite() { 0.0 } else { value * unit };
            sketch.put_all(end, y, bar(scene, cells, axis, scene.style(&operand.name)));
        }
        x += grid.number_width + 4 + length;
    }
    sketch.width = sketch.width.max(x - 1);
    if sketch.is_cut {
        let arrow = if rows.end < first.rows() { "↓" } else { "↑" };
        sketch.put(0, 0, scene.theme.accent(arrow));
    }
    sketch
}

/// A bar `cells` long, from an axis that has `axis` columns to its left.
fn bar(scene: &Scene, cells: f64, axis: usize, style: Style) -> Spans {
    let right = blocks(cells.max(0.0));
    // Blocks that grow leftward come only in halves.
    let halves = ((-cells.min(0.0) * 2.0).round() as usize).min(2 * axis);
    let left = "▐".repeat(halves % 2) + &"█".repeat(halves / 2);
    let theme = scene.theme;
    vec![theme.span(format!("{left:>axis$}"), style), theme.faint("│"), theme.span(right, style)]
}

/// A bar that grows to the right, `cells` long to the nearest eighth.
pub fn blocks(cells: f64) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}
