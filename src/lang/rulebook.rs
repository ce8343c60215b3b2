//! All the definitions that are in force in one game.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;

use super::ast::{Body, Change, Entry, Form, Item, Name, Param};
use super::definition::{Definition, Space, Visibility, load};
use super::domain::Setting;
use super::index::{Index, IndexedFile};
use super::namesakes::Namesakes;
use super::parse;
use super::table::Table;
use crate::diagnostic::{Result, Source};
use crate::limits::{Limit, Limits};
use crate::text::Load;
use crate::text::names::suggest;

/// The built-in files that define a name are read when it is first looked up.
type Lazy = LazyLock<Namesakes, Box<dyn FnOnce() -> Namesakes + Send>>;

#[derive(Clone)]
pub struct Rulebook {
    /// By key. Shared, so that the built-in rules are quickly copied to lay a user's over them.
    names: BTreeMap<Arc<str>, Arc<Lazy>>,
    /// The built-in events that were checked for this game, if not all were.
    offered: Option<BTreeSet<String>>,
    included: BTreeSet<(bool, String)>,
    built_in_files: &'static dyn Load,
    index: Option<&'static Index>,
    /// What `game` is to built-in code: the nearest built-in game, so that a game of a user's
    /// behaves as its base does.
    pub built_in_game: Option<Setting>,
    /// What `game` is to users' code, where they have games of their own.
    pub own_game: Option<Setting>,
    /// Whether the game is one that a user declares.
    pub is_users: bool,
}

impl Rulebook {
    pub fn new(built_in_files: &'static dyn Load, index: Option<&'static Index>) -> Self {
        Self {
            names: BTreeMap::new(),
            offered: None,
            included: BTreeSet::new(),
            built_in_files,
            index,
            built_in_game: None,
            own_game: None,
            is_users: false,
        }
    }

    /// Lays a file's or a game's entries over what is here.
    pub fn apply(&mut self, entries: &[Entry], game: &str, files: &dyn Load, limits: &Limits) -> Result<()> {
        self.apply_nested(entries, game, files, limits, 0)
    }

