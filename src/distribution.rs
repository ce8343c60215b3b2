//! What the two engines find out about one outcome.

use std::ops::AddAssign;

/// A chance this small is reported as cut off, not as a row.
pub const RAREST: f64 = 1e-300;

/// The most probability that an exact answer may leave unassigned.
pub const MOST_UNASSIGNED: f64 = 1e-12;

/// The solver's answer: the chance of each possible value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Distribution {
    /// Values in rising order, each with its chance.
    pub chances: Vec<(i32, f64)>,
    /// The probability that was cut off.
    pub unassigned: f64,
    /// Whether values below the first one listed are possible.
    pub cut_below: bool,
    /// Whether values above the last one listed are possible.
    pub cut_above: bool,
}

impl Distribution {
    /// Whether every possible value is listed.
    pub fn is_exhaustive(&self) -> bool {
        self.unassigned == 0.0 && !self.cut_below && !self.cut_above
    }

    pub fn chance_of(&self, value: i32) -> Option<f64> {
        let found = self.chances.binary_search_by_key(&value, |entry| entry.0);
        found.ok().map(|index| self.chances[index].1)
    }
}

/// What the solver knows of an outcome that has too many values to list.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// It is the total of so many independent plays.
    Total {
        one: Distribution,
        times: u32,
    },
    Wait(Wait),
}

/// The number of tries up to and including the first success, which follows the geometric law.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    /// The chances of one try. Both are kept, because 1 less the one can lose all of the other.
    pub success: f64,
    /// None if a try cannot fail.
    pub failure: Option<f64>,
    /// The tries after which it is given up.
    pub most: Option<i32>,
}

impl Wait {
    fn log_failure(self) -> f64 {
        if self.success < 0.5 { libm::log1p(-self.success) } else { libm::log(self.failure.unwrap_or(0.0)) }
    }

    /// The chance of so many failures in a row.
    pub fn all_fail(self, tries: i32) -> f64 {
        if tries == 0 { 1.0 } else { libm::exp(self.log_failure() * f64::from(tries)) }
    }

    pub fn any_succeeds(self, tries: i32) -> f64 {
        -libm::expm1(self.log_failure() * f64::from(tries))
    }

    /// The fewest tries that all fail with at most this chance.
    pub fn tries_leaving(self, chance: f64) -> f64 {
        (libm::log(chance) / self.log_failure()).ceil().max(1.0)
    }

    /// The smallest number of tries that reaches the level, if it fits in 32 bits.
    pub fn quantile(self, level: f64) -> Option<i32> {
        let tries = self.tries_leaving(1.0 - level).min(self.most.map_or(f64::INFINITY, f64::from));
        (tries <= i32::MAX.into()).then_some(tries as i32)
    }

    pub fn mean(self) -> f64 {
        match self.most {
            Some(most) if self.success == 0.0 => most.into(),
            most => most.map_or(1.0, |most| self.any_succeeds(most)) / self.success,
        }
    }

    pub fn sd(self) -> f64 {
        let (success, half) = (self.success.max(RAREST), -self.log_failure() / 2.0);
        let Some(most) = self.most else { return self.all_fail(1).sqrt() / success };
        let (odd, given_up) = (2.0 * f64::from(most) - 1.0, self.all_fail(most));
        if odd * half >= 1.0 {
            return (self.all_fail(1) - given_up * (odd * success + given_up)).max(0.0).sqrt() / success;
        }
        // Those terms cancel when the cap is nearly always reached. They are a multiple of
        // sinh(odd * half) - odd * sinh(half), whose series has no negative term.
        let excess = odd * odd * sinh_excess(odd * half) - sinh_excess(half);
        (2.0 * given_up * libm::exp(-half) * odd * half * excess).sqrt() * (half / success)
    }
}

/// (sinh x - x) / x³, for x from 0 to 1.
fn sinh_excess(x: f64) -> f64 {
    (2..=10).rev().fold(1.0, |sum, n| 1.0 + sum * x * x / f64::from(2 * n * (2 * n + 1))) / 6.0
}

/// The simulator's answer: how often each value came up, in rising order of value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub Vec<(i32, u64)>);

impl Counts {
    /// The counts of two lots of trials, for each outcome.
    pub fn merge(first: Vec<Self>, second: Vec<Self>) -> Vec<Self> {
        first
            .into_iter()
            .zip(second)
            .map(|(first, second)| first.0.into_iter().chain(second.0).collect())
            .collect()
    }

    pub fn trials(&self) -> u64 {
        self.0.iter().map(|entry| entry.1).sum()
    }

    /// The sum of the values of all the trials.
    pub fn total(&self) -> i128 {
        self.0.iter().map(|&(value, count)| i128::from(value) * i128::from(count)).sum()
    }

    pub fn count_of(&self, value: i32) -> u64 {
        self.0.binary_search_by_key(&value, |entry| entry.0).map_or(0, |index| self.0[index].1)
    }

    /// Each value with its share of the trials.
    pub fn shares(&self) -> Vec<(i32, f64)> {
        let trials = self.trials() as f64;
        self.0.iter().map(|&(value, count)| (value, count as f64 / trials)).collect()
    }
}

/// Adds up the counts of equal values.
impl FromIterator<(i32, u64)> for Counts {
    fn from_iter<I: IntoIterator<Item = (i32, u64)>>(entries: I) -> Self {
        Self(sorted(entries.into_iter().filter(|entry| entry.1 > 0).collect()))
    }
}

/// Puts entries in order, and adds up those of equal value in the order in which they came.
pub fn sorted<T: AddAssign + Copy + Default>(mut entries: Vec<(i32, T)>) -> Vec<(i32, T)> {
    entries.sort_by_key(|entry| entry.0);
    entries.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 += if same { next.1 } else { T::default() };
        same
    });
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The variance is summed over the tries that a success saves, which are small numbers.
    #[test]
    fn a_capped_wait_keeps_the_digits_of_its_spread() {
        for success in [0.0, 1e-200, 1e-18, 1e-9, 1e-4, 0.002, 0.3] {
            for most in [1, 2, 3, 400, 1000] {
                let wait = Wait { success, failure: Some(1.0 - success), most: Some(most) };
                let term = |tries, power| wait.all_fail(tries - 1) * f64::from(most - tries).powi(power);
                let moment = |power| (1..most).map(|tries| success * term(tries, power)).sum::<f64>();
                let variance = moment(2) - moment(1) * moment(1);
                let slack = 1e-13 * moment(2);
                assert!((wait.sd().powi(2) - variance).abs() <= slack, "{wait:?}: {}", wait.sd());
            }
        }
    }
}
