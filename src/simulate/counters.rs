//! Adding to one of several counters, by the value of a variable, as counts of items do. Each
//! counter takes one pass, which both tests and adds.

use fearless_simd::prelude::*;

use super::arithmetic::{compare, with_bounds};
use super::column::{Column, by_width, working_width};
use super::machine::Machine;
use super::movement::select;
use super::pass::rewrite;
use crate::ir::bounds::Bounds;
use crate::ir::flow::{Action, Block};
use crate::ir::{Expr, Halt, Op, SiteId, Update, Var};

/// `var op= amount`, in the lanes whose tested value lies within the window.
pub struct Bump {
    pub window: Bounds,
    pub var: Var,
    pub op: Op,
    pub amount: Column,
    pub site: SiteId,
}

/// The windows lie within the bounds of the column that is tested.
pub struct Counters {
    pub tested: Column,
    pub bumps: Vec<Bump>,
}

impl Machine<'_> {
    /// Recognises a tree of tests on one variable, whose leaves only add constants to others.
    pub(super) fn counters(&self, condition: &Expr, arms: &[Block; 2]) -> Option<Counters> {
        let (var, ..) = as_test(condition).filter(|_| self.frame.tuning.counters)?;
        // Idle lanes will need a value below the bounds.
        let tested =
            self.registers.get(var).filter(|tested| tested.varies() && tested.bounds.low > i32::MIN)?;
        let mut bumps = Vec::new();
        find_bumps(var, tested.bounds, condition, arms, &mut bumps)?;
        (bumps.len() > 1 && bumps.iter().all(|bump| self.is_column(bump.var)))
            .then(|| Counters { tested: tested.clone(), bumps })
    }

    pub(super) fn bump(&mut self, Counters { tested, bumps }: Counters) -> Result<(), Halt> {
        let tested = self.parked(tested);
        for bump in bumps {
            let (var, counter) = (bump.var, self.registers.lend(bump.var));
            let counter = self.add_within(&tested, counter, bump)?;
            self.registers.put_back(var, counter);
        }
        Ok(())
    }

    /// The column in its narrowest lanes, with a value below its bounds in the idle ones.
    pub(super) fn parked(&self, column: Column) -> Column {
        let (below, column) = (Column::same(column.bounds.low - 1), column.narrowed(self.frame));
        match &self.active {
            Some(active) => select(active, column, below, self.frame),
            None => column,
        }
    }

    fn add_within(&self, tested: &Column, counter: Column, bump: Bump) -> Result<Column, Halt> {
        let (frame, Bump { window, op, amount, site, .. }) = (self.frame, bump);
        let (counter, amount, bounds) = with_bounds(op, counter, amount, frame);
        let Some(bounds) = bounds.map(|bounds| bounds.join(counter.bounds)) else {
            let [from, to] = [(Op::Ge, window.low), (Op::Le, window.high)]
                .map(|(op, end)| compare(op, tested.clone(), Column::same(end), frame));
            return self.add_where(&from.zip(&to, frame, |from, to| from & to), op, counter, amount, site);
        };
        Ok(by_width!(working_width(bounds.join(amount.bounds), [&counter, tested], frame), T => {
            let (tested, amount) = (tested.clone().operand::<T>(frame), amount.operand::<T>(frame));
            let (tested, amount, low, high) = (tested.view(), amount.view(), window.low as T, window.high as T);
            let counter = counter.operand::<T>(frame);
            Column::new(bounds, match op {
                Op::Add => rewrite!(counter, frame, |count, at| count + if_within(tested.at(at), low, high, amount.at(at))),
                _ => rewrite!(counter, frame, |count, at| count - if_within(tested.at(at), low, high, amount.at(at))),
            })
        }))
    }
}

/// `amount` where the value lies from `low` to `high`, and 0 elsewhere.
#[inline(always)]
fn if_within<S: Simd, V: SimdInt<S>>(value: V, low: V::Element, high: V::Element, amount: V) -> V {
    (value.simd_lt(low) | value.simd_gt(high)).select(V::splat(value.token(), false.into()), amount)
}

fn as_test(condition: &Expr) -> Option<(Var, Op, i32)> {
    let Expr::Binary { op, left, right, .. } = condition else { return None };
    let (&Expr::Var(var), &Expr::Const(other)) = (&**left, &**right) else { return None };
    Some((var, *op, other))
}

/// Lists the bumps of a branch that is reached when the tested variable lies within `window`.
fn find_bumps(
    tested: Var,
    window: Bounds,
    condition: &Expr,
    arms: &[Block; 2],
    bumps: &mut Vec<Bump>,
) -> Option<()> {
    let (_, op, other) = as_test(condition).filter(|test| test.0 == tested)?;
    let (below, above) = (other.checked_sub(1)?, other.checked_add(1)?);
    let ranges = match op {
        Op::Lt => [(i32::MIN, below), (other, i32::MAX)],
        Op::Le => [(i32::MIN, other), (above, i32::MAX)],
        Op::Gt => [(above, i32::MAX), (i32::MIN, other)],
        Op::Ge => [(other, i32::MAX), (i32::MIN, below)],
        _ => return None,
    };
    for (arm, (low, high)) in arms.iter().zip(ranges) {
        let window = Bounds { low: low.max(window.low), high: high.min(window.high) };
        for step in arm.steps.iter().filter(|_| window.low <= window.high) {
            match (&step.action, step.stmt.as_update()) {
                (Action::If(condition, arms), _) => find_bumps(tested, window, condition, arms, bumps)?,
                (
                    _,
                    Some(Update { var, op: op @ (Op::Add | Op::Sub), amount: &Expr::Const(amount), site }),
                ) if var != tested => {
                    bumps.push(Bump { window, var, op, amount: Column::same(amount), site });
                }
                _ => return None,
            }
        }
    }
    Some(())
}
