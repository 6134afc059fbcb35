//! A lesson in progress: the step, the cells filled in so far, the selection and the edits.
//! Learning and presenting are both built on it.

mod edit;
mod overlay;
mod select;

use std::time::Duration;

use super::keys::Mode;
use super::screen::{Action, Effect, Offer, say};
use super::trace::{Side, Trace};
use crate::lesson::{Exercise, Reveal, Step};
use crate::sheet::{Cell, Sheet};
use crate::view::{Scene, Size, Sketch, StepView, Theme};
use edit::Prompt;
use overlay::Overlay;

pub struct Tutor {
    pub exercise: Exercise,
    /// The numbers that `r` returns to.
    start: Sheet,
    /// What changed cells are compared with: the start, or the sheet of the latest sentence.
    baseline: Sheet,
    has_unsaved_edits: bool,
    /// Among the exercise's steps.
    place: usize,
    /// One for each step.
    reveals: Vec<Reveal>,
    pub focus: Option<Cell>,
    trace: Option<Trace>,
    overlay: Option<Overlay>,
    prompt: Option<Prompt>,
    is_playing: bool,
    has_played: bool,
}

impl Tutor {
    pub fn new(exercise: Exercise) -> Self {
        let mut tutor = Self {
            start: exercise.sheet.clone(),
            baseline: exercise.sheet.clone(),
            has_unsaved_edits: false,
            place: 0,
            reveals: vec![Reveal::default(); exercise.step_indices.len()],
            focus: None,
            trace: None,
            overlay: None,
            prompt: None,
            is_playing: false,
            has_played: false,
            exercise,
        };
        tutor.go_to(0);
        tutor
    }

    pub fn place(&self) -> usize {
        self.place
    }

    pub fn is_on_last_step(&self) -> bool {
        self.place + 1 == self.reveals.len()
    }

    pub fn step(&self) -> &Step {
        self.exercise.step(self.place)
    }

    pub fn reveal(&self) -> &Reveal {
        &self.reveals[self.place]
    }

    pub fn hides(&self, cell: &Cell) -> bool {
        self.reveal().hides(self.step(), cell)
    }

    pub fn is_complete(&self) -> bool {
        self.reveal().is_complete(self.step(), &self.exercise.sheet)
    }

    /// The selection if it is still to be worked out, or else the next cell that is.
    pub fn next_cell(&self) -> Option<Cell> {
        let selected = self.focus.clone().filter(|cell| self.hides(cell));
        selected.or_else(|| self.reveal().next(self.step(), &self.exercise.sheet))
    }

    pub fn next_chosen_cell(&self) -> Option<Cell> {
        self.next_cell().and(self.reveal().next_chosen(self.step(), &self.exercise.sheet))
    }

    pub fn go_to(&mut self, place: usize) {
        self.place = place.min(self.reveals.len() - 1);
        (self.focus, self.trace, self.overlay) = (None, None, None);
        let (step, sheet) = (self.step(), &self.exercise.sheet);
        let to_change = step.challenge.iter().flat_map(|challenge| &challenge.change);
        let worked = self.reveal().cells.last().cloned().or_else(|| self.next_cell());
        let first = || step.fill.iter().chain(to_change).find_map(|name| sheet.cells(name).next());
        self.focus = worked.or_else(first).filter(|_| step.misfit(sheet).is_none());
    }

    /// Selects `cell` as a question: hidden, with all that it is made from in sight.
    pub fn aim_at(&mut self, cell: Cell) {
        let operands = self.exercise.sheet.operands(&cell);
        let hidden: Vec<Cell> =
            operands.into_iter().filter(|operand| self.hides(operand)).collect();
        self.reveals[self.place].cells.extend(hidden);
        self.focus = Some(cell);
    }

    pub fn work_out(&mut self, cell: Cell) {
        self.aim_at(cell.clone());
        if self.hides(&cell) {
            self.reveals[self.place].cells.push(cell);
        }
    }

    pub fn fill_rest(&mut self) {
        if !self.is_complete() {
            self.reveals[self.place].has_rest = true;
        }
    }

    /// Undoes the last filling in. Returns whether there was any.
    pub fn take_back(&mut self) -> bool {
        let reveal = &mut self.reveals[self.place];
        let took = std::mem::take(&mut reveal.has_rest) || reveal.cells.pop().is_some();
        if took {
            self.go_to(self.place);
        }
        took
    }

    /// Goes to the step before, finished. Returns whether there is one.
    pub fn step_back(&mut self) -> bool {
        let Some(previous) = self.place.checked_sub(1) else { return false };
        self.go_to(previous);
        self.fill_rest();
        true
    }

    /// Works out a cell, or else goes to the next step. Returns whether there was either.
    fn advance(&mut self, cell: Option<Cell>) -> bool {
        match cell {
            Some(cell) => self.work_out(cell),
            None if !self.is_complete() => self.fill_rest(),
            None if self.is_on_last_step() => return false,
            None => self.go_to(self.place + 1),
        }
        true
    }

    /// One cell at a time.
    pub fn next(&mut self) -> bool {
        self.advance(self.next_cell())
    }

    /// The chosen cells, and then the rest at once.
    pub fn click(&mut self) -> bool {
        self.advance(self.next_chosen_cell())
    }

    /// All the cells at once.
    pub fn finish(&mut self) -> bool {
        self.advance(None)
    }

    /// The mode of whatever covers the step, if anything does.
    pub fn covering_mode(&self) -> Option<Mode> {
        let prompt = self.prompt.as_ref().map(|_| Mode::Field);
        prompt
            .or(self.overlay.as_ref().map(|_| Mode::List))
            .or(self.trace.as_ref().map(|_| Mode::Trace))
    }

