//! Looking for the conventions under which a file is right, and failing that for a slip.

use super::file::Array;
use super::judge::{Judge, Verdict};
use super::mistakes::{self, Explanation};
use super::pair::Precision;
use super::program::Program;
use super::reader::Reader;
use super::reading::Reading;
use crate::sheet::Error;

/// The effort, in cells touched, after which each of the two searches stops.
const EFFORT: u64 = 800_000_000;
/// How many of the readings that get furthest are searched for a slip.
const READINGS_SEARCHED: usize = 24;

pub struct Finding {
    pub reading: Reading,
    /// How many of the checked arrays match before the first that does not.
    pub matched: usize,
    pub slips: Vec<Explanation>,
    pub is_cut_short: bool,
}

/// How a reading fares.
struct Attempt {
    reading: Reading,
    matched: usize,
    /// How many arrays have a shape that it cannot account for.
    misfits: usize,
    distance: f64,
}

pub struct Search<'a> {
    pub reader: Reader<'a>,
    pub precision: &'a Precision,
}

impl<'a> Search<'a> {
    pub fn judge<'b>(&'b self, reading: &'b Reading, program: &'b Program) -> Judge<'b> {
        Judge::new(self.reader.outline, reading, self.precision, program, self.reader.memory)
    }

    fn arrays(&self) -> &[&'a Array] {
        &self.reader.start.checked
    }

    fn effort(&self) -> u64 {
        self.reader.memory.effort.get()
    }

    /// The reading that gets furthest, and with `wants_slips` what explains its first difference.
    pub fn find(&self, wants_slips: bool) -> Result<Finding, Error> {
        let (mut attempts, mut errors, mut is_cut_short) = (Vec::new(), Vec::new(), false);
        let limit = self.effort() + EFFORT;
        for reading in self.reader.readings()? {
            if self.effort() > limit && attempts.len() + errors.len() > 3 {
                is_cut_short = true;
                break;
            }
            match self.attempt(reading) {
                Ok(Attempt { reading, matched, .. }) if matched == self.arrays().len() => {
                    return Ok(Finding { reading, matched, slips: Vec::new(), is_cut_short });
                }
                Ok(attempt) => attempts.push(attempt),
                Err(error) => errors.push(error),
            }
        }
        // A convention is taken up only if it brings the numbers clearly nearer.
        let doubt = |a: &Attempt| a.distance * 1.5f64.powi(a.reading.departures as i32);
        attempts.sort_by(|a, b| {
            (b.matched, a.misfits).cmp(&(a.matched, b.misfits)).then(doubt(a).total_cmp(&doubt(b)))
        });
        let Some(best) = attempts.first() else { return Err(errors.swap_remove(0)) };
        let mut finding = Finding {
            reading: best.reading.clone(),
            matched: best.matched,
            slips: Vec::new(),
            is_cut_short,
        };
        if !wants_slips {
            return Ok(finding);
        }

        // What looked like a convention was a slip, if that explains what follows from it too.
        let is_simpler = |other: &&Attempt| {
            other.matched < best.matched && other.reading.is_one_step_plainer(&best.reading)
        };
        let tied = attempts
            .iter()
            .take_while(|other| other.matched == best.matched)
            .take(READINGS_SEARCHED);
        let (mut reach, limit) = (best.matched, self.effort() + EFFORT);
        for attempt in tied.chain(attempts.iter().filter(is_simpler)) {
            let is_plainer =
                !finding.slips.is_empty() && attempt.reading.is_one_step_plainer(&finding.reading);
            if reach == self.arrays().len() && !is_plainer {
                continue;
            }
            let (explained, slips) = self.slips(attempt, limit);
            if explained > reach || explained == reach && is_plainer {
                reach = explained;
                finding = Finding {
                    reading: attempt.reading.clone(),
                    matched: attempt.matched,
                    slips,
                    ..finding
                };
            }
        }
        finding.is_cut_short |= self.effort() > limit && finding.slips.is_empty();
        Ok(finding)
    }

    fn attempt(&self, reading: Reading) -> Result<Attempt, Error> {
        let mut judge = self.judge(&reading, &reading.program);
        let (mut matched, mut misfits, mut distance) = (0, 0, 1.0);
        for array in self.arrays() {
            match judge.check(array)? {
                Verdict::Matches => matched += 1,
                Verdict::Differs(_, nearest) => {
                    distance = nearest;
                    break;
                }
                Verdict::WrongShape(_) => break,
            }
        }
        for array in &self.arrays()[matched..] {
            misfits += usize::from(judge.fits(array)?.0.is_empty());
        }
        Ok(Attempt { reading, matched, misfits, distance })
    }

    /// The slips that account for the most arrays, and how many that is.
    fn slips(&self, attempt: &Attempt, limit: u64) -> (usize, Vec<Explanation>) {
        let (reading, arrays) = (&attempt.reading, self.arrays());
        let (mut reach, mut found) = (0, Vec::<Explanation>::new());
        if self.effort() > limit {
            return (reach, found);
        }
        // A slip that changes an array's shape may still be known by the next one.
        let mut right = self.judge(reading, &reading.program);
        let has_shape = |array: &&Array| right.fits(array).is_ok_and(|(fits, _)| !fits.is_empty());
        let shaped = arrays[attempt.matched..]
            .iter()
            .position(has_shape)
            .map(|later| attempt.matched + later);
        let mut targets = vec![attempt.matched];
        targets.extend(shaped.filter(|&shaped| shaped > attempt.matched));
        for target in targets {
            let array = arrays[target];
            if !found.is_empty() || matches!(right.check(array), Ok(Verdict::Matches)) {
                break;
            }
            for mistake in mistakes::all(self.reader.outline, reading, self.reader.memory, array) {
                if self.effort() > limit || mistake.is_last_resort && reach == arrays.len() {
                    break;
                }
                if target > attempt.matched && !mistake.changes_shape() {
                    continue;
                }
                let mut judge = self.judge(reading, &mistake.program);
                // The differing array goes first, as it rules out the most.
                let is_hopeless = !judge.is_near(array);
                // One head's code may have a slip that another's has not.
                let is_other_head = |other: &Array| {
                    other.head.is_some() && array.head.is_some() && other.head != array.head
                };
                let mut fits = |other: &'a Array| {
                    is_other_head(other) || matches!(judge.check(other), Ok(Verdict::Matches))
                };
                if is_hopeless
                    || !arrays[..attempt.matched].iter().chain([&array]).all(|other| fits(other))
                {
                    continue;
                }
                let explained = target
                    + 1
                    + arrays[target + 1..].iter().take_while(|other| fits(other)).count();
                if explained > reach {
                    (reach, found) = (explained, Vec::new());
                }
                let is_unproved =
                    mistake.goes_further && explained == target + 1 && !found.is_empty();
                if explained == reach
                    && !is_unproved
                    && found.iter().all(|(other, _)| other.id != mistake.id)
                {
                    found.extend(mistake.explanation(self.reader.outline.lesson));
                }
            }
        }
        (reach, found)
    }
}
