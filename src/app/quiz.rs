//! A learner taking a quiz.

#[cfg(test)]
mod tests;

use super::action::Action;
use super::field::Field;
use super::keys::Mode;
use super::screen::{Context, Effect, Offer, Screen, say};
use crate::figure;
use crate::input::answer;
use crate::progress::Progress;
use crate::quiz::{Plan, Question, Sitting};
use crate::sheet::Error;
use crate::view::{self, Answering, Size, Sketch, Theme};

pub struct Quiz {
    plan: Plan,
    pub sitting: Sitting,
    field: Field,
    /// The choice, or at the end the stage, that Enter takes.
    pointer: usize,
}

impl Quiz {
    pub fn new(plan: Plan, seed: u64, progress: &Progress) -> Result<Self, Error> {
        let sitting = Sitting::new(seed, plan.questions(seed, progress, &view::is_answerable)?);
        Ok(Self { plan, sitting, field: Field::default(), pointer: 0 })
    }

    fn typing(&mut self, action: Action) -> Vec<Effect> {
        self.field.refusal = None;
        let change = match action {
            Action::Hint => self.sitting.take_hint(),
            Action::Escape => {
                self.field = Field::default();
                None
            }
            Action::Enter if self.field.text.trim().is_empty() => {
                self.field.refusal =
                    Some("Type a number first, or press Tab for a hint.".to_owned());
                None
            }
            Action::Enter => match answer::evaluate(&self.field.text) {
                Ok(number) => self.sitting.answer(number),
                Err(error) => {
                    self.field.refusal = Some(format!("Not marked: {error}"));
                    None
                }
            },
            action => {
                self.field.update(&action);
                None
            }
        };
        Vec::from_iter(change.map(Effect::record))
    }

    fn choosing(&mut self, action: Action, question: &Question) -> Vec<Effect> {
        let action = match action {
            Action::Pick(cell) => {
                let named = question.choices.iter().position(|c| c.cell.as_ref() == Some(&cell));
                let Some(place) = named else { return Vec::new() };
                Action::PickItem(place)
            }
            action => action,
        };
        let chosen = match action {
            Action::Number(number) => Some(number - 1),
            action => self.point(action, question.choices.len()),
        };
        let change = chosen.and_then(|choice| self.sitting.choose(choice));
        Vec::from_iter(change.map(Effect::record))
    }

    /// Moves the pointer among `count` items, and gives the one that `action` takes, if any.
    fn point(&mut self, action: Action, count: usize) -> Option<usize> {
        match action {
            Action::Up | Action::Left => self.pointer = self.pointer.saturating_sub(1),
            Action::Down | Action::Right => self.pointer = (self.pointer + 1).min(count - 1),
            Action::PickItem(place) if place != self.pointer => self.pointer = place.min(count - 1),
            Action::Enter | Action::PickItem(_) => return Some(self.pointer),
            _ => {}
        }
        None
    }

    fn reading(&mut self, action: Action, question: &Question) -> Vec<Effect> {
        match action {
            Action::Review => return review(question),
            Action::Next => {
                self.sitting.go_on();
                let is_missed = |score: &crate::quiz::Score| score.answers.contains(&false);
                let first_missed = self.sitting.scores().iter().position(is_missed);
                self.pointer =
                    first_missed.filter(|_| self.sitting.question().is_none()).unwrap_or(0);
                self.field = Field::default();
            }
            _ => {}
        }
        Vec::new()
    }

    fn finished(&mut self, action: Action, progress: &Progress) -> Vec<Effect> {
        if action == Action::Quiz {
            let seed = self.sitting.seed.wrapping_add(1);
            let another = Self::new(self.plan.clone(), seed, progress);
            return match another {
                Ok(another) => {
                    *self = another;
                    Vec::new()
                }
                Err(error) => say(error.to_string()),
            };
        }
        let action = if action == Action::Review { Action::Enter } else { action };
        let chosen = self.point(action, self.sitting.scores().len());
        chosen.map_or(Vec::new(), |stage| review(self.sitting.scores()[stage].review))
    }

    fn field(&self, theme: &Theme, question: &Question, width: usize) -> Option<Sketch> {
        let (exercise, typed) = (question.exercise(), self.field.text.trim());
        let prompt =
            vec![theme.strong(format!("{} = ", exercise.sheet.title(question.typed_cell()?)))];
        let calculated = answer::evaluate(typed).ok().filter(|_| typed.parse::<f64>().is_err());
        let below = calculated.map_or_else(
            || question.precision(),
            |number| {
                format!(
                    "That is {}. Enter gives it as your answer.",
                    figure::short(number, exercise.digits + 2)
                )
            },
        );
        Some(self.field.view(theme, prompt, &below, width))
    }
}

/// Opens the step that teaches what `question` asks, on the quiz's numbers.
fn review(question: &Question) -> Vec<Effect> {
    let (exercise, step) = (question.exercise().with_all_steps(), question.step);
    vec![Effect::Review { exercise, step }, Effect::Say("Esc returns to the quiz.".to_owned())]
}

impl Screen for Quiz {
    fn mode(&self) -> Mode {
        match (self.sitting.question(), self.sitting.reply()) {
            (None, _) => Mode::Results,
            (_, Some(_)) => Mode::Marked,
            (Some(question), _) if question.typed_cell().is_none() => Mode::Choice,
            _ if self.field.text.is_empty() => Mode::Question,
            _ => Mode::Answer,
        }
    }

    fn offers(&self, _: &Context) -> Vec<Offer> {
        let hint = if self.sitting.next_hint().is_some() {
            "hint"
        } else {
            "give up, and see the working"
        };
        let is_last = self.sitting.place + 1 == self.sitting.questions.len();
        match self.mode() {
            Mode::Question => vec![(Action::Hint, hint)],
            Mode::Answer => {
                vec![(Action::Enter, "answer"), (Action::Hint, hint), (Action::Escape, "clear")]
            }
            Mode::Choice => {
                vec![(Action::Down, "choose"), (Action::Enter, "or its number: answer")]
            }
            Mode::Marked => vec![
                (Action::Next, if is_last { "results" } else { "next question" }),
                (Action::Review, "review the step"),
            ],
            _ => vec![
                (Action::Enter, "review the step"),
                (Action::Down, "choose"),
                (Action::Quiz, "another quiz"),
                (Action::Menu, "menu"),
            ],
        }
    }

    fn update(&mut self, action: Action, context: &Context) -> Vec<Effect> {
        match (self.sitting.question().cloned(), self.mode()) {
            (None, _) => self.finished(action, &context.progress),
            (Some(question), Mode::Marked) => self.reading(action, &question),
            (Some(question), Mode::Choice) => self.choosing(action, &question),
            (Some(_), _) => self.typing(action),
        }
    }

    fn view(&self, context: &Context, room: Size) -> Sketch {
        let theme = &context.theme;
        let Some(question) = self.sitting.question() else {
            return view::results(theme, &self.sitting, self.pointer, room);
        };
        let field = self.field(theme, question, room.width).unwrap_or_default();
        view::question(theme, &self.sitting, &Answering { pointer: self.pointer, field }, room)
    }
}
