//! Loops, when lanes leave at different passes.
//!
//! A lane that leaves hands in its results and is masked off. Once the idle lanes have wasted as
//! much work as moving would take, those still inside are gathered into a smaller frame. All of
//! them are always on the same pass, so counters, timers and whatever follows from them stay
//! single values, and branches on them are plain jumps.

use super::arithmetic;
use super::bounds::Bounds;
use super::column::{Column, Frame};
use super::costs;
use super::machine::Machine;
use super::movement::{Mask, Places};
use crate::ir::flow::{Action, Block, Uses};
use crate::ir::{FaultKind, Halt, NESTED_PASSES, Op, SiteId};

/// For each of a loop's outputs, its value in the lanes that have left.
type Results = Vec<Option<Column>>;

/// A frame that a loop has shrunk out of.
struct Shed {
    frame: Frame,
    /// Its lanes that went on.
    stayers: Places,
    results: Results,
}

impl Machine<'_> {
    pub(super) fn repeat(&mut self, body: &Block, uses: &Uses, site: SiteId) -> Result<(), Halt> {
        let (base, outer, cost) = (self.saved.len(), self.active.clone(), self.costs.get(body));
        let only_read = || uses.inputs.iter().filter(|var| uses.outputs.binary_search(var).is_err());
        self.saved.extend(only_read().map(|&var| self.registers[var].clone()));
        let (mut results, mut sheds, mut wasted) = (vec![None; uses.outputs.len()], Vec::new(), 0);
        'passes: for pass in 1.. {
            self.passes += 1;
            self.poll(self.passes)?;
            // A `while` begins one more pass than it makes, to find that it is over.
            if pass > self.most_passes + 1 || self.passes > NESTED_PASSES * self.most_passes {
                return Err(FaultKind::TooManyPasses.at(site));
            }
            if let Some(active) = &self.active {
                wasted += (self.frame.lanes - active.count) as u64 * cost;
                let moving = costs::of_gathering(
                    self.frame.lanes,
                    active.count,
                    self.varying(&uses.touched) + results.len(),
                );
                if self.gathers(wasted > moving) {
                    sheds.push(self.shrink(uses, &mut results));
                    wasted = 0;
                }
            }
            for step in &body.steps {
                let Action::Leave(condition) = step.action else {
                    self.step(step)?;
                    continue;
                };
                let leaves = self.truth(condition)?;
                self.release(&step.uses.dying);
                if leaves.bounds.single() != Some(0) && self.leave(leaves, uses, &mut results) {
                    break 'passes;
                }
            }
        }
        while let Some(Shed { frame, stayers, results: earlier }) = sheds.pop() {
            for (result, earlier) in results.iter_mut().zip(earlier) {
                *result = result.take().map(|values| stayers.scatter(values, earlier, frame));
            }
            self.frame = frame;
        }
        self.active = outer;
        let restored = only_read().zip(self.saved.drain(base..));
        uses.outputs
            .iter()
            .zip(results)
            .chain(restored)
            .for_each(|(&var, column)| self.registers[var] = column);
        Ok(())
    }

    /// Masks off the lanes that leave, and says whether that was all of them.
    fn leave(&mut self, leaves: Column, uses: &Uses, results: &mut Results) -> bool {
        let (frame, (here, count)) = (self.frame, self.here());
        let staying = (leaves.bounds.single().is_none())
            .then(|| Mask::new(arithmetic::unchecked(Op::Gt, here, leaves, Bounds::TRUTH, frame), frame))
            .filter(|staying| staying.count > 0);
        if staying.as_ref().is_some_and(|staying| staying.count == count) {
            return false;
        }
        // The lanes that stay hand in their results too, only to overwrite them later.
        for (&var, result) in uses.outputs.iter().zip(results) {
            *result = Some(match (result.take(), &self.active) {
                (Some(earlier), Some(active)) => active.select(self.read(var), earlier, frame),
                _ => self.read(var),
            });
        }
        self.active = staying;
        self.active.is_none()
    }

    /// Goes on with the active lanes alone.
    fn shrink(&mut self, uses: &Uses, results: &mut Results) -> Shed {
        let frame = self.frame;
        let stayers = self.active.take().expect("some lanes are idle").list(frame);
        self.gather(&uses.touched, &stayers);
        Shed { frame, stayers, results: results.iter_mut().map(Option::take).collect() }
    }
}
