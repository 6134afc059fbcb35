//! "How many parameters?" and "How many multiplications?", for sizes that all differ.

use super::shape::resized;
use super::{Help, Question, listed, named, number, sources, words};
use crate::lesson::{About, Role};
use crate::random::Random;
use crate::sheet::{Name, Sheet};

/// With more learned values than this, a count is a chore.
const MOST_LEARNED: usize = 5;

pub fn question(blank: Question, name: &Name, random: &mut Random) -> Option<Question> {
    let sheet = resized(&blank.exercise().lesson, name, random);
    match random.below(2) {
        0 => parameters(blank, &sheet, name),
        _ => multiplications(blank, &sheet, name),
    }
}

fn parameters(blank: Question, sheet: &Sheet, name: &Name) -> Option<Question> {
    let lesson = &blank.exercise().lesson;
    lesson.about(name).filter(|about| about.role == Role::Result)?;
    let behind = sources::behind(sheet, name);
    let is_used = |about: &&About| about.role == Role::Input && behind.contains(&about.name);
    let inputs = lesson.values.iter().filter(is_used);

    let mut sizes: Vec<String> = Vec::new();
    let (mut learned, mut products, mut shapes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut total, mut sides, mut data) = (0, 0, 0);
    for about in inputs {
        let Ok(matrix) = sheet.matrix(&about.name) else { continue };
        if matrix.is_scalar() && !about.is_learned {
            continue;
        }
        let ([down, across], (rows, columns)) = (about.shape.as_ref()?, matrix.cells.dim());
        for (size, length) in [(down, rows), (across, columns)] {
            let fact = format!("{size} = {length}");
            if size.parse::<usize>().is_err() && !sizes.contains(&fact) {
                sizes.push(fact);
            }
        }
        if about.is_learned {
            learned.push(&about.name);
            products.push(format!("{rows}×{columns} in `{}`", about.name));
            shapes.push(format!("`{}` is {down} × {across}", about.name));
            total += rows * columns;
            sides += rows + columns;
        } else {
            data += rows * columns;
        }
    }
    if !(1..=MOST_LEARNED).contains(&learned.len()) {
        return None;
    }

    let which = format!("The learned values behind `{name}`: {}.", named(learned));
    let why = words(&format!("{}. None of them grows with the text.", listed(products)));
    let mistakes = vec![
        (
            (total + data) as f64,
            words("That counts the words' own rows too. They are data, and not learned here."),
        ),
        (sides as f64, words("A matrix holds rows × columns numbers, not rows + columns.")),
    ];
    let mut hints = vec![words(&which), words(&format!("{}.", listed(shapes)))];
    let mut givens = vec![words(&format!("Sizes: {}.", sizes.join(", ")))];
    if blank.help != Help::None {
        givens.push(hints.remove(0));
    }
    let ask = format!(
        "How many learned numbers (parameters) does `{name}` depend on, leaving out the words' embeddings?"
    );
    let answer = number::answer(total as f64, why, mistakes, hints, 0);
    Some(Question { ask: words(&ask), givens, answer, ..blank.clone() })
}

fn multiplications(blank: Question, sheet: &Sheet, name: &Name) -> Option<Question> {
    let [left, right] = sheet.entry(name)?.formula()?.call_of("@")? else { return None };
    let (rows, inner) = sheet.evaluate(left).ok()?.matrix()?.cells.dim();
    let columns = sheet.matrix(name).ok()?.columns();
    let mut sizes = Vec::new();
    for operand in [left, right] {
        let (operand, _) = operand.as_operand()?;
        sizes.push(format!("`{operand}` is {}", sheet.matrix(operand).ok()?.shape()));
    }
    sizes.dedup();

    let cells = rows * columns;
    let why = format!(
        "`{name}` has {rows}×{columns} cells, and each is a dot product of {inner} pairs: {rows}×{columns}×{inner}."
    );
    let mistakes = [
        (cells, "That is the number of cells. Each of them takes a whole dot product."),
        (inner, "That is the work for one cell."),
        (cells * (inner - 1), "That is the number of additions."),
        (cells * (2 * inner - 1), "That counts the additions too."),
        (
            cells * inner * inner,
            "That pairs every number of one matrix with every number of the other.",
        ),
    ];
    let mistakes = mistakes.map(|(count, why)| (count as f64, words(why))).into();
    let hints = vec![
        words(&format!("Count the cells of `{name}`, and then the products in one cell.")),
        words(&format!("`{name}` is {rows}×{columns}.")),
    ];
    let ask = format!(
        "{}If {}, how many multiplications does all of `{name}` take?",
        blank.opening(name)?,
        listed(sizes)
    );
    let answer = number::answer((cells * inner) as f64, words(&why), mistakes, hints, 0);
    Some(Question { ask: words(&ask), answer, ..blank })
}
