//! A quiz as it is taken: the hints used, the answers given, and what they add up to.

use super::question::{Hint, Question};
use crate::marking::{Mark, Slip, Verdict};
use crate::progress::Change;

#[derive(Clone, Debug)]
pub enum Reply {
    Number(f64, Mark),
    Choice(usize),
    /// The learner asked for the working.
    GaveUp,
}

pub struct Sitting {
    pub seed: u64,
    /// Never empty.
    pub questions: Vec<Question>,
    /// One for each question so far.
    pub replies: Vec<Reply>,
    /// The question on show. Past the last one, the quiz is over.
    pub place: usize,
    pub hint: Hint,
}

/// How one stage went.
pub struct Score<'a> {
    /// The first question that was missed, or else the first.
    pub review: &'a Question,
    pub answers: Vec<bool>,
}

impl Sitting {
    pub fn new(seed: u64, questions: Vec<Question>) -> Self {
        Self { seed, questions, replies: Vec::new(), place: 0, hint: Hint::None }
    }

    pub fn question(&self) -> Option<&Question> {
        self.questions.get(self.place)
    }

    /// The reply to the question on show.
    pub fn reply(&self) -> Option<&Reply> {
        self.replies.get(self.place)
    }

    fn open_question(&self) -> Option<&Question> {
        self.question().filter(|_| self.reply().is_none())
    }

    /// The next hint. After the last comes the working, which ends the question.
    pub fn next_hint(&self) -> Option<Hint> {
        let question = self.open_question()?;
        let hints = question.hints(question.typed_cell()?).into_iter();
        hints.map(|(hint, _)| hint).find(|&hint| hint > self.hint)
    }

    pub fn take_hint(&mut self) -> Option<Change> {
        self.open_question()?.typed_cell()?;
        let Some(hint) = self.next_hint() else { return self.record(Reply::GaveUp) };
        self.hint = hint;
        None
    }

    pub fn answer(&mut self, number: f64) -> Option<Change> {
        let question = self.open_question()?;
        let mark = question.marker.mark_alone(question.typed_cell()?, number);
        self.record(Reply::Number(number, mark))
    }

    pub fn choose(&mut self, choice: usize) -> Option<Change> {
        self.open_question()?.choices.get(choice)?;
        self.record(Reply::Choice(choice))
    }

    fn record(&mut self, reply: Reply) -> Option<Change> {
        let question = self.question()?;
        let change = Change::Answer {
            lesson: question.exercise().lesson.key.clone(),
            stage: question.stage().to_owned(),
            is_right: reply.is_right(question),
            slips: reply.slip().map(|slip| slip.id.clone()).into_iter().collect(),
        };
        self.replies.push(reply);
        Some(change)
    }

    /// Leaves a question that has its reply.
    pub fn go_on(&mut self) {
        if self.reply().is_some() {
            (self.place, self.hint) = (self.place + 1, Hint::None);
        }
    }

    /// Whether each reply so far was right.
    pub fn answers(&self) -> impl Iterator<Item = bool> {
        self.replies.iter().zip(&self.questions).map(|(reply, question)| reply.is_right(question))
    }

    /// The stages in the order in which they first came up.
    pub fn scores(&self) -> Vec<Score<'_>> {
        let mut scores: Vec<Score> = Vec::new();
        for (question, is_right) in self.questions.iter().zip(self.answers()) {
            let is_same = |score: &&mut Score| {
                score.review.stage() == question.stage()
                    && score.review.exercise().lesson.key == question.exercise().lesson.key
            };
            match scores.iter_mut().find(is_same) {
                Some(score) => {
                    if !is_right && !score.answers.contains(&false) {
                        score.review = question;
                    }
                    score.answers.push(is_right);
                }
                None => scores.push(Score { review: question, answers: vec![is_right] }),
            }
        }
        scores
    }

    /// A score's stage, with its lesson if the quiz mixes several.
    pub fn topic(&self, score: &Score) -> String {
        let (lesson, stage) = (&score.review.exercise().lesson, score.review.stage());
        let is_mix = self.questions.iter().any(|other| other.exercise().lesson.key != lesson.key);
        if is_mix { format!("{}: {stage}", lesson.id) } else { stage.to_owned() }
    }

    pub fn summary(&self) -> String {
        let (right, asked) = (self.answers().filter(|&right| right).count(), self.replies.len());
        let outlook = if right < asked { " What you missed will come back sooner." } else { "" };
        format!("{right} of {asked} right.{outlook}")
    }

    /// The slips made and how often, the most frequent first.
    pub fn slips(&self) -> Vec<(&Slip, usize)> {
        let mut slips: Vec<(&Slip, usize)> = Vec::new();
        for slip in self.replies.iter().filter_map(Reply::slip) {
            match slips.iter_mut().find(|(known, _)| known.id == slip.id) {
                Some((_, count)) => *count += 1,
                None => slips.push((slip, 1)),
            }
        }
        slips.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        slips
    }
}

impl Reply {
    pub fn is_right(&self, question: &Question) -> bool {
        match self {
            Self::Number(_, mark) => mark.verdict != Verdict::Wrong,
            Self::Choice(choice) => question.choices[*choice].is_right,
            Self::GaveUp => false,
        }
    }

    /// A mere possibility is not held against the learner.
    fn slip(&self) -> Option<&Slip> {
        let Self::Number(_, mark) = self else { return None };
        mark.findings.first().filter(|finding| finding.is_certain).map(|finding| &finding.slip)
    }
}
