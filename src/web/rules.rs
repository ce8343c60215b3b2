//! A visitor's own rules: what they add to the library, and which files they use.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::files::{Texts, nowhere};
use crate::diagnostic::Result;
use crate::games::Game;
use crate::games::library::{Library, Listed};
use crate::lang::ast::Form;
use crate::limits::Limits;
use crate::report::catalogue::is_built_in;
use crate::request::{Item, Key, Request};
use crate::text::files::{Open, among};

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rules {
    /// The rule files.
    paths: Vec<String>,
    /// Their texts, and those of the files that they name.
    files: Texts,
}

impl Rules {
    /// Has a request use them.
    pub fn join(&self, request: &mut Request) {
        request.add_rules(&self.paths);
        request.carry(self.files.clone().into_iter().chain(request.carried()));
    }

    /// Shows `visit` the library with them in it, if they are sound.
    pub fn browse<T>(&self, limits: &Limits, visit: impl FnOnce(&Library) -> Result<T>) -> Result<T> {
        let mut request = Request::default();
        request.add_rules(&self.paths);
        let open = |path: &str| among(&self.files, path).or_else(|_| nowhere(path));
        visit(&library(&request, &open, limits)?)
    }
}

/// The files that a key names.
pub fn paths(request: &Request, key: Key) -> Vec<String> {
    let names = request.get(key).and_then(|item| Item::names(item).ok()).unwrap_or_default();
    names.into_iter().map(|path| path.text).collect()
}

/// With a request's rules, if they are sound.
pub fn library<'l>(request: &Request, open: Open<'l>, limits: &'l Limits) -> Result<Library<'l>> {
    let library = Library::open(&paths(request, Key::Rules), request.files(open), limits)?;
    games_changed(&library)?.iter().try_for_each(|game| library.rules(game).map(drop))?;
    Ok(library)
}

pub fn own_games<'l>(library: &'l Library) -> impl Iterator<Item = &'l Arc<Game>> {
    library.games.all().iter().filter(|game| !game.is_built_in())
}

/// The games in which the visitor's rules can all be seen.
fn games_changed(library: &Library) -> Result<Vec<Arc<Game>>> {
    Ok([library.games.default_game()?].into_iter().chain(own_games(library).cloned()).collect())
}

pub fn own_events(library: &Library) -> Vec<Listed> {
    let books = games_changed(library).into_iter().flatten().filter_map(|game| library.rules(&game).ok());
    let books: Vec<_> = books.collect();
    let events = books.iter().flat_map(|book| book.by_users()).filter(|own| own.item.form == Form::Event);
    let names =
        events.map(|event| &event.item.name).sorted_by_key(|name| &name.key).dedup_by(|a, b| a.key == b.key);
    let found = names.filter_map(|name| library.event(name, None).ok());
    found.filter(|event| !is_built_in(event.signature())).collect()
}

/// The files that a request's keys name, and those that its rules do.
pub fn files_named(request: &Request, library: Option<Library>) -> BTreeSet<String> {
    let by_keys = Key::all().filter(|key| key.names_files()).flat_map(|key| paths(request, key));
    by_keys.chain(library.into_iter().flat_map(|library| library.files.into_loaded().into_keys())).collect()
}
