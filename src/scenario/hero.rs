//! The key `hero`: whose values fill what the question leaves out.

use std::collections::BTreeMap;

use super::sweep::Sweep;
use crate::diagnostic::{Diagnostic, Result};
use crate::hero::{self, Field, Hero, Reading};
use crate::lang::{Fields, Parameter};
use crate::limits::Limits;
use crate::request::{Item, Key, Value};
use crate::text::Load;
use crate::text::names::Name;

/// The hero as far as a question has use for it, which is all that links and records carry.
#[derive(Debug)]
pub struct UsedHero {
    pub used: Hero,
    pub game: GameFrom,
}

/// What settled the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GameFrom {
    Question,
    Hero,
    Default,
}

/// Reads the path of a paste or a hero file, or else the fields themselves.
pub fn read(item: &Item, files: &dyn Load, limits: &Limits) -> Result<Reading, Vec<Diagnostic>> {
    let Value::Table(fields) = &item.value else {
        return Hero::read(&item.read(|path| files.load(path, &item.span.source))?, limits);
    };
    let mut hero = Hero::default();
    for (name, item) in fields {
        let texts = match &item.value {
            Value::List(items) => items.iter().map(Item::text).collect::<Result<Vec<_>>>()?,
            _ => vec![item.text()?],
        };
        hero.set(&name.text, &texts.join(",")).map_err(|error| error.at(&name.span.to(&item.span)))?;
    }
    Ok(Reading { hero, notes: Vec::new() })
}

/// The fields as rules read them.
pub fn cells(hero: &Hero) -> Fields {
    let cell = |value: &hero::Value| match value {
        hero::Value::Names(names) => names.join(";"),
        one => one.to_string(),
    };
    hero.values().map(|(field, value)| (field.name.clone(), cell(value))).collect()
}

pub fn game(hero: &Hero) -> Option<String> {
    hero.get(Key::Game.name()).map(ToString::to_string)
}

/// Refuses a user's rule that names a field which no hero has.
pub fn check_fields(sweep: &Sweep) -> Result<()> {
    let named = sweep.question.signature.params.iter().flat_map(fields_of);
    for name in named.filter(|name| !name.span.source.built_in) {
        let field = Field::named(&name.text).map_err(|error| error.at(&name.span))?;
        if field.name != name.key {
            let error = name.span.error("a rule names a field by its key");
            return Err(error.help(format!("write `{}`", field.name)));
        }
    }
    Ok(())
}

fn fields_of(param: &Parameter) -> impl Iterator<Item = &Name> {
    param.fill.iter().flat_map(|fill| &fill.fields)
}

impl UsedHero {
    /// `given` has the parameters that have a value at every point.
    pub(super) fn new(mut hero: Hero, sweeps: &[Sweep], given: &[(Name, Item)], game: GameFrom) -> Self {
        let params = sweeps.iter().flat_map(|sweep| &sweep.question.signature.params);
        let open = params.filter(|param| given.iter().all(|given| given.0.key != param.name.key));
        let mut used: Vec<&str> = open.flat_map(fields_of).map(|field| field.key.as_str()).collect();
        used.extend((game == GameFrom::Hero).then_some(Key::Game.name()));
        hero.retain(|field| used.contains(&field.name.as_str()));
        Self { used: hero, game }
    }

    /// Each field, as a person would type it.
    pub fn texts(&self) -> BTreeMap<String, String> {
        self.used.values().map(|(field, value)| (field.name.clone(), value.to_string())).collect()
    }
}
