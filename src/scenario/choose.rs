//! The games that a scenario chooses, and its question in each.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::headings;
use super::hero::{self, GameFrom};
use super::sweep::Sweep;
use super::written::{Played, Written};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::{Game, Games, catalogue};
use crate::lang::ast::{Expr, ExprKind};
use crate::lang::{self, Extras, Lints, Space, notation};
use crate::limits::Limits;
use crate::text::Load;
use crate::text::names::{Name, fold};
use crate::text::sheet::Sheet;

/// The question in each game, with no values given yet.
pub fn sweeps(
    written: &Written,
    games: &Games,
    files: &dyn Load,
    limits: &Limits,
) -> Result<(Vec<Sweep>, GameFrom)> {
    let hero = written.hero.as_ref().map(|reading| hero::cells(&reading.hero)).unwrap_or_default();
    let extras = Extras { supplied: supplied_names(written), hero, ..written.extras.clone() };
    let sweep = |game: Arc<Game>| {
        let book = games.rules(&game, files, limits)?;
        let question = match &written.played {
            // On a command line, `d20` is a single word, as an event's name is.
            Played::Event(name)
                if notation::is_word(&name.text) && book.find(Space::Event, name).is_none() =>
            {
                let value = Expr { kind: ExprKind::Name(name.clone()), span: name.span.clone() };
                lang::of_expression(&book, &value, extras.clone(), limits)
            }
            Played::Event(name) => {
                let event = catalogue::find_event(games, &game, &book, name)?;
                lang::of_event(&book, event, extras.clone(), limits)
            }
            Played::Expr(value) => lang::of_expression(&book, value, extras.clone(), limits),
        };
        let in_this_game =
            |error: Diagnostic| if book.is_partly_checked() { error.about(game.name()) } else { error };
        let mut question = question.map_err(in_this_game)?;
        lang::check_unused(&mut question, games.own_items(), limits)?;
        Ok(Sweep::new(game, question))
    };
    let asked = chosen_games(written, games)?;
    let (chosen, from) = match written.hero.as_ref().and_then(|reading| hero::game(&reading.hero)) {
        _ if !asked.is_empty() => (asked, GameFrom::Question),
        Some(name) => (vec![games.find(&name)?], GameFrom::Hero),
        None => (vec![games.default_game()?], GameFrom::Default),
    };
    let sweeps: Vec<_> = chosen.into_iter().map(sweep).collect::<Result<_>>()?;
    sweeps.iter().try_for_each(hero::check_fields)?;
    // Rules may name what only some of the games have.
    Lints::merged(sweeps.iter().map(|sweep| &sweep.question.lints)).enforce()?;
    Ok((sweeps, from))
}

/// The names under `[params]`, and the headings of `cases`.
fn supplied_names(written: &Written) -> Vec<Name> {
    let mut names: Vec<_> = written.params.iter().map(|param| param.0.clone()).collect();
    if let Some(Ok(sheet)) = written.cases.as_ref().map(|file| Sheet::read(file, |_| true)) {
        names.extend(sheet.headings().map(|(_, heading)| Name::new(heading, sheet.header.span.clone())));
    }
    names
}

fn chosen_games(written: &Written, games: &Games) -> Result<Vec<Arc<Game>>> {
    let mut chosen: Vec<Arc<Game>> = Vec::new();
    let implied = if written.games.is_empty() { games_named(written, games) } else { Vec::new() };
    for name in written.games.iter().chain(&implied) {
        match name.text.as_str() {
            "*" => chosen.extend(games_offering(&written.played, games)),
            text => chosen.push(games.find(text).map_err(|error| error.at(&name.span))?),
        }
    }
    Ok(chosen.into_iter().unique_by(Arc::as_ptr).collect())
}

/// The games that have the event built in. If none has, it is the user's own, and they all count.
fn games_offering(played: &Played, games: &Games) -> Vec<Arc<Game>> {
    let Played::Event(event) = played else { return games.all().to_vec() };
    let has_it = |game: &&Arc<Game>| game.built_in_rules().is_ok_and(|book| book.offers(event));
    let found: Vec<_> = games.all().iter().filter(has_it).cloned().collect();
    if found.is_empty() { games.all().to_vec() } else { found }
}

/// The games that the scenario's CSV files name in a `game` column, as far as the first unknown one.
fn games_named(written: &Written, games: &Games) -> Vec<Name> {
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    for file in written.cases.iter().chain(&written.observed) {
        let Ok(sheet) = Sheet::find(file, |heading| fold(heading) == headings::GAME) else { continue };
        let Some(at) = sheet.column(headings::GAME) else { continue };
        for row in sheet.rows().flatten().filter(|row| !row.cell(at).is_empty()) {
            if seen.insert(row.cell(at).to_owned()) {
                names.push(Name::new(row.cell(at), row.span.clone()));
                if games.find(row.cell(at)).is_err() {
                    return names;
                }
            }
        }
    }
    names
}
