//! The worksheet. It takes no prose that has a figure or a claim from the values to be worked out.

use std::collections::HashSet;

use super::figures::{self, Grid};
use super::guides;
use super::parts::{Block, Document, Kind, Section, formula};
use crate::export::glossary::Glossary;
use crate::export::ink::{self, Ink, Line};
use crate::export::problem::Problem;
use crate::export::worksheet::{Task, Worksheet};
use crate::figure;
use crate::lesson::{Operand, Prose, Step};
use crate::sheet::{Name, Value};
use crate::spelling::counted;
use crate::view::picture::Numbers;
use crate::view::transcript;

pub fn worksheet(problem: &Problem) -> Document {
    let Problem { worksheet, .. } = problem;
    let exercise = &worksheet.exercise;
    let matrices = worksheet.without_telling_labels();
    let grid = |name: &Name| {
        let (_, matrix) = matrices.iter().find(|(other, _)| other == name)?;
        Some(Grid::new(
            exercise,
            &Numbers::new(&Operand::new(name), matrix, worksheet.decimals(name)),
        ))
    };
    let mut given = Vec::new();
    for name in &worksheet.given {
        match exercise.sheet.value(name) {
            Ok(Value::Word(word)) => given.push(figures::word(exercise, name, word)),
            _ => given.extend(grid(name).into_iter().flat_map(Grid::figures)),
        }
    }
    given.sort_by_key(|figure| matches!(figure, figures::Figure::Setting(..)));
    let mut sections = vec![Section::new("Given", vec![Block::Figures(given)])];
    sections.retain(|_| !worksheet.given.is_empty());

    let diagrams = guides::new_diagrams(exercise, 0);
    sections.splice(
        ..0,
        (!diagrams.is_empty()).then(|| Section::new("The whole computation", diagrams)),
    );

    let mut equations = HashSet::new();
    let mut glossary = Glossary::default();
    for (place, task) in worksheet.tasks.iter().enumerate() {
        let step = task
            .step
            .map(|index| &exercise.lesson.steps[index])
            .filter(|step| step.fill[0] == task.name);
        let equation = step.and_then(|step| step.equation).filter(|&index| equations.insert(index));
        let equation = equation
            .map(|index| guides::equation(exercise, &exercise.lesson.equations[index], &[]));
        let mut blocks = Vec::from_iter(equation);
        blocks.extend(task.names().filter_map(|name| formula(exercise, name)));
        let remark = remark(worksheet, task, &mut glossary);
        blocks.extend((!remark.is_empty()).then_some(Block::Remark(remark)));
        blocks.extend(step.into_iter().flat_map(|step| guidance(worksheet, step)));
        // Only a blank that earns a mark keeps its cell.
        let blank = |grid: Grid| {
            grid.with_slots(|slot, cell| {
                (slot.figure, slot.cell) = (None, (cell.name == task.name).then(|| cell.clone()));
            })
        };
        let blanks = task.names().filter_map(grid).flat_map(|grid| blank(grid).figures());
        let marks = worksheet.sheet().cells(&task.name).count();
        blocks.push(Block::Blanks(blanks.collect(), (marks / 2 + 2).clamp(3, 6)));
        let (title, aside) = (title(worksheet, task), counted(marks, "mark"));
        sections.push(Section { number: Some(place + 1), title, aside, blocks });
    }
    let mut introduction = vec![vec![Ink::plain(instructions(worksheet))]];
    introduction.extend(problem.check.iter().map(|command| {
        let command = Ink { tone: crate::lesson::Tone::Code, ..Ink::plain(command) };
        let how = Ink::plain(" and press b twice, to type in every cell.");
        vec![Ink::plain("To check your work, run "), command, how]
    }));
    let (title, subtitle) = (exercise.lesson.title.clone(), problem.subtitle("Worksheet"));
    Document { kind: Kind::Worksheet, title, subtitle, introduction, sections }
}

/// How to answer, and what counts as right.
pub fn instructions(worksheet: &Worksheet) -> String {
    let digits = worksheet.exercise.digits;
    let tolerance = figure::fixed(crate::marking::tolerance(digits), digits);
    format!(
        "Fill in every blank, to {}. You may round as you go, with halves away from zero: an \
         answer is right within {tolerance} of the exact value, or of the one that rounding gives. \
         Rows and columns count from 0, the row first. There are {} in all.",
        counted(digits, "decimal"),
        counted(worksheet.cells().count(), "mark"),
    )
}

/// The step's terms and its prediction, where they give nothing away.
fn guidance(worksheet: &Worksheet, step: &Step) -> Vec<Block> {
    let exercise = &worksheet.exercise;
    let is_safe = |prose: &Prose| {
        let mut names = prose.formulas().into_iter().flat_map(|(formula, _)| formula.names());
        names.all(|name| worksheet.given.contains(&name))
    };
    let mut blocks = Vec::new();
    for ((_, meaning), term) in step.terms.iter().zip(transcript::terms(exercise, step)) {
        blocks.extend(is_safe(meaning).then(|| Block::Remark(ink::line(exercise, &term))));
    }
    if let (Some(prediction), Some(guess)) = (&step.prediction, exercise.guess(step))
        && prediction.choices.iter().chain([&prediction.ask]).all(is_safe)
    {
        // Choices that the sheet makes are the labels of its largest cells.
        let question =
            if prediction.choices.is_empty() { guess.ask } else { transcript::question(&guess) };
        blocks.push(Block::Cue("Predict", ink::line(exercise, &question)));
    }
    blocks
}

/// The step's title, unless it takes something from the sheet.
fn title(worksheet: &Worksheet, task: &Task) -> Line {
    let exercise = &worksheet.exercise;
    let step = task.step.map(|index| &exercise.lesson.steps[index]);
    match step.filter(|step| step.title.formulas().is_empty() && step.fill[0] == task.name) {
        Some(step) => ink::line(exercise, &exercise.wording(&step.title)),
        None => {
            [vec![Ink::plain("Work out ")], ink::code(exercise, exercise.sheet.shown(&task.name))]
                .concat()
        }
    }
}

/// What the value means, the notation that is new, and one cell's rule.
fn remark(worksheet: &Worksheet, task: &Task, glossary: &mut Glossary) -> Line {
    let exercise = &worksheet.exercise;
    let meaning = exercise.lesson.about(&task.name).map(|about| &about.meaning);
    let mut sentences: Vec<Line> =
        meaning.into_iter().filter(|m| !m.is_empty()).map(|m| vec![Ink::plain(m)]).collect();
    for entry in task.names().filter_map(|name| exercise.sheet.entry(name)) {
        sentences.extend(glossary.explain(&exercise.sheet, entry).into_iter().map(ink::marked_up));
    }
    sentences.extend(worksheet.example(task).map(|rule| {
        [vec![Ink::plain("For example, ")], ink::code(exercise, &rule), vec![Ink::plain(".")]]
            .concat()
    }));
    if !task.helpers.is_empty() {
        let helpers: Vec<&str> =
            task.helpers.iter().map(|name| exercise.sheet.shown(name)).collect();
        let (name, helpers) = (exercise.sheet.shown(&task.name), helpers.join(", "));
        sentences.push(vec![Ink::plain(format!("The marks are for {name}, not for {helpers}."))]);
    }
    sentences.join(&Ink::plain(" "))
}
