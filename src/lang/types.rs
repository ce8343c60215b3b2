//! What an expression can stand for, at any point of a sweep and in any trial.

use std::sync::{Arc, LazyLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::table::{Cell, Table};
use crate::text::numbers::{Comma, real};

/// One thing that an expression may be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    /// An argument of a function that is being checked apart from any call.
    Unknown,
    Nothing,
    Number,
    Decimal,
    Word(Arc<str>),
    Row(Arc<Table>),
    /// Whatever this column holds.
    Cell(Arc<Table>, usize),
    Table(Arc<Table>),
    ListOf(Box<Sort>),
    /// A set of kits, by its place in the event.
    Kits(usize),
    /// A set of kits, and one kit's place in it.
    Kit(usize, usize),
    /// The outcomes of an event, by its place in the tree.
    Played(usize),
}

/// All that an expression may be, in the order in which the rule first shows each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Type(Arc<IndexSet<Sort, FxBuildHasher>>);

impl Type {
    pub fn number() -> Self {
        static NUMBER: LazyLock<Type> = LazyLock::new(|| Sort::Number.into());
        NUMBER.clone()
    }

    pub fn sorts(&self) -> impl Iterator<Item = &Sort> {
        self.0.iter()
    }

    pub fn is_unknown(&self) -> bool {
        self.0.contains(&Sort::Unknown)
    }

    /// Takes in all that `other` may be, and says whether any of it was new.
    pub fn widen(&mut self, other: &Self) -> bool {
        let is_new = !other.0.is_subset(&self.0);
        if self.0.is_empty() {
            self.clone_from(other);
        } else if is_new {
            Arc::make_mut(&mut self.0).extend(other.sorts().cloned());
        }
        is_new
    }

    pub fn list_of(&self) -> Self {
        self.sorts().map(|sort| Sort::ListOf(sort.clone().into())).collect()
    }

    /// What `for` finds in it.
    pub fn elements(&self) -> Self {
        let element = |sort: &Sort| match sort {
            Sort::ListOf(element) => (**element).clone(),
            Sort::Table(table) => Sort::Row(Arc::clone(table)),
            other => other.clone(),
        };
        self.sorts().map(element).collect()
    }

    pub fn may_be_number(&self) -> bool {
        self.sorts().any(|sort| match sort {
            Sort::Unknown | Sort::Number | Sort::Decimal => true,
            Sort::Cell(table, column) => table.entries(*column).any(is_meant_as_number),
            _ => false,
        })
    }

    /// Every word that it may be, or name of a row. Some may come twice.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.sorts().flat_map(|sort| -> Box<dyn Iterator<Item = &str>> {
            match sort {
                Sort::Word(word) => Box::new(std::iter::once(&**word)),
                Sort::Row(table) => Box::new(table.names()),
                Sort::Cell(table, column) => Box::new(table.entries(*column)),
                _ => Box::new(std::iter::empty()),
            }
        })
    }
}

/// `4.5` and an ambiguous `1,500` are no words, though they are errors where a rule uses them.
fn is_meant_as_number(entry: &str) -> bool {
    Cell::of(entry).number().is_some() || real(entry, Comma::Thousands).is_ok()
}

impl From<Sort> for Type {
    fn from(sort: Sort) -> Self {
        [sort].into_iter().collect()
    }
}

impl FromIterator<Sort> for Type {
    fn from_iter<I: IntoIterator<Item = Sort>>(sorts: I) -> Self {
        Self(Arc::new(sorts.into_iter().collect()))
    }
}
