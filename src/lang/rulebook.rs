//! All the definitions that are in force in one game.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::ast::{Body, Change, Entry, Form, Item, Name, Param};
use super::definition::{Definition, load};
use super::domain::Setting;
use super::parse;
use super::table::Table;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use crate::text::Load;
use crate::text::names::suggest;

/// Names in different spaces do not clash: `rnl` is both an event and a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Event,
    Function,
    Value,
}

impl Space {
    pub(super) fn of(item: &Item) -> Self {
        match item.form {
            Form::Event => Self::Event,
            Form::Fn { .. } => Self::Function,
            _ => Self::Value,
        }
    }
}

/// Who can see a definition.
#[derive(Clone, Debug)]
enum Visibility {
    /// A built-in definition, or a user's override of one.
    Public,
    /// A user's own, which hides a built-in one from users' code.
    Users,
    /// A private one, which hides any other from its file.
    File(Arc<Source>),
}

impl Visibility {
    /// Which of several definitions wins for code in this file, if that can see it: the highest.
    fn precedence(&self, code: &Source) -> Option<u8> {
        match self {
            Self::Public => Some(0),
            Self::Users => (!code.built_in).then_some(1),
            Self::File(file) => (file.built_in == code.built_in && file.name == code.name).then_some(2),
        }
    }
}

/// Shared, as the keys are, so that the built-in rules are quickly copied to lay a user's over them.
type Namesakes = Arc<[(Visibility, Arc<Definition>)]>;

#[derive(Clone)]
pub struct Rulebook {
    /// For each [`Space`], the definitions by key.
    spaces: [BTreeMap<Arc<str>, Namesakes>; 3],
    /// The built-in events that were checked for this game, if not all were.
    offered: Option<BTreeSet<String>>,
    included: BTreeSet<(bool, String)>,
    /// The keys of functions that are gone, each with the name of the one that does its job.
    renamed: BTreeMap<String, String>,
    built_in_files: &'static dyn Load,
    /// What `game` is to built-in code: the nearest built-in game, so that a game of a user's
    /// behaves as its base does.
    pub built_in_game: Option<Setting>,
    /// What `game` is to users' code, where they have games of their own.
    pub own_game: Option<Setting>,
    /// Whether the game is one that a user declares.
    pub is_users: bool,
}

