//! Matrices and pictures, measured and cut to fit a page.

use unicode_width::UnicodeWidthStr;

use crate::export::ink::{self, Ink, Rgb};
use crate::lesson::{Colour, Exercise};
use crate::sheet::{Cell, Name};
use crate::view::picture::{self, Extent, Numbers, Paint, Picture, began_at, legend};

/// The characters that fit across a page, and the rows that are kept together on one.
const PAGE_WIDTH: usize = 92;
const PAGE_ROWS: usize = 22;

pub enum Figure {
    Grid(Grid),
    /// The left factor, the right factor, and the result where they cross.
    Product(Box<[Grid; 3]>),
    /// `scale = 0.50`
    Setting(Ink, Slot),
    Curves(Curves),
    Dots(Dots),
}

#[derive(Clone)]
pub struct Grid {
    pub title: Ink,
    /// The words that stand with it, a line for each of its matrices that has some.
    pub captions: Vec<String>,
    pub columns: Vec<Label>,
    pub rows: Vec<(Label, Vec<Slot>)>,
    /// The width of each column, in characters.
    pub pitch: usize,
}

#[derive(Clone)]
pub struct Label {
    pub word: Option<Ink>,
    pub index: Option<usize>,
}

#[derive(Clone)]
pub struct Slot {
    pub cell: Option<Cell>,
    /// None for a blank.
    pub figure: Option<String>,
    pub field: Option<Field>,
    pub colour: Rgb,
    pub shade: Option<Rgb>,
    /// Where the cell began, in a picture of moves.
    pub tag: Option<Ink>,
    /// The range of answers that are right, in a key.
    pub range: Option<String>,
    /// The two ends of a bar, from 0 to 1.
    pub bar: Option<[f64; 2]>,
}

/// A blank, as something to type in.
#[derive(Clone)]
pub struct Field {
    /// `B[0,1]`
    pub address: String,
    /// What a screen reader calls it: `B, row 0, column 1`.
    pub label: String,
    pub is_marked: bool,
}

pub struct Curves {
    pub caption: Ink,
    /// A label, and heights from 0 to 1.
    pub strips: Vec<(Ink, Vec<f64>)>,
    /// The height of the value 0.
    pub zero: f64,
    /// The labels of the first and the last point.
    pub ends: [String; 2],
}

pub struct Dots {
    pub caption: Ink,
    pub rows: Vec<(String, Vec<bool>)>,
    pub group: usize,
}

impl Label {
    fn new(words: Option<&[String]>, index: usize) -> Self {
        let word = words.map(|words| Ink::plain(ink::shortened(&words[index])));
        Self { word, index: Some(index) }
    }

    fn width(&self) -> usize {
        self.word.as_ref().map_or(2, |word| word.text.width())
    }
}

impl Slot {
    fn new(figure: String, colour: Rgb) -> Self {
        Self {
            cell: None,
            figure: Some(figure),
            field: None,
            colour,
            shade: None,
            tag: None,
            range: None,
            bar: None,
        }
    }

    fn width(&self) -> usize {
        /// Room to write `-12.34` by hand.
        const BLANK: usize = 7;
        let tag = self.tag.as_ref().map_or(0, |tag| tag.text.len() + 1);
        let figure = self.figure.as_ref().map_or(BLANK, |figure| figure.width() + tag);
        let range = self.range.as_ref().map_or(0, |range| range.width() * 3 / 4);
        figure.max(range) + if self.bar.is_some() { 8 } else { 0 }
    }
}

impl Grid {
    pub fn new(exercise: &Exercise, numbers: &Numbers) -> Self {
        let Numbers { operand, matrix: shown, paint, .. } = numbers;
        let colour = Rgb::of_value(exercise, &operand.name);
        let slot = |row, column| {
            let cell = operand.cell(row, column);
            let mut slot = Slot::new(numbers.figure(row, column), colour);
            match paint {
                Paint::Plain => {}
                Paint::Heat(extent) => {
                    slot.shade = extent.shade(shown.cells[[row, column]]).map(heat);
                    slot.colour = Rgb::BLACK;
                }
                Paint::Tags(origin) => {
                    if let Some((tag, colour)) = began_at(&exercise.sheet, cell.clone(), origin) {
                        slot.tag = Some(Ink::plain(tag).coloured(Rgb::of(colour)));
                        slot.shade = Some(Rgb::of(colour).tint(0.12));
                        slot.colour = Rgb::BLACK;
                    }
                }
            }
            Slot { cell: Some(cell), ..slot }
        };
        let columns = || 0..shown.columns();
        let row = |row| {
            let slots = columns().map(|column| slot(row, column)).collect();
            (Label::new(shown.row_labels.as_deref(), row), slots)
        };
        Self {
            title: ink::maths(exercise, &operand.title(&exercise.sheet)),
            captions: legend(&exercise.sheet, &operand.name).into_iter().collect(),
            columns: columns().map(|at| Label::new(shown.column_labels.as_deref(), at)).collect(),
            rows: (0..shown.rows()).map(row).collect(),
            pitch: 0,
        }
    }

