//! A hero from the text that the game shows.

use std::sync::LazyLock;

use super::facts::Facts;
use super::pattern::Pattern;
use super::rules::Rules;
use super::table::{rows, table};
use crate::text::plain;

/// Longer lines are broken, so that a pattern which reads on to a line's end does bounded work.
const LONGEST_LINE: usize = 240;

/// The parts of a paste. What an earlier one gives, a later one can use but not change.
static PARTS: LazyLock<[Rules; 10]> = LazyLock::new(|| {
    [
        table!("game"),
        table!("status"),
        table!("attributes"),
        table!("enlightenment"),
        table!("inventory"),
        table!("cancellation"),
        table!("skills"),
        table!("discoveries"),
        table!("dumplog"),
        table!("settings"),
    ]
    .map(Rules::new)
});

static REWRITES: LazyLock<Vec<(Pattern, String)>> = LazyLock::new(|| {
    let unescaped = |text: String| text.replace(r"\n", "\n").replace(r"\x20", " ");
    rows(table!("tidy")).map(|[finds, becomes]| (Pattern::new(&finds), unescaped(becomes))).collect()
});

pub fn facts(paste: &str) -> Facts {
    let text = REWRITES.iter().fold(lines(paste), |text, (pattern, becomes)| pattern.replace(&text, becomes));
    let mut facts = Facts::new();
    PARTS.iter().for_each(|part| part.apply(&text, &mut facts));
    facts
}

/// A window's frame, a wall, or the backquote of a forum.
fn is_edge(character: char) -> bool {
    matches!(character, '|' | '`' | '\u{2500}'..='\u{257f}')
}

/// A piece of the map has no two letters or digits in a row, and nothing to read.
fn has_a_word(column: &str) -> bool {
    column.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
}

/// The paste as patterns see it: each column on a line of its own, with single blanks and no quoting.
fn lines(paste: &str) -> String {
    let mut text = String::from("\n");
    for line in paste.lines() {
        let line: String = line.chars().map(plain).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let line = line.trim_start_matches(['>', ' ']);
        if line.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        let is_framed = line.contains(is_edge);
        for column in line.split(is_edge).filter(|column| !is_framed || has_a_word(column)) {
            let (mut words, mut start) = (column.split_whitespace().peekable(), text.len());
            while let Some(word) = words.next() {
                text += &word[..word.floor_char_boundary(LONGEST_LINE)];
                if words.peek().is_some() && text.len() - start < LONGEST_LINE {
                    text.push(' ');
                } else {
                    text.push('\n');
                    start = text.len();
                }
            }
        }
    }
    text
}
