//! The coding exercises: the report on the file that was saved last, with hints and workings.

mod report;

use std::cell::Cell;
use std::sync::Arc;

use super::action::Action;
use super::keys::Mode;
use super::screen::{CodeNews, Context, Effect, Offer, Request, Screen, say};
use super::trace::{Side, Trace};
use crate::code::exercises::{ALL, Description, Example, Report, Verdict};
use crate::lesson::{Exercise, Setup, course};
use crate::view::{self, Scene, Size, Sketch, Theme, text};
pub use report::code_report;

pub struct Code {
    /// Each exercise's file, as the student would type it.
    files: Vec<String>,
    solved: Vec<bool>,
    current: usize,
    description: Description,
    /// The last check's report, or why there could be none.
    report: Option<Result<Box<Report>, String>>,
    is_checking: bool,
    /// How many hints each exercise shows.
    hints: Vec<usize>,
    scroll: usize,
    /// How far the page could scroll when it was last drawn.
    most_scroll: Cell<usize>,
    trace: Option<Trace>,
}

impl Code {
    /// At the first exercise that is not solved.
    pub fn new(files: Vec<String>, solved: Vec<bool>) -> Self {
        let current = solved.iter().position(|is_solved| !is_solved).unwrap_or(ALL.len() - 1);
        Self {
            files,
            solved,
            current,
            description: ALL[current].description(),
            report: None,
            is_checking: false,
            hints: vec![0; ALL.len()],
            scroll: 0,
            most_scroll: Cell::new(0),
            trace: None,
        }
    }

    fn report(&self) -> Option<&Report> {
        self.report.as_ref()?.as_deref().ok()
    }

    fn example(&self) -> Option<&Example> {
        self.report()?.example.as_ref()
    }

    fn is_right(&self) -> bool {
        self.report().is_some_and(|report| report.verdict == Verdict::Right)
    }

    /// The next exercise that is not solved, going round.
    fn next_unsolved(&self) -> Option<usize> {
        (self.current + 1..ALL.len()).chain(0..self.current).find(|&index| !self.solved[index])
    }

    fn turn_to(&mut self, exercise: usize) {
        if exercise != self.current {
            self.current = exercise;
            self.description = ALL[exercise].description();
            self.report = None;
        }
    }

    fn check(&mut self, exercise: usize) -> Vec<Effect> {
        self.turn_to(exercise.min(ALL.len() - 1));
        vec![Effect::Host(Request::CheckCode(self.current))]
    }

    fn open_lesson(&self) -> anyhow::Result<Effect> {
        let lesson = Arc::new(course::open(&self.description.lesson)?);
        Ok(Effect::Review { exercise: Exercise::new(lesson, &Setup::default())?, step: 0 })
    }

    fn head(&self, theme: &Theme, width: usize) -> Sketch {
        let names: Vec<String> = (ALL.iter().zip(&self.solved))
            .map(|(files, &is_solved)| {
                format!("{}{}", if is_solved { "✓ " } else { "" }, files.name)
            })
            .collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut head = view::stage_bar(theme, &names, self.current, width);
        let title = vec![
            theme.strong(format!("{}. {}  ", self.current + 1, self.description.title)),
            theme.faint(&self.files[self.current]),
        ];
        let solved = self.solved.iter().filter(|&&is_solved| is_solved).count();
        let state = match self.is_checking {
            true => theme.accent("checking…"),
            false => theme.faint(format!("{solved} of {} solved", ALL.len())),
        };
        head.push(0, view::heading(theme, title, vec![state], width));
        head
    }

    fn body(&self, theme: &Theme, width: usize) -> Sketch {
        let prose_width = width.min(text::PROSE_WIDTH);
        let prose = |span| Sketch::of_lines(text::wrapped([span], prose_width));
        let mut hints = Sketch::default();
        let shown = if self.is_right() { 0 } else { self.hints[self.current] };
        for (index, hint) in self.description.hints.iter().take(shown).enumerate() {
            let lead = vec![theme.accent(format!("Hint {}  ", index + 1))];
            hints.push(0, text::hanging(lead, [theme.plain(hint)], prose_width));
        }
        let mut body = hints;
        match &self.report {
            None => {}
            Some(Err(error)) => {
                body.push(1, prose(theme.bad(format!("Nothing was checked: {error}."))));
            }
            Some(Ok(report)) if report.verdict == Verdict::Unwritten => {
                let file = &self.files[self.current];
                let task = format!(
                    "Open {file} in your editor, and write the function. Every save is checked here."
                );
                body.push(1, prose(theme.accent(task)));
                let lines = ALL[self.current].task().map(|line| vec![theme.plain(line)]);
                body.push(1, Sketch::of_lines(lines));
            }
            Some(Ok(report)) => body.push(1, code_report(theme, report, width)),
        }
        if self.is_right() {
            let onward = match self.next_unsolved() {
                Some(next) => format!("Press Space for the next exercise, {}.", ALL[next].name),
                None => {
                    "Every exercise is solved: you have written Transformer-XL's layer. To check \
                         code of your own, see `byhand help compare`."
                        .to_owned()
                }
            };
            body.push(1, prose(theme.plain(onward)));
        }
        body
    }
}

