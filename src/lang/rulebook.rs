//! All the definitions that are in force in one game.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::ast::{Change, Entry, Item, ItemKind, Kit, Name, TableText};
use super::parse;
use super::table::Table;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use crate::text::Load;
use crate::text::names::{fold, suggest};
use crate::text::sheet::Sheet;

/// Names in different spaces do not clash: `rnl` is both an event and a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Event,
    Function,
    Value,
}

impl Space {
    fn of(item: &Item) -> Self {
        match item.kind {
            ItemKind::Event(_) => Self::Event,
            ItemKind::Fn { .. } => Self::Function,
            _ => Self::Value,
        }
    }
}

/// An item in its place among the layers of a game.
#[derive(Debug)]
pub struct Definition {
    pub item: Arc<Item>,
    /// The game whose file holds it; empty outside any game.
    pub game: String,
    /// What it overrides or amends.
    pub earlier: Option<Arc<Definition>>,
    file: Option<Arc<Source>>,
    table: OnceLock<Result<Arc<Table>>>,
}

impl Definition {
    /// A definition that stands in no rulebook.
    pub fn alone(item: Item) -> Arc<Self> {
        let (game, table) = (String::new(), OnceLock::new());
        Arc::new(Self { item: Arc::new(item), game, earlier: None, file: None, table })
    }

    /// This definition and those that it amends, the earliest first.
    pub fn layers(self: &Arc<Self>) -> Vec<&Arc<Self>> {
        let mut layers: Vec<_> = std::iter::successors(Some(self), |layer| {
            layer.earlier.as_ref().filter(|_| layer.item.change == Change::Amend)
        })
        .collect();
        layers.reverse();
        layers
    }

    /// The kits that this defines or inherits. Of two with one name, the later is in force.
    pub fn kits(self: &Arc<Self>) -> impl DoubleEndedIterator<Item = &(Name, Kit)> {
        self.layers().into_iter().flat_map(|layer| match &layer.item.kind {
            ItemKind::Kits(kits) => kits.as_slice(),
            _ => &[],
        })
    }

    /// The table that this defines, read on first use so that starting up stays quick.
    pub fn table(&self) -> Result<Arc<Table>> {
        self.table.get_or_init(|| self.read_table()).clone()
    }

    fn read_table(&self) -> Result<Arc<Table>> {
        let name = &self.item.name;
        let amended = self.earlier.as_ref().filter(|_| self.item.change == Change::Amend);
        let mut table = match amended {
            Some(earlier) => Table::clone(&*earlier.table()?),
            None => Table::empty(&name.text),
        };
        let strict = amended.is_some();
        match (&self.item.kind, &self.file) {
            (ItemKind::Table(TableText::Inline(sheet)), _) => table.merge(sheet, strict)?,
            (_, Some(file)) => table.merge(&Sheet::read(file, |cell| fold(cell) == "name")?, strict)?,
            _ => return Err(Diagnostic::new(format!("`{}` is not a table", name.text))),
        }
        Ok(Arc::new(table))
    }
}

type Definitions = BTreeMap<(Space, String), Arc<Definition>>;

#[derive(Clone, Debug, Default)]
pub struct Rulebook {
    /// What built-in code sees: its own definitions, and users' overrides of them.
    built_in: Definitions,
    /// What users' code sees first.
    own: Definitions,
    /// The built-in events that were checked for this game, if not all were.
    offered: Option<BTreeSet<String>>,
    included: BTreeSet<String>,
}

