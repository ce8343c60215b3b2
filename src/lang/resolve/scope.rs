//! What one function's or event's code can see.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Resolver;
use crate::diagnostic::Span;
use crate::lang::ast::Name;
use crate::lang::table::Table;
use crate::lang::types::Type;

/// The kind of code being read, which decides what a bare name can mean.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Context {
    #[default]
    Event,
    /// A function, a `let` or `var` outside any, or a set of kits.
    Definition,
    /// A user's function apart from any event, whose unknown names may be some event's parameters.
    Standalone,
    /// A scenario's `expr`, whose free names are parameters.
    Expression,
    /// A scenario's `[outcomes]`, `given` and `until`, which also see the event's outcomes.
    Scenario,
    /// The `where` of a parameter, which sees the columns of this table.
    Row(Arc<Table>),
    /// A claim, which is real arithmetic over the parameters.
    Claim,
}

pub enum Local {
    Fixed(Type),
    /// An outcome, which may well share its name with a parameter.
    Outcome(Type),
    Variable(usize),
}

#[derive(Default)]
pub struct Scope {
    pub context: Context,
    /// Which of its function's instances this is.
    pub instance: usize,
    /// Whether a word is among that instance's arguments.
    pub takes_words: bool,
    /// The set of kits that the code belongs to.
    pub kits: Option<usize>,
    /// The parameter whose default the code is.
    pub default_of: Option<usize>,
    /// Inside a loop, whether it has a `continue` so far.
    pub continues: Option<bool>,
    /// Where a scenario's code reads a total over the plays.
    pub total: Option<Span>,
    pub returns: Type,
    /// The parameters that the code reads, itself or through others.
    pub reads: IndexSet<usize, FxBuildHasher>,
    pub locals: Vec<(Name, Local)>,
    /// The positions of the locals, by key.
    positions: FxHashMap<String, Vec<usize>>,
}

impl Scope {
    pub fn of(context: Context) -> Self {
        Self { context, ..Self::default() }
    }

    pub fn bind(&mut self, name: &Name, local: Local) {
        self.positions.entry(name.key.clone()).or_default().push(self.locals.len());
        self.locals.push((name.clone(), local));
    }

    /// Forgets all but the first so many locals.
    pub fn keep(&mut self, count: usize) {
        for (name, _) in self.locals.drain(count..) {
            self.positions.entry(name.key).or_default().pop();
        }
    }

    /// Letter case counts only between locals that differ in nothing else.
    pub fn find(&self, name: &Name) -> Option<usize> {
        let namesakes = self.positions.get(&name.key)?;
        namesakes.iter().rfind(|&&at| self.locals[at].0.text == name.text).or(namesakes.last()).copied()
    }
}

impl Resolver<'_> {
    /// Runs `inside` with this scope in the place of the present one.
    pub(super) fn in_scope<T>(&mut self, scope: &mut Scope, inside: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.scope, scope);
        let result = inside(self);
        std::mem::swap(&mut self.scope, scope);
        result
    }

    /// Runs `inside` in a new scope.
    pub(super) fn in_context<T>(&mut self, context: Context, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.in_scope(&mut Scope::of(context), inside)
    }
}
