//! What the two engines find out about one outcome.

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
        let given_up =
            |most| self.all_fail(most) * ((2.0 * f64::from(most) - 1.0) * self.success + self.all_fail(most));
        (self.all_fail(1) - self.most.map_or(0.0, given_up)).max(0.0).sqrt() / self.success.max(RAREST)
    }
}

/// The simulator's answer: how often each value came up, in rising order of value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub Vec<(i32, u64)>);

impl Counts {
    pub fn trials(&self) -> u64 {
        self.0.iter().map(|entry| entry.1).sum()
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
        let mut counts: Vec<_> = entries.into_iter().filter(|entry| entry.1 > 0).collect();
        counts.sort_unstable();
        counts.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
        Self(counts)
    }
}
