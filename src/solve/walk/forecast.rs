//! How much a loop that goes pass by pass has still to do, judged by its passes so far.

use std::ops::RangeInclusive;

use super::state::GRACE;
use crate::ir::Halt;
use crate::solve::budget::Budget;
use crate::solve::plan::Loop;
use crate::solve::ranges;
use crate::solve::roles::Clock;
use crate::solve::table::States;

/// A loop is given up once its passes to come, at the cost of those so far, are this many budgets.
const HOPELESS: u64 = 3;
/// The steps that it may take before that is judged.
const FAIR_TRIAL: u64 = 50_000_000;
/// A loop asks for more steps when those that are left would pay for fewer passes than this.
const LAST_PASSES: u64 = 3;
/// Fewer passes than this show no trend.
const FEWEST_PASSES: u64 = 12;

/// Where a loop stood after some pass.
#[derive(Clone, Copy)]
struct Mark {
    made: f64,
    spent: f64,
    mass: f64,
}

pub struct Forecast<'l> {
    plan: &'l Loop<'l>,
    /// The steps that the budget had spent when the loop began.
    began: u64,
    pub made: u64,
    /// The steps that the latest pass took.
    pub pass_cost: u64,
    /// The two latest marks. One is set each time that the passes have grown by a quarter.
    marks: [Option<Mark>; 2],
}

impl<'l> Forecast<'l> {
    pub fn new(plan: &'l Loop<'l>, budget: &Budget) -> Self {
        Self { plan, began: budget.spent(), made: 0, pass_cost: 0, marks: [None; 2] }
    }

    /// Gives up early on a loop that no state has left, and that has far more to do than it can.
    pub fn check_hope(&self, states: &States, budget: &Budget) -> Result<(), Halt> {
        let spent = budget.spent() - self.began;
        let to_come = (spent > FAIR_TRIAL).then(|| self.passes_by_the_clock(states)).flatten();
        let needed = (spent / self.made).saturating_mul(to_come.map_or(0, |passes| *passes.start()));
        if budget.may_overdraw(spent, needed) { Ok(()) } else { budget.afford(needed / HOPELESS) }
    }

    /// Whether a loop whose tail no longer matters is so cheaply finished that it should not be cut.
    pub fn is_near_its_end(&self, states: &States, budget: &Budget) -> bool {
        let grace = GRACE * (budget.spent() - self.began);
        let allowed = grace.min(FAIR_TRIAL.saturating_sub(budget.spent())).min(budget.left() / 2);
        self.passes_by_the_clock(states)
            .is_some_and(|passes| passes.end().saturating_mul(self.pass_cost) < allowed)
    }

    /// Overdraws for a loop that is running out of steps, if that is likely to see it to its end, or
    /// until only `floor` of its weight is left. The cost is taken to grow as a power of the passes.
    pub fn ask_for_more(&mut self, states: &States, floor: f64, budget: &mut Budget) {
        let (made, spent) = (self.made as f64, budget.spent() - self.began);
        let now = || Mark { made, spent: spent as f64, mass: states.mass() };
        if self.marks[1].is_none_or(|latest| made >= 1.25 * latest.made) {
            self.marks = [self.marks[1], Some(now())];
        }
        let Some(then) = self.marks[0]
            .filter(|_| self.made >= FEWEST_PASSES && budget.left() < LAST_PASSES * self.pass_cost)
        else {
            return;
        };
        let now = now();
        let halvings = |from: f64, to: f64| libm::log2(from / to);
        let by_weight = (!self.plan.counted && now.mass < then.mass)
            .then(|| (now.made - then.made) * halvings(now.mass, floor) / halvings(then.mass, now.mass));
        let by_clock = self.passes_by_the_clock(states).map(|passes| *passes.end() as f64);
        let Some(to_come) = by_weight.into_iter().chain(by_clock).reduce(f64::min) else { return };
        let power = (halvings(now.spent, then.spent) / halvings(now.made, then.made)).max(1.0);
        let needed = (now.spent * (libm::pow(1.0 + to_come / now.made, power) - 1.0)) as u64;
        if budget.may_overdraw(spent, needed) {
            budget.top_up(needed + LAST_PASSES * self.pass_cost);
        }
    }

    /// How far the states' clocks have to go, if they rise to a last value.
    fn passes_by_the_clock(&self, states: &States) -> Option<RangeInclusive<u64>> {
        let Clock { var, last, .. } = self.plan.roles.clock.as_ref()?;
        let (now, last) = (states.vars[*var].bounds, ranges::of((*last)?, &states.ranges())?);
        let gap = |from: i32, to: i32| (i64::from(to) - i64::from(from)).max(0) as u64;
        Some(gap(now.high, last.low)..=gap(now.low, last.high))
    }
}
