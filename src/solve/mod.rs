//! The exact solver: pushes a weighted set of states through a program, merging equal ones.
//!
//! Each output is solved on the [`slice`] of the program that it depends on. A state stays in the
//! set even when its weight underflows to 0, so an error is found however rare it is.

pub mod budget;
mod cache;
pub mod chain;
mod cut;
mod draws;
mod grouping;
mod inference;
mod intervals;
mod joint;
mod marginal;
mod memory;
mod obstacle;
mod plan;
mod plays;
mod roles;
mod slice;
mod table;
mod tuning;
mod walk;
mod weight;

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;

use crate::distribution::{Distribution, MOST_UNASSIGNED, Outline, Wait};
use crate::ir::{Halt, Plays, Program, SiteId, Var};
use crate::limits::{Limit, Limits};
use budget::Budget;
use draws::Chances;
use inference::{Given, Inference, Query, finish};
pub use joint::Joint;
pub use memory::{Held, Lease};
use obstacle::Cause;
pub use obstacle::{Answer, Obstacle, Unlisted};
use slice::Slicer;
pub use table::RowSet;
pub use tuning::Tuning;

/// Where an error could still hide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsearched {
    /// In code that bears on no output, and is too big to solve.
    Code(Obstacle),
    /// In the tail of a loop, with at most this chance.
    Tail(f64),
}

#[derive(Debug)]
pub struct Solution {
    /// One for each output of a whole trial.
    pub outputs: Vec<Answer>,
    /// The law of the tries of an `until`, if it can be met.
    pub wait: Option<Wait>,
    pub unsearched: Option<Unsearched>,
}

pub struct Solver<'p> {
    /// One play of the event.
    program: &'p Program,
    plays: Plays,
    inference: Inference<'p>,
    /// All the outputs of the point share it.
    budget: Budget<'p>,
    has_failed: bool,
}

impl<'p> Solver<'p> {
    pub fn new(program: &'p Program, plays: Plays, limits: &'p Limits, cancel: &'p AtomicBool) -> Self {
        Self::tuned(program, plays, limits, cancel, Tuning::ALL)
    }

    pub fn tuned(
        program: &'p Program,
        plays: Plays,
        limits: &'p Limits,
        cancel: &'p AtomicBool,
        tuning: Tuning,
    ) -> Self {
        let inference = Inference::new(Slicer::new(program, tuning.slices), tuning);
        let budget = Budget::new(limits.get(Limit::SolverSteps), limits, cancel);
        Self { program, plays, inference, budget, has_failed: false }
    }

    /// Solves every output, and searches all the code for errors.
    pub fn solve(mut self) -> Result<Solution, Halt> {
        let (outputs, wait) = match self.plays {
            Plays::Until { done, max_tries, .. } => self.until(done, max_tries)?,
            _ => (self.outputs(None)?, None),
        };
        let unsearched = self.attempt(Inference::search)?.err().map(|big| Unsearched::Code(big.obstacle));
        let unsearched = unsearched.or(self.inference.unsearched_tail.map(Unsearched::Tail));
        Ok(Solution { outputs, wait, unsearched })
    }

    /// Says "never" of a `given` or an `until` that cannot hold, if that can be found out quickly.
    pub fn check_conditions(mut self) -> Result<(), Halt> {
        let (var, must_hold) = match (self.plays, self.program.keep) {
            (Plays::Until { done, max_tries, .. }, _) => (done, max_tries.is_none()),
            (_, Some(keep)) => (keep, false),
            _ => return Ok(()),
        };
        let query = self.query(vec![var], None);
        match self.budget.within(self.budget.left() / 20, |budget| self.inference.answer(&query, budget)) {
            Ok(ref all) if must_hold && let Ok(truth) = &all[0] => {
                plays::wait(truth, None).map(drop).ok_or(Halt::NeverDone)
            }
            Err(halt @ (Halt::NeverKept | Halt::Cancelled)) => Err(halt),
            _ => Ok(()),
        }
    }

    fn query(&self, values: Vec<Var>, condition: Option<Given>) -> Query {
        let times = if let Plays::Repeat { times, .. } = self.plays { times.max(1) } else { 1 };
        let kept = self.program.keep.map(|var| Given { var, otherwise: None });
        let conditions = kept.into_iter().chain(condition).collect();
        Query { values, conditions, allowed: MOST_UNASSIGNED / f64::from(times) }
    }

