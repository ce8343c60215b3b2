//! An outcome's quantiles, and the tries that give each chance of a success.

use super::results::{AtLevel, OutcomeResult};
use crate::distribution::Counts;
use crate::scenario::{Level, Scenario};
use crate::stats::figures::quantile;

pub fn fill(scenario: &Scenario, outcome: &mut OutcomeResult) {
    let summary = &mut outcome.summary;
    let Some(odds) = summary.per_try.or(summary.odds) else { return };
    let shares = outcome.counts.as_ref().filter(|_| outcome.exact.is_none()).map(Counts::shares);
    let chances = outcome.exact.as_ref().map(|exact| &exact.chances).or(shares.as_ref());
    let quantile = |level: f64| match summary.wait {
        Some(wait) => wait.quantile(level),
        // What was cut must not make a level that is met exactly seem missed.
        None => quantile(chances?, level - summary.unassigned.unwrap_or(0.0)),
    };
    let at = |&level: &Level| AtLevel {
        level,
        quantile: quantile(level.chance()),
        tries: odds.tries(level.chance()),
    };
    summary.levels = Level::USUAL.iter().chain(&scenario.quantiles).map(at).collect();
}
