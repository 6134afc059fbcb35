//! Other honest methods than the lesson's own, as other formulas for a sheet's values.

use crate::sheet::{Entry, Formula, Name, Sheet};

pub type Method = Vec<(Name, Formula)>;

/// Each method that the sheet has a place for, and both together.
pub fn methods(sheet: &Sheet, digits: usize) -> Vec<Method> {
    let open = || sheet.entries().filter(|entry| entry.pin.whole.is_none() && !entry.is_input());
    let rewritten = |rewrite: &dyn Fn(&Formula) -> Option<Formula>| -> Method {
        open()
            .filter_map(|entry| Some((entry.name().clone(), rewrite(entry.formula()?)?)))
            .collect()
    };
    let lowered = rewritten(&|formula| {
        Some(filled("exp(x - rowmax(x))", &[("x", &formula.call_of("safe_exp")?[0])]))
    });
    let early = rewritten(&|formula| {
        Some(scaled_early(sheet, formula, digits)).filter(|new| new != formula)
    });
    let mut methods = vec![lowered, early];
    methods.retain(|method| !method.is_empty());
    if methods.len() == 2 {
        methods.push(methods.concat());
    }
    methods
}

fn filled(template: &str, values: &[(&str, &Formula)]) -> Formula {
    let template: Formula = template.parse().expect("the templates here are valid formulas");
    template.substitute(&|name| Some(values.iter().find(|(own, _)| *own == name)?.1.clone()))
}

/// The formula with each `scores * scale` worked by scaling the queries, and writing those down.
fn scaled_early(sheet: &Sheet, formula: &Formula, digits: usize) -> Formula {
    let is_scale = |factor: &Formula| matches!(factor, Formula::Name(name) if &**name == "scale");
    if let Some([x, y]) = formula.call_of("*")
        && let Some(scores) = [(x, y), (y, x)].iter().find(|(_, y)| is_scale(y)).map(|(x, _)| x)
        && let Some(early) = with_scaled_queries(sheet, scores, digits, 6)
    {
        return early;
    }
    match formula {
        Formula::Call(function, arguments) => Formula::Call(
            function,
            arguments.iter().map(|a| scaled_early(sheet, a, digits)).collect(),
        ),
        _ => formula.clone(),
    }
}

fn with_scaled_queries(
    sheet: &Sheet,
    scores: &Formula,
    digits: usize,
    depth: usize,
) -> Option<Formula> {
    let inner = |formula| with_scaled_queries(sheet, formula, digits, depth.checked_sub(1)?);
    let decimals = Formula::Number(digits as f64);
    let early = match scores {
        Formula::Name(name) => {
            let entry = sheet.entry(name).filter(|entry| !entry.is_pinned() && !entry.is_input());
            return Some(filled(
                "round(x, n)",
                &[("x", &inner(entry.and_then(Entry::formula)?)?), ("n", &decimals)],
            ));
        }
        Formula::Call(function, arguments) => match (function.name, &arguments[..]) {
            ("@", [q, k]) => {
                filled("round(q * scale, n) @ k", &[("q", q), ("k", k), ("n", &decimals)])
            }
            ("+", [x, y]) => Formula::Call(function, vec![inner(x)?, inner(y)?]),
            ("shift" | "pick", [x, rest @ ..]) => {
                Formula::Call(function, [&[inner(x)?], rest].concat())
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(early)
}
