//! States that may leave a loop early, because it can no longer change their results.
//!
//! Once "the turn of the first change" has been set, nothing else in that state matters.

use rustc_hash::FxHashMap;

use super::state::Walk;
use crate::ir::bounds::Bounds;
use crate::ir::{self, Halt};
use crate::solve::budget::PER_HASHED;
use crate::solve::intervals::IntervalAnalysis;
use crate::solve::memory::Lease;
use crate::solve::plan::Loop;
use crate::solve::table::{Buffer, States};

/// Fewer states than this are not looked at.
const FEWEST: u64 = 1000;
/// Looking takes up about one step in this many, or fewer for as long as it finds nothing.
const SHARE: u64 = 4;

#[derive(Default)]
pub struct EarlyExit {
    /// Whether a pass leaves the loop's results alone when they have these values.
    verdicts: FxHashMap<Vec<i32>, (bool, Lease)>,
    /// The steps that will have been spent when it is time to look again.
    next_look: u64,
    misses: u32,
}

impl Walk<'_, '_> {
    pub(super) fn exit_early(
        &mut self,
        plan: &Loop,
        mut states: States,
        early_exit: &mut EarlyExit,
        left: &mut Buffer,
    ) -> Result<States, Halt> {
        let (began, count) = (self.budget.spent(), states.len());
        if !self.tuning.early_exit
            || began < early_exit.next_look
            || (count as u64) < self.tuning.threshold(FEWEST)
        {
            return Ok(states);
        }
        if let Some(is_final) = self.find_final(plan, &states, early_exit)? {
            let leaving;
            [states, leaving] = states.partition(&is_final, self.budget)?;
            self.has_skipped = true;
            left.add(self.forget(leaving, &plan.uses.dying, false)?, self.budget)?;
        }
        early_exit.misses = if states.len() < count { 0 } else { (early_exit.misses + 1).min(4) };
        let pause =
            if self.tuning.eager { 0 } else { ((self.budget.spent() - began) * SHARE) << early_exit.misses };
        early_exit.next_look = self.budget.spent() + pause;
        Ok(states)
    }

    /// For each state, whether no pass to come can change its results; none if no state is so.
    fn find_final(
        &mut self,
        plan: &Loop,
        states: &States,
        early_exit: &mut EarlyExit,
    ) -> Result<Option<Vec<i32>>, Halt> {
        let keys = &plan.uses.outputs;
        let groups = states.group(keys, self.budget)?;
        if groups.len() * 4 > states.len() && !self.tuning.eager {
            return Ok(None);
        }
        let (body, ahead) = (plan.stmt.blocks()[0], self.ranges_ahead(plan, states)?);
        let mut verdicts = Vec::with_capacity(groups.len());
        self.budget.spend(2 * PER_HASHED * groups.len() as u64)?;
        for &state in &groups.firsts {
            let values: Vec<i32> = keys.iter().map(|&var| states.vars[var].at(state as usize)).collect();
            if !early_exit.verdicts.contains_key(&values) {
                let mut start = ahead.clone();
                keys.iter().zip(&values).for_each(|(&var, &value)| start[var] = Bounds::exactly(value));
                let [[staying, _], [leaving, _]] =
                    IntervalAnalysis::default().run(body, start.clone(), self.budget)?;
                let is_same = |end: &Vec<Bounds>| keys.iter().all(|&var| end[var] == start[var]);
                // A state that is about to leave anyway is let be, so that no search for errors is owed for it.
                let is_final = staying.is_some() && staying.iter().chain(&leaving).all(is_same);
                early_exit.verdicts.insert(values.clone(), (is_final, Lease::on(&values)));
            }
            verdicts.push(i32::from(early_exit.verdicts[&values].0));
        }
        Ok(verdicts.contains(&1).then(|| groups.of.iter().map(|&group| verdicts[group as usize]).collect()))
    }

    /// Ranges that hold at the start of every pass to come.
    fn ranges_ahead(&mut self, plan: &Loop, states: &States) -> Result<Vec<Bounds>, Halt> {
        let mut ranges = states.ranges();
        ir::assigned(plan.stmt.blocks()[0], &mut |var| ranges[var] = Bounds::ANY);
        if let Some(counter) = &plan.roles.counter
            && let Some(last) = counter.last.and_then(|last| crate::solve::intervals::of(last, &ranges))
        {
            let now = states.vars[counter.var].bounds;
            ranges[counter.var] = Bounds { low: now.low, high: now.high.max(last.high.saturating_add(1)) };
        }
        self.budget.spend(ranges.len() as u64).map(|()| ranges)
    }
}
