//! The walk over statements and expressions, resolving each name.

use std::sync::Arc;

use super::Survey;
use super::params::{no_parameter, unchecked};
use crate::diagnostic::{Result, Span};
use crate::lang::ast::{Expr, ExprKind, ItemKind, Kit, Name, Pattern, Quantity, Stmt, StmtKind};
use crate::lang::primitive::{BASE, Primitive, is_nothing};
use crate::lang::rulebook::{Definition, Space};
use crate::lang::signature::Outcome;
use crate::text::names::suggest;

/// The kind of code being read, which decides what a bare name can mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Event,
    Definition,
    /// A scenario's `expr`, whose free names are parameters.
    Expression,
    /// A scenario's `[outcomes]`, `given` and `until`, which see the event's outcomes.
    Scenario,
}

pub struct Scope {
    place: Place,
    locals: Vec<String>,
    in_loop: bool,
}

impl Scope {
    pub fn new(place: Place) -> Self {
        Self { place, locals: Vec::new(), in_loop: false }
    }

    pub fn bind(&mut self, name: &Name) {
        self.locals.push(name.key.clone());
    }

    pub fn has(&self, name: &Name) -> bool {
        self.locals.iter().rev().any(|local| *local == name.key)
    }
}

impl Survey<'_> {
    fn block(&mut self, body: &[Stmt], bound: &[&Name], is_loop: bool, scope: &mut Scope) -> Result<()> {
        let outside = (scope.locals.len(), scope.in_loop);
        scope.in_loop |= is_loop;
        bound.iter().for_each(|name| scope.bind(name));
        self.depth += 1;
        body.iter().try_for_each(|stmt| self.stmt(stmt, scope))?;
        self.depth -= 1;
        scope.locals.truncate(outside.0);
        scope.in_loop = outside.1;
        Ok(())
    }

    pub(super) fn stmt(&mut self, stmt: &Stmt, scope: &mut Scope) -> Result<()> {
        let misplaced = |what: &str, help: &str| Err(stmt.span.error(what).help(help));
        match &stmt.kind {
            StmtKind::Let(name, value) | StmtKind::Var(name, value) => {
                self.expr(value, scope)?;
                scope.bind(name);
            }
            StmtKind::Assign(name, _, value) => {
                self.name(name, scope)?;
                self.expr(value, scope)?;
            }
            StmtKind::If(condition, then, otherwise) => {
                self.expr(condition, scope)?;
                self.block(then, &[], false, scope)?;
                self.block(otherwise, &[], false, scope)?;
            }
            StmtKind::While(condition, body) => {
                self.expr(condition, scope)?;
                self.block(body, &[], true, scope)?;
            }
            StmtKind::Count { counter, first, last, body } => {
                self.exprs([first, last], scope)?;
                self.block(body, &[counter], true, scope)?;
            }
            StmtKind::Each { element, list, body } => {
                self.expr(list, scope)?;
                self.block(body, &[element], true, scope)?;
            }
            StmtKind::Draw { item, count, kit, body } => {
                self.kit(kit, scope)?;
                self.block(body, &Vec::from_iter(count.iter().chain([item])), false, scope)?;
            }
            StmtKind::Give(kit) => {
                self.found.gives_items = true;
                self.kit(kit, scope)?;
            }
            StmtKind::Match(cases) => {
                self.expr(&cases.subject, scope)?;
                for (patterns, body) in &cases.arms {
                    self.exprs(patterns.iter().flat_map(Pattern::exprs), scope)?;
                    self.block(body, &[], false, scope)?;
                }
            }
            StmtKind::Break if !scope.in_loop => {
                return misplaced("`break` outside a loop", "in a function, use `return`");
            }
            StmtKind::Return(_) if scope.place != Place::Definition => {
                return misplaced("`return` outside a function", "an event reports with `outcome`");
            }
            StmtKind::Outcome { .. } if scope.place == Place::Definition => {
                return misplaced("`outcome` outside an event", "a function answers with `return`");
            }
            StmtKind::Break => {}
            StmtKind::Return(value) => self.exprs(value, scope)?,
            StmtKind::Outcome { name, doc, value } => {
                self.expr(value, scope)?;
                scope.bind(name);
                if self.found.outcomes.iter().all(|known| known.name.key != name.key) {
                    self.found.outcomes.push(Outcome { name: name.clone(), doc: doc.clone() });
                }
            }
            StmtKind::Require(value, _) | StmtKind::Call(value) => self.expr(value, scope)?,
        }
        Ok(())
    }

    fn kit(&mut self, kit: &Kit, scope: &mut Scope) -> Result<()> {
        match kit {
            Kit::One(item) => {
                if let ExprKind::Word(word) = &item.kind {
                    self.found.items.push(word.clone());
                }
                self.expr(item, scope)
            }
            Kit::All(parts) => parts.iter().try_for_each(|part| self.kit(part, scope)),
            Kit::OneOf(options, _) => options.iter().try_for_each(|(chance, option)| {
                self.exprs(chance.iter().map(|chance| &chance.denominator), scope)?;
                self.kit(option, scope)
            }),
            Kit::Times(quantity, contents) => {
                if let Quantity::Exactly(quantity) = quantity {
                    self.expr(quantity, scope)?;
                }
                self.kit(contents, scope)
            }
            Kit::Any { row, table, condition, weight } => {
                self.expr(table, scope)?;
                if let (ExprKind::Name(name), None) = (&table.kind, &self.found.item_table)
                    && let Ok(rows) = self.table(name)
                {
                    self.found.items.extend(rows.names().map(|row| Name::new(row, table.span.clone())));
                }
                scope.bind(row);
                self.exprs(condition.as_deref().into_iter().chain([&**weight]), scope)?;
                scope.locals.pop();
                Ok(())
            }
        }
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, scope: &mut Scope) -> Result<()> {
        exprs.into_iter().try_for_each(|expr| self.expr(expr, scope))
    }

    pub(super) fn expr(&mut self, expr: &Expr, scope: &mut Scope) -> Result<()> {
        self.depth += 1;
        self.limits.check_inlined_depth(self.depth).map_err(|error| error.at(&expr.span))?;
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Dice { .. } | ExprKind::Word(_) => {}
            ExprKind::Real(_) => {
                let error = expr.span.error("rules work in whole numbers, as the game does");
                return Err(error.help("write a chance of 0.25 as `rn2(100) < 25`"));
            }
            ExprKind::Name(name) => self.name(name, scope)?,
            ExprKind::Param(name) if self.has_param(name) => {}
            ExprKind::Param(name) => return Err(no_parameter(&self.found, name)),
            ExprKind::List(parts) => self.exprs(parts, scope)?,
            ExprKind::Field(whole, _) => self.container(whole, scope)?,
            ExprKind::Index(whole, index) => {
                self.container(whole, scope)?;
                self.expr(index, scope)?;
            }
            ExprKind::Call(name, arguments) => {
                self.exprs(arguments, scope)?;
                self.call(name, arguments.len(), &expr.span)?;
            }
            ExprKind::Play(event, arguments) => {
                self.exprs(arguments.iter().map(|argument| &argument.1), scope)?;
                self.play(event, arguments)?;
            }
            ExprKind::Not(inner) | ExprKind::Negate(inner) => self.expr(inner, scope)?,
            ExprKind::Binary(_, left, right) | ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                self.exprs([&**left, right], scope)?;
            }
            ExprKind::Choose(condition, then, otherwise) => {
                self.exprs([&**condition, then, otherwise], scope)?;
            }
            ExprKind::In(subject, patterns) => {
                self.expr(subject, scope)?;
                self.exprs(patterns.iter().flat_map(Pattern::exprs), scope)?;
            }
            ExprKind::Match(cases) => {
                self.expr(&cases.subject, scope)?;
                for (patterns, value) in &cases.arms {
                    self.exprs(patterns.iter().flat_map(Pattern::exprs).chain([value]), scope)?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// What stands before `.` or `[` cannot be a plain number, so it is never a free name.
    fn container(&mut self, whole: &Expr, scope: &mut Scope) -> Result<()> {
        match &whole.kind {
            ExprKind::Name(name) if scope.place == Place::Expression => {
                self.name(name, &mut Scope::new(Place::Event))
            }
            _ => self.expr(whole, scope),
        }
    }

    fn has_param(&self, name: &Name) -> bool {
        self.found.params.iter().chain(&self.found.dropped_params).any(|p| p.name.key == name.key)
    }

    fn name(&mut self, name: &Name, scope: &mut Scope) -> Result<()> {
        let book = self.book;
        if scope.has(name) || (scope.place == Place::Scenario && self.is_outcome(name)) {
            return Ok(());
        }
        if scope.place == Place::Scenario && self.found.dropped_outcomes.iter().any(|o| o.key == name.key) {
            return Err(unchecked(name));
        }
        if let Some(definition) = book.over_params(name)
            && !(scope.place != Place::Definition && self.has_param(name))
        {
            return self.reach(definition, name);
        }
        let passed_on = self.found.param(&name.key).filter(|&at| self.found.params[at].passed_on);
        if let Some(at) = passed_on {
            // Reading it makes it this event's own, with all that its default needs.
            self.found.params[at].passed_on = false;
            let default = self.found.params[at].default.clone();
            return self.exprs(&default, &mut Scope::new(Place::Event));
        }
        if self.has_param(name) {
            return Ok(());
        }
        if scope.place == Place::Expression && book.find_own(Space::Value, name).is_none() {
            self.free.push(name.clone());
            return Ok(());
        }
        match book.find(Space::Value, name) {
            Some(definition) if scope.place != Place::Scenario || !definition.item.span.source.built_in => {
                self.reach(definition, name)
            }
            _ if is_nothing(name) || self.any_param => Ok(()),
            _ => {
                let params = self.found.params.iter().map(|param| param.name.key.clone());
                let outcomes = self.found.outcome_names().map(crate::text::names::fold);
                let near = scope.locals.iter().cloned().chain(params).chain(outcomes);
                let advice =
                    suggest(&name.text, near).or_else(|| suggest(&name.text, book.names(Space::Value)));
                let error = name.span.error(format!("there is nothing called `{}` here", name.text));
                Err(error.help(advice.unwrap_or_else(|| match scope.place {
                    Place::Scenario => "`luckstone show EVENT` lists the outcomes and parameters".into(),
                    _ => "declare it with `let`, `var` or `param`".into(),
                })))
            }
        }
    }

    fn call(&mut self, name: &Name, given: usize, call: &Span) -> Result<()> {
        let overridden = self.open.last().and_then(|open| open.earlier.clone()).filter(|_| name.key == BASE);
        let function = self.book.find(Space::Function, name).cloned().or(overridden);
        let wanted = match (function.as_ref().map(|found| &found.item.kind), Primitive::named(name)) {
            (Some(ItemKind::Fn { params, .. }), _) => params.len(),
            (_, Some(primitive)) if primitive.is_variadic() => given.max(2),
            (_, Some(primitive)) => primitive.arity(),
            _ => {
                let known = Primitive::names()
                    .map(str::to_owned)
                    .chain(self.book.names(Space::Function).map(str::to_owned));
                let advice = match self.book.find(Space::Event, name) {
                    Some(_) => Some(format!("it is an event: write `play {}().OUTCOME`", name.text)),
                    None => suggest(&name.text, known),
                };
                return Err(name.span.error(format!("there is no function `{}`", name.text)).help_if(advice));
            }
        };
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            let error = call.error(format!("`{}` takes {wanted} argument{plural}, not {given}", name.text));
            return Err(error.help("add or remove arguments to match"));
        }
        let Some(function) = function else { return Ok(()) };
        let borrowed = !name.span.source.built_in && function.item.span.source.built_in;
        if borrowed && self.guard_unchecked && !self.is_checked(&function.item.name)? {
            return Err(unchecked(name));
        }
        self.reach(&function, name)
    }

    /// Whether one of the events that were checked for this game uses the function.
    fn is_checked(&mut self, function: &Name) -> Result<bool> {
        if self.checked.is_none() {
            let mut checked = rustc_hash::FxHashSet::default();
            for event in self.book.events() {
                let mut survey =
                    Survey { guard_unchecked: false, ..Survey::new(self.book, event, self.limits) };
                survey.event(Place::Event)?;
                checked.extend(survey.found.reached.iter().map(|used| used.item.name.key.clone()));
            }
            self.checked = Some(checked);
        }
        Ok(self.checked.as_ref().is_some_and(|checked| checked.contains(&function.key)))
    }

    /// Reads a definition, the first time that it is used.
    pub(super) fn reach(&mut self, definition: &Arc<Definition>, used: &Name) -> Result<()> {
        if !matches!(definition.item.kind, ItemKind::Kits(_)) {
            self.refuse_recursion(definition, used)?;
        }
        if !self.seen.insert(Arc::as_ptr(definition)) {
            return Ok(());
        }
        self.found.reached.push(Arc::clone(definition));
        self.open.push(Arc::clone(definition));
        self.definition(definition).map_err(|error| error.at(&used.span))?;
        self.open.pop();
        Ok(())
    }

    fn definition(&mut self, definition: &Arc<Definition>) -> Result<()> {
        let scope = &mut Scope::new(Place::Definition);
        match &definition.item.kind {
            ItemKind::Fn { params, body } => self.block(body, &Vec::from_iter(params), false, scope),
            ItemKind::Let(value) | ItemKind::Var(value) => self.expr(value, scope),
            ItemKind::Param(param) => {
                self.declare(param)?;
                self.exprs(&param.default, scope)
            }
            ItemKind::Kits(_) => {
                definition.kits().for_each(|(name, _)| scope.bind(name));
                definition.kits().try_for_each(|(_, kit)| self.kit(kit, scope))
            }
            ItemKind::Table(_) | ItemKind::Event(_) => Ok(()),
        }
    }

    pub(super) fn refuse_recursion(&self, definition: &Arc<Definition>, used: &Name) -> Result<()> {
        let Some(first) = self.open.iter().position(|open| Arc::ptr_eq(open, definition)) else {
            return Ok(());
        };
        let chain = self.open[first..].iter().map(|open| open.item.name.text.as_str());
        let chain = chain.chain([used.text.as_str()]).collect::<Vec<_>>().join(" -> ");
        Err(used.span.error(format!("recursion is not allowed: {chain}")).help(match definition.earlier {
            Some(_) => "to use the function that this overrides, call `base(...)`",
            None => "write it as a `while` loop",
        }))
    }
}
