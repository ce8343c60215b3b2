//! Expressions.

use std::sync::Arc;

use super::Lowerer;
use super::value::{Binding, Scope, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Op};
use crate::lang::ast::{Expr, ExprKind, ItemKind, Name, Pattern};
use crate::lang::primitive::is_nothing;
use crate::lang::rulebook::{Definition, Space};
use crate::text::names::{advise, fold};

impl<'a> Lowerer<'a> {
    /// A number in the result may still hold draws: use it once, or see [`Self::named`].
    pub(super) fn expr(&mut self, expr: &'a Expr, scope: &mut Scope<'a>) -> Result<Value<'a>> {
        self.nested(&expr.span, |this| this.any_expr(expr, scope))
    }

    pub(super) fn int(&mut self, expr: &'a Expr, scope: &mut Scope<'a>) -> Result<ir::Expr> {
        self.expr(expr, scope)?.into_int(&expr.span)
    }

    /// The value, worked out here and now, so that it can be used any number of times.
    pub(super) fn named(&mut self, expr: &'a Expr, scope: &mut Scope<'a>) -> Result<Value<'a>> {
        Ok(match self.expr(expr, scope)? {
            Value::Int(value) => Value::Int(self.code.name(value)),
            other => other,
        })
    }

    pub(super) fn named_int(&mut self, expr: &'a Expr, scope: &mut Scope<'a>) -> Result<ir::Expr> {
        self.named(expr, scope)?.into_int(&expr.span)
    }

    fn any_expr(&mut self, expr: &'a Expr, scope: &mut Scope<'a>) -> Result<Value<'a>> {
        let span = &expr.span;
        Ok(Value::Int(match &expr.kind {
            ExprKind::Int(number) => ir::Expr::Const(*number),
            ExprKind::Real(_) => return Err(span.error("rules work in whole numbers")),
            ExprKind::Dice { count, sides } => {
                self.dice(ir::Expr::Const(*count), ir::Expr::Const(*sides), 1, span)
            }
            ExprKind::Word(word) => return Ok(Value::Word(word.text.as_str().into())),
            ExprKind::Name(name) => return self.name(name, scope),
            ExprKind::Param(name) => return self.param(name),
            ExprKind::List(parts) => {
                return parts
                    .iter()
                    .map(|part| self.named(part, scope))
                    .collect::<Result<_>>()
                    .map(Value::List);
            }
            ExprKind::Field(whole, field) => {
                let value = self.expr(whole, scope)?;
                return member(value, &whole.span, &field.text).map_err(|error| error.at(&field.span));
            }
            ExprKind::Index(whole, index) => return self.index(whole, index, scope),
            ExprKind::Call(name, arguments) => return self.call(name, arguments, span, scope),
            ExprKind::Play(event, arguments) => return self.play_event(event, arguments, span, scope),
            ExprKind::Not(inner) => self.int(inner, scope)?.not(),
            ExprKind::Negate(inner) => {
                let inner = self.int(inner, scope)?;
                self.binary(Op::Sub, ir::Expr::Const(0), inner, span)
            }
            ExprKind::Binary(op, left, right) => {
                let first = self.expr(left, scope)?;
                match self.then(first, right, scope)? {
                    (a, b) if op.compares() => self.compare(*op, (a, &left.span), (b, &right.span))?,
                    (a, b) => self.binary(*op, a.into_int(&left.span)?, b.into_int(&right.span)?, span),
                }
            }
            ExprKind::And(left, right) => self.logic(true, left, right, scope)?,
            ExprKind::Or(left, right) => self.logic(false, left, right, scope)?,
            ExprKind::Choose(condition, then, otherwise) => {
                let condition = self.int(condition, scope)?;
                return self.choose(condition, span, |this, taken| {
                    this.expr(if taken { then } else { otherwise }, scope)
                });
            }
            ExprKind::In(subject, patterns) => {
                let value = self.named(subject, scope)?;
                self.fits(&value, &subject.span, patterns, scope)?
            }
            ExprKind::Match(cases) => {
                let subject = self.named(&cases.subject, scope)?;
                return self.match_values(&subject, &cases.subject.span, &cases.arms, scope);
            }
        }))
    }

    /// Lowers a second operand. If that assigns what the first reads, the first is read before.
    pub(super) fn then(
        &mut self,
        first: Value<'a>,
        second: &'a Expr,
        scope: &mut Scope<'a>,
    ) -> Result<(Value<'a>, Value<'a>)> {
        let between = self.code.block.len();
        let second = self.expr(second, scope)?;
        let Value::Int(mut first) = first else { return Ok((first, second)) };
        let mut disturbed = false;
        ir::assigned(&self.code.block[between..], &mut |var| disturbed |= first.mentions(var));
        if disturbed {
            first = ir::Expr::Var(self.code.store_at(between, first));
        }
        Ok((Value::Int(first), second))
    }

    /// Folds constants, but leaves a fault in the code: it counts only if a trial gets there.
    pub(super) fn binary(&mut self, op: Op, left: ir::Expr, right: ir::Expr, span: &Span) -> ir::Expr {
        use ir::Expr::Const;
        match (op, left, right) {
            (_, Const(a), Const(b)) if let Ok(value) = op.apply(a, b) => Const(value),
            (Op::Add, Const(0), kept)
            | (Op::Add | Op::Sub, kept, Const(0))
            | (Op::Mul, Const(1), kept)
            | (Op::Mul | Op::Div, kept, Const(1)) => kept,
            (_, left, right) if op.can_fail() => ir::Expr::binary(op, left, right, self.site(span, None)),
            (_, left, right) => ir::Expr::safe(op, left, right),
        }
    }

    /// `&&` if `both`, else `||`. A right side that is harmless to work out needs no branch.
    fn logic(
        &mut self,
        both: bool,
        left: &'a Expr,
        right: &'a Expr,
        scope: &mut Scope<'a>,
    ) -> Result<ir::Expr> {
        let left = self.int(left, scope)?.truth();
        let (start, settled) = (self.code.block.len(), i32::from(!both));
        let chosen = self.choose(left, &right.span, |this, holds| match holds == both {
            true => Ok(Value::Int(this.int(right, scope)?.truth())),
            false => Ok(Value::number(settled)),
        })?;
        let value = chosen.into_int(&right.span)?;
        if let (ir::Expr::Var(result), [ir::Stmt::If(left, then, otherwise)]) =
            (&value, &self.code.block[start..])
            && let [ir::Stmt::Set(var, right)] = if both { then } else { otherwise }.as_slice()
            && var == result
            && !right.draws()
            && !right.can_fail()
        {
            let plain = match right {
                ir::Expr::Const(_) => left.clone(),
                _ => ir::Expr::safe(if both { Op::Min } else { Op::Max }, left.clone(), right.clone()),
            };
            self.code.block.pop();
            return Ok(plain);
        }
        Ok(value)
    }

    fn match_values(
        &mut self,
        subject: &Value<'a>,
        span: &Span,
        arms: &'a [(Vec<Pattern>, Expr)],
        scope: &mut Scope<'a>,
    ) -> Result<Value<'a>> {
        let Some(((patterns, value), others)) = arms.split_first() else {
            return self.no_arm(subject, span).map(|()| Value::number(0));
        };
        let fits = self.fits(subject, span, patterns, scope)?;
        self.choose(fits, &value.span, |this, fits| match fits {
            true => this.expr(value, scope),
            false => this.nested(span, |this| this.match_values(subject, span, others, scope)),
        })
    }

    fn name(&mut self, name: &'a Name, scope: &mut Scope<'a>) -> Result<Value<'a>> {
        match scope.local(name) {
            Some(Binding::Fixed(value)) => return Ok(value.clone()),
            Some(Binding::Assignable(var)) => return Ok(Value::Int(self.code.read(*var))),
            None => {}
        }
        if let Some(home) = scope.home
            && let Some((_, kit)) = home.kits().rfind(|kit| kit.0.key == name.key)
        {
            return Ok(Value::Kit(kit, home));
        }
        if scope.sees_outcomes
            && let Some(outcome) = outcome(self.play.signature, &self.play.results(), &name.key)
        {
            return Ok(Value::Int(outcome));
        }
        let book = self.book;
        let hides_params = scope.home.is_some() && book.over_params(name).is_some();
        if !hides_params && self.play.has_param(name) {
            return self.param(name);
        }
        match book.find(Space::Value, name) {
            Some(definition) if !scope.sees_outcomes || !definition.item.span.source.built_in => {
                self.shared(definition, name)
            }
            _ if is_nothing(name) => Ok(Value::Nothing),
            _ => Err(name.span.error(format!("`{}` has no value at this point", name.text))),
        }
    }

    /// The value of something that is defined outside any function.
    fn shared(&mut self, definition: &'a Arc<Definition>, name: &'a Name) -> Result<Value<'a>> {
        match &definition.item.kind {
            ItemKind::Let(value) => {
                self.within(&name.span, |this| this.expr(value, &mut Scope::of(definition)))
            }
            ItemKind::Var(_) => self.state(definition).map(|var| Value::Int(self.code.read(var))),
            ItemKind::Kits(_) => Ok(Value::Kits(definition)),
            _ => definition.table().map(Value::Table).map_err(|error| error.at(&name.span)),
        }
    }

    fn index(&mut self, whole: &'a Expr, index: &'a Expr, scope: &mut Scope<'a>) -> Result<Value<'a>> {
        let (container, key) = (self.expr(whole, scope)?, self.expr(index, scope)?);
        let key = match (key.text(), &key) {
            (Some(text), _) => text.to_owned(),
            (_, Value::Nothing) => return Ok(Value::Nothing),
            _ => key.into_constant(&index.span)?.to_string(),
        };
        member(container, &whole.span, &key).map_err(|error| error.at(&index.span))
    }

    /// What `for` goes through: a list, a table's rows, nothing, or one value alone.
    pub(super) fn elements(&mut self, list: &'a Expr, scope: &mut Scope<'a>) -> Result<Vec<Value<'a>>> {
        Ok(match self.expr(list, scope)? {
            Value::List(elements) => elements.to_vec(),
            Value::Table(table) => (0..table.len()).map(|row| Value::Row(Arc::clone(&table), row)).collect(),
            Value::Nothing => Vec::new(),
            cell if matches!(list.kind, ExprKind::Field(..) | ExprKind::Index(..)) => vec![cell],
            other => return Err(other.is_not("a list or a range like `1..n`", &list.span)),
        })
    }
}

