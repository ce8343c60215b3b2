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
