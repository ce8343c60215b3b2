//! The tables' regular expressions, and how they are looked for.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::table::{rows, table};

/// Last first, since a term may use those above it.
static TERMS: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
    let mut terms: Vec<_> = rows(table!("terms")).map(|[name, text]| [format!("{{{name}}}"), text]).collect();
    terms.reverse();
    terms
});

fn expanded(pattern: &str) -> String {
    TERMS.iter().fold(pattern.to_owned(), |pattern, [name, text]| pattern.replace(name, text))
}

fn compiled(expression: &str) -> Regex {
    Regex::new(expression).unwrap_or_else(|error| panic!("{expression}: {error}"))
}

/// Matches any whole line of a text.
pub fn line(pattern: &str) -> Regex {
    compiled(&format!("(?m)^(?:{})$", expanded(pattern)))
}

/// The plain text with which every match begins.
fn beginning(pattern: &str) -> String {
    let (mut plain, mut characters) = (String::new(), pattern.chars().peekable());
    while let Some(character) = characters.next() {
        plain.push(match character {
            '\\' if characters.next_if_eq(&'n').is_some() => '\n',
            '\\' if let Some(mark) = characters.next_if(char::is_ascii_punctuation) => mark,
            '?' | '*' | '{' => {
                plain.pop();
                break;
            }
            '\\' | ' ' | '.' | '(' | '[' | '+' | '$' => break,
            other => other,
        });
    }
    plain
}

/// Something to find in a paste. The light regex engine steps through every byte, so a search for
/// the pattern's plain beginning picks the places at which it is tried.
pub struct Pattern {
    beginning: String,
    regex: Regex,
}

impl Pattern {
    pub fn new(pattern: &str) -> Self {
        let pattern = expanded(pattern);
        let anchored = format!("^(?:{})", pattern.replace(' ', r"(?:\s+)"));
        Self { beginning: beginning(&pattern), regex: compiled(&anchored) }
    }

    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.regex.capture_names().flatten()
    }

    /// Each match with its start. None begins within a word, or within another.
    pub fn matches<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, Captures<'t>)> {
        let is_in_word =
            |at: usize| at > 0 && text.as_bytes()[at - 1..=at].iter().all(u8::is_ascii_alphanumeric);
        let mut done = 0;
        text.match_indices(&self.beginning).filter_map(move |(at, _)| {
            if at < done || at == text.len() || is_in_word(at) || !self.regex.is_match(&text[at..]) {
                return None;
            }
            let groups = self.regex.captures(&text[at..])?;
            done = at + groups[0].len();
            Some((at, groups))
        })
    }

    /// The text with each match replaced. `$1` is a group.
    pub fn replace(&self, text: &str, replacement: &str) -> String {
        let (mut replaced, mut done) = (String::with_capacity(text.len()), 0);
        for (at, groups) in self.matches(text) {
            replaced += &text[done..at];
            groups.expand(replacement, &mut replaced);
            done = at + groups[0].len();
        }
        replaced + &text[done..]
    }
}
