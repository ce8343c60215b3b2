//! Branches, when lanes go different ways.

use super::costs;
use super::machine::Machine;
use super::mask::Mask;
use super::movement::select;
use super::scope::Split;
use crate::ir::flow::{Action, Block, Step};
use crate::ir::{Expr, Halt, Var};

impl Machine<'_> {
    pub(super) fn branch(&mut self, condition: &Expr, arms: &[Block; 2]) -> Result<(), Halt> {
        if let Some(counters) = self.counters(condition, arms) {
            return self.bump(counters);
        }
        let ([then, otherwise], condition) = (arms, self.condition(condition)?);
        match self.split(condition) {
            Split::Alike(holds) => self.run(if holds { then } else { otherwise }),
            Split::Some(taken) if otherwise.steps.is_empty() => self.arm(then, taken),
            Split::Some(taken) if let Some((var, [yes, no])) = as_choice(arms) => {
                let chosen = select(&taken, self.eval(yes)?, self.eval(no)?, self.frame);
                self.set(var, chosen);
                Ok(())
            }
            Split::Some(taken) => {
                let others = self.all_but(&taken);
                self.arm(then, taken)?;
                self.arm(otherwise, others)
            }
        }
    }

    /// Runs an arm for some lanes, and leaves all others as they were.
    fn arm(&mut self, arm: &Block, lanes: Mask) -> Result<(), Halt> {
        if arm.steps.is_empty() {
            return Ok(());
        }
        let scope = match self.is_worth_gathering(arm, lanes.count) {
            true => self.gather(lanes, &arm.uses.inputs, &arm.uses.touched),
            false => self.mask(Some(lanes)),
        };
        self.run(arm)?;
        self.close(scope, &arm.uses.outputs);
        Ok(())
    }

    fn is_worth_gathering(&self, arm: &Block, taking: usize) -> bool {
        let (lanes, outputs, cost) = (self.frame.lanes, arm.uses.outputs.len(), self.script.costs.get(arm));
        let moving = costs::of_gathering(lanes, taking, self.varying(&arm.uses.inputs) + outputs);
        self.gathers(moving < (lanes - taking) as u64 * cost)
    }
}

/// Recognises `var = condition ? yes : no`, where both values are at hand.
fn as_choice<'p>(arms: &[Block<'p>; 2]) -> Option<(Var, [&'p Expr; 2])> {
    let [then, otherwise] = arms.each_ref().map(|arm| match arm.steps[..] {
        [Step { action: Action::Set(var, value @ (Expr::Const(_) | Expr::Var(_))), .. }] => {
            Some((var, value))
        }
        _ => None,
    });
    let ((var, yes), (other, no)) = then.zip(otherwise)?;
    (var == other).then_some((var, [yes, no]))
}