    /// The answers for the play's own outputs.
    fn outputs(&mut self, condition: Option<Given>) -> Result<Vec<Answer>, Halt> {
        let (mut answers, mut leases) = (Vec::new(), Vec::new());
        let mut groups = VecDeque::from(grouping::groups(self.program, &self.inference.slicer));
        while let Some(group) = groups.pop_front() {
            let members = group.concat();
            let query =
                self.query(members.iter().map(|&at| self.program.outputs[at].var).collect(), condition);
            match self.attempt(|inference, budget| inference.answer(&query, budget))? {
                Ok(found) => {
                    for (at, one) in members.into_iter().zip(found) {
                        let answer = one.map_or_else(|big| Ok(Err(big)), |one| self.over_all_plays(one))?;
                        leases.extend(answer.as_ref().map(|all| Lease::on(&all.chances)));
                        answers.push((at, answer));
                    }
                }
                // One class alone may be decided long before the loop ends.
                Err(_) if group.len() > 1 => groups.extend(group.into_iter().map(|class| vec![class])),
                Err(big) => answers.extend(members.into_iter().map(|at| (at, Err(big.clone())))),
            }
        }
        answers.sort_by_key(|answer| answer.0);
        Ok(answers.into_iter().map(|answer| answer.1).collect())
    }

    fn over_all_plays(&mut self, one: Distribution) -> Result<Answer, Halt> {
        let Plays::Repeat { times, site } = self.plays else {
            return self.attempt(|_, budget| finish(one, budget));
        };
        let times = times.unsigned_abs();
        let total = self.attempt(|_, budget| plays::total(&one, times, site, budget))?;
        Ok(total.map_err(|big| Unlisted { outline: Some(Outline::Total { one, times }), ..big }))
    }

    fn until(&mut self, done: Var, most: Option<i32>) -> Result<(Vec<Answer>, Option<Wait>), Halt> {
        let query = self.query(vec![done], None);
        let truth = self.attempt(|inference, budget| inference.answer(&query, budget))?;
        let wait = match truth.and_then(|mut all| all.remove(0)) {
            Ok(truth) => plays::wait(&truth, most),
            Err(big) => {
                let count = 1 + usize::from(most.is_some()) + self.program.outputs.len();
                return Ok((vec![Err(big); count], None));
            }
        };
        let Some(wait) = wait else {
            let certain = |value| Ok(Distribution { chances: vec![(value, 1.0)], ..Distribution::default() });
            let counted = vec![certain(most.ok_or(Halt::NeverDone)?), certain(0)];
            return Ok(([counted, self.outputs(None)?].concat(), None));
        };
        if wait.success == 0.0 && most.is_none() {
            return Err(Halt::TooBig(Limit::Passes));
        }
        let tries = self.attempt(|_, budget| plays::tries(wait, budget))?;
        let mut answers = vec![tries.map_err(|big| Unlisted { outline: Some(Outline::Wait(wait)), ..big })];
        if let Some(most) = most {
            answers.push(self.attempt(|_, budget| plays::succeeded(wait, most, budget))?);
        }
        answers.extend(self.outputs(Some(Given { var: done, otherwise: plays::weight_of_failure(wait) }))?);
        Ok((answers, Some(wait)))
    }

    /// Runs one job. Being too big is an answer, not a reason to stop, so some of the budget is
    /// always held back for the jobs to come; and most of it, once a job has failed.
    fn attempt<T>(
        &mut self,
        job: impl FnOnce(&mut Inference<'p>, &mut Budget<'p>) -> Result<T, Halt>,
    ) -> Result<Result<T, Unlisted>, Halt> {
        let left = self.budget.left();
        let allowed = if self.has_failed { left / 2 } else { left - left / 10 };
        match self.budget.within(allowed, |budget| job(&mut self.inference, budget)) {
            Ok(answer) => Ok(Ok(answer)),
            Err(Halt::TooBig(limit)) => {
                self.has_failed = true;
                let cause = self.budget.cause.take().unwrap_or(Cause::Combinations);
                Ok(Err(Unlisted { obstacle: Obstacle { limit, cause }, outline: None }))
            }
            Err(halt) => Err(halt),
        }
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
    draws::sums::repeated(one, times, SiteId::NOWHERE, &mut Budget::new(steps, limits, cancel)).ok()
}
