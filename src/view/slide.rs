//! A step of a lesson, as a class sees it: a headline, the matrices, and one result in large digits.

use super::{Page, Scene, Size, Sketch, StepView, big, text, working};
use crate::lesson::Wording;

/// The step in `room`, which leaves out the screen's margins and its footer.
pub fn slide(scene: &Scene, view: &StepView, room: Size) -> Sketch {
    let mut results = view
        .instead_of_working
        .clone()
        .map_or_else(|| result(scene, view, room), |block| vec![block]);
    let smallest = results.pop().unwrap_or_default();
    let larger = results
        .into_iter()
        .map(|result| page(scene, view, result, room))
        .find(|page| page.fits(room));
    let page = larger.unwrap_or_else(|| page(scene, view, smallest, room));
    let mut sketch = Sketch::default();
    sketch.place(0, room.height.saturating_sub(page.height + 4) / 3, page);
    sketch
}

fn page(scene: &Scene, view: &StepView, result: Sketch, room: Size) -> Sketch {
    let (exercise, step) = (scene.exercise, view.step(scene));
    let words = |wording: &Wording| text::prose(scene, wording, room.width, 0);
    let mut page = Page {
        heading: view.stage_bar(scene, room.width),
        title: view.title(scene, room.width),
        ..Page::default()
    };
    if view.place == 0 {
        page.heading = view.heading(scene, room.width);
    }
    if let Some(misfit) = step.misfit(scene.sheet()) {
        page.blocks = vec![vec![words(&Wording::plain(&misfit))]];
        return page.lay_out(scene, room);
    }
    (page.panels, page.table) = (&step.panels, exercise.table(step));
    page.blocks.push(vec![result]);
    // A slide with nothing else to show needs its words, and a challenge needs its goal.
    if step.challenge.is_some() || (step.panels.is_empty() && step.table.is_empty()) {
        let mut block = view.verdict(scene, room.width);
        block.push(0, words(&exercise.wording(&step.text)));
        page.blocks.push(vec![block]);
    }
    page.lay_out(scene, room)
}

/// The focus's working over its value in large digits, in each size of digits that is possible.
fn result(scene: &Scene, view: &StepView, room: Size) -> Vec<Sketch> {
    const USUAL_HEIGHT: usize = 3;
    let Some(cell) = &scene.focus else { return Vec::new() };
    let in_height = |height| working(scene, cell, Size::new(room.width, height));
    let whole = (USUAL_HEIGHT..=5).map(in_height).find(|working| !working.is_cut);
    let working = whole.unwrap_or_else(|| in_height(USUAL_HEIGHT));
    if view.step(scene).fill.is_empty() {
        return vec![working];
    }
    let figure = scene.exercise.figure(cell).filter(|_| !(scene.is_hidden)(cell));
    let form = |is_half| {
        let style = scene.style(&cell.name);
        let digits = big::digits(scene.theme, figure.as_deref().unwrap_or("?"), style, is_half);
        let (mut sketch, gap) = (working.clone(), usize::from(room.height > 26));
        let x = room.width.checked_sub(digits.width)? / 2;
        sketch.place(x, working.height.max(USUAL_HEIGHT) + gap, digits);
        Some(sketch)
    };
    // Half blocks have no likeness in ASCII.
    let forms = [form(false), form(true).filter(|_| !scene.theme.is_ascii)];
    let forms: Vec<Sketch> = forms.into_iter().flatten().collect();
    if forms.is_empty() { vec![working] } else { forms }
}
