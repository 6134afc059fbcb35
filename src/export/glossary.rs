//! The notation of formulas, for a student who has nothing but the page.

use std::collections::HashSet;

use crate::sheet::Formula;

/// By the function's name. Code stands between backticks.
const MEANINGS: &[(&str, &str)] = &[
    ("@", "`a @ b` is the matrix product."),
    (".T", "`a.T` is `a` transposed."),
    ("[]", "`a[i]` is row i of `a`, and `a[-1]` is its last row."),
    (":", "`i:j` means from i up to j, without j. A missing end goes all the way."),
    ("*", "`a * b` multiplies cell by cell."),
    ("%", "`a % b` is the remainder of `a` divided by `b`."),
    ("==", "`a == b` is 1 where the two are equal, and 0 elsewhere."),
    ("rows", "`rows(a)` is the number of rows."),
    ("columns", "`columns(a)` is the number of columns."),
    ("cells", "`cells(a)` is the number of cells."),
    ("range", "`range(n)` is the column 0, 1, … n - 1."),
    ("zeros", "`zeros(m, n)` is m rows of n zeros."),
    ("onehot", "`onehot(i, n)` is a row of n zeros, but for a 1 in column i."),
    ("flip", "`flip(a)` has the rows of `a`, last first."),
    ("stack", "`stack(a, b)` puts the rows of `b` under those of `a`."),
    ("join", "`join(a, b)` puts the columns of `b` after those of `a`."),
    ("head", "`head(a, i, n)` cuts the columns into n equal blocks, and takes block i."),
    ("pad", "`pad(a)` puts a column of zeros on the left."),
    ("reshape", "`reshape(a, m, n)` writes the cells, in reading order, into m rows of n."),
    ("lookup", "`lookup(a, ids)` has, for each id, that row of `a`."),
    ("pick", "`pick(a, c)` takes from each row of `a` the columns that the same row of `c` names."),
    ("embed", "`embed(table, text)` has the table's row for each word of the text."),
    ("ids", "`ids(table, text)` is the number of each word's row in the table."),
    ("ln", "`ln` is the natural logarithm."),
    ("relu", "`relu(a)` turns each negative cell into 0."),
    ("clip", "`clip(a, low, high)` brings each cell into that range."),
    ("rowsum", "`rowsum(a)` adds up each row."),
    ("rowmean", "`rowmean(a)` is the mean of each row."),
    ("rowmax", "`rowmax(a)` is the largest cell of each row."),
    ("sum", "`sum(a)` adds up all the cells."),
    ("mean", "`mean(a)` is the mean of all the cells."),
    ("argmax", "`argmax(a)` is the column of each row's largest cell."),
    (
        "distances",
        "`distances(a, b)` has a row for each row of `a` and a column for each row of `b`: the \
         position of the first minus that of the second, when the two end at the same place.",
    ),
    (
        "sinusoids",
        "`sinusoids(p, d, base, layout)` has d columns for each p: the sine and the cosine of \
         p / base^(2i/d), in radians, for i = 0, 1, … The column headings give the wave and its i.",
    ),
    (
        "rotate",
        "`rotate(a, w)` turns each pair of columns (x, y) of `a` into (x cos - y sin, \
         x sin + y cos), where (sin, cos) is the same pair of `w`. An odd last column stays.",
    ),
    (
        "shift",
        "`shift(a)` pads `a` with a column of zeros on the left, reshapes it with its numbers of \
         rows and columns swapped, drops the first row, and reshapes it back.",
    ),
    (
        "mask",
        "`mask(a)` puts -∞ where a key comes after its query. The last row is the last word's, \
         and sees every key.",
    ),
    ("softmax", "`softmax(a)` takes exp of each cell, and divides by the sum of these in its row."),
    (
        "safe_exp",
        "`safe_exp(a)` is exp of each cell, and 0 for -∞. Only if a row's largest cell lies beyond \
         ±700 is it first subtracted from the row.",
    ),
    (
        "norm",
        "`norm(a, gain, bias)` takes each row minus its mean, divides by √(variance + 0.00001), \
         multiplies by the gain and adds the bias. The variance is the mean of the squares.",
    ),
];

/// Explains each piece of notation once, where it first appears.
#[derive(Default)]
pub struct Glossary {
    explained: HashSet<&'static str>,
}

impl Glossary {
    /// A sentence for each function in `formula` that has had none yet.
    pub fn explain(&mut self, formula: &Formula) -> Vec<&'static str> {
        let Formula::Call(function, arguments) = formula else { return Vec::new() };
        let meaning = MEANINGS.iter().find(|(name, _)| *name == function.name);
        let own = meaning.filter(|(name, _)| self.explained.insert(name)).map(|&(_, words)| words);
        own.into_iter()
            .chain(arguments.iter().flat_map(|argument| self.explain(argument)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::functions;

    #[test]
    fn every_entry_names_a_function_and_is_given_once() {
        assert!(MEANINGS.iter().all(|(name, _)| functions::find(name).is_some()));
        let (mut glossary, formula) = (Glossary::default(), "q @ K.T".parse().unwrap());
        assert_eq!(glossary.explain(&formula).len(), 2);
        assert!(glossary.explain(&formula).is_empty());
    }
}
