//! Comparisons, of numbers and of words.

use super::Lowerer;
use super::code::{join, lookup};
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op};
use crate::lang::table::Table;
use crate::lang::tree::Node;
use crate::text::names::same;

/// One side of a comparison, and where it stands.
pub type Side<'a, 's> = (Value<'a>, &'s Span);

impl<'a> Lowerer<'a> {
    /// `a < b <= c`, in which each value is worked out once.
    pub(super) fn chain(&mut self, first: &'a Node, links: &'a [(Op, Node)]) -> Result<Expr> {
        let (mut all, mut left) = (Expr::Const(1), (self.named(first)?, &first.span));
        for (op, node) in links {
            let right = (self.named(node)?, &node.span);
            all = join(Op::Min, all, self.compare(*op, left, right.clone())?);
            left = right;
        }
        Ok(all)
    }

    pub(super) fn compare(
        &mut self,
        op: Op,
        (a, a_span): Side<'a, '_>,
        (b, b_span): Side<'a, '_>,
    ) -> Result<Expr> {
        match (&a, &b) {
            (Value::Int(_), _) | (_, Value::Int(_)) => {
                let (a, b) = (self.number(a, a_span)?, self.number(b, b_span)?);
                Ok(self.binary(op, a, b, a_span))
            }
            (Value::Drawn(_, options), Value::Drawn(..)) => {
                if options.iter().any(|option| matches!(option, Value::Int(_))) {
                    let a = Value::Int(self.number(a, a_span)?);
                    return self.compare(op, (a, a_span), (b, b_span));
                }
                if let (Some(Value::Row(table, _)), Op::Eq | Op::Ne) =
                    (options.iter().find(|it| it.text().is_some()), op)
                    && let (Some(a), Some(b)) = (row_number(&a, table), row_number(&b, table))
                {
                    return Ok(self.binary(op, a, b, a_span));
                }
                let holds = self.split_values(a, a_span, |this, a| match a {
                    Value::Nothing if !matches!(op, Op::Eq | Op::Ne) => {
                        this.fail(a_span, a.is_not("a value", a_span).message()).map(|()| Value::number(0))
                    }
                    _ => this.compare(op, (a, a_span), (b.clone(), b_span)).map(Value::Int),
                })?;
                self.number(holds, a_span)
            }
            (Value::Drawn(..), _) => {
                self.tabulate(&a, a_span, |a| fixed(op, (a, a_span), (&b, b_span), true))
            }
            (_, Value::Drawn(..)) => {
                self.tabulate(&b, b_span, |b| fixed(op, (&a, a_span), (b, b_span), true))
            }
            _ => fixed(op, (&a, a_span), (&b, b_span), false).map(Expr::Const),
        }
    }
}

/// The number of the row that was drawn, or -1 for `none`, if it can be nothing but a row of this table.
fn row_number(drawn: &Value, table: &Table) -> Option<Expr> {
    let Value::Drawn(position, options) = drawn else { return None };
    let number = |option: &Value| match option {
        Value::Row(own, row) if **own == *table => Some(*row as i32),
        Value::Nothing => Some(-1),
        _ => None,
    };
    Some(lookup(options.iter().map(number).collect::<Option<_>>()?, position.clone()))
}

/// 1 if the comparison holds between two fixed values. The words that a parameter takes, and a
/// table's rows, compare by their order. One side may be just an option of something drawn, and
/// then it is no mistake if the other side could never equal it.
pub fn fixed(op: Op, left: (&Value, &Span), right: (&Value, &Span), is_option: bool) -> Result<i32> {
    let ((a, a_span), (b, b_span)) = (left, right);
    let equality = matches!(op, Op::Eq | Op::Ne);
    let equal = |equal: bool| Ok((equal == (op == Op::Eq)).into());
    let (a, b) = match (a, b) {
        (Value::Row(table, row), other) if let Some(name) = other.text() => {
            // Built-in rules serve several games, and may name what only some of them have.
            let may_be_absent = is_option || b_span.source.built_in || matches!(other, Value::Row(..));
            if equality && may_be_absent && table.find(name).is_none() {
                return equal(false);
            }
            (*row as i32, table.lookup(name).map_err(|error| error.at(b_span))? as i32)
        }
        (Value::Word(_), Value::Row(..)) => return fixed(op.mirrored(), right, left, is_option),
        (Value::Word(a), Value::Word(b)) if equality => return equal(same(a, b)),
        (Value::Nothing, other) | (other, Value::Nothing)
            if equality && (is_option || !matches!(other, Value::Int(_))) =>
        {
            return equal(matches!(other, Value::Nothing));
        }
        _ => (a.constant(a_span)?, b.constant(b_span)?),
    };
    Ok(op.apply(a, b).unwrap_or_default())
}
