//! What one function's or event's code has named, and how it can end early.

use super::Lowerer;
use super::store::{Phi, Store};
use super::value::Value;
use crate::ir::Var;

#[derive(Clone)]
pub enum Binding<'a> {
    Fixed(Value<'a>),
    Assignable(Store<'a>),
}

/// A function, a loop or a pass that `return`, `break` or `continue` can end. Its flag is then 1.
#[derive(Clone, Copy)]
pub struct Exit {
    pub flag: Var,
    pub region: Region,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    /// A loop of the IR, where `Leave` may stand at this `branch_depth`.
    Loop {
        leaves_at: usize,
    },
    /// A function, or the copies of an unrolled loop.
    Inline,
    Pass,
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<Binding<'a>>,
    /// The function's exit, then those of the loops around the code.
    pub exits: Vec<Exit>,
    pub returned: Phi<'a>,
    /// Whether only some trials have met a `return`.
    pub may_have_returned: bool,
}

impl<'a> Scope<'a> {
    pub fn with_locals(values: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self { locals: values.into_iter().map(Binding::Fixed).collect(), ..Self::default() }
    }
}

impl<'a> Lowerer<'a> {
    /// Runs `inside` with this scope in the place of the present one.
    pub(super) fn in_scope<T>(&mut self, scope: &mut Scope<'a>, inside: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.scope, scope);
        let result = inside(self);
        std::mem::swap(&mut self.scope, scope);
        result
    }
}