    fn apply_nested(
        &mut self,
        entries: &[Entry],
        game: &str,
        files: &dyn Load,
        limits: &Limits,
        depth: u64,
    ) -> Result<()> {
        for entry in entries {
            match entry {
                Entry::Item(item) => self.define(item, game, files)?,
                Entry::Offers(events) => self.offer(events)?,
                Entry::Renamed { old, new } => {
                    let renamed_to = Some(new.text.clone());
                    self.set(&old.key, Namesakes { renamed_to, ..self.copy(&old.key) });
                }
                Entry::Include(path) if depth >= limits.get(Limit::Nesting) => {
                    return Err(limits.exceeded(Limit::Nesting).at(&path.span));
                }
                Entry::Include(path) => {
                    let source = load(path, files)?;
                    if !self.note_file(&source) {
                        continue;
                    }
                    // After an `offers`, each event that is defined adds to the offer.
                    let index = self.index.filter(|_| source.built_in && self.offered.is_none());
                    if let Some(file) = index.and_then(|index| index.get(source.name.as_str())) {
                        self.defer(file, &source, &game.into());
                        continue;
                    }
                    let file = parse::file(&source, limits)?;
                    if let Some(game) = file.games.first() {
                        let error = game.name.span.error("an included file cannot declare a game");
                        return Err(error.help("list the file under `rules` in the scenario"));
                    }
                    self.apply_nested(&file.entries, game, files, limits, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    /// Remembers that a file is part of this game, and says whether that is news.
    pub fn note_file(&mut self, source: &Source) -> bool {
        self.included.insert((source.built_in, source.name.clone()))
    }

    /// Has each definition of a built-in file applied when its name is first looked up. That
    /// panics if it does not fit, which a test rules out.
    fn defer(&mut self, file: &'static IndexedFile, source: &Arc<Source>, game: &Arc<str>) {
        for key in file.keys().collect::<BTreeSet<_>>() {
            let earlier = self.names.get(key).cloned();
            let (source, game) = (Arc::clone(source), Arc::clone(game));
            let read = move || {
                let mut namesakes = earlier.map(|earlier| Namesakes::clone(&earlier)).unwrap_or_default();
                for entry in file.entries(&source) {
                    match entry {
                        Entry::Item(item) if item.name.key == key => {
                            namesakes.define(item, &game).unwrap_or_else(|error| panic!("{error}"));
                        }
                        Entry::Renamed { old, new } if old.key == key => {
                            namesakes.renamed_to = Some(new.text.clone())
                        }
                        _ => {}
                    }
                }
                namesakes
            };
            self.names.insert(key.into(), Arc::new(Lazy::new(Box::new(read))));
        }
    }

    fn define(&mut self, item: &Arc<Item>, game: &str, files: &dyn Load) -> Result<()> {
        let (name, space, mut namesakes) = (&item.name, Space::of(item), self.copy(&item.name.key));
        let advice = (item.change != Change::New && self.find(space, name).is_none()).then(|| {
            self.advise(space, name)
                .unwrap_or_else(|| "to define something new, leave out the first word".into())
        });
        let definition = namesakes.define(item, game).map_err(|error| error.help_if(advice))?;
        if !definition.is_built_in() && item.form == Form::Table {
            definition.table(files, self.built_in_files)?;
        }
        if let Some(offered) = &mut self.offered
            && (space, definition.visibility) == (Space::Event, Visibility::Public)
            && item.change != Change::Amend
        {
            offered.insert(name.key.clone());
        }
        self.set(&name.key, namesakes);
        Ok(())
    }

    fn copy(&self, key: &str) -> Namesakes {
        self.namesakes(key).cloned().unwrap_or_default()
    }

    fn set(&mut self, key: &str, namesakes: Namesakes) {
        let ready = Lazy::new(Box::new(|| namesakes));
        LazyLock::force(&ready);
        self.names.insert(key.into(), Arc::new(ready));
    }

    fn offer(&mut self, events: &[Name]) -> Result<()> {
        if let Some(unknown) = events.iter().find(|event| self.find(Space::Event, event).is_none()) {
            let error = unknown.span.error(format!("there is no event `{}` to offer", unknown.text));
            return Err(error.help_if(self.advise(Space::Event, unknown)));
        }
        self.offered = Some(events.iter().map(|event| event.key.clone()).collect());
        Ok(())
    }

    /// Why `name` means nothing where it stands: it is private to another file, renamed or misspelt.
    pub fn advise(&self, space: Space, name: &Name) -> Option<String> {
        self.advise_among(space, name, self.names(space, &name.span.source))
    }

    /// As [`Self::advise`], with these names to suggest.
    pub fn advise_among<'n>(
        &self,
        space: Space,
        name: &Name,
        known: impl Iterator<Item = &'n str>,
    ) -> Option<String> {
        let namesakes = self.copy(&name.key);
        let private = namesakes.in_space(space).find(|found| found.item.is_private);
        match (private.filter(|_| self.find(space, name).is_none()), &namesakes.renamed_to) {
            (Some(private), _) => Some(format!(
                "the `{}` at {:?} is private to that file; `luckstone show EVENT --rule` marks what can be used and overridden",
                name.text, private.item.span
            )),
            (_, Some(new)) if space == Space::Function => {
                Some(format!("`{}` has been replaced by `{new}`", name.text))
            }
            _ => suggest(&name.text, known),
        }
    }

    fn namesakes(&self, key: &str) -> Option<&Namesakes> {
        self.names.get(key).map(|lazy| LazyLock::force(lazy))
    }

    /// What `name` means to the code in which it stands.
    pub fn find(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        self.namesakes(&name.key)?.find(space, &name.span.source)
    }

    /// As [`Self::find`], but only what is the user's own or private, and so no part of the game.
    pub fn find_own(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        self.find(space, name).filter(|found| found.visibility != Visibility::Public)
    }

    /// The built-in definition that everyone can name by this key, as users have left it.
    pub fn find_public(&self, space: Space, key: &str) -> Option<&Arc<Definition>> {
        self.namesakes(key)?.in_space(space).find(|found| found.visibility == Visibility::Public)
    }

    /// The parameter of this name that is declared outside any event.
    pub(super) fn shared_param(&self, name: &Name) -> Option<&Param> {
        if let Body::Param(param) = &self.find(Space::Value, name)?.item.body { Some(param) } else { None }
    }

    /// The table that one of its definitions holds.
    pub fn table(&self, definition: &Definition) -> Result<Arc<Table>> {
        // A user's table was read when it was defined.
        definition.table(self.built_in_files, self.built_in_files)
    }

    /// Whether the game stands behind this event: it is the user's, or it was checked.
    pub fn offers(&self, event: &Name) -> bool {
        self.find_own(Space::Event, event).or_else(|| self.event(&event.key)).is_some()
    }

    pub fn is_partly_checked(&self) -> bool {
        self.offered.is_some()
    }

    /// How the author of a game can take on an event that its base does not offer.
    pub fn how_to_offer(&self, event: &str) -> Option<String> {
        let is_withheld = self.is_users && self.find_public(Space::Event, event).is_some();
        let offered = self.offered.as_ref().filter(|_| is_withheld)?;
        let list = [event].into_iter().chain(offered.iter().map(String::as_str)).join(", ");
        Some(format!("if it holds in your game, write this in its `game` block: `offers {list}`"))
    }

    /// A built-in event, if the game offers it.
    pub fn event(&self, key: &str) -> Option<&Arc<Definition>> {
        let is_offered = self.offered.as_ref().is_none_or(|offered| offered.contains(key));
        is_offered.then(|| self.find_public(Space::Event, key))?
    }

    /// The built-in events that the game offers, by name.
    pub fn events(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.names.keys().filter_map(|key| self.event(key))
    }

    /// Every definition, private ones too.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.names.values().flat_map(|namesakes| &namesakes.all)
    }

    /// Everything that users' files define or override, none of which is left to be read later.
    pub fn by_users(&self) -> impl Iterator<Item = &Arc<Definition>> {
        let read = self.names.values().filter_map(|lazy| LazyLock::get(lazy));
        read.flat_map(|namesakes| &namesakes.all).filter(|found| !found.is_built_in())
    }

    /// The names that code in this file can use.
    pub fn names<'b>(&'b self, space: Space, code: &'b Source) -> impl Iterator<Item = &'b str> {
        let seen = self.names.values().filter_map(move |namesakes| namesakes.find(space, code));
        seen.map(|found| found.item.name.text.as_str())
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names.keys()).finish()
    }
}
