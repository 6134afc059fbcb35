//! The name of one student's problem.
//!
//! A homework variant's number is its seed. Variants for credit or an exam are `E1`, `E2`…, and only
//! the instructor's files know their seeds.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Variant {
    Seed(u64),
    Exam(u64),
}

impl Variant {
    /// Reads `17`, `Variant 17 (seed 17)`, `#17`, `seed 17`, `17.0` and `e17`.
    pub fn parse(typed: &str) -> Option<Self> {
        let lower = typed.trim().to_lowercase();
        let mut rest = lower.split_once(" (seed ").map_or(&*lower, |(variant, _)| variant);
        for word in ["'", "variant", "version", "seed", "no."] {
            rest = rest.strip_prefix(word).unwrap_or(rest).trim_start_matches([' ', '#', '-', ':']);
        }
        if lower.starts_with('-') {
            return None;
        }
        let (whole, decimals) = rest.split_once(['.', ',']).unwrap_or((rest, ""));
        // Three zeros may be thousands.
        if decimals.len() == 3 || decimals.bytes().any(|digit| digit != b'0') {
            return None;
        }
        match whole.strip_prefix('e') {
            Some(number) => number.trim().parse().ok().map(Self::Exam),
            None => whole.parse().ok().map(Self::Seed),
        }
    }

    /// `variant-007`, so that files sort in order.
    pub fn file_stem(self) -> String {
        match self {
            Self::Seed(seed) => format!("variant-{seed:03}"),
            Self::Exam(number) => format!("variant-E{number:03}"),
        }
    }
}

impl From<Variant> for String {
    fn from(variant: Variant) -> Self {
        variant.to_string()
    }
}

impl TryFrom<String> for Variant {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("a variant is written 7 or E7")
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(out, "{seed}"),
            Self::Exam(number) => write!(out, "E{number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_read_as_people_write_it() {
        for typed in ["17", " 017", "Variant 17", "#17", "seed: 17", "17.0", "17,00", "variant-017"]
        {
            assert_eq!(Variant::parse(typed), Some(Variant::Seed(17)), "{typed}");
        }
        assert_eq!(Variant::parse("Variant 17 (seed 17)"), Some(Variant::Seed(17)));
        assert_eq!(Variant::parse("Variant e017"), Some(Variant::Exam(17)));
        for typed in ["", "17.5", "-17", "1,000", "1.7E+10", "seventeen", "17 or 18"] {
            assert_eq!(Variant::parse(typed), None, "{typed}");
        }
    }
}
