//! The worked solution: each task with every cell's arithmetic, then the answers to mark by.

use super::figures::{self, Grid};
use super::head::{Head, paper_kind};
use super::parts::{Block, Document, Kind, Section, Working, formula, solution};
use super::worksheet::{given, task_section};
use super::{concepts, guides};
use crate::export::accepted::Accepted;
use crate::export::ink::{self, Ink, Line};
use crate::export::problem::{Problem, Purpose};
use crate::export::worksheet::{Task, Worksheet, check_size};
use crate::figure;
use crate::lesson::{Exercise, Operand, Step, Wording};
use crate::sheet::{Cell, Error, Name};
use crate::view::picture::{Numbers, Picture};
use crate::view::transcript;

/// Of a larger matrix, only the cells that the lesson chooses are written out.
const MOST_WORKINGS: usize = 256;

pub fn key(problem: &Problem) -> Result<Document, Error> {
    let worksheet = &problem.worksheet;
    let exercise = &worksheet.exercise;
    let mut shown: Vec<Name> = exercise.steps().flat_map(|s| s.numbers(&exercise.sheet)).collect();
    shown.sort();
    shown.dedup();
    check_size(&exercise.sheet, shown.iter())?;

    let mut sections = Vec::new();
    if worksheet.tasks.is_empty() {
        // With nothing to work out there is no paper to follow, but the steps can still be read.
        for (place, step) in exercise.steps().enumerate() {
            sections.push(Section::of_step(
                exercise,
                place,
                step,
                explained(exercise, step, &step.fill),
            ));
        }
    } else {
        sections.extend(given(worksheet, &worksheet.without_telling_labels()));
    }
    for (place, task) in worksheet.tasks.iter().enumerate() {
        sections.push(task_section(problem, place, solved(problem, task)));
    }
    sections.extend(problem.questions.iter().map(|concept| concepts::answered(exercise, concept)));
    sections.extend((!worksheet.tasks.is_empty()).then(|| answers(worksheet)));
    let kind = match problem.purpose {
        Purpose::Practice => "Worked solution".to_owned(),
        _ => format!("{}: worked solution", paper_kind(problem)),
    };
    let introduction = vec![vec![Ink::plain(&exercise.lesson.summary)]];
    Ok(Document { kind: Kind::Key, head: Head::new(problem, &kind), introduction, sections })
}

/// Each of a task's values, in the words of the step that begins with it, if there is one.
fn solved(problem: &Problem, task: &Task) -> Vec<Block> {
    let (worksheet, exercise) = (&problem.worksheet, &problem.worksheet.exercise);
    let mut blocks = Vec::new();
    for name in task.names() {
        let own = std::slice::from_ref(name);
        let is_asked = |name: &Name| worksheet.blanks().any(|blank| blank == name);
        let is_own =
            |step: &&Step| step.fill.first() == Some(name) && step.fill.iter().all(is_asked);
        match exercise.steps().find(is_own) {
            Some(step) => blocks.extend(explained(exercise, step, own)),
            None => {
                blocks.extend(formula(exercise, name));
                blocks.extend(grid(worksheet, name).map(|grid| Block::Figures(grid.figures())));
                blocks.extend(workings(exercise, Vec::new(), own));
            }
        }
    }
    blocks
}

fn grid(worksheet: &Worksheet, name: &Name) -> Option<Grid> {
    let (matrix, decimals) = (worksheet.sheet().matrix(name).ok()?, worksheet.decimals(name));
    Some(Grid::new(&worksheet.exercise, &Numbers::new(&Operand::new(name), matrix, decimals)))
}