impl Rulebook {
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
        self.included.insert(format!("{}:{}", source.built_in, source.name))
    }

    fn define(&mut self, item: &Arc<Item>, game: &str, files: &dyn Load) -> Result<()> {
        let (name, space) = (&item.name, Space::of(item));
        let key = (space, name.key.clone());
        let is_own =
            !name.span.source.built_in && (item.change == Change::New || self.own.contains_key(&key));
        let earlier = if is_own { &self.own } else { &self.built_in }.get(&key).cloned();
        match (item.change, &earlier) {
            (Change::New, None) => {}
            (Change::New, Some(earlier)) => {
                let first = &earlier.item.name.span;
                let error = name.span.error(format!("`{}` is defined twice", name.text));
                return Err(error.help(format!("it is also at {first:?}; rename one, or write `override`")));
            }
            (_, None) => {
                let error = format!("there is no `{}` to override or amend", name.text);
                return Err(name.span.error(error).help(
                    suggest(&name.text, self.names(space))
                        .unwrap_or_else(|| "to define something new, leave out the first word".into()),
                ));
            }
            (_, Some(earlier)) => check_fit(item, &earlier.item)?,
        }
        let file = match &item.kind {
            ItemKind::Table(TableText::File(path)) => Some(load(path, files)?),
            _ => None,
        };
        let (item, game, table) = (Arc::clone(item), game.to_owned(), OnceLock::new());
        let definition = Arc::new(Definition { item, game, earlier, file, table });
        if !name.span.source.built_in && matches!(definition.item.kind, ItemKind::Table(_)) {
            definition.table()?;
        }
        if let (Some(offered), Space::Event, false) = (&mut self.offered, space, is_own)
            && definition.item.change != Change::Amend
        {
            offered.insert(name.key.clone());
        }
        if is_own { &mut self.own } else { &mut self.built_in }.insert(key, definition);
        Ok(())
    }

    fn offer(&mut self, events: &[Name]) -> Result<()> {
        if let Some(unknown) = events.iter().find(|event| self.find(Space::Event, event).is_none()) {
            let error = unknown.span.error(format!("there is no event `{}` to offer", unknown.text));
            return Err(error.help_if(suggest(&unknown.text, self.names(Space::Event))));
        }
        self.offered = Some(events.iter().map(|event| event.key.clone()).collect());
        Ok(())
    }

    /// What `name` means to the code in which it stands.
    pub fn find(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        self.find_own(space, name).or_else(|| self.built_in(space, &name.key))
    }

    /// The user's own definition, if `name` stands in a user's file.
    pub fn find_own(&self, space: Space, name: &Name) -> Option<&Arc<Definition>> {
        let visible = !name.span.source.built_in && !self.own.is_empty();
        visible.then(|| self.own.get(&(space, name.key.clone())))?
    }

    pub fn built_in(&self, space: Space, key: &str) -> Option<&Arc<Definition>> {
        self.built_in.get(&(space, key.to_owned()))
    }

    /// The definition that hides any parameter called `name`. Users' code reaches a built-in
    /// value only where no parameter has the name, so that a new built-in breaks nobody.
    pub fn over_params(&self, name: &Name) -> Option<&Arc<Definition>> {
        let found = match name.span.source.built_in {
            true => self.find(Space::Value, name),
            false => self.find_own(Space::Value, name),
        };
        found.filter(|definition| !matches!(definition.item.kind, ItemKind::Param(_)))
    }

    /// Whether the game stands behind this event: it is the user's, or it was checked.
    pub fn offers(&self, event: &Name) -> bool {
        self.find_own(Space::Event, event).is_some() || self.offers_built_in(&event.key)
    }

    fn offers_built_in(&self, key: &str) -> bool {
        self.built_in(Space::Event, key).is_some()
            && self.offered.as_ref().is_none_or(|offered| offered.contains(key))
    }

    pub fn is_partly_checked(&self) -> bool {
        self.offered.is_some()
    }

    /// The built-in events that the game offers, by name.
    pub fn events(&self) -> impl Iterator<Item = &Arc<Definition>> {
        self.all(Space::Event).filter(|event| self.offers_built_in(&event.item.name.key))
    }

    pub fn all(&self, space: Space) -> impl Iterator<Item = &Arc<Definition>> {
        self.built_in.iter().filter(move |entry| entry.0.0 == space).map(|entry| entry.1)
    }

    /// Everything that users' files define or override.
    pub fn by_users(&self) -> impl Iterator<Item = &Arc<Definition>> {
        let overrides = self.built_in.values().filter(|found| !found.item.span.source.built_in);
        self.own.values().chain(overrides)
    }

    pub fn names(&self, space: Space) -> impl Iterator<Item = &str> {
        let all = self.own.iter().chain(&self.built_in).filter(move |entry| entry.0.0 == space);
        all.map(|entry| entry.1.item.name.text.as_str())
    }
}

fn load(path: &Name, files: &dyn Load) -> Result<Arc<Source>> {
    files.load(&path.text, &path.span.source).map_err(|error| error.at(&path.span))
}

/// Checks that the code which used `earlier` can use `item` in its place.
fn check_fit(item: &Item, earlier: &Item) -> Result<()> {
    let fits = match (&item.kind, &earlier.kind) {
        (ItemKind::Fn { params, .. }, ItemKind::Fn { params: old, .. }) => params.len() == old.len(),
        (new, old) => std::mem::discriminant(new) == std::mem::discriminant(old),
    };
    if fits {
        return Ok(());
    }
    let heading = earlier.span.text().split(['{', '\n']).next().unwrap_or_default().trim();
    let error = format!("this cannot take the place of `{}`", earlier.name.text);
    Err(item.name.span.error(error).help(format!("it must have the same form as `{heading}`")))
}
