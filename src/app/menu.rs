//! The course menu.

use std::sync::Arc;

use ratatui::style::Style;

use super::action::Action;
use super::glossary::Glossary;
use super::inspect::Inspect;
use super::keys::Mode;
use super::learn::Learn;
use super::quiz::Quiz;
use super::screen::{Context, Effect, Offer, Screen, say};
use crate::lesson::course::{self, Listing};
use crate::lesson::{Exercise, Setup};
use crate::progress::{LessonProgress, Progress};
use crate::quiz::{Plan, Purpose};
use crate::view::{self, Size, Sketch, Target, text};

/// The last entry of the menu, which is not a lesson.
const TOUR: &str = "tour";

const TITLE_COLUMN: usize = 22;

/// From this width on, each line has room for its lesson's summary.
const SUMMARIES_FROM: usize = 150;

pub struct Menu {
    listings: Vec<Listing>,
    chosen: usize,
    /// Whether only the short route is listed.
    is_short: bool,
}

impl Menu {
    pub fn new() -> Self {
        let tour = Listing {
            id: TOUR,
            title: "What a trained model's heads do".to_owned(),
            summary: "The four terms in a real model, trained on Shakespeare.".to_owned(),
            minutes: 10,
            after: vec![course::main_id().to_owned()],
            is_main: false,
            route: None,
        };
        Self {
            listings: course::listings().into_iter().chain([tour]).collect(),
            chosen: 0,
            is_short: false,
        }
    }

    fn entries(&self) -> Vec<&Listing> {
        if self.is_short { self.route() } else { self.listings.iter().collect() }
    }

    fn route(&self) -> Vec<&Listing> {
        let mut route: Vec<&Listing> =
            self.listings.iter().filter(|listing| listing.route.is_some()).collect();
        route.sort_by_key(|listing| listing.route);
        route
    }

    /// Chooses the lesson that was open last, or for a newcomer the main one.
    fn choose_current(&mut self, progress: &Progress) {
        let entries = self.entries();
        let last = entries.iter().position(|listing| progress.last.as_deref() == Some(listing.id));
        self.chosen = last.or(entries.iter().position(|listing| listing.is_main)).unwrap_or(0);
    }

    fn open(&self) -> anyhow::Result<Box<dyn Screen>> {
        let id = self.entries()[self.chosen].id;
        if id == TOUR {
            return Ok(Box::new(Inspect::tour()?));
        }
        let exercise = Exercise::new(Arc::new(course::open(id)?), &Setup::default())?;
        Ok(Box::new(Learn::resuming(exercise)))
    }

    fn quiz(&self, context: &Context) -> anyhow::Result<Box<dyn Screen>> {
        let lessons = vec![Arc::new(course::open(self.entries()[self.chosen].id)?)];
        let plan = Plan { lessons, setup: Setup::default(), purpose: Purpose::Practice };
        Ok(Box::new(Quiz::resuming(plan, context)?))
    }

    fn glossary() -> anyhow::Result<Box<dyn Screen>> {
        let main = Exercise::new(Arc::new(course::open(course::main_id())?), &Setup::default())?;
        Ok(Box::new(Glossary::new(main, 0)))
    }

    fn line(&self, context: &Context, place: usize, listing: &Listing, width: usize) -> Sketch {
        let theme = &context.theme;
        let is_chosen = place == self.chosen;
        let style = if is_chosen { Style::new().reversed().bold() } else { Style::new() };
        let (pointer, star) =
            (if is_chosen { "▸" } else { " " }, if listing.is_main { "★" } else { " " });
        let status =
            context.progress.lessons.get(listing.id).map(|progress| progress.status(context.today));
        // Where room is short, the prerequisites wait until the lesson is chosen.
        let terms = Some(Listing { is_main: false, ..listing.clone() }.terms())
            .filter(|terms| TITLE_COLUMN + listing.title.len() + terms.len() + 3 <= width)
            .unwrap_or_else(|| format!("{} min", listing.minutes));
        let right = status.map_or(theme.faint(terms), |status| theme.good(status));
        let left = [
            theme.span(format!("{pointer}{:>2} {star} {:16}", place + 1, listing.id), style.bold()),
            theme.span(format!("{} ", listing.title), style),
            theme.faint(if width >= SUMMARIES_FROM {
                format!(" {}", listing.summary)
            } else {
                String::new()
            }),
        ];
        let left = text::shortened(theme, left, width.saturating_sub(right.width() + 2));
        let mut sketch = view::heading(theme, left, vec![right], width);
        sketch.mark(0, 0, width, Target::Item(place));
        sketch
    }
}