/// A table's row, a row's cell, a kit of a set, or an outcome of a played event.
fn member<'a>(whole: Value<'a>, span: &Span, name: &str) -> Result<Value<'a>> {
    let key = fold(name);
    let missing =
        |what: &str| crate::diagnostic::Diagnostic::new(format!("there is no {what} `{name}` here"));
    match whole {
        Value::Nothing => Ok(Value::Nothing),
        Value::Table(table) => table.lookup(name).map(|row| Value::Row(table, row)),
        Value::Row(table, row) => table.field(row, &key).map(Value::of_cell),
        Value::Kits(set) => match set.kits().rfind(|kit| kit.0.key == key) {
            Some((_, kit)) => Ok(Value::Kit(kit, set)),
            None => Err(missing("kit").help_if(advise(name, set.kits().map(|kit| &kit.0.text)))),
        },
        Value::Played(event, results) => outcome(event, &results, &key)
            .map(Value::Int)
            .ok_or_else(|| missing("outcome").help_if(advise(name, event.outcome_names()))),
        other => Err(other.is_not("a table, a row or a played event", span)),
    }
}

/// An outcome's value. An item that the event could give, but not at this point, is 0.
fn outcome(event: &crate::lang::Signature, results: &[(String, ir::Expr)], key: &str) -> Option<ir::Expr> {
    let reported = results.iter().find(|result| fold(&result.0) == key).map(|result| result.1.clone());
    reported.or_else(|| event.item(key).map(|_| ir::Expr::Const(0)))
}
