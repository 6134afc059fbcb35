//! Holds the source to the order of modules in `docs/architecture.md`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../docs/architecture.md");

/// Each module's row in the page's table, from the top.
fn rows() -> HashMap<&'static str, usize> {
    let section = PAGE.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let mut rows = HashMap::new();
    for (row, line) in section.lines().filter(|line| line.starts_with("| `")).enumerate() {
        let names = line.split('|').nth(1).unwrap().split(',');
        rows.extend(names.map(|name| (name.trim_matches([' ', '`']), row)));
    }
    rows
}

/// Each file of the library: its top module, its path, and its code without comment lines.
fn sources() -> Vec<(String, PathBuf, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut waiting, mut sources) = (vec![src.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let top = path.strip_prefix(&src).unwrap().iter().next().unwrap();
            let module = top.to_str().unwrap().trim_end_matches(".rs").to_owned();
            let text = fs::read_to_string(&path).unwrap();
            let code: Vec<&str> = text.lines().filter(|l| !l.trim().starts_with("//")).collect();
            sources.push((module, path, code.join("\n")));
        }
    }
    sources.retain(|(module, ..)| module != "lib" && module != "main");
    sources
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The modules that stand after `crate::`, alone or in braces.
fn modules_used(code: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for path in code.split("crate::").skip(1) {
        used.extend(words(path).next());
        let mut depth = 0;
        for (at, character) in path.char_indices() {
            match character {
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 1 && !path[at + 1..].trim_start().starts_with('}') => {
                    used.extend(words(&path[at..]).next());
                }
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }
    used
}

#[test]
fn every_form_of_path_is_read() {
    let code = "use crate::a::{x, y};\nuse crate::{\n b::{x, y},\n c,\n};\nf(crate::d::g(1), z);";
    assert_eq!(modules_used(code), ["a", "b", "c", "d"]);
}

#[test]
fn a_module_uses_only_those_below_it() {
    let (rows, sources) = (rows(), sources());
    for name in rows.keys() {
        assert!(sources.iter().any(|(module, ..)| module == name), "src has no module {name}");
    }
    let row = |name: &str| rows.get(name).unwrap_or_else(|| panic!("the table lacks {name}"));
    let mut faults = Vec::new();
    for (module, path, code) in &sources {
        let own = row(module);
        for used in modules_used(code) {
            // The marker is measured on just the cells that a quiz can ask about.
            let is_excused = used == "quiz" && path.ends_with("marking/tests/evidence.rs");
            if used != module && row(used) <= own && !is_excused {
                faults.push(format!("{} uses {used}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "against docs/architecture.md: {faults:#?}");
}

#[test]
fn only_cli_uses_clap_and_only_host_uses_crossterm() {
    for (module, path, code) in sources() {
        for (library, owner) in [("clap", "cli"), ("crossterm", "host")] {
            let is_used = words(&code).any(|word| word.split('_').next() == Some(library));
            assert!(module == owner || !is_used, "{} uses {library}", path.display());
        }
    }
}
