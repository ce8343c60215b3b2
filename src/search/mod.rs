//! From a few words, such as "tame medusa", to questions that are ready to ask.

mod fit;
mod propose;
mod terms;

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::games::Game;
use crate::games::library::{Library, Listed};
use crate::request::Request;
use fit::{Fit, Matcher};

/// An event is left out if it scores less than this share of the best.
const WORTH_SHOWING: f64 = 0.3;

pub struct Suggestion {
    pub event: Listed,
    /// It has been checked, and runs.
    pub request: Request,
}

/// The questions that fit most of the words, the best first. A word may name a game.
pub fn find(library: &Library, query: &str, game: Option<&Arc<Game>>) -> Result<Vec<Suggestion>> {
    let plainly = ranked(library, query, game, 0)?;
    let words: Vec<_> = query.split_whitespace().collect();
    let game_word = words.iter().find_map(|word| Some((*word, library.games.find(word).ok()?)));
    let Some((word, named)) = game_word.filter(|_| game.is_none()) else { return Ok(plainly.1) };
    let rest: Vec<_> = words.into_iter().filter(|other| *other != word).collect();
    // The game's name counts as found only if it is not as well found as part of something else.
    let in_game = ranked(library, &rest.join(" "), Some(&named), terms::of_query(word).len())?;
    Ok(if in_game.0 > plainly.0 || (in_game.0 == plainly.0 && rest.is_empty()) {
        in_game.1
    } else {
        plainly.1
    })
}

/// The suggestions, and how many words each accounts for, with the `known` ones of a game's name.
fn ranked(
    library: &Library,
    query: &str,
    game: Option<&Arc<Game>>,
    known: usize,
) -> Result<(usize, Vec<Suggestion>)> {
    let (terms, events) = (terms::of_query(query), library.events(game)?);
    let mut matcher = Matcher::new(&terms);
    let fits: Vec<Fit> = events.iter().map(|event| matcher.fit(event)).collect();
    let is_wanted = |fit: &Fit| fit.found > 0 || (terms.is_empty() && known > 0);
    let mut fitting: Vec<_> = fits.into_iter().zip(events).filter(|(fit, _)| is_wanted(fit)).collect();
    fitting.sort_by(|(a, _), (b, _)| b.found.cmp(&a.found).then(b.score.total_cmp(&a.score)));

    let (mut best, mut suggestions) = (None, Vec::new());
    for (fit, event) in fitting {
        if best.is_some_and(|(found, score)| fit.found < found || fit.score < WORTH_SHOWING * score) {
            break;
        }
        if let Some(request) = propose::request(library, &event, &fit.named) {
            best.get_or_insert((fit.found, fit.score));
            suggestions.push(Suggestion { event, request });
        }
    }
    Ok((best.map_or(0, |(found, _)| known + found), suggestions))
}
