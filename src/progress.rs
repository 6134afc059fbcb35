//! What is remembered about a learner: their place, their results and their slips.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The version of the stored file.
pub const FORMAT: u64 = 1;

/// A stage is mastered after this many right answers in a row.
const MASTERY: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    format: u64,
    /// The lesson that was open last.
    pub last: Option<String>,
    pub theme: Option<String>,
    /// By a built-in lesson's name, or a lesson file's full path.
    pub lessons: BTreeMap<String, LessonProgress>,
    /// How often each slip was made, by its id.
    pub slips: BTreeMap<String, u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonProgress {
    /// The step that was open last, from 0, and how many the lesson then had.
    pub step: usize,
    pub steps: usize,
    /// Whether the last step was ever reached.
    pub finished: bool,
    pub stages: BTreeMap<String, Results>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub right: u32,
    pub wrong: u32,
    /// Right answers since the last wrong one.
    pub streak: u32,
}

/// One thing to remember. Changes are applied to the stored file as it then is, so that two
/// running copies do not undo each other.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Place {
        lesson: String,
        step: usize,
        steps: usize,
    },
    Answer {
        lesson: String,
        stage: String,
        is_right: bool,
        slips: Vec<String>,
    },
    Theme(String),
    /// Forget one lesson, or all of them and the slips.
    Reset(Option<String>),
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            format: FORMAT,
            last: None,
            theme: None,
            lessons: BTreeMap::new(),
            slips: BTreeMap::new(),
        }
    }
}

impl Progress {
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Place { lesson, step, steps } => {
                let progress = self.lessons.entry(lesson.clone()).or_default();
                (progress.step, progress.steps) = (*step, *steps);
                progress.finished |= step + 1 == *steps;
                self.last = Some(lesson.clone());
            }
            Change::Answer { lesson, stage, is_right, slips } => {
                let stages = &mut self.lessons.entry(lesson.clone()).or_default().stages;
                let results = stages.entry(stage.clone()).or_default();
                let count = if *is_right { &mut results.right } else { &mut results.wrong };
                *count = count.saturating_add(1);
                results.streak = if *is_right { results.streak.saturating_add(1) } else { 0 };
                for slip in slips {
                    let count = self.slips.entry(slip.clone()).or_default();
                    *count = count.saturating_add(1);
                }
            }
            Change::Theme(theme) => self.theme = Some(theme.clone()),
            Change::Reset(None) => *self = Self { theme: self.theme.take(), ..Self::default() },
            Change::Reset(Some(lesson)) => {
                self.lessons.remove(lesson);
                self.last.take_if(|last| last == lesson);
            }
        }
    }

    /// The step to go on from, in a lesson that was begun and not left at its end.
    pub fn place(&self, lesson: &str) -> Option<usize> {
        let progress = self.lessons.get(lesson)?;
        (1..progress.steps.saturating_sub(1)).contains(&progress.step).then_some(progress.step)
    }

    /// The slips made, the most frequent first.
    pub fn recurring_slips(&self) -> Vec<(&str, u32)> {
        let mut slips: Vec<_> =
            self.slips.iter().map(|(id, &count)| (id.as_str(), count)).collect();
        slips.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        slips
    }
}

impl Results {
    pub fn is_mastered(&self) -> bool {
        self.streak >= MASTERY
    }
}

impl LessonProgress {
    /// `step 4/20`, `read` or `read, 3 mastered`: short enough to stand beside a title.
    pub fn status(&self) -> String {
        let mastered = self.stages.values().filter(|results| results.is_mastered()).count();
        let place = match self.steps {
            0 => None,
            _ if self.finished => Some("read".to_owned()),
            steps => Some(format!("step {}/{steps}", self.step.saturating_add(1))),
        };
        let mastery = (!self.stages.is_empty()).then(|| format!("{mastered} mastered"));
        [place, mastery].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
