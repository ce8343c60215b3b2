//! Loops: the choice of a method, and the plain one, which makes pass after pass.

use super::early_exit::EarlyExit;
use super::state::{LEAST_WEIGHT, Walk};
use crate::distribution::MOST_UNASSIGNED;
use crate::ir::{FaultKind, Halt, Op};
use crate::limits::Limit;
use crate::solve::chain::ENDLESS;
use crate::solve::cut::Tail;
use crate::solve::obstacle::Cause;
use crate::solve::plan::{Loop, Segment};
use crate::solve::table::{Buffer, Column, States};

/// How far a loop is followed when all that enters it is too small to weigh.
const UNDERFLOW_PASSES: u64 = 1000;
/// The passes for which states whose timer is not due go apart, in a table of at least this size.
const LOOKAHEAD: u64 = 12;
const FEWEST_STATES: u64 = 2000;

impl Walk<'_, '_> {
    pub(super) fn repeat(&mut self, plan: &Loop, states: States) -> Result<States, Halt> {
        let states_recur = plan.roles.states_recur(plan.counted);
        let solved = if states_recur && self.tuning.graphs { self.by_graph(plan, &states) } else { Ok(None) };
        let solved = solved.map_err(|halt| if halt == ENDLESS { endless(plan) } else { halt });
        let ends = solved.and_then(|ends| ends.map_or_else(|| self.by_passes(plan, states), Ok));
        let carried = plan.roles.carried.len() - usize::from(plan.counted && plan.roles.counter.is_some());
        self.budget.blame(Cause::Loop { site: plan.site, carried }, ends)
    }

    /// Makes one pass. Gives the states that go round again, and adds the others to `left`.
    pub(super) fn pass(&mut self, plan: &Loop, states: States, left: &mut Buffer) -> Result<States, Halt> {
        self.segments(plan, &plan.segments, states, left)
    }

    /// Makes one pass; or several, where that lets the states whose timer is not yet due go apart.
    /// For them the test is then decided by its bounds, and they are not split and merged each time.
    fn some_passes(&mut self, plan: &Loop, states: States, left: &mut Buffer) -> Result<(States, u64), Halt> {
        let is_large = self.tuning.lookahead
            && plan.counted
            && states.len() as u64 >= self.tuning.threshold(FEWEST_STATES);
        if let Some(counter) = plan.roles.counter.as_ref().filter(|counter| is_large && counter.step == 1)
            && let Some(&timer) = counter.timers.first()
        {
            let soon = Column::same(states.vars[counter.var].bounds.high.saturating_add(LOOKAHEAD as i32));
            if let Ok(is_due) = Column::binary(Op::Le, &states.vars[timer], &soon)
                && let Some(is_due) = is_due.each()
            {
                let mut both = Buffer::default();
                for states in states.partition(is_due, self.budget)? {
                    let states =
                        (0..LOOKAHEAD).try_fold(states, |states, _| self.pass(plan, states, left))?;
                    both.add(states, self.budget)?;
                }
                return Ok((both.finish(self.budget)?, LOOKAHEAD));
            }
        }
        Ok((self.pass(plan, states, left)?, 1))
    }

    /// Makes part of a pass.
    pub(super) fn segments(
        &mut self,
        plan: &Loop,
        segments: &[Segment],
        mut states: States,
        left: &mut Buffer,
    ) -> Result<States, Halt> {
        self.budget.spend(500)?;
        for segment in segments {
            states = self.run(&segment.nodes, states)?;
            if let Some((condition, dying)) = segment.exit.as_ref().filter(|_| !states.is_empty()) {
                let [staying, mut leaving] = self.split(condition, states)?;
                leaving.forget(&plan.uses.dying);
                left.add(leaving, self.budget)?;
                states = self.forget(staying, dying, false)?;
            }
        }
        Ok(states)
    }

    fn by_passes(&mut self, plan: &Loop, mut states: States) -> Result<States, Halt> {
        let (entered, most_passes) = (states.mass(), self.budget.limits.get(Limit::Passes));
        let (mut left, mut early_exit) = (Buffer::default(), EarlyExit::default());
        let (mut made, mut next_try, mut halfway) = (0, 1, None);
        loop {
            let before = self.budget.spent();
            let passes;
            (states, passes) = self.some_passes(plan, states, &mut left)?;
            made += passes;
            let pass_cost = self.budget.spent() - before;
            if made >= next_try && made < most_passes && !states.is_empty() {
                let most = if plan.counted { most_passes - made } else { (3 * made).min(most_passes - made) };
                let skipped = self.accelerate(plan, &mut states, most, pass_cost, &mut left)?;
                next_try = if skipped * 4 > made { made + skipped + 2 } else { 2 * made + skipped };
                made += skipped;
            }
            states = self.exit_early(plan, states, &mut early_exit, &mut left)?;
            if states.is_empty() {
                return left.finish(self.budget);
            }
            if plan.counted && made > most_passes {
                return Err(endless(plan));
            } else if plan.counted {
                continue;
            }
            self.budget.spend(states.len() as u64)?;
            let (mass, is_over) = (states.mass(), made > most_passes);
            if made >= most_passes / 4 && mass >= *halfway.get_or_insert(mass) * (1.0 - 1e-9) && is_over {
                return Err(endless(plan));
            }
            let floor = (entered * if is_over { MOST_UNASSIGNED } else { self.cutoff }).max(LEAST_WEIGHT);
            if mass <= floor && (entered > LEAST_WEIGHT || made > UNDERFLOW_PASSES) {
                let ranges = plan.uses.touched.iter().map(|&var| (var, states.vars[var].bounds)).collect();
                self.cut.add_tail(Tail { of: plan.stmt, at_exit: false, ranges });
                self.cut.mass += mass;
                return left.finish(self.budget);
            } else if is_over {
                return Err(Halt::TooBig(Limit::Passes));
            }
        }
    }
}

fn endless(plan: &Loop) -> Halt {
    FaultKind::TooManyPasses.at(plan.site)
}
