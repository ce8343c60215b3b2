//! The simulator: a columnar interpreter that plays a program's own draws.
//!
//! Each operation runs over a batch of trials at once, one in each *lane*. Batches make up fixed
//! blocks, each with generators of its own, and tallies are integers. So a seed gives the same
//! counts however the blocks fall to threads.

mod arithmetic;
mod bits;
mod branch;
mod buffer;
mod chance;
mod column;
mod costs;
mod counters;
mod dice;
mod dispatch;
mod divide;
mod indexed;
mod loops;
mod machine;
mod movement;
mod pools;
mod scan;
pub mod single;
mod tally;
mod uniform;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::distribution::Counts;
use crate::ir::flow::{self, Block};
use crate::ir::{Halt, Program, bounds};
use crate::limits::{Limit, Limits};
pub use bits::Randomness;
use buffer::LANES;
use column::Column;
use costs::Costs;
use machine::Machine;
use tally::Histogram;

/// Trials in a block. Like the lane count, it is part of what a seed means.
pub const BLOCK: u64 = 16_384;

/// Trials in the probe, which finds an endless loop before whole batches are spent on it.
const PROBE: usize = 16;

/// The optimisations, each of which the tests also run without.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Use the processor's wide vectors. The counts are the same without.
    pub vectors: bool,
    /// Hold values in 16 bits where their bounds allow.
    pub narrow_lanes: bool,
    /// Cut small dice from 16-bit words, several to a word.
    pub packed_draws: bool,
    /// Decide a die that is only compared with a number from one byte.
    pub byte_chances: bool,
    /// Divide by a constant by multiplying.
    pub reciprocals: bool,
    /// Turn an arm that only adds constants into arithmetic.
    pub counters: bool,
    /// Run a cheap arm or pass over all lanes and pick the results.
    pub masking: bool,
    /// Run a rare arm or pass over just the lanes that take it.
    pub gathering: bool,
    /// Count few, mostly equal or close values without the general histogram.
    pub quick_tallies: bool,
}

impl Tuning {
    pub const ALL: Self = Self {
        vectors: true,
        narrow_lanes: true,
        packed_draws: true,
        byte_chances: true,
        reciprocals: true,
        counters: true,
        masking: true,
        gathering: true,
        quick_tallies: true,
    };
}

pub struct Simulator<'p> {
    program: &'p Program,
    body: Block<'p>,
    costs: Costs,
    randomness: Randomness,
    limits: &'p Limits,
    cancel: &'p AtomicBool,
    pub tuning: Tuning,
}

impl<'p> Simulator<'p> {
    pub fn new(
        program: &'p Program,
        randomness: Randomness,
        limits: &'p Limits,
        cancel: &'p AtomicBool,
    ) -> Self {
        let body = flow::annotate(&program.body, program.results());
        Self { program, costs: Costs::of(&body), body, randomness, limits, cancel, tuning: Tuning::ALL }
    }

    /// Plays these trials, which must begin on a block, and counts each output's values.
    /// `progress` hears of the trials as they are played.
    pub fn count(&self, trials: Range<u64>, progress: &(dyn Fn(u64) + Sync)) -> Result<Vec<Counts>, Halt> {
        let mut probe = self.machine(u64::MAX);
        let (outputs, kept) = probe.batch(PROBE)?;
        if !probe.bits.were_used() {
            progress(trials.end - trials.start);
            let count = if kept > 0 { trials.end - trials.start } else { 0 };
            return Ok(outputs.iter().map(|same| [(same.lane(0), count)].into_iter().collect()).collect());
        }

        let blocks = trials.start / BLOCK..trials.end.div_ceil(BLOCK);
        let (next, stop) = (AtomicU64::new(blocks.start), AtomicBool::new(false));
        let work = |_| {
            let mut tallies = vec![Histogram::default(); self.program.outputs.len()];
            // Blocks are taken in order and always finished, so the first to fail is always met.
            while !stop.load(Relaxed) {
                let block = next.fetch_add(1, Relaxed);
                if block >= blocks.end {
                    break;
                }
                let played = self.tally_block(block, trials.end, &mut tallies);
                played.map_err(|halt| (block, halt)).inspect_err(|_| stop.store(true, Relaxed))?;
                progress(BLOCK.min(trials.end - block * BLOCK));
            }
            Ok(tallies)
        };
        let workers = (blocks.end - blocks.start).min(crate::threads::count() as u64);
        let shares: Vec<Result<Vec<Histogram>, (u64, Halt)>> =
            crate::threads::map((0..workers).collect(), work);
        if let Some((_, halt)) =
            shares.iter().filter_map(|share| share.as_ref().err()).min_by_key(|failed| failed.0)
        {
            return Err(*halt);
        }
        let merged = |output: usize| {
            let counts: Counts = shares.iter().flatten().flat_map(|share| share[output].entries()).collect();
            self.check_values(counts.0.len()).map(|()| counts)
        };
        (0..self.program.outputs.len()).map(merged).collect()
    }

    /// The trials of one block that [`Self::count`] counts, as a list of values for each output.
    pub fn list(&self, block: u64, trials: u64) -> Result<Vec<Vec<i32>>, Halt> {
        let mut lists = vec![Vec::new(); self.program.outputs.len()];
        self.play_block(block, trials, |outputs, kept| {
            for (list, output) in lists.iter_mut().zip(outputs) {
                list.extend((0..kept).map(|lane| output.lane(lane)));
            }
        })?;
        Ok(lists)
    }

    fn tally_block(&self, block: u64, trials: u64, tallies: &mut [Histogram]) -> Result<(), Halt> {
        self.play_block(block, trials, |outputs, kept| {
            for (tally, output) in tallies.iter_mut().zip(outputs) {
                tally.add(output, kept, self.tuning);
            }
        })?;
        tallies.iter().try_for_each(|tally| self.check_values(tally.scattered_values()))
    }

    fn play_block(
        &self,
        block: u64,
        trials: u64,
        mut take: impl FnMut(Vec<Column>, usize),
    ) -> Result<(), Halt> {
        let mut machine = self.machine(block);
        let size = BLOCK.min(trials - block * BLOCK) as usize;
        for start in (0..size).step_by(LANES) {
            let (outputs, kept) = machine.batch(LANES.min(size - start))?;
            take(outputs, kept);
        }
        Ok(())
    }

    fn machine(&self, block: u64) -> Machine<'_> {
        let bits = self.randomness.bits(block);
        Machine::new(self.program, &self.body, &self.costs, bits, self.tuning, self.limits, self.cancel)
    }

    fn check_values(&self, distinct: usize) -> Result<(), Halt> {
        if distinct as u64 > self.limits.get(Limit::Values) {
            Err(Halt::TooBig(Limit::Values))
        } else {
            Ok(())
        }
    }
}
