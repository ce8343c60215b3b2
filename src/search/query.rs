//! A search as it was typed: its games, and its partial or misspelt words.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::terms::{Role, Term};
use super::tokens::{PUNCTUATION, replace};
use crate::diagnostic::Diagnostic;
use crate::games::{Game, Games};

/// Shorter words begin too many others, or are a slip away from too many.
const SHORTEST_PART: usize = 3;
const SHORTEST_SLIP: usize = 5;

/// A game, and the name that the search has for it.
#[derive(Clone)]
pub struct NamedGame {
    pub game: Arc<Game>,
    pub name: String,
}

/// The games that the tokens name, and the other tokens. A whole number is never taken for a game.
pub fn take_games(
    tokens: &[String],
    games: &Games,
    chosen: Option<NamedGame>,
) -> (Vec<NamedGame>, Vec<String>) {
    let mut named = Vec::from_iter(chosen);
    let rest = replace(tokens, |phrase| {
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

/// Why each token that looks like the number of a release is no game.
pub fn unknown_releases(tokens: &[String], games: &Games) -> Vec<Diagnostic> {
    let is_release = |token: &&str| {
        token.contains('.') && token.split('.').all(|part| part.len() < 3 && part.parse::<u8>().is_ok())
    };
    let tokens = tokens.iter().map(|token| token.trim_matches(PUNCTUATION));
    tokens.filter(is_release).filter_map(|token| games.find(token).err()).collect()
}

/// Gives each word that the rules do not have the stems of those that it begins, or else of those that
/// are one slip away. `known` has each word with its stem, and `is_real` knows of other proper words.
pub fn guess(terms: &mut [Term], known: &FxHashMap<&str, &str>, is_real: impl Fn(&str) -> bool) {
    let stems = |fits: &dyn Fn(&str) -> bool| -> Vec<String> {
        known.iter().filter(|(word, _)| fits(word)).map(|(_, stem)| (*stem).to_owned()).collect()
    };
    for term in terms.iter_mut().filter(|term| term.role == Role::Word && term.word.len() >= SHORTEST_PART) {
        if known.values().any(|stem| *stem == term.stem) || is_real(&term.word) {
            continue;
        }
        term.guesses = stems(&|word| word.starts_with(&term.word));
        if term.guesses.is_empty() && term.word.len() >= SHORTEST_SLIP {
            term.guesses = stems(&|word| strsim::osa_distance(word, &term.word) == 1);
        }
    }
}
