//! Branches, when lanes go different ways.
//!
//! A cheap or common arm is *masked*: it runs over all lanes, and its results are kept in those
//! that took it. A costly or rare one is *gathered*: its lanes are packed together, run alone and
//! put back. The choice depends on the rule and on how many lanes take the arm, never on timing.

use rustc_hash::FxHashMap;

use super::arithmetic;
use super::bounds::Bounds;
use super::column::Column;
use super::machine::Machine;
use super::movement::Mask;
use crate::ir::flow::{Action, Block};
use crate::ir::{Expr, Halt, Op};

// Rough costs for one lane, in units of a 16-bit addition.
const DIE: u64 = 8;
const DIVISION: u64 = 6;
const BRANCH: u64 = 4;
const SCAN: u64 = 3;
const LIST: u64 = 15;
const MOVE: u64 = 12;

/// The cost of each arm, by the address of its steps. An arm with a loop in it has none.
#[derive(Default)]
pub struct Costs(FxHashMap<usize, u64>);

impl Costs {
    pub fn of(body: &Block) -> Self {
        let mut costs = Self::default();
        costs.weigh(body);
        costs
    }

    fn weigh(&mut self, block: &Block) -> Option<u64> {
        let mut total = Some(0);
        for step in &block.steps {
            let inner = match &step.action {
                Action::If(_, arms) => {
                    let both = self.weigh(&arms[0]).zip(self.weigh(&arms[1]));
                    both.map(|(then, otherwise)| BRANCH + (then + otherwise) * 2 / 3)
                }
                Action::Loop { body, .. } => self.weigh(body).and(None),
                _ => Some(0),
            };
            total =
                total.zip(inner).map(|(total, inner)| total + inner + step.stmt.expr().map_or(0, expr_cost));
        }
        self.0.extend(total.map(|total| (block.steps.as_ptr() as usize, total)));
        total
    }

    fn get(&self, arm: &Block) -> Option<u64> {
        self.0.get(&(arm.steps.as_ptr() as usize)).copied()
    }
}

fn expr_cost(expr: &Expr) -> u64 {
    let mut cost = 0;
    expr.walk(&mut |part| {
        cost += match part {
            Expr::Binary { op: Op::Div | Op::Rem, .. } => DIVISION,
            Expr::Binary { .. } => 1,
            Expr::Dice { count, .. } if let Expr::Const(count) = **count => DIE * count.clamp(0, 1000) as u64,
            Expr::Dice { .. } => 5 * DIE,
            Expr::Const(_) | Expr::Var(_) => 0,
        }
    });
    cost
}

impl Machine<'_> {
    pub(super) fn branch(&mut self, condition: &Expr, [then, otherwise]: &[Block; 2]) -> Result<(), Halt> {
        let mut holds = self.truth(condition)?;
        if let Some(holds) = holds.bounds.single() {
            return self.run(if holds != 0 { then } else { otherwise });
        }
        let frame = self.frame;
        let (here, count) = match &self.active {
            Some(active) => {
                holds = arithmetic::unchecked(Op::Min, holds, active.column(), Bounds::TRUTH, frame);
                (active.column(), active.count)
            }
            None => (Column::same(1), frame.lanes),
        };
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
            for &var in &uses.inputs {
                self.registers[var] = self.registers[var].as_ref().map(|column| places.gather(column));
            }
            self.frame.lanes = places.len;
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
        let Some(cost) = self.costs.get(arm) else { return true };
        let tuning = self.frame.tuning;
        if !(tuning.masked_arms && tuning.gathered_arms) {
            return !tuning.masked_arms;
        }
        let varies = |&&var: &&usize| {
            self.registers[var].as_ref().is_some_and(|column| column.bounds.single().is_none())
        };
        let (inputs, outputs) =
            (arm.uses.inputs.iter().filter(varies).count() as u64, arm.uses.outputs.len() as u64);
        let (lanes, taking) = (self.frame.lanes as u64, taking as u64);
        lanes * SCAN + taking * (LIST + MOVE * (inputs + outputs) + cost) < lanes * (cost + 2 * outputs)
    }
}
