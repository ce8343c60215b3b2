//! A search as it was typed: its nicknames, its games, and its partial or misspelt words.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::terms::{Language, Role, Term};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::{Game, Games};
use crate::text::plain;

const MOST_LETTERS: usize = 300;
/// The most words in a nickname, or in the name of a game.
const LONGEST_NAME: usize = 3;
/// Shorter words begin too many others, or are a slip away from too many.
const SHORTEST_PART: usize = 3;
const SHORTEST_SLIP: usize = 5;

const PUNCTUATION: [char; 8] = [',', ';', '.', '?', '!', '(', ')', '"'];

/// A game, and the name that the search has for it.
#[derive(Clone)]
pub struct NamedGame {
    pub game: Arc<Game>,
    pub name: String,
}

/// The parts of a search between its spaces, with proper names in place of nicknames.
pub fn pieces(text: &str, language: &Language) -> Result<Vec<String>> {
    if text.chars().count() > MOST_LETTERS {
        let error = Diagnostic::new(format!("a search has at most {MOST_LETTERS} characters"));
        return Err(error.help("keep to the few words that matter"));
    }
    let text: String = text.chars().map(plain).collect();
    // A nickname may have its number joined to it: "Dlvl:5".
    let parted = text.split_whitespace().flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        if language.proper_name(word).is_some() && rest.contains(char::is_numeric) {
            vec![word, rest]
        } else {
            vec![piece]
        }
    });
    let typed: Vec<_> = parted.map(str::to_owned).collect();
    Ok(replace(&typed, |phrase| language.proper_name(phrase).map(str::to_owned)))
}

/// The games that the pieces name, and the other pieces. A whole number is never taken for a game.
pub fn take_games(
    pieces: &[String],
    games: &Games,
    chosen: Option<NamedGame>,
) -> (Vec<NamedGame>, Vec<String>) {
    let mut named = Vec::from_iter(chosen);
    let rest = replace(pieces, |phrase| {
        let name = phrase.strip_prefix("game=").unwrap_or(phrase);
        let game =
            games.find(name).ok().filter(|_| name.contains(|c: char| c.is_alphabetic() || c == '.'))?;
        if named.iter().all(|known| !Arc::ptr_eq(&known.game, &game)) {
            named.push(NamedGame { game, name: name.to_owned() });
        }
        Some(",".to_owned())
    });
    (named, rest)
}

/// Why each piece that looks like the number of a release is no game.
pub fn unknown_releases(pieces: &[String], games: &Games) -> Vec<Diagnostic> {
    let is_release = |piece: &&str| {
        piece.contains('.') && piece.split('.').all(|part| part.len() < 3 && part.parse::<u8>().is_ok())
    };
    let pieces = pieces.iter().map(|piece| piece.trim_matches(PUNCTUATION));
    pieces.filter(is_release).filter_map(|piece| games.find(piece).err()).collect()
}

/// Offers each phrase to `other`, the longest first and without the punctuation around it.
fn replace(pieces: &[String], mut other: impl FnMut(&str) -> Option<String>) -> Vec<String> {
    let (mut rest, mut replaced) = (pieces, Vec::new());
    while let Some(first) = rest.first() {
        let found = (1..=LONGEST_NAME.min(rest.len())).rev().find_map(|length| {
            let phrase = rest[..length].join(" ");
            let bare = phrase.trim_matches(PUNCTUATION);
            Some((length, phrase.replacen(bare, &other(bare)?, 1)))
        });
        let (length, piece) = found.unwrap_or((1, first.clone()));
        replaced.push(piece);
        rest = &rest[length..];
    }
    replaced
}

/// Gives each word that the rules do not have the stems of those that it begins, or else of those that
/// are one slip away. `known` has each word with its stem, and `is_real` knows of other proper words.
pub fn guess(terms: &mut [Term], known: &FxHashMap<&str, &str>, is_real: impl Fn(&str) -> bool) {
    let is_foreign =
        |term: &&mut Term| term.role == Role::Word && known.values().all(|stem| *stem != term.stem);
    for term in terms.iter_mut().filter(is_foreign) {
        let may_guess = term.word.len() >= SHORTEST_PART && !is_real(&term.word);
        let stems = |fits: &dyn Fn(&str) -> bool| -> Vec<String> {
            known
                .iter()
                .filter(|(word, _)| may_guess && fits(word))
                .map(|(_, stem)| (*stem).to_owned())
                .collect()
        };
        let mut guesses = stems(&|word| word.starts_with(&term.word));
        if guesses.is_empty() && term.word.len() >= SHORTEST_SLIP {
            let is_near = |word: &str| word.len().abs_diff(term.word.len()) <= 1;
            guesses = stems(&|word| is_near(word) && strsim::osa_distance(word, &term.word) == 1);
        }
        term.role = if guesses.is_empty() { Role::Unknown } else { Role::Word };
        term.guesses = guesses;
    }
}
