//! Headings, remarks and labels, one under another.

use super::tab::{Content, Look, Place, Tab};
use crate::export::ink::Rgb;
use crate::lesson::Exercise;
use crate::sheet::{Matrix, Name};

/// Writes a tab from the top down. Labels stand in column A, and numbers from column B on.
pub struct Writer<'a> {
    pub exercise: &'a Exercise,
    pub tab: Tab,
    /// The first row that is still free.
    pub row: usize,
}

impl<'a> Writer<'a> {
    pub fn new(exercise: &'a Exercise, name: &'static str, subtitle: &str) -> Self {
        let mut writer = Self { exercise, tab: Tab::new(name), row: 0 };
        writer.line(&exercise.lesson.title, Look { points: 16, ..Look::strong(Rgb::BLACK) });
        writer.line(subtitle, Look::strong(Rgb::GREY));
        writer
    }

    pub fn line(&mut self, text: &str, look: Look) {
        self.tab.put(Place::new(self.row, 0), Content::Text(text.to_owned()), look);
        self.row += 1;
    }

    /// Words in lines short enough to read without scrolling.
    pub fn remark(&mut self, text: &str) {
        const WIDTH: usize = 110;
        let lines = crate::view::text::wrapped([text.to_owned().into()], WIDTH);
        for spans in lines.into_iter().filter(|_| !text.is_empty()) {
            let line: String = spans.iter().map(|span| &*span.content).collect();
            self.line(line.trim_end(), Look::plain(Rgb::GREY));
        }
    }

    /// A value's name or formula, and what it means.
    pub fn heading(&mut self, name: &Name, with_formula: bool) {
        let exercise = self.exercise;
        let equation = exercise.sheet.entry(name).and_then(|entry| entry.equation());
        let title = equation.filter(|_| with_formula).unwrap_or(name.to_string());
        self.row += 1;
        self.line(&title, Look { points: 12, ..Look::strong(Rgb::of_value(exercise, name)) });
        self.remark(exercise.lesson.about(name).map_or("", |about| &about.meaning));
    }

    /// A setting, which no formula can read.
    pub fn word(&mut self, word: &str) {
        self.tab.put(
            Place::new(self.row, 1),
            Content::Text(word.to_owned()),
            Look::plain(Rgb::BLACK),
        );
        self.row += 1;
    }

    /// Writes a matrix's labels, and returns the place of its first cell.
    pub fn labels(&mut self, matrix: &Matrix) -> Place {
        let look = Look { is_at_right: true, ..Look::plain(Rgb::GREY) };
        if !matrix.is_scalar() {
            for column in 0..matrix.columns() {
                let label = Content::Text(matrix.column_label(column));
                self.tab.put(Place::new(self.row, 1 + column), label, look);
            }
            self.row += 1;
            for row in 0..matrix.rows() {
                self.tab.put(
                    Place::new(self.row + row, 0),
                    Content::Text(matrix.row_label(row)),
                    look,
                );
            }
        }
        self.row += matrix.rows();
        Place::new(self.row - matrix.rows(), 1)
    }
}
