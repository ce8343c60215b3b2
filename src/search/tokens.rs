//! The parts of a text between its spaces, and the names that they make up.

use crate::lang::Table;
use crate::text::plain;

/// The most words in a nickname, in what it stands for, or in the name of a game.
const LONGEST_NAME: usize = 4;
pub const PUNCTUATION: [char; 8] = [',', ';', '.', '?', '!', '(', ')', '"'];

/// With proper names in place of nicknames. Each such name is one token.
pub fn of(text: &str, nicknames: &Table) -> Vec<String> {
    let text: String = text.chars().map(plain).collect();
    // A nickname may have its number joined to it: "Dlvl:5".
    let parted = text.split_whitespace().flat_map(|token| {
        let (word, rest) = token.split_at(token.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        let is_joined = rest.contains(char::is_numeric) && nicknames.find(word).is_some();
        if is_joined { vec![word, rest] } else { vec![token] }
    });
    let typed: Vec<_> = parted.map(str::to_owned).collect();
    replace(&typed, |phrase| nicknames.find(phrase).map(|row| nicknames.row_name(row).to_owned()))
}

/// Offers each phrase to `other`, the longest first and without the punctuation around it.
pub fn replace(tokens: &[String], mut other: impl FnMut(&str) -> Option<String>) -> Vec<String> {
    let (mut rest, mut replaced) = (tokens, Vec::new());
    while let Some(first) = rest.first() {
        let found = (1..=LONGEST_NAME.min(rest.len())).rev().find_map(|length| {
            let phrase = rest[..length].join(" ");
            let bare = phrase.trim_matches(PUNCTUATION);
            Some((length, phrase.replacen(bare, &other(bare)?, 1)))
        });
        let (length, token) = found.unwrap_or((1, first.clone()));
        replaced.push(token);
        rest = &rest[length..];
    }
    replaced
}
