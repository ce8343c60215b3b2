//! The exact solver: pushes a weighted set of states through a program, merging equal ones.
//!
//! Each output is solved on the [`slice`] of the program that it depends on. A state stays in the
//! set even when its weight underflows to 0, so an error is found however rare it is.

mod budget;
mod chances;
mod kernel;
mod outcome;
mod plan;
mod pool;
mod slice;
mod spread;
mod states;
mod walk;

use std::sync::atomic::AtomicBool;

use crate::distribution::Distribution;
use crate::ir::{Halt, Plays, Program};
use crate::limits::{Limit, Limits};
use budget::Budget;
use chances::Chances;
use outcome::Task;
use slice::Slicer;

/// Once one slice has used up the budget, each of the rest gets only this share of it.
const SHARE_AFTER_FAILURE: u64 = 20;

/// The optimisations, each of which the tests also run without.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Solve each output on its own part of the program.
    pub slices: bool,
    /// Work out a stretch of code once for each value of what it reads.
    pub stretches: bool,
    /// Add up weights in arrays, where the values lie close together.
    pub dense: bool,
}

impl Tuning {
    pub const ALL: Self = Self { slices: true, stretches: true, dense: true };
}

#[derive(Debug)]
pub struct Solution {
    /// For each output of a whole trial, its distribution or the limit that stood in the way.
    pub outputs: Vec<Result<Distribution, Limit>>,
    /// The limit, if any, that kept code which bears on no output from being searched for errors.
    pub unsearched: Option<Limit>,
}

pub struct Solver<'p> {
    /// One play of the event.
    program: &'p Program,
    plays: Plays,
    limits: &'p Limits,
    cancel: &'p AtomicBool,
    steps: u64,
    pub tuning: Tuning,
}

impl<'p> Solver<'p> {
    pub fn new(program: &'p Program, plays: Plays, limits: &'p Limits, cancel: &'p AtomicBool) -> Self {
        Self { program, plays, limits, cancel, steps: limits.get(Limit::SolverSteps), tuning: Tuning::ALL }
    }

    /// Solves every output, and searches all the code for errors.
    pub fn solve(mut self) -> Result<Solution, Halt> {
        let mut slicer = Slicer::new(self.program, self.tuning.slices);
        let mut outputs = Vec::new();
        if let Plays::Until { done, max_tries, .. } = self.plays {
            let slice = slicer.for_value(done);
            let chance = self.attempt(|task| task.distribution(&slice, Plays::Once))?;
            let tries = match &chance {
                Ok(chance) => self.attempt(|task| outcome::tries(chance, max_tries, &mut task.budget))?,
                Err(limit) => Err(*limit),
            };
            outputs.push(tries);
            outputs.extend(max_tries.map(|most| chance.map(|chance| outcome::succeeded(&chance, most))));
        } else {
            let plays = self.plays;
            for output in &self.program.outputs {
                let slice = slicer.for_value(output.var);
                outputs.push(self.attempt(|task| task.distribution(&slice, plays))?);
            }
        }
        let mut unsearched = None;
        let mut slicing = self.budget();
        while unsearched.is_none()
            && let Some(slice) = slicer.for_errors()
        {
            unsearched =
                self.attempt(|task| slicing.spend(slicer.cost()).and_then(|()| task.search(&slice)))?.err();
        }
        Ok(Solution { outputs, unsearched })
    }

    /// Says "never" of a `given` or an `until` that cannot hold, if that can be found out quickly.
    pub fn check_conditions(mut self) -> Result<(), Halt> {
        self.steps /= SHARE_AFTER_FAILURE;
        let (var, must_hold) = match (self.plays, self.program.keep) {
            (Plays::Until { done, max_tries, .. }, _) => (done, max_tries.is_none()),
            (_, Some(keep)) => (keep, false),
            _ => return Ok(()),
        };
        let slice = Slicer::new(self.program, true).for_value(var);
        match self.attempt(|task| task.distribution(&slice, Plays::Once)) {
            Ok(Ok(chance)) if must_hold && outcome::never_holds(&chance) => Err(Halt::NeverDone),
            Err(halt @ (Halt::NeverKept | Halt::Cancelled)) => Err(halt),
            _ => Ok(()),
        }
    }

    /// Runs one job on a fresh budget. Being too big is an answer, not a reason to stop.
    fn attempt<T>(
        &mut self,
        job: impl FnOnce(&mut Task<'p>) -> Result<T, Halt>,
    ) -> Result<Result<T, Limit>, Halt> {
        match job(&mut Task { budget: self.budget(), tuning: self.tuning }) {
            Ok(answer) => Ok(Ok(answer)),
            Err(Halt::TooBig(limit)) => {
                self.steps = self.steps.min(self.limits.get(Limit::SolverSteps) / SHARE_AFTER_FAILURE);
                Ok(Err(limit))
            }
            Err(halt) => Err(halt),
        }
    }

    fn budget(&self) -> Budget<'p> {
        Budget::new(self.steps, self.limits, self.cancel)
    }
}

/// The distribution of the total of `times` draws from `one`, if it takes few enough steps.
pub fn total_of(
    one: &Chances,
    times: u64,
    steps: u64,
    limits: &Limits,
    cancel: &AtomicBool,
) -> Option<Chances> {
    let budget = &mut Budget::new(steps, limits, cancel);
    chances::repeated(one, times, crate::ir::SiteId::NOWHERE, budget).ok()
}
