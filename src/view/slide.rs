//! A step of a lesson, as a class sees it: a headline, its point, the matrices, and one result in
//! large digits.

use super::overview::overview;
use super::{Page, Scene, Size, Sketch, StepView, big, text, working};
use crate::lesson::{Colour, Wording};

/// The step in `room`, which leaves out the screen's margins and its footer.
pub fn slide(scene: &Scene, view: &StepView, room: Size) -> Sketch {
    let mut slide = position(scene, view, room.width);
    if view.is_overview {
        return overview(scene, view, slide, room);
    }
    slide.push(1, view.title(scene, room.width));
    let point = scene.exercise.point(view.step(scene));
    let style = scene.theme.colour(Colour::Gold);
    slide.push(0, text::hanging(Vec::new(), text::line(scene, &point, style), room.width));

    let left = Size::new(room.width, room.height.saturating_sub(slide.height));
    let mut results = match &view.instead_of_working {
        Some(instead) => vec![instead.clone()],
        None => results(scene, view, left),
    };
    let smallest = results.pop().unwrap_or_default();
    let mut larger = results.into_iter().map(|result| page(scene, view, result, left));
    let page =
        larger.find(|page| page.fits(left)).unwrap_or_else(|| page(scene, view, smallest, left));
    slide.push(left.height.saturating_sub(page.height).div_ceil(3), page);
    slide
}

/// The stage bar and the step's number, which are the first line of every slide.
fn position(scene: &Scene, view: &StepView, width: usize) -> Sketch {
    let count = scene.exercise.step_indices.len().to_string();
    let number = scene.theme.faint(format!("{:>1$}/{count}", view.place + 1, count.len()));
    let x = width.saturating_sub(number.width());
    let mut line = view.stage_bar(scene, x.saturating_sub(2));
    line.put(x, 0, number);
    line
}

fn page(scene: &Scene, view: &StepView, result: Sketch, room: Size) -> Sketch {
    let (exercise, step) = (scene.exercise, view.step(scene));
    let words = |wording: &Wording| text::prose(scene, wording, room.width, 0);
    if let Some(misfit) = step.misfit(scene.sheet()) {
        return words(&Wording::plain(&misfit));
    }
    let mut page = Page { blocks: vec![vec![result]], is_slide: true, ..view.body(scene, room) };
    // A slide with nothing else to show needs its words, and a challenge needs its goal.
    let is_bare = page.panels.is_empty() && page.table.is_empty() && page.figure.height == 0;
    if step.challenge.is_some() || is_bare {
        let mut block = view.verdict(scene, room.width);
        block.push(0, words(&exercise.wording(&step.text)));
        page.blocks.insert(usize::from(!is_bare), vec![block]);
    }
    page.lay_out(scene, room)
}

/// What stands under the matrices, from its largest form down: the question for the class, or the
/// focus's working over its value in large digits.
fn results(scene: &Scene, view: &StepView, room: Size) -> Vec<Sketch> {
    const USUAL_HEIGHT: usize = 3;
    let [question, answer] = view.prediction(scene, room.width).unwrap_or_default();
    if view.is_untouched && question.height > 0 {
        return vec![question];
    }
    let mut block = Sketch::default();
    if let Some(cell) = &scene.focus {
        let in_height = |height| working(scene, cell, Size::new(room.width, height));
        let whole = (USUAL_HEIGHT..=5).map(in_height).find(|working| !working.is_cut);
        block = whole.unwrap_or_else(|| in_height(USUAL_HEIGHT));
    }
    if view.is_complete && answer.height > 0 {
        block.push(1, answer);
        return vec![block];
    }
    let form = |is_half| {
        let digits = big::result(scene, is_half).filter(|_| !view.step(scene).fill.is_empty())?;
        let (mut sketch, gap) = (block.clone(), usize::from(room.height > 22));
        let x = room.width.checked_sub(digits.width)? / 2;
        sketch.place(x, block.height.max(USUAL_HEIGHT) + gap, digits);
        Some(sketch)
    };
    // Half blocks have no likeness in ASCII.
    let forms = [form(false), form(true).filter(|_| !scene.theme.is_ascii)];
    forms.into_iter().flatten().chain([block]).collect()
}
