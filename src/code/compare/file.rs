//! Sorting a file's arrays by what the lesson makes of their names.

use super::outline::Outline;
use crate::input::arrays::{Saved, Tensor};
use crate::input::{self, quoted};
use crate::sheet::{Error, Name};
use crate::spelling;

pub const HEAD_COUNT: &str = "heads";
pub const MASK: &str = "mask";

pub struct Array {
    /// The file's name for it.
    pub typed: String,
    pub name: Name,
    /// For `P2`, head 1 of `P`.
    pub head: Option<usize>,
    pub tensor: Tensor,
}

#[derive(Default)]
pub struct File {
    /// Inputs, biases, and whatever `--set` pins.
    pub inputs: Vec<Array>,
    pub words: Vec<(Name, String)>,
    /// In the order of computation.
    pub results: Vec<Array>,
    pub mask: Option<Array>,
    pub heads: Option<usize>,
    pub unknown: Vec<String>,
}

/// `bq` for `Wq`.
pub fn bias_of(weights: &str) -> Name {
    format!("b{}", weights.strip_prefix('W').unwrap_or(weights)).into()
}

impl File {
    pub fn new(
        outline: &Outline,
        saved: Vec<(String, input::Result<Saved>)>,
    ) -> Result<Self, Error> {
        let all_typed: Vec<String> = saved.iter().map(|(typed, _)| typed.clone()).collect();
        let mut file = Self::default();
        for (typed, saved) in saved {
            let is_number = matches!(&saved, Ok(Saved::Tensor(tensor)) if tensor.cells.len() == 1);
            let is_count =
                typed == HEAD_COUNT && is_number && !outline.program.inputs.contains(HEAD_COUNT);
            let found = resolve(outline, &typed, &all_typed);
            let Some((name, head)) = found.or(is_count.then(|| (HEAD_COUNT.into(), None))) else {
                file.unknown.push(typed);
                continue;
            };
            match saved.map_err(|error| Error::new(error.to_string()))? {
                Saved::Tensor(tensor) if is_count => file.heads = Some(count(tensor.cells[0])?),
                Saved::Tensor(tensor) if &*name == MASK && !outline.program.has(MASK) => {
                    file.mask = Some(Array { typed, name, head, tensor });
                }
                Saved::Tensor(tensor)
                    if outline.program.has(&name) && !outline.program.inputs.contains(&name) =>
                {
                    file.results.push(Array { typed, name, head, tensor });
                }
                Saved::Tensor(tensor) if tensor.cells.iter().any(|cell| !cell.is_finite()) => {
                    let message = "this input holds NaN or an infinity; inputs must be finite";
                    return Err(Error::new(message).in_value(&name));
                }
                saved if outline.program.inputs.contains(&name) => file.pin(&name, typed, saved),
                saved @ Saved::Tensor(_) => file.pin(&name, typed, saved),
                Saved::Word(_) => {
                    return Err(Error::new("expected numbers, not a word").in_value(&name));
                }
            }
        }
        let place =
            |array: &Array| (outline.order.iter().position(|name| *name == array.name), array.head);
        file.results.sort_by_key(place);
        file.inputs.sort_by_key(|array| (place(array).0.unwrap_or(usize::MAX), array.name.clone()));
        let mut all: Vec<&Array> = file.inputs.iter().chain(&file.results).collect();
        all.sort_by_key(|array| (&array.name, array.head));
        match all
            .windows(2)
            .find(|pair| (&pair[0].name, pair[0].head) == (&pair[1].name, pair[1].head))
        {
            Some([one, other]) => Err(Error::new(format!(
                "{} and {} both stand for {}; keep one",
                quoted(&one.typed),
                quoted(&other.typed),
                one.name
            ))),
            _ => Ok(file),
        }
    }

    pub fn pin(&mut self, name: &Name, typed: String, saved: Saved) {
        match saved {
            Saved::Tensor(tensor) => {
                self.inputs.push(Array { typed, name: name.clone(), head: None, tensor })
            }
            Saved::Word(word) => self.words.push((name.clone(), word)),
        }
    }

    pub fn gives(&self, name: &str) -> bool {
        self.inputs.iter().any(|array| &*array.name == name) || self.word(name).is_some()
    }

    pub fn word(&self, name: &str) -> Option<&str> {
        self.words.iter().rfind(|(own, _)| &**own == name).map(|(_, word)| &**word)
    }
}

pub fn count(number: f64) -> Result<usize, Error> {
    match number.fract() == 0.0 && (1.0..=256.0).contains(&number) {
        true => Ok(number as usize),
        false => Err(Error::new(format!("heads is {number}; give a whole number from 1 to 256"))),
    }
}

/// The value that a file's name stands for, and the head if it names one.
fn resolve(outline: &Outline, typed: &str, all_typed: &[String]) -> Option<(Name, Option<usize>)> {
    let program = &outline.program;
    let mut main: Vec<Name> =
        outline.products.iter().map(|(_, weights)| bias_of(weights)).collect();
    main.extend(outline.attention.as_ref().map(|_| MASK.into()));
    main.extend(program.members.keys().cloned());
    main.extend(outline.results.iter().flat_map(|result| program.sources(result)));
    main.retain(|name| !program.inputs.contains(name) || program.has(name));
    main.sort();
    main.dedup();
    // Beside an `X`, an `x` is something else. A side demonstration's `q` yields to `Q`.
    let is_free = |name: &&str| *name == typed || !all_typed.iter().any(|other| other == name);
    let among = |names: &[Name]| {
        spelling::resolve(typed, names.iter().map(|name| &**name)).filter(is_free).map(Name::from)
    };
    if let Some(name) = among(&main).or_else(|| among(&outline.order)) {
        let member = program.members.get(&name);
        return Some(member.map_or((name, None), |(family, head)| (family.clone(), Some(*head))));
    }
    // Where the lesson has `P1` and `P2`, `P3` is a third head.
    let stem = typed.trim_end_matches(|c: char| c.is_ascii_digit());
    let head = typed[stem.len()..].parse::<usize>().ok()?.checked_sub(1)?;
    let (family, _) = program.members.get(&*format!("{stem}1")).filter(|(_, head)| *head == 0)?;
    Some((family.clone(), Some(head)))
}
