//! What a large window has beside a step, if the lesson has no diagram: a list of its formulas.

use ratatui::style::Style;

use super::{Scene, Size, Sketch, grid, text};
use crate::lesson::Step;

/// Every formula that the lesson works out, stage by stage, with the current ones pointed at.
pub fn formulas(scene: &Scene, current: &Step, room: Size) -> Sketch {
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
