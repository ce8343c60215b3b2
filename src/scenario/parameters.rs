//! One value of a parameter, and what to say where a game lacks the value or the parameter.

use super::experiment::Experiment;
use super::sweep::Sweep;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::{Games, catalogue};
use crate::lang::{Parameter, Setting, Signature};
use crate::request::Key;
use crate::text::names::advise;
use crate::text::numbers::Comma;

/// Reads a value. If this game refuses what others take, the error names those.
pub fn setting(sweep: &Sweep, param: usize, text: &str, comma: Comma, games: &Games) -> Result<Setting> {
    let signature = &sweep.question.signature;
    let param @ Parameter { name, .. } = &signature.params[param];
    param.read(text, comma).map_err(|error| {
        let takes_it = |other: &Signature| {
            other
                .param(&name.key)
                .is_some_and(|at| other.params[at].domain.read(&name.text, text, comma).is_ok())
        };
        let is_built_in = signature.event.item.span.source.built_in;
        match is_built_in.then(|| catalogue::games_where(games, signature.name(), takes_it)).flatten() {
            Some(others) => error.about(sweep.game.name()).help(only_in(&others, sweep.game.name())),
            None => error,
        }
    })
}

fn only_in(others: &str, game: &str) -> String {
    format!(
        "it has not been checked for {game}, or does not exist there; the games that have it are {others}"
    )
}

pub fn no_parameter(experiment: &Experiment, name: &str, games: &Games) -> Diagnostic {
    let error = Diagnostic::new(format!("`{}` has no parameter `{name}`", experiment.event));
    let known = experiment.columns.iter().map(|column| &column.name.text);
    if let Some(others) =
        catalogue::games_where(games, &experiment.event, |event| event.param(name).is_some())
    {
        error.help(only_in(&others, "this game"))
    } else if Key::named(name).is_some() {
        error.help(format!("`{name}` is a key of the scenario itself: move it above the first [table]"))
    } else {
        error.help(advise(name, known).unwrap_or_else(|| "it takes no parameters".into()))
    }
}
