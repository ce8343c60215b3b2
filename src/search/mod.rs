//! From a few words, such as "tame medusa", to questions that are ready to ask.
//!
//! [`query`] reads the words, and each event's [`entry`] is held against them. [`values`] and
//! [`numbers`] find what they set, [`relevance`] scores the event, [`propose`] writes the request,
//! and [`suggestion`] adds the remarks. Every word that search knows comes from the rule files.

mod dice;
mod entry;
mod numbers;
mod propose;
mod query;
mod relevance;
mod suggestion;
mod template;
mod terms;
mod tokens;
mod values;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result};
use crate::games::Game;
use crate::games::library::Library;
use crate::text::names::capitalised;
use entry::Entry;
use query::NamedGame;
use relevance::Relevance;
pub use suggestion::Suggestion;
use terms::{Language, Term};

const MOST_LETTERS: usize = 300;
/// An event is left out if it scores less than this share of the best.
const WORTH_SHOWING: f64 = 0.7;
/// The share of its score that an event keeps if the game that was asked for lacks it.
const IN_ANOTHER_GAME: f64 = 0.9;

/// The questions that fit the words, the best first. There are none if nothing covers them.
pub fn find(library: &Library, words: &str, game: Option<&Arc<Game>>) -> Result<Vec<Suggestion>> {
    if words.chars().count() > MOST_LETTERS {
        let error = Diagnostic::new(format!("a search has at most {MOST_LETTERS} characters"));
        return Err(error.help("keep to the few words that matter"));
    }
    let language = Language::of(&*library.rules(&*library.games.default_game()?)?)?;
    let chosen = game.map(|game| NamedGame { game: Arc::clone(game), name: game.name().to_owned() });
    let (games, tokens) = query::take_games(&language.tokens(words), &library.games, chosen);
    let mut found = events(library, &language, &tokens, &games)?;
    if let Some((dice, is_most)) = dice::suggestion(library, &language, &tokens, &games) {
        found.insert(if is_most { 0 } else { found.len() }, dice);
    }
    for error in query::unknown_releases(&tokens, &library.games) {
        found.iter_mut().for_each(|found| found.remarks.push(capitalised(&suggestion::reason(&error)) + "."));
    }
    Ok(found)
}

fn events(
    library: &Library,
    language: &Language,
    tokens: &[String],
    games: &[NamedGame],
) -> Result<Vec<Suggestion>> {
    let game = games.first().map(|named| &named.game);
    let entries = Entry::all(library.events_from(game)?, language);
    let mut terms = language.terms(&tokens.join(" "));
    query::guess(&mut terms, &entry::vocabulary(&entries), |word| {
        entries.iter().any(|entry| entry.documents(word))
    });

    let quantities = numbers::quantities(&terms, &entries);
    let scored: Vec<_> =
        entries.iter().map(|entry| Relevance::of(&terms, &quantities, &entries, entry)).collect();
    let is_game_alone = game.is_some() && !terms.iter().any(Term::has_meaning);
    let mut ranked = Vec::new();
    for (relevance, entry @ Entry { event, .. }) in scored.iter().zip(&entries) {
        let is_its_own = game.is_none_or(|game| Arc::ptr_eq(game, &event.game));
        if relevance.covers(&scored)
            || (is_game_alone && is_its_own)
            || relevance::opens_a_keyword(&terms, entry)
        {
            ranked.push((relevance.score * if is_its_own { 1.0 } else { IN_ANOTHER_GAME }, relevance, event));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

    let least = ranked.first().map_or(0.0, |best| WORTH_SHOWING * best.0);
    let worthy = ranked.into_iter().take_while(|found| found.0 >= least);
    Ok(worthy
        .filter_map(|(_, relevance, event)| Suggestion::of(library, event, games, &terms, relevance))
        .collect())
}
