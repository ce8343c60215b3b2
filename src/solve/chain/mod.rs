//! Absorbing Markov chains: where the weight that enters a graph comes to rest.
//!
//! Nothing here knows about variables or code. Nothing is subtracted either, so small chances keep
//! their relative accuracy.

mod components;
mod cycle;
mod diagonals;
mod elimination;
mod graph;
mod layout;
mod levels;

pub use components::{components, each_component};
pub use cycle::{Cycle, FEWEST_SWEEPS};
pub use elimination::{Band, Elimination, Rows};
pub use graph::{ENDLESS, Edge, Extent, Graph, Weight};
pub use levels::{Outflow, solve};
