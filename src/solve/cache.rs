//! Kernels: what a draw or a region of code does, remembered for each value of its keys.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::CACHED;
use super::cut::Cut;
use super::memory::Lease;
use super::table::Ends;

/// When the caches hold this many states, they are emptied.
const MOST_CACHED: usize = 1 << 21;

pub struct Kernel {
    /// Where one certain state ends up. Variables that are only added to started from 0.
    pub ends: Ends,
    pub cut: Cut,
    /// How far from its start any of those came on the way.
    pub reach: i64,
    /// About how many states of a few variables would take as much memory.
    size: usize,
    /// For all but the values of its ends, which count themselves.
    _lease: Lease,
}

impl Kernel {
    pub fn new(ends: Ends, cut: Cut, reach: i64, key: &[i32]) -> Self {
        let ranges: usize = cut.tails.iter().map(|tail| 4 + tail.ranges.len()).sum();
        let fixed = 12 + ends.columns.len() + key.len() / 4 + ranges;
        let size = fixed + (ends.chances.len() + 3) * ends.columns.len().div_ceil(4).max(1);
        Self { ends, cut, reach, size, _lease: Lease::of(16 * fixed as u64) }
    }
}

#[derive(Default)]
pub struct Cache {
    pub kernels: FxHashMap<Vec<i32>, Rc<Kernel>>,
    /// The states that have come by, less the cost of the kernels made. A region's kernels are
    /// made only from this credit, so keys that never recur can at worst double the work.
    pub credit: usize,
    /// How often in a row a region has been walked for want of credit, and how many more times it
    /// will be before its keys are looked at again.
    pub refusals: usize,
    pub pause: usize,
    /// The steps for each state that the region took when it was last walked.
    pub walk_cost: Option<u64>,
}

/// A cache for each effect of a plan.
pub struct Caches {
    pub of: Vec<Cache>,
    held: usize,
}

impl Caches {
    pub fn new(effects: usize) -> Self {
        Self { of: std::iter::repeat_with(Cache::default).take(effects).collect(), held: 0 }
    }

    /// The steps that setting up a kernel takes, and freeing it. Many are scattered over memory.
    pub fn cost_of_one_more(&self) -> u64 {
        if self.held > CACHED { 2000 } else { 300 }
    }

    pub fn insert(&mut self, effect: usize, key: &[i32], kernel: Kernel) -> Rc<Kernel> {
        if self.held > MOST_CACHED {
            self.of.iter_mut().for_each(|cache| cache.kernels.clear());
            self.held = 0;
        }
        self.held += kernel.size;
        let kernel = Rc::new(kernel);
        self.of[effect].kernels.insert(key.to_vec(), Rc::clone(&kernel));
        kernel
    }
}
