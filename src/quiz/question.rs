//! One question: what is asked, what is shown, and what answers it.

mod cells;
mod help;
mod predict;
mod shape;

use std::sync::Arc;

pub use help::{Hint, figures_of};

use crate::lesson::{Answers, Exercise, Panel, Paragraph, Prose, Role, Run, Tone, Wording};
use crate::marking::Marker;
use crate::random::Random;
use crate::sheet::slips::owner;
use crate::sheet::{Cell, Name, Sheet};
use crate::spelling::printable;

/// The most choices that a question made from the sheet offers.
const CHOICES: usize = 4;
/// No matrix is more than this many times as likely to be asked about as another.
const MOST_TICKETS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Work out a cell.
    Cell,
    /// Pick the numbers that a cell is made from.
    Operands,
    Shape,
    /// Say what an edit changes.
    Predict,
    /// Find the wrong cell in a worked matrix.
    Spot,
    /// From the lesson file.
    Concept,
}

#[derive(Clone)]
pub struct Question {
    pub kind: Kind,
    /// Holds the exercise, on its true numbers.
    pub marker: Arc<Marker>,
    /// The step of the lesson that teaches it.
    pub step: usize,
    pub ask: Wording,
    /// What the matrix asked about is for. It is left out when room is short.
    pub meaning: Option<Wording>,
    /// What else is needed to answer, such as sizes or formulas.
    pub givens: Vec<Wording>,
    pub panels: Vec<Panel>,
    /// The cell asked about. Its matrix is hidden.
    pub cell: Option<Cell>,
    /// A wrong number that is shown in place of the true one.
    pub planted: Option<(Cell, f64)>,
    /// Empty when a number is to be typed.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub answer: Wording,
    pub why: Wording,
    pub is_right: bool,
    /// The cell that it names, if it names one.
    pub cell: Option<Cell>,
}

/// A stage of a lesson, to ask about.
#[derive(Clone)]
pub struct Topic {
    pub marker: Arc<Marker>,
    pub stage: String,
}

impl Topic {
    pub fn exercise(&self) -> &Exercise {
        self.marker.exercise()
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

    fn is_aside(&self, name: &str) -> bool {
        self.exercise().lesson.about(owner(name)).is_some_and(|about| about.role == Role::Extra)
    }

    /// A question of this kind, if the draw finds one.
    pub fn question(&self, kind: Kind, random: &mut Random) -> Option<Question> {
        let worked = self.worked();
        let from_sheet = match kind {
            Kind::Concept => return self.concept(random),
            _ if worked.is_empty() => return None,
            Kind::Cell => cells::work_out,
            Kind::Operands => cells::operands,
            Kind::Spot => cells::spot,
            Kind::Shape => shape::question,
            Kind::Predict => predict::question,
        };
        // A larger matrix has more to ask about than a total, or than a side demonstration.
        let tickets = worked.iter().flat_map(|entry @ (_, name)| {
            let most = if self.is_aside(name) { 2 } else { MOST_TICKETS };
            self.exercise().sheet.cells(name).take(most).map(move |_| entry)
        });
        let tickets: Vec<&(usize, Name)> = tickets.collect();
        let (step, name) = random.pick(&tickets);
        from_sheet(self.blank(kind, *step), name, random)
    }

    fn blank(&self, kind: Kind, step: usize) -> Question {
        let (ask, meaning, givens, panels, cell, planted, choices) = Default::default();
        Question {
            kind,
            marker: self.marker.clone(),
            step,
            ask,
            meaning,
            givens,
            panels,
            cell,
            planted,
            choices,
        }
    }

    fn concept(&self, random: &mut Random) -> Option<Question> {
        let exercise = self.exercise();
        let questions = exercise.lesson.questions.iter();
        let questions: Vec<_> = questions.filter(|question| question.stage == self.stage).collect();
        let question = *questions.get(random.below(questions.len()))?;
        let sheet = question.drawn(&exercise.sheet, random)?;
        if question.misfit(&sheet, exercise.digits).is_some() {
            return None;
        }
        let mut asked = self.written(question, &sheet)?;
        random.shuffle(&mut asked.choices);
        Some(asked)
    }

    /// A question of the lesson file on a drawn sheet, with its right answer first.
    pub fn written(&self, question: &crate::lesson::Question, sheet: &Sheet) -> Option<Question> {
        let digits = self.exercise().digits;
        let choice = |answer, why: &Prose| Choice {
            answer,
            why: why.wording(sheet, digits),
            is_right: false,
            cell: None,
        };
        let mut choices = Vec::new();
        match &question.answers {
            Answers::ToChoose(answers) => {
                choices.extend(
                    answers.iter().map(|a| choice(a.answer.wording(sheet, digits), &a.why)),
                );
            }
            Answers::ToType(answers) => {
                for answer in answers {
                    let figure = crate::figure::short(answer.number(sheet).ok()?, digits);
                    choices.push(choice(Wording::plain(&figure), &answer.why));
                }
            }
        }
        choices[0].is_right = true;
        let (ask, step) =
            (question.ask.wording(sheet, digits), question.step.or(self.steps().next())?);
        Some(Question { ask, choices, ..self.blank(Kind::Concept, step) })
    }
}

impl Question {
    pub fn exercise(&self) -> &Exercise {
        self.marker.exercise()
    }

