//! A lesson's formulas over a batch and any number of heads.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use crate::sheet::{Formula, Name, Value};

/// Names that every formula may use. Query heads may share a head of keys and values.
pub const HEAD: &str = "head_index";
pub const HEADS: &str = "head_count";
pub const KV_HEAD: &str = "kv_index";
pub const KV_HEADS: &str = "kv_count";
/// `join(Oh, each_head)` has an argument for each head.
pub const EACH_HEAD: &str = "each_head";

#[derive(Clone)]
pub enum Term {
    Formula(Rc<Formula>),
    /// One value for the whole batch, or one for each sequence, each with its fingerprint.
    Given(Rc<[(u64, Value)]>),
}

#[derive(Clone, Default)]
pub struct Program {
    pub terms: BTreeMap<Name, Term>,
    /// The lesson's inputs, and whatever else is no step of the work.
    pub inputs: Rc<HashSet<Name>>,
    /// `P2` is head 1 of `P`.
    pub members: Rc<HashMap<Name, (Name, usize)>>,
    pub heads: usize,
}

pub fn formula(text: &str) -> Formula {
    text.parse().expect("the tables hold valid formulas")
}

pub fn named(name: &str) -> Formula {
    Formula::Name(name.into())
}

pub fn call(function: &str, arguments: impl Into<Vec<Formula>>) -> Formula {
    let function = crate::sheet::functions::find(function).expect("the function exists");
    Formula::Call(function, arguments.into())
}

/// Every call in a formula, outermost first.
pub fn calls(formula: &Formula) -> Vec<&Formula> {
    let Some((_, arguments)) = formula.call() else { return Vec::new() };
    std::iter::once(formula).chain(arguments.iter().flat_map(calls)).collect()
}

/// The formula with `replacement(part)` in place of each outermost part that has one.
pub fn replaced(formula: &Formula, replacement: &impl Fn(&Formula) -> Option<Formula>) -> Formula {
    replacement(formula).unwrap_or_else(|| match formula {
        Formula::Call(function, arguments) => {
            Formula::Call(function, arguments.iter().map(|a| replaced(a, replacement)).collect())
        }
        leaf => leaf.clone(),
    })
}

/// The names whose numbers matter, and not only their shapes.
pub fn names_read(formula: &Formula) -> Vec<Name> {
    read(formula, true)
}

fn read(formula: &Formula, in_all_heads: bool) -> Vec<Name> {
    match formula {
        Formula::Name(name) => vec![name.clone()],
        _ if !in_all_heads && gathered(formula).is_some() => Vec::new(),
        Formula::Call(function, arguments) if function.reads_numbers => {
            arguments.iter().flat_map(|argument| read(argument, in_all_heads)).collect()
        }
        _ => Vec::new(),
    }
}

/// For `join(Oh, each_head)`, the name `Oh`.
pub fn gathered(formula: &Formula) -> Option<&Name> {
    match formula.call()?.1 {
        [Formula::Name(name), Formula::Name(each)] if &**each == EACH_HEAD => Some(name),
        _ => None,
    }
}

impl Program {
    pub fn has(&self, name: &str) -> bool {
        self.terms.contains_key(name) || self.members.contains_key(name)
    }

    pub fn formula(&self, name: &str) -> Option<&Formula> {
        match self.terms.get(name)? {
            Term::Formula(formula) => Some(formula),
            Term::Given(_) => None,
        }
    }

    pub fn define(&mut self, name: &str, formula: Formula) {
        self.terms.insert(name.into(), Term::Formula(Rc::new(formula)));
    }

    pub fn mark_as_input(&mut self, name: &str) {
        Rc::make_mut(&mut self.inputs).insert(name.into());
    }

    pub fn give(&mut self, name: &str, by_batch: impl IntoIterator<Item = Value>) {
        let values = by_batch.into_iter().map(|value| (fingerprint(&value), value));
        self.terms.insert(name.into(), Term::Given(values.collect()));
    }

    /// `name` and all that it is computed from, without looking behind a name that `stops`.
    pub fn sources_until(&self, name: &str, stops: impl Fn(&str) -> bool) -> HashSet<Name> {
        let (mut found, mut waiting) = (HashSet::new(), vec![Name::from(name)]);
        while let Some(name) = waiting.pop() {
            if found.insert(name.clone()) && !stops(&name) {
                waiting.extend(self.formula(&name).map(Formula::names).unwrap_or_default());
                waiting.extend(self.members.get(&name).map(|(family, _)| family.clone()));
            }
        }
        found
    }

    pub fn sources(&self, name: &str) -> HashSet<Name> {
        self.sources_until(name, |_| false)
    }

    pub fn is_per_head(&self, name: &str) -> bool {
        let (mut seen, mut waiting) = (HashSet::new(), vec![Name::from(name)]);
        while let Some(name) = waiting.pop() {
            if &*name == HEAD {
                return true;
            }
            let formula = self.formula(&name).filter(|_| seen.insert(name.clone()));
            waiting.extend(formula.map(|f| read(f, false)).unwrap_or_default());
        }
        false
    }
}

pub fn hasher() -> impl Hasher {
    foldhash::quality::FixedState::default().build_hasher()
}

/// Equal values have equal fingerprints.
pub fn fingerprint(value: &Value) -> u64 {
    let mut hasher = hasher();
    match value {
        Value::Word(word) => word.hash(&mut hasher),
        Value::Matrix(matrix) => {
            (matrix.cells.dim(), &matrix.row_labels).hash(&mut hasher);
            matrix.cells.iter().for_each(|cell| cell.to_bits().hash(&mut hasher));
        }
    }
    hasher.finish()
}
