//! The `[[questions]]` of a lesson file.

use super::Builder;
use crate::lesson::file::{QuestionEntry, StepEntry};
use crate::lesson::{Answer, Answers, Question};
use crate::sheet::{Formula, Name, is_name};
use crate::spelling::{advice, printable};

const MOST_WRONG: usize = 4;
const MOST_DRAWN: usize = 16;

impl Builder<'_> {
    pub(super) fn question(
        &mut self,
        entry: &QuestionEntry,
        steps: &[StepEntry],
    ) -> Option<Question> {
        let (stage, step) = self.teaching_step(entry, steps)?;
        let draw = self.draw(entry);

        // The drawn names are known within this question only.
        let firsts = draw.iter().map(|(name, pool)| (name.clone(), pool[0].clone()));
        let with_drawn = self.sheet.with_formulas(firsts);
        let with_drawn =
            with_drawn.map_err(|error| self.report(entry.ask.span().start, error)).ok()?;
        let own = std::mem::replace(&mut self.sheet, with_drawn);
        let when = entry.when.as_ref().and_then(|when| self.formula_over_sheet(when));
        let (ask, answers) = (self.prose(&entry.ask), self.answers(entry));
        self.sheet = own;
        Some(Question { stage, step, draw, when, ask, answers: answers? })
    }

    /// The question's stage, and its step if it names one.
    fn teaching_step(
        &mut self,
        entry: &QuestionEntry,
        steps: &[StepEntry],
    ) -> Option<(String, Option<usize>)> {
        let Some(id) = &entry.step else {
            let Some(stage) = &entry.stage else {
                self.report(entry.ask.span().start, "a question needs the key step, or stage");
                return None;
            };
            self.require_stage(stage, steps);
            return Some((printable(stage.get_ref()), None));
        };
        let Some(place) = steps.iter().position(|step| step.id.as_ref() == Some(id)) else {
            let ids: Vec<&str> =
                steps.iter().filter_map(|s| Some(&**s.id.as_ref()?.get_ref())).collect();
            let advice = match ids[..] {
                [] => "give the step an id".to_owned(),
                _ => advice(id.get_ref(), ids),
            };
            self.report(id.span().start, format!("no step has the id {id}: {advice}"));
            return None;
        };
        let stage = &steps[place].stage;
        if let Some(other) = entry.stage.as_ref().filter(|other| *other != stage) {
            let message = format!("step {id} is in the stage {stage}; leave this key out");
            self.report(other.span().start, message);
        }
        Some((printable(stage.get_ref()), Some(place)))
    }

    fn draw(&mut self, entry: &QuestionEntry) -> Vec<(Name, Vec<Formula>)> {
        let literal = |value: &toml::Value| match value {
            toml::Value::Integer(number) => Some(Formula::Number(*number as f64)),
            toml::Value::Float(number) if number.is_finite() => Some(Formula::Number(*number)),
            toml::Value::String(word) => Some(Formula::Word(word.clone())),
            _ => None,
        };
        let mut draw = Vec::new();
        for (name, pool) in &entry.draw {
            let (at, name) = (name.span().start, name.get_ref().as_str());
            let pool: Vec<Formula> =
                pool.iter().map(literal).collect::<Option<_>>().unwrap_or_default();
            if !is_name(name) {
                self.report(
                    at,
                    "a name is made of letters, digits and _, and starts with a letter",
                );
            } else if self.sheet.entry(name).is_some() {
                self.report(at, format!("the lesson has a value {name}; draw under another name"));
            } else if pool.is_empty() {
                self.report(at, "list the numbers or words to draw from, such as [4, 8, 16]");
            } else if draw.len() == MOST_DRAWN {
                self.report(at, format!("a question may draw {MOST_DRAWN} names"));
            } else {
                draw.push((name.into(), pool));
            }
        }
        draw
    }

    fn answers(&mut self, entry: &QuestionEntry) -> Option<Answers> {
        let at = entry.ask.span().start;
        if entry.wrong.len() > MOST_WRONG || entry.wrong.is_empty() && entry.right.is_some() {
            self.report(at, format!("a question takes 1 to {MOST_WRONG} wrong choices"));
        }
        let wrong = entry.wrong.iter().map(|wrong| (&wrong.answer, &wrong.why));
        match (&entry.right, &entry.answer, &entry.why) {
            (Some(right), None, None) => {
                let mut choices = Vec::new();
                for (answer, why) in [(&right.answer, &right.why)].into_iter().chain(wrong) {
                    choices.push(Answer { answer: self.prose(answer), why: self.prose(why) });
                }
                Some(Answers::ToChoose(choices))
            }
            (None, Some(answer), Some(why)) => {
                let mut numbers = Vec::new();
                for (answer, why) in [(answer, why)].into_iter().chain(wrong) {
                    numbers.push(Answer {
                        why: self.prose(why),
                        answer: self.formula_over_sheet(answer)?,
                    });
                }
                Some(Answers::ToType(numbers))
            }
            _ => {
                let keys = "either right, for a choice, or answer and why, for a typed number";
                self.report(at, format!("a question needs {keys}"));
                None
            }
        }
    }
}
