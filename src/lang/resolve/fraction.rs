//! Divisions of written numbers, such as `1/100`, whose writer seldom means them to be rounded.

use super::Resolver;
use super::scope::Context;
use crate::diagnostic::{Result, Span};
use crate::ir::Op;
use crate::lang::ast::{Expr, ExprKind};
use crate::lang::primitive::{Odds, Primitive};
use crate::lang::tree::{Kind, Node};

/// A division of written numbers that leaves a remainder. Its sign is above.
pub struct Fraction {
    above: i64,
    below: i64,
    /// Whether it is written as code is, `7 / 2`, and not as a fraction is.
    is_spaced: bool,
}

impl Fraction {
    pub fn of(expr: &Expr) -> Option<Self> {
        let ExprKind::Binary(Op::Div, left, right) = &expr.kind else { return None };
        let (below, above) = (i64::from(whole(right)?), i64::from(whole(left)?));
        let is_spaced = expr.span.source.text[left.span.end..right.span.start].contains(" / ");
        (above.checked_rem(below)? != 0).then(|| Self {
            above: above * below.signum(),
            below: below.abs(),
            is_spaced,
        })
    }

    /// `one_in` or `percent` of it, as one die.
    pub fn chance(&self, odds: Odds, span: &Span) -> Result<Kind> {
        let (passing, sides) = odds.chance(self.above, self.below).map_err(|error| error.at(span))?;
        let die = Node::number(Kind::Primitive(Primitive::Rn2, vec![Node::int(sides, span)]), span);
        Ok(Kind::Binary(Op::Lt, [die, Node::int(passing, span)].into()))
    }
}

/// The value of arithmetic on written numbers alone, if nothing in it is rounded.
fn whole(expr: &Expr) -> Option<i32> {
    match &expr.kind {
        ExprKind::Int(number) => Some(*number),
        ExprKind::Binary(op, left, right) => {
            let (right, left) = (whole(right)?, whole(left)?);
            op.apply(left, right).ok().filter(|value| *op != Op::Div || value * right == left)
        }
        _ => None,
    }
}

impl Resolver<'_> {
    /// Refuses a fraction where it would be rounded. Rules often follow a game line by line, so in
    /// a rule file `7 / 2`, with its spaces, only gets a warning.
    pub(super) fn check_fraction(&mut self, expr: &Expr) -> Result<()> {
        let fraction = Fraction::of(expr).filter(|_| self.scope.context != Context::Claim);
        let Some(Fraction { above, below, is_spaced }) = fraction else { return Ok(()) };
        let (span, rounded) = (&expr.span, above / below);
        let error = span
            .error(format!("`{}` would be rounded to {rounded}, since numbers are whole", span.text()))
            .help_if(Odds::advice(above, below))
            .help(format!("for that share of some x, write `x * {above} / {below}`"))
            .help(format!("to compare x with it, multiply both sides, as in `x * {below} < {above}`"))
            .help(format!("for the rounded number, write `{rounded}`"));
        if !is_spaced || matches!(self.scope.context, Context::Expression | Context::Scenario) {
            return Err(error);
        }
        self.lints.check(span, "a division", || Some(error));
        Ok(())
    }
}
