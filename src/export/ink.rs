//! Words and colours for paper, taken from those of the screen.

use std::fmt;

use ratatui::style::{Color, Style};
use unicode_segmentation::UnicodeSegmentation;

use crate::lesson::{Colour, Exercise, Paragraph, Run, Tone, Wording};
use crate::spelling::printable;
use crate::view::{self, Scene, Theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const BLACK: Self = Self([0x1f, 0x23, 0x28]);
    pub const GREY: Self = Self([0x66, 0x6c, 0x75]);

    /// A colour of the 256-colour terminal, past the sixteen that each user sets for themselves.
    pub fn of_terminal(colour: Color) -> Option<Self> {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match colour {
            Color::Indexed(grey @ 232..) => Some(Self([8 + 10 * (grey - 232); 3])),
            Color::Indexed(index @ 16..) => {
                Some(Self([36, 6, 1].map(|place| level((index - 16) / place % 6))))
            }
            _ => None,
        }
    }

    /// The screen's colour, a little darker so that it reads on white.
    fn of_style(style: Style) -> Option<Self> {
        let Self(parts) = Self::of_terminal(style.fg?)?;
        Some(Self(parts.map(|part| (u16::from(part) * 5 / 6) as u8)))
    }

    pub fn of(colour: Colour) -> Self {
        Self::of_style(Theme::default().colour(colour)).unwrap_or(Self::BLACK)
    }

    pub fn of_value(exercise: &Exercise, name: &str) -> Self {
        exercise.lesson.colour(name).map_or(Self::BLACK, Self::of)
    }

    /// A `share` of the colour, on white.
    pub fn tint(self, share: f64) -> Self {
        Self(self.0.map(|part| (255.0 - f64::from(255 - part) * share).round() as u8))
    }
}

/// `1F2328`
impl fmt::Display for Rgb {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|part| write!(out, "{part:02X}"))
    }
}

/// A piece of text with one look. It is not yet escaped for any format.
#[derive(Clone, Debug, PartialEq)]
pub struct Ink {
    pub text: String,
    pub tone: Tone,
    pub colour: Option<Rgb>,
}

pub type Line = Vec<Ink>;

impl Ink {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Plain, colour: None }
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self { tone: Tone::Strong, ..Self::plain(text) }
    }

    pub fn coloured(self, colour: Rgb) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

/// A formula or a rule, with the name of each value in its colour.
pub fn code(exercise: &Exercise, text: &str) -> Line {
    let mut line = Line::new();
    for span in view::text::code(&Scene::new(exercise, &Theme::default()), text, Style::new()) {
        let colour = Rgb::of_style(span.style);
        match line.last_mut() {
            Some(last) if last.colour == colour => last.text.push_str(&span.content),
            _ => line.push(Ink { text: span.content.into_owned(), tone: Tone::Code, colour }),
        }
    }
    line
}

/// Our own words, with code between backticks. No name in them is one of the lesson's.
pub fn marked_up(text: &str) -> Line {
    let tones = [Tone::Plain, Tone::Code].into_iter().cycle();
    text.split('`').zip(tones).map(|(text, tone)| Ink { tone, ..Ink::plain(text) }).collect()
}

pub fn paragraph(exercise: &Exercise, paragraph: &Paragraph) -> Line {
    let inks = paragraph.runs.iter().flat_map(|run| match run.tone {
        Tone::Code => code(exercise, &run.text),
        tone => vec![Ink { tone, ..Ink::plain(&run.text) }],
    });
    inks.collect()
}

/// All of `wording` as one line.
pub fn line(exercise: &Exercise, wording: &Wording) -> Line {
    let lines: Vec<Line> = wording.paragraphs.iter().map(|p| paragraph(exercise, p)).collect();
    lines.join(&Ink::plain(" "))
}

/// `wording` without its sentences about keys to press, which mean nothing on paper.
pub fn without_keys(mut wording: Wording) -> Wording {
    let names_a_key = |pair: &[Run]| {
        pair[1].tone == Tone::Strong && pair[0].text.to_lowercase().ends_with("press ")
    };
    for paragraph in &mut wording.paragraphs {
        let sentences = sentences(&paragraph.runs).into_iter();
        paragraph.runs =
            sentences.filter(|runs| !runs.windows(2).any(names_a_key)).flatten().collect();
    }
    wording.paragraphs.retain(|paragraph| !paragraph.runs.is_empty());
    wording
}

fn sentences(runs: &[Run]) -> Vec<Vec<Run>> {
    let mut sentences = vec![Vec::new()];
    for &Run { ref text, tone } in runs {
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let end = [". ", "? ", "! "].iter().filter_map(|stop| rest.find(stop)).min();
            let end = end.filter(|_| tone == Tone::Plain).map(|at| at + 2);
            let (text, after) = rest.split_at(end.unwrap_or(rest.len()));
            let last = sentences.len() - 1;
            sentences[last].push(Run { text: text.to_owned(), tone });
            sentences.extend(end.map(|_| Vec::new()));
            rest = after;
        }
    }
    sentences
}

/// A label that cannot stretch its table.
pub fn shortened(label: &str) -> String {
    const LONGEST: usize = 16;
    match label.graphemes(true).nth(LONGEST) {
        Some(_) => label.graphemes(true).take(LONGEST - 1).chain(["…"]).collect(),
        None => label.to_owned(),
    }
}

/// `text` for HTML and XML, between tags or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in printable(text).chars() {
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            '"' => safe.push_str("&quot;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(character),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::Prose;
    use crate::sheet::Sheet;

    #[test]
    fn terminal_colours_follow_the_xterm_table() {
        let hex = |index| Rgb::of_terminal(Color::Indexed(index)).unwrap().to_string();
        assert_eq!(
            [16, 32, 166, 231, 244].map(hex),
            ["000000", "0087D7", "D75F00", "FFFFFF", "808080"]
        );
    }

    #[test]
    fn only_sentences_about_keys_are_dropped() {
        let text = "They press on. Select a cell and press **e**. It is 0.5 wide.\n\nPress **q**.";
        let wording = Prose::parse(text, 0..0).unwrap().wording(&Sheet::default(), 2);
        assert_eq!(without_keys(wording).text(), "They press on. It is 0.5 wide.");
    }
}
