//! One outcome at one point in two runs: whether it moved, and the figure that shows it best.

use std::collections::BTreeMap;

use crate::distribution::{Counts, Distribution, RAREST};
use crate::report::amount::Amount;
use crate::stats::figures::{Odds, sum};
use crate::stats::interval::Estimate;
use crate::stats::verdict;

/// Exact figures are alike if they agree to this many parts in one, which leaves room for rounding.
const ROUNDING: f64 = 1e-9;
/// A simulated mean is shown as the figure that moved, if it did so by this many standard errors.
const PLAINLY: f64 = 3.0;

pub struct StoredOutcome {
    pub trials: u64,
    pub counts: Counts,
    pub exact: Option<Distribution>,
    /// The mean and the standard deviation, which the solver may know without the distribution.
    pub exact_moments: Option<(f64, f64)>,
}

/// How an outcome differs between two runs.
pub struct Shift {
    /// "chance", "mean" or "chance of 3".
    pub figure: String,
    pub amounts: [Amount; 2],
    /// The most by which the chance of being at most some value has moved.
    pub size: f64,
}

impl StoredOutcome {
    pub fn is_whole(&self) -> bool {
        let is_all_there = |exact: &Distribution| {
            exact.chances.is_sorted_by_key(|entry| entry.0)
                && (sum(exact.chances.iter().map(|entry| entry.1)) - 1.0).abs() < 1e-6
        };
        self.counts.0.is_sorted()
            && self.counts.trials() == self.trials
            && self.exact.as_ref().is_none_or(is_all_there)
    }

    /// Each value with its chance, exact if that is known.
    fn chances(&self) -> Vec<(i32, f64)> {
        self.exact.as_ref().map_or_else(|| self.counts.shares(), |exact| exact.chances.clone())
    }

    pub fn is_always_zero(&self) -> bool {
        matches!(self.chances()[..], [(0, _)])
    }

    fn is_yes_or_no(&self) -> bool {
        let chances = self.chances();
        !chances.is_empty() && chances.iter().all(|entry| matches!(entry.0, 0 | 1))
    }

    /// The mean, and its standard error if it was simulated.
    fn mean(&self) -> Option<(f64, Option<f64>)> {
        let simulated = || Estimate::of(&self.counts).map(|found| (found.mean, Some(found.standard_error())));
        self.exact_moments.map(|exact| (exact.0, None)).or_else(simulated)
    }

    fn mean_amount(&self) -> Amount {
        let Some((mean, error)) = self.mean() else { return Amount::default() };
        Amount { margin: error.map(|error| 2.0 * error), ..Amount::number(Some(mean)) }
    }

    fn chance_of(&self, value: i32) -> Amount {
        let Some(exact) = &self.exact else { return Amount::share(self.counts.count_of(value), self.trials) };
        let others = exact.chances.iter().filter(|entry| entry.0 != value).map(|entry| entry.1);
        Amount::chance(Odds { hit: exact.chance_of(value).unwrap_or(0.0), miss: sum(others) })
    }

    /// Its chance or its mean, with the name of that figure.
    pub fn main_figure(&self) -> (&'static str, Amount) {
        if self.is_yes_or_no() { ("chance", self.chance_of(1)) } else { ("mean", self.mean_amount()) }
    }
}

/// A bound on the chance that two runs of one rule lie this far apart. It is 0 or 1 where both are exact.
pub fn p_bound([old, new]: [&StoredOutcome; 2]) -> f64 {
    let against = |exact: &StoredOutcome, simulated: &StoredOutcome| match (&exact.exact, exact.exact_moments)
    {
        (Some(exact), _) if simulated.trials > 0 => verdict::compare(&simulated.counts, exact, 1).p_bound,
        (None, Some((mean, sd)))
            if let Some(found) = Estimate::of(&simulated.counts).filter(|found| found.is_settled) =>
        {
            let errors = (found.mean - mean) / (sd.max(found.sd) / (found.trials as f64).sqrt());
            (2.0 * libm::exp(-errors * errors / 2.0)).min(1.0)
        }
        _ => 1.0,
    };
    match (&old.exact, &new.exact, old.exact_moments.zip(new.exact_moments)) {
        (Some(a), Some(b), _) => {
            let cut = a.unassigned + b.unassigned + RAREST;
            let is_alike = |[a, b]: [f64; 2]| (a - b).abs() <= ROUNDING * a.max(b) + cut;
            side_by_side([old, new]).into_values().all(is_alike).into()
        }
        (.., Some((a, b))) if (a.0 - b.0).abs().max((a.1 - b.1).abs()) > ROUNDING * (a.0.abs() + a.1) => 0.0,
        (None, None, _) if old.trials > 0 && new.trials > 0 => {
            verdict::compare_samples(&old.counts, &new.counts)
        }
        _ => against(old, new).min(against(new, old)),
    }
}

/// The mean, unless that has hardly moved; then the chance of the value that has moved most.
pub fn shift(sides: [&StoredOutcome; 2]) -> Shift {
    let (chances, are_listed) =
        (side_by_side(sides), sides.iter().all(|side| side.exact.is_some() || side.trials > 0));
    let gaps = chances.values().scan(0.0, |gap, [old, new]| {
        *gap += new - old;
        Some(f64::abs(*gap))
    });
    let (has_mean_moved, of_means) = match sides.map(StoredOutcome::mean) {
        [Some(old), Some(new)] => {
            let (gap, scale) = ((new.0 - old.0).abs(), old.0.abs() + new.0.abs());
            let noise = libm::hypot(old.1.unwrap_or(0.0), new.1.unwrap_or(0.0));
            let spread = sides[0].exact_moments.map_or(0.0, |exact| exact.1);
            (gap > PLAINLY * noise + ROUNDING * (scale + spread), gap / scale.max(RAREST))
        }
        _ => (true, 1.0),
    };
    let most_moved =
        chances.iter().rev().max_by(|a, b| (a.1[0] - a.1[1]).abs().total_cmp(&(b.1[0] - b.1[1]).abs()));
    let (figure, amounts) = match most_moved.filter(|_| are_listed && !has_mean_moved) {
        _ if sides.iter().all(|side| side.is_yes_or_no()) => {
            ("chance".into(), sides.map(|side| side.chance_of(1)))
        }
        Some((&value, _)) => (format!("chance of {value}"), sides.map(|side| side.chance_of(value))),
        None if has_mean_moved => ("mean".into(), sides.map(StoredOutcome::mean_amount)),
        None => ("sd".into(), sides.map(|side| Amount::number(side.exact_moments.map(|exact| exact.1)))),
    };
    Shift { figure, amounts, size: if are_listed { gaps.fold(0.0, f64::max).min(1.0) } else { of_means } }
}

/// The chance of each value in both runs.
fn side_by_side(sides: [&StoredOutcome; 2]) -> BTreeMap<i32, [f64; 2]> {
    let mut both = BTreeMap::<_, [f64; 2]>::new();
    for (at, side) in sides.into_iter().enumerate() {
        side.chances().into_iter().for_each(|(value, chance)| both.entry(value).or_default()[at] = chance);
    }
    both
}
