//! What an event takes and gives in one game.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::ast::{Expr, Fill, Name};
use super::definition::Definition;
use super::domain::{Domain, Setting};
use super::notation;
use super::table::{Cell, Table};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::text::names::{capitalised, fold};
use crate::text::numbers::Comma;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    /// What players call it, the usual way first. It is empty if the name says it.
    pub phrases: Vec<String>,
    pub doc: String,
    pub domain: Domain,
    pub default: Option<Expr>,
    pub fill: Option<Fill>,
    pub applies: Option<Expr>,
    /// Why each row that its `where` leaves out is, if the rule says.
    pub(super) reasons: Arc<Reasons>,
    /// For a name that a scenario uses and nothing declares: the error if it was a slip.
    pub(super) if_misspelt: Option<Diagnostic>,
}

pub(super) type Reasons = FxHashMap<usize, String>;

impl Parameter {
    /// One that takes any number, and has nothing else to it.
    pub(super) fn free(name: &Name) -> Self {
        Self {
            name: name.clone(),
            phrases: Vec::new(),
            doc: String::new(),
            domain: Domain::ANY_NUMBER,
            default: None,
            fill: None,
            applies: None,
            reasons: Arc::default(),
            if_misspelt: None,
        }
    }

    /// What a form calls it.
    pub fn label(&self) -> String {
        capitalised(&self.phrases.first().cloned().unwrap_or_else(|| self.name.text.replace('_', " ")))
    }

    /// Reads a value. Where a row of its table is left out, the rule or its documentation gives the reason.
    pub fn read(&self, text: &str, comma: Comma) -> Result<Setting> {
        self.domain.read(&self.name.text, text, comma).map_err(|error| {
            let left_out = self.domain.rows().and_then(|(table, _)| table.find(text));
            match left_out.and_then(|row| self.reasons.get(&row)) {
                Some(reason) => Diagnostic::new(error.message().to_owned()).help(reason),
                None => error
                    .help_if(left_out.filter(|_| !self.doc.is_empty()).map(|_| self.doc.replace('\n', " "))),
            }
        })
    }

    /// The error for having neither a value nor a default.
    pub fn missing(&self) -> Diagnostic {
        let Self { name: Name { text, .. }, domain, .. } = self;
        let set_it = format!("set it under [params], or ask with `{text}=VALUE`");
        let error = match self.if_misspelt.clone() {
            Some(unknown) => unknown
                .help(format!("if it is a parameter of your own, {set_it}"))
                .on_page("if it is a parameter of your own, give it a value"),
            None => Diagnostic::new(format!("the parameter `{text}` needs a value"))
                .help(format!("{set_it}; it takes {domain}"))
                .on_page(format!("it takes {domain}")),
        };
        error.help_if(notation::advantage(text, "1d20").filter(|_| self.if_misspelt.is_none()))
    }
}

/// An outcome that is a number, or a yes or a no.
#[derive(Clone, Debug)]
pub struct DeclaredOutcome {
    pub name: Name,
    pub doc: String,
    pub wording: Wording,
    /// The expression that gives its value.
    pub written: Span,
    /// Whether it is plainly a yes or a no, or is declared to be one.
    pub is_truth: bool,
    /// Whether it is worked out from totals, and so belongs to no one play.
    pub is_total: bool,
    /// For `result_wish`, which is 1 when the outcome `result` is "wish", those two.
    pub word: Option<Word>,
}

impl DeclaredOutcome {
    /// What it means, as a table of outcomes says it.
    pub fn meaning(&self) -> String {
        let Wording { text, is_truth, zero_means, codes } = &self.wording;
        let said = match &self.word {
            Some(Word { outcome, text }) => format!("1 if `{}` is \"{text}\".", outcome.text),
            None if text.is_empty() => String::new(),
            None if *is_truth => format!("1 if {text}."),
            None => {
                let code =
                    codes.as_ref().map(|codes| format!(", as in `luckstone list {}`", codes.table.name));
                let zero = (!zero_means.is_empty()).then(|| format!("; 0 if {zero_means}"));
                format!("{}{}{}.", capitalised(text), code.unwrap_or_default(), zero.unwrap_or_default())
            }
        };
        format!("{said} {}", self.doc).trim().to_owned()
    }
}

/// How a rule words an outcome. What it leaves unsaid is empty.
#[derive(Clone, Debug, Default)]
pub struct Wording {
    /// "the door opens", or "damage done".
    pub text: String,
    pub is_truth: bool,
    /// What has happened when the outcome is 0, if that is no amount: "the swing misses".
    pub zero_means: String,
    pub codes: Option<Codes>,
}

/// The column of a table in which an outcome's values are found. People know them by their rows' names.
#[derive(Clone, Debug)]
pub struct Codes {
    pub(super) table: Arc<Table>,
    pub(super) column: usize,
}

impl Codes {
    pub fn row(&self, code: i32) -> Option<Setting> {
        let has_it = |&row: &usize| Cell::of(self.table.cell(row, self.column)).number() == Some(code);
        (0..self.table.len()).find(has_it).map(|row| Setting::Row(Arc::clone(&self.table), row))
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
    pub outcomes: Vec<DeclaredOutcome>,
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

    pub fn outcome(&self, name: &str) -> Option<&DeclaredOutcome> {
        self.outcomes.iter().find(|outcome| outcome.name.text == name)
    }

    /// Each definition that it uses, and each that those amend.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Definition>> {
        [&self.event].into_iter().chain(&self.reached).flat_map(|used| used.layers())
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
