//! What a lesson's formulas say about it: its heads, and which values play which part in attention.

use std::collections::HashSet;

use super::program::{HEAD, HEADS, KV_HEAD, KV_HEADS, Program, call, calls, formula, named};
use crate::lesson::{Exercise, Lesson, Role};
use crate::sheet::{Formula, Name};

/// The output projection, which a file may add to a lesson that stops before it.
pub const OUTPUT_WEIGHTS: &str = "Wo";
const PROJECTED_OUTPUT: &str = "Y";

pub struct Outline<'a> {
    pub lesson: &'a Lesson,
    /// The lesson's formulas, with one formula for all heads where it has one for each.
    pub program: Program,
    /// Every name of `program`, in the order of computation.
    pub order: Vec<Name>,
    pub results: Vec<Name>,
    /// Each product `x @ W` with an input that serves for nothing else: its value, and `W`.
    pub products: Vec<(Name, Name)>,
    pub attention: Option<Attention>,
}

pub struct Attention {
    /// What softmax takes and gives, and the values blended by that.
    pub scores: Name,
    pub weights: Name,
    pub output: Option<Name>,
    /// The projections that are split into heads.
    pub queries: Vec<Name>,
    pub keys: Vec<Name>,
    pub values: Vec<Name>,
    /// Whether queries and keys come from one text.
    pub is_self: bool,
    pub is_masked: bool,
}

impl<'a> Outline<'a> {
    pub fn new(exercise: &'a Exercise, has_output_weights: bool) -> Self {
        let lesson = &*exercise.lesson;
        let mut program = Program { heads: 1, ..Program::default() };
        [HEAD, HEADS, KV_HEAD, KV_HEADS].iter().for_each(|name| program.mark_as_input(name));
        let mut order = Vec::new();
        for entry in exercise.sheet.entries() {
            match (entry.formula(), &entry.value) {
                (Some(formula), _) if !entry.is_pinned() => {
                    program.define(entry.name(), formula.clone());
                }
                (_, value) => program.give(entry.name(), value.clone()),
            }
            if entry.is_input() {
                program.mark_as_input(entry.name());
            }
            order.push(entry.name().clone());
        }
        let is_result = |name: &&Name| lesson.about(name).is_some_and(|a| a.role == Role::Result);
        let results = order.iter().filter(is_result).cloned().collect();
        let mut outline =
            Self { lesson, program, order, results, products: Vec::new(), attention: None };
        outline.fold_heads();
        outline.products = outline.find_products();
        outline.attention = outline.find_attention();
        if has_output_weights {
            outline.add_output_projection();
        }
        outline
    }

    /// Whether the lesson itself has several heads.
    pub fn has_heads(&self) -> bool {
        self.program.heads > 1
    }

    /// The names of what a value's rows and columns count.
    pub fn shape(&self, name: &str) -> Option<&[String; 2]> {
        let mut members = self.program.members.iter();
        let member = members.find(|(_, (family, head))| &**family == name && *head == 0);
        self.lesson.about(member.map_or(name, |(member, _)| member))?.shape.as_ref()
    }

    pub fn is_projection(&self, name: &str) -> bool {
        self.attention.iter().flat_map(Attention::projections).any(|own| &**own == name)
    }

    pub fn weights_of(&self, name: &str) -> Option<&Name> {
        self.products.iter().find(|(value, _)| &**value == name).map(|(_, weights)| weights)
    }

    fn find_products(&self) -> Vec<(Name, Name)> {
        let (mut products, mut other_uses) = (Vec::new(), HashSet::new());
        for name in &self.results {
            for part in self.program.formula(name).map(calls).unwrap_or_default() {
                match (part.call_of("@"), part.call()) {
                    (Some([rows, Formula::Name(weights)]), _) => {
                        products.push((name.clone(), weights.clone()));
                        other_uses.extend(rows.as_operand().map(|(name, _)| name));
                    }
                    (_, Some((function, arguments))) if function.reads_numbers => {
                        other_uses.extend(arguments.iter().filter_map(|a| Some(a.as_operand()?.0)));
                    }
                    _ => {}
                }
            }
        }
        let is_learned =
            |name: &Name| self.lesson.about(name).is_some_and(|about| about.is_learned);
        products.retain(|(_, weights)| {
            self.program.inputs.contains(weights)
                && (is_learned(weights) || !other_uses.contains(weights))
        });
        products
    }

