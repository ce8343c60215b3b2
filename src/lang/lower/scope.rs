//! What one function's or event's code has named, and how it can end early.

use super::store::{Holder, Store};
use super::value::Value;
use crate::ir::Var;

#[derive(Clone)]
pub enum Binding<'a> {
    Fixed(Value<'a>),
    Assignable(Store<'a>),
}

/// A function, a loop or a pass that `return`, `break` or `continue` can end. Its flag is then 1.
#[derive(Clone, Copy)]
pub struct Stop {
    pub flag: Var,
    pub ends: Ends,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    /// A loop of the IR, where `Leave` may stand at this `doubt`.
    Loop {
        leaves_at: usize,
    },
    /// A function, or the copies of an unrolled loop.
    Stretch,
    Pass,
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<Binding<'a>>,
    /// The function's stop, then those of the loops around the code.
    pub stops: Vec<Stop>,
    pub returned: Holder<'a>,
    /// Whether only some trials have met a `return`.
    pub may_have_returned: bool,
}
