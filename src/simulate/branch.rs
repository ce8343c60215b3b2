//! Branches, when lanes go different ways.
//!
//! A cheap or common arm is *masked*: it runs over all lanes, and its results are kept in those
//! that took it. A costly or rare one is *gathered*: its lanes are packed together, run alone and
//! put back. The choice depends on the rule and on how many lanes take the arm, never on timing.

use super::bounds::Bounds;
use super::column::Column;
use super::machine::Machine;
use super::movement::{Mask, Places};
use super::{arithmetic, costs, counters};
use crate::ir::flow::Block;
use crate::ir::{Expr, Halt, Op, Var};

impl Machine<'_> {
    pub(super) fn branch(&mut self, condition: &Expr, [then, otherwise]: &[Block; 2]) -> Result<(), Halt> {
        if self.frame.tuning.counters && otherwise.steps.is_empty() && counters::only_bumps(then) {
            return self.bump_where(condition, then);
        }
        let mut holds = self.truth(condition)?;
        if let Some(holds) = holds.bounds.single() {
            return self.run(if holds != 0 { then } else { otherwise });
        }
        let (frame, (here, count)) = (self.frame, self.here());
        holds = arithmetic::unchecked(Op::Min, holds, here.clone(), Bounds::TRUTH, frame);
        let taken = Mask::new(holds, frame);
        if taken.count == 0 || taken.count == count {
            return self.run(if taken.count > 0 { then } else { otherwise });
        }
        if !then.steps.is_empty() {
            self.arm(then, &taken)?;
        }
        if !otherwise.steps.is_empty() {
            let others = arithmetic::unchecked(Op::Sub, here, taken.column(), Bounds::TRUTH, frame);
            self.arm(otherwise, &Mask::counted(others, count - taken.count, frame))?;
        }
        Ok(())
    }

    /// Runs an arm for some lanes, and leaves all others as they were.
    fn arm(&mut self, arm: &Block, lanes: &Mask) -> Result<(), Halt> {
        let (uses, frame, base) = (&arm.uses, self.frame, self.saved.len());
        let places = self.is_worth_gathering(arm, lanes.count).then(|| lanes.list(frame));
        self.saved.extend(uses.touched.iter().map(|&var| self.registers[var].clone()));
        let outer = std::mem::replace(&mut self.active, places.is_none().then(|| lanes.clone()));
        if let Some(places) = &places {
            self.gather(&uses.inputs, places);
        }
        self.run(arm)?;
        (self.frame, self.active) = (frame, outer);

        let mut outputs = uses.outputs.iter().peekable();
        for (&var, before) in uses.touched.iter().zip(self.saved.drain(base..)) {
            let after = self.registers[var].take().filter(|_| outputs.peek() == Some(&&var));
            outputs.next_if_eq(&&var);
            self.registers[var] = match (after, before, &places) {
                (None, before, _) => before,
                (Some(after), before, Some(places)) => Some(places.scatter(after, before, frame)),
                (Some(after), Some(before), None) => Some(lanes.select(after, before, frame)),
                (after, None, None) => after,
            };
        }
        Ok(())
    }

    fn is_worth_gathering(&self, arm: &Block, taking: usize) -> bool {
        let (lanes, outputs, cost) = (self.frame.lanes, arm.uses.outputs.len(), self.costs.get(arm));
        let gathered = costs::of_gathering(lanes, taking, self.varying(&arm.uses.inputs) + outputs)
            + taking as u64 * cost;
        self.gathers(gathered < lanes as u64 * (cost + 2 * outputs as u64))
    }

    /// The choice that the costs make, unless the tuning leaves only one way.
    pub(super) fn gathers(&self, is_cheaper: bool) -> bool {
        let tuning = self.frame.tuning;
        !tuning.masking || (tuning.gathering && is_cheaper)
    }

    /// 1 in the active lanes and 0 in the others, and how many are active.
    pub(super) fn here(&self) -> (Column, usize) {
        self.active
            .as_ref()
            .map_or((Column::same(1), self.frame.lanes), |active| (active.column(), active.count))
    }

    /// How many of these variables differ from lane to lane.
    pub(super) fn varying(&self, vars: &[Var]) -> usize {
        vars.iter()
            .filter(|&&var| {
                self.registers[var].as_ref().is_some_and(|column| column.bounds.single().is_none())
            })
            .count()
    }

    /// Makes these lanes the frame, with their values of these variables.
    pub(super) fn gather(&mut self, vars: &[Var], lanes: &Places) {
        for &var in vars {
            self.registers[var] = self.registers[var].as_ref().map(|column| lanes.gather(column));
        }
        self.frame.lanes = lanes.len;
    }
}
