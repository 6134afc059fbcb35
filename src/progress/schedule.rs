//! How a stage has gone, and when it is next due for review.

use chrono::Days;
use serde::{Deserialize, Serialize};

/// A date where the learner lives. The host says which one it is.
pub type Day = chrono::NaiveDate;

/// A stage is mastered at this level, which takes as many separate days.
pub(super) const MASTERY: u32 = 2;
/// In days.
const LONGEST_WAIT: u64 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub right: u32,
    pub wrong: u32,
    /// Right answers since the last wrong one.
    pub streak: u32,
    /// Those of them that were given when the stage was due, so at most one a day.
    #[serde(default)]
    pub level: u32,
    /// None for a stage that its lesson no longer has.
    pub due: Option<Day>,
}

impl Results {
    /// A miss makes the stage due at once. A right answer when it is due doubles the wait.
    pub(super) fn record(&mut self, is_right: bool, today: Day) {
        if !is_right {
            self.wrong = self.wrong.saturating_add(1);
            self.streak = 0;
            self.level = 0;
            self.due = Some(today);
            return;
        }
        self.right = self.right.saturating_add(1);
        self.streak = self.streak.saturating_add(1);
        if self.due.is_none_or(|due| due <= today) {
            let wait = 2u64.saturating_pow(self.level).min(LONGEST_WAIT);
            self.level = self.level.saturating_add(1);
            self.due = today.checked_add_days(Days::new(wait));
        }
    }

    pub fn is_mastered(&self) -> bool {
        self.level >= MASTERY
    }

    pub fn is_due(&self, today: Day) -> bool {
        self.due.is_some_and(|due| due <= today)
    }
}

/// `today`, `tomorrow` or `in 4 days`.
pub fn when(due: Day, today: Day) -> String {
    match (due - today).num_days() {
        ..=0 => "today".to_owned(),
        1 => "tomorrow".to_owned(),
        days => format!("in {days} days"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(number: u64) -> Day {
        Day::default() + Days::new(number)
    }

    #[test]
    fn the_wait_doubles_up_to_its_limit() {
        let (mut results, mut today) = (Results::default(), day(0));
        for wait in [1, 2, 4, 8, 16, 32, 64, 128, 128] {
            results.record(true, today);
            assert!(!results.is_due(today + Days::new(wait - 1)));
            today = today + Days::new(wait);
            assert!(results.is_due(today));
        }
    }

    #[test]
    fn mastery_takes_two_days_and_a_miss_undoes_it() {
        let mut results = Results::default();
        for is_right in [true, true, false, true, true, true] {
            results.record(is_right, day(0));
        }
        assert_eq!((results.is_mastered(), results.due), (false, Some(day(1))));
        results.record(true, day(5));
        assert_eq!((results.is_mastered(), results.due), (true, Some(day(7))));
        results.record(false, day(6));
        assert_eq!((results.is_mastered(), results.due), (false, Some(day(6))));
    }
}