    pub fn stage(&self) -> &str {
        &self.exercise().lesson.steps[self.step].stage
    }

    /// `step 9: Term B…`
    pub fn step_title(&self) -> String {
        let title = &self.exercise().lesson.steps[self.step].title;
        format!("step {}: {}", self.step + 1, self.exercise().wording(title).text())
    }

    /// The exercise as it is drawn: with the planted number, if there is one.
    pub fn as_shown(&self) -> Exercise {
        let exercise = self.exercise();
        let mut names: Vec<Name> =
            self.panels.iter().flat_map(Panel::operands).map(|o| o.name).collect();
        names.extend(self.cell.iter().map(|cell| cell.name.clone()));
        let sheet = exercise.sheet.restricted_to(&names).with_cells(self.planted.clone());
        Exercise { sheet, ..exercise.clone() }
    }

    /// The cell whose value is to be typed, if one is.
    pub fn typed_cell(&self) -> Option<&Cell> {
        self.cell.as_ref().filter(|_| self.choices.is_empty())
    }

    /// `B = q @ Rp.T`, in backticks.
    fn equation(&self, name: &str) -> Option<String> {
        let equation = self.exercise().sheet.entry(name)?.equation()?;
        Some(format!("`{equation}`"))
    }

    /// Offers `right` among the first few of `wrong` that read differently, in a random order.
    /// Two choices would be a coin toss, so there must be more.
    fn offering(self, right: Choice, wrong: Vec<Choice>, random: &mut Random) -> Option<Self> {
        let mut choices = vec![Choice { is_right: true, ..right }];
        for choice in wrong {
            if choices.len() < CHOICES && choices.iter().all(|c| c.answer != choice.answer) {
                choices.push(choice);
            }
        }
        random.shuffle(&mut choices);
        (choices.len() > 2).then_some(Self { choices, ..self })
    }
}

impl Choice {
    fn new(answer: &str, why: &str) -> Self {
        Self { answer: words(answer), why: words(why), is_right: false, cell: None }
    }
}

/// A sentence with names and formulas between backticks.
fn words(text: &str) -> Wording {
    let tones = [Tone::Plain, Tone::Code].into_iter().cycle();
    let runs = text.split('`').zip(tones).map(|(text, tone)| Run { text: printable(text), tone });
    Wording { paragraphs: vec![Paragraph { runs: runs.collect(), is_item: false }] }
}

/// `a`, `a and b`, `a, b and c`.
fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
