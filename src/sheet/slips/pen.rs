//! Slips of the pen: a number copied wrongly, or rounded too soon.

use super::misstep::{Misstep, Subject, habit, in_each_place, lapse, negated, with_leaves};
use super::misstep::{PLAUSIBLE, RARE, UNUSUAL};
use crate::figure;
use crate::sheet::{Operator, Work};

/// The slips in writing down the result of a plain working, to `digits` decimals.
pub fn in_result(work: &Work, digits: usize) -> Vec<Misstep> {
    let (Work::Apply(operator, _), result) = (work, work.value()) else { return Vec::new() };
    let mut found = miscopied(&Work::Number(result), digits, Subject::Words("the result"));
    if result > 0.0 {
        found.push(lapse("sign-gained", PLAUSIBLE, "The result gained a minus.", negated(work)));
    }
    if matches!(operator, Operator::Add | Operator::Subtract) {
        found.extend(carries(result, digits));
    }
    for decimals in 0..digits.min(4) {
        let short = Work::Number(figure::round(result, decimals));
        let words = "The result was rounded further than was asked.";
        let weight = if decimals == 0 && digits > 2 { UNUSUAL } else { PLAUSIBLE };
        found.push(habit("rounded-early", weight, words, short));
    }
    found
}

/// The slips in copying the numbers of a plain working, which are shown to `digits` decimals.
pub fn in_operands(work: &Work, digits: usize) -> Vec<Misstep> {
    let mut found = in_each_place(work, &|part| match part {
        Work::Cell(..) => miscopied(part, digits, Subject::Work(part.clone())),
        _ => Vec::new(),
    });
    let unsigned = with_leaves(work, &mut |leaf| Some(with_value(leaf, leaf.value().abs())));
    found.extend(unsigned.map(|work| habit("sign", PLAUSIBLE, "Every minus sign was lost.", work)));
    for decimals in 0..digits.min(4) {
        let weight = if decimals == 0 { UNUSUAL } else { PLAUSIBLE };
        let unit = 10f64.powi(decimals as i32);
        let cut = |x: f64| (x * unit).trunc() / unit;
        let rounded = |x: f64| figure::round(x, decimals);
        let ways: [(_, _, &dyn Fn(_) -> _); 2] = [
            (weight, "The numbers were rounded to steps of {} before they were used.", &rounded),
            (weight / 4.0, "The numbers were cut off at steps of {} before they were used.", &cut),
        ];
        for (weight, words, shorten) in ways {
            let short =
                with_leaves(work, &mut |leaf| Some(with_value(leaf, shorten(leaf.value()))));
            let misstep = short.map(|work| habit("rounded-early", weight, words, work));
            found.extend(misstep.map(|misstep| misstep.naming(Subject::Figure(1.0 / unit))));
        }
    }
    found
}

/// A cell that was read as another number. Constants stay as they are.
fn with_value(leaf: &Work, value: f64) -> Work {
    match leaf {
        Work::Cell(cell, _) => Work::Cell(cell.clone(), value),
        _ => leaf.clone(),
    }
}

fn miscopied(leaf: &Work, digits: usize, subject: Subject) -> Vec<Misstep> {
    let value = figure::round(leaf.value(), digits);
    if value == 0.0 || value.abs() > 1e6 || value.is_nan() {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut push = |id, weight, words, new: f64| {
        let work = match leaf {
            Work::Cell(..) => with_value(leaf, new),
            _ => Work::Number(new),
        };
        found.push(
            lapse(id, weight, words, work).naming(subject.clone()).naming(Subject::Figure(new)),
        );
    };
    if value > 0.0 && matches!(leaf, Work::Cell(..)) {
        push("sign-gained", UNUSUAL, "{} gained a minus, and became {}.", -value);
    }
    let shown = figure::short(value, digits).into_bytes();
    let places: Vec<usize> = (0..shown.len()).filter(|&at| shown[at].is_ascii_digit()).collect();
    let read = |figure: &[u8]| figure::read(&String::from_utf8_lossy(figure));
    for both in places.windows(2).filter(|both| shown[both[0]] != shown[both[1]]) {
        // Past a leading zero, a swap is a moved point.
        if shown[..=both[0]].iter().all(|&byte| !(b'1'..=b'9').contains(&byte)) {
            continue;
        }
        let mut swapped = shown.clone();
        swapped.swap(both[0], both[1]);
        let weight = if both[1] == both[0] + 1 { UNUSUAL } else { RARE };
        push(
            "digits-swapped",
            weight,
            "Two digits of {} changed places, giving {}.",
            read(&swapped),
        );
    }
    if !figure::is_whole(value) {
        for factor in [10.0, 0.1] {
            push("point-moved", UNUSUAL, "The point of {} moved, giving {}.", value * factor);
        }
        if value.abs() > 1.0 {
            push("digit-lost", RARE, "The whole part of {} was lost, leaving {}.", value.fract());
        }
        if value < -1.0 {
            let words = "The minus of {} was kept for its whole part only, giving {}.";
            push("sign", UNUSUAL, words, value.trunc() - value.fract());
        }
        for &place in places.iter().rev().skip(1).take(digits.saturating_sub(1)) {
            let shorter = [&shown[..place], &shown[place + 1..]].concat();
            push("digit-lost", RARE, "A digit of {} was skipped, leaving {}.", read(&shorter));
        }
    }
    found
}

/// A sum that is off by one in a single column of digits, before the last.
fn carries(result: f64, digits: usize) -> Vec<Misstep> {
    let mut found = Vec::new();
    for decimals in (0..digits.min(4)).filter(|_| !figure::is_whole(result)) {
        let unit = 10f64.powi(-(decimals as i32));
        for wrong in [result - unit, result + unit] {
            let words = "The sum is off by just {}, as when a carry or a borrow goes astray.";
            let misstep = lapse("carry", UNUSUAL, words, Work::Number(wrong));
            found.push(misstep.naming(Subject::Figure(unit)));
        }
    }
    found
}
