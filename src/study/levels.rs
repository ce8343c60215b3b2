//! An outcome's quantiles, and the tries that give each chance of a success.

use super::results::{AtLevel, OutcomeResult};
use crate::distribution::Counts;
use crate::ir::Plays;
use crate::scenario::{Level, Repetition, Scenario};
use crate::stats::figures::{Odds, quantile, sum};

pub fn fill(scenario: &Scenario, outcome: &mut OutcomeResult) {
    let levels = Level::USUAL.iter().chain(&scenario.quantiles);
    if let Some(wait) = outcome.summary.wait {
        let tries = |level: Level| Some(wait.tries_leaving(1.0 - level.chance()));
        let at =
            |&level: &Level| AtLevel { level, quantile: wait.quantile(level.chance()), tries: tries(level) };
        outcome.summary.levels = levels.map(at).collect();
        return;
    }
    let counts = outcome.counts.as_ref().filter(|counts| counts.trials() > 0 && outcome.exact.is_none());
    let shares = counts.map(Counts::shares);
    let Some(chances) = outcome.exact.as_ref().map(|exact| &exact.chances).or(shares.as_ref()) else {
        return;
    };
    let ladder = Ladder::of(scenario, &outcome.name, chances);
    let at = |&level: &Level| AtLevel {
        level,
        quantile: quantile(chances, level.chance()),
        tries: ladder.tries(level.chance()),
    };
    outcome.summary.levels = levels.map(at).collect();
}

/// How the chance of a success grows with the tries.
pub enum Ladder<'c> {
    /// Each trial is a try, and any value but 0 is a success.
    Trials(Odds),
    /// The outcome is itself the count that `until` makes.
    Counted { chances: &'c [(i32, f64)], max_tries: Option<i32> },
}

impl<'c> Ladder<'c> {
    pub fn of(scenario: &Scenario, outcome: &str, chances: &'c [(i32, f64)]) -> Self {
        match scenario.repetition {
            Repetition::Until { max_tries } if outcome == Plays::TRIES => {
                Self::Counted { chances, max_tries }
            }
            _ => Self::Trials(Odds::of(chances)),
        }
    }

    pub fn tries(&self, level: f64) -> Option<f64> {
        let (chances, max_tries) = match *self {
            Self::Trials(odds) => return odds.tries(level),
            Self::Counted { chances, max_tries } => (chances, max_tries),
        };
        let tries = quantile(chances, level)?;
        if Some(tries) != max_tries {
            return Some(tries.into());
        }
        // A trial that reached the cap may have given up. All tries are alike, so those before the
        // last give the chance of each: their successes over their number.
        let successes = sum(chances.iter().filter(|entry| entry.0 < tries).map(|entry| entry.1));
        let made = sum(chances.iter().map(|&(count, chance)| f64::from(count.min(tries - 1)) * chance));
        let odds = Odds { hit: successes / made, miss: 1.0 - successes / made };
        odds.tries(level).map(|needed| needed.max(tries.into()))
    }
}
