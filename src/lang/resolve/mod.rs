//! Gives every name in an event its meaning and every expression its type, in the branches that no
//! point takes as well as in those that run. It is the only stage that reads the syntax tree.
//!
//! A `var` has the type of all that it is ever given. Where code has read one before a later line
//! widens it, the event is simply read again with what was inferred.

mod added;
mod call;
mod domain;
mod event;
mod expr;
mod fraction;
mod kit;
mod lint;
mod name;
mod param;
mod scope;
mod stmt;
mod typing;

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ast::{self, Name};
use super::budget::Budget;
use super::definition::Definition;
use super::domain::Fields;
use super::rulebook::Rulebook;
use super::tree::Event;
use super::types::Type;
use crate::diagnostic::Result;
use crate::ir::Aim;
use crate::limits::Limits;
pub use lint::Lints;
pub use scope::Context;
use scope::Scope;

/// A function is read once for each way in which it is called, and an event perhaps several times.
const READINGS: u64 = 16;

/// What a scenario adds to each play of its event.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub outcomes: Vec<(Name, ast::Expr)>,
    pub given: Option<ast::Expr>,
    pub until: Option<ast::Expr>,
    /// It takes the place of the rule's.
    pub aim: Option<Aim>,
    /// The names that it gives values to, which are parameters even if they look like dice.
    pub supplied: Vec<Name>,
    pub hero: Fields,
}

pub struct Resolver<'a> {
    book: &'a Rulebook,
    limits: &'a Limits,
    /// The events that are finished, each after those that it plays.
    pub events: Vec<Event>,
    pub lints: Lints,
    /// Whether users' code is kept from rules that were not checked for this game.
    pub guards_unchecked: bool,
    /// As in [`Extras`].
    pub supplied: &'a [Name],
    draft: Draft,
    scope: Scope,
    /// The definitions being read, the outermost first.
    open: Vec<Arc<Definition>>,
    /// The built-in functions that the game's checked events use, once that is needed.
    checked: Option<FxHashSet<String>>,
    budget: Budget<'a>,
}

/// The event being read.
struct Draft {
    event: Event,
    context: Context,
    /// Which amendment of the event is being read.
    layer: usize,
    /// The definitions that it has reached, each with its position among its kind.
    seen: FxHashMap<*const Definition, usize>,
    /// The parameters that a scenario has used and nothing has yet declared.
    free: FxHashSet<usize>,
    /// How many times a parameter has been given its place in the order.
    placed: usize,
    /// The keys of outcomes such as `result_wish`.
    flags: FxHashSet<String>,
    inferred: Inferred,
    /// Whether a type has been widened since it was used.
    is_stale: bool,
}

/// What one reading of an event hands on to the next.
#[derive(Default)]
struct Inferred {
    /// Each `var`, by its declaration and its function's instance.
    variables: IndexMap<(*const Name, usize), Variable, FxBuildHasher>,
    instances: FxHashMap<*const Definition, Vec<Instance>>,
}

#[derive(Default)]
struct Variable {
    ty: Type,
    was_read: bool,
}

/// A function as it is for arguments of these types.
#[derive(Clone)]
struct Instance {
    arguments: Vec<Type>,
    function: Option<usize>,
}

impl Inferred {
    fn instances(&mut self, function: &Arc<Definition>) -> &mut Vec<Instance> {
        self.instances.entry(Arc::as_ptr(function)).or_default()
    }
}

impl Draft {
    fn new(event: &Arc<Definition>, context: Context, mut inferred: Inferred) -> Self {
        inferred.variables.values_mut().for_each(|variable| variable.was_read = false);
        inferred.instances.values_mut().flatten().for_each(|instance| instance.function = None);
        Self {
            event: Event::new(event),
            context,
            layer: 0,
            seen: FxHashMap::default(),
            free: FxHashSet::default(),
            placed: 0,
            flags: FxHashSet::default(),
            inferred,
            is_stale: false,
        }
    }

    fn read_variable(&mut self, variable: usize) -> Type {
        let variable = &mut self.inferred.variables[variable];
        variable.was_read = true;
        variable.ty.clone()
    }

    fn widen_variable(&mut self, variable: usize, ty: &Type) {
        let variable = &mut self.inferred.variables[variable];
        self.is_stale |= variable.ty.widen(ty) && variable.was_read;
    }

    /// Notes that a definition is used, and gives its position if it has been before.
    fn reach(&mut self, definition: &Arc<Definition>, position: usize) -> Option<usize> {
        let known = self.seen.get(&Arc::as_ptr(definition)).copied();
        if known.is_none() {
            self.seen.insert(Arc::as_ptr(definition), position);
            self.event.reached.push(Arc::clone(definition));
        }
        known
    }
}

impl<'a> Resolver<'a> {
    /// A resolver for the code of `subject`, which is read in this context.
    pub fn new(book: &'a Rulebook, subject: &Arc<Definition>, context: Context, limits: &'a Limits) -> Self {
        Self {
            book,
            limits,
            events: Vec::new(),
            lints: Lints::default(),
            guards_unchecked: false,
            supplied: &[],
            draft: Draft::new(subject, context, Inferred::default()),
            scope: Scope::default(),
            open: Vec::new(),
            checked: None,
            budget: Budget::new(READINGS, limits),
        }
    }

    /// Reads the inside of a definition that is used at `used`, in a scope of its own.
    fn enter<T>(
        &mut self,
        definition: &Arc<Definition>,
        used: &Name,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.open.push(Arc::clone(definition));
        let resolved = self.in_context(Context::Definition, inside).map_err(|error| error.at(&used.span));
        self.open.pop();
        resolved
    }

    fn refuse_recursion(&self, definition: &Arc<Definition>, used: &Name) -> Result<()> {
        let Some(first) = self.open.iter().position(|open| Arc::ptr_eq(open, definition)) else {
            return Ok(());
        };
        let chain = self.open[first..].iter().map(|open| open.item.name.text.as_str());
        let chain = chain.chain([used.text.as_str()]).join(" -> ");
        Err(used.span.error(format!("recursion is not allowed: {chain}")).help(match definition.earlier {
            Some(_) => "to use the function that this overrides, call `base(...)`",
            None => "write it as a `while` loop",
        }))
    }
}
