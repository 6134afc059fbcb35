//! From a step and a size to characters in places. Nothing here touches the terminal.

mod arrange;
mod big;
mod grid;
mod map;
mod marking;
mod page;
mod panels;
pub mod picture;
mod question;
mod results;
mod scene;
mod sketch;
mod slide;
mod step;
pub mod text;
mod theme;
pub mod transcript;
mod working;

pub use arrange::{arrange, whole};
pub use grid::window;
pub use marking::{answered, marking};
pub use page::{Page, heading, stage_bar};
pub use question::{Answering, is_answerable, question};
pub use results::results;
pub use scene::Scene;
pub use sketch::{DESIGN_SIZE, Size, Sketch, Target};
pub use slide::slide;
pub use step::{StepView, step};
pub use theme::{Colours, Palette, Theme};
pub use working::working;
