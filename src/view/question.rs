//! A quiz question: before its answer, with hints, and once it is marked.

use ratatui::style::Style;

use super::text::{self, Spans};
use super::{DESIGN_SIZE, Page, Scene, Size, Sketch, Target, Theme, answered, heading, working};
use crate::lesson::{Panel, Wording};
use crate::quiz::{Choice, Hint, Kind, Question, Reply, Sitting};
use crate::sheet::Cell;

/// The lines that a marking may take, from the roomiest down.
const MARKING_HEIGHTS: [usize; 2] = [10, 7];

/// What the learner is doing to the question on show.
#[derive(Default)]
pub struct Answering {
    /// The choice under the pointer.
    pub pointer: usize,
    /// The field that a number is typed in.
    pub field: Sketch,
}

/// Whether all that is needed to answer shows on a screen of the design size.
pub fn is_answerable(asked: &Question) -> bool {
    let field = Sketch::of_lines([Vec::new(), Vec::new()]);
    let (sitting, room) = (Sitting::new(0, vec![asked.clone()]), DESIGN_SIZE.page());
    question(&Theme::default(), &sitting, &Answering { pointer: 0, field }, room).fits(room)
}

/// The question on show. Nothing, if the quiz is over.
pub fn question(theme: &Theme, sitting: &Sitting, answering: &Answering, room: Size) -> Sketch {
    let Some(asked) = sitting.question() else { return Sketch::default() };
    let (exercise, reply) = (asked.as_shown(), sitting.reply());
    let is_hidden = |cell: &Cell| {
        let is_told = |asked: &Cell| reply.is_some() && asked == cell;
        asked.cell.as_ref().is_some_and(|asked| asked.name == cell.name && !is_told(asked))
    };
    let pointed = match reply {
        Some(_) => asked.choices.iter().find(|choice| choice.is_right),
        None => asked.choices.get(answering.pointer),
    };
    let focus = asked.cell.clone().or(pointed.and_then(|choice| choice.cell.clone()));
    let mut scene = Scene { is_hidden: &is_hidden, focus, ..Scene::new(&exercise, theme) };
    // The true sheet has a working for a planted cell too, so it does not stand out.
    let work = scene.focus.as_ref().and_then(|cell| asked.exercise().sheet.work(cell));
    if reply.is_some() || sitting.hint >= Hint::Operands || asked.kind == Kind::Spot {
        scene.marked = work.iter().flat_map(|work| work.operands()).collect();
    }

    let width = room.width.min(text::PROSE_WIDTH);
    let below = match (asked.typed_cell(), reply) {
        (Some(cell), None) => vec![
            vec![hint(&scene, asked, cell, sitting.hint, width)],
            vec![answering.field.clone()],
        ],
        (Some(cell), Some(reply)) => vec![marked(&scene, cell, reply, width)],
        (None, Some(Reply::Choice(chosen))) => {
            vec![explained(&scene, &asked.choices, *chosen, width)]
        }
        (None, _) => vec![choices(&scene, &asked.choices, answering.pointer, width)],
    };
    let page = |panels: &[Panel], notes: &[Wording]| {
        let title = text::prose(&scene, &asked.ask, width, 0);
        let blocks = [vec![vec![givens(&scene, notes, width)]], below.clone()].concat();
        let heading = progress(theme, sitting, room.width);
        Page { heading, title, panels, blocks, ..Page::default() }.lay_out(&scene, room)
    };
    let (panels, needed) = (&asked.panels[..], &asked.givens[..]);
    let in_full: Vec<Wording> = asked.meaning.iter().chain(needed).cloned().collect();
    // Matrices that would scroll give way to the very numbers that are needed.
    let operands = asked.operands();
    let listed = [&operands, needed].concat();
    let mut forms = vec![(panels, &in_full[..]), (panels, needed)];
    match (reply, asked.kind) {
        (Some(_), _) => forms.extend([(panels, &[][..]), (&[], &[])]),
        (None, Kind::Cell) if !operands.is_empty() => forms.push((&[], &listed)),
        (None, Kind::Operands) => forms.push((&[], &[])),
        (None, _) => {}
    }
    let mut pages = forms.into_iter().map(|(panels, notes)| page(panels, notes));
    pages.find(|page| page.fits(room)).unwrap_or_else(|| page(panels, needed))
}

