//! The stack of screens, and what they all share: help, messages and the footer.

use std::time::Duration;

use crossterm::event::{Event, MouseButton, MouseEventKind};
use ratatui::buffer::Buffer;

use super::Menu;
use super::keys::{self, Mode};
use super::screen::{Action, Effect, Offer, Screen};
use crate::lesson::Exercise;
use crate::progress::{Change, Progress};
use crate::view::text::{self, Spans};
use crate::view::{Palette, Size, Sketch, Target, Theme};

/// In a smaller window the app only says what it needs.
pub const SMALLEST: Size = Size::new(60, 18);

pub struct App {
    /// Never empty. The last is on top.
    screens: Vec<Box<dyn Screen>>,
    pub theme: Theme,
    pub progress: Progress,
    /// The first line shown, while the help is open.
    help: Option<usize>,
    message: Option<String>,
    /// The effects that need the world outside.
    outbox: Vec<Effect>,
}

impl App {
    pub fn new(screen: Box<dyn Screen>, theme: Theme, progress: Progress) -> Self {
        let mut app = Self {
            screens: Vec::new(),
            theme,
            progress,
            help: None,
            message: None,
            outbox: Vec::new(),
        };
        app.carry_out(vec![Effect::Open(screen)]);
        app
    }

    fn top(&self) -> &dyn Screen {
        &*self.screens[self.screens.len() - 1]
    }

    fn top_mut(&mut self) -> &mut dyn Screen {
        let last = self.screens.len() - 1;
        &mut *self.screens[last]
    }

    fn mode(&self) -> Mode {
        if self.help.is_some() { Mode::List } else { self.top().mode() }
    }

    pub fn pause(&self) -> Option<Duration> {
        self.top().pause().filter(|_| self.help.is_none())
    }