    /// As on the screen, where a place that has a word needs no number.
    fn of(exercise: &Exercise, numbers: &Numbers) -> Self {
        let mut grid = Self::new(exercise, numbers);
        let labels = grid.columns.iter_mut().chain(grid.rows.iter_mut().map(|(label, _)| label));
        labels.filter(|label| label.word.is_some()).for_each(|label| label.index = None);
        grid
    }

    /// Lets `change` alter each slot, given its cell.
    pub fn with_slots(mut self, mut change: impl FnMut(&mut Slot, &Cell)) -> Self {
        for slot in self.rows.iter_mut().flat_map(|(_, slots)| slots) {
            slot.cell.clone().inspect(|cell| change(slot, cell));
        }
        self
    }

    fn measured(mut self) -> Self {
        let slots = self.rows.iter().flat_map(|(_, slots)| slots).map(Slot::width);
        self.pitch = slots.chain(self.columns.iter().map(Label::width)).max().unwrap_or(0).max(2);
        self
    }

    fn label_width(&self) -> usize {
        let labels = self.rows.iter().map(|(label, _)| label.width() + 3);
        labels.fold(self.title.text.width(), usize::max)
    }

    /// In characters.
    pub fn width(&self) -> usize {
        self.label_width() + self.columns.len() * (self.pitch + 2)
    }

    /// The grid in pieces that each fit a page, or as a setting if it is one number.
    pub fn figures(self) -> Vec<Figure> {
        let grid = self.measured();
        if let ([(_, slots)], [_]) = (&grid.rows[..], &grid.columns[..]) {
            return vec![Figure::Setting(grid.title, slots[0].clone())];
        }
        let across = (PAGE_WIDTH.saturating_sub(grid.label_width()) / (grid.pitch + 2)).max(1);
        let mut pieces = Vec::new();
        for band in grid.rows.chunks(PAGE_ROWS) {
            for first in (0..grid.columns.len()).step_by(across) {
                let kept = first..grid.columns.len().min(first + across);
                let rows =
                    band.iter().map(|(label, slots)| (label.clone(), slots[kept.clone()].to_vec()));
                pieces.push(Figure::Grid(Self {
                    title: grid.title.clone(),
                    captions: grid.captions.clone(),
                    rows: rows.collect(),
                    columns: grid.columns[kept].to_vec(),
                    pitch: grid.pitch,
                }));
            }
        }
        pieces
    }
}

/// A value that is a word: `layout = halves`.
pub fn word(exercise: &Exercise, name: &Name, word: &str) -> Figure {
    Figure::Setting(
        ink::maths(exercise, exercise.sheet.shown(name)),
        Slot::new(word.to_owned(), Rgb::BLACK),
    )
}

pub fn of_picture(exercise: &Exercise, picture: &Picture) -> Vec<Figure> {
    let grid = |numbers: &Numbers| Grid::of(exercise, numbers);
    match picture {
        Picture::Word(name, value) => vec![word(exercise, name, value)],
        Picture::Matrix(numbers) => grid(numbers).figures(),
        Picture::Product(parts) => product(parts.each_ref().map(grid)),
        Picture::Stack(parts) => stack(parts.iter().map(grid).collect()),
        Picture::Bars(parts) => bars(exercise, parts).figures(),
        Picture::Curves(picture) => vec![Figure::Curves(curves(exercise, picture))],
        Picture::Dots(picture) => vec![Figure::Dots(dots(exercise, picture))],
    }
}

/// The shade for a share from -1 to 1.
fn heat(share: f64) -> Rgb {
    Rgb::of(if share < 0.0 { Colour::Blue } else { Colour::Orange }).tint(0.6 * share.abs())
}

fn product(grids: [Grid; 3]) -> Vec<Figure> {
    let [left, mut right, mut result] = grids.map(Grid::measured);
    let pitch = right.pitch.max(result.pitch);
    (right.pitch, result.pitch) = (pitch, pitch);
    let fits = left.width() + 2 + right.width().max(result.width()) <= PAGE_WIDTH
        && right.rows.len() + result.rows.len() <= PAGE_ROWS;
    if fits {
        vec![Figure::Product(Box::new([left, right, result]))]
    } else {
        [left, right, result].into_iter().flat_map(Grid::figures).collect()
    }
}

