//! The games in which a question can be asked just as it stands.

use itertools::Itertools;
use serde::Serialize;

use super::files::nowhere;
use crate::limits::Limits;
use crate::request::{Key, Request};
use crate::scenario::Scenario;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    game: String,
    reason: String,
}

/// Those of `games` that would make an error of a question that is sound in its own games.
pub fn refusals(request: &Request, games: Vec<String>, limits: &Limits) -> Vec<Refusal> {
    let Ok(sound) = Scenario::of(request, &nowhere, limits) else { return Vec::new() };
    let refusal = |game: String| {
        // A parameter need exist in only one game, so each is tried beside those that are chosen.
        let chosen = sound.sweeps.iter().map(|sweep| sweep.game.name()).join(",");
        let mut wider = request.clone();
        wider.remove(Key::Game);
        wider.overlay(&Request::from_setting(&format!("game={chosen},{game}")).ok()?);
        let error = Scenario::of(&wider, &nowhere, limits).err()?.remove(0);
        let reason = error.message().split_once(": ").map_or(error.message(), |(_, reason)| reason);
        Some(Refusal { reason: reason.to_owned(), game })
    };
    games.into_iter().filter_map(refusal).collect()
}
