//! Who a row of a table is about, however a course system or a person headed its columns.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::input::records::Record;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    /// Each heading and the text under it, as typed.
    pub identity: Vec<(String, String)>,
}

impl Person {
    /// What tells them from a namesake: e-mail addresses, logins and numbers, in lower case.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        let ids = self.identity.iter().filter(|(heading, text)| {
            !text.is_empty() && (is_id(heading) || text.contains('@') && !text.contains(' '))
        });
        ids.map(|(_, text)| text.trim_start_matches('\'').to_lowercase())
    }
}

/// A name's words in lower case and without accents.
pub fn name_words(name: &str) -> Vec<String> {
    let plain: String = name.to_lowercase().nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// The same for `Lovelace, Ada` and `ada lovelace`.
pub fn name_key(name: &str) -> String {
    let mut words = name_words(name);
    words.sort();
    words.join(" ")
}

pub fn has_word(heading: &str, wanted: &[&str]) -> bool {
    heading.to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| wanted.contains(&word))
}

/// Whether a column so headed holds something that no two students share.
pub fn is_id(heading: &str) -> bool {
    const WORDS: [&str; 12] = [
        "id",
        "email",
        "mail",
        "login",
        "username",
        "number",
        "no",
        "netid",
        "sid",
        "userid",
        "studentid",
        "matrikelnummer",
    ];
    has_word(heading, &WORDS)
}

/// The columns that say who a row is about.
pub struct PersonColumns {
    /// Those that make up a name, such as a first and a last one.
    name: Vec<usize>,
    identity: Vec<(usize, String)>,
}

impl PersonColumns {
    /// If no heading says which of `among` is the name, the first is. The rest, but for times,
    /// are carried as identity.
    pub fn new(headings: &[String], among: &[usize]) -> Self {
        let is_no_time = |&at: &usize| !has_word(&headings[at], &["timestamp", "time", "date"]);
        let name = name_columns(headings, among)
            .unwrap_or_else(|| Vec::from_iter(among.iter().copied().find(is_no_time)));
        let mut identity: Vec<(usize, String)> = Vec::new();
        for &at in among.iter().filter(|at| is_no_time(at)) {
            let heading = &headings[at];
            if name == [at] && !is_id(heading) {
                continue;
            }
            let is_taken = identity.iter().any(|(_, known)| known == heading);
            let unique = match heading.is_empty() || is_taken {
                true => format!("{heading} (column {})", at + 1).trim().to_owned(),
                false => heading.clone(),
            };
            identity.push((at, unique));
        }
        Self { name, identity }
    }

    pub fn person(&self, row: &Record) -> Person {
        let words = self.name.iter().flat_map(|&at| row.field(at).split_whitespace());
        let identity = self.identity.iter().map(|(at, key)| (key.clone(), row.field(*at).into()));
        Person { name: words.collect::<Vec<_>>().join(" "), identity: identity.collect() }
    }
}

/// The columns of `among` whose headings say that they hold a name, or else an ID.
pub fn name_columns(headings: &[String], among: &[usize]) -> Option<Vec<usize>> {
    let headed = |words: &'static [&str]| {
        among.iter().copied().filter(move |&at| has_word(&headings[at], words))
    };
    let half = |words| headed(words).find(|&at| headings[at].to_lowercase().contains("name"));
    let first = half(&["first", "firstname", "forename", "given", "vorname"]);
    let last = half(&["last", "lastname", "surname", "family", "nachname"]);
    if let (Some(first), Some(last)) = (first, last)
        && first != last
    {
        return Some(vec![first, last]);
    }
    let barest = |words| headed(words).min_by_key(|&at| headings[at].len());
    let kinds: [&[&str]; 3] =
        [&["name", "surname"], &["student", "pupil"], &["email", "mail", "username", "id"]];
    kinds.into_iter().find_map(barest).map(|at| vec![at])
}