impl Screen for Code {
    fn mode(&self) -> Mode {
        if self.trace.is_some() { Mode::Working } else { Mode::Code }
    }

    fn offers(&self, _: &Context) -> Vec<Offer> {
        if let Some(trace) = &self.trace {
            return trace.offers();
        }
        let has_hint = self.hints[self.current] < self.description.hints.len();
        let offers = [
            (self.is_right() && self.next_unsolved().is_some(), (Action::Next, "next")),
            (self.example().is_some(), (Action::Enter, "working")),
            (has_hint && !self.is_right(), (Action::Hint, "hint")),
            (self.most_scroll.get() > 0, (Action::Down, "scroll")),
            (true, (Action::Review, "lesson")),
            (true, (Action::Right, "exercises")),
        ];
        offers.into_iter().filter_map(|(works, offer)| works.then_some(offer)).collect()
    }

    fn update(&mut self, action: Action, _: &Context) -> Vec<Effect> {
        if let Some(trace) = self.trace.take() {
            self.trace =
                self.example().and_then(|example| trace.updated(&example.working, &action));
            return Vec::new();
        }
        let scroll = self.scroll.min(self.most_scroll.get());
        match action {
            Action::Left => return self.check(self.current.saturating_sub(1)),
            Action::Right => return self.check(self.current + 1),
            Action::PickItem(exercise) => return self.check(exercise),
            Action::Next => return self.check(self.next_unsolved().unwrap_or(self.current)),
            Action::Reset => return self.check(self.current),
            Action::Up => self.scroll = scroll.saturating_sub(1),
            Action::Down => self.scroll = scroll + 1,
            Action::Backward => self.scroll = scroll.saturating_sub(10),
            Action::Forward => self.scroll = scroll + 10,
            Action::Hint => {
                // After the last hint they are put away, to make room for the report.
                let shown = &mut self.hints[self.current];
                *shown = (*shown + 1) % (self.description.hints.len() + 1);
                self.scroll = 0;
            }
            Action::Enter => {
                let Some(Example { working, cell, .. }) = self.example() else {
                    return say("A working opens here once your function gives a wrong result.");
                };
                self.trace = Some(Trace::new(working, cell.clone(), Side::Operands));
            }
            Action::Review => {
                return self.open_lesson().map_or_else(
                    |e| say(e.to_string()),
                    |open| vec![open, Effect::Say("Esc comes back to your exercise.".to_owned())],
                );
            }
            _ => {}
        }
        Vec::new()
    }

    fn view(&self, context: &Context, room: Size) -> Sketch {
        let theme = &context.theme;
        if let (Some(trace), Some(example)) = (&self.trace, self.example()) {
            return trace.view(Scene::new(&example.working, theme), None, room);
        }
        let mut page = self.head(theme, room.width);
        let body = self.body(theme, room.width);
        let height = room.height.saturating_sub(page.height + 1);
        self.most_scroll.set(body.height.saturating_sub(height));
        let scroll = self.scroll.min(self.most_scroll.get());
        if scroll < self.most_scroll.get() {
            page.push(1, body.window(scroll, height.saturating_sub(1)));
            page.push_line([theme.faint("… ↓ shows the rest")]);
        } else {
            page.push(1, body.window(scroll, height));
        }
        page
    }

    fn shown(&mut self, _: &Context) -> Vec<Effect> {
        self.check(self.current)
    }

    fn code_checked(&mut self, news: CodeNews) {
        self.is_checking = matches!(news, CodeNews::Checking(_));
        (self.trace, self.scroll) = (None, 0);
        match news {
            CodeNews::Checking(exercise) => self.turn_to(exercise),
            CodeNews::Checked(exercise, report) => {
                self.turn_to(exercise);
                if let Ok(report) = &report {
                    self.solved[exercise] = report.verdict == Verdict::Right;
                }
                self.report = Some(report);
            }
        }
    }
}
