//! `list` and `show`.

use std::path::Path;
use std::sync::Arc;

use super::args::Whose;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::games::{Game, Games, catalogue};
use crate::lang::ast::{ItemKind, Name};
use crate::lang::{self, Extras, Rulebook, Space};
use crate::limits::Limits;
use crate::report::catalogue as text;
use crate::store::Files;
use crate::text::names::{advise, fold, listed};

struct Library {
    games: Games,
    files: Files,
    /// The game that the flags name.
    chosen: Option<Arc<Game>>,
}

impl Library {
    fn open(whose: &Whose, limits: &Limits) -> Result<Self> {
        let files = Files::in_folder(Path::new(""), limits);
        let games = Games::with_rules(
            &whose.rules.iter().map(|path| files.open(path)).collect::<Result<Vec<_>>>()?,
            limits,
        )?;
        Ok(Self { chosen: whose.game.as_ref().map(|name| games.find(name)).transpose()?, games, files })
    }

    fn game_or(&self, fallback: Option<Arc<Game>>, limits: &Limits) -> Result<(Arc<Game>, Arc<Rulebook>)> {
        let game = self.chosen.clone().or(fallback).map_or_else(|| self.games.default_game(), Ok)?;
        let book = self.games.rules(&game, &self.files, limits)?;
        Ok((game, book))
    }
}

pub fn list(what: &str, whose: &Whose, limits: &Limits) -> Result<String> {
    let library = Library::open(whose, limits)?;
    let (_, book) = library.game_or(None, limits)?;
    let defined = || book.by_users().chain(book.all(Space::Value));
    let tables = || defined().filter(|found| matches!(found.item.kind, ItemKind::Table(_)));
    let table_names = || tables().map(|table| table.item.name.text.as_str());
    match fold(what).as_str() {
        "games" => text::list_games(&library.games),
        "reference" => text::reference(&Games::built_in()?),
        "tables" => Ok(listed(table_names()) + "\n"),
        "events" if library.chosen.is_none() && whose.rules.is_empty() => {
            Ok(text::list_events(catalogue::events(&library.games)?.iter().map(|event| &event.1.signature)))
        }
        "events" => {
            let is_new_event = |found: &&Arc<lang::Definition>| {
                matches!(found.item.kind, ItemKind::Event(_)) && found.earlier.is_none()
            };
            let events = book.by_users().filter(is_new_event).chain(book.events());
            let events: Vec<_> = events
                .map(|event| lang::of_event(&book, event, Extras::default(), limits))
                .collect::<Result<_>>()?;
            Ok(text::list_events(events.iter().map(|event| &event.signature)))
        }
        key => match tables().find(|table| table.item.name.key == key) {
            Some(table) => Ok(text::list_table(&*table.table()?, &table.layers()[0].item.doc)),
            None => Err(Diagnostic::new(format!("there is no list of \"{what}\"")).help(
                advise(what, ["events", "games", "tables"].into_iter().chain(table_names()))
                    .unwrap_or_else(|| "try `luckstone list tables`".into()),
            )),
        },
    }
}

pub fn show(event: &str, whose: &Whose, rule: bool, limits: &Limits) -> Result<String> {
    let library = Library::open(whose, limits)?;
    let default = library.games.default_game()?;
    let first_with_it = [&default]
        .into_iter()
        .chain(library.games.all())
        .find(|game| catalogue::built_in(game, event).is_some());
    let (game, book) = library.game_or(first_with_it.cloned(), limits)?;
    let name = Name::new(event, Source::new("the command line", event).span(0..event.len()));
    let question = lang::of_event(
        &book,
        catalogue::find_event(&library.games, &game, &book, &name)?,
        Extras::default(),
        limits,
    )?;
    match rule {
        true => Ok(text::rule_text(&question.signature)),
        false => text::show(&question.signature, &game, library.chosen.is_some(), &library.games),
    }
}
