//! How much memory the solver holds. Like its steps, that is counted and not measured, so it is the
//! same on every machine. A solve stays on one thread, so each thread has a count of its own.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

/// The bytes that the limit `states` allows for each state: a few variables, a weight, and room to merge.
pub const STATE_BYTES: u64 = 64;

thread_local!(static HELD: Cell<u64> = const { Cell::new(0) });

/// The bytes of all the leases that are alive.
pub fn held() -> u64 {
    HELD.get()
}

/// Counts some bytes as held until it is dropped.
#[derive(Debug, Default)]
pub struct Lease(u64);

impl Lease {
    pub fn of(bytes: u64) -> Self {
        HELD.set(HELD.get() + bytes);
        Self(bytes)
    }

    /// For a list and its header. Rounding up makes an item with a pointer as large in a browser as elsewhere.
    pub fn on<T>(items: &[T]) -> Self {
        Self::of(64 + items.len() as u64 * size_of::<T>().next_power_of_two() as u64)
    }
}

impl Clone for Lease {
    fn clone(&self) -> Self {
        Self::of(self.0)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        HELD.set(HELD.get() - self.0);
    }
}

/// A list whose memory is counted.
#[derive(Clone, Debug)]
pub struct Held<T> {
    items: Vec<T>,
    _lease: Lease,
}

impl<T> From<Vec<T>> for Held<T> {
    fn from(items: Vec<T>) -> Self {
        Self { _lease: Lease::on(&items), items }
    }
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { items: Vec::new(), _lease: Lease::default() }
    }
}

impl<T> FromIterator<T> for Held<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Deref for Held<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Held<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
