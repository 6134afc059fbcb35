//! The answer field is a calculator: `0.49+0.09-1.91`, `exp(1)/sqrt(4)`, `2(3)`, `-inf`.

use std::f64::consts::{E, PI};

use super::error::quoted;
use super::{Error, Result, limits, number};

type Function = fn(f64) -> f64;

/// Angles are in radians, and `log` is the natural logarithm, as in NumPy and in every lesson.
/// A name comes before any shorter name that it starts with.
const FUNCTIONS: [(&str, Function); 11] = [
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log10", f64::log10),
    ("log2", f64::log2),
    ("log", f64::ln),
    ("sqrt", f64::sqrt),
    ("√", f64::sqrt),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("abs", f64::abs),
];
const CONSTANTS: [(&str, f64); 6] = [
    ("infinity", f64::INFINITY),
    ("inf", f64::INFINITY),
    ("∞", f64::INFINITY),
    ("pi", PI),
    ("π", PI),
    ("e", E),
];

/// The value of a typed answer: a finite number, or minus infinity for a masked cell.
pub fn evaluate(text: &str) -> Result<f64> {
    calculate(text)
        .map_err(|error| error.within(format_args!("cannot read {}", quoted(text.trim()))))
}

fn calculate(text: &str) -> Result<f64> {
    if text.len() > limits::ANSWER_BYTES {
        return Err(limits::too_many(limits::ANSWER_BYTES, "characters"));
    }
    let text = number::ascii(text).to_lowercase().replace("**", "^");
    let rest = text.trim().trim_start_matches(['=', '≈']);
    let mut calculator = Calculator { rest, depth: 0 };
    let value = calculator.sum()?;
    if !calculator.rest.trim().is_empty() {
        return Err(calculator.unexpected());
    }
    if value == f64::INFINITY {
        return Err(Error::new("only a masked cell is infinite, and that is -inf"));
    }
    Ok(value)
}

/// Recursive descent, one method for each level of precedence.
struct Calculator<'a> {
    rest: &'a str,
    depth: usize,
}

impl Calculator<'_> {
    fn sum(&mut self) -> Result<f64> {
        let mut value = self.product()?;
        while let Some(sign) = self.take("+-") {
            let term = self.product()?;
            value = checked(if sign == '+' { value + term } else { value - term }, [value, term])?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<f64> {
        let mut value = self.signed()?;
        let mut divided = false;
        loop {
            let operator = self.take("*×x·⋅∙/÷");
            if operator.is_none() {
                if !self.rest.starts_with(|c: char| "([√".contains(c) || c.is_alphabetic()) {
                    return Ok(value);
                } else if divided {
                    // Calculators disagree on whether 1/2(3) is 1.5 or 1/6.
                    return Err(Error::new(
                        "it is unclear what is divided by; add brackets or a *",
                    ));
                }
            }
            divided = matches!(operator, Some('/' | '÷'));
            let factor = self.signed()?;
            if divided && factor == 0.0 {
                return Err(Error::new("it divides by zero"));
            }
            value =
                checked(if divided { value / factor } else { value * factor }, [value, factor])?;
        }
    }

    /// A sign binds less tightly than a power: -2^2 is -4.
    fn signed(&mut self) -> Result<f64> {
        let sign = self.sign();
        let base = self.atom()?;
        let exponent = match self.take("^²³") {
            Some('²') => 2.0,
            Some('³') => 3.0,
            Some(_) => self.nested(Self::signed)?,
            None => return Ok(sign * base),
        };
        Ok(sign * checked(base.powf(exponent), [base, exponent])?)
    }

    fn sign(&mut self) -> f64 {
        std::iter::from_fn(|| self.take("+-")).map(|c| if c == '-' { -1.0 } else { 1.0 }).product()
    }

    fn atom(&mut self) -> Result<f64> {
        if let Some(open) = self.take("([") {
            let value = self.nested(Self::sum)?;
            return match self.take(if open == '(' { ")" } else { "]" }) {
                Some(_) => Ok(value),
                None if self.rest.is_empty() => Err(Error::new("a bracket is not closed")),
                None => Err(self.unexpected()),
            };
        }
        if let Some(function) = self.name(&FUNCTIONS) {
            return self.call(function);
        }
        match self.name(&CONSTANTS) {
            Some(constant) => Ok(constant),
            None => self.number(),
        }
    }

    fn call(&mut self, function: Function) -> Result<f64> {
        let bracketed = self.rest.trim_start().starts_with(['(', '[']);
        let argument = self.sign() * self.nested(Self::atom)?;
        if !bracketed && self.rest.starts_with(|c: char| "^²³".contains(c) || c.is_alphabetic()) {
            return Err(Error::new("it is unclear what the function applies to; add brackets"));
        }
        checked(function(argument), [argument, 0.0])
    }

    fn number(&mut self) -> Result<f64> {
        let numeric = |c: char| {
            c.is_ascii_digit() || c == '.' || c == ',' || number::vulgar_fraction(c).is_some()
        };
        let mut after = self.rest.trim_start_matches(numeric);
        if after.len() == self.rest.len() {
            return Err(self.unexpected());
        }
        if let Some(exponent) = after.strip_prefix('e') {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            if after.len() == digits.len() && !exponent.starts_with(['^', 'x']) {
                return Err(Error::new("the exponent after e is missing; write 5e-1, or 5*e"));
            } else if after.len() == digits.len() {
                after = &self.rest[self.rest.len() - exponent.len() - 1..];
            }
        }
        after = after.trim_start().strip_prefix('%').unwrap_or(after);
        let written = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        // No answer is in the thousands with a separator, so 1,234 has three decimals.
        number::scan(written).map(|number| number.value).ok_or_else(|| number::refusal(written))
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Result<f64>) -> Result<f64> {
        if self.depth == limits::NESTING {
            return Err(limits::too_deep());
        }
        self.depth += 1;
        let value = rule(self);
        self.depth -= 1;
        value
    }

    /// Skips white space, then takes the next character if it is one of `choices`.
    fn take(&mut self, choices: &str) -> Option<char> {
        self.rest = self.rest.trim_start();
        let next = self.rest.chars().next().filter(|&c| choices.contains(c))?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn name<T: Copy>(&mut self, names: &[(&str, T)]) -> Option<T> {
        let (rest, meaning) = names.iter().find_map(|&(name, meaning)| {
            let rest = self.rest.strip_prefix(name)?;
            // `log2` and `log10` need their bracket: log25 is the logarithm of 25.
            let cut_short = name.ends_with(char::is_numeric) && !rest.starts_with('(');
            (!cut_short).then_some((rest, meaning))
        })?;
        self.rest = rest;
        Some(meaning)
    }

    fn unexpected(&self) -> Error {
        Error::new(match self.rest.trim() {
            "" => "a number is missing; type one like -0.5, or arithmetic like 1/2 + 3".into(),
            rest => format!(
                "{} does not fit here; use numbers, + - * / ^, brackets, exp, ln, sqrt, sin and cos",
                quoted(rest)
            ),
        })
    }
}

/// Infinity may be carried along, as in exp(-inf), but may not arise from finite operands.
fn checked(result: f64, operands: [f64; 2]) -> Result<f64> {
    if result.is_nan() {
        Err(Error::new("it has no value, like the root or logarithm of a negative number"))
    } else if result.is_infinite() && operands.iter().all(|operand| operand.is_finite()) {
        Err(Error::new("it has no finite value; for a masked cell type -inf"))
    } else {
        Ok(result)
    }
}
