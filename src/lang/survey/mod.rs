//! Reads an event and all that it calls, without running it, to find its [`Signature`].
//!
//! This is also where unknown names, wrong numbers of arguments and recursion are caught, in
//! branches that no point takes as well as in those that run.

mod params;
mod walk;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Change, Event, Expr, Item, ItemKind, Name, Stmt, StmtKind};
use super::domain::Domain;
use super::rulebook::{Definition, Rulebook};
use super::signature::{Extras, Parameter, Question, Signature};
use crate::diagnostic::Result;
use crate::limits::Limits;
use walk::Place;

/// The question that a named event asks.
pub fn of_event(
    book: &Arc<Rulebook>,
    event: &Arc<Definition>,
    extras: Extras,
    limits: &Limits,
) -> Result<Question> {
    let mut survey = Survey::new(book, event, limits);
    survey.event(Place::Event)?;
    survey.finish(book, extras)
}

/// The question that one expression asks: its free names are parameters, its outcome `value`.
pub fn of_expression(
    book: &Arc<Rulebook>,
    value: &Expr,
    extras: Extras,
    limits: &Limits,
) -> Result<Question> {
    let span = value.span.clone();
    let name = Name::new("value", span.clone());
    let kind = StmtKind::Outcome { name, doc: String::new(), value: value.clone() };
    let event = Definition::alone(Item {
        name: Name::new(span.source.text[span.start..span.end].to_owned(), span.clone()),
        change: Change::New,
        doc: String::new(),
        kind: ItemKind::Event(Event { body: vec![Stmt { kind, span: span.clone() }], ..Event::default() }),
        span,
    });
    let mut survey = Survey::new(book, &event, limits);
    survey.event(Place::Expression)?;
    survey.finish(book, extras)
}

/// Checks the user's events and functions, whether or not a scenario comes to use them.
pub fn check_own_rules(book: &Rulebook, limits: &Limits) -> Result<()> {
    let mut functions = None;
    for definition in book.by_users() {
        let fresh = || Survey { guard_unchecked: false, ..Survey::new(book, definition, limits) };
        match definition.item.kind {
            ItemKind::Event(_) => fresh().event(Place::Event)?,
            ItemKind::Fn { .. } => {
                let survey = functions.get_or_insert_with(|| Survey { any_param: true, ..fresh() });
                survey.reach(definition, &definition.item.name)?;
            }
            _ => {}
        }
    }
    Ok(())
}

struct Survey<'a> {
    book: &'a Rulebook,
    limits: &'a Limits,
    found: Signature,
    /// The definitions being read, the outermost first.
    open: Vec<Arc<Definition>>,
    seen: FxHashSet<*const Definition>,
    depth: u64,
    /// An expression's names that nothing defines.
    free: Vec<Name>,
    /// Whether to take an unknown name for a parameter of some event that is not at hand.
    any_param: bool,
    /// Whether users' code is kept from rules that were not checked for this game.
    guard_unchecked: bool,
    /// The built-in functions that the game's checked events use, once that is needed.
    checked: Option<FxHashSet<String>>,
}

impl<'a> Survey<'a> {
    fn new(book: &'a Rulebook, event: &Arc<Definition>, limits: &'a Limits) -> Self {
        let found = Signature {
            event: Arc::clone(event),
            params: Vec::new(),
            dropped_params: Vec::new(),
            outcomes: Vec::new(),
            dropped_outcomes: Vec::new(),
            gives_items: false,
            item_table: None,
            items: Vec::new(),
            plays: FxHashMap::default(),
            reached: Vec::new(),
        };
        Self {
            book,
            limits,
            found,
            open: Vec::new(),
            seen: FxHashSet::default(),
            depth: 0,
            free: Vec::new(),
            any_param: false,
            guard_unchecked: book.is_partly_checked(),
            checked: None,
        }
    }

    fn event(&mut self, place: Place) -> Result<()> {
        let event = Arc::clone(&self.found.event);
        self.open.push(Arc::clone(&event));
        for param in Signature::layers(&event).flat_map(|layer| &layer.params) {
            self.declare(param)?;
        }
        for default in self.found.params.clone().iter().filter_map(|param| param.default.as_ref()) {
            self.expr(default, &mut walk::Scope::new(Place::Event))?;
        }
        let mut scope = walk::Scope::new(place);
        for layer in Signature::layers(&event) {
            if let Some(table) = &layer.items {
                self.found.item_table = Some(self.table(table)?);
            }
            layer.body.iter().try_for_each(|stmt| self.stmt(stmt, &mut scope))?;
        }
        for name in std::mem::take(&mut self.free) {
            if self.found.param(&name.key).is_none() {
                let (doc, domain) = (String::new(), Domain::ANY_NUMBER);
                self.found.params.push(Parameter { name, doc, domain, default: None, passed_on: false });
            }
        }
        if !self.found.gives_items || self.found.item_table.is_some() {
            self.found.items.clear();
        }
        Signature::layers(&event).try_for_each(|layer| self.drop_from(layer))
    }

    fn finish(mut self, book: &Arc<Rulebook>, extras: Extras) -> Result<Question> {
        if self.found.outcomes.is_empty() && !self.found.gives_items() {
            let error = self.found.event.item.name.span.error("this event has no outcome");
            return Err(error.help("end it with a line like `outcome total = 2d6`"));
        }
        let mut scope = walk::Scope::new(Place::Scenario);
        for (name, value) in &extras.outcomes {
            self.expr(value, &mut scope)?;
            if self.is_outcome(name) || scope.has(name) {
                let error = name.span.error(format!("there is an outcome `{}` already", name.text));
                return Err(error.help("give the new one another name"));
            }
            scope.bind(name);
        }
        for condition in extras.given.iter().chain(&extras.until) {
            self.expr(condition, &mut scope)?;
        }
        Ok(Question { book: Arc::clone(book), signature: self.found, extras })
    }

    fn is_outcome(&self, name: &Name) -> bool {
        let named = self.found.outcomes.iter().any(|outcome| outcome.name.key == name.key);
        named || self.found.item(&name.key).is_some()
    }
}
