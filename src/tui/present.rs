//! An instructor projecting one lesson, or several in a row.

mod poll;

use std::time::Duration;

use super::keys::Mode;
use super::screen::{Action, Effect, Offer, Screen, say};
use super::tutor::Tutor;
use crate::lesson::Exercise;
use crate::view::{self, Size, Sketch, Theme};
use poll::Poll;

pub struct Present {
    /// Never empty.
    tutors: Vec<Tutor>,
    current: usize,
    is_blank: bool,
    /// A cell that the class is thinking about, or has just been shown.
    poll: Option<Poll>,
}

impl Present {
    pub fn new(first: Exercise, others: impl IntoIterator<Item = Exercise>) -> Self {
        let tutors = std::iter::once(first).chain(others).map(Tutor::new).collect();
        Self { tutors, current: 0, is_blank: false, poll: None }
    }

    fn tutor(&self) -> &Tutor {
        &self.tutors[self.current]
    }

    fn is_at_the_end(&self) -> bool {
        self.current + 1 == self.tutors.len()
            && self.tutor().is_on_last_step()
            && self.tutor().is_complete()
    }

    /// Takes an action while the class is being asked. Returns whether it is used up.
    fn update_poll(&mut self, action: &Action) -> bool {
        let tutor = &mut self.tutors[self.current];
        let Some(poll) = self.poll.take().filter(|poll| tutor.hides(&poll.cell)) else {
            return false;
        };
        if matches!(action, Action::Next | Action::Forward | Action::Enter) {
            tutor.work_out(poll.cell.clone());
            self.poll = Some(poll);
            return true;
        }
        matches!(action, Action::Escape | Action::Previous | Action::Backward)
    }

    fn ask(&mut self, has_choices: bool) -> Vec<Effect> {
        let tutor = &mut self.tutors[self.current];
        let selected = tutor.focus.clone().filter(|cell| tutor.hides(cell));
        let Some(cell) = selected.or_else(|| tutor.next_cell()) else {
            return say(
                "No cell is left to ask about here. Go back a click, or on to the next step.",
            );
        };
        tutor.aim_at(cell.clone());
        let poll = Poll::new(&tutor.exercise, cell, has_choices);
        let is_open = has_choices && !poll.has_choices();
        self.poll = Some(poll);
        if is_open {
            say("No known slip changes this cell, so it is an open question.")
        } else {
            Vec::new()
        }
    }
}

impl Screen for Present {
    fn mode(&self) -> Mode {
        if self.is_blank {
            Mode::Blank
        } else {
            self.tutor().covering_mode().unwrap_or(Mode::Present)
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let tutor = self.tutor();
        tutor.covering_offers().unwrap_or_else(|| {
            let is_asking = self.poll.as_ref().is_some_and(|poll| tutor.hides(&poll.cell));
            let offers = [
                (
                    !self.is_at_the_end(),
                    (Action::Forward, if is_asking { "reveal" } else { "next" }),
                ),
                (self.is_at_the_end(), (Action::Backward, "back: this is the last step")),
                (tutor.step().challenge.is_some(), (Action::Edit, "edit")),
                (!tutor.is_complete() && !is_asking, (Action::Ask, "ask the class")),
                (true, (Action::Blank, "blank")),
                (true, (Action::Contents, "contents")),
            ];
            offers.into_iter().filter_map(|(works, offer)| works.then_some(offer)).collect()
        })
    }

    fn update(&mut self, action: Action) -> Vec<Effect> {
        if self.is_blank || action == Action::Blank {
            self.is_blank = !self.is_blank;
            return Vec::new();
        }
        if self.update_poll(&action) {
            return Vec::new();
        }
        let tutor = &mut self.tutors[self.current];
        let (has_moved, neighbour) = match tutor.update(action) {
            Ok(effects) => return effects,
            Err(Action::Next) => (tutor.next(), self.current + 1),
            Err(Action::Forward) => (tutor.click(), self.current + 1),
            Err(Action::Previous | Action::Backward) => {
                (tutor.take_back() || tutor.step_back(), self.current.saturating_sub(1))
            }
            Err(action @ (Action::Hide | Action::Ask)) => return self.ask(action == Action::Ask),
            Err(_) => return Vec::new(),
        };
        if !has_moved && neighbour < self.tutors.len() {
            self.current = neighbour;
        }
        Vec::new()
    }

    fn view(&self, theme: &Theme, room: Size) -> Sketch {
        self.tutor().view(theme, room, |scene, mut step| {
            if let Some(poll) = &self.poll {
                step.instead_of_working = poll.view(scene, room.width);
            }
            view::slide(scene, &step, room)
        })
    }

    fn pause(&self) -> Option<Duration> {
        self.tutor().pause().filter(|_| !self.is_blank)
    }

    fn leaving(&mut self) -> Vec<Effect> {
        self.tutors.iter_mut().flat_map(Tutor::rescue).collect()
    }

    fn reloaded(&mut self, lesson: Result<Exercise, String>) -> Vec<Effect> {
        self.poll = None;
        match lesson {
            Ok(exercise) => self.tutors[0].reload(exercise),
            Err(fault) => say(fault.lines().next().unwrap_or_default()),
        }
    }

    fn saved(&mut self) {
        self.tutors[self.current].saved();
    }
}
