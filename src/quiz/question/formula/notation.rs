//! Reads a formula as students write it: `B = qRpᵀ`, `Q·K^T / √d`, `X W_q`.

use crate::input::quoted;
use crate::sheet::functions::{self, Notation};
use crate::sheet::{Formula, Name, Sheet};

/// In characters.
const LONGEST: usize = 200;

/// Other ways to write a sign. A longer one comes before any that it starts with.
const SPELLINGS: &[(&[&str], &str)] = &[
    (&["^{T}", "^\\top", "^T", "^t", "^⊤", "ᵀ", "⊤", "'", "’", "′", ".t()", ".T()"], ".T "),
    (&["·", "⋅", "∙", "•", "×", "\\cdot", " x "], " @ "),
    (&["−", "–"], "-"),
    (&["÷"], "/"),
    (&["⊙", "∘"], "*"),
    (&["\\sqrt"], "√"),
    (&["**"], "^"),
    (&["np.", "torch.", "`"], ""),
    (&["d_k", "dₖ"], "d"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// `*` is cell by cell and `sum` adds all, as in NumPy.
    Strict,
    /// `*` is the matrix product and `sum` adds each row, as on a blackboard.
    Loose,
}

/// The formula that `typed` gives for `name`, over the names of `sheet`.
pub fn read(typed: &str, name: &Name, sheet: &Sheet, reading: Reading) -> Result<Formula, String> {
    if typed.chars().count() > LONGEST {
        return Err(format!("a formula may have {LONGEST} characters"));
    }
    let mut text = match typed.split_once('=').map(|(left, right)| (left.trim(), right)) {
        None => typed.to_owned(),
        Some(("", right)) => right.to_owned(),
        Some((left, right))
            if left.eq_ignore_ascii_case(name) || sheet.resolve(left).as_ref() == Ok(name) =>
        {
            right.to_owned()
        }
        Some(_) => return Err(format!("only {} may stand before the =", sheet.shown(name))),
    };
    // The prime of a name such as R′ is no transpose, if the answer could mention that name.
    let sources = sheet.sources([name]);
    for entry in sheet.entries().filter(|e| e.shown().contains('′') && sources.contains(e.name()))
    {
        for spelling in [entry.shown(), &entry.shown().replace('′', "'")] {
            text = text.replace(spelling, &format!(" {} ", entry.name()));
        }
    }
    for (spellings, sign) in SPELLINGS {
        for spelling in *spellings {
            text = text.replace(spelling, sign);
        }
    }
    let code = with_products(&tokens(&text, sheet)?);
    let formula =
        code.parse().map_err(|error| format!("cannot read {}: {error}", quoted(typed.trim())))?;
    Ok(settled(formula, sheet, reading))
}

#[derive(Clone)]
enum Token {
    /// A name or a number.
    Operand(String),
    /// With its opening bracket still to come.
    Function(&'static str),
    Sign(String),
}

fn tokens(mut text: &str, sheet: &Sheet) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_number = |next: char| next.is_ascii_digit() || next == '.';
        let is_word = |next: char| next.is_alphanumeric() || "_.".contains(next);
        let run =
            |is_part: &dyn Fn(char) -> bool| text.find(|next| !is_part(next)).unwrap_or(text.len());
        let mut length = first.len_utf8();
        if is_word(first)
            && !text.trim_start_matches('.').starts_with(|next: char| next.is_ascii_digit())
        {
            length = run(&is_word);
            let is_call = text[length..].trim_start().starts_with(['(', '{']);
            tokens.extend(word(&text[..length], is_call, sheet)?);
        } else if is_number(first) {
            length = run(&is_number);
            tokens.push(Token::Operand(text[..length].to_owned()));
        } else if first == '√' {
            tokens.push(Token::Function("sqrt"));
        } else if !first.is_whitespace() {
            tokens.push(Token::Sign(first.to_string().replace('{', "(").replace('}', ")")));
        }
        text = &text[length..];
    }
    Ok(tokens)
}

