//! One operation mistaken for another, left out, or done twice.

use std::f64::consts::{E, PI};

use super::misstep::{COMMON, PLAUSIBLE, RARE, UNUSUAL};
use super::misstep::{Misstep, Subject, call, habit, lapse, negated, pair};
use crate::figure;
use crate::sheet::Operator::{Add, Divide, Max, Min, Multiply, Power, Subtract};
use crate::sheet::Work::{self, Number};

pub fn operations(work: &Work) -> Vec<Misstep> {
    let Work::Apply(operator, operands) = work else { return Vec::new() };
    match (operator, &operands[..]) {
        (Multiply, [x, y]) => product(x, y),
        (Divide, [x, y]) => quotient(x, y),
        (Subtract, [x, y]) => difference(x, y),
        (Power, [x, y]) => power(x, y),
        (Max, [Number(0.0), x] | [x, Number(0.0)]) => cut_at_zero(x),
        (Max, _) => {
            let smallest = Work::Apply(Min, operands.clone());
            vec![other(UNUSUAL, "The smallest was taken in place of the largest.", smallest)]
        }
        (_, [x]) => operator.function_name().map_or(Vec::new(), |name| function(name, work, x)),
        _ => Vec::new(),
    }
}

fn other(weight: f64, words: &'static str, work: Work) -> Misstep {
    habit("wrong-operation", weight, words, work)
}

fn left_out(weight: f64, words: &'static str, work: &Work) -> Misstep {
    habit("step-missing", weight, words, work.clone())
}

fn twice(words: &'static str, work: Work) -> Misstep {
    habit("step-twice", UNUSUAL, words, work)
}

fn product(x: &Work, y: &Work) -> Vec<Misstep> {
    let (whole, words) = (pair(x, Multiply, y), "{} and {} were added, not multiplied.");
    let mut found = vec![other(PLAUSIBLE, words, pair(x, Add, y)).about(x).about(y)];
    for (kept, factor, weight) in [(x, y, PLAUSIBLE), (y, x, UNUSUAL)] {
        let (divided, raised) = (pair(kept, Divide, factor), pair(kept, Power, factor));
        let missteps = [
            left_out(PLAUSIBLE, "The multiplication by {} was left out.", kept),
            other(weight / 2.0, "It was divided by {}, not multiplied.", divided),
            other(UNUSUAL, "{} was used as a power, not as a factor.", raised),
            twice("It was multiplied by {} twice.", pair(&whole, Multiply, factor)),
        ];
        found.extend(missteps.map(|misstep| misstep.about(factor)));
    }
    let mut misjudged = |weight, words, work: Work| {
        found.push(habit("product-rule", weight, words, work).about(&whole));
    };
    match (x.value(), y.value()) {
        (0.0, 0.0) => {}
        (0.0, _) => misjudged(PLAUSIBLE, "In {}, 0 times a number gave that number.", y.clone()),
        (_, 0.0) => misjudged(PLAUSIBLE, "In {}, a number times 0 gave that number.", x.clone()),
        (..0.0, ..0.0) => {
            misjudged(COMMON, "In {}, minus times minus gave minus.", negated(&whole));
        }
        _ => {}
    }
    found
}

fn quotient(x: &Work, y: &Work) -> Vec<Misstep> {
    let (root, square) = (call("sqrt", y), pair(y, Power, &Number(2.0)));
    let missteps = [
        left_out(COMMON, "The division by {} was left out.", x),
        other(PLAUSIBLE, "The division was upside down, with {} on top.", pair(y, Divide, x)),
        other(PLAUSIBLE, "It was multiplied by {}, not divided.", pair(x, Multiply, y)),
        other(RARE, "{} was subtracted, not divided by.", pair(x, Subtract, y)),
        other(UNUSUAL, "It was divided by the root of {}.", pair(x, Divide, &root)),
        twice("It was divided by {} twice, or by its square.", pair(x, Divide, &square)),
    ];
    missteps.map(|misstep| misstep.about(y)).into()
}

fn difference(x: &Work, y: &Work) -> Vec<Misstep> {
    let again = pair(&pair(x, Subtract, y), Subtract, y);
    let missteps = [
        other(PLAUSIBLE, "The subtraction was turned round, with {} first.", pair(y, Subtract, x)),
        left_out(PLAUSIBLE, "{} was not subtracted.", x),
        left_out(UNUSUAL, "Only {} was worked out, and not what it is taken from.", y),
        left_out(UNUSUAL, "Only minus {} was kept, and not what it is taken from.", &negated(y)),
        other(RARE, "It was divided by {}, where that is subtracted.", pair(x, Divide, y)),
        other(RARE, "It was multiplied by {}, where that is subtracted.", pair(x, Multiply, y)),
        twice("{} was subtracted twice.", again),
    ];
    missteps.map(|misstep| misstep.about(y)).into()
}

