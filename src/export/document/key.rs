//! The worked solution: each step with every cell's arithmetic, then the answers to mark by.

use super::figures::{self, Grid};
use super::guides;
use super::parts::{Block, Document, Kind, Section, Working, formula, solution};
use crate::export::accepted::Accepted;
use crate::export::ink::{self, Ink, Line};
use crate::export::problem::Problem;
use crate::export::worksheet::{Worksheet, check_size};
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

    let section =
        |(place, step)| Section::of_step(exercise, place, step, blocks(exercise, place, step));
    let mut sections: Vec<Section> = exercise.steps().enumerate().map(section).collect();
    sections.extend((!worksheet.tasks.is_empty()).then(|| answers(worksheet)));
    let (title, subtitle) = (exercise.lesson.title.clone(), problem.subtitle("Worked solution"));
    let introduction = vec![vec![Ink::plain(&exercise.lesson.summary)]];
    Ok(Document { kind: Kind::Key, title, subtitle, introduction, sections })
}

fn blocks(exercise: &Exercise, place: usize, step: &Step) -> Vec<Block> {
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
    let mut blocks = Vec::from_iter(prose(transcript::lead(exercise, place), Block::Paragraph));
    blocks.extend(guides::new_diagrams(exercise, place));
    blocks.extend(prose(exercise.printed(&step.text), Block::Paragraph));
    blocks.extend(
        guess.as_ref().map(|guess| Block::Cue("Predict", line(&transcript::question(guess)))),
    );
    blocks.extend(guides::equation_at(exercise, step));
    for rows in exercise.table(step).split(Vec::is_empty).filter(|rows| !rows.is_empty()) {
        let lines = rows.iter().map(|row| row.iter().map(|w| ink::line(exercise, w)).collect());
        blocks.push(Block::Table(lines.collect()));
    }
    blocks.extend(step.fill.iter().filter_map(|name| formula(exercise, name)));
    let pictures = step.panels.iter().filter_map(|panel| Picture::new(exercise, panel));
    let drawn = pictures.flat_map(|picture| figures::of_picture(exercise, &picture));
    blocks.extend((!step.panels.is_empty()).then(|| Block::Figures(drawn.collect())));
    blocks.extend(workings(exercise, step.chosen_cells(&exercise.sheet), &step.fill));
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
    let grid = |name: &Name| {
        let (matrix, decimals) = (exercise.sheet.matrix(name).ok()?, worksheet.decimals(name));
        let grid = Grid::new(exercise, &Numbers::new(&Operand::new(name), matrix, decimals));
        Some(grid.with_slots(|slot, cell| {
            let is_exact = accepted.values(cell).into_iter().all(figure::is_whole) && decimals == 0;
            slot.range = (!is_exact)
                .then(|| crate::marking::runs_in_words(&accepted.runs(cell), exercise.digits))
                .flatten();
        }))
    };
    let grids = worksheet.tasks.iter().filter_map(|task| grid(&task.name));
    let remark = format!(
        "One mark for each cell. Under a figure stands the range to accept: all that is within {} \
         of the exact value, or of one that honest rounding gives.",
        accepted.tolerance_figure()
    );
    let figures = Block::Figures(grids.flat_map(Grid::figures).collect());
    let mut blocks = vec![Block::Remark(vec![Ink::plain(remark)]), figures];
    let stepless = worksheet.tasks.iter().filter(|task| task.step.is_none());
    let stepless: Vec<Name> = stepless.map(|task| task.name.clone()).collect();
    blocks.extend(workings(exercise, Vec::new(), &stepless));
    Section::new("Answers", blocks)
}
