//! The player's own hero, read from the game's text ([`paste`]) or from a hero file ([`file`]).
//!
//! What the games show, and what it means, is in the tables of `games/rules/tables/hero/`.

mod facts;
mod field;
mod file;
mod paste;
mod pattern;
mod rules;
mod table;

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use facts::Facts;
pub use field::{Field, Takes, Value};
pub use file::is_kept_in;
use rules::Rules;
use table::table;

/// Far more than any screen or dumplog has. This much takes about a second to read.
const MOST_BYTES: usize = 1_000_000;

static WARNINGS: LazyLock<Rules> = LazyLock::new(|| Rules::new(table!("warnings")));

/// The fields that are known. One that is not is never guessed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hero(BTreeMap<&'static str, Value>);

/// A hero that was just read.
#[derive(Clone, Debug)]
pub struct Reading {
    pub hero: Hero,
    /// What the player should know of the paste, and no field shows.
    pub notes: Vec<String>,
}

impl Hero {
    /// Reads a paste or a hero file. It is an error if that tells no more than the game.
    pub fn read(source: &Arc<Source>, limits: &Limits) -> Result<Reading, Vec<Diagnostic>> {
        if source.text.len() as u64 > limits.get(Limit::FileSize) {
            return Err(limits.exceeded(Limit::FileSize).about(&source.name).into());
        }
        if source.text.len() > MOST_BYTES {
            let error =
                format!("{} is too long for a hero: it has more than {MOST_BYTES} bytes", source.name);
            return Err(Diagnostic::new(error).help("keep only the latest screens, or one dumplog").into());
        }
        let reading = if file::is_hero_file(&source.text) {
            Reading { hero: file::read(source)?, notes: Vec::new() }
        } else {
            let facts = paste::facts(&source.text);
            Reading { hero: Self::from_facts(&facts), notes: notes(&facts) }
        };
        if reading.hero.0.keys().all(|&name| name == "game") {
            return Err(Diagnostic::new(format!("there is no hero in {}", source.name))
                .help("paste the status lines from the foot of the game's screen, which show St: and HP:")
                .help("the ^X screens, the inventory, the skills, the discoveries and a dumplog are read too")
                .help("or write a hero file, with lines like `xl = 14`")
                .into());
        }
        Ok(reading)
    }

    /// A fact that does not fit its field, such as a number that the screen's edge cut, says nothing.
    fn from_facts(facts: &Facts) -> Self {
        let read = |field: &'static Field| Some((&*field.name, field.read(facts.get(&field.name)?).ok()?));
        Self(Field::all().iter().filter_map(read).collect())
    }

    /// The value of the field with just this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// What is known, in the order of [`Field::all`].
    pub fn values(&self) -> impl Iterator<Item = (&'static Field, &Value)> {
        Field::all().iter().filter_map(|field| Some((field, self.get(&field.name)?)))
    }

    /// Sets a field from what a person typed. An empty text makes it unknown.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let field = Field::named(name)?;
        match text.trim() {
            "" => drop(self.0.remove(&*field.name)),
            text => self.put(field, field.read(text)?),
        }
        Ok(())
    }

    fn put(&mut self, field: &'static Field, value: Value) {
        self.0.insert(&field.name, value);
    }

    /// Forgets all but some fields, and what must be said of them: that the hero is polymorphed, say.
    pub fn retain(&mut self, mut keep: impl FnMut(&Field) -> bool) {
        let kept: Vec<_> = self.values().map(|(field, _)| field).filter(|field| keep(field)).collect();
        let stays = |(field, value): &(&Field, &Value)| {
            let is_true = **value == Value::Truth(true);
            kept.iter().any(|kept| kept.name == field.name || (is_true && field.qualifies(kept)))
        };
        self.0 = self.values().filter(stays).map(|(field, value)| (&*field.name, value.clone())).collect();
    }

    /// The ways in which this hero is not the one that the events assume.
    pub fn warnings(&self) -> Vec<String> {
        let mut facts = self.0.iter().map(|(&name, value)| (name.to_owned(), value.to_string())).collect();
        WARNINGS.apply("", &mut facts);
        notes(&facts)
    }
}

fn notes(facts: &Facts) -> Vec<String> {
    facts.get("notes").into_iter().flat_map(|notes| notes.lines()).map(str::to_owned).collect()
}

impl FromStr for Hero {
    type Err = Vec<Diagnostic>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self::read(&Source::new("the text", text), &Limits::default())?.hero)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_paste_is_refused() {
        let status = "Dlvl:5 $:212 HP:38(52) Pw:9(9) AC:3 Xp:5 T:3410\n";
        assert!(status.parse::<Hero>().is_ok());
        let errors = status.repeat(MOST_BYTES / status.len() + 1).parse::<Hero>().unwrap_err();
        assert!(errors[0].message().contains("more than 1000000 bytes"));
    }
}
