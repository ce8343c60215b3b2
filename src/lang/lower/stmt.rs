//! Statements.

use super::Lowerer;
use super::control::drawn_number;
use super::value::{Binding, Returned, Scope, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Op, Var};
use crate::lang::ast::{Expr, ItemKind, Name, Pattern, Stmt, StmtKind};
use crate::lang::rulebook::Space;

/// Short loops are written out, so that their counter folds into the code, up to this many copies.
const MOST_COPIES: i64 = 6;

impl<'a> Lowerer<'a> {
    /// Lowers a block, with these names bound in it.
    pub(super) fn block(
        &mut self,
        body: &'a [Stmt],
        bound: impl IntoIterator<Item = (&'a Name, Value<'a>)>,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        let outside = scope.locals.len();
        bound.into_iter().for_each(|(name, value)| scope.bind(name, Binding::Fixed(value)));
        self.sequence(body, scope)?;
        for (_, binding) in scope.locals.drain(outside..) {
            if let Binding::Assignable(var) = binding {
                self.code.known.remove(&var);
            }
        }
        Ok(())
    }

    /// Lowers statements in turn, each for the trials that have not yet met `break` or `return`.
    pub(super) fn sequence(&mut self, body: &'a [Stmt], scope: &mut Scope<'a>) -> Result<()> {
        let mut last_began = None;
        for (at, stmt) in body.iter().enumerate() {
            if let Some(&stop) = scope.stops.last() {
                match self.code.known.get(&stop.flag) {
                    Some(0) => {}
                    Some(_) => break,
                    None if stop.leaves_at == Some(self.code.doubt) => self.leave(stop.flag),
                    None => {
                        let mut rest = |this: &mut Self| this.sequence(&body[at..], scope);
                        return self.nested(&stmt.span, |this| this.unless(stop.flag, last_began, &mut rest));
                    }
                }
            }
            last_began = Some(self.code.block.len());
            self.nested(&stmt.span, |this| this.stmt(stmt, scope))?;
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &'a Stmt, scope: &mut Scope<'a>) -> Result<()> {
        let span = &stmt.span;
        match &stmt.kind {
            StmtKind::Let(name, value) => {
                let value = self.named(value, scope)?;
                scope.bind(name, Binding::Fixed(value));
            }
            StmtKind::Var(name, value) => {
                let (value, var) = (self.int(value, scope)?, self.code.variable());
                self.code.set(var, value);
                scope.bind(name, Binding::Assignable(var));
            }
            StmtKind::Assign(name, op, value) => {
                let (var, mut value) = (self.assignable(name, scope)?, self.int(value, scope)?);
                if let Some(op) = op {
                    value = self.binary(*op, self.code.read(var), value, span);
                }
                self.code.set(var, value);
            }
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.int(condition, scope)?;
                self.branch(condition, |this, taken| {
                    this.block(if taken { then } else { otherwise }, [], scope)
                })?;
            }
            StmtKind::While(condition, body) => self.repeat(false, span, scope, |this, scope, flag| {
                let goes_on = this.int(condition, scope)?;
                this.leave_if(goes_on.not());
                this.pass(body, None, flag, scope)
            })?,
            StmtKind::Count { counter, first, last, body } => {
                let ends = [self.named_int(first, scope)?, self.named_int(last, scope)?];
                self.count(counter, ends, body, span, scope)?;
            }
            StmtKind::Each { element, list, body } => {
                let elements = self.elements(list, scope)?;
                self.each(element, elements, body, scope)?;
            }
            StmtKind::Draw { item, count, kit, body } => {
                self.roll_kit(kit, &mut scope.clone(), &mut |this, value, quantity, _| {
                    let quantity = Value::Int(this.code.name(quantity));
                    let count = count.as_ref().map(|count| (count, quantity));
                    this.block(body, count.into_iter().chain([(item, value)]), scope)
                })?;
            }
            StmtKind::Give(kit) => self.roll_kit(kit, scope, &mut Self::give)?,
            StmtKind::Match(cases) => {
                let subject = self.named(&cases.subject, scope)?;
                self.match_arms(&subject, &cases.subject.span, &cases.arms, scope)?;
            }
            StmtKind::Break => {
                if let Some(stop) = scope.stops.last() {
                    self.code.set(stop.flag, ir::Expr::Const(1));
                }
            }
            StmtKind::Return(value) => self.return_from(value.as_ref(), scope)?,
            StmtKind::Outcome { name, value, .. } => self.outcome(name, value, scope)?,
            StmtKind::Require(condition, message) => {
                let condition = self.int(condition, scope)?;
                self.branch(
                    condition,
                    |this, holds| if holds { Ok(()) } else { this.fail(span, message.clone()) },
                )?;
            }
            StmtKind::Call(call) => drop(self.named(call, scope)?),
        }
        Ok(())
    }

