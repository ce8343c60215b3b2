//! 95% intervals for a share and for a mean.

use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, Normal};

use super::figures::{Moments, sum};
use crate::distribution::Counts;

/// Rounded, so that a last bit in the platform's logarithm cannot reach a result.
static Z: LazyLock<f64> = LazyLock::new(|| (Normal::standard().inverse_cdf(0.975) * 1e12).round() / 1e12);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn around(middle: f64, standard_error: f64) -> Self {
        Self { low: middle - *Z * standard_error, high: middle + *Z * standard_error }
    }

    pub fn half_width(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// Wilson's interval with continuity correction, which keeps its coverage for rare events.
pub fn of_share(hits: u64, trials: u64) -> Interval {
    let (z, n) = (*Z, trials as f64);
    let end = |x: f64, sign: f64| {
        (x + z * z / 2.0 + sign * z * (x * (n - x) / n + z * z / 4.0).sqrt()) / (n + z * z)
    };
    Interval {
        low: if hits == 0 { 0.0 } else { end(hits as f64 - 0.5, -1.0) },
        high: if hits == trials { 1.0 } else { end(hits as f64 + 0.5, 1.0) },
    }
}

/// What the trials say of a mean.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub trials: u64,
    pub mean: f64,
    pub sd: f64,
    pub skewness: f64,
    /// Whether there are enough trials, for so skewed a sample, to trust an interval (Cochran's rule).
    pub is_settled: bool,
}

impl Estimate {
    pub fn of(counts: &Counts) -> Option<Self> {
        let trials = Some(counts.trials()).filter(|&trials| trials > 0)?;
        let (n, Moments { variance, third, .. }) = (trials as f64, Moments::of(&counts.shares()));
        Some(Self {
            trials,
            mean: counts.total() as f64 / n,
            sd: if trials > 1 { (variance * n / (n - 1.0)).sqrt() } else { 0.0 },
            skewness: if variance > 0.0 { third / variance / variance.sqrt() } else { 0.0 },
            is_settled: variance > 0.0
                && trials >= 100
                && n * variance * variance * variance >= 25.0 * third * third,
        })
    }

    pub fn standard_error(self) -> f64 {
        self.sd / (self.trials as f64).sqrt()
    }

    pub fn interval(self) -> Option<Interval> {
        self.is_settled.then(|| Interval::around(self.mean, self.standard_error()))
    }

    /// The weightiest of the values beyond all that came up, if together they move the mean by more
    /// than a standard error. The interval knows nothing of them.
    pub fn unmet_jackpot(self, counts: &Counts, chances: &[(i32, f64)]) -> Option<i32> {
        let seen = counts.0.first()?.0..=counts.0.last()?.0;
        let unmet = chances.iter().filter(|entry| !seen.contains(&entry.0));
        let pull = |entry: &(i32, f64)| (f64::from(entry.0) - self.mean) * entry.1;
        let matters = self.is_settled && sum(unmet.clone().map(pull)).abs() > self.standard_error();
        unmet.max_by(|a, b| pull(a).abs().total_cmp(&pull(b).abs())).filter(|_| matters).map(|entry| entry.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected ends are SciPy's `wilsoncc`.
    #[test]
    fn wilson_matches_scipy() {
        let common = of_share(300, 1000);
        assert!((common.low - 0.271_922_22).abs() < 1e-8 && (common.high - 0.329_635_37).abs() < 1e-8);
        let unseen = of_share(0, 1_000_000);
        assert!(unseen.low == 0.0 && (unseen.high - 4.789_240_07e-6).abs() < 1e-14);
        assert_eq!(of_share(7, 7).high, 1.0);
    }

    #[test]
    fn a_mean_gets_an_interval_only_once_settled() {
        let estimate = |hits| Estimate::of(&Counts(vec![(0, 100_000 - hits), (1000, hits)])).unwrap();
        assert_eq!([0, 20, 30].map(|hits| estimate(hits).is_settled), [false, false, true]);
        let half_width = estimate(50_000).interval().unwrap().half_width();
        assert!((half_width - 1.959_964 * 500.0 / 99_999_f64.sqrt()).abs() < 1e-5);
    }
}
