//! The wrong answers to a cell that a format can know by their numbers alone.

use super::accepted::Accepted;
use crate::marking::Slip;
use crate::sheet::Cell;

/// Each slip with the number that it gives, likeliest first. No number comes twice.
pub fn slips(accepted: &Accepted, cell: &Cell) -> Vec<(Slip, f64)> {
    /// A long sum has as many ways to lose a sign as it has terms.
    const MOST_FORMS: usize = 8;
    let mut listed: Vec<(Slip, f64)> = Vec::new();
    for (slip, value) in accepted.slips(cell) {
        let is_new = listed.iter().all(|(_, known)| (known - value).abs() > 1e-9);
        let forms = listed.iter().filter(|(known, _)| known.id == slip.id).count();
        if value.is_finite() && is_new && forms < MOST_FORMS {
            listed.push((slip, value));
        }
    }
    listed
}

/// A number may fit a slip by chance, so this accuses nobody.
pub fn perhaps(slip: &Slip) -> String {
    format!("Perhaps: {} {}", slip.mistake, slip.remedy)
}
