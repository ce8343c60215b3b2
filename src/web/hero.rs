//! The visitor's hero: its card, and the examples that give way to it.

use serde::{Deserialize, Serialize};

use super::files::Texts;
use super::standing::is_optional;
use crate::diagnostic::{Diagnostic, Source};
use crate::hero::{Field, Hero, Reading, Takes};
use crate::lang::{Domain, Parameter};
use crate::limits::Limits;
use crate::request::{Key, Request};
use crate::scenario::Scenario;
use crate::text::files::Open;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum GivenHero {
    /// A paste or a hero file.
    Text(String),
    Fields(Texts),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    /// Each that is known, as a person would type it.
    fields: Texts,
    /// What only the paste showed.
    notes: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HeroField {
    name: &'static str,
    label: &'static str,
    /// Empty unless it takes one of a few texts.
    choices: Vec<&'static str>,
    is_list: bool,
}

impl GivenHero {
    pub fn card(&self, limits: &Limits) -> Result<Card, Vec<Diagnostic>> {
        let Reading { hero, notes } = match self {
            Self::Text(text) => Hero::read(&Source::new("this text", text), limits)?,
            Self::Fields(fields) => {
                let mut hero = Hero::default();
                fields.iter().try_for_each(|(name, text)| hero.set(name, text))?;
                Reading { hero, notes: Vec::new() }
            }
        };
        let fields = hero.values().map(|(field, value)| (field.name.clone(), value.to_string())).collect();
        Ok(Card { fields, notes, warnings: hero.warnings() })
    }
}

pub fn fields() -> Vec<HeroField> {
    let terms = |field: &'static Field| HeroField {
        name: &field.name,
        label: &field.label,
        choices: match &field.takes {
            Takes::Truth => vec!["true", "false"],
            Takes::Word(choices) => choices.names().collect(),
            Takes::Whole(_) | Takes::Names(_) => Vec::new(),
        },
        is_list: matches!(field.takes, Takes::Names(_)),
    };
    Field::all().iter().map(terms).collect()
}

/// Takes out of a request with a hero those of `examples` that describe a made-up one, and says which.
/// Where the hero's value is not known, the default comes in, which the answer names as an assumption.
pub fn give_way(request: &mut Request, examples: &[String], open: Open, limits: &Limits) -> Vec<String> {
    let hero = request.get(Key::Hero).and_then(|hero| hero.table().ok()).unwrap_or_default();
    let known: Vec<_> = hero.iter().map(|field| field.0.key.clone()).collect();
    if known.is_empty() || examples.is_empty() {
        return Vec::new();
    }
    let (game, mut gone) = (Key::Game.name().to_owned(), Vec::new());
    if known.contains(&game) && examples.contains(&game) {
        gone.extend(request.remove(Key::Game).map(|_| game));
    }
    let can_go = |param: &&Parameter| match &param.fill {
        Some(fill) => param.default.is_some() || fill.fields.iter().all(|field| known.contains(&field.key)),
        // An optional number, such as a price, is what the made-up hero saw, and may not fit another.
        None => matches!(param.domain, Domain::Numbers { .. }) && is_optional(param),
    };
    let sweeps = Scenario::sweeps_of(request, open, limits).unwrap_or_default();
    let params = sweeps.iter().flat_map(|sweep| &sweep.question.signature.params).filter(can_go);
    gone.extend(params.map(|param| param.name.key.clone()).filter(|key| examples.contains(key)));
    request.retain_params(|key| gone.iter().all(|other| other != key));
    gone
}
