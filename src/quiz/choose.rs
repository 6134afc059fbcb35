//! Choosing the questions of a quiz.

use std::cmp::Reverse;
use std::sync::Arc;

use super::question::{Kind, Question, Topic};
use crate::lesson::{Exercise, Lesson, Setup};
use crate::marking::Marker;
use crate::progress::{Progress, Results};
use crate::random::Random;
use crate::sheet::Error;

/// A lesson with more stages than this gets a question on each.
const LENGTH: usize = 10;
/// The most questions on missed stages that come before a lesson's quiz.
const REVISION: usize = 2;
/// Draws of one kind on one stage, before another kind is tried.
const ATTEMPTS: usize = 8;

/// Whether a question can be put on the screen whole.
pub type Fits<'a> = &'a dyn Fn(&Question) -> bool;

/// What a quiz is to be about.
#[derive(Clone)]
pub struct Plan {
    /// One lesson, or several to mix.
    pub lessons: Vec<Arc<Lesson>>,
    pub setup: Setup,
}

impl Plan {
    /// The quiz of `seed`. With empty progress it depends on nothing else.
    pub fn questions(
        &self,
        seed: u64,
        progress: &Progress,
        fits: Fits,
    ) -> Result<Vec<Question>, Error> {
        let mut topics = Vec::new();
        for lesson in &self.lessons {
            let setup = Setup { seed: Some(seed), ..self.setup.clone() };
            let exercise = Exercise::new(lesson.clone(), &setup)?;
            let marker = Arc::new(Marker::new(&exercise));
            let topic = |stage: &str| Topic { marker: marker.clone(), stage: stage.to_owned() };
            topics.extend(exercise.stages().into_iter().map(topic).filter(has_questions));
        }
        let mut chooser = Chooser { random: Random::named(seed, "quiz"), fits, asked: Vec::new() };
        let need = |topic: &Topic| need(topic, progress);
        let questions = if self.lessons.len() == 1 {
            let mut slots = topics.clone();
            // Stages with several results to work out are the first to get a second question.
            let mut again: Vec<&Topic> = topics.iter().filter(|t| !t.worked().is_empty()).collect();
            chooser.random.shuffle(&mut again);
            again.sort_by_key(|topic| Reverse(topic.results().min(3)));
            slots.extend(
                again.into_iter().cycle().take(LENGTH.saturating_sub(slots.len())).cloned(),
            );
            let mut questions = chooser.fill(&slots);
            // A matrix that is shown whole, to find its wrong cell, would answer its other questions.
            questions.sort_by_key(|question| (question.step, question.kind == Kind::Spot));

            topics.retain(|topic| need(topic) == Need::Missed);
            chooser.random.shuffle(&mut topics);
            let revision = topics.iter().filter_map(|topic| chooser.any(topic)).take(REVISION);
            revision.chain(questions).collect()
        } else {
            chooser.random.shuffle(&mut topics);
            topics.sort_by_key(need);
            topics.truncate(LENGTH);
            chooser.fill(&topics)
        };
        if questions.is_empty() {
            let advice =
                "choose stages that work something out, or add [[questions]] to the lesson";
            return Err(Error::new(format!("there is nothing to ask about: {advice}")));
        }
        Ok(questions)
    }
}

fn has_questions(topic: &Topic) -> bool {
    let mut written = topic.exercise().lesson.questions.iter();
    written.any(|question| question.stage == topic.stage) || !topic.worked().is_empty()
}

/// How much a stage needs asking about, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Missed,
    Unproven,
    Mastered,
    Unread,
}

fn need(topic: &Topic, progress: &Progress) -> Need {
    let Some(lesson) = progress.lessons.get(&topic.exercise().lesson.key) else {
        return Need::Unread;
    };
    let is_read = lesson.finished || topic.steps().all(|step| step <= lesson.step);
    match lesson.stages.get(&topic.stage) {
        Some(Results { streak: 0, .. }) => Need::Missed,
        Some(results) if results.is_mastered() => Need::Mastered,
        None if !is_read => Need::Unread,
        _ => Need::Unproven,
    }
}

struct Chooser<'a> {
    random: Random,
    fits: Fits<'a>,
    asked: Vec<Question>,
}

impl Chooser<'_> {
    /// A question for each slot, in their order: one of each rarer kind, and the rest to work out.
    fn fill(&mut self, slots: &[Topic]) -> Vec<Question> {
        let mut questions: Vec<Option<Question>> = vec![None; slots.len()];
        let mut order: Vec<usize> = (0..slots.len()).collect();
        self.random.shuffle(&mut order);
        // A stage with nothing to work out can only have a concept question.
        order.sort_by_key(|&slot| !slots[slot].worked().is_empty());
        use Kind::{Concept, Operands, Predict, Shape, Spot};
        for kind in [Concept, Predict, Shape, Operands, Spot, Concept] {
            let mut open = order.iter().filter(|&&slot| questions[slot].is_none());
            let found = open.find_map(|&slot| Some((slot, self.draw(&slots[slot], kind)?)));
            if let Some((slot, question)) = found {
                questions[slot] = Some(question);
            }
        }
        let filled = questions.into_iter().zip(slots);
        filled.filter_map(|(question, topic)| question.or_else(|| self.any(topic))).collect()
    }

    fn any(&mut self, topic: &Topic) -> Option<Question> {
        use Kind::{Cell, Concept, Operands, Predict, Shape, Spot};
        [Cell, Concept, Spot, Operands, Predict, Shape]
            .into_iter()
            .find_map(|kind| self.draw(topic, kind))
    }

    fn draw(&mut self, topic: &Topic, kind: Kind) -> Option<Question> {
        (0..ATTEMPTS).find_map(|attempt| {
            let question = topic.question(kind, &mut self.random)?;
            // The first draws hold out for a step that has not been asked about.
            let is_repeat = |old: &Question| {
                let is_choosy = match kind {
                    Kind::Concept => false,
                    Kind::Shape if old.kind == kind => true,
                    _ => attempt < ATTEMPTS / 2,
                };
                let is_near = is_choosy && old.step == question.step;
                let has_cell = old.cell.is_some() && old.cell == question.cell;
                Arc::ptr_eq(&old.marker, &question.marker)
                    && (is_near || has_cell || old.ask == question.ask)
            };
            // An author's own question is asked even if it needs a taller window.
            let is_good = !self.asked.iter().any(is_repeat)
                && (kind == Kind::Concept || (self.fits)(&question));
            is_good.then(|| {
                self.asked.push(question.clone());
                question
            })
        })
    }
}
