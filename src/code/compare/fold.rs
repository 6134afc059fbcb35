//! One formula for all heads, where a lesson has one for each.

use super::outline::Outline;
use super::program::{EACH_HEAD, HEAD, HEADS, call, calls, named, replaced};
use crate::lesson::Role;
use crate::sheet::slips::owner;
use crate::sheet::{Formula, Name};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

impl Outline<'_> {
    /// Turns `Z1` and `Z2`, whose formulas differ only in their head, into one `Z`.
    pub(super) fn fold_heads(&mut self) {
        let formulas = self.results.iter().filter_map(|name| self.program.formula(name));
        let counts: BTreeSet<usize> =
            formulas.flat_map(calls).filter_map(cut).map(|c| c.2).collect();
        let [count @ (2..)] = Vec::from_iter(counts)[..] else { return };

        // Until it has its own name, a family goes by that of its first member.
        let mut members: HashMap<Name, (Name, usize)> = HashMap::new();
        let mut families: Vec<(Formula, Vec<Name>)> = Vec::new();
        for name in &self.results {
            let formula = self.program.formula(name);
            let Some((template, head)) = formula.and_then(|f| template(f, &members, count)) else {
                continue;
            };
            let Some(head) = head else { continue };
            let place = families.iter().position(|(other, _)| *other == template);
            let place = place.unwrap_or_else(|| {
                families.push((template, Vec::new()));
                families.len() - 1
            });
            families[place].1.push(name.clone());
            members.insert(name.clone(), (families[place].1[0].clone(), head));
        }
        if families.iter().any(|(_, names)| names.len() != count) {
            return;
        }
        let mut taken: HashSet<Name> = self.order.iter().cloned().collect();
        for (_, names) in &families {
            let stem = names[0].trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            let mut choices = (0..).map(|n| Name::from(format!("{stem}{}", "h".repeat(n))));
            let family = choices.find(|name| taken.insert(name.clone())).unwrap_or_default();
            for name in names {
                members.entry(name.clone()).and_modify(|member| member.0 = family.clone());
            }
        }
        for part in self.order.iter().filter(|name| name.contains('.')) {
            if let Some((family, head)) = members.get(owner(part)).cloned() {
                let family = part.replacen(owner(part), &family, 1);
                members.insert(part.clone(), (family.into(), head));
            }
        }
        for name in &self.order {
            let is_extra = self.lesson.about(owner(name)).is_some_and(|a| a.role == Role::Extra);
            let formula = self.program.formula(name).filter(|_| !is_extra);
            match (members.get(name), formula.and_then(|f| template(f, &members, count))) {
                (Some((family, _)), Some((template, _))) => {
                    self.program.define(family, template);
                    self.program.terms.remove(name);
                }
                (None, Some((template, None))) => self.program.define(name, template),
                _ => {}
            }
        }
        for names in [&mut self.order, &mut self.results] {
            let mut seen = HashSet::new();
            let family = |name: &Name| members.get(name).map_or(name, |member| &member.0).clone();
            *names = names.iter().map(family).filter(|name| seen.insert(name.clone())).collect();
        }
        self.program.members = Rc::new(members);
        self.program.heads = count;
    }

    /// A formula of the lesson's own, such as a slip's, in the terms of `program`.
    pub fn folded(&self, name: &Name, formula: &Formula) -> Option<(Name, Formula)> {
        if !self.has_heads() {
            return Some((name.clone(), formula.clone()));
        }
        let (template, head) = template(formula, &self.program.members, self.program.heads)?;
        match self.program.members.get(name) {
            Some((family, own)) => {
                head.is_none_or(|h| h == *own).then(|| (family.clone(), template))
            }
            None => head.is_none().then(|| (name.clone(), template)),
        }
    }
}

/// For `head(x, 1, 2)`: `x`, 1 and 2.
fn cut(formula: &Formula) -> Option<(&Formula, usize, usize)> {
    match formula.call_of("head")? {
        [x, Formula::Number(head), Formula::Number(count)] => {
            Some((x, *head as usize, *count as usize))
        }
        _ => None,
    }
}

/// The formula for any head, and the head that it was written for. None if it mixes heads.
fn template(
    formula: &Formula,
    members: &HashMap<Name, (Name, usize)>,
    count: usize,
) -> Option<(Formula, Option<usize>)> {
    let member = |formula: &Formula| match formula {
        Formula::Name(name) => members.get(name),
        _ => None,
    };
    let gathered = replaced(formula, &|part| match part.call_of("/") {
        Some([width, Formula::Number(n)])
            if *n == count as f64 && width.call_of("columns").is_some() =>
        {
            Some(call("/", [width.clone(), named(HEADS)]))
        }
        _ => {
            let blocks = part.call_of("join").filter(|blocks| blocks.len() == count)?;
            let (family, _) = member(&blocks[0])?;
            let is_in_place = |(head, block)| member(block) == Some(&(family.clone(), head));
            // The mark keeps a family apart from its first member, whose name it may still have.
            let all = [named(&format!("#{family}")), named(EACH_HEAD)];
            blocks.iter().enumerate().all(is_in_place).then(|| call("join", all))
        }
    });
    let mut heads: BTreeSet<usize> =
        calls(&gathered).into_iter().filter_map(cut).map(|c| c.1).collect();
    heads.extend(gathered.names().iter().filter_map(|name| Some(members.get(name)?.1)));
    let template = replaced(&gathered, &|part| {
        Some(call("head", [cut(part)?.0.clone(), named(HEAD), named(HEADS)]))
    });
    let template = template.substitute(&|name| {
        name.strip_prefix('#').or(members.get(name).map(|(family, _)| &**family)).map(named)
    });
    (heads.len() < 2).then(|| (template, heads.pop_first()))
}
