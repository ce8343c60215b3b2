//! Branches that only add constants, as counts of items and of hits do. They need no mask.

use super::bounds::Bounds;
use super::buffer::padded;
use super::column::{Column, Lanes};
use super::dispatch::kernel;
use super::machine::Machine;
use crate::ir::flow::{Block, Step};
use crate::ir::{Expr, Halt, Op, SiteId, Update, Var};

/// A step that adds a constant to a variable, or takes one off.
#[derive(Clone, Copy)]
struct Bump {
    var: Var,
    op: Op,
    amount: i32,
    site: SiteId,
}

impl Bump {
    fn of(step: &Step) -> Option<Self> {
        match step.stmt.as_update()? {
            Update { var, op: op @ (Op::Add | Op::Sub), amount: &Expr::Const(amount), site } => {
                Some(Self { var, op, amount, site })
            }
            _ => None,
        }
    }
}

/// The values from `first` to `first + reach`, going round from the highest to the lowest.
#[derive(Clone, Copy)]
struct Window {
    first: i16,
    reach: u16,
}

impl Window {
    /// The values for which `value op other` holds. There must be some.
    fn passing(op: Op, other: i16) -> Option<Self> {
        let (below, above) = (other.wrapping_sub(1), other.wrapping_add(1));
        let (first, last) = match op {
            Op::Lt => (i16::MIN, below),
            Op::Le => (i16::MIN, other),
            Op::Gt => (above, i16::MAX),
            Op::Ge => (other, i16::MAX),
            Op::Eq => (other, other),
            Op::Ne => (above, below),
            _ => return None,
        };
        Some(Self { first, reach: last.wrapping_sub(first) as u16 })
    }

    #[inline(always)]
    fn has(self, value: i16) -> bool {
        value.wrapping_sub(self.first) as u16 <= self.reach
    }
}

pub fn only_bumps(arm: &Block) -> bool {
    arm.steps.iter().all(|step| Bump::of(step).is_some())
}

impl Machine<'_> {
    /// Adds each of the arm's constants times the condition.
    pub(super) fn bump_where(&mut self, condition: &Expr, arm: &Block) -> Result<(), Halt> {
        if let [step] = &arm.steps[..]
            && Bump::of(step).and_then(|bump| self.bump_in_one_pass(condition, bump)).is_some()
        {
            return Ok(());
        }
        let holds = self.truth(condition)?;
        if holds.bounds.single() == Some(0) {
            return Ok(());
        }
        for Bump { var, op, amount, site } in arm.steps.iter().filter_map(Bump::of) {
            let amount = self.binary(Op::Mul, holds.clone(), Column::same(amount), site)?;
            self.update(var, op, amount, site)?;
        }
        Ok(())
    }

    /// Compares a variable with a constant and adds, with no column for the condition. Does nothing,
    /// and gives `None`, unless everything fits in 16 bits.
    fn bump_in_one_pass(&mut self, condition: &Expr, bump: Bump) -> Option<()> {
        let Expr::Binary { op, left, right, .. } = condition else { return None };
        let (&Expr::Var(tested), &Expr::Const(other)) = (&**left, &**right) else { return None };
        let (frame, tested, counter) = (self.frame, self.read(tested), self.registers[bump.var].as_ref()?);
        let amounts = Bounds::exactly(bump.amount).join(Bounds::exactly(0));
        let bounds = Bounds::of(bump.op, counter.bounds, amounts)?;
        let is_undecided = Bounds::of(*op, tested.bounds, Bounds::exactly(other)) == Some(Bounds::TRUTH);
        let (Lanes::Narrow(values), Lanes::Narrow(_)) = (&tested.lanes, &counter.lanes) else { return None };
        if !is_undecided || !frame.is_narrow(bounds.join(tested.bounds).join(amounts)) {
            return None;
        }
        let window = Window::passing(*op, other as i16)?;
        let amount =
            if bump.op == Op::Add { bump.amount as i16 } else { (bump.amount as i16).wrapping_neg() };
        let mut counts = self.registers[bump.var].take()?.buffer::<i16>(frame);
        let out = &mut counts.own(frame.lanes)[..padded(frame.lanes)];
        kernel!(frame.tuning, add_within(out, &values[..], window, amount));
        self.registers[bump.var] = Some(Column::new(bounds, counts));
        Some(())
    }
}

#[inline(always)]
fn add_within(counts: &mut [i16], values: &[i16], window: Window, amount: i16) {
    for (count, &value) in counts.iter_mut().zip(values) {
        *count = count.wrapping_add(amount & -i16::from(window.has(value)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_holds_just_the_values_that_pass() {
        for op in [Op::Lt, Op::Le, Op::Gt, Op::Ge, Op::Eq, Op::Ne] {
            for other in [i16::MIN, i16::MIN + 1, -1, 0, 7, i16::MAX - 1, i16::MAX] {
                let passes = |value: i16| op.apply(value.into(), other.into()).unwrap() == 1;
                if (i16::MIN..=i16::MAX).any(passes) {
                    let window = Window::passing(op, other).unwrap();
                    assert!(
                        (i16::MIN..=i16::MAX).all(|value| window.has(value) == passes(value)),
                        "{op:?} {other}"
                    );
                }
            }
        }
    }
}
