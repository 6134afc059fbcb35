//! A half-done quiz as it is stored, and taking it up again.

use serde::{Deserialize, Serialize};

use super::plan::{Plan, Purpose};
use super::question::{Help, Kind};
use super::sitting::{Response, Sitting};
use crate::progress::{Change, Progress};
use crate::random::Random;

/// What a quiz of several lessons is stored under. No lesson has this key.
const MIX: &str = "(mix)";

#[derive(Serialize, Deserialize)]
struct Bookmark {
    /// Of all that the questions were made from.
    fingerprint: u64,
    seed: u64,
    questions: Vec<Recipe>,
    responses: Vec<Response>,
}

/// What makes a question again.
#[derive(Serialize, Deserialize)]
struct Recipe {
    lesson: String,
    stage: String,
    kind: Kind,
    help: Help,
    seed: u64,
}

impl Plan {
    /// The change that stores where `sitting` stands. A review needs none: what it has not yet
    /// asked stays due.
    pub fn bookmark(&self, sitting: &Sitting) -> Option<Change> {
        let mut questions = Vec::new();
        for question in &sitting.questions {
            questions.push(Recipe {
                lesson: question.exercise().lesson.key.clone(),
                stage: question.stage().to_owned(),
                kind: question.kind,
                help: question.help,
                seed: question.seed,
            });
        }
        let responses = sitting.responses.clone();
        let bookmark =
            Bookmark { fingerprint: self.fingerprint(), seed: sitting.seed, questions, responses };
        let is_half_done = (1..sitting.questions.len()).contains(&sitting.replies.len());
        let bookmark = serde_json::to_value(bookmark).ok().filter(|_| is_half_done);
        (self.purpose != Purpose::Review)
            .then(|| Change::Quiz { key: self.key().to_owned(), bookmark })
    }

    /// The quiz that was left half done, if it had these options and its lessons are unchanged.
    pub fn resume(&self, progress: &Progress) -> Option<Sitting> {
        let bookmark = Bookmark::deserialize(progress.quizzes.get(self.key())?).ok()?;
        if bookmark.fingerprint != self.fingerprint() {
            return None;
        }
        let topics = self.topics(bookmark.seed).ok()?;
        let mut questions = Vec::new();
        for recipe in bookmark.questions {
            let topic = topics.iter().find(|topic| topic.is(&recipe.lesson, &recipe.stage))?;
            questions.push(topic.question(recipe.kind, recipe.help, recipe.seed)?);
        }
        let mut sitting = Sitting::new(bookmark.seed, self.purpose, questions);
        for response in bookmark.responses {
            sitting.respond(response).ok()?;
            sitting.go_on();
        }
        sitting.question().is_some().then_some(sitting)
    }

    fn key(&self) -> &str {
        if let [lesson] = &self.lessons[..] { &lesson.key } else { MIX }
    }

    fn fingerprint(&self) -> u64 {
        let setup = &self.setup;
        let mut text = format!("{} {:?} {setup:?}", env!("CARGO_PKG_VERSION"), self.purpose);
        // A large matrix is abridged there.
        for matrix in setup.values.iter().filter_map(|(_, value)| value.matrix()) {
            text += &format!("{:?}", matrix.to_rows());
        }
        for lesson in &self.lessons {
            text += &lesson.source.text;
        }
        Random::named(0, &text).bits()
    }
}
