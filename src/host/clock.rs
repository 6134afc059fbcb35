//! The date, which nothing below the host finds out for itself.

use crate::progress::Day;

pub fn today() -> Day {
    chrono::Local::now().date_naive()
}
