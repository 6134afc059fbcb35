//! Naming a mistake: the sheet is replayed with each known slip, and with each two of them.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::cases::{Case, differences};
use super::{Description, formula};
use crate::sheet::Sheet;

/// Fewer wrong cells than this could fit a slip by chance.
const LEAST_EVIDENCE: usize = 4;

/// A slip as an exercise's file has it. An id may repeat, for another way to make the same mistake.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownSlip {
    pub id: String,
    /// Left out if they came earlier in the file, or are in `slips.toml`.
    mistake: Option<String>,
    remedy: Option<String>,
    /// What the student really computed. Without any, only a hard case can name it.
    #[serde(default)]
    pub formulas: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Slip {
    #[serde(skip)]
    pub id: String,
    pub mistake: String,
    pub remedy: String,
}

pub fn named(description: &Description, id: &str) -> Slip {
    let own = description.slips.iter().find(|slip| slip.id == id);
    if let Some(KnownSlip { mistake: Some(mistake), remedy: Some(remedy), .. }) = own {
        return Slip { id: id.to_owned(), mistake: mistake.clone(), remedy: remedy.clone() };
    }
    let shared: HashMap<String, Slip> =
        toml::from_str(include_str!("../../../assets/exercises/slips.toml"))
            .expect("the shared slips are tested");
    Slip { id: id.to_owned(), ..shared[id].clone() }
}

/// A case, the right cells, and the student's.
pub struct Evidence<'a> {
    pub case: &'a Case,
    pub expected: &'a [f64],
    pub found: &'a [f64],
}

/// The slip, or failing that the two slips, that give the student's numbers in every case.
pub fn diagnose(description: &Description, sheet: &Sheet, evidence: &[Evidence]) -> Vec<Slip> {
    let known: Vec<&KnownSlip> =
        description.slips.iter().filter(|slip| !slip.formulas.is_empty()).collect();
    let mut suspects: Vec<Vec<&KnownSlip>> = known.iter().map(|&slip| vec![slip]).collect();
    for (index, &first) in known.iter().enumerate() {
        for &second in &known[index + 1..] {
            if first.formulas.keys().all(|name| !second.formulas.contains_key(name)) {
                suspects.push(vec![first, second]);
            }
        }
    }
    let fits = |slips: &Vec<&KnownSlip>| {
        replayed(sheet, slips).is_some_and(|sheet| explains(description, &sheet, evidence))
    };
    let mut found = suspects.into_iter().find(fits).unwrap_or_default();
    found.dedup_by_key(|slip| &slip.id);
    found.iter().map(|slip| named(description, &slip.id)).collect()
}

pub fn replayed(sheet: &Sheet, slips: &[&KnownSlip]) -> Option<Sheet> {
    let formulas = slips.iter().flat_map(|slip| &slip.formulas);
    sheet.with_formulas(formulas.map(|(name, text)| (name.as_str().into(), formula(text)))).ok()
}

fn explains(description: &Description, sheet: &Sheet, evidence: &[Evidence]) -> bool {
    let mut explained = 0;
    for Evidence { case, expected, found } in evidence {
        // Some slips have no result for some shapes, and then the case says nothing.
        let Some(mut replay) = case.result(description, sheet) else { continue };
        if description.masked_cells_are_free {
            for (cell, expected) in replay.iter_mut().zip(*expected) {
                *cell = if expected.is_finite() { *cell } else { *expected };
            }
        }
        if differences(description, &replay, found).contains(&true) {
            return false;
        }
        let wrong = differences(description, expected, found);
        let is_told = |cell: &f64| cell.is_finite() || !description.masked_cells_are_free;
        explained +=
            wrong.iter().zip(&replay).filter(|&(&wrong, cell)| wrong && is_told(cell)).count();
    }
    explained >= LEAST_EVIDENCE
}
