//! Pushes states through a plan. Each file adds one way of doing so to [`Walk`].

mod acceleration;
mod early_exit;
mod explore;
mod factors;
mod kernels;
mod loops;
mod nodes;
mod state;

use super::budget::Budget;
use super::cache::Caches;
use super::cut::Cut;
use super::memory::Lease;
use super::plan::Planner;
use super::slice::Slice;
use super::table::States;
use super::tuning::Tuning;
use crate::ir::{Halt, flow};
use state::Walk;

/// How a slice ends.
pub struct Walked {
    pub states: States,
    pub cut: Cut,
    /// Whether some states skipped the rest of a loop, in which they might have met an error.
    pub has_skipped: bool,
}

/// A `while` loop is cut when no more than `cutoff` of what entered it is left.
pub fn walk(slice: &Slice, cutoff: f64, tuning: Tuning, budget: &mut Budget) -> Result<Walked, Halt> {
    let _lease = Lease::of(slice.bytes());
    budget.spend(slice.cost)?;
    let body = flow::annotate(&slice.body, slice.results.iter().copied());
    let mut planner = Planner::new(slice.vars, tuning.regions);
    let nodes = planner.block(&body.steps, 0);
    // A search for errors must follow every state to its end.
    let tuning = Tuning { early_exit: tuning.early_exit && !slice.results.is_empty(), ..tuning };
    let (caches, array) = (Caches::new(planner.effects), tuning.dense.then(Default::default));
    let (cut, reach, has_skipped) = Default::default();
    let mut walk = Walk { budget, tuning, cutoff, cut, reach, caches, array, has_skipped };
    let states = walk.run(&nodes, States::start(slice.vars + 1))?;
    Ok(Walked { states, cut: walk.cut, has_skipped: walk.has_skipped })
}
