//! What a screen is: the actions that it takes, and the effects that it asks for.

use std::time::Duration;

use super::keys::Mode;
use crate::lesson::Exercise;
use crate::progress::{Change, Progress};
use crate::sheet::Cell;
use crate::view::{Size, Sketch, Theme};

/// What a key, a click, a paste or the clock asks of a screen.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Next,
    Previous,
    Forward,
    Backward,
    Fill,
    First,
    Last,
    Up,
    Down,
    Left,
    Right,
    NextMatrix,
    PreviousMatrix,
    Enter,
    Escape,
    Users,
    What,
    Contents,
    Autoplay,
    Edit,
    Set,
    Sentence,
    Reset,
    Save,
    ByHand,
    Blank,
    Hide,
    Ask,
    Quiz,
    Hint,
    Review,
    Route,
    Memory,
    /// So many layers or heads along.
    Layer(isize),
    Head(isize),
    /// A number key, from 1.
    Number(usize),
    Type(char),
    Erase,
    Delete,
    EraseAll,
    Paste(String),
    Pick(Cell),
    PickItem(usize),
    Tick,
    // The app takes these itself.
    Menu,
    Theme,
    Help,
    Suspend,
    Quit,
}

pub enum Effect {
    /// Shows a message until the next key.
    Say(String),
    /// Opens a screen on top of this one.
    Open(Box<dyn Screen>),
    /// Returns to the screen underneath, if there is one.
    Close,
    Record(Change),
    /// Writes numbers to a file that `--inputs` reads. Without a path, a new file is chosen.
    SaveNumbers {
        lesson: String,
        path: Option<String>,
        text: String,
    },
    Suspend,
    Quit,
}

/// An action that works now, and the footer's words for it.
pub type Offer = (Action, &'static str);

pub trait Screen {
    /// Which keys apply.
    fn mode(&self) -> Mode;

    /// The footer, with the most useful first.
    fn offers(&self) -> Vec<Offer>;

    fn update(&mut self, action: Action) -> Vec<Effect>;

    /// `room` leaves out the margins and the footer.
    fn view(&self, theme: &Theme, room: Size) -> Sketch;

    /// How long after the last action it wants a [`Action::Tick`].
    fn pause(&self) -> Option<Duration> {
        None
    }

    /// Called whenever the screen comes to the top.
    fn shown(&mut self, _progress: &Progress) -> Vec<Effect> {
        Vec::new()
    }

    /// Called before the screen goes, so that it can save what would be lost.
    fn leaving(&mut self) -> Vec<Effect> {
        Vec::new()
    }

    /// The lesson's file was saved: here is its new state, or what is wrong with it.
    fn reloaded(&mut self, _lesson: Result<Exercise, String>) -> Vec<Effect> {
        Vec::new()
    }

    /// Called when numbers that the screen asked to save have been written.
    fn saved(&mut self) {}
}

pub fn say(message: impl Into<String>) -> Vec<Effect> {
    vec![Effect::Say(message.into())]
}
