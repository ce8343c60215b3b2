//! Declaring, reading and setting what can change: a `var`, an array, or a parameter.

use std::rc::Rc;

use super::Lowerer;
use super::scope::Binding;
use super::store::{Store, Words};
use super::value::Value;
use crate::diagnostic::{Result, Span};
use crate::ir::{Expr, Op, Stmt};
use crate::lang::tree::{Kind, Node, Place};
use crate::lang::types::Type;

impl<'a> Lowerer<'a> {
    /// A new store for values of this type, with the shape of its first.
    pub(super) fn declare(&mut self, first: Value<'a>, ty: &Type, span: &Span) -> Result<Store<'a>> {
        let (mut lengths, mut leaf, mut ty) = (Vec::new(), &first, ty.clone());
        loop {
            match leaf {
                Value::List(elements) if elements.is_empty() => {
                    return Err(span.error("an array cannot be empty").help("write `[0; 4]` for four zeros"));
                }
                Value::List(elements) => {
                    lengths.push(elements.len());
                    (leaf, ty) = (&elements[0], ty.elements());
                }
                Value::Drawn(_, options) => {
                    leaf = options.iter().find(|o| !matches!(o, Value::Nothing)).unwrap_or(&options[0])
                }
                _ => break,
            }
        }
        let words = match leaf {
            Value::Word(_) if leaf.constant(span).is_ok() && ty.may_be_number() => None,
            Value::Word(_) | Value::Row(..) => Some(Rc::new(Words::of(&ty))),
            Value::Nothing if !ty.may_be_number() => Some(Rc::new(Words::of(&ty))),
            _ => None,
        };
        let size = lengths.iter().fold(1, |size: usize, length| size.saturating_mul(*length));
        self.budget.spend(size.min(u32::MAX as usize) - 1, span)?;
        let store = Store { vars: self.code.variables(size), offset: Expr::Const(0), lengths, words };
        self.write(&store, first, span)?;
        Ok(store)
    }

    /// What an expression stands for, without reading it if it is a store or a part of one.
    pub(super) fn locate(&mut self, node: &'a Node) -> Result<Binding<'a>> {
        match &node.kind {
            Kind::Place(Place::Local(at)) => Ok(self.scope.locals[*at].clone()),
            Kind::Place(Place::State(state)) => self.state(*state).map(Binding::Assignable),
            Kind::Place(Place::Param(param)) => self.param(*param, &node.span),
            Kind::Index(parts) => {
                match self.budget.descend(&node.span).and_then(|_level| self.locate(&parts[0]))? {
                    Binding::Assignable(array) if let Some(&length) = array.lengths.first() => {
                        let index = self.int(&parts[1])?;
                        let index = self.checked_index(index, length, &parts[1].span)?;
                        Ok(Binding::Assignable(self.part(&array, index, &node.span)))
                    }
                    whole => {
                        let whole = self.contents(whole, &parts[0].span)?;
                        self.index(whole, parts).map(Binding::Fixed)
                    }
                }
            }
            _ => self.expr(node).map(Binding::Fixed),
        }
    }

    pub(super) fn contents(&mut self, binding: Binding<'a>, span: &Span) -> Result<Value<'a>> {
        match binding {
            Binding::Fixed(value) => Ok(value),
            Binding::Assignable(store) => self.read(&store, span),
        }
    }

    pub(super) fn read(&mut self, store: &Store<'a>, span: &Span) -> Result<Value<'a>> {
        if let Some(&length) = store.lengths.first() {
            self.budget.spend(length, span)?;
            let mut elements = Vec::new();
            for at in 0..length {
                let element = self.part(store, Expr::Const(at as i32), span);
                let element = self.read(&element, span)?;
                elements.push(self.name(element));
            }
            return Ok(Value::List(elements.into()));
        }
        let held = match store.offset {
            Expr::Const(offset) => self.code.read(store.vars.start + offset as usize),
            _ => Expr::Element { vars: store.vars.clone(), index: store.offset.clone().into() },
        };
        Ok(match &store.words {
            Some(words) => Value::drawn(held, Rc::clone(&words.options)),
            None => Value::Int(held),
        })
    }

    pub(super) fn write(&mut self, store: &Store<'a>, value: Value<'a>, span: &Span) -> Result<()> {
        if let Some(&length) = store.lengths.first() {
            let value = self.name(value);
            return self.split(value, |this, list| match list {
                Value::List(elements) if elements.len() == length => (0..length).try_for_each(|at| {
                    let element = this.part(store, Expr::Const(at as i32), span);
                    this.write(&element, elements[at].clone(), span)
                }),
                _ => Err(span
                    .error(format!("this array always has {length} elements"))
                    .help("give it a list of that length, or set one element, as in `box[0] = 1`")),
            });
        }
        let held = match &store.words {
            Some(words) => self.tabulate(&value, span, |option| words.position(option, span))?,
            None => self.number(value, span)?,
        };
        match store.offset {
            Expr::Const(offset) => self.code.set(store.vars.start + offset as usize, held),
            _ => {
                let index = self.code.store(store.offset.clone());
                self.code.forget(store.vars.clone());
                self.code.block.push(Stmt::SetElement { vars: store.vars.clone(), index, value: held });
            }
        }
        Ok(())
    }

    fn part(&mut self, array: &Store<'a>, index: Expr, span: &Span) -> Store<'a> {
        let stride = array.lengths[1..].iter().product::<usize>();
        let skipped = self.binary(Op::Mul, index, Expr::Const(stride as i32), span);
        let offset = self.binary(Op::Add, array.offset.clone(), skipped, span);
        let (offset, lengths) = (self.code.name(offset), array.lengths[1..].to_vec());
        Store { vars: array.vars.clone(), offset, lengths, words: array.words.clone() }
    }

    /// An index that is safe to use again, and within a list of this length.
    pub(super) fn checked_index(&mut self, index: Expr, length: usize, span: &Span) -> Result<Expr> {
        let Some(last) = length.checked_sub(1) else {
            return Err(span.error("there is nothing here to pick from"));
        };
        let (index, range) = (self.code.name(index), (0, last as i32));
        let message = format!("`{}` can lie outside 0..{last}, the places that there are", span.text());
        self.fail_outside(&index, range, span, &message)?;
        Ok(if let Expr::Const(at) = index { Expr::Const(at.clamp(range.0, range.1)) } else { index })
    }

    /// An error for the trials in which a value, which is safe to use again, is out of a range.
    pub(super) fn fail_outside(
        &mut self,
        value: &Expr,
        (low, high): (i32, i32),
        span: &Span,
        message: &str,
    ) -> Result<()> {
        let bounds = self.code.bounds(value);
        for (op, end, can_pass) in [(Op::Lt, low, bounds.low < low), (Op::Gt, high, bounds.high > high)] {
            if can_pass {
                let beyond = self.binary(op, value.clone(), Expr::Const(end), span);
                self.fail_if(beyond, span, message)?;
            }
        }
        Ok(())
    }
}
