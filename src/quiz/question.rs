//! One question: what is asked, what is shown, and what answers it. Each kind is made below.

pub(super) mod cells;
pub(super) mod concept;
pub(super) mod count;
pub(super) mod formula;
mod help;
mod number;
pub(super) mod order;
mod phrases;
pub(super) mod predict;
pub(super) mod shape;
mod shown;
mod sources;
pub(super) mod whole;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use help::{Help, Hint, figures_of};

use crate::lesson::{Exercise, Panel, Wording};
use crate::marking::Marker;
use crate::random::Random;
use crate::sheet::{Cell, Name, functions};
use phrases::{listed, named, show_names, words};

/// The most choices that a question made from the sheet offers.
const CHOICES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    /// Write a result's formula.
    Formula,
    /// Put results in an order in which they can be worked out.
    Order,
    /// Count parameters or multiplications.
    Count,
    /// Work a small problem from its inputs to its last result.
    Whole,
    /// From the lesson file.
    Concept,
}

#[derive(Clone)]
pub struct Question {
    pub kind: Kind,
    pub help: Help,
    /// The seed of its own draws, which with the kind and the help makes it again.
    pub seed: u64,
    /// Holds the exercise, on its true numbers.
    pub marker: Arc<Marker>,
    /// The step of the lesson that teaches it.
    pub step: usize,
    pub subject: Subject,
    pub ask: Wording,
    /// What the matrix asked about is for. It is left out when room is short.
    pub meaning: Option<Wording>,
    /// What else is needed to answer, such as sizes or formulas.
    pub givens: Vec<Wording>,
    pub panels: Vec<Panel>,
    /// The cell asked about. Its matrix is hidden.
    pub cell: Option<Cell>,
    /// Another cell of that matrix, whose working is shown.
    pub example: Option<Cell>,
    /// A wrong number that is shown in place of the true one.
    pub planted: Option<(Cell, f64)>,
    pub answer: Answer,
}

/// What a question is about, however it is worded.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Value(Name),
    /// By where it stands in the lesson file.
    Concept(usize),
}

/// How a question is answered.
#[derive(Clone)]
pub enum Answer {
    /// By typing the value of its cell.
    Cell,
    Choice(Vec<Choice>),
    /// By typing something else.
    Typed {
        expected: Expected,
        solution: Choice,
        hints: Vec<Wording>,
    },
}

#[derive(Clone)]
pub enum Expected {
    /// With the numbers that misconceptions give, and what to say to each.
    Number {
        right: f64,
        mistakes: Vec<(f64, Wording)>,
    },
    Formula(Name),
    /// The results as they are listed.
    Order(Vec<Name>),
}

/// An answer, offered or typed, and why it is right or wrong.
#[derive(Clone, Debug)]
pub struct Choice {
    pub answer: Wording,
    pub why: Wording,
    pub is_right: bool,
    /// The cell that it names, if it names one.
    pub cell: Option<Cell>,
}

impl Question {
    /// A question that has yet to get its words and its answer.
    pub(super) fn blank(
        kind: Kind,
        help: Help,
        marker: Arc<Marker>,
        step: usize,
        subject: Subject,
    ) -> Self {
        Self {
            kind,
            help,
            seed: 0,
            marker,
            step,
            subject,
            ask: Wording::default(),
            meaning: None,
            givens: Vec::new(),
            panels: Vec::new(),
            cell: None,
            example: None,
            planted: None,
            answer: Answer::Cell,
        }
    }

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

    /// The values in its panels, each once.
    pub fn shown(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for operand in self.panels.iter().flat_map(Panel::operands) {
            if !names.contains(&operand.name) {
                names.push(operand.name);
            }
        }
        names
    }

    /// The exercise as it is drawn: with the planted number, if there is one.
    pub fn as_shown(&self) -> Exercise {
        let exercise = self.exercise();
        let mut names = self.shown();
        names.extend(self.cell.iter().map(|cell| cell.name.clone()));
        let sheet = exercise.sheet.restricted_to(&names).with_cells(self.planted.clone());
        Exercise { sheet, ..exercise.clone() }
    }

