//! The sections and blocks that every kind of handout is made of.

use super::figures::Figure;
use super::head::Head;
use crate::export::ink::{self, Ink, Line, Rgb};
use crate::export::outline::Polygon;
use crate::lesson::{Exercise, Step, Tone};
use crate::sheet::{Cell, Name, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Worksheet,
    Key,
    Notes,
    /// Must fit one page.
    Summary,
}

pub struct Document {
    pub kind: Kind,
    pub head: Head,
    pub introduction: Vec<Line>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub number: Option<usize>,
    pub title: Line,
    /// What stands at the far end of the title: a stage, or the marks.
    pub aside: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Paragraph(Line),
    Item(Line),
    /// In smaller type.
    Remark(Line),
    /// A paragraph beside a word such as "Ask".
    Cue(&'static str, Line),
    /// What to notice once the numbers are there.
    Notice(Line),
    Formula(Line),
    /// Short paragraphs, in two columns.
    Columns(Vec<Line>),
    Diagram(Drawing),
    /// An equation's left side, and the terms that add up to it.
    Sum(Ink, Vec<Term>),
    /// Equations, one under another.
    Lines(Vec<Term>),
    /// The first row holds headings.
    Table(Vec<Vec<Line>>),
    Figures(Vec<Figure>),
    /// Figures with this many lines of room to work.
    Blanks(Vec<Figure>, usize),
    Workings(Vec<Working>),
    Question(Question),
}

/// A concept question, with room for its answer.
pub struct Question {
    /// What its answer goes by.
    pub key: String,
    pub ask: Line,
    /// Empty if the answer is a number.
    pub choices: Vec<Line>,
}

/// A diagram, in the pixels of an outline.
pub struct Drawing {
    pub name: String,
    pub width: usize,
    pub height: usize,
    pub lines: Vec<Polygon>,
    /// Each word, with the left and the top of its first character.
    pub words: Vec<([usize; 2], Ink)>,
}

/// A term of a sum, or a line of a list.
pub struct Term {
    pub written: Ink,
    /// The values that hold it.
    pub values: Line,
    pub name: String,
    pub colour: Rgb,
}

pub struct Working {
    pub cell: Cell,
    pub title: Ink,
    pub rule: Line,
    /// Each with its sign, `=` or `≈`. The last is the result.
    pub lines: Vec<(&'static str, Line)>,
    pub operands: Vec<Cell>,
    /// Whether it is one of those that the lesson writes out in full.
    pub is_chosen: bool,
}

impl Section {
    pub fn new(title: &str, blocks: Vec<Block>) -> Self {
        Self { number: None, title: vec![Ink::plain(title)], aside: String::new(), blocks }
    }

    /// For the step at `place` among the chosen ones.
    pub(super) fn of_step(
        exercise: &Exercise,
        place: usize,
        step: &Step,
        blocks: Vec<Block>,
    ) -> Self {
        let title = ink::line(exercise, &exercise.wording(&step.title));
        Self { number: Some(place + 1), title, aside: step.stage.clone(), blocks }
    }
}

impl Working {
    pub(super) fn new(exercise: &Exercise, cell: Cell, is_chosen: bool) -> Option<Self> {
        let sheet = &exercise.sheet;
        let arithmetic = sheet.arithmetic(&cell, exercise.digits)?;
        let colour = Rgb::of_value(exercise, &cell.name);
        let figures = |line: &crate::sheet::Line| {
            let inks = line.pieces.iter().map(|piece| Ink {
                colour: piece.owner.as_ref().map(|name| Rgb::of_value(exercise, name)),
                ..Ink::plain(&piece.text)
            });
            (line.sign(), inks.collect())
        };
        let mut lines: Vec<(_, Line)> = arithmetic.lines.iter().map(figures).collect();
        lines.last_mut()?.1 = vec![Ink::strong(exercise.figure(&cell)?).coloured(colour)];
        Some(Self {
            title: ink::maths(exercise, &sheet.title(&cell)),
            rule: ink::code(exercise, &arithmetic.rule),
            lines,
            operands: sheet.work(&cell)?.operands(),
            cell,
            is_chosen,
        })
    }

    /// Whether there is any arithmetic, and not only a cell to copy.
    pub fn has_arithmetic(&self) -> bool {
        self.lines.len() > 1
    }
}

/// The characters that `line` takes, counting code as the wider type that it is.
pub fn length(line: &[Ink]) -> usize {
    let quarters = |ink: &Ink| {
        ink.text.chars().count() * if ink.tone == Tone::Code && ink.names.is_none() { 5 } else { 4 }
    };
    line.iter().map(quarters).sum::<usize>() / 4
}

/// Each column's share of the page's width: enough for all but its longest cells, and never too
/// little for one word. A narrow table leaves some over.
pub fn column_shares(rows: &[Vec<Line>]) -> Vec<f64> {
    /// In characters.
    const ACROSS: f64 = 96.0;
    const GAP: f64 = 4.0;
    const LONGEST_WORD: usize = 24;
    let needs = |column: usize| {
        let cells = || rows.iter().filter_map(move |row| row.get(column));
        let mut lengths: Vec<usize> = cells().map(|cell| length(cell)).collect();
        lengths.sort();
        let words = cells().flatten().flat_map(|ink| ink.text.split(' '));
        let word = words.map(|word| word.chars().count()).max().unwrap_or(0).min(LONGEST_WORD);
        let usual = lengths[lengths.len() - 1 - lengths.len() / 12].max(word);
        [word, usual].map(|characters| (characters as f64 + GAP) / ACROSS)
    };
    let needs: Vec<[f64; 2]> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(needs).collect();
    let [least, wished] = [0, 1].map(|which| needs.iter().map(|need| need[which]).sum::<f64>());
    let granted =
        if wished <= 1.0 { 1.0 } else { (1.0 - least).max(0.0) / (wished - least).max(1e-9) };
    needs.iter().map(|[word, usual]| (word + granted * (usual - word)) / least.max(1.0)).collect()
}

/// `name`'s formula, if it has one.
pub(super) fn formula(exercise: &Exercise, name: &str) -> Option<Block> {
    Some(Block::Formula(ink::code(exercise, &exercise.sheet.entry(name)?.equation()?)))
}

/// A change that meets a step's challenge on these numbers, if the lesson's own does.
pub(super) fn solution(exercise: &Exercise, step: &Step) -> Option<Line> {
    let challenge = step.challenge.as_ref()?;
    let solved = exercise.sheet.with_values(challenge.solution.clone());
    if solved.holds(&challenge.goal) != Ok(true) {
        return None;
    }
    let setting = |(name, value): &(Name, Value)| match (exercise.sheet.shown(name), value) {
        (name, Value::Word(word)) => format!("{name} = {word}"),
        (name, Value::Matrix(matrix)) => {
            let row =
                |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
            format!("{name} = {}", matrix.to_rows().iter().map(row).collect::<Vec<_>>().join("; "))
        }
    };
    let settings: Vec<String> = challenge.solution.iter().map(setting).collect();
    Some(
        [vec![Ink::plain("One solution: ")], ink::code(exercise, &settings.join(" and "))].concat(),
    )
}
