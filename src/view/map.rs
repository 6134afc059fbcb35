//! What a large terminal adds to a step: a map of the computation, and the earlier matrices.

use ratatui::style::Style;

use super::{Scene, Size, Sketch, grid, panels, text};
use crate::lesson::{Operand, Panel, Role, Step};
use crate::sheet::Name;

/// Every formula that the lesson works out, stage by stage, with the current ones pointed at.
pub fn map(scene: &Scene, current: &Step, room: Size) -> Sketch {
    let theme = scene.theme;
    let mut lines = Vec::new();
    let (mut stage, mut here) = ("", 0);
    for step in scene.exercise.steps() {
        if step.stage != stage {
            stage = &step.stage;
            lines.push(vec![if stage == current.stage {
                theme.accent(stage)
            } else {
                theme.faint(stage)
            }]);
        }
        let is_current = std::ptr::eq(step, current);
        here = if is_current { lines.len() } else { here };
        for entry in step.fill.iter().filter_map(|name| scene.sheet().entry(name)) {
            let Some(equation) = entry.equation() else { continue };
            let base = if is_current { Style::new().bold() } else { Style::new() };
            let shape = entry.matrix().map(|matrix| matrix.shape()).unwrap_or_default();
            let mut line = vec![
                theme.accent(if is_current { "▶ " } else { "  " }),
                theme.faint(format!("{shape:<6}")),
            ];
            line.extend(text::code(scene, &equation, base));
            lines.push(line);
        }
    }
    let mut sketch =
        Sketch::of_lines([vec![theme.faint("│ "), theme.strong("The whole computation")]]);
    let shown = grid::window(lines.len(), room.height.saturating_sub(2), here);
    for line in std::iter::once(Vec::new()).chain(lines.drain(shown)) {
        sketch.push_line(text::shortened(
            theme,
            [vec![theme.faint("│ ")], line].concat(),
            room.width,
        ));
    }
    sketch
}

/// The latest of the main values from earlier steps, as many as fit whole.
pub fn earlier(scene: &Scene, current: &Step, room: Size) -> Sketch {
    const MOST_TRIED: usize = 16;
    let shown = current.names();
    let is_main = |name: &Name| {
        scene.exercise.lesson.about(name).is_some_and(|about| about.role != Role::Extra)
    };
    let is_small = |name: &Name| {
        scene.sheet().matrix(name).is_ok_and(|m| m.rows() < room.height && m.columns() <= 16)
    };
    let mut names: Vec<Name> = Vec::new();
    for name in scene
        .exercise
        .steps()
        .take_while(|step| !std::ptr::eq(*step, current))
        .flat_map(Step::names)
    {
        if is_main(&name) && is_small(&name) && !shown.contains(&name) && !names.contains(&name) {
            names.push(name);
        }
    }
    let draw = |name: &Name| panels::draw(scene, &Panel::Matrix(Operand::new(name)), room);
    let drawn: Vec<Sketch> = names.iter().rev().take(MOST_TRIED).rev().filter_map(draw).collect();
    let mut latest = (0..drawn.len()).map(|first| &drawn[first..]);
    let Some(latest) = latest.find(|latest| shelves(latest, room.width).1 < room.height) else {
        return Sketch::default();
    };
    let mut matrices = Sketch::default();
    for (sketch, (x, y)) in latest.iter().zip(shelves(latest, room.width).0) {
        matrices.place(x, y, sketch.clone());
    }
    let rule = format!("── Earlier {}", "─".repeat(room.width.saturating_sub(11)));
    let mut sketch = Sketch::of_lines([vec![scene.theme.faint(rule)]]);
    sketch.push(0, matrices);
    sketch
}

/// Where each sketch goes when they are set out in rows like words, and their height in all.
fn shelves(sketches: &[Sketch], width: usize) -> (Vec<(usize, usize)>, usize) {
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    let place = |sketch: &Sketch| {
        if x + sketch.width > width {
            (x, y) = (0, bottom + 1);
        }
        bottom = bottom.max(y + sketch.height);
        x += sketch.width + 3;
        (x - sketch.width - 3, y)
    };
    (sketches.iter().map(place).collect(), bottom)
}
