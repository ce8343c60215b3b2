//! A run of passes that are all alike, taken in one go.
//!
//! A loop's clock matters only through what is asked of it. For as long as those answers stay the
//! same, one pass stands for all. If it only adds to a total, it is raised to a power. Otherwise
//! it is made into a graph, and the weights are stepped along its edges.

use super::explore::Explorer;
use super::state::{Apart, Walk, unless_overflow};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Op};
use crate::solve::draws::sums;
use crate::solve::plan::Loop;
use crate::solve::ranges;
use crate::solve::roles::Clock;
use crate::solve::table::{Column, Pile, States};
use crate::solve::weight::{UNREACHED, is_reached};

/// The shortest runs that are worth a power, and a graph.
const SHORTEST_POWER: u64 = 8;
const SHORTEST_STEPPING: u64 = 96;
/// A graph may cost as much as this many passes before it must begin to pay.
const OUTLAY: u64 = 12;

impl Walk<'_, '_> {
    /// Makes up to `most` passes, if it can do so for less than `pass_cost` each, and says how many.
    pub(super) fn leap(
        &mut self,
        plan: &Loop,
        states: &mut States,
        most: u64,
        pass_cost: u64,
        left: &mut Pile,
    ) -> Result<u64, Halt> {
        let Some(clock) = plan.roles.clock.as_ref().filter(|_| self.tuning.leaps) else { return Ok(0) };
        let Some(now) = states.vars[clock.var].bounds.single() else { return Ok(0) };
        let shortest = self.tuning.threshold(SHORTEST_POWER);
        let run = self.run_length(clock, now, states, shortest, most)?;
        let made = if run < shortest {
            0
        } else if let Some(after) = self.by_power(plan, clock, states, run)? {
            *states = after;
            run
        } else if run >= self.tuning.threshold(SHORTEST_STEPPING) {
            self.by_stepping(plan, clock, states, run, pass_cost, left)?
        } else {
            0
        };
        if !states.is_empty() {
            states.vars[clock.var] =
                Column::same((i64::from(now) + made as i64 * i64::from(clock.step)) as i32);
        }
        Ok(made)
    }

    /// For how many passes, from `shortest` to `most`, the clock's phases stay as they are; else 0.
    fn run_length(
        &mut self,
        clock: &Clock,
        now: i32,
        states: &States,
        shortest: u64,
        most: u64,
    ) -> Result<u64, Halt> {
        let Some(phases) = clock.phases.as_ref().filter(|_| shortest <= most) else { return Ok(0) };
        let mut ranges = states.ranges();
        let mut is_steady = |passes: u64| {
            let Ok(then) = i32::try_from(i64::from(now) + passes as i64 * i64::from(clock.step)) else {
                return false;
            };
            ranges[clock.var] = Bounds::exactly(now).join(Bounds::exactly(then));
            phases.iter().all(|phase| ranges::of(phase, &ranges).and_then(Bounds::single).is_some())
        };
        if !is_steady(shortest) {
            return Ok(0);
        }
        self.budget.spend(500 * phases.len() as u64)?;
        let (mut steady, mut beyond) = (shortest, most + 1);
        while beyond - steady > 1 {
            let middle = steady.midpoint(beyond);
            *(if is_steady(middle) { &mut steady } else { &mut beyond }) = middle;
        }
        Ok(steady)
    }

    /// The states after a run in which each pass only adds an independent amount to one total.
    fn by_power(
        &mut self,
        plan: &Loop,
        clock: &Clock,
        states: &States,
        run: u64,
    ) -> Result<Option<States>, Halt> {
        let &[total] = &plan.roles.totals[..] else { return Ok(None) };
        if plan.roles.carried.iter().any(|&var| var != total && var != clock.var)
            || plan.uses.inputs.iter().any(|&var| var != total && states.vars[var].varies())
        {
            return Ok(None);
        }
        let (mut start, mut left) = (states.common(), Pile::default());
        start.vars[total] = Column::same(0);
        let one = unless_overflow(self.apart(|walk| walk.pass(plan, start, &mut left)), true)?;
        let Some(Apart { result: ends, mut cut, reach }) =
            one.filter(|one| left.is_empty() && !one.result.is_empty())
        else {
            return Ok(None);
        };
        if !self.may_reach(states.vars[total].reach() + ends.vars[total].reach() * run as i64 + reach) {
            return Ok(None);
        }
        let amount = sums::repeated(&ends.chances(total, self.budget)?, run, plan.site, self.budget)?;
        [total, clock.var].into_iter().for_each(|var| cut.shift(var, Bounds::ANY));
        self.cut.absorb(cut, states.mass() * run as f64);
        self.add_to(total, Op::Add, amount, states)
    }

    /// Steps through a run on a graph that grows as the weights spread. Stops early if it does not pay.
    fn by_stepping(
        &mut self,
        plan: &Loop,
        clock: &Clock,
        states: &mut States,
        run: u64,
        pass_cost: u64,
        left: &mut Pile,
    ) -> Result<u64, Halt> {
        let (began, entered) = (self.budget.spent(), states.mass());
        let mut explorer = Explorer::new(plan, states, None);
        let mut weights = Vec::new();
        for (node, &weight) in
            explorer.number(states, Some(0), self.budget)?.into_iter().zip(states.weights.iter())
        {
            weights.resize(explorer.graph.len(), UNREACHED);
            weights[node as usize] += weight;
        }
        let is_timed = plan.uses.outputs.contains(&clock.var);
        let (mut made, mut next, mut exits) = (0, Vec::new(), Vec::new());
        while made < run
            && (self.tuning.eager
                || self.budget.spent() - began <= (OUTLAY + made / 2).saturating_mul(pass_cost))
        {
            if !explorer.graph.is_closed() && !self.explore(&mut explorer)? {
                break;
            }
            self.budget.spend(explorer.graph.step(&weights, &mut next) + explorer.exits.len() as u64)?;
            std::mem::swap(&mut weights, &mut next);
            let ticks = if is_timed { made as i64 * i64::from(clock.step) } else { 0 };
            for &node in &explorer.exits {
                let weight = std::mem::replace(&mut weights[node as usize], UNREACHED);
                exits.extend(is_reached(weight).then_some((node, ticks as i32, weight)));
            }
            made += 1;
            if !weights.iter().any(|&weight| is_reached(weight)) {
                break;
            } else if exits.len() > 1 << 16 {
                left.add(
                    explorer.states(
                        &std::mem::take(&mut exits),
                        is_timed.then_some(clock.var),
                        self.budget,
                    )?,
                    self.budget,
                )?;
            }
        }
        left.add(explorer.states(&exits, is_timed.then_some(clock.var), self.budget)?, self.budget)?;
        let staying: Vec<_> =
            (0..).zip(weights).filter(|node| is_reached(node.1)).map(|(node, p)| (node, 0, p)).collect();
        *states = explorer.states(&staying, None, self.budget)?;
        explorer.leak.shift(clock.var, Bounds::ANY);
        self.cut.absorb(explorer.leak, entered * made as f64);
        self.reach = self.reach.max(explorer.reach);
        Ok(made)
    }
}
