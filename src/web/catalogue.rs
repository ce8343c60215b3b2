//! What the first page offers: a few good questions, every event by topic, and the search.

use itertools::Itertools;
use serde::Serialize;

use super::files::Texts;
use super::form::short_name;
use super::hero::{self, HeroField};
use super::rules::{self, Rules};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::games::library::{Library, Listed, by_topic};
use crate::lang::ast::Form;
use crate::limits::{Limit, Limits};
use crate::report::catalogue::{list_games, list_table};
use crate::request::{FieldName, Key, Request};
use crate::scenario::{self, Method};
use crate::search::{self, Suggestion};

const MOST_STARTERS: usize = 9;

/// The example scenarios that are offered as good questions.
#[derive(rust_embed::Embed)]
#[folder = "scenarios/questions"]
struct Starters;

/// A question that is ready to ask. Its link has no seed, and so takes the rules and the hero of whoever opens it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    event: String,
    question: String,
    /// The line for `ask` that would ask it.
    line: String,
    link: String,
    /// How it departs from what was searched for.
    remarks: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    version: &'static str,
    starters: Vec<Offer>,
    topics: Vec<Topic>,
    keys: Vec<KeyTerms>,
    hero_fields: Vec<HeroField>,
    most_bytes_in_file: u64,
}

/// What a visitor's rules add.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Own {
    events: Vec<Offer>,
    /// Their titles.
    games: Vec<String>,
    /// The games and their bases, as the key `game` takes them.
    compared: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Topic {
    name: String,
    events: Vec<Offer>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
struct KeyTerms {
    key: &'static str,
    meaning: &'static str,
    example: String,
    has_entries: bool,
    is_file: bool,
    choices: Vec<&'static str>,
}

impl Offer {
    /// `examples` are the parameters and keys that may give way to a hero.
    fn new(question: &str, request: &Request, examples: &[String]) -> Result<Self> {
        let event = request.get(Key::Event).map(|event| event.text()).transpose()?.unwrap_or_default();
        let mut request = request.clone();
        request.remove(Key::Seed);
        // Rule files that it does not carry are the visitor's.
        if request.carried().is_empty() {
            request.remove(Key::Rules);
        }
        Ok(Self {
            event: event.to_owned(),
            question: question.to_owned(),
            line: request.to_line().trim_start_matches("luckstone ask ").to_owned(),
            link: request.to_example_link(examples)?,
            remarks: Vec::new(),
        })
    }

    /// The game is no mere example where the default one lacks the event.
    fn example(library: &Library, event: &Listed) -> Result<Self> {
        let request = scenario::example(library, event);
        let is_example = |name: &FieldName| {
            name.param.is_some() || name.key == Key::Game.name() && library.is_default(&event.game)
        };
        let names = request.to_form().into_iter().map(|field| field.name).filter(is_example);
        Self::new(&event.about.question, &request, &names.map(|name| name.word()).collect::<Vec<_>>())
    }
}

impl Own {
    pub fn of(library: &Library) -> Self {
        let offer = |event: Listed| Offer::example(library, &event).ok();
        let with_bases = rules::own_games(library).flat_map(|game| game.base.iter().chain([game]));
        Self {
            events: rules::own_events(library).into_iter().filter_map(offer).collect(),
            games: rules::own_games(library).map(|game| game.title().to_owned()).collect(),
            compared: with_bases.map(|game| short_name(game, library)).unique().join(","),
        }
    }
}

pub fn whole(limits: &Limits) -> Result<Catalogue> {
    let library = Library::built_in(limits)?;
    let offer = |event: &Listed| Offer::example(&library, event);
    let topic = |(name, events): (&str, Vec<&Listed>)| {
        Ok(Topic { name: name.to_owned(), events: events.into_iter().map(offer).collect::<Result<_>>()? })
    };
    let scenarios = Starters::iter().filter(|path| path.ends_with(".toml"));
    Ok(Catalogue {
        version: env!("CARGO_PKG_VERSION"),
        starters: scenarios.take(MOST_STARTERS).map(|path| starter(&path)).collect::<Result<_>>()?,
        topics: by_topic(&library.events(None)?).into_iter().map(topic).collect::<Result<_>>()?,
        keys: Key::all().map(terms).collect(),
        hero_fields: hero::fields(),
        most_bytes_in_file: limits.get(Limit::FileSize),
    })
}

/// Rules with a mistake in them are left out.
pub fn search(words: &str, rules: &Rules, hero: &Texts, limits: &Limits) -> Result<Vec<Offer>> {
    let find = |library: &Library| {
        let offer = |mut found: Suggestion| {
            let mut with_hero = found.request.clone();
            with_hero.set_hero(hero);
            found.give_back(&hero::give_way(&mut with_hero, &found.borrowed, library.files.open, limits));
            let offer = Offer::new(&found.question, &found.request, &found.borrowed)?;
            Ok(Offer { remarks: found.remarks, ..offer })
        };
        search::find(library, words, None)?.into_iter().map(offer).collect()
    };
    rules.browse(limits, find).or_else(|_| find(&Library::built_in(limits)?))
}

/// What `luckstone list` prints for these words, as the rules' own documentation gives them.
pub fn list(words: &str, limits: &Limits) -> Result<String> {
    let library = Library::built_in(limits)?;
    let (what, game) = match words.split_once(" --game ") {
        Some((what, game)) => (what, library.games.find(game)),
        None => (words, library.games.default_game()),
    };
    if what == "games" {
        return list_games(&library.games);
    }
    let book = library.rules(&*game?)?;
    let table =
        book.definitions().find(|found| found.item.form == Form::Table && found.item.name.key == what);
    let table = table.ok_or_else(|| Diagnostic::new(format!("there is no list of \"{what}\"")))?;
    Ok(list_table(&*book.table(table)?, &table.layers()[0].item.doc()))
}

/// The scenario's title stays out of the link, since a change to the question would make it false.
fn starter(path: &str) -> Result<Offer> {
    let text = |path: &str| Starters::get(path).map(|file| String::from_utf8_lossy(&file.data).into_owned());
    let mut request = Request::from_file(&Source::new(path, text(path).unwrap_or_default()));
    let mut files = Vec::new();
    request.move_paths(|path| {
        files.extend(text(path).map(|text| (path.to_owned(), text)));
        Ok(path.to_owned())
    })?;
    request.carry(files);
    let title = request.remove(Key::Title);
    // What it compares is the point of it, and a claim or a log is about the values that it has.
    let is_judged = request.get(Key::Claims).or(request.get(Key::Observed)).is_some();
    let single = request.params().iter().filter(|param| !is_judged && param.1.text().is_ok());
    let examples: Vec<_> = single.map(|param| param.0.key.clone()).collect();
    Offer::new(title.as_ref().map_or(Ok(path), |title| title.text())?, &request, &examples)
}

fn terms(key: Key) -> KeyTerms {
    // An example is written for a shell, with its flag and its quotes.
    let example = key.example().and_then(|example| shlex::split(&example)?.into_iter().nth(1));
    KeyTerms {
        key: key.name(),
        meaning: key.meaning(),
        example: example.unwrap_or_default(),
        has_entries: key.has_entries(),
        is_file: key.names_files(),
        choices: match key {
            Key::Method => Method::ALL.map(|method| method.0).to_vec(),
            Key::Raw => vec!["false", "true"],
            _ => Vec::new(),
        },
    }
}
