//! One problem, as every format takes it.

use super::worksheet::Worksheet;

/// A worksheet, and all that its reader may know about where it came from.
pub struct Problem {
    pub worksheet: Worksheet,
    /// `7` or `E7`, if it is one of a set.
    pub variant: Option<String>,
    /// The seed, unless it is secret.
    pub seed: Option<u64>,
    /// The command with which a student checks it, unless this is an exam.
    pub check: Option<String>,
}

impl Problem {
    /// `Worksheet · Variant 7 (seed 7)`
    pub fn subtitle(&self, kind: &str) -> String {
        match (&self.variant, self.seed) {
            (Some(variant), Some(seed)) => format!("{kind} · Variant {variant} (seed {seed})"),
            (Some(variant), None) => format!("{kind} · Variant {variant}"),
            (None, Some(seed)) => format!("{kind} · Seed {seed}"),
            (None, None) => kind.to_owned(),
        }
    }
}
