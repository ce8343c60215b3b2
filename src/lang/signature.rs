//! What an event takes and gives in one game.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ast::{Expr, Name};
use super::definition::Definition;
use super::domain::{Domain, Setting};
use super::table::Table;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::text::names::fold;
use crate::text::numbers::Comma;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub doc: String,
    pub domain: Domain,
    pub default: Option<Expr>,
    /// For a name that a scenario uses and nothing declares: the error if it was a slip.
    pub(super) if_misspelt: Option<Diagnostic>,
}

impl Parameter {
    /// Reads a value. Where a row of its table is left out, its documentation gives the reason.
    pub fn read(&self, text: &str, comma: Comma) -> Result<Setting> {
        self.domain.read(&self.name.text, text, comma).map_err(|error| {
            let is_left_out =
                matches!(&self.domain, Domain::Rows { table, .. } if table.find(text).is_some());
            error.help_if((is_left_out && !self.doc.is_empty()).then(|| self.doc.replace('\n', " ")))
        })
    }

    /// The error for having neither a value nor a default.
    pub fn missing(&self) -> Diagnostic {
        let Self { name: Name { text, .. }, domain, .. } = self;
        let set_it = format!("set it under [params], or ask with `{text}=VALUE`");
        let error = match self.if_misspelt.clone() {
            Some(unknown) => unknown.help(format!("if it is a parameter of your own, {set_it}")),
            None => Diagnostic::new(format!("the parameter `{text}` needs a value"))
                .help(format!("{set_it}; it takes {domain}")),
        };
        let is_die = text.strip_prefix('d').is_some_and(|sides| sides.parse::<u32>().is_ok());
        error.help_if(is_die.then(|| format!("if you meant a die, write `1{text}`")))
    }
}

/// An outcome that is a number, or a yes or a no.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: Name,
    pub doc: String,
    /// The expression that gives its value.
    pub written: Span,
    /// Whether that is plainly a yes or a no.
    pub is_truth: bool,
    /// For `result_wish`, which is 1 when the outcome `result` is "wish", those two.
    pub word: Option<Word>,
}

impl Outcome {
    /// What it means, as a table of outcomes says it.
    pub fn meaning(&self) -> String {
        match &self.word {
            Some(Word { outcome, text }) => format!("1 if `{}` is \"{text}\". {}", outcome.text, self.doc),
            None => self.doc.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    pub outcome: Name,
    pub text: String,
}

/// The items that an event can give.
#[derive(Clone, Debug, Default)]
pub struct Items {
    pub are_given: bool,
    /// The table that has them all, and their rows, if the event names one.
    pub listed: Option<(Arc<Table>, Arc<[usize]>)>,
    /// Without such a table, those that its kits name, by key.
    pub named: IndexMap<String, String, FxBuildHasher>,
}

impl Items {
    /// The item of this name, as the rules spell it.
    pub fn find(&self, name: &str) -> Option<&str> {
        match &self.listed {
            Some((table, rows)) => {
                table.find(name).filter(|row| rows.binary_search(row).is_ok()).map(|row| table.row_name(row))
            }
            None => self.named.get(&fold(name)).filter(|_| self.are_given).map(String::as_str),
        }
    }

    pub fn table(&self) -> Option<&Arc<Table>> {
        self.listed.as_ref().map(|listed| &listed.0)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let named = self.named.values().filter(|_| self.are_given && self.listed.is_none());
        let listed = self.listed.iter().flat_map(|(table, rows)| rows.iter().map(|&row| table.row_name(row)));
        named.map(String::as_str).chain(listed)
    }
}

#[derive(Debug)]
pub struct Signature {
    pub event: Arc<Definition>,
    pub params: Vec<Parameter>,
    /// All but the items.
    pub outcomes: Vec<Outcome>,
    /// The base game's outcomes that were not checked for this one.
    pub dropped_outcomes: Vec<Name>,
    /// Every definition that it uses, in order of first use.
    pub reached: Vec<Arc<Definition>>,
    pub(super) items: Items,
    /// Positions in `params`, by key.
    pub(super) positions: FxHashMap<String, usize>,
}

impl Signature {
    pub fn name(&self) -> &str {
        &self.event.item.name.text
    }

    pub fn param(&self, name: &str) -> Option<usize> {
        self.positions.get(&fold(name)).copied()
    }

    pub fn gives_items(&self) -> bool {
        self.items.are_given
    }

    /// The item of this name, as the rules spell it.
    pub fn item(&self, name: &str) -> Option<&str> {
        self.items.find(name)
    }

    /// The names of the outcomes, items included.
    pub fn outcome_names(&self) -> impl Iterator<Item = &str> {
        self.outcomes.iter().map(|outcome| outcome.name.text.as_str()).chain(self.items.names())
    }
}
