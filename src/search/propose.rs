//! From an event and what a search claims to a request that runs.

use std::sync::atomic::AtomicBool;

use super::query::NamedGame;
use super::values::Claim;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::library::{Library, Listed};
use crate::lang::{self, Domain};
use crate::request::{Key, Request};
use crate::scenario::{self, Scenario};
use crate::study;
use crate::text::names::fold;

pub struct Proposal {
    pub request: Request,
    /// With a refusal for any that does not go with the others.
    pub claims: Vec<Claim>,
    /// The parameters whose values come from the event's example.
    pub borrowed: Vec<String>,
}

/// None if the event cannot be asked, even with one of the claims left out.
pub fn proposal(
    library: &Library,
    event: &Listed,
    games: &[NamedGame],
    claims: &[Claim],
) -> Option<Proposal> {
    let error = match with_claims(library, event, games, claims) {
        Ok(proposal) => return Some(proposal),
        Err(error) => error,
    };
    (0..claims.len()).rev().find_map(|at| {
        let mut fewer = claims.to_vec();
        fewer[at].refusal.get_or_insert(error.clone());
        with_claims(library, event, games, &fewer).ok()
    })
}

/// The claimed values, and as few of the example's as it takes to run. With no claims, it is the example.
fn with_claims(library: &Library, event: &Listed, games: &[NamedGame], claims: &[Claim]) -> Result<Proposal> {
    let (signature, example) = (event.signature(), scenario::example(library, event));
    let in_example = example.get(Key::Params).and_then(|params| params.table().ok()).unwrap_or_default();
    let is_open = |name: &&str| values(claims, signature.param(name)).is_empty();
    let open: Vec<&str> = in_example.iter().map(|param| param.0.key.as_str()).filter(is_open).collect();
    let is_required =
        |name: &str| signature.param(name).is_some_and(|at| signature.params[at].default.is_none());

    let attempt = |lent: &[&str]| {
        let is_borrowed = |name: &str| open.contains(&name) && (is_required(name) || lent.contains(&name));
        let mut borrowed: Vec<_> =
            open.iter().filter(|name| is_borrowed(name)).map(|name| (*name).to_owned()).collect();
        let mut request = example.clone();
        request.retain_params(is_borrowed);
        if !claims.is_empty() {
            set_claims(&mut request, library, event, claims)?;
        }
        set_games(&mut request, games);
        let scenario = sound(library, &request)?;
        if let ([_], [item]) = (claims, &values(claims, None)[..])
            && !can_give(library, &scenario, item)
        {
            (request, borrowed) = (wherever_it_occurs(library, event, request, item)?, Vec::new());
        }
        Ok(Proposal { request, claims: claims.to_vec(), borrowed })
    };
    let fewer = [&[][..]].into_iter().chain(open.chunks(1)).filter(|_| !claims.is_empty());
    fewer.map(attempt).find(Result::is_ok).unwrap_or_else(|| attempt(&open))
}

fn values(claims: &[Claim], param: Option<usize>) -> Vec<&str> {
    let own = claims.iter().filter(|claim| claim.param == param && claim.refusal.is_none());
    own.flat_map(|claim| &claim.values).map(String::as_str).collect()
}

/// The example's own choice of items and games goes too.
fn set_claims(request: &mut Request, library: &Library, event: &Listed, claims: &[Claim]) -> Result<()> {
    request.remove(Key::Only);
    if library.is_default(&event.game) {
        request.remove(Key::Game);
    }
    let params = event.signature().params.iter().enumerate();
    let names =
        params.map(|(at, param)| (Some(at), format!("params.{}", param.name.text), param.domain.is_list()));
    for (param, name, is_list) in names.chain([(None, Key::Only.name().to_owned(), false)]) {
        let values = values(claims, param).join(if is_list { "|" } else { "," });
        if !values.is_empty() {
            request.overlay(&Request::from_setting(&format!("{name}={values}"))?);
        }
    }
    Ok(())
}

pub fn set_games(request: &mut Request, games: &[NamedGame]) {
    let names: Vec<_> = games.iter().map(|named| named.name.as_str()).collect();
    if let Ok(games) = Request::from_setting(&format!("game={}", names.join(",")))
        && !names.is_empty()
    {
        request.overlay(&games);
    }
}

/// Where the example never gives an item: a sweep of its first parameter that takes names.
fn wherever_it_occurs(
    library: &Library,
    event: &Listed,
    mut request: Request,
    item: &str,
) -> Result<Request> {
    let never = || Diagnostic::new(format!("{item} never comes of this"));
    let mut params = event.signature().params.iter();
    let param = params.find(|param| matches!(param.domain, Domain::Rows { .. })).ok_or_else(never)?;
    request.retain_params(|name| fold(name) == param.name.key);
    request.set_param(&param.name.text, "*");
    request.set(Key::Method, "exact");
    can_give(library, &sound(library, &request)?, item).then_some(request).ok_or_else(never)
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
