//! What a value's numbers come from. A sheet's own list of sources is longer: it also has what only
//! lends a shape, a label or a word's row.

use std::collections::BTreeSet;

use crate::sheet::{Formula, Name, Sheet};

/// The values whose numbers go into `name` at any remove, back to the inputs and no further.
pub fn behind(sheet: &Sheet, name: &Name) -> BTreeSet<Name> {
    let mut sources = BTreeSet::new();
    for entry in sheet.entries().rev().filter(|entry| !entry.is_input()) {
        if let Some(formula) = entry.formula()
            && (entry.name() == name || sources.contains(entry.name()))
        {
            add_operands(formula, &mut sources);
        }
    }
    sources
}

fn add_operands(formula: &Formula, sources: &mut BTreeSet<Name>) {
    match formula {
        Formula::Name(name) => _ = sources.insert(name.clone()),
        Formula::Call(function, arguments) if function.reads_numbers && !function.embeds_words => {
            arguments.iter().for_each(|argument| add_operands(argument, sources));
        }
        _ => {}
    }
}