/// A step's words and pictures, with the workings of `names`.
fn explained(exercise: &Exercise, step: &Step, names: &[Name]) -> Vec<Block> {
    if let Some(misfit) = step.misfit(&exercise.sheet) {
        return vec![Block::Remark(vec![Ink::plain(misfit)])];
    }
    let prose = |wording: Wording, block: fn(Line) -> Block| {
        wording.paragraphs.into_iter().map(move |paragraph| {
            let block = if paragraph.is_item { Block::Item } else { block };
            block(ink::paragraph(exercise, &paragraph))
        })
    };
    let (line, guess) = (|words: &Wording| ink::line(exercise, words), exercise.guess(step));
    let mut blocks = Vec::from_iter(prose(exercise.printed(&step.text), Block::Paragraph));
    blocks.extend(
        guess.as_ref().map(|guess| Block::Cue("Predict", line(&transcript::question(guess)))),
    );
    blocks.extend(guides::equation_at(exercise, step));
    for rows in exercise.table(step).split(Vec::is_empty).filter(|rows| !rows.is_empty()) {
        let lines = rows.iter().map(|row| row.iter().map(|w| ink::line(exercise, w)).collect());
        blocks.push(Block::Table(lines.collect()));
    }
    blocks.extend(names.iter().filter_map(|name| formula(exercise, name)));
    let pictures = step.panels.iter().filter_map(|panel| Picture::new(exercise, panel));
    let drawn = pictures.flat_map(|picture| figures::of_picture(exercise, &picture));
    blocks.extend((!step.panels.is_empty()).then(|| Block::Figures(drawn.collect())));
    let mut chosen = step.chosen_cells(&exercise.sheet);
    chosen.retain(|cell| names.contains(&cell.name) || !step.fill.contains(&cell.name));
    blocks.extend(workings(exercise, chosen, names));
    if let Some(guess) = &guess {
        blocks.push(Block::Notice(line(&transcript::headed("Answer", transcript::answer(guess)))));
    }
    blocks.extend(prose(transcript::closing(exercise, step), Block::Notice));
    blocks.extend(solution(exercise, step).map(Block::Notice));
    blocks.extend(prose(
        transcript::headed("The point", exercise.printed(&step.point)),
        Block::Notice,
    ));
    blocks.extend(transcript::terms(exercise, step).iter().map(|term| Block::Remark(line(term))));
    blocks
}

/// The workings of the `chosen` cells, and then those of the other cells of `names`.
fn workings(exercise: &Exercise, chosen: Vec<Cell>, names: &[Name]) -> Option<Block> {
    let sheet = &exercise.sheet;
    let small = names.iter().filter(|name| sheet.cells(name).count() <= MOST_WORKINGS);
    let others = small.flat_map(|name| sheet.cells(name)).filter(|cell| !chosen.contains(cell));
    let cells = chosen.iter().cloned().chain(others);
    let first = names.first().map(|name| Cell::new(name.clone(), 0, 0));
    let is_in_full =
        |cell: &Cell| chosen.contains(cell) || chosen.is_empty() && first.as_ref() == Some(cell);
    let workings: Vec<Working> =
        cells.filter_map(|cell| Working::new(exercise, cell.clone(), is_in_full(&cell))).collect();
    (!workings.is_empty()).then_some(Block::Workings(workings))
}

fn answers(worksheet: &Worksheet) -> Section {
    let (exercise, accepted) = (&worksheet.exercise, Accepted::new(worksheet));
    let with_ranges = |name: &Name| {
        let decimals = worksheet.decimals(name);
        Some(grid(worksheet, name)?.with_slots(|slot, cell| {
            let is_exact = accepted.values(cell).into_iter().all(figure::is_whole) && decimals == 0;
            slot.range = (!is_exact)
                .then(|| crate::marking::runs_in_words(&accepted.runs(cell), exercise.digits))
                .flatten();
        }))
    };
    let grids = worksheet.tasks.iter().filter_map(|task| with_ranges(&task.name));
    let mut worth = "One mark for each cell".to_owned();
    for task in worksheet.tasks.iter().filter(|task| task.weight != 1.0) {
        worth += &format!("; {} in {}", task.weight, exercise.sheet.shown(&task.name));
    }
    let remark = format!(
        "{worth}. Under a figure stands the range to accept: all that is within {} \
         of the exact value, or of one that honest rounding gives.",
        accepted.tolerance_figure()
    );
    let figures = Block::Figures(grids.flat_map(Grid::figures).collect());
    Section::new("Answers", vec![Block::Remark(vec![Ink::plain(remark)]), figures])
}
