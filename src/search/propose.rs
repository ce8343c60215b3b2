//! From an event and what a search claims to a request that runs, with what its reader must know.

use std::sync::atomic::AtomicBool;

use super::fit::Fit;
use super::query::NamedGame;
use super::terms::Term;
use super::values::Claim;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::library::{Library, Listed};
use crate::lang::{self, Domain};
use crate::request::{Key, Request};
use crate::scenario::{self, Scenario};
use crate::study;
use crate::text::names::{fold, listed};

pub struct Suggestion {
    pub question: String,
    /// None for a throw of dice.
    pub event: Option<String>,
    /// It has been checked, and runs.
    pub request: Request,
    /// Sentences on where the request is not what the words said.
    pub remarks: Vec<String>,
}

/// None if the event cannot be asked even with one of the values left out.
pub fn suggestion(
    library: &Library,
    event: &Listed,
    games: &[NamedGame],
    terms: &[Term],
    fit: &Fit,
) -> Option<Suggestion> {
    let (mut example, mut remarks) = (scenario::example(library, event), Vec::new());
    let (having, lacking): (Vec<_>, Vec<_>) =
        games.iter().cloned().partition(|named| library.has(&named.game, &event.signature().event.item.name));
    set_games(&mut example, &having);
    if !lacking.is_empty() {
        let titles = listed(lacking.iter().map(|named| named.game.title()));
        let instead = if having.is_empty() {
            format!(" The answer is for {} instead.", event.game.title())
        } else {
            String::new()
        };
        remarks.push(format!("This has not been checked for {titles}, or does not exist there.{instead}"));
    }

    let mut claims = fit.claims.clone();
    let (request, borrowed) = request(library, event, &example, &claims)
        .or_else(|error| {
            (0..claims.len())
                .rev()
                .find_map(|at| {
                    let mut fewer = claims.clone();
                    fewer[at].refusal = Some(error.clone());
                    request(library, event, &example, &fewer).ok().inspect(|_| claims = fewer)
                })
                .ok_or(())
        })
        .ok()?;

    let text = |terms: &[Term]| terms.iter().map(|term| term.word.as_str()).collect::<Vec<_>>().join(" ");
    for claim in &claims {
        let words = text(&terms[claim.words.clone()]);
        remarks.extend(
            claim.refusal.iter().map(|error| format!("\"{words}\" was not used: {}.", reason(error))),
        );
    }
    let places: Vec<_> = terms.iter().zip(&fit.is_unused).collect();
    let unused = places.split(|place| !place.1).filter(|run| !run.is_empty());
    remarks.extend(not_used(
        unused.map(|run| run.iter().map(|place| place.0.word.as_str()).collect::<Vec<_>>().join(" ")),
    ));
    if !borrowed.is_empty() {
        remarks.push(format!("Only an example, so put in your own: {}.", listed(borrowed)));
    }
    Some(Suggestion {
        question: event.about.question.clone(),
        event: Some(event.name().to_owned()),
        request,
        remarks,
    })
}

/// An error's message and advice, without its place.
pub fn reason(error: &Diagnostic) -> String {
    let parts: Vec<_> =
        [error.message()].into_iter().chain(error.advice().iter().map(String::as_str)).collect();
    parts.join("; ").trim_end_matches('.').to_owned()
}

pub fn set_games(request: &mut Request, games: &[NamedGame]) {
    let names: Vec<_> = games.iter().map(|named| named.name.as_str()).collect();
    if let Ok(games) = Request::from_setting(&format!("game={}", names.join(",")))
        && !names.is_empty()
    {
        request.overlay(&games);
    }
}

pub fn not_used(phrases: impl Iterator<Item = String>) -> Option<String> {
    let phrases: Vec<_> = phrases.map(|phrase| format!("\"{phrase}\"")).collect();
    (!phrases.is_empty()).then(|| format!("Not used: {}.", listed(phrases)))
}

/// The claimed values, with as few of the example's as it takes to run, and the names of those. With
/// nothing claimed, it is the whole example.
fn request(
    library: &Library,
    event: &Listed,
    example: &Request,
    claims: &[Claim],
) -> Result<(Request, Vec<String>)> {
    let params = &event.signature().params;
    let claims: Vec<_> = claims.iter().filter(|claim| claim.refusal.is_none()).collect();
    let values = |param| -> Vec<&str> {
        claims
            .iter()
            .filter(|claim| claim.param == param)
            .flat_map(|claim| &claim.values)
            .map(String::as_str)
            .collect()
    };
    let in_example = example.get(Key::Params).and_then(|params| params.table().ok()).unwrap_or_default();
    let is_open = |name: &&str| values(event.signature().param(name)).is_empty();
    let open: Vec<&str> = in_example.iter().map(|param| param.0.key.as_str()).filter(is_open).collect();
    let is_required =
        |name: &str| event.signature().param(name).is_some_and(|at| params[at].default.is_none());

    let attempt = |lent: &[&str]| {
        let mut request = example.clone();
        let borrowed: Vec<&str> =
            open.iter().copied().filter(|name| is_required(name) || lent.contains(name)).collect();
        request.retain_params(|name| borrowed.contains(&name));
        if !claims.is_empty() {
            request.remove(Key::Only);
        }
        for (at, param) in params.iter().enumerate().filter(|(at, _)| !values(Some(*at)).is_empty()) {
            let values = values(Some(at)).join(if param.domain.is_list() { "|" } else { "," });
            request.overlay(&Request::from_setting(&format!("params.{}={values}", param.name.text))?);
        }
        let items = values(None);
        if !items.is_empty() {
            request.overlay(&Request::from_setting(&format!("only={}", items.join(",")))?);
        }
        let scenario = sound(library, &request)?;
        match items[..] {
            [item] if claims.len() == 1 && !can_give(library, &scenario, item) => {
                wherever_it_occurs(library, event, request, item)
            }
            _ => Ok((request, borrowed.into_iter().map(str::to_owned).collect())),
        }
    };
    let fewer = [&[][..]].into_iter().chain(open.chunks(1)).filter(|_| !claims.is_empty());
    fewer.map(attempt).find(Result::is_ok).unwrap_or_else(|| attempt(&open))
}

/// Where the example never gives an item: a sweep of its first parameter that takes names.
fn wherever_it_occurs(
    library: &Library,
    event: &Listed,
    mut request: Request,
    item: &str,
) -> Result<(Request, Vec<String>)> {
    let never = || Diagnostic::new(format!("{item} never comes of this"));
    let mut params = event.signature().params.iter();
    let param = params.find(|param| matches!(param.domain, Domain::Rows { .. })).ok_or_else(never)?;
    request.retain_params(|name| fold(name) == param.name.key);
    request.set_param(&param.name.text, "*");
    request.set(Key::Method, "exact");
    can_give(library, &sound(library, &request)?, item).then(|| (request, Vec::new())).ok_or_else(never)
}

/// The scenario, or the first thing that is wrong with it.
pub fn sound(library: &Library, request: &Request) -> Result<Scenario> {
    let scenario =
        Scenario::of(request, library.files.open, library.limits).map_err(|mut errors| errors.remove(0))?;
    study::check(&scenario, library.limits, &AtomicBool::new(false))
        .into_iter()
        .next()
        .map_or(Ok(scenario), Err)
}

fn can_give(library: &Library, scenario: &Scenario, item: &str) -> bool {
    let lowered = scenario
        .each_point()
        .flat_map(|point| lang::lower(&point.sweep.question, &point.given, library.limits));
    lowered.flat_map(|lowered| lowered.program.outputs).any(|output| output.name == item)
}