/// Single rows go under one heading, as in a sum on paper, each by its matrix's name.
fn stack(grids: Vec<Grid>) -> Vec<Figure> {
    let columns = grids[0].columns.clone();
    if grids.iter().any(|grid| grid.rows.len() > 1 || grid.columns.len() != columns.len()) {
        return grids.into_iter().flat_map(Grid::figures).collect();
    }
    let row =
        |mut grid: Grid| (Label { word: Some(grid.title), index: None }, grid.rows.remove(0).1);
    let captions = grids.iter().flat_map(|grid| grid.captions.clone()).collect();
    let rows = grids.into_iter().map(row).collect();
    Grid { title: Ink::plain(""), captions, columns, rows, pitch: 0 }.figures()
}

/// The last row of each matrix, as a column of bars. They share one scale.
fn bars(exercise: &Exercise, parts: &[Numbers]) -> Grid {
    let sheet = &exercise.sheet;
    let grids: Vec<Grid> = parts.iter().map(|part| Grid::of(exercise, part)).collect();
    let mut columns = Vec::new();
    for (part, grid) in parts.iter().zip(&grids) {
        let mut title = caption(exercise, &part.operand.name, sheet.shown(&part.operand.name));
        match &grid.columns[..] {
            [_, .., Label { word: Some(word), .. }] => title.text += &format!(" {}", word.text),
            [_, .., _] => title.text += &format!(" row {}", grid.columns.len() - 1),
            _ => {}
        }
        columns.push(Label { word: Some(title), index: None });
    }
    let mut rows: Vec<(Label, Vec<Slot>)> = Vec::new();
    for (index, (label, _)) in grids[0].rows.iter().enumerate() {
        let slots = grids.iter().map(|grid| match grid.rows.get(index) {
            Some((_, slots)) => slots[slots.len() - 1].clone(),
            None => Slot::new(String::new(), Rgb::BLACK),
        });
        rows.push((label.clone(), slots.collect()));
    }
    let cells = rows.iter().flat_map(|(_, slots)| slots).filter_map(|slot| slot.cell.as_ref());
    let extent = Extent::of(cells.filter_map(|cell| sheet.number(cell)));
    let captions = grids.iter().flat_map(|grid| grid.captions.clone()).collect();
    Grid { title: Ink::plain(""), captions, columns, rows, pitch: 0 }.with_slots(|slot, cell| {
        let value = sheet.number(cell).filter(|value| value.is_finite()).unwrap_or(0.0);
        slot.bar = Some([value.min(0.0), value.max(0.0)].map(|end| extent.height(end)));
    })
}

fn caption(exercise: &Exercise, name: &str, words: &str) -> Ink {
    Ink::strong(words).coloured(Rgb::of_value(exercise, name))
}

fn curves(exercise: &Exercise, curves: &picture::Curves) -> Curves {
    let picture::Curves { name, matrix, extent, .. } = curves;
    let mut strips = Vec::new();
    for (column, colour) in curves.strips() {
        let label = match matrix.columns() {
            1 => Ink::plain("").coloured(Rgb::of_value(exercise, name)),
            _ => Ink::plain(ink::shortened(&matrix.column_label(column))).coloured(Rgb::of(colour)),
        };
        strips
            .push((label, matrix.cells.column(column).iter().map(|&v| extent.height(v)).collect()));
    }
    let mut caption = caption(exercise, name, &curves.caption);
    caption.text += &format!(" ({})", extent.figures().join(" to "));
    if strips.len() < matrix.columns() {
        caption.text += &format!(", first {} columns", strips.len());
    }
    let ends = curves.ends().map(|end| ink::shortened(&end));
    Curves { caption, strips, zero: extent.height(0.0), ends }
}

fn dots(exercise: &Exercise, dots: &picture::Dots) -> Dots {
    /// The latest tokens matter most, so whole groups of the earliest give way.
    const MOST_COLUMNS: usize = 64;
    let (matrix, group) = (&dots.matrix, dots.group);
    let first = matrix.columns().saturating_sub(MOST_COLUMNS) / group * group;
    let mut rows = Vec::new();
    for row in 0..matrix.rows().min(2 * PAGE_ROWS) {
        let filled = (first..matrix.columns()).map(|column| dots.is_filled(row, column));
        rows.push((ink::shortened(&matrix.row_label(row)), filled.collect()));
    }
    Dots { caption: caption(exercise, &dots.name, &dots.caption), rows, group }
}
