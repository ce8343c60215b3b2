//! Calls: functions are inlined, and primitives become IR.

use std::sync::Arc;

use super::Lowerer;
use super::value::{Returned, Scope, Stop, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::Expr::Const;
use crate::ir::{self, Op};
use crate::lang::ast::{Expr, ItemKind, Name};
use crate::lang::primitive::{BASE, Primitive};
use crate::lang::rulebook::{Definition, Space};

impl<'a> Lowerer<'a> {
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &'a [Expr],
        span: &'a Span,
        scope: &mut Scope<'a>,
    ) -> Result<Value<'a>> {
        let overridden = scope.home.and_then(|home| home.earlier.as_ref()).filter(|_| name.key == BASE);
        match (self.book.find(Space::Function, name).or(overridden), Primitive::named(name)) {
            (Some(function), _) => {
                let values = arguments.iter().map(|argument| self.named(argument, scope));
                let values = values.collect::<Result<_>>()?;
                self.within(span, |this| this.inline(function, values))
            }
            (None, Some(primitive)) => self.primitive(primitive, arguments, span, scope).map(Value::Int),
            (None, None) => Err(name.span.error(format!("there is no function `{}`", name.text))),
        }
    }

    /// Lowers what is used at `span`, so that errors in built-in code point at the user's call.
    pub(super) fn within<T>(
        &mut self,
        span: &'a Span,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.user_call;
        self.user_call = if span.source.built_in { outer } else { Some(span) };
        let result = inside(self).map_err(|error| error.at(span));
        self.user_call = outer;
        result
    }

    fn inline(&mut self, function: &'a Arc<Definition>, arguments: Vec<Value<'a>>) -> Result<Value<'a>> {
        let ItemKind::Fn { params, body } = &function.item.kind else { return Ok(Value::Nothing) };
        let (start, flag) = (self.code.block.len(), self.code.variable());
        self.code.known.insert(flag, 0);
        let stops = vec![Stop { flag, leaves_at: None }];
        let mut scope = Scope { stops, doubt: self.code.doubt, ..Scope::of(function) };
        self.block(body, params.iter().zip(arguments), &mut scope)?;

        let result = match scope.returned {
            Returned::NotYet => Value::Nothing,
            Returned::Surely(value) => value,
            Returned::Maybe(holder) => {
                let name = &function.item.name;
                if holder.is_some() && self.code.known.get(&flag) != Some(&1) {
                    let message = format!("`{}` can end without a value; add a last `return`", name.text);
                    self.unless(flag, None, |this| this.fail(&name.span, message.clone()))?;
                }
                let cleared = holder.into_iter().chain([flag]).map(|var| ir::Stmt::Set(var, Const(0)));
                self.code.block.splice(start..start, cleared);
                holder.map_or(Value::Nothing, |holder| {
                    self.code.known.remove(&holder);
                    Value::Int(ir::Expr::Var(holder))
                })
            }
        };
        self.code.known.remove(&flag);
        Ok(result)
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        arguments: &'a [Expr],
        span: &Span,
        scope: &mut Scope<'a>,
    ) -> Result<ir::Expr> {
        let first = self.expr(&arguments[0], scope)?;
        let first_span = &arguments[0].span;
        Ok(match primitive {
            Primitive::Given => Const((!matches!(first, Value::Nothing)).into()),
            Primitive::Roll => self.roll(first, first_span)?,
            Primitive::Carried => {
                let item = self.item(&first, first_span)?.var;
                self.code.read(item)
            }
            Primitive::Rn2 => self.dice(Const(1), first.into_int(first_span)?, 0, span),
            Primitive::Rnd => self.dice(Const(1), first.into_int(first_span)?, 1, span),
            Primitive::Rn1 => {
                let (sides, lowest) = self.pair((first, first_span), &arguments[1], scope)?;
                let die = self.dice(Const(1), sides, 0, span);
                self.binary(Op::Add, die, lowest, span)
            }
            Primitive::Dice => {
                let (count, sides) = self.pair((first, first_span), &arguments[1], scope)?;
                self.dice(count, sides, 1, span)
            }
            Primitive::Min | Primitive::Max => {
                let op = if primitive == Primitive::Min { Op::Min } else { Op::Max };
                let mut best = first.into_int(first_span)?;
                for (count, next) in (1..).zip(&arguments[1..]) {
                    let (so_far, next) = self.pair((Value::Int(best), first_span), next, scope)?;
                    best = self.binary(op, so_far, next, span);
                    if count % 16 == 0 {
                        best = self.code.name(best);
                    }
                }
                best
            }
            Primitive::Abs => {
                let value = self.code.name(first.into_int(first_span)?);
                let negated = self.binary(Op::Sub, Const(0), value.clone(), span);
                self.binary(Op::Max, value, negated, span)
            }
            Primitive::Clamp => {
                let value = self.code.name(first.into_int(first_span)?);
                let (low, high) =
                    (self.named_int(&arguments[1], scope)?, self.named_int(&arguments[2], scope)?);
                let crossed = self.binary(Op::Gt, low.clone(), high.clone(), span);
                let message =
                    "`clamp` was given a low end above its high end; use `min` and `max` if that is meant";
                self.branch(
                    crossed,
                    |this, crossed| if crossed { this.fail(span, message.into()) } else { Ok(()) },
                )?;
                let raised = self.binary(Op::Max, value, low, span);
                self.binary(Op::Min, raised, high, span)
            }
        })
    }

    fn pair(
        &mut self,
        first: (Value<'a>, &Span),
        second: &'a Expr,
        scope: &mut Scope<'a>,
    ) -> Result<(ir::Expr, ir::Expr)> {
        let (a, b) = self.then(first.0, second, scope)?;
        Ok((a.into_int(first.1)?, b.into_int(&second.span)?))
    }

    pub(super) fn dice(&mut self, count: ir::Expr, sides: ir::Expr, lowest: i32, span: &Span) -> ir::Expr {
        match (&count, &sides) {
            (Const(0), Const(_)) => Const(0),
            (Const(count @ 1..), Const(1)) => Const(count * lowest),
            _ => ir::Expr::Dice {
                count: count.into(),
                sides: sides.into(),
                lowest,
                site: self.site(span, None),
            },
        }
    }

    /// Rolls a cell such as `2d4`, `1d6+1` or `3`.
    fn roll(&mut self, cell: Value, span: &Span) -> Result<ir::Expr> {
        let Value::Word(text) = cell else { return cell.into_int(span) };
        let not_dice = || span.error(format!("\"{text}\" is not dice")).help("write them like 2d4 or 1d6+1");
        let number = |digits: &str| digits.trim().parse().map(Const).map_err(|_| not_dice());
        text.splitn(16, '+').try_fold(Const(0), |sum, term| {
            let term = match term.split_once('d') {
                Some((count, sides)) => self.dice(number(count)?, number(sides)?, 1, span),
                None => number(term)?,
            };
            Ok(self.binary(Op::Add, sum, term, span))
        })
    }
}
