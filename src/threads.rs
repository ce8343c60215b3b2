//! Work that may be spread over threads. Without the feature `native` it is done in turn.

#[cfg(feature = "native")]
pub use rayon::{current_num_threads as count, join};

/// The results, in the order of the items. Each item is a task of its own.
#[cfg(feature = "native")]
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    use rayon::prelude::*;
    items.into_par_iter().with_max_len(1).map(work).collect()
}

#[cfg(not(feature = "native"))]
pub fn count() -> usize {
    1
}

#[cfg(not(feature = "native"))]
pub fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

#[cfg(not(feature = "native"))]
pub fn map<T, R>(items: Vec<T>, work: impl Fn(T) -> R) -> Vec<R> {
    items.into_iter().map(work).collect()
}
