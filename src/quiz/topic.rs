//! A stage of a lesson, and the questions that can be made of it.

use std::sync::Arc;

use super::question::{Help, Kind, Question, Subject};
use super::question::{cells, concept, count, formula, order, predict, shape, whole};
use crate::lesson::{self, Exercise, Role};
use crate::marking::Marker;
use crate::random::Random;
use crate::sheet::slips::owner;
use crate::sheet::{Name, Sheet};

/// No matrix is more than this many times as likely to be asked about as another.
const MOST_TICKETS: usize = 12;

#[derive(Clone)]
pub struct Topic {
    pub marker: Arc<Marker>,
    pub stage: String,
}

impl Topic {
    /// The exercise's stages that there is something to ask about.
    pub fn all(exercise: &Exercise) -> Vec<Self> {
        let marker = Arc::new(Marker::new(exercise));
        let topic = |stage: &str| Self { marker: marker.clone(), stage: stage.to_owned() };
        let mut topics: Vec<Self> = exercise.stages().into_iter().map(topic).collect();
        topics.retain(|topic| !topic.concepts().is_empty() || !topic.worked().is_empty());
        topics
    }

    pub fn exercise(&self) -> &Exercise {
        self.marker.exercise()
    }

    /// Whether this is the stage that progress knows by these two names.
    pub fn is(&self, lesson: &str, stage: &str) -> bool {
        self.exercise().lesson.key == lesson && self.stage == stage
    }

    /// The stage's steps, as indices into the lesson's.
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        let steps = &self.exercise().lesson.steps;
        (0..steps.len()).filter(|&index| steps[index].stage == self.stage)
    }

    /// The values that the stage works out, each with its step.
    pub fn worked(&self) -> Vec<(usize, Name)> {
        let Exercise { lesson, sheet, .. } = self.exercise();
        let is_computed = |name: &&Name| {
            let entry = sheet.entry(name).filter(|entry| !entry.is_input() && !entry.is_pinned());
            entry.is_some_and(|entry| entry.matrix().is_some())
        };
        let of_step = |step: usize| {
            lesson.steps[step].fill.iter().filter(is_computed).map(move |name| (step, name.clone()))
        };
        self.steps().flat_map(of_step).collect()
    }

    /// How many of those are no side demonstration.
    pub fn results(&self) -> usize {
        self.worked().iter().filter(|(_, name)| !self.is_aside(name)).count()
    }

    pub(super) fn is_aside(&self, name: &str) -> bool {
        self.exercise().lesson.about(owner(name)).is_some_and(|about| about.role == Role::Extra)
    }

    fn concepts(&self) -> Vec<&lesson::Question> {
        let questions = self.exercise().lesson.questions.iter();
        questions.filter(|question| question.stage == self.stage).collect()
    }

    /// The question of this kind that `seed` draws, if it finds one. `help` changes only how it
    /// is put, never what is asked.
    pub fn question(&self, kind: Kind, help: Help, seed: u64) -> Option<Question> {
        let random = &mut Random::new(seed);
        let question = match kind {
            Kind::Concept => self.concept(random),
            Kind::Cell => self.on_a_value(cells::work_out, kind, help, random),
            Kind::Operands => self.on_a_value(cells::operands, kind, help, random),
            Kind::Spot => self.on_a_value(cells::spot, kind, help, random),
            Kind::Shape => self.on_a_value(shape::question, kind, help, random),
            Kind::Predict => self.on_a_value(predict::question, kind, help, random),
            Kind::Formula => self.on_a_value(formula::question, kind, help, random),
            Kind::Order => self.on_a_value(order::question, kind, help, random),
            Kind::Count => self.on_a_value(count::question, kind, help, random),
            Kind::Whole => self.on_a_value(whole::question, kind, help, random),
        };
        Some(Question { seed, help, ..question? })
    }

    fn on_a_value(
        &self,
        make: fn(Question, &Name, &mut Random) -> Option<Question>,
        kind: Kind,
        help: Help,
        random: &mut Random,
    ) -> Option<Question> {
        // A larger matrix has more to ask about than a total, or than a side demonstration.
        let worked = self.worked();
        let mut tickets = Vec::new();
        for value @ (_, name) in &worked {
            let most = if self.is_aside(name) { 2 } else { MOST_TICKETS };
            tickets.extend(self.exercise().sheet.cells(name).take(most).map(|_| value));
        }
        let (step, name) = tickets.get(random.below(tickets.len()))?;
        // Nobody is expected to know a side demonstration's formula by heart.
        if help == Help::None && self.is_aside(name) {
            return None;
        }
        let subject = Subject::Value(name.clone());
        let blank = Question::blank(kind, help, self.marker.clone(), *step, subject);
        make(blank, name, random).map(Question::with_shown_names)
    }

    fn concept(&self, random: &mut Random) -> Option<Question> {
        let (exercise, concepts) = (self.exercise(), self.concepts());
        let concept = concepts.get(random.below(concepts.len()))?;
        let drawn = concept.drawn(&exercise.sheet, random)?;
        match concept.misfit(&drawn, exercise.digits) {
            None => self.concept_on(concept, &drawn, random),
            Some(_) => None,
        }
    }

    /// A question of the lesson file, on a sheet with its draws.
    pub fn concept_on(
        &self,
        concept: &lesson::Question,
        drawn: &Sheet,
        random: &mut Random,
    ) -> Option<Question> {
        let step = concept.step.or(self.steps().next())?;
        let subject = Subject::Concept(concept.ask.span.start);
        let blank =
            Question::blank(Kind::Concept, Help::Formula, self.marker.clone(), step, subject);
        concept::question(blank, concept, drawn, random)
    }
}
