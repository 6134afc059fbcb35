//! The conventions and slips of `assets/compare.toml`, and how their rules rewrite a program.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::outline::Outline;
use super::program::{EACH_HEAD, HEAD, HEADS, Program, formula, named, replaced};
use crate::sheet::{Formula, Name};

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/compare.toml")).expect("the table is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    shorthand: HashMap<String, Shorthand>,
    pub conventions: Vec<Convention>,
    pub slips: Vec<CodeSlip>,
}

#[derive(Deserialize)]
#[serde(from = "String")]
struct Shorthand(Formula);

impl From<String> for Shorthand {
    fn from(text: String) -> Self {
        Self(formula(&text))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Convention {
    pub name: String,
    /// The lesson's choice and the other, each as its word and as a sentence has it.
    pub usual: [String; 2],
    pub other: [String; 2],
    pub ways: Vec<Way>,
    /// Whether the file must hold a value from before the last rule's place, and one from after.
    #[serde(default)]
    pub needs_proof: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodeSlip {
    pub id: String,
    /// The mistake and the remedy, where those that all lessons know would not do.
    pub words: Option<[String; 2]>,
    /// Whether it gives the scores another shape, and so is known by a later array.
    #[serde(default)]
    pub changes_shape: bool,
    pub ways: Vec<Way>,
}

/// Rules that are applied together, and must all find a place.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub struct Way(Arc<[Rule]>);

#[derive(Clone)]
struct Rule {
    /// The value whose whole formula is to fit. Otherwise any part of any formula may.
    value: Option<String>,
    pattern: Formula,
    replacement: Formula,
}

impl From<String> for Way {
    fn from(text: String) -> Self {
        let rule = |text: &str| {
            let (pattern, replacement) = text.split_once(" => ").expect("a rule has an arrow");
            let (value, pattern) = match pattern.split_once(": ") {
                Some((value, pattern)) => (Some(value.trim().to_owned()), pattern),
                None => (None, pattern),
            };
            Rule {
                value,
                pattern: formula(pattern.trim()),
                replacement: formula(replacement.trim()),
            }
        };
        Self(text.split(';').map(rule).collect())
    }
}

/// What the capitalised words of a rule stand for, and where rules may apply.
#[derive(Clone)]
pub struct Scope {
    pub roles: HashMap<&'static str, Name>,
    /// The results, and not the side demonstrations.
    pub steps: Vec<Name>,
    weights: HashSet<Name>,
}

impl Scope {
    pub fn new(outline: &Outline, program: &Program) -> Self {
        let mut roles = HashMap::new();
        if let Some(attention) = &outline.attention {
            let all = [
                ("Scores", Some(&attention.scores)),
                ("Weights", Some(&attention.weights)),
                ("Queries", attention.queries.first()),
                ("Keys", attention.keys.first()),
                ("Values", attention.values.first()),
            ];
            roles.extend(all.into_iter().filter_map(|(role, name)| Some((role, name?.clone()))));
        }
        let mut steps = Vec::new();
        for name in &outline.results {
            let share = super::heads::share_of(name);
            steps.extend([name.clone(), share].into_iter().filter(|name| program.has(name)));
        }
        let mut seen = HashSet::new();
        steps.retain(|name| seen.insert(name.clone()));
        Self { roles, steps, weights: outline.products.iter().map(|(_, w)| w.clone()).collect() }
    }
}

type Bindings<'a> = HashMap<&'a str, &'a Formula>;

impl Way {
    pub fn is_one_rule(&self) -> bool {
        self.0.len() == 1
    }

    /// Rewrites `program`, and gives the names that each rule changed: none if it found no place.
    pub fn apply(&self, program: &mut Program, scope: &Scope) -> Vec<Vec<Name>> {
        self.0.iter().map(|rule| rule.apply(program, scope)).collect()
    }
}

impl Rule {
    fn apply(&self, program: &mut Program, scope: &Scope) -> Vec<Name> {
        let names = match &self.value {
            Some(value) => &vec![scope.roles.get(&**value).cloned().unwrap_or((&**value).into())],
            None => &scope.steps,
        };
        let mut changed = Vec::new();
        for name in names {
            let Some(old) = program.formula(name) else { continue };
            let rewritten = |part: &Formula| self.rewritten(part, program, scope);
            let new =
                if self.value.is_some() { rewritten(old) } else { Some(replaced(old, &rewritten)) };
            // A rule for one value may change nothing, and then serves as a condition.
            if let Some(new) = new.filter(|new| self.value.is_some() || new != old) {
                program.define(name, new);
                changed.push(name.clone());
            }
        }
        changed
    }

    fn rewritten(&self, part: &Formula, program: &Program, scope: &Scope) -> Option<Formula> {
        let mut bindings = Bindings::new();
        if !fits(&self.pattern, part, scope, &mut bindings) {
            return None;
        }
        let new = spelled_out(&self.replacement).substitute(&|name| {
            let bound = bindings.get(name).map(|&bound| bound.clone());
            bound.or_else(|| scope.roles.get(name).map(|name| named(name)))
        });
        let exists = |name: &Name| program.has(name) || [HEAD, HEADS, EACH_HEAD].contains(&&**name);
        new.names().iter().all(exists).then_some(new)
    }
}

fn spelled_out(short: &Formula) -> Formula {
    short.substitute(&|name| Some(spelled_out(&TABLE.shorthand.get(name)?.0)))
}

fn fits<'a>(
    pattern: &'a Formula,
    part: &'a Formula,
    scope: &Scope,
    bindings: &mut Bindings<'a>,
) -> bool {
    match (pattern, part) {
        (Formula::Name(name), _) if name.len() == 1 && name.starts_with(char::is_lowercase) => {
            let is_weights = matches!(part, Formula::Name(own) if scope.weights.contains(own));
            (&**name != "w" || is_weights) && *bindings.entry(name).or_insert(part) == part
        }
        (Formula::Name(name), Formula::Name(own)) => {
            scope.roles.get(&**name).unwrap_or(name) == own
        }
        (Formula::Call(wanted, patterns), Formula::Call(found, arguments)) => {
            wanted == found
                && patterns.len() == arguments.len()
                && patterns.iter().zip(arguments).all(|(p, a)| fits(p, a, scope, bindings))
        }
        _ => pattern == part,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::slips;

    #[test]
    fn every_slip_has_words() {
        for slip in &TABLE.slips {
            assert!(slip.words.is_some() || slips::known(&slip.id).is_some(), "{}", slip.id);
        }
    }
}
