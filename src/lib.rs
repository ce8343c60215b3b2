//! What are the odds? Simulated and exact probabilities for NetHack and its variants.
//!
//! The library takes the same scenario text as the `luckstone` command, and touches no files.
//!
//! ```
//! let scenario = luckstone::Scenario::parse(
//!     r#"
//!     event = "resist"
//!     game = "3.6"
//!     seed = 1
//!     params = { monster = "Archon", source = "scroll" }
//!     "#,
//! )?;
//! let points = scenario.run()?;
//! let resisted = points[0].outcome("resisted").expect("the event has this outcome");
//! assert!((resisted.exact_mean().unwrap() - 8.0 / 9.0).abs() < 1e-12);
//! assert_eq!(resisted.engines_agree(), Some(true));
//! # Ok::<(), luckstone::Error>(())
//! ```

#![cfg_attr(not(target_family = "wasm"), forbid(unsafe_code))]
#![cfg_attr(
    not(feature = "native"),
    allow(dead_code, unused_imports, reason = "the page needs only part of the core")
)]

// Each module imports only from those on later lines.
#[cfg(feature = "native")]
mod api;
#[cfg(feature = "native")]
mod cli;
#[cfg(test)]
mod properties;
mod web;

#[cfg(feature = "native")]
mod host;
#[cfg(feature = "native")]
mod store;

mod report;

mod search;

mod study;

mod scenario;

mod games;

mod request;

mod tactic;

mod hero;
mod lang;
mod simulate;
mod solve;
mod stats;

mod distribution;
mod ir;

mod limits;
mod text;
mod threads;
mod vectors;

mod diagnostic;

#[cfg(feature = "native")]
pub use api::{Error, Outcome, Point, Scenario};
#[cfg(feature = "native")]
#[doc(hidden)]
pub use cli::main;
// For the fuzzer.
#[doc(hidden)]
pub use hero::Hero;
