//! How much work the solver may do. It is counted, not timed, so a run repeats exactly.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::memory::{self, STATE_BYTES};
use super::obstacle::Cause;
use crate::ir::Halt;
use crate::limits::{Limit, Limits};

/// A step is about a nanosecond: one multiply-add at a scattered place, or four in a row.
/// These are the costs of dearer things.
pub const PER_STATEMENT: u64 = 60;
pub const PER_SORTED: u64 = 30;
pub const PER_HASHED: u64 = 25;

/// Work on more entries than this no longer fits the processor's cache, and is charged more.
pub const CACHED: usize = 1 << 18;

/// How many times as long the cells of an array take, for being so many.
pub fn slowness(cells: usize) -> u64 {
    if cells > 2 * CACHED { 3 } else { 1 }
}

/// What a new list of so many entries costs. A long one needs fresh pages of memory, which are slow to come by.
pub fn allocation(entries: usize) -> u64 {
    10 * entries.saturating_sub(1 << 14) as u64
}

pub struct Budget<'p> {
    left: u64,
    spent: u64,
    pub limits: &'p Limits,
    /// What was being worked out when a limit was passed.
    pub cause: Option<Cause>,
    most_states: u64,
    cancel: &'p AtomicBool,
}

impl<'p> Budget<'p> {
    pub fn new(steps: u64, limits: &'p Limits, cancel: &'p AtomicBool) -> Self {
        let most_states = limits.get(Limit::States);
        Self { left: steps, spent: 0, limits, cause: None, most_states, cancel }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Refuses work that is known to be hopeless, before any of it is done.
    pub fn afford(&self, steps: u64) -> Result<(), Halt> {
        if steps <= self.left { Ok(()) } else { Err(Halt::TooBig(Limit::SolverSteps)) }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Halt> {
        self.afford(steps)?;
        self.check_memory()?;
        (self.left, self.spent) = (self.left - steps, self.spent + steps);
        if self.cancel.load(Relaxed) { Err(Halt::Cancelled) } else { Ok(()) }
    }

    /// Runs a job that may spend no more than `steps` of what is left.
    pub fn within<T>(&mut self, steps: u64, job: impl FnOnce(&mut Self) -> T) -> T {
        let withheld = self.left.saturating_sub(steps);
        self.left -= withheld;
        let result = job(self);
        self.left += withheld;
        result
    }

    pub fn can_hold(&self, states: u64) -> bool {
        states.saturating_add(memory::held() / STATE_BYTES) <= self.most_states
    }

    /// Checks what is held already. Whatever makes a table does so after each column, for a table may be wide.
    #[inline]
    pub fn check_memory(&self) -> Result<(), Halt> {
        self.hold(0)
    }

    /// Checks that there is room for this many more states.
    pub fn hold(&self, states: u64) -> Result<(), Halt> {
        if self.can_hold(states) { Ok(()) } else { Err(Halt::TooBig(Limit::States)) }
    }

    /// Notes the cause if a result is too big. The innermost loop says most, so it is never replaced.
    pub fn blame<T>(&mut self, cause: Cause, result: Result<T, Halt>) -> Result<T, Halt> {
        if matches!(result, Err(Halt::TooBig(_))) && !matches!(self.cause, Some(Cause::Loop { .. })) {
            self.cause = Some(cause);
        }
        result
    }
}
