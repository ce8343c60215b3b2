//! What an event takes and gives in one game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ast::{Event, Expr, ItemKind, Name};
use super::domain::Domain;
use super::rulebook::{Definition, Rulebook};
use super::table::Table;
use crate::diagnostic::Diagnostic;
use crate::text::names::fold;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub doc: String,
    pub domain: Domain,
    pub default: Option<Expr>,
    /// Whether it belongs to an event that this one plays, which then works out the default.
    pub passed_on: bool,
}

impl Parameter {
    /// The error for having neither a value nor a default.
    pub fn missing(&self) -> Diagnostic {
        let Self { name: Name { text, .. }, domain, .. } = self;
        let is_die = text.strip_prefix('d').is_some_and(|sides| sides.parse::<u32>().is_ok());
        Diagnostic::new(format!("the parameter `{text}` needs a value"))
            .help(format!("set it under [params], or ask with `{text}=VALUE`; it takes {domain}"))
            .help_if(is_die.then(|| format!("if you meant a die, write `1{text}`")))
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: Name,
    pub doc: String,
}

#[derive(Debug)]
pub struct Signature {
    pub event: Arc<Definition>,
    pub params: Vec<Parameter>,
    /// The base game's parameters that this game lacks. They keep their defaults.
    pub dropped_params: Vec<Parameter>,
    /// All but the items.
    pub outcomes: Vec<Outcome>,
    /// The base game's outcomes that were not checked for this one.
    pub dropped_outcomes: Vec<Name>,
    pub(super) gives_items: bool,
    /// The table of the items that it can give, if it names one.
    pub item_table: Option<Arc<Table>>,
    /// Without such a table, the items that its kits name.
    pub items: Vec<Name>,
    /// The events that it plays, each by where the name stands.
    pub plays: FxHashMap<(bool, String), Signature>,
    /// Every definition that it uses, in order of first use.
    pub reached: Vec<Arc<Definition>>,
}

impl Signature {
    pub fn name(&self) -> &str {
        &self.event.item.name.text
    }

    /// The event's text and each amendment of it, the earliest first.
    pub fn layers(event: &Arc<Definition>) -> impl Iterator<Item = &Event> {
        event.layers().into_iter().filter_map(|layer| match &layer.item.kind {
            ItemKind::Event(event) => Some(event),
            _ => None,
        })
    }

    pub fn param(&self, name: &str) -> Option<usize> {
        let key = fold(name);
        self.params.iter().position(|param| param.name.key == key)
    }

    pub fn play_key(event: &Name) -> (bool, String) {
        (event.span.source.built_in, event.key.clone())
    }

    pub fn gives_items(&self) -> bool {
        self.gives_items
    }

    /// The item of this name, as the rules spell it.
    pub fn item(&self, name: &str) -> Option<&str> {
        let key = fold(name);
        match &self.item_table {
            Some(table) => table.find(name).map(|row| table.row_name(row)),
            None => self.items.iter().find(|item| item.key == key).map(|item| item.text.as_str()),
        }
    }

    /// The names of the outcomes, items included.
    pub fn outcome_names(&self) -> impl Iterator<Item = &str> {
        let named = self.outcomes.iter().map(|outcome| &outcome.name).chain(&self.items);
        let tabled = self.item_table.iter().flat_map(|table| table.names());
        named.map(|name| name.text.as_str()).chain(tabled)
    }
}

/// What a scenario adds to each play of its event.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub outcomes: Vec<(Name, Expr)>,
    pub given: Option<Expr>,
    pub until: Option<Expr>,
}

/// An event with a scenario's additions, in one game, checked and ready for any point.
#[derive(Debug)]
pub struct Question {
    pub book: Arc<Rulebook>,
    pub signature: Signature,
    pub extras: Extras,
}
