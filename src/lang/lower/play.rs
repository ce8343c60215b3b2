//! One play of an event: its parameters and its shared state.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::scope::{Binding, Scope};
use super::store::Store;
use super::value::Value;
use super::{Lowerer, Remarks};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Expr, Stmt, Var};
use crate::lang::domain::Domain;
use crate::lang::signature::Parameter;
use crate::lang::tree::{Argument, ByName, Event};
use crate::text::numbers::Comma;

pub struct Play<'a> {
    pub event: &'a Event,
    /// The value that was given to each parameter, if any was.
    pub given: Vec<Option<Value<'a>>>,
    /// The value of each outcome so far, and the layer and place that reported it.
    pub outcomes: Vec<Option<(Value<'a>, usize, &'a Span)>>,
    pub items: ByName<Item>,
    pub remarks: Remarks,
    pub branch_depth: usize,
    params: Vec<Progress<'a>>,
    states: Vec<Option<Store<'a>>>,
    /// What sets the shared state and the items at their starting values, and where it goes.
    prologue: (Vec<Stmt>, usize),
    /// The variables that the prologue sets.
    lasting: FxHashSet<Var>,
}

#[derive(Clone)]
enum Progress<'a> {
    NotBegun,
    /// Its default is being worked out.
    Begun,
    Done(Binding<'a>),
}

pub struct Item {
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
            outcomes: vec![None; event.outcomes.len()],
            items: ByName::default(),
            remarks: Remarks::default(),
            branch_depth,
            params: vec![Progress::NotBegun; event.params.len()],
            states: vec![None; event.states.len()],
            prologue: (Vec::new(), 0),
            lasting: FxHashSet::default(),
        }
    }

    /// Has these statements run before the event's body, whenever they were found to be needed.
    pub fn begin_with(&mut self, setup: Vec<Stmt>) {
        crate::ir::assigned(&setup, &mut |var| _ = self.lasting.insert(var));
        self.prologue.0.extend(setup);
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
            let Parameter { name, domain, .. } = &param.declared;
            let start = self.param_value(at, &name.span)?;
            let store = self.declare(start, &domain.ty(), &name.span)?;
            self.play.params[at] = Progress::Done(Binding::Assignable(store));
        }
        self.play.prologue.1 = self.code.block.len();
        self.sequence(&event.body, &mut Scope::default())
    }

    pub(super) fn insert_prologue(&mut self) {
        let (setup, at) = std::mem::take(&mut self.play.prologue);
        self.code.block.splice(at..at, setup);
    }

    /// `play EVENT(...)`.
    pub(super) fn play_event(
        &mut self,
        event: usize,
        arguments: &'a [(usize, Argument)],
        span: &'a Span,
        scope: &mut Scope<'a>,
    ) -> Result<Value<'a>> {
        let mut inner = Play::new(&self.events[event], self.code.branch_depth);
        for (theirs, argument) in arguments {
            let value = match *argument {
                Argument::Given(ref value) => Some(self.expr(value, scope)?),
                Argument::Inherited(ours) if self.play.event.params[ours].is_passed_on => {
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

    fn param_value(&mut self, at: usize, used: &Span) -> Result<Value<'a>> {
        let binding = self.param(at, used)?;
        self.contents(binding, used)
    }

    /// A parameter: the value given or else its default, or where it is kept if the rule changes it.
    pub(super) fn param(&mut self, at: usize, used: &Span) -> Result<Binding<'a>> {
        let param = &self.play.event.params[at];
        match &self.play.params[at] {
            Progress::Done(binding) => return Ok(binding.clone()),
            Progress::Begun => {
                let error =
                    used.error(format!("the default of `{}` depends on itself", param.declared.name.text));
                return Err(error.help("give one of the defaults a plain value"));
            }
            Progress::NotBegun => self.play.params[at] = Progress::Begun,
        }
        let value = match (self.play.given[at].clone(), &param.default) {
            (Some(given), _) => self.admit(&param.declared, given)?,
            (None, Some(default)) => {
                let value = self.named(default, &mut Scope::default())?;
                // A played event's defaults may follow from the drawn values that it is given.
                if value.identity().is_none()
                    && self.play.given.iter().flatten().all(|given| given.identity().is_some())
                {
                    value.constant(&default.span)?;
                }
                self.admit(&param.declared, value).map_err(|error| error.at(&default.span))?
            }
            (None, None) => return Err(param.declared.missing()),
        };
        let lasts = self.code.branch_depth == self.play.branch_depth || value.identity().is_some();
        let binding = Binding::Fixed(value);
        self.play.params[at] = if lasts { Progress::Done(binding.clone()) } else { Progress::NotBegun };
        Ok(binding)
    }

    /// Checks a value against what the parameter takes.
    fn admit(&mut self, param: &'a Parameter, value: Value<'a>) -> Result<Value<'a>> {
        let Parameter { name, domain, .. } = param;
        let setting = |value: &Value| match value {
            Value::Nothing => Ok(None),
            Value::Int(Expr::Const(number)) => domain.number(&name.text, (*number).into()).map(Some),
            _ if let Some(text) = value.text() => domain.read(&name.text, text, Comma::Thousands).map(Some),
            _ => Err(Diagnostic::new(format!("{} takes {domain}", name.text))),
        };
        let admitted = |setting: &Option<_>| setting.as_ref().map_or(Value::Nothing, Value::from);
        match (&value, domain) {
            (Value::Drawn(..), _) => {
                let value = self.map(&value, &name.span, |option| Ok(admitted(&setting(option)?)))?;
                Ok(self.name(value))
            }
            (Value::Int(drawn @ Expr::Var(_)), Domain::Bool) => {
                Ok(Value::Int(self.code.name(drawn.clone().truth())))
            }
            (Value::Int(drawn @ Expr::Var(_)), Domain::Numbers { low, high }) => {
                let message = format!("{} can be out of range here: it takes {domain}", name.text);
                self.fail_outside(drawn, (*low, *high), &name.span, &message).map(|()| value.clone())
            }
            _ => {
                let setting = setting(&value)?;
                let value = admitted(&setting);
                if let Some(setting) = setting {
                    self.settings.entry(&name.key).or_insert(setting);
                }
                Ok(value)
            }
        }
    }

    /// A shared `var`, which each play starts afresh.
    pub(super) fn state(&mut self, at: usize) -> Result<Store<'a>> {
        if let Some(store) = &self.play.states[at] {
            return Ok(store.clone());
        }
        let (event, known) = (self.play.event, std::mem::take(&mut self.code.known));
        let (setup, store) =
            self.in_own_block(|this| this.declaration(&event.states[at], &mut Scope::default()))?;
        self.code.known = known;
        self.play.begin_with(setup);
        Ok(self.play.states[at].insert(store).clone())
    }
}
