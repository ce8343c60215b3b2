//! How much work the solver may do. It is counted, not timed, so a run repeats exactly.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::ir::Halt;
use crate::limits::{Limit, Limits};

/// A step is about one multiply-add into an array. These are the costs of dearer things.
pub const PER_STATEMENT: u64 = 60;
pub const PER_STATE: u64 = 4;
pub const PER_SORTED: u64 = 25;

#[derive(Clone)]
pub struct Budget<'p> {
    pub steps: u64,
    pub limits: &'p Limits,
    most_states: u64,
    cancel: &'p AtomicBool,
}

impl<'p> Budget<'p> {
    pub fn new(steps: u64, limits: &'p Limits, cancel: &'p AtomicBool) -> Self {
        Self { steps, limits, most_states: limits.get(Limit::States), cancel }
    }

    /// Pays for work before it is done.
    pub fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.steps = self.steps.checked_sub(steps).ok_or(Halt::TooBig(Limit::SolverSteps))?;
        if self.cancel.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    pub fn can_hold(&self, states: u64) -> bool {
        states <= self.most_states
    }

    /// Checks that this many states may be held at once.
    pub fn hold(&self, states: u64) -> Result<(), Halt> {
        if self.can_hold(states) { Ok(()) } else { Err(Halt::TooBig(Limit::States)) }
    }
}
