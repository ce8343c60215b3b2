//! The opposite of an outcome, for a rule whose main outcome is negated.

use super::results::{Difference, OutcomeResult, Summary};
use super::{levels, summary};
use crate::distribution::{Counts, Distribution};
use crate::scenario::{Repetition, Scenario};
use crate::stats::interval::Interval;

impl OutcomeResult {
    /// The outcome that counts the plays of a trial in which this one is 0.
    pub fn opposite(&self, name: String, scenario: &Scenario) -> Option<Self> {
        let plays = if let Repetition::Repeat(times, _) = scenario.repetition { times } else { 1 };
        let is_a_count_of_plays =
            self.summary.min.unwrap_or(0) >= 0 && self.summary.max.unwrap_or(0) <= plays;
        if !is_a_count_of_plays || self.summary.odds.is_none() {
            return None;
        }
        let flip = |value: i32| plays.saturating_sub(value);
        let counts: Option<Counts> =
            self.counts.as_ref().map(|counts| counts.0.iter().map(|seen| (flip(seen.0), seen.1)).collect());
        let exact = self.exact.as_ref().map(|exact| Distribution {
            chances: exact.chances.iter().rev().map(|entry| (flip(entry.0), entry.1)).collect(),
            cut_below: exact.cut_above,
            cut_above: exact.cut_below,
            ..exact.clone()
        });
        let difference = self.summary.difference.map(|Difference { value, interval }| Difference {
            value: -value,
            interval: interval.map(|bounds| Interval { low: -bounds.high, high: -bounds.low }),
        });
        let figures = summary::of(counts.as_ref(), exact.as_ref(), 1);
        let summary = Summary { difference, verdict: self.summary.verdict, notes: Vec::new(), ..figures };
        let mut opposite = Self { name, counts, exact, summary, ..Self::default() };
        levels::fill(scenario, &mut opposite);
        Some(opposite)
    }
}
