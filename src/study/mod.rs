//! Runs a scenario: points in, each point's result out, in order, as it is ready.

mod check;
mod claims;
mod compare;
mod engines;
mod levels;
mod logs;
mod opposite;
mod outline;
mod prepare;
mod replay;
mod results;
mod run;
mod sensitivity;
mod settings;
mod summary;
mod trace;
mod trials;

pub use check::check;
pub use replay::{Block, Values};
pub use results::{ClaimVerdict, Difference, Failure, OutcomeResult, PointResult, Summary, Verdict};
pub use run::{Receiver, Study};
pub use sensitivity::{Probe, Varied};
pub use settings::Settings;
pub use trace::Trace;