    /// The footer of whatever covers the step, or of autoplay.
    pub fn covering_offers(&self) -> Option<Vec<Offer>> {
        let about_a_cell = [(Action::What, "what is it?"), (Action::Edit, "edit")];
        match (&self.prompt, &self.overlay, &self.trace) {
            (Some(_), ..) => Some(vec![(Action::Enter, "accept"), (Action::Escape, "cancel")]),
            (_, Some(overlay), _) => Some(overlay.offers()),
            (.., Some(trace)) => Some(trace.offers().into_iter().chain(about_a_cell).collect()),
            _ => self.is_playing.then(|| vec![(Action::Autoplay, "stop autoplay")]),
        }
    }

    /// The keys that explore the step and work now.
    pub fn offers(&self) -> Vec<Offer> {
        let (has_focus, step) = (self.focus.is_some(), self.step());
        let switches = &self.exercise.lesson.switches;
        let shows_switches =
            !switches.is_empty() && switches.iter().all(|name| step.names().contains(name));
        let offers = [
            (step.challenge.is_some() && has_focus, (Action::Edit, "edit")),
            (self.is_edited(), (Action::Reset, "reset")),
            (shows_switches, (Action::Number(1), "switch terms")),
            (!self.targets().is_empty(), (Action::Down, "select")),
            (has_focus, (Action::Enter, "trace")),
            (has_focus && step.challenge.is_none(), (Action::Edit, "edit")),
            (true, (Action::Contents, "contents")),
            (!self.targets().is_empty(), (Action::What, "what is it?")),
            (self.exercise.text().is_some(), (Action::Sentence, "sentence")),
        ];
        offers.into_iter().filter_map(|(works, offer)| works.then_some(offer)).collect()
    }

    /// How long autoplay stays: long enough to read what is new.
    pub fn pause(&self) -> Option<Duration> {
        let step = self.step();
        let new = match self.reveal() {
            reveal if *reveal == Reveal::default() => Some(&step.text),
            _ => self.is_complete().then_some(&step.notice),
        };
        let words =
            || new.map_or(0, |prose| self.exercise.wording(prose).text().split(' ').count());
        self.is_playing
            .then(|| Duration::from_millis((1000 + 200 * words() as u64).min(self.longest_pause())))
    }

    /// The first move comes soon, so that the key is seen to work.
    fn longest_pause(&self) -> u64 {
        if self.has_played { 20_000 } else { 600 }
    }

    /// Takes the actions that learning and presenting share, or hands the action back.
    pub fn update(&mut self, action: Action) -> Result<Vec<Effect>, Action> {
        let was_playing = std::mem::take(&mut self.is_playing);
        if self.prompt.is_some() {
            return Ok(self.update_prompt(&action));
        }
        if let Some(overlay) = self.overlay.take() {
            self.update_overlay(overlay, &action);
            return Ok(Vec::new());
        }
        match action {
            Action::Edit | Action::Set | Action::Sentence | Action::Save => {
                return Ok(self.open_prompt(&action));
            }
            Action::Reset => return Ok(self.reset()),
            Action::What => self.overlay = self.subject().map(|cell| Overlay::Facts(cell.name)),
            Action::Paste(_) => {
                return Ok(say("To paste numbers, select a cell and press e first."));
            }
            _ if self.trace.is_some() => {
                self.trace =
                    self.trace.take().and_then(|trace| trace.updated(&self.exercise, &action));
            }
            Action::Number(number) => return Ok(self.switch(number)),
            Action::Enter | Action::Users => {
                let side = if action == Action::Enter { Side::Operands } else { Side::Users };
                if let Some(cell) = self.subject() {
                    self.work_out(cell.clone());
                    self.trace = Some(Trace::new(&self.exercise, cell, side));
                }
            }
            Action::Contents => self.overlay = Some(Overlay::Contents(self.place)),
            Action::Autoplay => (self.is_playing, self.has_played) = (!was_playing, false),
            Action::Tick => {
                (self.is_playing, self.has_played) = (was_playing && self.click(), true)
            }
            Action::Fill => self.fill_rest(),
            Action::First => self.go_to(0),
            Action::Last => self.go_to(usize::MAX),
            Action::PickItem(stage) => {
                let stage = self.exercise.stages().get(stage).copied();
                let place =
                    self.exercise.steps().position(|step| Some(step.stage.as_str()) == stage);
                self.go_to(place.unwrap_or(self.place));
            }
            Action::Pick(cell) => self.focus = Some(cell),
            Action::Up | Action::Down | Action::Left | Action::Right => self.move_focus(&action),
            Action::NextMatrix => self.change_matrix(1),
            Action::PreviousMatrix => self.change_matrix(-1),
            other => return Err(other),
        }
        Ok(Vec::new())
    }

    /// The screen: whatever covers the step, or else `draw_step`'s picture of it.
    pub fn view(
        &self,
        theme: &Theme,
        room: Size,
        draw_step: impl FnOnce(&Scene, StepView) -> Sketch,
    ) -> Sketch {
        let scene = Scene { baseline: Some(&self.baseline), ..Scene::new(&self.exercise, theme) };
        let field = self.prompt.as_ref().map(|prompt| prompt.view(&scene, room.width));
        if let Some(overlay) = &self.overlay {
            return overlay.view(&scene, room);
        }
        if let Some(trace) = &self.trace {
            return trace.view(scene, field, room);
        }
        let standing = self
            .step()
            .challenge
            .as_ref()
            .map(|c| c.standing(&self.exercise.sheet, &self.baseline));
        let view = StepView {
            standing,
            instead_of_working: field,
            ..StepView::new(self.place, self.is_complete())
        };
        draw_step(
            &Scene { is_hidden: &|cell| self.hides(cell), ..scene }.focused(self.focus.clone()),
            view,
        )
    }
}