/// The lesson, a mark for each question, and the seed.
pub(super) fn progress(theme: &Theme, sitting: &Sitting, width: usize) -> Sketch {
    let (count, place) = (sitting.questions.len(), sitting.place);
    let mut status: Spans = sitting.answers().map(|is_right| tick(theme, is_right)).collect();
    status.extend(
        (status.len()..count)
            .map(|at| if at == place { theme.accent("?") } else { theme.faint("·") }),
    );
    let position = sitting.question().map(|_| format!("  question {} of {count}", place + 1));
    status.push(theme.faint(format!("{}  seed {}", position.unwrap_or_default(), sitting.seed)));
    let title = sitting.question().map_or("Results", |asked| &asked.exercise().lesson.title);
    let title = text::shortened(
        theme,
        [theme.strong(title)],
        width.saturating_sub(text::width(&status) + 2),
    );
    heading(theme, title, status, width)
}

pub(super) fn tick(theme: &Theme, is_right: bool) -> ratatui::text::Span<'static> {
    if is_right { theme.good("✓") } else { theme.bad("✗") }
}

/// Short pieces in columns, to be read down; long ones each on their own lines.
fn givens(scene: &Scene, givens: &[Wording], width: usize) -> Sketch {
    const GAP: usize = 4;
    let pieces: Vec<Sketch> =
        givens.iter().map(|given| text::prose(scene, given, width, 0)).collect();
    let in_columns = |rows: usize| {
        let mut sketch = Sketch::default();
        for (place, column) in pieces.chunks(rows).enumerate() {
            let mut stack = Sketch::default();
            column.iter().for_each(|piece| stack.push(0, piece.clone()));
            sketch.place(if place == 0 { 0 } else { sketch.width + GAP }, 0, stack);
        }
        sketch
    };
    (6..=pieces.len().max(6))
        .map(in_columns)
        .find(|sketch| sketch.width <= width)
        .unwrap_or_default()
}

fn hint(scene: &Scene, asked: &Question, cell: &Cell, hint: Hint, width: usize) -> Sketch {
    let mut sketch = Sketch::default();
    let lines = asked.hints(cell).into_iter().filter(|(level, _)| *level <= hint);
    // The figures say all that the list of operands does, and the matrices mark those.
    for (_, words) in lines.filter(|(level, _)| *level != Hint::Operands || hint == Hint::Operands)
    {
        let lead = vec![scene.theme.accent("Hint  ")];
        sketch.push(0, text::hanging(lead, text::line(scene, &words, Style::new()), width));
    }
    sketch
}

fn marked(scene: &Scene, cell: &Cell, reply: &Reply, width: usize) -> Vec<Sketch> {
    let form = |height| match reply {
        Reply::Number(number, mark) => {
            answered(scene, cell, *number, mark, Size::new(width, height))
        }
        _ => working(scene, cell, Size::new(width, height)),
    };
    MARKING_HEIGHTS.map(form).into()
}

/// The choices one under another, and side by side if they fit a line.
fn choices(scene: &Scene, choices: &[Choice], pointer: usize, width: usize) -> Vec<Sketch> {
    let theme = scene.theme;
    let (mut down, mut across) = (Sketch::default(), Sketch::default());
    for (place, choice) in choices.iter().enumerate() {
        let number = match place == pointer {
            true => theme.selected(format!("▸ {} ", place + 1)),
            false => theme.accent(format!("  {} ", place + 1)),
        };
        let words = text::line(scene, &choice.answer, Style::new());
        let mut item = text::hanging(vec![number, theme.plain(" ")], words, width);
        (0..item.height).for_each(|y| item.mark(0, y, item.width, Target::Item(place)));
        across.place(if place == 0 { 0 } else { across.width + 3 }, 0, item.clone());
        down.push(0, item);
    }
    [Some(down), (across.width <= width).then_some(across)].into_iter().flatten().collect()
}

/// The choice made and, if that was wrong, the right one, each with its reason.
fn explained(scene: &Scene, choices: &[Choice], chosen: usize, width: usize) -> Vec<Sketch> {
    let theme = scene.theme;
    let right = choices.iter().find(|choice| choice.is_right).filter(|_| !choices[chosen].is_right);
    let told = [(Some(&choices[chosen]), " You chose: "), (right, " The answer: ")];
    let form = |gap: usize| {
        let mut sketch = Sketch::default();
        for (choice, label) in told {
            let Some(choice) = choice else { continue };
            let lead = vec![tick(theme, choice.is_right), theme.plain(label)];
            let answer = text::line(scene, &choice.answer, Style::new().bold());
            sketch.push(gap, text::hanging(lead, answer, width));
            sketch.place(
                2,
                sketch.height,
                text::prose(scene, &choice.why, width.saturating_sub(2), 0),
            );
        }
        sketch
    };
    vec![form(1), form(0)]
}
