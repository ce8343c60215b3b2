//! Loops: the choice of a method, and the plain one, which makes pass after pass.

use std::ops::RangeInclusive;

use super::settled::Settler;
use super::state::{FAINT, GRACE, Walk};
use crate::distribution::MOST_UNASSIGNED;
use crate::ir::{FaultKind, Halt, Op};
use crate::limits::Limit;
use crate::solve::cut::Tail;
use crate::solve::obstacle::Cause;
use crate::solve::plan::{Leg, Loop};
use crate::solve::ranges;
use crate::solve::roles::Clock;
use crate::solve::table::{Column, Pile, States};

/// How far a loop is followed when all that enters it is too faint to weigh.
const FAINT_PASSES: u64 = 1000;
/// A loop is given up once its passes to come, at the cost of those so far, are this many budgets.
const HOPELESS: u64 = 3;
/// The steps that it may take before that is judged.
const FAIR_TRIAL: u64 = 50_000_000;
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
        let (mut left, mut settler, began) = (Pile::default(), Settler::default(), self.budget.spent());
        let (mut made, mut next_leap, mut halfway) = (0, 1, None);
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
            } else if plan.counted {
                if made > most_passes {
                    return Err(FaultKind::TooManyPasses.at(plan.site));
                }
                self.check_hope(plan, &states, made, self.budget.spent() - began, &left)?;
                continue;
            }
            self.budget.spend(states.len() as u64)?;
            let (mass, is_over) = (states.mass(), made > most_passes);
            if made >= most_passes / 4 && mass >= *halfway.get_or_insert(mass) * (1.0 - 1e-9) && is_over {
                return Err(FaultKind::TooManyPasses.at(plan.site));
            }
            let floor = (entered * if is_over { MOST_UNASSIGNED } else { self.cutoff }).max(FAINT);
            if mass <= floor && (entered > FAINT || made > FAINT_PASSES) {
                if mass > FAINT && !is_over && self.is_near_its_end(plan, &states, began, pass_cost)? {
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

    /// Gives up early on a loop that no state has left, and that has far more to do than it can.
    fn check_hope(
        &mut self,
        plan: &Loop,
        states: &States,
        made: u64,
        spent: u64,
        left: &Pile,
    ) -> Result<(), Halt> {
        if spent <= FAIR_TRIAL || !left.is_empty() {
            return Ok(());
        }
        let to_come = self.passes_to_come(plan, states)?.map_or(0, |passes| *passes.start());
        self.budget.afford((spent / made).saturating_mul(to_come) / HOPELESS)
    }

    /// Whether a loop whose tail no longer matters is so cheaply finished that it should not be cut.
    fn is_near_its_end(
        &mut self,
        plan: &Loop,
        states: &States,
        began: u64,
        pass_cost: u64,
    ) -> Result<bool, Halt> {
        let spent = self.budget.spent();
        let allowed =
            (GRACE * (spent - began)).min(FAIR_TRIAL.saturating_sub(spent)).min(self.budget.left() / 2);
        Ok(self
            .passes_to_come(plan, states)?
            .is_some_and(|passes| passes.end().saturating_mul(pass_cost) < allowed))
    }

    /// How far the states' clocks have to go, if they rise to a last value.
    fn passes_to_come(&mut self, plan: &Loop, states: &States) -> Result<Option<RangeInclusive<u64>>, Halt> {
        let Some(Clock { var, last: Some(last), .. }) = plan.roles.clock else { return Ok(None) };
        let Some(last) = ranges::of(last, &states.ranges()) else { return Ok(None) };
        let (now, gap) =
            (states.vars[var].bounds, |from: i32, to: i32| (i64::from(to) - i64::from(from)).max(0) as u64);
        self.budget.spend(states.vars.len() as u64)?;
        Ok(Some(gap(now.high, last.low)..=gap(now.low, last.high)))
    }
}
