//! Loops: the choice of a method, and the plain one, which makes pass after pass.

use super::forecast::Forecast;
use super::settled::Settler;
use super::state::{FAINT, Walk};
use crate::distribution::MOST_UNASSIGNED;
use crate::ir::{FaultKind, Halt, Op};
use crate::limits::Limit;
use crate::solve::cut::Tail;
use crate::solve::obstacle::Cause;
use crate::solve::plan::{Leg, Loop};
use crate::solve::table::{Column, Pile, States};

/// How far a loop is followed when all that enters it is too faint to weigh.
const FAINT_PASSES: u64 = 1000;
/// The passes for which states whose alarm is not due go apart, in a table of at least this size.
const NAP: u64 = 12;
const FEWEST_SLEEPERS: u64 = 2000;

impl Walk<'_, '_> {
    pub(super) fn repeat(&mut self, plan: &Loop, states: States) -> Result<States, Halt> {
        let states_recur = plan.roles.states_recur(plan.counted);
        let solved = if states_recur && self.tuning.graphs { self.by_graph(plan, &states) } else { Ok(None) };
        let ends = solved.and_then(|ends| ends.map_or_else(|| self.by_passes(plan, states), Ok));
        let carried = plan.roles.carried.len() - usize::from(plan.counted && plan.roles.clock.is_some());
        self.budget.blame(Cause::Loop { site: plan.site, carried }, ends)
    }

    /// Makes one pass. Gives the states that go round again, and adds the others to `left`.
    pub(super) fn pass(&mut self, plan: &Loop, states: States, left: &mut Pile) -> Result<States, Halt> {
        self.legs(plan, &plan.legs, states, left)
    }

    /// Makes one pass; or several, where that lets the states whose alarm is not yet due go apart.
    /// For them the test is then settled by its bounds, and they are not split and merged each time.
    fn some_passes(&mut self, plan: &Loop, states: States, left: &mut Pile) -> Result<(States, u64), Halt> {
        let is_large = self.tuning.leaps
            && plan.counted
            && states.len() as u64 >= self.tuning.threshold(FEWEST_SLEEPERS);
        if let Some(clock) = plan.roles.clock.as_ref().filter(|clock| is_large && clock.step == 1)
            && let Some(&alarm) = clock.alarms.first()
        {
            let soon = Column::same(states.vars[clock.var].bounds.high.saturating_add(NAP as i32));
            if let Ok(is_due) = Column::binary(Op::Le, &states.vars[alarm], &soon)
                && let Some(is_due) = is_due.each()
            {
                let mut both = Pile::default();
                for states in states.partition(is_due, self.budget)? {
                    let states = (0..NAP).try_fold(states, |states, _| self.pass(plan, states, left))?;
                    both.add(states, self.budget)?;
                }
                return Ok((both.finish(self.budget)?, NAP));
            }
        }
        Ok((self.pass(plan, states, left)?, 1))
    }

    /// Makes part of a pass.
    pub(super) fn legs(
        &mut self,
        plan: &Loop,
        legs: &[Leg],
        mut states: States,
        left: &mut Pile,
    ) -> Result<States, Halt> {
        self.budget.spend(40)?;
        for leg in legs {
            states = self.run(&leg.nodes, states)?;
            if let Some((condition, dying)) = leg.exit.as_ref().filter(|_| !states.is_empty()) {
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
        let (mut left, mut settler) = (Pile::default(), Settler::default());
        let (mut made, mut next_leap, mut halfway) = (0, 1, None);
        let mut forecast = Forecast::new(plan, self.budget);
        loop {
            let before = self.budget.spent();
            let passes;
            (states, passes) = self.some_passes(plan, states, &mut left)?;
            made += passes;
            let pass_cost = self.budget.spent() - before;
            if made >= next_leap && made < most_passes && !states.is_empty() {
                let most = if plan.counted { most_passes - made } else { (3 * made).min(most_passes - made) };
                let leapt = self.leap(plan, &mut states, most, pass_cost, &mut left)?;
                next_leap = if leapt * 4 > made { made + leapt + 2 } else { 2 * made + leapt };
                made += leapt;
            }
            states = self.let_settled_leave(plan, states, &mut settler, &mut left)?;
            if states.is_empty() {
                return left.finish(self.budget);
            }
            (forecast.made, forecast.pass_cost) = (made, pass_cost);
            // The end of any other loop is not the end of the work.
            if self.last_loop.is_some_and(|last| std::ptr::eq(last, plan.stmt)) {
                forecast.ask_for_more(&states, entered * self.cutoff, self.budget);
            }
            if plan.counted {
                if made > most_passes {
                    return Err(FaultKind::TooManyPasses.at(plan.site));
                } else if left.is_empty() {
                    forecast.check_hope(&states, self.budget)?;
                }
                continue;
            }
            self.budget.spend(states.len() as u64)?;
            let (mass, is_over) = (states.mass(), made > most_passes);
            if made >= most_passes / 4 && mass >= *halfway.get_or_insert(mass) * (1.0 - 1e-9) && is_over {
                return Err(FaultKind::TooManyPasses.at(plan.site));
            }
            let floor = (entered * if is_over { MOST_UNASSIGNED } else { self.cutoff }).max(FAINT);
            if mass <= floor && (entered > FAINT || made > FAINT_PASSES) {
                if mass > FAINT && !is_over && forecast.is_near_its_end(&states, self.budget) {
                    continue;
                }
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
