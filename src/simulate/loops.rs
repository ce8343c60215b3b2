//! Loops, when lanes leave at different passes.
//!
//! A lane that leaves hands in its results and is masked off. Once the idle lanes have wasted as
//! much work as moving would take, those still inside are gathered into a smaller frame. All of
//! them are always on the same pass, so counters, timers and whatever follows from them stay
//! single values, and branches on them are plain jumps.

use super::costs;
use super::machine::Machine;
use super::mask::Mask;
use super::scope::{Split, merged};
use crate::ir::flow::{Action, Block, Uses};
use crate::ir::{Halt, SiteId};

impl Machine<'_> {
    pub(super) fn repeat(&mut self, body: &Block, uses: &Uses, site: SiteId) -> Result<(), Halt> {
        let (mut scopes, mut wasted, cost) =
            (vec![self.mask(self.active.clone())], 0, self.script.costs.get(body));
        'passes: for passes_made in 0.. {
            self.count_pass(passes_made, site)?;
            if let Some(active) = self.active.clone() {
                wasted += (self.frame.lanes - active.count) as u64 * cost;
                let columns = self.varying(&uses.touched) + uses.outputs.len();
                if self.gathers(wasted > costs::of_gathering(self.frame.lanes, active.count, columns)) {
                    scopes.extend([self.gather(active, &uses.touched, &uses.touched), self.mask(None)]);
                    wasted = 0;
                }
            }
            for step in &body.steps {
                let Action::Leave(condition) = step.action else {
                    self.step(step)?;
                    continue;
                };
                let condition = self.condition(condition)?;
                self.release(&step.uses.dying);
                match self.split(condition) {
                    Split::Alike(true) => break 'passes,
                    Split::Alike(false) => {}
                    Split::Some(leaving) => self.leave(&leaving, uses),
                }
            }
        }
        scopes.into_iter().rev().for_each(|scope| self.close(scope, &uses.outputs));
        Ok(())
    }

    /// Masks off some lanes. Their results go where those of the idle lanes are already kept.
    fn leave(&mut self, leaving: &Mask, uses: &Uses) {
        let (active, frame) = (self.active.as_ref(), self.frame);
        self.registers.resave(&uses.outputs, |now, before| merged(active, now, before, frame));
        self.active = Some(self.all_but(leaving));
    }
}
