//! One variable's value in each state.

use std::rc::Rc;

use crate::ir::bounds::Bounds;
use crate::ir::{FaultKind, Op};
use crate::solve::memory::Held;
use crate::vectors;

/// A variable that nothing will read is 0 in every state.
#[derive(Clone, Debug)]
pub struct Column {
    /// Both are values that some state has.
    pub bounds: Bounds,
    /// None if all states agree.
    values: Option<Rc<Held<i32>>>,
}

impl Column {
    pub fn same(value: i32) -> Self {
        Self { bounds: Bounds::exactly(value), values: None }
    }

    pub fn new(values: Vec<i32>) -> Self {
        let (low, high) = if values.is_empty() { (0, 0) } else { vectors::extremes(&values, true) };
        Self::within(Bounds { low, high }, values)
    }

    fn within(bounds: Bounds, values: Vec<i32>) -> Self {
        Self { bounds, values: (bounds.low < bounds.high).then(|| Rc::new(values.into())) }
    }

    #[inline]
    pub fn at(&self, state: usize) -> i32 {
        self.values.as_ref().map_or(self.bounds.low, |values| values[state])
    }

    /// The values, unless all are the same.
    #[inline]
    pub fn each(&self) -> Option<&[i32]> {
        self.values.as_deref().map(|values| &values[..])
    }

    #[inline]
    pub fn varies(&self) -> bool {
        self.values.is_some()
    }

    /// The greatest magnitude of a value.
    pub fn reach(&self) -> i64 {
        i64::from(self.bounds.high).max(-i64::from(self.bounds.low))
    }

    #[inline]
    pub fn pick(&self, states: &[u32]) -> Self {
        match self.each() {
            None => self.clone(),
            Some(values) => Self::new(states.iter().map(|&state| values[state as usize]).collect()),
        }
    }

    pub fn map(&self, map: impl Fn(i32) -> i32) -> Self {
        match self.each() {
            None => Self::same(map(self.bounds.low)),
            Some(values) => Self::new(values.iter().map(|&value| map(value)).collect()),
        }
    }

    /// Columns end to end, each with its length, which is not 0.
    pub fn concat<'c>(parts: impl Iterator<Item = (&'c Self, usize)> + Clone) -> Self {
        let bounds =
            parts.clone().map(|part| part.0.bounds).reduce(Bounds::join).unwrap_or(Bounds::exactly(0));
        if let Some(value) = bounds.single() {
            return Self::same(value);
        }
        let mut all = Vec::with_capacity(parts.clone().map(|part| part.1).sum());
        for (column, len) in parts {
            match column.each() {
                Some(values) => all.extend_from_slice(values),
                None => all.resize(all.len() + len, column.bounds.low),
            }
        }
        Self::within(bounds, all)
    }

    /// `a op b` in each state. Where the bounds rule out a fault, no state is checked.
    pub fn binary(op: Op, a: &Self, b: &Self) -> Result<Self, FaultKind> {
        let Some(len) = a.each().or(b.each()).map(<[i32]>::len) else {
            return op.apply(a.bounds.low, b.bounds.low).map(Self::same);
        };
        let bounds = Bounds::of(op, a.bounds, b.bounds);
        if let Some(value) = bounds.and_then(Bounds::single) {
            return Ok(Self::same(value));
        }
        Ok(Self::new(match (op, bounds) {
            (Op::Add, Some(_)) => zip(a, b, i32::wrapping_add),
            (Op::Sub, Some(_)) => zip(a, b, i32::wrapping_sub),
            (Op::Mul, Some(_)) => zip(a, b, i32::wrapping_mul),
            (Op::Min, _) => zip(a, b, i32::min),
            (Op::Max, _) => zip(a, b, i32::max),
            (Op::Lt, _) => zip(a, b, |a, b| (a < b).into()),
            (Op::Le, _) => zip(a, b, |a, b| (a <= b).into()),
            (Op::Gt, _) => zip(a, b, |a, b| (a > b).into()),
            (Op::Ge, _) => zip(a, b, |a, b| (a >= b).into()),
            (Op::Eq, _) => zip(a, b, |a, b| (a == b).into()),
            (Op::Ne, _) => zip(a, b, |a, b| (a != b).into()),
            _ => (0..len).map(|state| op.apply(a.at(state), b.at(state))).collect::<Result<_, _>>()?,
        }))
    }
}

#[inline(always)]
fn zip(a: &Column, b: &Column, apply: impl Fn(i32, i32) -> i32) -> Vec<i32> {
    let (first, second) = (a.bounds.low, b.bounds.low);
    match (a.each(), b.each()) {
        (Some(a), Some(b)) => a.iter().zip(b).map(|(&a, &b)| apply(a, b)).collect(),
        (Some(a), None) => a.iter().map(|&a| apply(a, second)).collect(),
        (None, b) => b.unwrap_or_default().iter().map(|&b| apply(first, b)).collect(),
    }
}
