//! Text at places, of whatever size it needs. Sketches are measured, put together, then drawn.

use ratatui::buffer::Buffer;
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::sheet::{Cell, Name};

/// The size that every step must fit: what a projector shows once the font is large.
pub const DESIGN_SIZE: Size = Size { width: 80, height: 24 };

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// What a screen of this size leaves for a page, inside its margins and above its footer.
    pub const fn page(self) -> Self {
        Self::new(self.width.saturating_sub(2), self.height.saturating_sub(1))
    }
}

/// What a click picks.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Cell(Cell),
    /// A line of a list, or a stage in the stage bar.
    Item(usize),
    /// A name in a diagram.
    Value(Name),
    /// An answer to a prediction.
    Choice(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub width: usize,
    pub height: usize,
    /// Whether something was left out, or needs scrolling, for want of room.
    pub is_cut: bool,
    /// An empty area at the top left, which another sketch may use.
    pub(super) corner: Size,
    /// The lines of a caption at the top, which neighbours leave blank so that rows line up.
    pub(super) caption_height: usize,
    spans: Vec<(usize, usize, Span<'static>)>,
    /// Column, row and width.
    targets: Vec<(usize, usize, usize, Target)>,
}

impl Sketch {
    pub fn of_lines(lines: impl IntoIterator<Item = Vec<Span<'static>>>) -> Self {
        let mut sketch = Self::default();
        lines.into_iter().for_each(|line| sketch.push_line(line));
        sketch
    }

    /// Writes `span` over whatever is there, and returns the column after it.
    pub fn put(&mut self, x: usize, y: usize, span: Span<'static>) -> usize {
        let end = x + span.width();
        (self.width, self.height) = (self.width.max(end), self.height.max(y + 1));
        self.spans.push((x, y, span));
        end
    }

    pub fn put_all(
        &mut self,
        x: usize,
        y: usize,
        spans: impl IntoIterator<Item = Span<'static>>,
    ) -> usize {
        self.height = self.height.max(y + 1);
        spans.into_iter().fold(x, |x, span| self.put(x, y, span))
    }

    pub fn push_line(&mut self, spans: impl IntoIterator<Item = Span<'static>>) {
        self.put_all(0, self.height, spans);
    }

    pub fn place(&mut self, x: usize, y: usize, other: Self) {
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
        self.is_cut |= other.is_cut;
        self.spans.extend(other.spans.into_iter().map(|(dx, dy, span)| (x + dx, y + dy, span)));
        self.targets.extend(other.targets.into_iter().map(|(dx, dy, w, t)| (x + dx, y + dy, w, t)));
    }

    /// Puts `other` underneath, after `gap` blank lines if both have something to show.
    pub fn push(&mut self, gap: usize, other: Self) {
        let gap = if self.height == 0 || other.height == 0 { 0 } else { gap };
        self.place(0, self.height + gap, other);
    }

    /// The rows from `top` on, as many as fit `height`.
    pub fn window(mut self, top: usize, height: usize) -> Self {
        let rows = top..top + height;
        self.is_cut |= top > 0 || self.height > rows.end;
        self.spans.retain(|(_, y, _)| rows.contains(y));
        self.targets.retain(|(_, y, ..)| rows.contains(y));
        self.spans.iter_mut().for_each(|(_, y, _)| *y -= top);
        self.targets.iter_mut().for_each(|(_, y, ..)| *y -= top);
        self.height = self.height.saturating_sub(top).min(height);
        self
    }

    /// What stands within `columns`.
    pub fn columns(mut self, columns: std::ops::Range<usize>) -> Self {
        if columns.start == 0 && self.width <= columns.end {
            return self;
        }
        for (start, y, span) in std::mem::take(&mut self.spans) {
            let mut x = start;
            for grapheme in span.content.graphemes(true) {
                if x >= columns.start && x + grapheme.width() <= columns.end {
                    let kept = Span::styled(grapheme.to_owned(), span.style);
                    self.spans.push((x - columns.start, y, kept));
                }
                x += grapheme.width();
            }
        }
        self.targets.retain(|(x, ..)| columns.contains(x));
        self.targets.iter_mut().for_each(|(x, ..)| *x -= columns.start);
        Self { width: columns.len(), is_cut: true, ..self }
    }

    /// The same, in the middle of `width`.
    pub fn centred_in(self, width: usize) -> Self {
        let mut centred = Self::default();
        centred.place(width.saturating_sub(self.width) / 2, 0, self);
        centred
    }

    pub fn mark(&mut self, x: usize, y: usize, width: usize, target: Target) {
        self.targets.push((x, y, width, target));
    }

    pub fn target_at(&self, x: usize, y: usize) -> Option<&Target> {
        let is_hit = |(left, row, width, _): &&(usize, usize, usize, Target)| {
            *row == y && (*left..left + width).contains(&x)
        };
        self.targets.iter().rfind(is_hit).map(|(.., target)| target)
    }

    /// Whether all of it shows in `size`, with nothing to scroll.
    pub fn fits(&self, size: Size) -> bool {
        !self.is_cut && self.width <= size.width && self.height <= size.height
    }

    /// Draws as much as `buffer` has room for.
    pub fn draw(&self, buffer: &mut Buffer) {
        let area = buffer.area;
        for (x, y, span) in &self.spans {
            if *x < usize::from(area.width) && *y < usize::from(area.height) {
                buffer.set_span(area.x + *x as u16, area.y + *y as u16, span, area.width);
            }
        }
    }

    /// The text alone, with no spaces at the ends of lines.
    pub fn lines(&self) -> Vec<String> {
        let mut rows = vec![Vec::new(); self.height];
        self.spans.iter().for_each(|(x, y, span)| rows[*y].push((*x, span)));
        let line = |mut spans: Vec<(usize, &Span)>| {
            spans.sort_by_key(|&(x, _)| x);
            let (mut line, mut end) = (String::new(), 0);
            for (x, span) in spans {
                line.extend(std::iter::repeat_n(' ', x.saturating_sub(end)));
                line.push_str(&span.content);
                end = x.max(end) + span.width();
            }
            line.trim_end().to_owned()
        };
        rows.into_iter().map(line).collect()
    }
}
