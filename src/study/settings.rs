//! All that, with the scenario, decides the results.

use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::scenario::{DEFAULT_TRIALS, Method, Scenario};

#[derive(Clone, Debug)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    pub method: Method,
    pub limits: Limits,
}

impl Settings {
    /// The scenario's keys, or else the defaults.
    pub fn of(scenario: &Scenario, limits: Limits, fresh_seed: impl FnOnce() -> Result<u64>) -> Result<Self> {
        Ok(Self {
            trials: scenario.trials.unwrap_or(DEFAULT_TRIALS),
            seed: scenario.seed.map_or_else(fresh_seed, Ok)?,
            method: scenario.method.unwrap_or_default(),
            limits,
        })
    }
}
