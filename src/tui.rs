//! The full-screen modes.
//!
//! A [`Screen`] is state with a pure `update` and a `view`. The [`App`] stacks screens and adds
//! help and the footer. Only `terminal` and `session` do any input or output.

mod app;
mod by_hand;
mod field;
pub mod inspect;
mod keys;
mod learn;
mod menu;
pub mod plain;
mod present;
mod quiz;
mod screen;
mod session;
mod terminal;
mod trace;
mod tutor;

#[cfg(test)]
mod tests;

pub use app::App;
pub use inspect::Inspect;
pub use learn::Learn;
pub use menu::Menu;
pub use present::Present;
pub use quiz::Quiz;
pub use quiz::plain::quiz as plain_quiz;
pub use screen::Screen;
pub use session::{Session, Watch};
