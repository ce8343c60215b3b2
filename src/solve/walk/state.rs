//! What a walk keeps track of besides the states themselves.

use crate::ir::{Fault, FaultKind, Halt};
use crate::solve::budget::Budget;
use crate::solve::cache::Caches;
use crate::solve::cut::Cut;
use crate::solve::memory::Held;
use crate::solve::tuning::Tuning;

/// Below this, a weight has too few bits left to go on shrinking.
pub const LEAST_WEIGHT: f64 = 1e-306;

pub struct Walk<'w, 'p> {
    pub budget: &'w mut Budget<'p>,
    pub tuning: Tuning,
    /// A `while` loop is cut when this share of what entered it is left.
    pub cutoff: f64,
    pub cut: Cut,
    /// The greatest magnitude that adding to a variable has given.
    pub reach: i64,
    pub caches: Caches,
    /// Where tables are spread out, unless the tuning forbids it.
    pub array: Option<Held<f64>>,
    pub has_skipped: bool,
}

/// What some code gave when it was run from states of its own.
pub struct Isolated<T> {
    pub result: T,
    pub cut: Cut,
    pub reach: i64,
}

impl Walk<'_, '_> {
    /// Runs a job whose weights and totals do not count from the same start as the walk's.
    pub fn isolated<T>(
        &mut self,
        job: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Isolated<T>, Halt> {
        let (cut, reach) = (std::mem::take(&mut self.cut), std::mem::take(&mut self.reach));
        let result = job(self);
        let (cut, reach) = (std::mem::replace(&mut self.cut, cut), std::mem::replace(&mut self.reach, reach));
        Ok(Isolated { result: result?, cut, reach })
    }

    /// Notes how far from 0 a total may come, unless that might be an overflow.
    pub fn may_reach(&mut self, reach: i64) -> bool {
        let fits = reach <= i32::MAX.into();
        self.reach = self.reach.max(if fits { reach } else { 0 });
        fits
    }
}

/// A total that is counted from 0 can overflow where the true one does not. A method that counts
/// so gives way, and the plain walk finds out the truth.
pub fn unless_overflow<T>(result: Result<T, Halt>, counts_from_zero: bool) -> Result<Option<T>, Halt> {
    match result {
        Err(Halt::Fault(Fault { kind: FaultKind::Overflow, .. })) if counts_from_zero => Ok(None),
        result => result.map(Some),
    }
}
