//! What a quiz is to be about, and for what.

use std::sync::Arc;

use super::topic::Topic;
use crate::lesson::{Exercise, Lesson, Setup, course};
use crate::progress::{Change, Day, Progress};
use crate::sheet::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Practice,
    /// No formulas, no hints, and marks only at the end.
    Exam,
    /// Only the stages that are due.
    Review,
}

#[derive(Clone)]
pub struct Plan {
    /// One lesson, or several to mix.
    pub lessons: Vec<Arc<Lesson>>,
    /// If it has a seed, the quiz is the same for everyone.
    pub setup: Setup,
    pub purpose: Purpose,
}

/// What is due, sorted into what can be asked and what cannot.
pub struct Review {
    /// None if there is nothing to ask.
    pub plan: Option<Plan>,
    /// Takes the stages that their lessons no longer have off the schedule.
    pub retirements: Vec<Change>,
    /// A sentence on each thing that is due and left out.
    pub notes: Vec<String>,
}

impl Plan {
    /// Every stage that can be asked about, on the numbers of `seed`.
    pub(super) fn topics(&self, seed: u64) -> Result<Vec<Topic>, Error> {
        let setup = Setup { seed: Some(seed), ..self.setup.clone() };
        let mut topics = Vec::new();
        for lesson in &self.lessons {
            topics.extend(Topic::all(&Exercise::new(lesson.clone(), &setup)?));
        }
        Ok(topics)
    }
}

impl Review {
    pub fn new(progress: &Progress, today: Day) -> Self {
        let (mut lessons, mut retirements, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for due in progress.due(today).chunk_by(|a, b| a.0 == b.0) {
            let key = due[0].0;
            let lesson = course::open(key).ok().map(Arc::new);
            let Some(exercise) = lesson.and_then(|l| Exercise::new(l, &Setup::default()).ok())
            else {
                notes.push(format!(
                    "{key} cannot be opened, and is left out. `byhand progress --reset` with that name forgets it."
                ));
                continue;
            };
            let topics = Topic::all(&exercise);
            let gone: Vec<_> =
                due.iter().filter(|(_, stage)| !topics.iter().any(|t| t.is(key, stage))).collect();
            for (_, stage) in &gone {
                notes.push(format!("{key} has no questions on {stage}, so that is no longer due."));
                retirements
                    .push(Change::Retire { lesson: key.to_owned(), stage: (*stage).to_owned() });
            }
            if gone.len() < due.len() {
                lessons.push(exercise.lesson);
            }
        }
        let plan = Plan { lessons, setup: Setup::default(), purpose: Purpose::Review };
        Self { plan: (!plan.lessons.is_empty()).then_some(plan), retirements, notes }
    }
}