    pub fn say(&mut self, message: String) {
        self.message = Some(message);
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.outbox)
    }

    /// The action that an event of a terminal of `size` stands for.
    pub fn action(&self, event: Event, size: Size) -> Option<Action> {
        match event {
            Event::Key(_) => {
                keys::action(self.mode(), event.as_key_event().filter(|key| !key.is_release())?)
            }
            Event::Paste(text) => Some(Action::Paste(text)),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollUp => Some(Action::Up),
                MouseEventKind::ScrollDown => Some(Action::Down),
                MouseEventKind::ScrollLeft => Some(Action::Left),
                MouseEventKind::ScrollRight => Some(Action::Right),
                MouseEventKind::Down(MouseButton::Left) => {
                    match self.view(size).target_at(mouse.column.into(), mouse.row.into())? {
                        Target::Cell(cell) => Some(Action::Pick(cell.clone())),
                        Target::Item(item) => Some(Action::PickItem(*item)),
                    }
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn update(&mut self, action: Action) {
        if action != Action::Tick {
            self.message = None;
        }
        let last_help_line = keys::listed(self.top().mode()).count().saturating_sub(1);
        let effects = match (action, &mut self.help) {
            (Action::Quit, _) => self.leave_all().into_iter().chain([Effect::Quit]).collect(),
            (Action::Suspend, _) => vec![Effect::Suspend],
            (Action::Theme, _) => {
                self.theme.palette = self.theme.palette.next();
                let name = self.theme.palette.name();
                vec![Effect::Say(format!("Theme: {name}.")), Effect::Record(Change::Theme(name))]
            }
            (Action::Up | Action::Backward, Some(first)) => {
                return *first = first.saturating_sub(1);
            }
            (Action::Down | Action::Forward, Some(first)) => {
                return *first = last_help_line.min(*first + 1);
            }
            (_, Some(_)) => return self.help = None,
            (Action::Help, None) => return self.help = Some(0),
            (Action::Menu, None) => {
                let effects = self.leave_all();
                self.screens.clear();
                effects.into_iter().chain([Effect::Open(Box::new(Menu::new()))]).collect()
            }
            (action, None) => self.top_mut().update(action),
        };
        self.carry_out(effects);
    }

    pub fn reloaded(&mut self, lesson: Result<Exercise, String>) {
        self.message = None;
        let effects = self.screens[0].reloaded(lesson);
        self.carry_out(effects);
    }

    pub fn saved(&mut self) {
        self.top_mut().saved();
    }

    fn leave_all(&mut self) -> Vec<Effect> {
        self.screens.iter_mut().flat_map(|screen| screen.leaving()).collect()
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::Say(message) => self.message = Some(message),
                Effect::Open(screen) => {
                    self.screens.push(screen);
                    self.show_top();
                }
                Effect::Close if self.screens.len() > 1 => {
                    let effects = self.screens.pop().map(|mut screen| screen.leaving());
                    self.carry_out(effects.unwrap_or_default());
                    self.show_top();
                }
                Effect::Close => {}
                Effect::Record(change) => {
                    self.progress.apply(&change);
                    self.outbox.push(Effect::Record(change));
                }
                outside => self.outbox.push(outside),
            }
        }
    }

    fn show_top(&mut self) {
        let progress = self.progress.clone();
        let effects = self.top_mut().shown(&progress);
        self.carry_out(effects);
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        let is_blank = self.mode() == Mode::Blank;
        let palette = if is_blank { Palette::Dark } else { self.theme.palette };
        buffer.set_style(buffer.area, Theme { palette, ..self.theme }.background());
        self.view(Size::new(buffer.area.width.into(), buffer.area.height.into())).draw(buffer);
    }

    pub fn view(&self, size: Size) -> Sketch {
        let (theme, room) = (&self.theme, size.page());
        if self.mode() == Mode::Blank {
            return Sketch::default();
        }
        if size.width < SMALLEST.width || size.height < SMALLEST.height {
            let (Size { width, height }, least) = (size, SMALLEST);
            let plea = format!(
                "Too small: byhand needs {}x{}, and is best at 80x24 or more. This window is {width}x{height}. Enlarge it, or press q to quit.",
                least.width, least.height
            );
            return Sketch::of_lines(text::wrapped([theme.plain(plea)], width));
        }
        let page_in = |room| {
            self.help.map_or_else(|| self.top().view(theme, room), |first| self.help(first, room))
        };
        let mut page = page_in(room);
        let message = self
            .message
            .iter()
            .flat_map(|message| text::wrapped([theme.accent(message)], room.width));
        let mut foot = Sketch::of_lines(message.take(4));
        // On a full page the message takes the place of the keys.
        if foot.height == 0 || page.height + foot.height <= room.height {
            foot.push_line(self.footer(room.width));
        } else if foot.height > 1 {
            page = page_in(Size::new(room.width, size.height - foot.height));
        }
        let mut screen = Sketch::default();
        screen.place(1, 0, page.window(0, size.height - foot.height));
        screen.place(1, size.height - foot.height, foot);
        screen
    }

    fn footer(&self, width: usize) -> Spans {
        let hint = |(action, words): &Offer| {
            let label = keys::label(self.mode(), action)?;
            Some(vec![self.theme.accent(label), self.theme.faint(format!(" {words}  "))])
        };
        let (offers, always): (_, &[Offer]) = match self.help {
            Some(_) => (
                vec![(Action::Escape, "back"), (Action::Down, "scroll")],
                &[(Action::Quit, "quit")],
            ),
            None => (self.top().offers(), &[(Action::Help, "help"), (Action::Quit, "quit")]),
        };
        let last: Spans = always.iter().filter_map(hint).flatten().collect();
        let mut footer = Spans::new();
        for hint in offers.iter().filter_map(hint) {
            if text::width(&footer) + text::width(&hint) + text::width(&last) <= width + 2 {
                footer.extend(hint);
            }
        }
        footer.extend(last);
        if let Some(end) = footer.last_mut() {
            end.content = end.content.trim_end().to_owned().into();
        }
        footer
    }

    fn help(&self, first: usize, room: Size) -> Sketch {
        let theme = &self.theme;
        let mut lines = Sketch::default();
        for binding in keys::listed(self.top().mode()) {
            let label = vec![theme.accent(format!("{:11}", binding.label))];
            lines.push(0, text::hanging(label, [theme.plain(binding.help)], room.width));
        }
        let legend = theme.faint("[selected]  (operand)  changed*  · not yet worked out");
        let mut sketch =
            crate::view::heading(theme, vec![theme.strong("Keys")], vec![legend], room.width);
        let gap = usize::from(lines.height + 2 <= room.height);
        let height = room.height - 1 - gap;
        let first = first.min(lines.height.saturating_sub(height));
        sketch.push(gap, lines.window(first, height));
        sketch
    }
}
