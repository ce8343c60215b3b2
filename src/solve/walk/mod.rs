//! Pushes states through a plan. Each file adds one way of doing so to [`Walk`].

mod explore;
mod factors;
mod forecast;
mod kernels;
mod leaps;
mod loops;
mod nodes;
mod settled;
mod state;

use super::budget::Budget;
use super::cut::Cut;
use super::plan::Planner;
use super::slice::Slice;
use super::table::States;
use super::tuning::Tuning;
use crate::ir::{Halt, Stmt, flow};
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
    budget.spend(slice.cost)?;
    let body = flow::annotate(&slice.body, slice.results.iter().copied());
    let mut planner = Planner::new(slice.vars, tuning.stretches);
    let nodes = planner.block(&body.steps, 0);
    // A search for errors must follow every state to its end.
    let tuning = Tuning { settling: tuning.settling && !slice.results.is_empty(), ..tuning };
    let mut walk = Walk::new(budget, tuning, cutoff, planner.shapes);
    walk.last_loop = last_loop(&slice.body);
    let states = walk.run(&nodes, States::start(slice.vars + 1))?;
    Ok(Walked { states, cut: walk.cut, has_skipped: walk.has_skipped })
}

fn last_loop(block: &[Stmt]) -> Option<&Stmt> {
    block.iter().rev().find_map(|stmt| match stmt {
        Stmt::Loop { .. } => Some(stmt),
        Stmt::If(_, then, otherwise) => last_loop(otherwise).or_else(|| last_loop(then)),
        _ => None,
    })
}
