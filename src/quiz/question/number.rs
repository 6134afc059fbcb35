//! A typed number that is no cell's value, such as a count.

use super::{Answer, Choice, Expected};
use crate::figure;
use crate::input::answer;
use crate::lesson::{Exercise, Wording};

pub fn answer(
    right: f64,
    why: Wording,
    mut mistakes: Vec<(f64, Wording)>,
    hints: Vec<Wording>,
    digits: usize,
) -> Answer {
    mistakes.retain(|&(mistake, _)| !is_near(mistake, right, digits));
    let solution = Choice { why, ..Choice::right(&written(right, digits), "") };
    Answer::Typed { expected: Expected::Number { right, mistakes }, solution, hints }
}

pub fn judge(
    exercise: &Exercise,
    right: f64,
    mistakes: &[(f64, Wording)],
    typed: &str,
) -> Result<Choice, String> {
    let (number, digits) = (read(typed, right)?, exercise.digits);
    let given = figure::short(number, digits + 2);
    if is_near(number, right, digits) {
        return Ok(Choice::right(&given, ""));
    }
    let mistake = mistakes.iter().find(|&&(mistake, _)| is_near(number, mistake, digits));
    let why = mistake.map(|(_, why)| why.clone()).unwrap_or_default();
    Ok(Choice { why, ..Choice::new(&given, "") })
}

/// Where a whole number is wanted, `1,024` and `1 024` are over a thousand.
pub fn read(typed: &str, right: f64) -> Result<f64, String> {
    let mut text = String::new();
    for (at, character) in typed.char_indices() {
        let after = &typed[at + character.len_utf8()..];
        let is_grouping = ", _'\u{a0}\u{202f}".contains(character)
            && text.ends_with(|before: char| before.is_ascii_digit())
            && after.chars().take_while(char::is_ascii_digit).count() == 3;
        if !(is_grouping && figure::is_whole(right)) {
            text.push(character);
        }
    }
    answer::evaluate(&text).map_err(|error| error.to_string())
}

fn written(number: f64, digits: usize) -> String {
    figure::short(number, if figure::is_whole(number) { 0 } else { digits })
}

/// A whole number must be met exactly, and any other to a unit of the last decimal.
fn is_near(number: f64, target: f64, digits: usize) -> bool {
    let unit = 10f64.powi(-(digits as i32));
    figure::same(number, target) || !figure::is_whole(target) && (number - target).abs() <= unit
}
