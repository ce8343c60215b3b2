//! What has been cut from the tails of loops: how much, and where it stood.

use crate::ir::bounds::Bounds;
use crate::ir::{Op, Stmt, Var};

/// The states that were given up in one loop, as a range for each variable that the loop uses.
#[derive(Clone, Debug)]
pub struct Tail {
    /// The loop's statement in its slice.
    pub of: *const Stmt,
    /// Whether the ranges are those in which the loop ends. If not they are those from which it
    /// would go on, to states that nobody has looked at.
    pub at_exit: bool,
    pub ranges: Vec<(Var, Bounds)>,
}

#[derive(Clone, Debug, Default)]
pub struct Cut {
    /// It may have underflowed. It is also above 0 with no tail, where every possible end is
    /// listed but their weights fall short by this much.
    pub mass: f64,
    pub tails: Vec<Tail>,
}

impl Cut {
    pub fn any(&self) -> bool {
        self.mass > 0.0 || !self.tails.is_empty()
    }

    pub fn add_tail(&mut self, tail: Tail) {
        match self.tails.iter_mut().find(|known| (known.of, known.at_exit) == (tail.of, tail.at_exit)) {
            Some(known) => {
                known.ranges.iter_mut().zip(tail.ranges).for_each(|(old, new)| old.1 = old.1.join(new.1))
            }
            None => self.tails.push(tail),
        }
    }

    /// Takes in the cut of some code that was run apart, and that stands for `weight` here.
    pub fn absorb(&mut self, other: Self, weight: f64) {
        self.mass += other.mass * weight;
        other.tails.into_iter().for_each(|tail| self.add_tail(tail));
    }

    /// Allows for a variable having been counted from 0, when it really began within `start`.
    pub fn shift(&mut self, var: Var, start: Bounds) {
        let ranges = self.tails.iter_mut().flat_map(|tail| &mut tail.ranges);
        for (_, range) in ranges.filter(|range| range.0 == var) {
            *range = if start == Bounds::ANY { start } else { Bounds::saturated(Op::Add, *range, start) };
        }
    }
}
