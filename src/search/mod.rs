//! From a few words, such as "tame medusa", to questions that are ready to ask.
//!
//! [`query`] reads the words, and each event's [`entry`] is held against them. [`values`] and
//! [`numbers`] find what they set, [`fit`] scores the event, and [`propose`] writes the request.
//! Every word that search knows comes from the rule files.

mod cue;
mod dice;
mod entry;
mod fit;
mod numbers;
mod propose;
mod query;
mod terms;
mod values;

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::games::Game;
use crate::games::library::Library;
use crate::text::names::capitalised;
use entry::Entry;
pub use propose::Suggestion;
use query::NamedGame;
use terms::Language;

/// An event is left out if it scores less than this share of the best.
const WORTH_SHOWING: f64 = 0.7;
/// The share of its score that an event keeps if the game that was asked for lacks it.
const IN_ANOTHER_GAME: f64 = 0.9;

/// The questions that fit the words, the best first. There are none if nothing covers them.
pub fn find(library: &Library, words: &str, game: Option<&Arc<Game>>) -> Result<Vec<Suggestion>> {
    let language = Language::of(&*library.rules(&*library.games.default_game()?)?)?;
    let pieces = query::pieces(words, &language)?;
    let chosen = game.map(|game| NamedGame { game: Arc::clone(game), name: game.name().to_owned() });
    let (games, pieces) = query::take_games(&pieces, &library.games, chosen);
    let mut found = events(library, &language, &pieces, &games)?;
    if let Some((dice, is_most)) = dice::suggestion(library, &language, &pieces, &games) {
        found.insert(if is_most { 0 } else { found.len() }, dice);
    }
    for error in query::unknown_releases(&pieces, &library.games) {
        found.iter_mut().for_each(|found| found.remarks.push(capitalised(&propose::reason(&error)) + "."));
    }
    Ok(found)
}

fn events(
    library: &Library,
    language: &Language,
    pieces: &[String],
    games: &[NamedGame],
) -> Result<Vec<Suggestion>> {
    let game = games.first().map(|named| &named.game);
    let entries = Entry::all(library.events_from(game)?, language);
    let mut terms = language.terms(&pieces.join(" "));
    query::guess(&mut terms, &entry::vocabulary(&entries), |word| {
        entries.iter().any(|entry| entry.mentions(word))
    });

    let sites = numbers::sites(&terms, &entries);
    let is_game_alone = game.is_some() && !terms.iter().any(terms::Term::has_meaning);
    let mut fits = Vec::new();
    for entry in &entries {
        let mut fit = fit::fit(&terms, &sites, &entries, entry);
        let is_its_own = game.is_none_or(|game| Arc::ptr_eq(game, &entry.event.game));
        fit.score *= if is_its_own { 1.0 } else { IN_ANOTHER_GAME };
        if fit.covers || (is_game_alone && is_its_own) {
            fits.push((fit, &entry.event));
        }
    }
    fits.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));

    let least = fits.first().map_or(0.0, |best| WORTH_SHOWING * best.0.score);
    let worthy = fits.iter().take_while(|(fit, _)| fit.score >= least);
    Ok(worthy.filter_map(|(fit, event)| propose::suggestion(library, event, games, &terms, fit)).collect())
}
