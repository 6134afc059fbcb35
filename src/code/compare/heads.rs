//! Giving a lesson any number of heads, and fewer for its keys and values.

use super::outline::{Attention, Outline};
use super::program::{
    EACH_HEAD, HEAD, HEADS, KV_HEAD, KV_HEADS, Program, call, formula, named, replaced,
};
use crate::sheet::{Formula, Name};

/// One head's share of a value: `Qh` for `Q`.
pub fn share_of(name: &str) -> Name {
    format!("{name}h").into()
}

impl Outline<'_> {
    /// The attention that can be split into heads.
    pub fn splittable(&self) -> Option<&Attention> {
        let has_parts = |a: &&Attention| !a.queries.is_empty() && !a.keys.is_empty();
        self.attention.as_ref().filter(has_parts).filter(|a| a.output.is_some())
    }

    /// The program with so many query heads.
    pub fn with_heads(&self, heads: usize) -> Program {
        let mut program = Program { heads, ..self.program.clone() };
        let Some(attention) = self.splittable().filter(|_| heads > 1 || self.has_heads()) else {
            return program;
        };
        for name in &self.order {
            if let Some(formula) = self.program.formula(name) {
                let (name, formula) = self.split(name, formula, heads);
                program.define(&name, formula);
            }
        }
        for name in self.wide() {
            if !program.has(&share_of(&name)) {
                program.define(&share_of(&name), self.head_of(named(&name)));
            }
        }
        if let Some(output) = attention.output.as_ref().filter(|_| !self.has_heads()) {
            program.define(output, call("join", [named(&share_of(output)), named(EACH_HEAD)]));
        }
        let width = |name: &Name| call("columns", [named(self.weights_of(name).unwrap_or(name))]);
        let widths = call("/", [width(&attention.keys[0]), width(&attention.queries[0])]);
        program.define(KV_HEADS, call("*", [named(HEADS), widths]));
        let group = format!("({HEADS} / {KV_HEADS})");
        program.define(KV_HEAD, formula(&format!("round(({HEAD} + 0.5) / {group} - 0.5, 0)")));
        program
    }

    /// The values that hold all heads side by side: projections, and rows such as `u`.
    pub fn wide(&self) -> Vec<Name> {
        let Some(attention) = self.splittable() else { return Vec::new() };
        let width = self.shape(&attention.queries[0]).map(|[_, columns]| columns);
        let is_row = |name: &&Name| {
            self.program.inputs.contains(*name)
                && self
                    .shape(name)
                    .is_some_and(|[rows, columns]| rows == "1" && Some(columns) == width)
        };
        attention.projections().chain(self.order.iter().filter(is_row)).cloned().collect()
    }

    /// The names of the head's index and of the count, on the side of attention that `x` is on.
    pub fn side(&self, x: &Formula) -> [&'static str; 2] {
        let projections = self.projections_in(x);
        let is_query = |name| self.attention.as_ref().is_some_and(|a| a.queries.contains(name));
        let is_of_queries = projections.is_empty() || projections.iter().any(is_query);
        if is_of_queries { [HEAD, HEADS] } else { [KV_HEAD, KV_HEADS] }
    }

    fn head_of(&self, x: Formula) -> Formula {
        let [index, count] = self.side(&x);
        call("head", [x, named(index), named(count)])
    }

    /// A definition of `program`'s, as it reads with so many heads.
    pub fn split(&self, name: &Name, formula: &Formula, heads: usize) -> (Name, Formula) {
        let Some(attention) = self.splittable().filter(|_| heads > 1 || self.has_heads()) else {
            return (name.clone(), formula.clone());
        };
        let wide = self.wide();
        let is_in_a_head = match self.has_heads() {
            true => self.program.is_per_head(name),
            false => !wide.contains(name),
        };
        let head_width = |width: &Formula| {
            let [Formula::Name(weights)] = width.call_of("columns")? else { return None };
            let projection =
                attention.projections().find(|p| self.weights_of(p) == Some(weights))?;
            Some(call("/", [width.clone(), named(self.side(&named(projection))[1])]))
        };
        let formula =
            replaced(formula, &|part| match (part, part.call_of("/"), part.call_of("head")) {
                (Formula::Name(own), ..) if is_in_a_head && wide.contains(own) => {
                    Some(named(&share_of(own)))
                }
                (_, Some([width, count]), _) if *count == named(HEADS) => head_width(width),
                (_, _, Some([x, index, _])) if *index == named(HEAD) => {
                    Some(self.head_of(x.clone()))
                }
                _ => head_width(part),
            });
        let is_joined_later = !self.has_heads() && attention.output.as_ref() == Some(name);
        (if is_joined_later { share_of(name) } else { name.clone() }, formula)
    }
}
