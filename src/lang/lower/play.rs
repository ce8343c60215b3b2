//! One play of an event: what it is given, and its shared state.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::param::Progress;
use super::scope::Scope;
use super::store::Store;
use super::value::Value;
use super::{Lowerer, Remarks};
use crate::diagnostic::{Result, Span};
use crate::ir::{Stmt, Var};
use crate::lang::tree::{Argument, ByName, Event};

pub struct Play<'a> {
    pub event: &'a Event,
    /// The value that was given to each parameter, if any was.
    pub given: Vec<Option<Value<'a>>>,
    /// Whether each parameter is the question's own, which the hero may fill, or is handed that one.
    pub is_open: Vec<bool>,
    /// The value of each outcome so far, and the layer and place that reported it.
    pub outcomes: Vec<Option<(Value<'a>, usize, &'a Span)>>,
    pub items: ByName<ItemCount>,
    pub remarks: Remarks,
    pub branch_depth: usize,
    pub params: Vec<Progress<'a>>,
    states: Vec<Option<Store<'a>>>,
    /// What sets the shared state and the items at their starting values.
    prologue: Vec<Stmt>,
    /// Where in the block the prologue goes.
    prologue_at: usize,
    /// The variables that the prologue sets.
    lasting: FxHashSet<Var>,
}

pub struct ItemCount {
    pub name: String,
    pub var: Var,
    /// Whether any code gives it. An item that is only asked about is no outcome.
    pub is_given: bool,
}

impl<'a> Play<'a> {
    pub fn new(event: &'a Event, branch_depth: usize) -> Self {
        Self {
            event,
            given: vec![None; event.params.len()],
            is_open: vec![false; event.params.len()],
            outcomes: vec![None; event.outcomes.len()],
            items: ByName::default(),
            remarks: Remarks::default(),
            branch_depth,
            params: vec![Progress::NotBegun; event.params.len()],
            states: vec![None; event.states.len()],
            prologue: Vec::new(),
            prologue_at: 0,
            lasting: FxHashSet::default(),
        }
    }

    /// Has these statements run before the event's body, whenever they were found to be needed.
    pub fn begin_with(&mut self, setup: Vec<Stmt>) {
        crate::ir::assigned(&setup, &mut |var| _ = self.lasting.insert(var));
        self.prologue.extend(setup);
    }

    /// Whether a variable is part of the shared state or counts an item.
    pub fn owns(&self, var: Var) -> bool {
        self.lasting.contains(&var)
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers the event of the present play.
    pub(super) fn event_body(&mut self) -> Result<()> {
        let event = self.play.event;
        let own = event.open_params().into_iter().filter(|param| !param.1.is_passed_on);
        for (at, param) in own {
            self.param(at, &param.declared.name.span)?;
        }
        for (at, param) in event.params.values().enumerate().filter(|param| param.1.is_assigned) {
            let start = self.param_value(at, &param.declared.name.span)?;
            // A number that has no value gets its variable when it is first assigned.
            if !matches!(start, Value::Nothing) || param.declared.domain.rows().is_some() {
                self.make_assignable(at, start)?;
            }
        }
        self.play.prologue_at = self.code.block.len();
        self.in_scope(&mut Scope::default(), |this| this.sequence(&event.body))
    }

    pub(super) fn insert_prologue(&mut self) {
        let at = self.play.prologue_at;
        self.code.block.splice(at..at, self.play.prologue.drain(..));
    }

    /// `play EVENT(...)`.
    pub(super) fn play_event(
        &mut self,
        event: usize,
        arguments: &'a [(usize, Argument)],
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let mut inner = Play::new(&self.events[event], self.code.branch_depth);
        for (theirs, argument) in arguments {
            let value = match *argument {
                Argument::Given(ref value) => Some(self.expr(value)?),
                Argument::Inherited(ours) if self.play.event.params[ours].is_passed_on => {
                    inner.is_open[*theirs] = self.play.is_open[ours];
                    self.play.given[ours].clone()
                }
                Argument::Inherited(ours) => Some(self.param_value(ours, span)?),
            };
            inner.given[*theirs] =
                value.filter(|value| !matches!(value, Value::Nothing)).map(|value| self.name(value));
        }
        let outer = std::mem::replace(&mut self.play, inner);
        let results = self.within(span, |this| this.event_body().and_then(|()| this.gather_results()))?;
        self.insert_prologue();
        Ok(Value::Played(std::mem::replace(&mut self.play, outer).event, Rc::new(results)))
    }

    /// A shared `var`, which each play starts afresh.
    pub(super) fn state(&mut self, at: usize) -> Result<Store<'a>> {
        if let Some(store) = &self.play.states[at] {
            return Ok(store.clone());
        }
        let (event, known) = (self.play.event, std::mem::take(&mut self.code.known));
        let (setup, store) = self.in_own_block(|this| this.declaration(&event.states[at]))?;
        self.code.known = known;
        self.play.begin_with(setup);
        Ok(self.play.states[at].insert(store).clone())
    }
}
