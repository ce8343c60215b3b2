//! One definition in its place among the layers of a game.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::ast::{Body, Change, Item, Name, TableText};
use super::table::Table;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::Load;
use crate::text::names::fold;
use crate::text::sheet::Sheet;

pub struct Definition {
    pub item: Arc<Item>,
    /// The game whose file holds it; empty outside any game.
    pub game: String,
    /// What it overrides or amends.
    pub earlier: Option<Arc<Definition>>,
    table: OnceLock<Box<Result<Arc<Table>>>>,
}

impl Definition {
    pub fn new(item: Arc<Item>, game: &str, earlier: Option<Arc<Self>>) -> Arc<Self> {
        Arc::new(Self { item, game: game.to_owned(), earlier, table: OnceLock::new() })
    }

    pub fn is_built_in(&self) -> bool {
        self.item.span.source.built_in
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
