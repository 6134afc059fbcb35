//! What a large terminal adds to a step: a map of the computation, and the earlier matrices.

use ratatui::style::Style;

use super::{Scene, Size, Sketch, arrange, grid, text};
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
    let panels: Vec<Panel> = names.iter().map(|name| Panel::Matrix(Operand::new(name))).collect();
    let below = Size::new(room.width, room.height.saturating_sub(1));
    let latest =
        |count: usize| arrange::whole(scene, &panels[panels.len() - count..], &[], below, 1);
    let counts: Vec<usize> = (1..=panels.len().min(MOST_TRIED)).collect();
    let count = counts.partition_point(|&count| latest(count).is_some_and(|sketch| !sketch.is_cut));
    let Some(matrices) = latest(count).filter(|_| count > 0) else { return Sketch::default() };
    let rule = format!("── Earlier {}", "─".repeat(room.width.saturating_sub(11)));
    let mut sketch = Sketch::of_lines([vec![scene.theme.faint(rule)]]);
    sketch.push(0, matrices);
    sketch
}
