//! Words, rows and the like that depend on a draw.
//!
//! The IR has only numbers, so such a value is a position among fixed options. Whatever is done to
//! it is done to each option here and now, and the IR is left to look the result up.

use indexmap::IndexMap;

use super::Lowerer;
use super::code::lookup;
use super::store::{Options, Phi};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Expr;

impl<'a> Lowerer<'a> {
    /// The value as a number, which may still hold draws.
    pub(super) fn number(&mut self, value: Value<'a>, span: &Span) -> Result<Expr> {
        match value {
            Value::Int(number) => Ok(number),
            other => self.tabulate(&other, span, |option| option.constant(span)),
        }
    }

    /// Makes the value safe to use again and again.
    pub(super) fn name(&mut self, mut value: Value<'a>) -> Value<'a> {
        if let Some(expr) = value.expr_mut() {
            *expr = self.code.name(std::mem::replace(expr, Expr::Const(0)));
        }
        value
    }

    /// What `of` makes of each option of a value. An option that it refuses is an error for the
    /// trials that have it, which may be none.
    pub(super) fn each_option<T: Clone>(
        &mut self,
        value: &Value<'a>,
        span: &Span,
        mut of: impl FnMut(&Value<'a>) -> Result<T>,
    ) -> Result<(Expr, Vec<T>)> {
        let Value::Drawn(position, options) = value else { return Ok((Expr::Const(0), vec![of(value)?])) };
        self.budget.spend(options.len() / 16, span)?;
        let mut made: Vec<_> = options.iter().map(of).collect();
        let Some(stand_in) = made.iter().flatten().next().cloned() else {
            let telling = options.iter().position(|option| !matches!(option, Value::Nothing));
            return made.swap_remove(telling.unwrap_or(0)).map(|_| (Expr::Const(0), Vec::new()));
        };
        // A few causes are told apart, and the last speaks for the rest.
        let mut causes: IndexMap<&str, Vec<i32>> = IndexMap::new();
        for (at, error) in made.iter().enumerate().filter_map(|(at, made)| Some((at, made.as_ref().err()?))) {
            let cause =
                if causes.len() < 8 { error.message() } else { "this does not hold for what was drawn" };
            causes.entry(cause).or_insert_with(|| vec![0; options.len()])[at] = 1;
        }
        for (cause, refused) in causes {
            self.fail_if(lookup(refused, position.clone()), span, cause)?;
        }
        let made = made.into_iter().map(|made| made.unwrap_or_else(|_| stand_in.clone()));
        Ok((position.clone(), made.collect()))
    }

    /// The number that `of` makes of whichever option a trial has.
    pub(super) fn tabulate(
        &mut self,
        value: &Value<'a>,
        span: &Span,
        of: impl FnMut(&Value<'a>) -> Result<i32>,
    ) -> Result<Expr> {
        let (position, numbers) = self.each_option(value, span, of)?;
        Ok(lookup(numbers, position))
    }

    /// The fixed value that `of` makes of whichever option a trial has.
    pub(super) fn map(
        &mut self,
        value: &Value<'a>,
        span: &Span,
        of: impl FnMut(&Value<'a>) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let (position, values) = self.each_option(value, span, of)?;
        self.one_of(position, values, span)
    }

    /// The one of these values that stands at a position.
    pub(super) fn one_of(
        &mut self,
        position: Expr,
        mut values: Vec<Value<'a>>,
        span: &Span,
    ) -> Result<Value<'a>> {
        let constant = |value: &Value| if let Value::Int(number) = value { number.constant() } else { None };
        if let Expr::Const(at) = position {
            return Ok(values.swap_remove(at as usize));
        }
        if let Some(numbers) = values.iter().map(constant).collect() {
            return Ok(Value::Int(lookup(numbers, position)));
        }
        let mut options = Options::default();
        if let Some(positions) = values.iter().map(|value| intern(&mut options, value)).collect() {
            return Ok(Value::drawn(lookup(positions, position), options.into_values().collect()));
        }
        self.gather(|this, phi| {
            this.dispatch(position, values.len(), |this, at| this.put(phi, values[at].clone(), span))
        })
    }

    /// Lowers `arm` for each option of a value, to run in the trials that have it.
    pub(super) fn split(
        &mut self,
        value: Value<'a>,
        mut arm: impl FnMut(&mut Self, Value<'a>) -> Result<()>,
    ) -> Result<()> {
        match value {
            Value::Drawn(position, options) => {
                self.dispatch(position, options.len(), |this, at| arm(this, options[at].clone()))
            }
            fixed => arm(self, fixed),
        }
    }

    /// A [`Self::split`] whose arms give values.
    pub(super) fn split_values(
        &mut self,
        value: Value<'a>,
        span: &Span,
        mut arm: impl FnMut(&mut Self, Value<'a>) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        self.gather(|this, phi| {
            this.split(value, |this, option| arm(this, option).and_then(|value| this.put(phi, value, span)))
        })
    }

    /// The value that the arms of some branch [`Self::put`] into a phi.
    pub(super) fn gather(
        &mut self,
        branch: impl FnOnce(&mut Self, &mut Phi<'a>) -> Result<()>,
    ) -> Result<Value<'a>> {
        let mut phi = Phi::at(self.code.branch_depth);
        branch(self, &mut phi)?;
        Ok(self.take(phi))
    }

    pub(super) fn put(&mut self, phi: &mut Phi<'a>, value: Value<'a>, span: &Span) -> Result<()> {
        if phi.is_sure_at(self.code.branch_depth) {
            phi.sure = Some(value);
            return Ok(());
        }
        let is_int = |value: &Value| matches!(value, Value::Int(_));
        let is_number = match &value {
            Value::Drawn(_, options) => {
                options.iter().any(is_int) && options.iter().all(|it| it.text().is_none())
            }
            fixed => is_int(fixed),
        };
        phi.has_numbers |= is_number;
        let position = |option: &Value<'a>| intern(&mut phi.options, option).ok_or_else(|| twice_drawn(span));
        let held = if is_number { self.number(value, span) } else { self.tabulate(&value, span, position) }?;
        self.hold(phi, held);
        match phi.options.first().filter(|_| phi.has_numbers) {
            Some((_, other @ (Value::Nothing | Value::Decimal(_)))) => Err(other.is_not("a number", span)),
            Some(_) => Err(span
                .error("a draw cannot choose between a number and a word")
                .help("give every branch a number, or every branch a word")),
            None => Ok(()),
        }
    }

    /// Sets the variable behind a phi.
    pub(super) fn hold(&mut self, phi: &mut Phi<'a>, held: Expr) {
        let var = *phi.var.get_or_insert_with(|| self.code.variable());
        self.code.set(var, held);
    }

    pub(super) fn take(&mut self, phi: Phi<'a>) -> Value<'a> {
        let Some(var) = phi.var.filter(|_| phi.sure.is_none()) else {
            return phi.sure.unwrap_or(Value::Nothing);
        };
        let held = self.code.read(var);
        self.code.known.remove(&var);
        match phi.options.is_empty() {
            true => Value::Int(held),
            false => Value::drawn(held, phi.options.into_values().collect()),
        }
    }
}

/// The position of a fixed value among options, to which it is added if need be.
fn intern<'a>(options: &mut Options<'a>, value: &Value<'a>) -> Option<i32> {
    let entry = options.entry(value.identity()?);
    let at = entry.index();
    entry.or_insert_with(|| value.clone());
    Some(at as i32)
}

fn twice_drawn(span: &Span) -> Diagnostic {
    span.error("a draw cannot choose a list or a played event that holds other draws")
        .help("take the part that you need inside each branch")
}