    fn assignable(&mut self, name: &'a Name, scope: &Scope<'a>) -> Result<Var> {
        let book = self.book;
        let shared = match self.play.has_param(name) {
            true => book.over_params(name).filter(|_| scope.home.is_some()),
            false => book.find(Space::Value, name),
        };
        match (scope.local(name), shared) {
            (Some(Binding::Assignable(var)), _) => Ok(*var),
            (None, Some(shared)) if matches!(shared.item.kind, ItemKind::Var(_)) => self.state(shared),
            _ => Err(name
                .span
                .error(format!("`{}` cannot be assigned to", name.text))
                .help(format!("only a `var` can; copy it first with `var {0} = {0}`", name.text))),
        }
    }

    /// A loop's body, and the way out for the trials that met `break` in it.
    fn pass(
        &mut self,
        body: &'a [Stmt],
        counter: Option<(&'a Name, Value<'a>)>,
        flag: Var,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        self.block(body, counter, scope)?;
        if self.code.known.get(&flag) != Some(&0) {
            self.leave(flag);
        }
        Ok(())
    }

    /// The counter is tested before it is raised, so that it can run up to the largest number.
    fn count(
        &mut self,
        name: &'a Name,
        [first, last]: [ir::Expr; 2],
        body: &'a [Stmt],
        span: &Span,
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        if let (&ir::Expr::Const(first), &ir::Expr::Const(last)) = (&first, &last) {
            let (outside, passes) = (self.unrolled, i64::from(last) - i64::from(first) + 1);
            if outside * passes <= MOST_COPIES {
                self.unrolled *= passes.max(1);
                self.each(name, (first..=last).map(Value::number).collect(), body, scope)?;
                self.unrolled = outside;
                return Ok(());
            }
        }
        let any = self.binary(Op::Le, first.clone(), last.clone(), span);
        self.branch(any, |this, any| {
            if !any {
                return Ok(());
            }
            let counter = this.code.variable();
            this.code.set(counter, first.clone());
            this.repeat(true, span, scope, |this, scope, flag| {
                let count = ir::Expr::Var(counter);
                this.pass(body, Some((name, Value::Int(count.clone()))), flag, scope)?;
                this.leave_if(ir::Expr::safe(Op::Ge, count.clone(), last.clone()));
                let next = this.binary(Op::Add, count, ir::Expr::Const(1), span);
                this.code.set(counter, next);
                Ok(())
            })
        })
    }

    fn each(
        &mut self,
        name: &'a Name,
        elements: Vec<Value<'a>>,
        body: &'a [Stmt],
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        self.unroll(scope, |this, scope| {
            elements.into_iter().try_for_each(|element| {
                this.nested(&name.span, |this| this.block(body, [(name, element)], scope))
            })
        })
    }

    fn match_arms(
        &mut self,
        subject: &Value<'a>,
        span: &Span,
        arms: &'a [(Vec<Pattern>, Vec<Stmt>)],
        scope: &mut Scope<'a>,
    ) -> Result<()> {
        let Some(((patterns, body), others)) = arms.split_first() else {
            return self.no_arm(subject, span);
        };
        let fits = self.fits(subject, span, patterns, scope)?;
        self.branch(fits, |this, fits| match fits {
            true => this.block(body, [], scope),
            false => this.nested(span, |this| this.match_arms(subject, span, others, scope)),
        })
    }

    fn return_from(&mut self, value: Option<&'a Expr>, scope: &mut Scope<'a>) -> Result<()> {
        let result = value.map(|value| self.expr(value, scope)).transpose()?;
        if self.code.doubt == scope.doubt {
            scope.returned = Returned::Surely(result.unwrap_or(Value::Nothing));
            self.code.known.extend(scope.stops.iter().map(|stop| (stop.flag, 1)));
            return Ok(());
        }
        let mut holder = if let Returned::Maybe(holder) = scope.returned { holder } else { None };
        if let (Some(result), Some(value)) = (result, value) {
            let var = *holder.get_or_insert_with(|| self.code.variable());
            self.code.set(var, drawn_number(result, &value.span)?);
        }
        scope.returned = Returned::Maybe(holder);
        scope.stops.iter().for_each(|stop| self.code.set(stop.flag, ir::Expr::Const(1)));
        Ok(())
    }
}
