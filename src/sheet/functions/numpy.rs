//! How a function is written in an exported script.

/// A function's form in NumPy, named after what it gives.
///
/// In a template, `{x}` is the argument for the parameter `x`: as it comes in a cell-by-cell form,
/// and as a matrix in the others. `{x:count}` is an `int`, `{x:any}` is as it comes, `{x:test}` may
/// hold booleans, and `{x:all}` lists every argument. A template may begin with a call of one of the
/// functions in `assets/helpers.py`.
#[derive(Clone, Copy, Debug)]
pub enum Numpy {
    /// A matrix if any argument is one, and otherwise a number.
    Cellwise(&'static str),
    /// Cell by cell, and an `int` of `int`s.
    Exact(&'static str),
    /// Cell by cell, with booleans as its result.
    Test(&'static str),
    Matrix(&'static str),
    Number(&'static str),
    Count(&'static str),
    /// Indexing and its ranges.
    Index,
    /// Its value goes into the script, since it comes from labels or is a fixed table.
    WrittenOut,
}

impl Numpy {
    pub fn template(self) -> Option<&'static str> {
        match self {
            Self::Cellwise(template)
            | Self::Exact(template)
            | Self::Test(template)
            | Self::Matrix(template)
            | Self::Number(template)
            | Self::Count(template) => Some(template),
            Self::Index | Self::WrittenOut => None,
        }
    }
}