impl Screen for Menu {
    fn mode(&self) -> Mode {
        Mode::Menu
    }

    fn offers(&self, context: &Context) -> Vec<Offer> {
        let is_begun = context
            .progress
            .lessons
            .get(self.entries()[self.chosen].id)
            .is_some_and(LessonProgress::is_under_way);
        vec![
            (Action::Enter, if is_begun { "go on" } else { "start" }),
            (Action::Down, "choose"),
            (Action::Quiz, "quiz"),
            (Action::Review, "review"),
            (Action::Route, if self.is_short { "whole course" } else { "short route" }),
            (Action::Glossary, "glossary"),
        ]
    }

    fn update(&mut self, action: Action, context: &Context) -> Vec<Effect> {
        let last = self.entries().len() - 1;
        match action {
            Action::Up => self.chosen = self.chosen.saturating_sub(1),
            Action::Down => self.chosen = last.min(self.chosen + 1),
            Action::First | Action::Backward => self.chosen = 0,
            Action::Last | Action::Forward => self.chosen = last,
            Action::Route => {
                self.is_short = !self.is_short;
                self.choose_current(&context.progress);
            }
            Action::PickItem(place) if place != self.chosen => self.chosen = place.min(last),
            Action::Enter | Action::PickItem(_) => return open(self.open()),
            Action::Glossary => return open(Self::glossary()),
            Action::Review => return Quiz::open_review(context),
            Action::Quiz => return open(self.quiz(context)),
            _ => {}
        }
        Vec::new()
    }

    fn view(&self, context: &Context, room: Size) -> Sketch {
        let theme = &context.theme;
        let (entries, width) =
            (self.entries(), room.width.min(if room.width < SUMMARIES_FROM { 100 } else { 170 }));
        let title = vec![
            theme.strong("byhand"),
            theme.plain("  Transformer-XL attention, worked out cell by cell"),
        ];
        let mut sketch = view::heading(theme, title, Vec::new(), width);
        if !context.progress.due(context.today).is_empty() {
            let due = format!("{} Press r.", context.progress.outlook(context.today));
            sketch.push_line(text::shortened(theme, [theme.accent(due)], width));
        }

        let chosen = entries[self.chosen];
        let route: Vec<&str> = self.route().iter().map(|listing| listing.id).collect();
        let about = [
            theme.plain(&chosen.summary),
            theme.faint(format!("{}: {}.", chosen.id, chosen.terms())),
            theme.faint(format!(
                "★ The main lesson stands on its own. The short route: {}.",
                route.join(" › ")
            )),
        ];
        let about =
            Sketch::of_lines(about.into_iter().flat_map(|line| text::wrapped([line], width)));
        let mut list = Sketch::default();
        for place in view::window(
            entries.len(),
            room.height.saturating_sub(sketch.height + about.height + 2),
            self.chosen,
        ) {
            list.push(0, self.line(context, place, entries[place], width));
        }
        sketch.push(1, list);
        sketch.push(1, about);
        sketch
    }

    fn shown(&mut self, context: &Context) -> Vec<Effect> {
        self.choose_current(&context.progress);
        Vec::new()
    }
}

fn open(screen: anyhow::Result<Box<dyn Screen>>) -> Vec<Effect> {
    screen.map_or_else(|error| say(error.to_string()), |screen| vec![Effect::Open(screen)])
}
