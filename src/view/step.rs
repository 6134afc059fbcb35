//! A step of a lesson, as a student sees it.

use ratatui::style::Style;

use super::text::{self, Spans};
use super::{Page, Scene, Size, Sketch, heading, map, stage_bar, working};
use crate::lesson::{Paragraph, Standing, Step, Wording};

/// The lines kept for a working, so that nothing moves as cells fill in.
const WORKING_HEIGHT: usize = 4;
/// From this width on, the map stands beside the step.
const MAP_FROM: usize = 128;
const MAP_WIDTH: usize = 44;

pub struct StepView {
    /// The place among the exercise's steps.
    pub place: usize,
    /// Whether every cell is filled in.
    pub is_complete: bool,
    pub standing: Option<Standing>,
    /// What stands in place of the focus's working, such as a field to type it in.
    pub instead_of_working: Option<Sketch>,
    /// What stands in place of the prose, such as the marking of an answer.
    pub instead_of_prose: Option<Sketch>,
}

impl StepView {
    pub fn new(place: usize, is_complete: bool) -> Self {
        Self {
            place,
            is_complete,
            standing: None,
            instead_of_working: None,
            instead_of_prose: None,
        }
    }

    pub(super) fn step<'a>(&self, scene: &Scene<'a>) -> &'a Step {
        scene.exercise.step(self.place)
    }

    /// The lesson's title and how far along it is, over the stage bar.
    pub(super) fn heading(&self, scene: &Scene, width: usize) -> Sketch {
        let (theme, exercise) = (scene.theme, scene.exercise);
        let is_off =
            |name: &&crate::sheet::Name| scene.sheet().entry(name).is_some_and(|e| e.pin.is_off);
        let mut status: Spans = exercise
            .lesson
            .switches
            .iter()
            .filter(is_off)
            .map(|name| theme.bad(format!("{name} off  ")))
            .collect();
        status.extend(exercise.seed.map(|seed| theme.faint(format!("seed {seed}  "))));
        status.push(theme.faint(format!(
            "step {} of {}",
            self.place + 1,
            exercise.step_indices.len()
        )));
        let title = text::shortened(
            theme,
            [theme.strong(&exercise.lesson.title)],
            width.saturating_sub(16),
        );
        let mut sketch = heading(theme, title, status, width);
        sketch.push(0, self.stage_bar(scene, width));
        sketch
    }

    pub(super) fn stage_bar(&self, scene: &Scene, width: usize) -> Sketch {
        let stages = scene.exercise.stages();
        let current = stages.iter().position(|stage| *stage == self.step(scene).stage).unwrap_or(0);
        stage_bar(scene.theme, &stages, current, width)
    }

    /// The step's title, and the formula of the matrix that is being filled in.
    pub(super) fn title(&self, scene: &Scene, width: usize) -> Sketch {
        let step = self.step(scene);
        let in_focus =
            step.fill.iter().find(|name| scene.focus.as_ref().is_some_and(|f| f.name == **name));
        let entry = in_focus.or(step.fill.first()).and_then(|name| scene.sheet().entry(name));
        let formula = entry.and_then(|entry| entry.equation());
        let title = text::line(scene, &scene.exercise.wording(&step.title), Style::new().bold());
        heading(
            scene.theme,
            title,
            text::code(scene, &formula.unwrap_or_default(), Style::new()),
            width,
        )
    }

    pub(super) fn verdict(&self, scene: &Scene, width: usize) -> Sketch {
        let theme = scene.theme;
        let verdict = match &self.standing {
            None => return Sketch::default(),
            Some(Standing::Open) => theme.accent("Goal not met yet."),
            Some(Standing::Met) => theme.good("✓ Goal met."),
            Some(Standing::MetAtStart) => {
                theme.accent("These words and numbers meet the goal as they are. Try others.")
            }
            Some(Standing::ForbiddenEdit(name)) => {
                theme.bad(format!("{name} is not yours to change here. Press r to reset."))
            }
        };
        Sketch::of_lines(text::wrapped([verdict], width))
    }

    /// The words under the matrices, in their roomy and their tight forms.
    fn words(&self, scene: &Scene, width: usize) -> Vec<Sketch> {
        let (exercise, step) = (scene.exercise, self.step(scene));
        let width = width.min(text::PROSE_WIDTH);
        let (question, mut notice) = (exercise.wording(&step.text), exercise.wording(&step.notice));
        let notes: Vec<Paragraph> =
            exercise.notes(step).iter().map(|note| Paragraph::plain(note)).collect();
        let is_done = self.is_complete
            && self.standing.as_ref().is_none_or(|standing| *standing == Standing::Met);
        let has_suspense = !step.fill.is_empty() || step.challenge.is_some();
        let both =
            Wording { paragraphs: [&question.paragraphs[..], &notice.paragraphs, &notes].concat() };
        notice.paragraphs.extend(notes);
        let form = |before: &Wording, after: &Wording, gap| {
            let [before, after] =
                [before, after].map(|wording| text::prose(scene, wording, width, gap));
            let height = before.height.max(after.height);
            let mut sketch = self.verdict(scene, width);
            let height = height + sketch.height;
            sketch.push(0, if is_done { after } else { before });
            // Room for either, so that nothing moves when one replaces the other.
            sketch.height = height;
            sketch
        };
        let mut forms = vec![form(&question, &both, 1), form(&question, &both, 0)];
        if has_suspense && !step.notice.is_empty() {
            forms[1] = form(&question, &notice, 1);
            forms.push(form(&question, &notice, 0));
        }
        forms
    }

    fn working(&self, scene: &Scene, room: Size) -> Sketch {
        let kept = if self.step(scene).fill.is_empty() { 0 } else { WORKING_HEIGHT };
        let height = if room.height >= 40 { 2 * WORKING_HEIGHT } else { WORKING_HEIGHT };
        let of_focus =
            || Some(working(scene, scene.focus.as_ref()?, Size::new(room.width, height)));
        let mut sketch = self.instead_of_working.clone().or_else(of_focus).unwrap_or_default();
        sketch.height = sketch.height.max(kept);
        sketch
    }
}

/// The step in `room`, which leaves out the screen's margins and its footer.
pub fn step(scene: &Scene, view: &StepView, room: Size) -> Sketch {
    let current = view.step(scene);
    let has_map = room.width >= MAP_FROM;
    let main =
        Size::new(if has_map { room.width - MAP_WIDTH - 2 } else { room.width }, room.height);
    let mut page = Page {
        heading: view.heading(scene, main.width),
        title: view.title(scene, main.width),
        ..Page::default()
    };
    if let Some(misfit) = current.misfit(scene.sheet()) {
        page.blocks = vec![vec![text::prose(scene, &Wording::plain(&misfit), main.width, 0)]];
    } else {
        let words = view
            .instead_of_prose
            .clone()
            .map_or_else(|| view.words(scene, main.width), |words| vec![words]);
        page.blocks = vec![vec![view.working(scene, main)], words];
        (page.panels, page.table) = (&current.panels, scene.exercise.table(current));
    }
    let mut sketch = page.lay_out(scene, main);
    let spare = Size::new(main.width, room.height.saturating_sub(sketch.height + 2));
    if spare.height >= 7 && room.height >= 30 {
        let earlier = map::earlier(scene, current, spare);
        sketch.place(0, room.height - 1 - earlier.height, earlier);
    }
    if has_map {
        sketch.place(
            main.width + 2,
            0,
            map::map(scene, current, Size::new(MAP_WIDTH, room.height - 1)),
        );
    }
    sketch
}
