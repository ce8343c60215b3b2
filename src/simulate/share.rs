//! Shares blocks out among threads. Nothing else in the simulator knows of them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::ir::Halt;
use crate::threads;

/// Plays the blocks, `claim` at a time, into one tally for each thread that takes part.
///
/// Claims are made in order and always finished, so the first block to fail is always met, and its
/// error is the one given.
pub fn among_threads<T: Send>(
    blocks: Range<u64>,
    claim: u64,
    fresh: impl Fn() -> T + Sync,
    play: impl Fn(&mut T, Range<u64>) -> Result<(), Halt> + Sync,
) -> Result<Vec<T>, Halt> {
    let (next, stop) = (AtomicU64::new(blocks.start), AtomicBool::new(false));
    let work = |_| {
        let mut tally = fresh();
        while !stop.load(Relaxed)
            && let first = next.fetch_add(claim, Relaxed)
            && first < blocks.end
        {
            if let Err(halt) = play(&mut tally, first..blocks.end.min(first + claim)) {
                stop.store(true, Relaxed);
                return Err((first, halt));
            }
        }
        Ok(tally)
    };
    let workers = (blocks.end - blocks.start).div_ceil(claim).min(threads::count() as u64);
    let mut shares: Vec<_> = threads::map((0..workers).collect(), work);
    shares.sort_by_key(|share| share.as_ref().err().map(|failed| failed.0));
    shares.into_iter().map(|share| share.map_err(|failed| failed.1)).collect()
}
