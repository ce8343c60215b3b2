//! Comparisons and patterns, of numbers and of words.

use super::Lowerer;
use super::value::{Scope, Value};
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op};
use crate::lang::ast::{self, Pattern};
use crate::text::names::same;

impl<'a> Lowerer<'a> {
    /// Words that a parameter takes, and a table's rows, compare by their order.
    pub(super) fn compare(&mut self, op: Op, left: (Value, &Span), right: (Value, &Span)) -> Result<Expr> {
        let ((a, a_span), (b, b_span)) = (left, right);
        let equality = matches!(op, Op::Eq | Op::Ne);
        let equal = |equal: bool| Ok(Expr::Const((equal == (op == Op::Eq)).into()));
        match (&a, &b) {
            (Value::Row(table, row), other) if let Some(name) = other.text() => {
                // Built-in rules serve several games, and may name what only some of them have.
                let may_be_absent = b_span.source.built_in || matches!(other, Value::Row(..));
                if equality && may_be_absent && table.find(name).is_none() {
                    return equal(false);
                }
                let other = table.lookup(name).map_err(|error| error.at(b_span))?;
                Ok(self.binary(op, Expr::Const(*row as i32), Expr::Const(other as i32), a_span))
            }
            (Value::Word(_), Value::Row(..)) => self.compare(op.mirrored(), (b, b_span), (a, a_span)),
            (Value::Word(a), Value::Word(b)) if equality => equal(same(a, b)),
            (Value::Nothing, other) | (other, Value::Nothing)
                if equality && !matches!(other, Value::Int(_)) =>
            {
                equal(matches!(other, Value::Nothing))
            }
            _ => Ok(self.binary(op, a.into_int(a_span)?, b.into_int(b_span)?, a_span)),
        }
    }

    /// Whether the subject, which must be safe to use again, fits any of the patterns.
    pub(super) fn fits(
        &mut self,
        subject: &Value<'a>,
        span: &Span,
        patterns: &'a [Pattern],
        scope: &mut Scope<'a>,
    ) -> Result<Expr> {
        let mut any = Expr::Const(0);
        for (count, pattern) in (1..).zip(patterns) {
            let tests: [(Op, Option<&ast::Expr>); 2] = match pattern {
                Pattern::Is(value) => [(Op::Eq, Some(value)), (Op::Eq, None)],
                Pattern::Range(low, high) => [(Op::Ge, low.as_ref()), (Op::Le, high.as_ref())],
            };
            let mut all = Expr::Const(1);
            for (op, bound) in tests {
                let Some(bound) = bound else { continue };
                let value = self.named(bound, scope)?;
                all = join(Op::Min, all, self.compare(op, (subject.clone(), span), (value, &bound.span))?);
            }
            any = join(Op::Max, any, all);
            if count % 16 == 0 {
                // A long list must not make a deep tree.
                any = self.code.name(any);
            }
        }
        Ok(any)
    }

    pub(super) fn no_arm(&mut self, subject: &Value, span: &Span) -> Result<()> {
        let shown = match subject {
            Value::Nothing => return Err(subject.is_not("a value", span)),
            Value::Int(Expr::Const(number)) => number.to_string(),
            other => other.text().unwrap_or(span.text()).to_owned(),
        };
        self.fail(span, format!("no arm of this `match` fits {shown}; add one, or end with `else =>`"))
    }
}

/// "And" (`Min`) or "or" (`Max`) of two truths that have neither draws nor faults.
fn join(op: Op, a: Expr, b: Expr) -> Expr {
    match (a, b) {
        (Expr::Const(truth), other) | (other, Expr::Const(truth)) => {
            if (truth != 0) == (op == Op::Min) {
                other
            } else {
                Expr::Const(truth)
            }
        }
        (a, b) => Expr::safe(op, a, b),
    }
}
