//! One definition in its place among the layers of a game.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::ast::{Body, Change, Form, Item, Name, TableText};
use super::table::Table;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::Load;
use crate::text::names::fold;
use crate::text::sheet::Sheet;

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

/// In order of precedence: a later one hides an earlier one from the code that can see both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// A built-in definition, or a user's override of one.
    Public,
    /// A user's own, which built-in code cannot see.
    Users,
    /// One that only its own file can see.
    Private,
}

impl Visibility {
    pub fn of(item: &Item) -> Self {
        match (item.is_private, item.span.source.built_in) {
            (true, _) => Self::Private,
            (_, true) => Self::Public,
            _ => Self::Users,
        }
    }
}

pub struct Definition {
    pub item: Arc<Item>,
    /// The game whose file holds it; empty outside any game.
    pub game: String,
    /// What it overrides or amends.
    pub earlier: Option<Arc<Definition>>,
    /// That of the first definition, which the later ones keep.
    pub(super) visibility: Visibility,
    table: OnceLock<Box<Result<Arc<Table>>>>,
}

impl Definition {
    pub fn new(item: Arc<Item>, game: &str, earlier: Option<Arc<Self>>) -> Arc<Self> {
        let visibility = earlier.as_ref().map_or(Visibility::of(&item), |earlier| earlier.visibility);
        Arc::new(Self { item, game: game.to_owned(), earlier, visibility, table: OnceLock::new() })
    }

    pub fn is_built_in(&self) -> bool {
        self.item.span.source.built_in
    }

    pub(super) fn is_visible_to(&self, code: &Source) -> bool {
        let file = &self.item.span.source;
        match self.visibility {
            Visibility::Public => true,
            Visibility::Users => !code.built_in,
            Visibility::Private => file.built_in == code.built_in && file.name == code.name,
        }
    }

    /// This definition and those that it amends, the earliest first.
    pub fn layers(self: &Arc<Self>) -> Vec<&Arc<Self>> {
        let mut layers: Vec<_> = std::iter::successors(Some(self), |layer| layer.amended()).collect();
        layers.reverse();
        layers
    }

    fn amended(&self) -> Option<&Arc<Self>> {
        self.earlier.as_ref().filter(|_| self.item.change == Change::Amend)
    }

    /// The table that this defines, read when it is first needed. Its file, if it has one, comes from `files`.
    pub(super) fn table(&self, files: &dyn Load, built_in: &dyn Load) -> Result<Arc<Table>> {
        let read = || {
            let (name, is_new) = (&self.item.name.text, self.amended().is_none());
            let mut table = match self.amended() {
                Some(earlier) => Arc::unwrap_or_clone(earlier.table(files, built_in)?),
                None => Table::empty(name),
            };
            match &self.item.body {
                Body::Table(TableText::Inline(sheet)) => table.merge(sheet)?,
                Body::Table(TableText::File(path)) if self.is_built_in() && is_new => {
                    table = Table::of_clean_file(name, &*load(path, built_in)?)
                        .map_err(|error| path.span.error(error.to_string()))?;
                }
                Body::Table(TableText::File(path)) => {
                    let file = load(path, if self.is_built_in() { built_in } else { files })?;
                    table.merge(&Sheet::read(&file, |cell| fold(cell) == "name")?)?;
                }
                _ => return Err(Diagnostic::new(format!("`{name}` is not a table"))),
            }
            Ok(Arc::new(table))
        };
        Result::clone(self.table.get_or_init(|| read().into()))
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.item.name.text, self.item.span)
    }
}

pub(super) fn load(path: &Name, files: &dyn Load) -> Result<Arc<Source>> {
    files.load(&path.text, &path.span.source).map_err(|error| error.at(&path.span))
}
