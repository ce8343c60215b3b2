//! Intervals for judging many claims at once.
//!
//! Of 95% intervals one in twenty misses, so a true claim would fail somewhere in any long sweep.
//! These are wide enough for all of them to hold together (Bonferroni).

use super::interval::{Estimate, Interval};
use super::verdict::divergence;

/// The most probability that any true claim of a scenario fails, and likewise any honest log.
pub const FALSE_REJECTION: f64 = 0.001;

#[derive(Clone, Copy)]
pub struct Confidence {
    /// Each end of an interval is passed with a chance of at most e to the minus this.
    surprise: f64,
}

impl Confidence {
    pub fn for_claims(claims: f64) -> Self {
        Self { surprise: libm::log(2.0 * claims / FALSE_REJECTION) }
    }

    /// The chances that could have given this share of the trials.
    pub fn of_share(self, share: f64, trials: f64) -> Interval {
        self.chernoff(share, trials, |chance| divergence(share, chance))
    }

    /// The shares of the trials that this chance could give.
    pub fn of_chance(self, chance: f64, trials: f64) -> Interval {
        self.chernoff(chance, trials, |share| divergence(share, chance))
    }

    /// A normal interval, widened for skew by the first term of Cornish and Fisher's expansion.
    pub fn of_mean(self, estimate: Estimate) -> Option<Interval> {
        let z = (2.0 * self.surprise).sqrt();
        let skew = estimate.skewness.abs() / (estimate.trials as f64).sqrt();
        let margin = (z + skew * (2.0 * z * z + 1.0) / 6.0) * estimate.standard_error();
        estimate.is_settled.then_some(Interval { low: estimate.mean - margin, high: estimate.mean + margin })
    }

    /// Chernoff's bound holds far out in the tail of a rare event, where a normal curve does not.
    fn chernoff(self, middle: f64, trials: f64, divergence: impl Fn(f64) -> f64) -> Interval {
        let end = |mut outer: f64| {
            let mut inner = middle;
            for _ in 0..64 {
                let between = inner.midpoint(outer);
                *(if trials * divergence(between) <= self.surprise { &mut inner } else { &mut outer }) =
                    between;
            }
            outer
        };
        Interval { low: end(0.0), high: end(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With no hit in n trials, the upper end p has (1 - p)^n = 0.001 / (2 × claims).
    #[test]
    fn an_interval_widens_with_the_number_of_claims() {
        for claims in [1.0, 400.0] {
            let Interval { low, high } = Confidence::for_claims(claims).of_share(0.0, 1000.0);
            assert!(low == 0.0 && ((1.0 - high).powi(1000) * claims / 0.0005 - 1.0).abs() < 1e-9);
        }
    }
}
