//! The built-in lessons' named values: as given, on three seeds, and on a text of one's own.

use crate::record::replay;

const RELEASED: [&str; 13] = [
    "positions",
    "attention",
    "cross-attention",
    "heads",
    "block",
    "teacher-forcing",
    "xl",
    "shift",
    "memory",
    "xl-layer",
    "learning",
    "rope",
    "alibi",
];

#[test]
fn every_lesson_keeps_its_values_and_seeds() {
    for lesson in RELEASED {
        replay(&format!("values/{lesson}.jsonl"));
    }
}
