//! The controls that a question needs, from what its event takes in the games that are chosen.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::standing::{self, Standing};
use crate::games::Game;
use crate::games::catalogue::{self, About, one_line};
use crate::games::library::Library;
use crate::lang::{self, Signature};
use crate::report::catalogue::{DAGGER, default_of, is_built_in, rule_text};
use crate::request::{Key, Request};
use crate::scenario::Scenario;

/// An event with no more parameters than this has none folded away.
const FEW_PARAMETERS: usize = 4;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Form {
    question: String,
    notes: String,
    topic: String,
    params: Vec<Parameter>,
    games: Vec<GameChoice>,
    outcomes: Vec<OutcomeDoc>,
    items: Vec<String>,
    rule: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Parameter {
    name: String,
    label: String,
    doc: String,
    domain: Domain,
    takes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<String>,
    /// What the hero gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    filled: Option<String>,
    is_prominent: bool,
    is_hidden: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Domain {
    Number { low: i32, high: i32 },
    Truth,
    Name { names: Vec<String> },
    List { choices: Vec<Choice> },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Choice {
    name: String,
    short: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GameChoice {
    name: String,
    title: String,
    is_chosen: bool,
    is_variant: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct OutcomeDoc {
    name: String,
    doc: String,
}

impl Form {
    /// None if not even the event or the expression makes sense.
    pub fn of(request: &Request, library: &Library) -> Option<Self> {
        if let Some(sweeps) = Scenario::sweeps_of(request, library.files.open, library.limits) {
            let chosen: Vec<_> =
                sweeps.iter().map(|sweep| (&sweep.game, &sweep.question.signature)).collect();
            let standings = standing::in_sweeps(request, &sweeps, library.limits);
            return Some(Self::new(&chosen, &standings, request, library));
        }
        let event = library.event(&request.get(Key::Event)?.name().ok()?, None).ok()?;
        let mut form = Self::new(&[(&event.game, event.signature())], &BTreeMap::new(), request, library);
        // The hero's game may be one that lacks the event. Ticking another is then the way out.
        form.games.iter_mut().for_each(|game| game.is_chosen &= request.get(Key::Hero).is_none());
        Some(form)
    }

    fn new(
        chosen: &[(&Arc<Game>, &Signature)],
        standings: &BTreeMap<String, Standing>,
        request: &Request,
        library: &Library,
    ) -> Self {
        let (first, signatures) = (chosen[0].1, || chosen.iter().map(|(_, signature)| signature));
        let is_event = request.get(Key::Event).is_some();
        let About { question, notes, topic, example, .. } =
            if is_event { catalogue::about(first) } else { About::default() };

        let example = Request::from_line(&format!("event={} {example}", first.name()));
        let in_example = example.params();
        let mut params = IndexMap::new();
        for param in signatures().flat_map(|signature| &signature.params) {
            // What is optional, and asked only at times, is a clue that the player may have.
            let is_prominent = param.default.is_none()
                || param.applies.is_some() && standing::is_optional(param)
                || first.params.len() <= FEW_PARAMETERS
                || in_example.iter().any(|(name, _)| name.key == param.name.key);
            let alone = Standing::alone(param);
            let standing = standings.get(&param.name.key).unwrap_or(&alone);
            params.entry(&param.name.key).or_insert_with(|| Parameter::new(standing, is_prominent));
        }

        let mut outcomes = IndexMap::new();
        for outcome in signatures().flat_map(|signature| &signature.outcomes) {
            outcomes.entry(outcome.name.text.clone()).or_insert_with(|| one_line(&outcome.doc));
        }
        let items: IndexSet<_> = first.outcome_names().skip(first.outcomes.len()).collect();

        let is_everywhere = !is_event || !is_built_in(first);
        let has_it = |game: &&Arc<Game>| {
            is_everywhere || game.built_in_rules().is_ok_and(|book| book.offers(&first.event.item.name))
        };
        let choice = |game: &Arc<Game>| GameChoice {
            name: short_name(game, library).to_owned(),
            title: game.title().to_owned(),
            is_chosen: chosen.iter().any(|(other, _)| other.name() == game.name()),
            is_variant: game.is_built_in()
                && game.built_in_rules().is_ok_and(|book| book.is_partly_checked()),
        };
        let rule = rule_text(first);
        Self {
            question,
            notes: if rule.contains('†') { format!("{notes} {DAGGER}") } else { notes },
            topic,
            params: params.into_values().collect(),
            games: library.games.all().iter().filter(has_it).map(choice).collect(),
            outcomes: outcomes.into_iter().map(|(name, doc)| OutcomeDoc { name, doc }).collect(),
            items: items.into_iter().map(str::to_owned).collect(),
            rule,
        }
    }
}

/// A game's name as people type it: from its number on, if that is enough to find it.
pub fn short_name<'g>(game: &'g Game, library: &Library) -> &'g str {
    let number = game.name().trim_start_matches(|c: char| !c.is_ascii_digit());
    let is_enough = library.games.find(number).is_ok_and(|found| found.name() == game.name());
    if is_enough { number } else { game.name() }
}

impl Parameter {
    fn new(standing: &Standing, is_prominent: bool) -> Self {
        let (param, choices) = (&standing.param, standing.choices().into_iter());
        let domain = match &param.domain {
            &lang::Domain::Numbers { low, high } => Domain::Number { low, high },
            lang::Domain::Bool => Domain::Truth,
            domain if domain.is_list() => {
                let choice = |(name, short): (&str, &str)| Choice { name: name.into(), short: short.into() };
                Domain::List { choices: choices.map(choice).collect() }
            }
            _ => Domain::Name { names: choices.map(|(_, short)| short.to_owned()).collect() },
        };
        Self {
            name: param.name.text.clone(),
            label: param.label(),
            doc: one_line(&param.doc),
            domain,
            takes: param.domain.to_string(),
            default: default_of(param),
            filled: standing.filled.iter().flatten().next().map(ToString::to_string),
            is_prominent,
            is_hidden: !standing.applies && !standing.is_given,
        }
    }
}
