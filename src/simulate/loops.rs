//! Loops. A lane that leaves hands in its results and the last lane takes its place.
//!
//! So the lanes that remain are dense, and all on the same pass: counters, timers and whatever
//! follows from them stay single values, and branches on them are plain jumps.

use super::column::{Column, Frame};
use super::machine::Machine;
use super::movement::{Mask, Places};
use crate::ir::flow::{Action, Block, Uses};
use crate::ir::{FaultKind, Halt, NESTED_PASSES, SiteId};

/// The lanes that have left a loop.
struct Exits {
    /// The frame around the loop.
    outer: Frame,
    /// For each lane still inside, its lane in the outer frame.
    homes: Places,
    /// The loop's outputs, in the outer frame.
    results: Vec<Option<Column>>,
}

impl Machine<'_> {
    /// No mask is in force here: an arm that holds a loop is always gathered.
    pub(super) fn repeat(&mut self, body: &Block, uses: &Uses, site: SiteId) -> Result<(), Halt> {
        let base = self.saved.len();
        let only_read = || uses.inputs.iter().filter(|var| uses.outputs.binary_search(var).is_err());
        self.saved.extend(only_read().map(|&var| self.registers[var].clone()));
        let mut exits = None;
        'passes: for pass in 1.. {
            self.passes += 1;
            self.poll(self.passes)?;
            // A `while` begins one more pass than it makes, to find that it is over.
            if pass > self.most_passes + 1 || self.passes > NESTED_PASSES * self.most_passes {
                return Err(FaultKind::TooManyPasses.at(site));
            }
            for step in &body.steps {
                let Action::Leave(condition) = step.action else {
                    self.step(step)?;
                    continue;
                };
                let leaves = self.truth(condition)?;
                self.release(&step.uses.dying);
                let all_left = match leaves.bounds.single() {
                    Some(leaves) => leaves != 0,
                    None => self.leave(&Mask::new(leaves, self.frame), uses, &mut exits),
                };
                if all_left {
                    break 'passes;
                }
            }
        }
        if let Some(Exits { outer, homes, results }) = exits {
            for (&var, result) in uses.outputs.iter().zip(results) {
                self.registers[var] = Some(homes.scatter(self.read(var), result, outer));
            }
            self.frame = outer;
        }
        for (&var, before) in only_read().zip(self.saved.drain(base..)) {
            self.registers[var] = before;
        }
        Ok(())
    }

    /// Takes the leaving lanes out of the frame, unless they are all that is left.
    fn leave(&mut self, leaving: &Mask, uses: &Uses, exits: &mut Option<Exits>) -> bool {
        let frame = self.frame;
        if leaving.count == 0 || leaving.count == frame.lanes {
            return leaving.count > 0;
        }
        let exits = exits.get_or_insert_with(|| Exits {
            outer: frame,
            homes: Places::all(frame),
            results: vec![None; uses.outputs.len()],
        });
        let places = leaving.list(frame);
        let homes = places.among(&exits.homes);
        for (&var, result) in uses.outputs.iter().zip(&mut exits.results) {
            *result = Some(homes.scatter(places.gather(&self.read(var)), result.take(), exits.outer));
        }
        places.remove_from_list(&mut exits.homes);
        for &var in &uses.touched {
            if let Some(column) = &mut self.registers[var] {
                places.remove_from(column, frame);
            }
        }
        self.frame.lanes -= places.len;
        false
    }
}
