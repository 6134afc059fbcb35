//! The worksheet. It takes none of the lesson's prose, whose figures and claims are answers.

use super::figures::{self, Grid};
use super::parts::{Block, Document, Kind, Section, formula};
use crate::export::glossary::Glossary;
use crate::export::ink::{self, Ink, Line};
use crate::export::problem::Problem;
use crate::export::worksheet::{Task, Worksheet};
use crate::figure;
use crate::lesson::Operand;
use crate::sheet::{Name, Value};
use crate::spelling::counted;
use crate::view::picture::Numbers;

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

    let mut glossary = Glossary::default();
    for (place, task) in worksheet.tasks.iter().enumerate() {
        let mut blocks: Vec<Block> = task.names().filter_map(|n| formula(exercise, n)).collect();
        let remark = remark(worksheet, task, &mut glossary);
        blocks.extend((!remark.is_empty()).then_some(Block::Remark(remark)));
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

/// The step's title, unless it takes something from the sheet.
fn title(worksheet: &Worksheet, task: &Task) -> Line {
    let exercise = &worksheet.exercise;
    let step = task.step.map(|index| &exercise.lesson.steps[index]);
    match step.filter(|step| step.title.formulas().is_empty() && step.fill[0] == task.name) {
        Some(step) => ink::line(exercise, &exercise.wording(&step.title)),
        None => [vec![Ink::plain("Work out ")], ink::code(exercise, &task.name)].concat(),
    }
}

/// What the value means, the notation that is new, and one cell's rule.
fn remark(worksheet: &Worksheet, task: &Task, glossary: &mut Glossary) -> Line {
    let exercise = &worksheet.exercise;
    let meaning = exercise.lesson.about(&task.name).map(|about| &about.meaning);
    let mut sentences: Vec<Line> =
        meaning.into_iter().filter(|m| !m.is_empty()).map(|m| vec![Ink::plain(m)]).collect();
    let formulas = task.names().filter_map(|name| exercise.sheet.entry(name)?.formula());
    sentences.extend(formulas.flat_map(|formula| glossary.explain(formula)).map(ink::marked_up));
    sentences.extend(worksheet.example(task).map(|rule| {
        [vec![Ink::plain("For example, ")], ink::code(exercise, &rule), vec![Ink::plain(".")]]
            .concat()
    }));
    if !task.helpers.is_empty() {
        let (name, helpers) = (&task.name, task.helpers.join(", "));
        sentences.push(vec![Ink::plain(format!("The marks are for {name}, not for {helpers}."))]);
    }
    sentences.join(&Ink::plain(" "))
}
