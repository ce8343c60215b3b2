//! What the machine lends to a study: threads, and entropy for a seed.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;

/// A spreadsheet shows a longer number with an exponent, and saves it rounded.
const SEED_DIGITS: u32 = 11;

pub fn fresh_seed() -> Result<u64> {
    let no_entropy =
        |error| Diagnostic::new(format!("cannot pick a seed: {error}")).help("give one with `seed`");
    SysRng.try_next_u64().map(|bits| bits % 10_u64.pow(SEED_DIGITS)).map_err(no_entropy)
}

/// Threads with stack enough for the nesting that the limits allow; 0 for one on each core.
pub fn pool(threads: usize, limits: &Limits) -> Result<rayon::ThreadPool> {
    let built = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits.stack_size()).build();
    built.map_err(|error| {
        Diagnostic::new(format!("cannot start threads: {error}")).help("ask for fewer with `--threads`")
    })
}
