//! One variable's chances at the end of a slice, and how far the tails that were cut could move its figures.

use super::draws::{self, Chances};
use crate::distribution::{Distribution, RAREST};
use crate::ir::bounds::Bounds;

/// The relative error that a figure may have: it then still rounds to 12 digits, give or take the last.
const ACCURACY: f64 = 5e-13;
/// No figure needs less than this to be cut. It leaves room above [`RAREST`] for a rare `given`.
const ALWAYS_TOLERATED: f64 = 1e-280;

pub struct Marginal {
    pub chances: Chances,
    /// The probability that was cut.
    pub unassigned: f64,
    /// Where the plays that were cut may end, if not just among the listed values.
    pub beyond: Option<Bounds>,
}

struct Figures {
    /// The chances of being other than 0, and of being 0.
    hit: f64,
    miss: f64,
    mean: f64,
    /// What an error in the mean is measured against, since gains and losses may cancel.
    scale: f64,
    variance: f64,
}

impl Marginal {
    fn figures(&self) -> Figures {
        let sum = |f: &dyn Fn(f64) -> f64| self.chances.iter().map(|&(x, p)| f(x.into()) * p).sum::<f64>();
        let mean = sum(&|x| x) / sum(&|_| 1.0);
        Figures {
            hit: sum(&|x| f64::from(x != 0.0)),
            miss: sum(&|x| f64::from(x == 0.0)),
            mean,
            scale: mean.abs().max(sum(&f64::abs) / 1000.0),
            variance: sum(&|x| (x - mean) * (x - mean)),
        }
    }

    /// The most probability that could be put anywhere within `ends`, and leave every figure accurate.
    fn tolerance_within(&self, ends: Bounds) -> f64 {
        let Figures { hit, miss, mean, scale, variance } = self.figures();
        let far = (mean - f64::from(ends.low)).max(f64::from(ends.high) - mean);
        let rooms = [
            (ends.single() != Some(0)).then_some(hit),
            (ends.contains(0) && miss > 0.0).then_some(miss),
            (far > 0.0).then(|| (scale / far).min(variance / (far * far))),
        ];
        (ACCURACY * rooms.into_iter().flatten().fold(1.0, f64::min)).max(ALWAYS_TOLERATED)
    }

    /// Whether the cut plays are known to end within a range that is narrow enough to reckon with.
    fn is_bounded(&self) -> bool {
        self.beyond.is_none_or(|beyond| beyond.width() < 1 << 24)
    }

    /// The most that may be cut from an answer that is called exact. Plays with no known bound are
    /// taken to end just beyond the listed ones that are as rare.
    pub fn tolerance(&self) -> f64 {
        let edge = |rows: &mut dyn Iterator<Item = &(i32, f64)>| {
            let mut so_far = 0.0;
            for &(value, chance) in rows {
                so_far += chance;
                if so_far >= self.unassigned {
                    return value;
                }
            }
            0
        };
        match self.beyond {
            _ if self.unassigned == 0.0 => 1.0,
            None => self.tolerance_within(draws::bounds(&self.chances)),
            Some(beyond) if self.is_bounded() => self.tolerance_within(beyond),
            Some(Bounds { low, high }) => self.tolerance_within(Bounds {
                low: edge(&mut self.chances.iter()).saturating_sub(1).clamp(low, high),
                high: edge(&mut self.chances.iter().rev()).saturating_add(1).clamp(low, high),
            }),
        }
    }

    /// The most that could be cut with nothing more to learn: no new value of a bounded variable, no
    /// digit of a row, and no jackpot that would move a figure.
    pub fn ideal_tolerance(&self) -> f64 {
        match self.beyond {
            _ if self.is_complete() => self.negligible(),
            Some(beyond) if !self.is_bounded() => self.tolerance_within(beyond),
            _ => 0.0,
        }
    }

    /// Whether every value that a cut play could give has a row already.
    pub fn is_complete(&self) -> bool {
        self.beyond.is_none_or(|beyond| {
            let before = |end: i64| self.chances.partition_point(|entry| i64::from(entry.0) < end) as u64;
            before(i64::from(beyond.high) + 1) - before(beyond.low.into()) == beyond.width()
        })
    }

    /// The most that could be cut without changing the 14 leading digits of any row.
    fn negligible(&self) -> f64 {
        self.chances.iter().fold(1.0, |least: f64, entry| least.min(entry.1)) * 1e-14
    }

    /// Takes an answer with a lower cutoff, unless it only adds a long list of rows that change no figure.
    pub fn refined(self, deep: Self) -> Self {
        let Some(beyond) = deep.beyond.filter(|_| deep.chances.len() > 2 * self.chances.len()) else {
            return deep;
        };
        let (ours, theirs) = (self.figures(), deep.figures());
        let is_close = |ours: f64, theirs: f64, scale: f64| (ours - theirs).abs() <= ACCURACY * scale;
        let is_accurate = is_close(ours.hit, theirs.hit, theirs.hit)
            && is_close(ours.miss, theirs.miss, theirs.miss)
            && is_close(ours.mean, theirs.mean, theirs.scale)
            && is_close(ours.variance, theirs.variance, theirs.variance);
        if is_accurate {
            Self { beyond: Some(beyond.join(draws::bounds(&deep.chances))), ..self }
        } else {
            deep
        }
    }

    pub fn listed(self) -> Distribution {
        if self.is_complete() && self.unassigned <= self.negligible() {
            return Distribution { chances: self.chances, ..Distribution::default() };
        }
        let ends = draws::bounds(&self.chances);
        let beyond = self.beyond.unwrap_or(ends);
        Distribution {
            chances: self.chances,
            // What was cut may have underflowed, and must not pass for nothing.
            unassigned: self.unassigned.max(RAREST),
            cut_below: beyond.low < ends.low,
            cut_above: beyond.high > ends.high,
        }
    }
}
