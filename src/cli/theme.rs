//! How `--theme` and `--colours` name their choices.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::view::{Colours, Palette};

impl ValueEnum for Palette {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Auto, Self::Dark, Self::Light]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Auto => "Colours that read on the terminal's own background, dark or light",
            Self::Dark => "High contrast on black",
            Self::Light => "High contrast on white",
        }))
    }
}

impl ValueEnum for Colours {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Indexed, Self::Basic, Self::None]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Indexed => "256",
            Self::Basic => "16",
            Self::None => "none",
        }))
    }
}