/// A run of letters: a function, a name, or several names written together as in `XWq`.
fn word(word: &str, is_call: bool, sheet: &Sheet) -> Result<Vec<Token>, String> {
    let lower = word.to_lowercase();
    let function = functions::find(if lower == "log" { "ln" } else { &lower });
    if let Some(function) = function.filter(|function| function.notation == Notation::Call)
        && (is_call || sheet.entry(word).is_none())
    {
        return Ok(vec![Token::Function(function.name)]);
    }
    let joined = word.replace('_', "");
    let ways =
        if sheet.entry(word).is_some() { splits(word, sheet) } else { splits(&joined, sheet) };
    match (&ways[..], sheet.resolve(&joined)) {
        ([only], _) => Ok(only.clone()),
        ([_, _, ..], _) => Err(format!("{word} can be read in two ways; put @ between the names")),
        ([], Ok(name)) => Ok(vec![Token::Operand(name.to_string())]),
        ([], _) if word == "e" => Ok(vec![Token::Operand("exp(1)".to_owned())]),
        ([], Err(_)) if is_call => Err(format!("no function is named {word}")),
        ([], Err(_)) => Err(format!("the lesson has no value named {word}")),
    }
}

/// The ways to cut `word` into the fewest names and transposes. Two are enough to show a doubt.
fn splits(word: &str, sheet: &Sheet) -> Vec<Vec<Token>> {
    // The ways for each tail of the word, by where it starts.
    let mut ways: Vec<Vec<Vec<Token>>> = vec![Vec::new(); word.len() + 1];
    ways[word.len()].push(Vec::new());
    for (start, _) in word.char_indices().rev() {
        let mut found: Vec<Vec<Token>> = Vec::new();
        for end in (start + 1..=word.len()).filter(|&end| word.is_char_boundary(end)) {
            let piece = &word[start..end];
            let value =
                sheet.entry(piece).or_else(|| sheet.entries().find(|entry| entry.shown() == piece));
            let token = match (value, piece) {
                (Some(value), _) => Token::Operand(value.name().to_string()),
                (_, ".T" | ".t") => Token::Sign(".T".to_owned()),
                (_, "T") if start > 0 => Token::Sign(".T".to_owned()),
                (_, ".") if start > 0 && end < word.len() => Token::Sign("@".to_owned()),
                _ => continue,
            };
            found
                .extend(ways[end].iter().map(|tail| [std::slice::from_ref(&token), tail].concat()));
        }
        let fewest = found.iter().map(Vec::len).min();
        found.retain(|way| Some(way.len()) == fewest);
        found.truncate(2);
        ways[start] = found;
    }
    ways.swap_remove(0)
}

/// The tokens as code, with `@` between neighbours and brackets after a bare function.
fn with_products(tokens: &[Token]) -> String {
    let mut code = String::new();
    let (mut follows_operand, mut open_functions) = (false, 0);
    for (place, token) in tokens.iter().enumerate() {
        let is_bracket = |token: &Token| matches!(token, Token::Sign(sign) if sign == "(");
        if follows_operand && (is_bracket(token) || !matches!(token, Token::Sign(_))) {
            code.push_str(" @ ");
        }
        follows_operand = match token {
            Token::Operand(operand) => {
                code.push_str(operand);
                code.push_str(&")".repeat(std::mem::take(&mut open_functions)));
                true
            }
            Token::Function(name) => {
                code.push_str(name);
                if !tokens.get(place + 1).is_some_and(is_bracket) {
                    code.push('(');
                    open_functions += 1;
                }
                false
            }
            Token::Sign(sign) => {
                code.push_str(sign);
                [")", "]", ".T"].contains(&sign.as_str())
            }
        };
    }
    code
}

/// `formula` with each product made the kind that its operands and `reading` call for.
fn settled(formula: Formula, sheet: &Sheet, reading: Reading) -> Formula {
    let Formula::Call(function, arguments) = formula else { return formula };
    let arguments: Vec<Formula> =
        arguments.into_iter().map(|a| settled(a, sheet, reading)).collect();
    let is_number = |argument: &Formula| {
        sheet.evaluate(argument).is_ok_and(|value| value.matrix().is_some_and(|m| m.is_scalar()))
    };
    let name = match (function.name, reading) {
        ("@" | "*", _) if arguments.iter().any(is_number) => "*",
        ("*", Reading::Loose) => "@",
        ("sum", Reading::Loose) => "rowsum",
        (name, _) => name,
    };
    Formula::Call(functions::find(name).unwrap_or(function), arguments)
}
