//! A step of a lesson, as a class sees it: a headline, the matrices, and one result in large digits.

use super::{Page, Scene, Size, Sketch, StepView, big, text, working};
use crate::lesson::Wording;

/// The step in `room`, which leaves out the screen's margins and its footer.
pub fn slide(scene: &Scene, view: &StepView, room: Size) -> Sketch {
    let step = view.step(scene);
    let mut page = Page {
        heading: view.stage_bar(scene, room.width),
        title: view.title(scene, room.width),
        ..Page::default()
    };
    let words = |wording: &Wording| text::prose(scene, wording, room.width, 0);
    if let Some(misfit) = step.misfit(scene.sheet()) {
        page.blocks = vec![vec![words(&Wording::plain(&misfit))]];
    } else {
        (page.panels, page.table) = (&step.panels, scene.exercise.table(step));
        page.blocks.push(vec![
            view.instead_of_working.clone().unwrap_or_else(|| result(scene, view, room)),
        ]);
        page.blocks.extend(view.instead_of_prose.clone().map(|block| vec![block]));
        // A slide with nothing else to show needs its words, and a challenge needs its goal.
        if step.challenge.is_some() || (step.panels.is_empty() && step.table.is_empty()) {
            let mut block = view.verdict(scene, room.width);
            block.push(0, words(&scene.exercise.wording(&step.text)));
            page.blocks.push(vec![block]);
        }
    }
    let mut sketch = Sketch::default();
    let page = page.lay_out(scene, room);
    sketch.place(0, room.height.saturating_sub(page.height + 4) / 3, page);
    sketch
}

/// The focus's working, over its value in large digits.
fn result(scene: &Scene, view: &StepView, room: Size) -> Sketch {
    const WORKING_HEIGHT: usize = 3;
    let Some(cell) = &scene.focus else { return Sketch::default() };
    let mut sketch = working(scene, cell, Size::new(room.width, WORKING_HEIGHT));
    if view.step(scene).fill.is_empty() {
        return sketch;
    }
    let figure =
        scene.exercise.figure(cell).filter(|_| !(scene.is_hidden)(cell)).unwrap_or("?".to_owned());
    let sizes =
        [2, 1].map(|stretch| big::digits(scene.theme, &figure, scene.style(&cell.name), stretch));
    sketch.height = WORKING_HEIGHT;
    if let Some(digits) = sizes.into_iter().find(|digits| digits.width <= room.width) {
        sketch.place(
            (room.width - digits.width) / 2,
            WORKING_HEIGHT + usize::from(room.height > 26),
            digits,
        );
    }
    sketch
}
