//! The world outside the app: a terminal, stored files, the date and fresh seeds.

mod clock;
pub mod edits;
mod store;
mod terminal;

use std::hash::{BuildHasher, RandomState};

pub use clock::today;
pub use store::{Store, home};
pub use terminal::{Session, Watch, columns, rewrite_line};

/// A seed that is short enough to read out.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % 9000 + 1000
}