impl Rulebook {
    pub fn new(built_in_files: &'static dyn Load) -> Self {
        Self {
            spaces: Default::default(),
            offered: None,
            included: BTreeSet::new(),
            renamed: BTreeMap::new(),
            built_in_files,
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
                Entry::Renamed { old, new } => _ = self.renamed.insert(old.key.clone(), new.text.clone()),
                Entry::Include(path) if depth >= limits.get(Limit::Nesting) => {
                    return Err(limits.exceeded(Limit::Nesting).at(&path.span));
                }
                Entry::Include(path) => {
                    let source = load(path, files)?;
                    if !self.note_file(&source) {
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

    fn define(&mut self, item: &Arc<Item>, game: &str, files: &dyn Load) -> Result<()> {
        let (name, space, file) = (&item.name, Space::of(item), &item.span.source);
        let (visibility, earlier) = match (item.change, self.nearest(space, name)) {
            (Change::New, _) if item.is_private => (Visibility::File(Arc::clone(file)), None),
            (Change::New, _) => (if file.built_in { Visibility::Public } else { Visibility::Users }, None),
            (_, Some((visibility, earlier))) => (visibility.clone(), Some(check_fit(item, earlier)?)),
            (_, None) => return Err(self.nothing_to_change(space, name)),
        };
        let definition = Definition::new(Arc::clone(item), game, earlier);
        if !file.built_in && item.form == Form::Table {
            definition.table(files, self.built_in_files)?;
        }
        if let (Some(offered), Space::Event, Visibility::Public) = (&mut self.offered, space, &visibility)
            && item.change != Change::Amend
        {
            offered.insert(name.key.clone());
        }
        let namesakes = self.spaces[space as usize].entry(name.key.as_str().into()).or_default();
        // A definition may hide one of a lower precedence, and no other.
        match namesakes.iter().position(|known| known.0.precedence(file) >= visibility.precedence(file)) {
            Some(at) if item.change == Change::New => {
                let (error, first) =
                    (format!("`{}` is defined twice", name.text), &namesakes[at].1.item.name.span);
                let advice = format!("it is also at {first:?}; rename one, or write `override`");
                return Err(name.span.error(error).help(advice));
            }
            Some(at) => Arc::make_mut(namesakes)[at].1 = definition,
            None => *namesakes = namesakes.iter().cloned().chain([(visibility, definition)]).collect(),
        }
        Ok(())
    }

    fn nothing_to_change(&self, space: Space, name: &Name) -> Diagnostic {
        let error = name.span.error(format!("there is no `{}` to override or amend", name.text));
        let advice = self.advise(space, name);
        error.help(advice.unwrap_or_else(|| "to define something new, leave out the first word".into()))
    }

    /// Why `name` means nothing where it stands: it is private to another file, renamed or misspelt.
    pub fn advise(&self, space: Space, name: &Name) -> Option<String> {
        self.advise_among(space, name, &[])
    }

    /// As [`Self::advise`], with these further names to suggest.
    pub fn advise_among(&self, space: Space, name: &Name, others: &[&str]) -> Option<String> {
        match self.namesakes(space, &name.key).iter().find(|found| found.1.item.is_private) {
            Some((_, private)) => Some(format!(
                "the `{}` at {:?} is private to that file; `luckstone show EVENT --rule` marks what can be used and overridden",
                name.text, private.item.span
            )),
            None => self.new_name(space, name).or_else(|| {
                suggest(&name.text, self.names(space, &name.span.source).chain(others.iter().copied()))
            }),
        }
    }

    /// The built-in definition that `name` may have been meant for.
    pub fn advise_built_in(&self, space: Space, name: &Name) -> Option<String> {
        self.new_name(space, name)
            .or_else(|| suggest(&name.text, self.all(space).map(|known| &known.item.name.text)))
    }

    fn new_name(&self, space: Space, old: &Name) -> Option<String> {
        let new = self.renamed.get(&old.key).filter(|_| space == Space::Function)?;
        Some(format!("`{}` has been replaced by `{new}`", old.text))
    }

    fn offer(&mut self, events: &[Name]) -> Result<()> {
        if let Some(unknown) = events.iter().find(|event| self.find(Space::Event, event).is_none()) {
            let error = unknown.span.error(format!("there is no event `{}` to offer", unknown.text));
            return Err(error.help_if(self.advise(Space::Event, unknown)));
        }
        self.offered = Some(events.iter().map(|event| event.key.clone()).collect());
        Ok(())
    }

    fn namesakes(&self, space: Space, key: &str) -> &[(Visibility, Arc<Definition>)] {
        self.spaces[space as usize].get(key).map_or(&[], |namesakes| namesakes)
    }

    fn nearest(&self, space: Space, name: &Name) -> Option<&(Visibility, Arc<Definition>)> {
        let seen = self.namesakes(space, &name.key).iter();
        let seen = seen.filter_map(|found| Some((found.0.precedence(&name.span.source)?, found)));
        seen.max_by_key(|found| found.0).map(|found| found.1)
    }

    /// What `name` means to the code in which it stands.
    pub fn find(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        self.nearest(space, name).map(|found| &found.1)
    }

    /// As [`Self::find`], but only what is the user's own or private, and so no part of the game.
    pub fn find_own(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        self.nearest(space, name).filter(|found| !matches!(found.0, Visibility::Public)).map(|found| &found.1)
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
        self.nearest(Space::Event, event)
            .is_some_and(|found| !matches!(found.0, Visibility::Public) || self.is_offered(&event.key))
    }

    fn is_offered(&self, key: &str) -> bool {
        self.offered.as_ref().is_none_or(|offered| offered.contains(key))
    }

    pub fn is_partly_checked(&self) -> bool {
        self.offered.is_some()
    }

    /// How the author of a game can take on an event that its base does not offer.
    pub fn how_to_offer(&self, event: &str) -> Option<String> {
        let is_withheld = self.all(Space::Event).any(|known| known.item.name.key == event) && self.is_users;
        let offered = self.offered.as_ref().filter(|_| is_withheld)?;
        let list: Vec<_> = [event].into_iter().chain(offered.iter().map(String::as_str)).collect();
        Some(format!(
            "if it holds in your game, write this in its `game` block: `offers {}`",
            list.join(", ")
        ))
    }

    /// The built-in events that the game offers, by name.
    pub fn events(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.all(Space::Event).filter(|event| self.is_offered(&event.item.name.key))
    }

    /// The built-in definitions that everyone can name, as users have left them.
    pub fn all(&self, space: Space) -> impl Iterator<Item = &Arc<Definition>> {
        let defined = self.spaces[space as usize].values().flat_map(|namesakes| &**namesakes);
        defined.filter(|found| matches!(found.0, Visibility::Public)).map(|found| &found.1)
    }

    /// Every definition, private ones too.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.spaces.iter().flat_map(BTreeMap::values).flat_map(|namesakes| &**namesakes).map(|found| &found.1)
    }

    /// Everything that users' files define or override.
    pub fn by_users(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.definitions().filter(|found| !found.is_built_in())
    }

    /// The names that code in this file can use.
    pub fn names<'b>(&'b self, space: Space, code: &'b Source) -> impl Iterator<Item = &'b str> {
        let defined = self.spaces[space as usize].values().flat_map(|namesakes| &**namesakes);
        defined
            .filter(|found| found.0.precedence(code).is_some())
            .map(|found| found.1.item.name.text.as_str())
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.definitions()).finish()
    }
}

/// Gives back `earlier`, if the code which used it can use `item` in its place.
fn check_fit(item: &Item, earlier: &Arc<Definition>) -> Result<Arc<Definition>> {
    if item.form == earlier.item.form {
        return Ok(Arc::clone(earlier));
    }
    let heading = earlier.item.span.text().split(['{', '\n']).next().unwrap_or_default().trim();
    let error = format!("this cannot take the place of `{}`", earlier.item.name.text);
    Err(item.name.span.error(error).help(format!("it must have the same form as `{heading}`")))
}
