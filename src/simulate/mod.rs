//! The simulator: a columnar interpreter that plays a program's own draws.
//!
//! Each operation runs over a block of trials at once, one in each *lane*. Each block has generators
//! of its own, and tallies are integers. So a seed gives the same counts however the blocks fall to
//! threads.

mod arithmetic;
mod arrays;
mod bits;
mod branch;
mod buffer;
mod cells;
mod chance;
mod column;
mod costs;
mod counters;
mod dice;
mod divide;
mod flags;
mod frame;
mod layout;
mod lookup;
mod loops;
mod machine;
mod mask;
mod memory;
mod movement;
mod pass;
mod pools;
mod registers;
mod scope;
mod script;
mod share;
pub mod single;
mod tally;
mod tuning;
mod uniform;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use crate::distribution::Counts;
use crate::ir::{Halt, Program};
use crate::limits::{Limit, Limits};
pub use bits::Randomness;
use column::Column;
use frame::Frame;
use machine::Machine;
use script::Script;
use tally::Histogram;
pub use tuning::Tuning;

/// Trials in a block. It is part of what a seed means.
pub const BLOCK: u64 = buffer::LANES as u64;

/// Trials in the probe, which finds an endless loop before whole blocks are spent on it.
const PROBE: usize = 16;

/// A thread claims as many blocks at a time as run about this many statements in all, which takes
/// long enough to hide the cost of claiming them and of reporting progress.
const CLAIM_STEPS: u64 = 256;

pub struct Simulator<'p> {
    script: Script<'p>,
    randomness: Randomness,
    limits: &'p Limits,
    cancel: &'p AtomicBool,
}

impl<'p> Simulator<'p> {
    pub fn new(
        program: &'p Program,
        randomness: Randomness,
        limits: &'p Limits,
        cancel: &'p AtomicBool,
    ) -> Self {
        Self::tuned(program, randomness, limits, cancel, Tuning::ALL)
    }

    pub fn tuned(
        program: &'p Program,
        randomness: Randomness,
        limits: &'p Limits,
        cancel: &'p AtomicBool,
        tuning: Tuning,
    ) -> Self {
        Self { script: Script::new(program, tuning), randomness, limits, cancel }
    }

    /// Plays these trials, which must begin on a block, and counts each output's values.
    /// `progress` hears of the trials as they are played.
    pub fn count(&self, trials: Range<u64>, progress: &(dyn Fn(u64) + Sync)) -> Result<Vec<Counts>, Halt> {
        let mut probe = self.machine(u64::MAX);
        let (outputs, kept) = probe.play(PROBE)?;
        if !probe.bits.were_used() {
            progress(trials.end - trials.start);
            let count = if kept > 0 { trials.end - trials.start } else { 0 };
            return Ok(outputs.iter().map(|same| [(same.lane(0), count)].into_iter().collect()).collect());
        }

        let blocks = trials.start / BLOCK..trials.end.div_ceil(BLOCK);
        let claim = CLAIM_STEPS.div_ceil(probe.steps.max(1));
        let outputs = outputs.len();
        let fresh = || vec![Histogram::default(); outputs];
        let shares = share::among_threads(blocks, claim, fresh, |tallies, claimed| {
            claimed.clone().try_for_each(|block| self.tally_block(block, trials.end, tallies))?;
            progress(trials.end.min(claimed.end * BLOCK) - claimed.start * BLOCK);
            Ok(())
        })?;
        let merged = |output: usize| {
            let counts: Counts = shares.iter().flat_map(|share| share[output].entries()).collect();
            self.check_values(counts.0.len()).map(|()| counts)
        };
        (0..outputs).map(merged).collect()
    }

    /// Counts the first trials of these blocks that are kept, up to `most` of them.
    pub fn count_first(&self, most: u64, blocks: Range<u64>) -> Result<Vec<Counts>, Halt> {
        let trials = |counts: &[Counts]| counts.first().map_or(0, Counts::trials);
        let all = self.count(blocks.start * BLOCK..blocks.end * BLOCK, &|_| {})?;
        let middle = blocks.start.midpoint(blocks.end);
        if trials(&all) <= most {
            Ok(all)
        } else if middle == blocks.start {
            let first =
                |list: Vec<i32>| list.into_iter().take(most as usize).map(|value| (value, 1)).collect();
            Ok(self.list(middle, blocks.end * BLOCK)?.into_iter().map(first).collect())
        } else {
            let first = self.count_first(most, blocks.start..middle)?;
            match most - trials(&first) {
                0 => Ok(first),
                lacking => Ok(Counts::merge(first, self.count_first(lacking, middle..blocks.end)?)),
            }
        }
    }

    /// The trials of one block that [`Self::count`] counts, as a list of values for each output.
    pub fn list(&self, block: u64, trials: u64) -> Result<Vec<Vec<i32>>, Halt> {
        let mut lists = vec![Vec::new(); self.script.program.outputs.len()];
        for played in self.play_block(block, trials) {
            let (outputs, kept) = played?;
            for (list, output) in lists.iter_mut().zip(outputs) {
                list.extend((0..kept).map(|lane| output.lane(lane)));
            }
        }
        Ok(lists)
    }

    fn tally_block(&self, block: u64, trials: u64, tallies: &mut [Histogram]) -> Result<(), Halt> {
        for played in self.play_block(block, trials) {
            let (outputs, kept) = played?;
            for (tally, output) in tallies.iter_mut().zip(outputs) {
                tally.add(output, Frame { lanes: kept, tuning: self.script.tuning });
                self.check_values(tally.scattered_values())?;
            }
        }
        Ok(())
    }

    /// Plays a block at once; or in parts, if its trials have long arrays.
    fn play_block(
        &self,
        block: u64,
        trials: u64,
    ) -> impl Iterator<Item = Result<(Vec<Column>, usize), Halt>> {
        let (mut machine, most) = (self.machine(block), self.script.layout.trials());
        let trials = BLOCK.min(trials - block * BLOCK) as usize;
        (0..trials).step_by(most).map(move |played| machine.play(most.min(trials - played)))
    }

    fn machine(&self, block: u64) -> Machine<'_> {
        Machine::new(&self.script, self.randomness.bits(block), self.limits, self.cancel)
    }

    fn check_values(&self, distinct: usize) -> Result<(), Halt> {
        if distinct as u64 > self.limits.get(Limit::Values) {
            Err(Halt::TooBig(Limit::Values))
        } else {
            Ok(())
        }
    }
}
