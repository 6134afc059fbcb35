//! A piece of Python, and what kind of value it has.
//!
//! In a sheet everything is a matrix of floats. A script has plain numbers, integers and booleans
//! too, so each is converted where, and only where, its use calls for another.

use crate::sheet::functions::{Function, Notation, Numpy};

/// How strongly a name or a call holds together. Operators bind as they do in formulas.
const ATOM: u8 = u8::MAX;
const NEGATION: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A Python `int`.
    Count,
    Number,
    /// An array with two axes.
    Matrix,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub kind: Kind,
    strength: u8,
    /// Whether it holds booleans, which NumPy does not add up as numbers.
    is_test: bool,
}

impl Expression {
    pub fn atom(text: String, kind: Kind) -> Self {
        Self { text, kind, strength: ATOM, is_test: false }
    }

    pub fn number(number: f64) -> Self {
        let (text, kind) = match number {
            f64::NEG_INFINITY => ("-np.inf".to_owned(), Kind::Number),
            _ if number.fract() == 0.0 && number.abs() < 1e9 => {
                ((number + 0.0).to_string(), Kind::Count)
            }
            _ => (format!("{number:?}"), Kind::Number),
        };
        Self { strength: if number < 0.0 { NEGATION } else { ATOM }, ..Self::atom(text, kind) }
    }

    /// `function`'s NumPy `form`, with `operands` in its slots.
    pub fn call(function: &Function, form: Numpy, operands: &[Self]) -> Self {
        let template = form.template().unwrap_or_default();
        // How strongly it holds together, and how strongly its first and its second operand must.
        let (strength, needed) = match function.notation {
            _ if template.starts_with("np.") => (ATOM, [ATOM; 2]),
            _ if template.starts_with("-np.") => (NEGATION, [ATOM; 2]),
            Notation::Between(own) => (own, [own, own + 1]),
            Notation::BetweenFromRight(own) => (own, [own + 1, own]),
            Notation::Before(_, own) => (own, [own; 2]),
            _ => (ATOM, [ATOM; 2]),
        };
        let is_cellwise = matches!(form, Numpy::Cellwise(_) | Numpy::Exact(_) | Numpy::Test(_));
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('{') {
            let (slot, after) = after.split_once('}').unwrap_or((after, ""));
            let (parameter, wish) = slot.split_once(':').unwrap_or((slot, ""));
            let place = function.parameters.iter().position(|&own| own == parameter).unwrap_or(0);
            let operand = operands[place].clone();
            let operand = match wish {
                "all" => {
                    let all: Vec<String> =
                        operands.iter().map(|o| o.clone().into_matrix().text).collect();
                    Self::atom(all.join(", "), Kind::Matrix)
                }
                "count" => operand.into_count(),
                "test" if operand.kind == Kind::Matrix => operand,
                "any" => operand.into_numbers(),
                _ if is_cellwise => operand.into_numbers(),
                _ => operand.into_matrix(),
            };
            let is_enclosed = (before.ends_with(['(', '[']) || before.ends_with(", "))
                && after.starts_with([')', ']', ',']);
            text += before;
            text += &operand.within(if is_enclosed { 0 } else { needed[place.min(1)] });
            rest = after;
        }
        let all_are =
            |kind| operands.iter().all(|operand| operand.kind == kind && !operand.is_test);
        let kind = match form {
            Numpy::Count(_) => Kind::Count,
            Numpy::Number(_) => Kind::Number,
            Numpy::Exact(_) if all_are(Kind::Count) => Kind::Count,
            _ if is_cellwise && operands.iter().all(|o| o.kind != Kind::Matrix) => Kind::Number,
            _ => Kind::Matrix,
        };
        Self { text: text + rest, kind, strength, is_test: matches!(form, Numpy::Test(_)) }
    }

    fn within(self, needed: u8) -> String {
        if self.strength < needed { format!("({})", self.text) } else { self.text }
    }

    /// Ready for a dot or an index to follow.
    pub fn bracketed(self) -> String {
        self.within(ATOM)
    }

    pub fn into_numbers(self) -> Self {
        match (self.is_test, self.kind) {
            (false, _) => self,
            (true, Kind::Matrix) => {
                Self::atom(format!("{}.astype(float)", self.bracketed()), Kind::Matrix)
            }
            (true, _) => Self::atom(format!("float({})", self.text), Kind::Number),
        }
    }

    pub fn into_matrix(self) -> Self {
        match self.kind {
            Kind::Matrix | Kind::Word => self.into_numbers(),
            _ => Self::atom(format!("np.array([[{}]], dtype=float)", self.text), Kind::Matrix),
        }
    }

    pub fn into_count(self) -> Self {
        let number = self.into_numbers();
        let text = match number.kind {
            Kind::Count | Kind::Word => return number,
            Kind::Number => number.text,
            Kind::Matrix => number.bracketed() + ".item()",
        };
        Self::atom(format!("round({text})"), Kind::Count)
    }
}
