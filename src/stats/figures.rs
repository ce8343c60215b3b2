//! Means, quantiles and odds, from values in rising order with their chances.

/// Sums of chances are good to about this, so a level that is met exactly still counts as met.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    pub mean: f64,
    pub variance: f64,
    /// The third central moment.
    pub third: f64,
}

impl Moments {
    pub fn of(chances: &[(i32, f64)]) -> Self {
        let expect =
            |f: &dyn Fn(f64) -> f64| sum(chances.iter().map(|&(value, chance)| f(value.into()) * chance));
        let total = expect(&|_| 1.0);
        let mean = expect(&|value| value) / total;
        // What is left when gains and losses cancel is rounding, not a mean.
        let mean = if mean.abs() < 1e-15 * expect(&f64::abs) { 0.0 } else { mean };
        let off = |value: f64| value - mean;
        Self {
            mean,
            variance: expect(&|value| off(value) * off(value)) / total,
            third: expect(&|value| off(value) * off(value) * off(value)) / total,
        }
    }
}

/// A running sum that carries its own rounding error along (Neumaier, 1974).
#[derive(Clone, Copy, Default)]
pub struct Sum {
    total: f64,
    error: f64,
}

impl Sum {
    /// Adds a term, and gives the sum so far.
    pub fn add(&mut self, term: f64) -> f64 {
        let total = self.total + term;
        let (larger, smaller) =
            if self.total.abs() >= term.abs() { (self.total, term) } else { (term, self.total) };
        self.error += (larger - total) + smaller;
        self.total = total;
        self.total + self.error
    }
}

pub fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = Sum::default();
    terms.fold(0.0, |_, term| sum.add(term))
}

/// The smallest value that reaches the level.
pub fn quantile(chances: &[(i32, f64)], level: f64) -> Option<i32> {
    let mut so_far = Sum::default();
    chances.iter().find(|entry| so_far.add(entry.1) >= level - ROUNDING).map(|entry| entry.0)
}

/// The chances that a value is not 0, and that it is. Each is summed on its own, because 1 less
/// the one can lose all of the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    pub hit: f64,
    pub miss: f64,
}

impl Odds {
    pub fn of(chances: &[(i32, f64)]) -> Self {
        let part =
            |zero: bool| sum(chances.iter().filter(|entry| (entry.0 == 0) == zero).map(|entry| entry.1));
        let miss = part(true);
        Self { hit: if miss == 0.0 { 1.0 } else { part(false) }, miss }
    }

    /// The fewest plays that bring a hit with at least this probability.
    pub fn tries(self, level: f64) -> Option<f64> {
        let log_miss = if self.hit < 0.5 { libm::log1p(-self.hit) } else { libm::log(self.miss) };
        let tries = libm::log1p(-level) / log_miss;
        (self.hit > 0.0).then(|| (tries * (1.0 - 10.0 * ROUNDING)).ceil().max(1.0))
    }
}

/// The fraction with a denominator of at most 10,000 that the chance is, if there is one.
/// Such fractions lie at least 1e-8 apart, so a match to 14 digits is no accident.
pub fn simple_fraction(chance: f64) -> Option<(u64, u64)> {
    let (mut rest, mut last, mut before) = (chance, (1, 0), (0, 1));
    while rest.is_finite() && rest < 1e5 {
        let whole = rest as u64;
        (before, last) = (last, (whole * last.0 + before.0, whole * last.1 + before.1));
        if last.1 > 10_000 {
            break;
        } else if (last.0 as f64 / last.1 as f64 - chance).abs() <= 1e-14 * chance {
            return Some(last).filter(|fraction| fraction.1 > 1);
        }
        rest = 1.0 / (rest - whole as f64);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_that_is_met_exactly_is_met() {
        let d20: Vec<_> = (1..=20).map(|face| (face, 0.05)).collect();
        assert_eq!([0.05, 0.5, 0.95].map(|level| quantile(&d20, level)), [Some(1), Some(10), Some(19)]);
        assert_eq!(Odds { hit: 0.5, miss: 0.5 }.tries(0.5), Some(1.0));
        assert_eq!(Odds { hit: 0.95, miss: 0.05 }.tries(0.95), Some(1.0));
    }

    #[test]
    fn tries_follow_the_geometric_law() {
        let wrest = Odds { hit: 1.0 / 121.0, miss: 120.0 / 121.0 };
        assert_eq!([wrest.tries(0.5), wrest.tries(0.95)], [Some(84.0), Some(361.0)]);
        assert_eq!(Odds { hit: 1.0, miss: 0.0 }.tries(0.95), Some(1.0));
        assert_eq!(Odds { hit: 0.0, miss: 1.0 }.tries(0.95), None);
    }

    #[test]
    fn only_true_fractions_are_found() {
        assert_eq!(simple_fraction(80.0 / 90.0), Some((8, 9)));
        assert_eq!(simple_fraction(1.0 / 121.0), Some((1, 121)));
        for other in [0.0, 1.0, 1e-9, 1.0 - 1e-15, std::f64::consts::FRAC_1_PI] {
            assert_eq!(simple_fraction(other), None);
        }
    }
}
