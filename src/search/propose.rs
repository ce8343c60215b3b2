//! From an event and what a search mentions to a request that runs.

use std::sync::atomic::AtomicBool;

use super::query::NamedGame;
use super::values::Mention;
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
    pub mentions: Vec<Mention>,
    /// The parameters whose values come from the event's example.
    pub borrowed: Vec<String>,
}

/// None if the event cannot be asked, even with one of the mentions left out.
pub fn proposal(
    library: &Library,
    event: &Listed,
    games: &[NamedGame],
    mentions: &[Mention],
) -> Option<Proposal> {
    let error = match with_mentions(library, event, games, mentions) {
        Ok(proposal) => return Some(proposal),
        Err(error) => error,
    };
    (0..mentions.len()).rev().find_map(|at| {
        let mut fewer = mentions.to_vec();
        fewer[at].refusal.get_or_insert(error.clone());
        with_mentions(library, event, games, &fewer).ok()
    })
}

/// The values that are mentioned, and as few of the example's as it takes to run.
/// With no mentions, it is the example. Its games are never lent, since they would overrule a hero's.
fn with_mentions(
    library: &Library,
    event: &Listed,
    games: &[NamedGame],
    mentions: &[Mention],
) -> Result<Proposal> {
    let (signature, mut example) = (event.signature(), scenario::example(library, event));
    if library.is_default(&event.game) {
        example.remove(Key::Game);
    }
    let is_open = |name: &&str| values(mentions, signature.param(name)).is_empty();
    let open: Vec<&str> = example.params().iter().map(|param| param.0.key.as_str()).filter(is_open).collect();
    let is_required =
        |name: &str| signature.param(name).is_some_and(|at| signature.params[at].default.is_none());

    let attempt = |lent: &[&str]| {
        let is_borrowed = |name: &str| open.contains(&name) && (is_required(name) || lent.contains(&name));
        let mut borrowed: Vec<_> =
            open.iter().filter(|name| is_borrowed(name)).map(|name| (*name).to_owned()).collect();
        let mut request = example.clone();
        request.retain_params(is_borrowed);
        if !mentions.is_empty() {
            set_mentions(&mut request, event, mentions)?;
        }
        set_games(&mut request, games);
        let scenario = checked(library, &request)?;
        if let ([_], [item]) = (mentions, &values(mentions, None)[..])
            && !can_give(library, &scenario, item)
        {
            (request, borrowed) = (wherever_it_occurs(library, event, request, item)?, Vec::new());
        }
        Ok(Proposal { request, mentions: mentions.to_vec(), borrowed })
    };
    let fewer = [&[][..]].into_iter().chain(open.chunks(1)).filter(|_| !mentions.is_empty());
    fewer.map(attempt).find(Result::is_ok).unwrap_or_else(|| attempt(&open))
}

fn values(mentions: &[Mention], param: Option<usize>) -> Vec<&str> {
    let own = mentions.iter().filter(|mention| mention.param == param && mention.refusal.is_none());
    own.flat_map(|mention| &mention.values).map(String::as_str).collect()
}

/// The example's own choice of items goes too.
fn set_mentions(request: &mut Request, event: &Listed, mentions: &[Mention]) -> Result<()> {
    request.remove(Key::Only);
    let params = event.signature().params.iter().enumerate();
    let names =
        params.map(|(at, param)| (Some(at), format!("params.{}", param.name.text), param.domain.is_list()));
    for (param, name, is_list) in names.chain([(None, Key::Only.name().to_owned(), false)]) {
        let values = values(mentions, param).join(if is_list { "|" } else { "," });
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
    can_give(library, &checked(library, &request)?, item).then_some(request).ok_or_else(never)
}

/// The scenario, or the first thing that is wrong with it.
pub fn checked(library: &Library, request: &Request) -> Result<Scenario> {
    let scenario =
        Scenario::of(request, library.files.open, library.limits).map_err(|mut errors| errors.remove(0))?;
    let errors = study::check(&scenario, library.limits, &AtomicBool::new(false));
    errors.into_iter().next().map_or(Ok(scenario), Err)
}

fn can_give(library: &Library, scenario: &Scenario, item: &str) -> bool {
    let lowered = scenario
        .each_point()
        .flat_map(|point| lang::lower(&point.sweep.question, &point.given, library.limits));
    lowered.flat_map(|lowered| lowered.program.outputs).any(|output| output.name == item)
}