fn power(x: &Work, y: &Work) -> Vec<Misstep> {
    let size = call("abs", x);
    let mut found = vec![
        other(PLAUSIBLE, "{} was multiplied by its exponent.", pair(x, Multiply, y)),
        left_out(PLAUSIBLE, "{} was not raised to its power.", x),
        other(RARE, "{} and its exponent changed places.", pair(y, Power, x)),
    ];
    // A root of a round number is taken in the head, by counting zeros.
    if matches!(x.value(), 100.0..) && figure::is_whole(x.value().log10()) && y.value() == 0.5 {
        for factor in [0.1, 10.0] {
            let root = Number(x.value().sqrt() * factor);
            found.push(lapse(
                "point-moved",
                COMMON,
                "The zeros in the root of {} were miscounted.",
                root,
            ));
        }
    }
    if y.value() == 2.0 {
        found.push(other(PLAUSIBLE, "The size of {} was taken, not its square.", size.clone()));
        if x.value() < 0.0 {
            let words = "The square of {} stayed negative, as it does when typed without brackets.";
            found.push(habit("product-rule", COMMON, words, negated(&pair(&size, Power, y))));
        }
    }
    found.into_iter().map(|misstep| misstep.about(x)).collect()
}

fn cut_at_zero(x: &Work) -> Vec<Misstep> {
    let (low, step) = (pair(&Number(0.0), Min, x), Number(f64::from(x.value() > 0.0)));
    let missteps = [
        left_out(PLAUSIBLE, "{} is negative, and was not turned into 0.", x),
        other(COMMON, "The minus of {} was dropped, where a negative gives 0.", call("abs", x)),
        other(PLAUSIBLE, "The smaller of 0 and {} was taken, not the larger.", low),
        other(UNUSUAL, "{} was turned into 1, where a positive number stays.", step),
        other(UNUSUAL, "{} was cut off at 1 as well as at 0.", pair(&Number(1.0), Min, x)),
    ];
    missteps.map(|misstep| misstep.about(x)).into()
}

/// `whole` is the function called `name`, applied to `x`.
fn function(name: &'static str, whole: &Work, x: &Work) -> Vec<Misstep> {
    let raised = |base: f64| pair(&Number(base), Power, x);
    let e_to = |decimals| Number(figure::round(E, decimals));
    let in_base = |base: f64| pair(whole, Divide, &call("ln", &Number(base)));
    let squared = pair(x, Power, &Number(2.0));
    let near = match name {
        "exp" => vec![
            (PLAUSIBLE, "10 to the power", raised(10.0)),
            (PLAUSIBLE, "2 to the power", raised(2.0)),
            (PLAUSIBLE, "e times the number", pair(&Number(E), Multiply, x)),
            (PLAUSIBLE, "2.718 times the number", pair(&e_to(3), Multiply, x)),
            (UNUSUAL, "2.72 times the number", pair(&e_to(2), Multiply, x)),
            (UNUSUAL, "the number to the power e", pair(x, Power, &Number(E))),
            (UNUSUAL, "exp of minus the number", call("exp", &negated(x))),
            (UNUSUAL, "exp of the number without its minus", call("exp", &call("abs", x))),
            (UNUSUAL, "ln", call("ln", x)),
            (UNUSUAL, "the square", squared),
            (RARE, "1 plus the number", pair(&Number(1.0), Add, x)),
            (UNUSUAL, "2.7 to the power", raised(2.7)),
            (UNUSUAL, "2.72 to the power", raised(2.72)),
            (UNUSUAL, "2.718 to the power", pair(&e_to(3), Power, x)),
            (RARE, "3 to the power", raised(3.0)),
        ],
        "ln" => vec![
            (UNUSUAL, "log to base 10", in_base(10.0)),
            (UNUSUAL, "log to base 2", in_base(2.0)),
            (UNUSUAL, "exp", call("exp", x)),
            (UNUSUAL, "the number less 1", pair(x, Subtract, &Number(1.0))),
            (UNUSUAL, "ln of 1 minus the number", call("ln", &pair(&Number(1.0), Subtract, x))),
            (RARE, "ln of the percentage", call("ln", &pair(&Number(100.0), Multiply, x))),
        ],
        "√" => {
            vec![(UNUSUAL, "half", pair(x, Divide, &Number(2.0))), (UNUSUAL, "the square", squared)]
        }
        "sin" | "cos" => {
            let of = |factor: f64| call(name, &pair(x, Multiply, &Number(factor)));
            vec![
                (UNUSUAL, "the other wave", call(if name == "sin" { "cos" } else { "sin" }, x)),
                (RARE, "tan", pair(&call("sin", x), Divide, &call("cos", x))),
                (UNUSUAL, "an angle turned into degrees", of(180.0 / PI)),
                (RARE, "an angle in grads", of(PI / 200.0)),
                (RARE, "an angle times π", of(PI)),
                (RARE, "an angle times 2π", of(2.0 * PI)),
            ]
        }
        _ => Vec::new(),
    };
    let mut found =
        vec![left_out(PLAUSIBLE, "The {} was left out.", x).naming(Subject::Words(name))];
    if let Work::Apply(operator, _) = whole {
        let again = Work::apply(*operator, [whole.clone()]);
        found.push(twice("The {} was taken twice.", again).naming(Subject::Words(name)));
    }
    if name == "exp" && x.value() <= 0.0 {
        let (words, work) = match x.value() {
            0.0 => ("exp(0) was taken as 0, where it is 1.", Number(0.0)),
            _ => ("The minus was moved out in front of exp.", negated(&call("exp", &negated(x)))),
        };
        found.push(other(PLAUSIBLE, words, work));
    }
    for (weight, used, work) in near {
        let misstep = other(weight, "In place of {}, {} was used.", work);
        found.push(misstep.naming(Subject::Words(name)).naming(Subject::Words(used)));
    }
    found
}
