//! The parts of things: `whole.name`, `whole[index]`, and what `for` goes through.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Lowerer;
use super::value::{Results, Value};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Expr, Op};
use crate::lang::table::{Cell, Table};
use crate::lang::tree::{Event, Kind, Node};
use crate::text::names::{advise, fold};

/// Rows that are named by numbers can be read at a drawn one, if they lie no further apart than this.
const WIDEST_NUMBERING: i64 = 1 << 16;

impl<'a> Lowerer<'a> {
    /// `whole[index]`, where `whole` is the value of the first part.
    pub(super) fn index(&mut self, whole: Value<'a>, parts: &'a [Node; 2]) -> Result<Value<'a>> {
        let (whole_span, span) = (&parts[0].span, &parts[1].span);
        let (whole, index) = self.then(whole, &parts[1])?;
        let index = self.name(index);
        if let Some(name) = index.text() {
            return self.map(&whole, span, |whole| member(whole, whole_span, name, span));
        }
        self.split_values(whole, span, |this, whole| match (&whole, &index) {
            (Value::Nothing, _) | (_, Value::Nothing) => Ok(Value::Nothing),
            (Value::List(elements), _) => {
                let index = this.number(index.clone(), span)?;
                this.element(elements, index, span)
            }
            // A cell is a list of one, as it is to `for`.
            (Value::Int(_) | Value::Word(_), Value::Int(index))
                if parts[0].may_be_cell() && !matches!(parts[0].kind, Kind::Index(..)) =>
            {
                this.element(std::slice::from_ref(&whole), index.clone(), span)
            }
            (Value::Table(table), Value::Int(index)) => this.row(table, index.clone(), span),
            _ => this.map(&index, span, |key| match key {
                Value::Nothing => Ok(Value::Nothing),
                _ if let Some(name) = key.text() => member(&whole, whole_span, name, span),
                _ => member(&whole, whole_span, &key.constant(span)?.to_string(), span),
            }),
        })
    }

    fn element(&mut self, elements: &[Value<'a>], index: Expr, span: &Span) -> Result<Value<'a>> {
        let position = self.checked_index(index, elements.len(), span)?;
        if let Expr::Const(at) = position {
            return Ok(elements[at as usize].clone());
        }
        self.budget.spend(elements.len() / 16, span)?;
        self.one_of(position, elements.to_vec(), span)
    }

    /// A table's row: the one with this number for its name, or if no row has such a name, the one
    /// at this place.
    fn row(&mut self, table: &Arc<Table>, index: Expr, span: &Span) -> Result<Value<'a>> {
        if let Expr::Const(number) = index
            && let Some(row) = table.find(&number.to_string())
        {
            return Ok(Value::Row(Arc::clone(table), row));
        }
        let number = |name: &str| Cell::of(name).number().filter(|_| !name.starts_with(char::is_alphabetic));
        let numbered: FxHashMap<i32, usize> =
            table.names().enumerate().filter_map(|(row, name)| Some((number(name)?, row))).collect();
        let (Some(&low), Some(&high)) = (numbered.keys().min(), numbered.keys().max()) else {
            let position = self.checked_index(index, table.len(), span)?;
            return Ok(Value::drawn(position, Value::rows(table).collect()));
        };
        let row = |key: &Value| {
            let key = key.constant(span)?;
            let row = numbered.get(&key).copied().map_or_else(|| table.lookup(&key.to_string()), Ok);
            row.map(|row| Value::Row(Arc::clone(table), row)).map_err(|error| error.at(span))
        };
        if matches!(index, Expr::Const(_)) || i64::from(high) - i64::from(low) > WIDEST_NUMBERING {
            return row(&Value::Int(index));
        }
        let message =
            format!("`{}` can lie outside {low}..{high}, the rows of `{}`", span.text(), table.name);
        self.fail_outside(&index, (low, high), span, &message)?;
        let position = self.binary(Op::Sub, index, Expr::Const(low), span);
        let keys = Value::drawn(self.code.name(position), (low..=high).map(Value::number).collect());
        self.map(&keys, span, row)
    }
}

/// What `for` goes through: a list, a table's rows, nothing, or one cell's value alone.
pub(super) fn elements<'a>(value: Value<'a>, list: &Node) -> Result<Rc<[Value<'a>]>> {
    Ok(match value {
        Value::List(elements) => elements,
        Value::Table(table) => Value::rows(&table).collect(),
        Value::Nothing => Rc::default(),
        cell if list.may_be_cell() => [cell].into(),
        other => return Err(other.is_not("a list or a range like `1..n`", &list.span)),
    })
}

/// A table's row, a row's cell, a kit of a set, or an outcome of a played event.
pub(super) fn member<'a>(whole: &Value<'a>, whole_span: &Span, name: &str, span: &Span) -> Result<Value<'a>> {
    let missing = |what: &str| Diagnostic::new(format!("there is no {what} `{name}` here"));
    let found = match whole {
        Value::Nothing => Ok(Value::Nothing),
        Value::Table(table) => table.lookup(name).map(|row| Value::Row(Arc::clone(table), row)),
        Value::Row(table, row) => table.field(*row, &fold(name)).map(Value::of_cell),
        Value::Kits(set) => match set.get(&fold(name)) {
            Some(named) => Ok(Value::Kit(&named.kit)),
            None => Err(missing("kit").help_if(advise(name, set.keys()))),
        },
        Value::Played(event, results) => result(event, results, &fold(name))
            .ok_or_else(|| missing("outcome").help_if(advise(name, event.result_names()))),
        other => Err(other.is_not("a table, a row or a played event", whole_span)),
    };
    found.map_err(|error| error.at(span))
}

/// An outcome's value. An item that the event could give, but not at this point, is 0.
pub(super) fn result<'a>(event: &Event, results: &Results<'a>, key: &str) -> Option<Value<'a>> {
    let reported = results.get(key).map(|result| result.1.clone());
    reported.or_else(|| event.items.find(key).map(|_| Value::number(0)))
}