    /// The cell whose value is to be typed, if one is.
    pub fn typed_cell(&self) -> Option<&Cell> {
        self.cell.as_ref().filter(|_| matches!(self.answer, Answer::Cell))
    }

    /// Empty when the answer is typed.
    pub fn choices(&self) -> &[Choice] {
        if let Answer::Choice(choices) = &self.answer { choices } else { &[] }
    }

    /// The right answer, unless that is a cell's value.
    pub fn solution(&self) -> Option<&Choice> {
        match &self.answer {
            Answer::Cell => None,
            Answer::Choice(choices) => choices.iter().find(|choice| choice.is_right),
            Answer::Typed { solution, .. } => Some(solution),
        }
    }

    /// What to tell of `given`, and of the right answer if that was another.
    pub fn explanation(&self, given: Option<&Choice>) -> (Option<Choice>, Option<Choice>) {
        let (mut given, solution) = (given.cloned(), self.solution().cloned());
        match (&mut given, solution) {
            (Some(right), Some(solution)) if right.is_right => {
                if right.why.paragraphs.is_empty() {
                    right.why = solution.why;
                }
                (given, None)
            }
            (_, solution) => (given, solution),
        }
    }

    /// Judges an answer that is no cell's value, or says why it cannot be read.
    pub fn judge(&self, expected: &Expected, typed: &str) -> Result<Choice, String> {
        let exercise = self.exercise();
        let mut judged = match expected {
            Expected::Number { right, mistakes } => {
                number::judge(exercise, *right, mistakes, typed)
            }
            Expected::Formula(name) => formula::judge(exercise, name, typed),
            Expected::Order(names) => order::judge(&exercise.sheet, names, typed),
        }?;
        show_names(&exercise.sheet, [&mut judged.answer, &mut judged.why]);
        Ok(judged)
    }

    /// The question with each value under the name that students know it by.
    pub(super) fn with_shown_names(mut self) -> Self {
        let mut all = vec![&mut self.ask];
        all.extend(self.meaning.iter_mut().chain(&mut self.givens));
        match &mut self.answer {
            Answer::Cell => {}
            Answer::Choice(choices) => {
                all.extend(choices.iter_mut().flat_map(|c| [&mut c.answer, &mut c.why]));
            }
            Answer::Typed { solution, .. } => all.extend([&mut solution.answer, &mut solution.why]),
        }
        show_names(&self.marker.exercise().sheet, all);
        self
    }

    /// `B = q @ Rp.T`, as students read it.
    fn equation(&self, name: &str) -> Option<String> {
        self.exercise().sheet.entry(name)?.equation()
    }

    /// The equation as a sentence to go before a question, or nothing where no help is given.
    fn opening(&self, name: &str) -> Option<String> {
        let equation = self.equation(name)?;
        Some(if self.help == Help::None { String::new() } else { format!("`{equation}`. ") })
    }

    /// What the lesson says that `name` is for.
    fn meaning_of(&self, name: &str) -> Option<Wording> {
        let of_part = || functions::meaning_of_part(name.rsplit_once('.')?.1);
        let meaning = self.exercise().lesson.about(name).map(|about| about.meaning.as_str());
        meaning.or_else(of_part).filter(|meaning| !meaning.is_empty()).map(words)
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
        (choices.len() > 2).then_some(Self { answer: Answer::Choice(choices), ..self })
    }
}

impl Choice {
    fn new(answer: &str, why: &str) -> Self {
        let why = if why.is_empty() { Wording::default() } else { words(why) };
        Self { answer: words(answer), why, is_right: false, cell: None }
    }

    fn right(answer: &str, why: &str) -> Self {
        Self { is_right: true, ..Self::new(answer, why) }
    }
}
