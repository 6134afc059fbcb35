//! The end of a quiz: how each stage went, and the slips that were made.

use super::question::{progress, tick};
use super::{Size, Sketch, Target, Theme, text, window};
use crate::quiz::{Score, Sitting};

/// The fewest stages in sight, however many slips there are to list.
const FEWEST_STAGES: usize = 6;

/// `pointer` is the stage whose step Enter would open.
pub fn results(theme: &Theme, sitting: &Sitting, pointer: usize, room: Size) -> Sketch {
    let scores = sitting.scores();
    let mut sketch = progress(theme, sitting, room.width);
    sketch.push(1, Sketch::of_lines(text::wrapped([theme.strong(sitting.summary())], room.width)));

    let slips = |has_remedies: bool| {
        let mut slips = Sketch::default();
        for (slip, count) in sitting.slips() {
            let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
            let mut words = vec![theme.strong(format!("{}{times} ", slip.mistake))];
            words.extend(has_remedies.then(|| theme.plain(&slip.remedy)));
            slips.push(
                0,
                text::hanging(vec![theme.bad("Slip  ")], words, room.width.min(text::PROSE_WIDTH)),
            );
        }
        slips
    };
    let left = room.height.saturating_sub(sketch.height + 2);
    let full = Some(slips(true)).filter(|slips| slips.height + scores.len() <= left);
    let slips = full.unwrap_or_else(|| slips(false).window(0, left.saturating_sub(FEWEST_STAGES)));

    let names: Vec<_> = scores.iter().map(|score| theme.plain(sitting.topic(score))).collect();
    let name_width = names.iter().map(|name| name.width()).max().unwrap_or(0).min(room.width / 2);
    let marks_width = scores.iter().map(|score| score.answers.len()).max().unwrap_or(0);
    let mut list = Sketch::default();
    for place in window(scores.len(), left.saturating_sub(slips.height), pointer) {
        let (Some(Score { review, answers }), y) = (scores.get(place), list.height) else { break };
        let name = &names[place].content;
        let (sign, name) = match place == pointer {
            true => ("▸ ", theme.selected(name)),
            false => ("  ", theme.plain(name)),
        };
        list.push_line(text::shortened(theme, [theme.accent(sign), name], name_width + 2));
        list.put_all(name_width + 4, y, answers.iter().map(|&is_right| tick(theme, is_right)));
        let x = name_width + marks_width + 6;
        let step = if answers.contains(&false) {
            theme.plain(review.step_title())
        } else {
            theme.faint(review.step_title())
        };
        list.put_all(x, y, text::shortened(theme, [step], room.width.saturating_sub(x)));
        list.mark(0, y, room.width, Target::Item(place));
    }
    sketch.push(1, list);
    sketch.push(1, slips);
    sketch
}
