//! One play of an event: its parameters, its shared state, its items and its outcomes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::value::{Binding, Scope, Value};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{self, Op, Stmt, Var};
use crate::lang::ast::{Expr, ExprKind, ItemKind, Name, StmtKind};
use crate::lang::domain::Domain;
use crate::lang::rulebook::Definition;
use crate::lang::signature::{Parameter, Signature};
use crate::text::names::{fold, same};
use crate::text::numbers::Comma;

pub struct Play<'a> {
    pub signature: &'a Signature,
    /// What sets the shared state and the items at their starting values.
    pub prologue: Vec<Stmt>,
    given: FxHashMap<&'a str, Value<'a>>,
    /// The parameters worked out so far; `None` while one's default is being worked out.
    params: FxHashMap<&'a str, Option<Value<'a>>>,
    state: Vec<(&'a Arc<Definition>, Var)>,
    outcomes: Vec<(&'a Name, ir::Expr)>,
    /// How many of the outcomes come from the layers that the present one amends.
    inherited: usize,
    items: Vec<Item>,
    doubt: usize,
}

pub struct Item {
    name: String,
    pub var: Var,
    /// Whether any code gives it. An item that is only asked about is no outcome.
    given: bool,
}

impl<'a> Play<'a> {
    pub fn new(signature: &'a Signature, given: FxHashMap<&'a str, Value<'a>>, doubt: usize) -> Self {
        Self {
            signature,
            prologue: Vec::new(),
            given,
            params: FxHashMap::default(),
            state: Vec::new(),
            outcomes: Vec::new(),
            inherited: 0,
            items: Vec::new(),
            doubt,
        }
    }

    fn parameter(&self, key: &str) -> Option<&'a Parameter> {
        self.signature.params.iter().chain(&self.signature.dropped_params).find(|param| param.name.key == key)
    }

    pub fn has_param(&self, name: &Name) -> bool {
        self.parameter(&name.key).is_some()
    }

    /// The outcomes, then the items. An amendment's outcome takes the place of its namesake.
    pub fn results(&self) -> Vec<(String, ir::Expr)> {
        let named = self.signature.outcomes.iter().filter_map(|outcome| {
            let (name, value) = self.outcomes.iter().rfind(|known| known.0.key == outcome.name.key)?;
            Some((name.text.clone(), value.clone()))
        });
        let items = self.items.iter().filter(|item| item.given);
        named.chain(items.map(|item| (item.name.clone(), ir::Expr::Var(item.var)))).collect()
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers the event of the present play. The requirements that open an amendment come first,
    /// so that they can keep the base's rule from running where it does not apply.
    pub(super) fn event_body(&mut self) -> Result<()> {
        let signature = self.play.signature;
        for param in signature.params.iter().filter(|param| !param.passed_on) {
            self.param(&param.name)?;
        }
        let bodies: Vec<_> = Signature::layers(&signature.event)
            .map(|layer| {
                let opening = layer.body.iter().take_while(|stmt| matches!(stmt.kind, StmtKind::Require(..)));
                layer.body.split_at(opening.count())
            })
            .collect();
        let mut scope = Scope::of_event();
        bodies.iter().try_for_each(|(requirements, _)| self.sequence(requirements, &mut scope))?;
        for (_, rest) in bodies {
            self.play.inherited = self.play.outcomes.len();
            self.sequence(rest, &mut scope)?;
        }
        Ok(())
    }

    /// `play EVENT(...)`. A parameter that the call leaves out has the value of this event's.
    pub(super) fn play_event(
        &mut self,
        event: &'a Name,
        arguments: &'a [(Name, Expr)],
        span: &'a Span,
        scope: &mut Scope<'a>,
    ) -> Result<Value<'a>> {
        let signature = &self.play.signature.plays[&Signature::play_key(event)];
        let mut given = FxHashMap::default();
        for Parameter { name, .. } in &signature.params {
            let value = match (
                arguments.iter().find(|given| given.0.key == name.key),
                self.play.parameter(&name.key),
            ) {
                (Some((_, value)), _) => Some(self.named(value, scope)?),
                (None, Some(ours)) if !ours.passed_on => Some(self.param(name)?),
                (None, _) => self.play.given.get(name.key.as_str()).cloned(),
            };
            given.extend(
                value
                    .filter(|value| !matches!(value, Value::Nothing))
                    .map(|value| (name.key.as_str(), value)),
            );
        }
        let start = self.code.block.len();
        let outer = std::mem::replace(&mut self.play, Play::new(signature, given, self.code.doubt));
        self.within(span, Self::event_body)?;
        let inner = std::mem::replace(&mut self.play, outer);
        let results = inner.results();
        self.code.block.splice(start..start, inner.prologue);
        Ok(Value::Played(signature, results.into()))
    }

    /// A parameter's value: the one given, or else its default.
    pub(super) fn param(&mut self, name: &Name) -> Result<Value<'a>> {
        let Some(param) = self.play.parameter(&name.key) else { return Ok(Value::Nothing) };
        let key = param.name.key.as_str();
        match self.play.params.get(key) {
            Some(Some(value)) => return Ok(value.clone()),
            Some(None) => {
                let error = name.span.error(format!("the default of `{}` depends on itself", name.text));
                return Err(error.help("give one of the defaults a plain value"));
            }
            None => self.play.params.insert(key, None),
        };
        let value = match (self.play.given.get(key).cloned(), &param.default) {
            (Some(given), _) => self.admit(param, given)?,
            (None, Some(default)) => {
                let value = self.expr(default, &mut Scope::of_event())?;
                if matches!(value, Value::Int(_)) {
                    value.clone().into_constant(&default.span)?;
                }
                self.admit(param, value).map_err(|error| error.at(&default.span))?
            }
            (None, None) => return Err(param.missing()),
        };
        self.play.params.insert(key, Some(value.clone()));
        Ok(value)
    }

    /// Checks a value against what the parameter takes.
    fn admit(&mut self, param: &Parameter, value: Value<'a>) -> Result<Value<'a>> {
        let Parameter { name, domain, .. } = param;
        let setting = match (&value, domain) {
            (Value::Nothing, _) => return Ok(value),
            (Value::Int(ir::Expr::Const(number)), _) => domain.number(&name.text, (*number).into())?,
            (Value::Int(drawn), Domain::Bool) => {
                return Ok(Value::Int(self.code.name(drawn.clone().truth())));
            }
            (Value::Int(drawn), Domain::Numbers { low, high }) => {
                let beyond = |op, end: &i32| ir::Expr::safe(op, drawn.clone(), ir::Expr::Const(*end));
                let outside = ir::Expr::safe(Op::Max, beyond(Op::Lt, low), beyond(Op::Gt, high));
                let message = format!("{} can be out of range here: it takes {domain}", name.text);
                self.branch(
                    outside,
                    |this, outside| if outside { this.fail(&name.span, message.clone()) } else { Ok(()) },
                )?;
                return Ok(value);
            }
            _ => match value.text() {
                Some(text) => domain.read(&name.text, text, Comma::Thousands)?,
                None => {
                    return Err(Diagnostic::new(format!(
                        "{} takes {domain}, fixed before any draw",
                        name.text
                    )));
                }
            },
        };
        let value = Value::from(&setting);
        self.settings.entry(name.key.clone()).or_insert(setting);
        Ok(value)
    }

    /// The variable behind a shared `var`, which each play starts afresh.
    pub(super) fn state(&mut self, definition: &'a Arc<Definition>) -> Result<Var> {
        if let Some((_, var)) = self.play.state.iter().find(|known| Arc::ptr_eq(known.0, definition)) {
            return Ok(*var);
        }
        let var = self.code.variable();
        if let ItemKind::Var(start) = &definition.item.kind {
            let known = std::mem::take(&mut self.code.known);
            let (setup, start) = self.apart(|this| this.int(start, &mut Scope::of(definition)))?;
            self.code.known = known;
            self.play.prologue.extend(setup.into_iter().chain([Stmt::Set(var, start)]));
        }
        self.play.state.push((definition, var));
        Ok(var)
    }

    /// The counter of an item.
    pub(super) fn item(&mut self, item: &Value, span: &Span) -> Result<&mut Item> {
        let text = item.text().ok_or_else(|| item.is_not("an item's name", span))?;
        let signature = self.play.signature;
        let name = match &signature.item_table {
            Some(table) => table.row_name(table.lookup(text).map_err(|error| error.at(span))?),
            None => text,
        };
        let is_it =
            |known: &Item| known.name == name || (signature.item_table.is_none() && same(&known.name, name));
        if let Some(at) = self.play.items.iter().position(is_it) {
            return Ok(&mut self.play.items[at]);
        }
        let key = fold(name);
        if signature.outcomes.iter().any(|outcome| outcome.name.key == key) {
            return Err(span.error(format!("\"{name}\" is both an item and an outcome")).help("rename one"));
        }
        let var = self.code.variable();
        self.play.prologue.push(Stmt::Set(var, ir::Expr::Const(0)));
        Ok(self.play.items.push_mut(Item { name: name.to_owned(), var, given: false }))
    }

    pub(super) fn give(&mut self, item: Value<'a>, count: ir::Expr, span: &Span) -> Result<()> {
        let item = self.item(&item, span)?;
        item.given = true;
        let var = item.var;
        let total = self.binary(Op::Add, ir::Expr::Var(var), count, span);
        self.code.set(var, total);
        Ok(())
    }

    pub(super) fn outcome(&mut self, name: &'a Name, value: &'a Expr, scope: &mut Scope<'a>) -> Result<()> {
        if self.code.doubt != self.play.doubt {
            let error = name.span.error("whether there is an outcome cannot depend on a draw or a loop");
            return Err(error.help("set a `var` here, and write `outcome` after the block"));
        }
        if self.play.outcomes[self.play.inherited..].iter().any(|known| known.0.key == name.key) {
            let error = name.span.error(format!("`{}` is an outcome twice", name.text));
            return Err(error.help("rename one, or move it out of the loop"));
        }
        let number = self.named_int(value, scope)?;
        if !matches!(&value.kind, ExprKind::Name(itself) if itself.key == name.key) {
            scope.bind(name, Binding::Fixed(Value::Int(number.clone())));
        }
        self.play.outcomes.push((name, number));
        Ok(())
    }
}
