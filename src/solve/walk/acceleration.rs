//! Loop acceleration: a run of passes that are all alike is taken in one go.
//!
//! A loop's counter matters only through what is asked of it. For as long as those answers stay the
//! same, one pass stands for all. If it only adds to a total, it is raised to a power. Otherwise
//! it is made into a graph, and the weights are stepped along its edges.

use super::explore::Explorer;
use super::state::{Isolated, Walk, unless_overflow};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Op};
use crate::solve::draws::sums;
use crate::solve::intervals;
use crate::solve::plan::Loop;
use crate::solve::roles::Counter;
use crate::solve::table::{Buffer, Column, States};
use crate::solve::weight::{UNREACHED, is_reached};

/// The shortest runs that are worth a power, and a graph.
const SHORTEST_POWER: u64 = 8;
const SHORTEST_STEPPING: u64 = 96;
/// A graph may cost as much as this many passes before it must begin to pay.
const SETUP_PASSES: u64 = 12;

impl Walk<'_, '_> {
    /// Makes up to `most` passes, if it can do so for less than `pass_cost` each, and says how many.
    pub(super) fn accelerate(
        &mut self,
        plan: &Loop,
        states: &mut States,
        most: u64,
        pass_cost: u64,
        left: &mut Buffer,
    ) -> Result<u64, Halt> {
        let Some(counter) = plan.roles.counter.as_ref().filter(|_| self.tuning.acceleration) else {
            return Ok(0);
        };
        let Some(now) = states.vars[counter.var].bounds.single() else { return Ok(0) };
        let shortest = self.tuning.threshold(SHORTEST_POWER);
        let run = self.run_length(counter, now, states, shortest, most)?;
        let made = if run < shortest {
            0
        } else if let Some(after) = self.by_power(plan, counter, states, run)? {
            *states = after;
            run
        } else if run >= self.tuning.threshold(SHORTEST_STEPPING) {
            self.by_stepping(plan, counter, states, run, pass_cost, left)?
        } else {
            0
        };
        if !states.is_empty() {
            states.vars[counter.var] =
                Column::same((i64::from(now) + made as i64 * i64::from(counter.step)) as i32);
        }
        Ok(made)
    }

    /// For how many passes, from `shortest` to `most`, the counter's guards stay as they are; else 0.
    fn run_length(
        &mut self,
        counter: &Counter,
        now: i32,
        states: &States,
        shortest: u64,
        most: u64,
    ) -> Result<u64, Halt> {
        let Some(guards) = counter.guards.as_ref().filter(|_| shortest <= most) else { return Ok(0) };
        let mut ranges = states.ranges();
        let mut is_steady = |passes: u64| {
            let Ok(then) = i32::try_from(i64::from(now) + passes as i64 * i64::from(counter.step)) else {
                return false;
            };
            ranges[counter.var] = Bounds::exactly(now).join(Bounds::exactly(then));
            guards.iter().all(|guard| intervals::of(guard, &ranges).and_then(Bounds::single).is_some())
        };
        if !is_steady(shortest) {
            return Ok(0);
        }
        self.budget.spend(500 * guards.len() as u64)?;
        let (mut steady, mut beyond) = (shortest, most + 1);
        while beyond - steady > 1 {
            let middle = steady.midpoint(beyond);
            (steady, beyond) = if is_steady(middle) { (middle, beyond) } else { (steady, middle) };
        }
        Ok(steady)
    }

    /// The states after a run in which each pass only adds an independent amount to one total.
    fn by_power(
        &mut self,
        plan: &Loop,
        counter: &Counter,
        states: &States,
        run: u64,
    ) -> Result<Option<States>, Halt> {
        let &[total] = &plan.roles.totals[..] else { return Ok(None) };
        if plan.roles.carried.iter().any(|&var| var != total && var != counter.var)
            || plan.uses.inputs.iter().any(|&var| var != total && states.vars[var].varies())
        {
            return Ok(None);
        }
        let (mut start, mut left) = (states.common(), Buffer::default());
        start.vars[total] = Column::same(0);
        let one = unless_overflow(self.isolated(|walk| walk.pass(plan, start, &mut left)), true)?;
        let Some(Isolated { result: ends, mut cut, reach }) =
            one.filter(|one| left.is_empty() && !one.result.is_empty())
        else {
            return Ok(None);
        };
        if !self.may_reach(states.vars[total].reach() + ends.vars[total].reach() * run as i64 + reach) {
            return Ok(None);
        }
        let amount = sums::repeated(&ends.chances(total, self.budget)?, run, plan.site, self.budget)?;
        [total, counter.var].into_iter().for_each(|var| cut.shift(var, Bounds::ANY));
        self.cut.absorb(cut, states.mass() * run as f64);
        self.add_to(total, Op::Add, amount, states)
    }

    /// Steps through a run on a graph that grows as the weights spread. Stops early if it does not pay.
    fn by_stepping(
        &mut self,
        plan: &Loop,
        counter: &Counter,
        states: &mut States,
        run: u64,
        pass_cost: u64,
        left: &mut Buffer,
    ) -> Result<u64, Halt> {
        let (began, entered) = (self.budget.spent(), states.mass());
        let mut explorer = Explorer::new(plan, states, None);
        let starts = explorer.number(states, Some(0), self.budget)?;
        let mut weights = vec![UNREACHED; explorer.graph.len()];
        starts.iter().zip(states.weights.iter()).for_each(|(&node, weight)| weights[node as usize] += weight);
        // The counter, if it is read after the loop.
        let timed = Some(counter.var).filter(|var| plan.uses.outputs.contains(var));
        let (mut made, mut next, mut exits) = (0, Vec::new(), Vec::new());
        while made < run
            && (self.tuning.eager
                || self.budget.spent() - began <= (SETUP_PASSES + made / 2).saturating_mul(pass_cost))
        {
            if !explorer.graph.is_closed() && !self.explore(&mut explorer)? {
                break;
            }
            self.budget.spend(explorer.graph.step(&weights, &mut next) + explorer.exits.len() as u64)?;
            std::mem::swap(&mut weights, &mut next);
            let ticks = if timed.is_some() { made as i64 * i64::from(counter.step) } else { 0 };
            for &node in &explorer.exits {
                let weight = std::mem::replace(&mut weights[node as usize], UNREACHED);
                exits.extend(is_reached(weight).then_some((node, ticks as i32, weight)));
            }
            made += 1;
            if !weights.iter().any(|&weight| is_reached(weight)) {
                break;
            } else if exits.len() > 1 << 16 {
                left.add(explorer.states(&std::mem::take(&mut exits), timed, self.budget)?, self.budget)?;
            }
        }
        left.add(explorer.states(&exits, timed, self.budget)?, self.budget)?;
        let staying: Vec<_> =
            (0..).zip(weights).filter(|node| is_reached(node.1)).map(|(node, p)| (node, 0, p)).collect();
        *states = explorer.states(&staying, None, self.budget)?;
        explorer.inner_cut.shift(counter.var, Bounds::ANY);
        self.cut.absorb(explorer.inner_cut, entered * made as f64);
        self.reach = self.reach.max(explorer.reach);
        Ok(made)
    }
}
