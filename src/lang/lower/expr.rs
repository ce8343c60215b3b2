//! Expressions.

use std::sync::Arc;

use super::Lowerer;
use super::member::{member, result};
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{self, Expr, Op};
use crate::lang::tree::{Kind, Node};
use crate::text::numbers::boolean;

/// What people put in a spreadsheet's cell to say yes, beside the words for it.
const TICKS: [&str; 4] = ["x", "X", "✓", "✔"];

impl<'a> Lowerer<'a> {
    pub(super) fn int(&mut self, node: &'a Node) -> Result<Expr> {
        let value = self.expr(node)?;
        self.number(value, &node.span)
    }

    /// A number that is the same in every trial.
    pub(super) fn constant(&mut self, node: &'a Node) -> Result<i32> {
        self.expr(node)?.constant(&node.span)
    }

    /// The value, worked out here and now, so that it can be used any number of times.
    pub(super) fn named(&mut self, node: &'a Node) -> Result<Value<'a>> {
        self.expr(node).map(|value| self.name(value))
    }

    pub(super) fn named_int(&mut self, node: &'a Node) -> Result<Expr> {
        self.int(node).map(|number| self.code.name(number))
    }

    /// The result may still hold draws: use it once, or see [`Self::named`].
    pub(super) fn expr(&mut self, node: &'a Node) -> Result<Value<'a>> {
        let _level = self.budget.descend(&node.span)?;
        let (span, event) = (&node.span, self.play.event);
        Ok(match &node.kind {
            Kind::Nothing | Kind::Unknown => Value::Nothing,
            Kind::Int(number) => Value::number(*number),
            Kind::Decimal(digits) => Value::Decimal(Arc::clone(digits)),
            Kind::Word(word) => Value::Word(Arc::clone(word)),
            Kind::Game(games, row) => Value::Row(Arc::clone(games), *row),
            Kind::Table(table) => Value::Table(Arc::clone(table)),
            Kind::Kits(set) => Value::Kits(&event.kits[*set]),
            Kind::Kit(set, at) => Value::Kit(&event.kits[*set][*at].kit),
            Kind::Place(_) | Kind::Index(_) => {
                let place = self.locate(node)?;
                self.contents(place, span)?
            }
            Kind::Hero(field) => self.hero_field(field, span)?,
            Kind::Outcome(key) => result(event, &self.results, key)
                .ok_or_else(|| span.error(format!("`{}` has no value at this point", span.text())))?,
            Kind::Total(at) => Value::Int(Expr::Var(self.sums.start + at)),
            Kind::List(parts) => {
                Value::List(parts.iter().map(|part| self.named(part)).collect::<Result<_>>()?)
            }
            Kind::Repeat(parts) => {
                let length = self.constant(&parts[1])?;
                if length < 0 {
                    return Err(parts[1].span.error("a length cannot be negative").help("use `max(0, ...)`"));
                }
                Value::List((0..length).map(|_| self.named(&parts[0])).collect::<Result<_>>()?)
            }
            Kind::Field(whole, name) => {
                let value = self.expr(whole)?;
                self.map(&value, &name.span, |value| member(value, &whole.span, &name.text, &name.span))?
            }
            Kind::Call(function, arguments) => {
                let arguments = arguments.iter().map(|given| self.named(given)).collect::<Result<_>>()?;
                self.call(*function, arguments, span)?
            }
            Kind::Chance(odds, function, argument) => self.chance(*odds, *function, argument)?,
            Kind::Primitive(primitive, arguments) => Value::Int(self.primitive(*primitive, arguments, span)?),
            Kind::Math(..) => return Err(span.error("rules work in whole numbers")),
            Kind::Flag(cell) => Value::number(flag(&self.expr(cell)?, span)?.into()),
            Kind::Play(played, arguments) => self.play_event(*played, arguments, span)?,
            Kind::Not(inner) => Value::Int(self.int(inner)?.not()),
            Kind::Binary(op, parts) if op.compares() => {
                let first = self.expr(&parts[0])?;
                let (a, b) = self.then(first, &parts[1])?;
                Value::Int(self.compare(*op, (a, &parts[0].span), (b, &parts[1].span))?)
            }
            Kind::Binary(op, parts) => {
                let (a, b) = self.operands(&parts[0], &parts[1])?;
                Value::Int(self.binary(*op, a, b, span))
            }
            Kind::Chain(first, links) => Value::Int(self.chain(first, links)?),
            Kind::And(parts) => Value::Int(self.logic(true, parts)?),
            Kind::Or(parts) => Value::Int(self.logic(false, parts)?),
            Kind::Choose(parts) => {
                let condition = self.int(&parts[0])?;
                self.choose(condition, span, |this, taken| this.expr(&parts[if taken { 1 } else { 2 }]))?
            }
            Kind::In(subject, patterns) => {
                let (value, patterns) = (self.named(subject)?, self.patterns(patterns)?);
                Value::Int(self.fits(&value, &subject.span, &patterns)?)
            }
            Kind::Among(parts) => Value::Int(self.among(parts)?),
            Kind::Match(cases) => self.match_values(cases)?,
            Kind::Chosen(ends, seen) => Value::Int(self.chosen(ends, seen, span)?),
        })
    }

    /// Lowers a second operand. If that assigns what the first reads, or may drop the play, the first is read before.
    pub(super) fn then(&mut self, mut first: Value<'a>, second: &'a Node) -> Result<(Value<'a>, Value<'a>)> {
        let between = self.code.block.len();
        let second = self.expr(second)?;
        if let Some(first) = first.expr_mut().filter(|first| first.constant().is_none())
            && ir::may_set(&self.code.block[between..], |var| first.mentions(var) || Some(var) == self.keep)
        {
            *first = Expr::Var(self.code.store_at(between, first.clone()));
        }
        Ok((first, second))
    }

    /// [`Self::then`] for two numbers.
    pub(super) fn pair(&mut self, first: Expr, second: &'a Node) -> Result<(Expr, Expr)> {
        let (a, b) = self.then(Value::Int(first), second)?;
        Ok((self.number(a, &second.span)?, self.number(b, &second.span)?))
    }

    pub(super) fn operands(&mut self, first: &'a Node, second: &'a Node) -> Result<(Expr, Expr)> {
        let first = self.int(first)?;
        self.pair(first, second)
    }

    /// Folds constants, but leaves a fault in the code: it counts only if a trial gets there.
    pub(super) fn binary(&mut self, op: Op, left: Expr, right: Expr, span: &Span) -> Expr {
        use Expr::Const;
        match (op, left, right) {
            (_, Const(a), Const(b)) if let Ok(value) = op.apply(a, b) => Const(value),
            (Op::Add, Const(0), kept)
            | (Op::Add | Op::Sub, kept, Const(0))
            | (Op::Mul, Const(1), kept)
            | (Op::Mul | Op::Div, kept, Const(1)) => kept,
            (_, left, right) if op.can_fail() => Expr::binary(op, left, right, self.site(span, None)),
            (_, left, right) => Expr::safe(op, left, right),
        }
    }

    /// `&&` if `both`, else `||`. A right side that is harmless to work out needs no branch.
    fn logic(&mut self, both: bool, [left, right]: &'a [Node; 2]) -> Result<Expr> {
        let left = self.int(left)?.truth();
        let (start, settled) = (self.code.block.len(), i32::from(!both));
        let chosen = self.choose(left, &right.span, |this, holds| match holds == both {
            true => Ok(Value::Int(this.int(right)?.truth())),
            false => Ok(Value::number(settled)),
        })?;
        let value = self.number(chosen, &right.span)?;
        if let (Expr::Var(result), [ir::Stmt::If(left, then, otherwise)]) =
            (&value, &self.code.block[start..])
            && let [ir::Stmt::Set(var, right)] = if both { then } else { otherwise }.as_slice()
            && var == result
            && !right.draws()
            && !right.can_fail()
        {
            let plain = match right {
                Expr::Const(_) => left.clone(),
                _ => Expr::safe(if both { Op::Min } else { Op::Max }, left.clone(), right.clone()),
            };
            self.code.block.pop();
            return Ok(plain);
        }
        Ok(value)
    }
}

/// Whether a cell says yes.
fn flag(cell: &Value, span: &Span) -> Result<bool> {
    match cell {
        Value::Nothing => Ok(false),
        Value::Word(word) if TICKS.contains(&&**word) => Ok(true),
        Value::Word(word) => boolean(word).ok_or_else(|| {
            let error =
                span.error(format!("`{}` is \"{word}\", which is neither true nor false", span.text()));
            error.help(format!("mend the cell, or write `{} == \"{word}\"` or `given({0})`", span.text()))
        }),
        other => Ok(other.constant(span)? != 0),
    }
}
