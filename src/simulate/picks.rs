//! A loop that picks one of many items at each pass. Its picks are saved up, and added to the
//! items' counters several at a time, so that each counter is fetched and stored less often.

use fearless_simd::prelude::*;

use super::buffer::Buffer;
use super::column::Column;
use super::counters::{Bump, Counters, as_test};
use super::frame::{Width, kernel};
use super::machine::Machine;
use crate::ir::bounds::Bounds;
use crate::ir::flow::{Action, Step};
use crate::ir::{Halt, Op, Var};

const AT_ONCE: usize = 8;
/// Fewer picks than this are added one by one.
const FEWEST: usize = 3;
/// Stands in for the picks that were not made.
const NO_ITEM: i8 = i8::MIN;

/// The picks that one branch of a loop has made, and that its counters do not show yet.
pub struct Picks<'s> {
    step: &'s Step<'s>,
    /// Those of the tested variable, which the bumps' windows depend on.
    bounds: Bounds,
    /// In order of their counters.
    bumps: Vec<Bump>,
    picked: Vec<Column>,
}

impl Machine<'_> {
    /// Runs a step of a loop, but only notes a pick. The picks must be added before the lanes change.
    #[inline]
    pub(super) fn step_or_pick<'s>(
        &mut self,
        step: &'s Step,
        picks: &mut Option<Picks<'s>>,
    ) -> Result<(), Halt> {
        let Action::If(condition, arms) = &step.action else {
            return self.add_picks_to(&step.uses.touched, picks).and_then(|()| self.step(step));
        };
        if let Some(earlier) = picks.as_mut().filter(|earlier| std::ptr::eq(earlier.step, step))
            && let Some(tested) = as_test(condition).and_then(|test| self.registers.get(test.0))
            && tested.bounds == earlier.bounds
            && earlier.picked.len() < AT_ONCE
        {
            earlier.picked.push(self.parked(tested.clone()));
        } else {
            self.add_picks_to(&step.uses.touched, picks)?;
            let Some(Counters { tested, mut bumps }) = self.counters(condition, arms) else {
                return self.step(step);
            };
            self.add_picks(picks)?;
            bumps.sort_by_key(|bump| bump.var);
            *picks = Some(Picks { step, bounds: tested.bounds, bumps, picked: vec![self.parked(tested)] });
        }
        self.steps += 1;
        self.add_picks_to(&step.uses.dying, picks)?;
        self.release(&step.uses.dying);
        Ok(())
    }

    /// Adds the picks, if one of these variables counts them.
    #[inline]
    pub(super) fn add_picks_to(&mut self, vars: &[Var], picks: &mut Option<Picks>) -> Result<(), Halt> {
        let counts = |picks: &Picks, var| picks.bumps.binary_search_by_key(var, |bump| bump.var).is_ok();
        match picks {
            Some(saved) if vars.iter().any(|var| counts(saved, var)) => self.add_picks(picks),
            _ => Ok(()),
        }
    }

    pub(super) fn add_picks(&mut self, picks: &mut Option<Picks>) -> Result<(), Halt> {
        let Some(Picks { bumps, picked, .. }) = picks.take() else { return Ok(()) };
        match self.bounds_in_bytes(&bumps, &picked) {
            Some(bounds) => self.add_together(&bumps, bounds, picked),
            None => picked.iter().try_for_each(|pick| self.bump_parked(pick, bumps.clone()))?,
        }
        Ok(())
    }

    /// What the counters will come to, if each goes with one value of a pick and all fits in bytes.
    fn bounds_in_bytes(&self, bumps: &[Bump], picked: &[Column]) -> Option<Vec<Bounds>> {
        let fits = |bounds: &Bounds| self.frame.width(*bounds) == Width::Byte;
        let are_apart = bumps.is_sorted_by(|a, b| a.var < b.var);
        let after = |bump: &Bump| {
            bump.window.single().filter(|&value| value > NO_ITEM.into() && bump.op == Op::Add)?;
            let added =
                Bounds::of(Op::Mul, bump.amount.bounds, Bounds { low: 0, high: picked.len() as i32 })?;
            Bounds::of(Op::Add, self.registers.get(bump.var)?.bounds, added).filter(fits)
        };
        let is_worth_it = picked.len() >= FEWEST && are_apart && picked.iter().all(|pick| fits(&pick.bounds));
        is_worth_it.then(|| bumps.iter().map(after).collect())?
    }

    fn add_together(&mut self, bumps: &[Bump], bounds: Vec<Bounds>, picked: Vec<Column>) {
        let frame = self.frame;
        let picked: Vec<Buffer<i8>> = picked.into_iter().map(|pick| pick.buffer(frame)).collect();
        let mut counters: Vec<Buffer<i8>> =
            bumps.iter().map(|bump| self.registers.lend(bump.var).buffer(frame)).collect();
        let items = counters.iter_mut().zip(bumps).map(|(counter, bump)| Item {
            counts: &mut counter.own(frame.lanes)[..frame.padded()],
            value: bump.window.low as i8,
            amount: bump.amount.bounds.low as i8,
        });
        let mut items: Vec<Item> = items.collect();
        kernel!(frame, simd => add(simd, &mut items, &picked, frame.padded()));
        for ((bump, bounds), counter) in bumps.iter().zip(bounds).zip(counters) {
            self.registers.put_back(bump.var, Column::new(bounds, counter));
        }
    }
}

/// A counter, the pick that adds to it, and how much that adds.
struct Item<'c> {
    counts: &'c mut [i8],
    value: i8,
    amount: i8,
}

#[inline(always)]
fn add<S: Simd>(simd: S, items: &mut [Item], picked: &[Buffer<i8>], lanes: usize) {
    let (len, zero) = (S::i8s::LEN, S::i8s::splat(simd, 0));
    for lane in (0..lanes).step_by(len) {
        let mut picks = [S::i8s::splat(simd, NO_ITEM); AT_ONCE];
        for (pick, picked) in picks.iter_mut().zip(picked) {
            *pick = S::i8s::from_slice(simd, &picked[lane..][..len]);
        }
        for Item { counts, value, amount } in &mut *items {
            let (counts, amount) = (&mut counts[lane..][..len], S::i8s::splat(simd, *amount));
            let mut sum = S::i8s::from_slice(simd, counts);
            for pick in picks {
                sum += pick.simd_eq(*value).select(amount, zero);
            }
            sum.store_slice(counts);
        }
    }
}
