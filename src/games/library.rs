//! The events that someone can browse: the built-in ones, and those of their own rule files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::catalogue::{self, About};
use super::{Game, Games};
use crate::diagnostic::{Result, Source};
use crate::lang::{self, Definition, Extras, Rulebook, Signature, Space};
use crate::limits::Limits;
use crate::text::Load;
use crate::text::files::{Files, among};
use crate::text::names::Name;

const NO_TOPIC: &str = "Other events";

pub struct Library<'l> {
    pub games: Games,
    /// The user's rule files, by the paths that they were given as.
    pub rule_files: Vec<String>,
    pub files: Files<'l>,
    pub limits: &'l Limits,
}

/// An event, as one game has it.
pub struct Listed {
    pub game: Arc<Game>,
    pub about: About,
    signature: Signature,
}

impl Listed {
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    pub fn name(&self) -> &str {
        self.signature.name()
    }
}

impl<'l> Library<'l> {
    pub fn open(rule_files: &[String], files: Files<'l>, limits: &'l Limits) -> Result<Self> {
        let nowhere = Source::new("", "");
        let sources: Vec<_> =
            rule_files.iter().map(|path| files.load(path, &nowhere)).collect::<Result<_>>()?;
        let games = Games::with_rules(&sources, limits)?;
        Ok(Self { games, rule_files: rule_files.to_vec(), files, limits })
    }

    pub fn built_in(limits: &'l Limits) -> Result<Self> {
        Self::open(&[], Files::new(BTreeMap::new(), &|path| among(&BTreeMap::new(), path)), limits)
    }

    pub fn rules(&self, game: &Game) -> Result<Arc<Rulebook>> {
        self.games.rules(game, &self.files, self.limits)
    }

    pub fn is_default(&self, game: &Arc<Game>) -> bool {
        self.games.default_game().is_ok_and(|default| Arc::ptr_eq(&default, game))
    }

    /// The chosen game alone; or else the default one, and then every other.
    fn in_reach(&self, chosen: Option<&Arc<Game>>) -> Result<Vec<Arc<Game>>> {
        let Some(game) = chosen else {
            return Ok([self.games.default_game()?].iter().chain(self.games.all()).cloned().collect());
        };
        Ok(vec![Arc::clone(game)])
    }

    /// The events by name, each as the first game in reach has it.
    pub fn events(&self, chosen: Option<&Arc<Game>>) -> Result<Vec<Listed>> {
        let mut found = BTreeMap::new();
        for (at, game) in self.in_reach(chosen)?.iter().enumerate() {
            // A user's file is written for one game, and need not fit the others.
            let book = if at == 0 || !game.is_built_in() { self.rules(game) } else { game.built_in_rules() }?;
            let is_event = |own: &&Arc<Definition>| {
                book.find(Space::Event, &own.item.name).is_some_and(|event| Arc::ptr_eq(event, own))
            };
            for event in book.by_users().filter(is_event).chain(book.events()) {
                if !found.contains_key(&event.item.name.key) && book.offers(&event.item.name) {
                    found.insert(event.item.name.key.clone(), self.listed(game, &book, event)?);
                }
            }
        }
        Ok(found.into_values().collect())
    }

    /// Every event, as the chosen game has it if it does.
    pub fn events_from(&self, chosen: Option<&Arc<Game>>) -> Result<Vec<Listed>> {
        let mut events = self.events(chosen)?;
        if chosen.is_some() {
            let mut others = self.events(None)?;
            others.retain(|other| events.iter().all(|own| own.name() != other.name()));
            events.extend(others);
        }
        Ok(events)
    }

    /// One event, as the first game in reach has it.
    pub fn event(&self, name: &Name, chosen: Option<&Arc<Game>>) -> Result<Listed> {
        let games = self.in_reach(chosen)?;
        let game = games.iter().find(|game| self.has(game, name)).unwrap_or(&games[0]);
        let book = self.rules(game)?;
        let event = catalogue::find_event(&self.games, game, &book, name)?;
        self.listed(game, &book, event)
    }

    fn listed(&self, game: &Arc<Game>, book: &Arc<Rulebook>, event: &Arc<Definition>) -> Result<Listed> {
        let signature = lang::of_event(book, event, Extras::default(), self.limits)?.signature;
        Ok(Listed { game: Arc::clone(game), about: catalogue::about(&signature), signature })
    }

    /// Whether any game has an event of this name.
    pub fn knows(&self, event: &Name) -> bool {
        self.games.all().iter().any(|game| self.has(game, event))
    }

    pub fn has(&self, game: &Game, event: &Name) -> bool {
        self.rules(game).is_ok_and(|book| book.offers(event))
    }
}

/// The events under their topics, in alphabetical order. Those that name none come last.
pub fn by_topic(events: &[Listed]) -> Vec<(&str, Vec<&Listed>)> {
    let mut topics: BTreeMap<(bool, &str), Vec<&Listed>> = BTreeMap::new();
    for event in events {
        topics.entry((event.about.topic.is_empty(), &event.about.topic)).or_default().push(event);
    }
    topics
        .into_iter()
        .map(|((has_none, topic), events)| (if has_none { NO_TOPIC } else { topic }, events))
        .collect()
}