    fn find_attention(&mut self) -> Option<Attention> {
        let (weights, argument) = self.results.iter().find_map(|name| {
            Some((name.clone(), self.program.formula(name)?.call_of("softmax")?[0].clone()))
        })?;
        let scores = match argument {
            Formula::Name(scores) => scores,
            argument => {
                let scores = Name::from(format!("{weights}_scores"));
                self.program.define(&scores, argument);
                self.program.define(&weights, call("softmax", [named(&scores)]));
                for names in [&mut self.order, &mut self.results] {
                    names.insert(names.iter().position(|name| *name == weights)?, scores.clone());
                }
                scores
            }
        };
        let (mut queries, mut keys, mut is_masked) = (Vec::new(), Vec::new(), false);
        let sources =
            self.program.sources_until(&scores, |name| self.program.inputs.contains(name));
        let steps = self.results.iter().filter(|name| sources.contains(*name));
        let mut has_dot_products = false;
        for part in steps.filter_map(|name| self.program.formula(name)).flat_map(calls) {
            is_masked |= part.call_of("mask").is_some();
            if let Some([left, right]) = part.call_of("@")
                && right.call_of(".T").is_some()
            {
                has_dot_products = true;
                queries.extend(self.projections_in(left));
                keys.extend(self.projections_in(right));
            }
        }
        let blend = self.results.iter().find_map(|name| {
            match self.program.formula(name)?.call_of("@")? {
                [Formula::Name(left), right] if *left == weights => Some((name.clone(), right)),
                _ => None,
            }
        });
        let values = blend.as_ref().map_or(Vec::new(), |(_, right)| self.projections_in(right));
        let texts = |names: &[Name]| {
            let mut sources = names.first().map(|n| self.program.sources(n)).unwrap_or_default();
            sources.retain(|name| self.program.inputs.contains(name));
            sources
        };
        let is_self = queries.is_empty() || !texts(&queries).is_disjoint(&texts(&keys));
        let output = blend.map(|(name, _)| name);
        has_dot_products.then_some(Attention {
            scores,
            weights,
            output,
            queries,
            keys,
            values,
            is_self,
            is_masked,
        })
    }

    /// The nearest projections that a formula is computed from.
    pub fn projections_in(&self, formula: &Formula) -> Vec<Name> {
        let stops =
            |name: &str| self.weights_of(name).is_some() || self.program.inputs.contains(name);
        let mut sources = HashSet::new();
        for name in formula.names() {
            sources.extend(self.program.sources_until(&name, stops));
        }
        let projections = self.products.iter().map(|(name, _)| name);
        projections.filter(|name| sources.contains(*name)).cloned().collect()
    }

    fn add_output_projection(&mut self) {
        let Some(output) = self.attention.as_ref().and_then(|a| a.output.as_ref()) else { return };
        if self.has_heads()
            || self.program.has(OUTPUT_WEIGHTS)
            || self.program.has(PROJECTED_OUTPUT)
        {
            return;
        }
        self.program.define(PROJECTED_OUTPUT, call("@", [named(output), named(OUTPUT_WEIGHTS)]));
        self.program.define(OUTPUT_WEIGHTS, formula("0"));
        self.program.mark_as_input(OUTPUT_WEIGHTS);
        self.order.extend([OUTPUT_WEIGHTS.into(), PROJECTED_OUTPUT.into()]);
        self.results.push(PROJECTED_OUTPUT.into());
        self.products.push((PROJECTED_OUTPUT.into(), OUTPUT_WEIGHTS.into()));
    }
}

impl Attention {
    pub fn projections(&self) -> impl Iterator<Item = &Name> {
        self.queries.iter().chain(&self.keys).chain(&self.values)
    }
}
