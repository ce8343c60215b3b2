//! Could a log of real play have come from a rule?
//!
//! Two things are tested: the log's total, which shows a shift, and its shape, which shows values
//! that come up too often or too seldom. The smaller p-value is doubled to allow for both. Neither
//! leans on a large-sample formula unless the sample is large.
//!
//! Simulated trials are a sample too. If they and the log come from one rule, then the smaller of the
//! two is a random pick from both together, so it takes the same tests, drawn without replacement.

use rand::Rng;
use rand::distr::{Distribution as _, StandardUniform};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::confidence::FALSE_REJECTION;
use super::figures::{Moments, Sum, sum};
use super::verdict;
use crate::distribution::{Counts, Distribution};

/// A chi-squared test is trusted once every cell expects this many.
const AMPLE: f64 = 25.0;
/// The most samples made up from the rule to rank a small one among.
const REPLICAS: u32 = 9_999;
/// Once this many replicas lie further out, more would change no verdict (Besag and Clifford, 1991).
const ENOUGH_FURTHER: u32 = 250;
/// The longest sample that is replicated.
const MOST_REPLICATED: u64 = 2_000;
/// The part of the shape's false alarms that goes to the bound on single values.
const SINGLE_VALUES: f64 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub events: u64,
    pub mean: f64,
    pub p_value: f64,
    /// A logged value that the rule cannot give.
    pub impossible: Option<i32>,
    /// How many samples of the log are tested in all. Any of them may be unusual by chance.
    pub samples: usize,
}

impl Fit {
    pub const DOUBTFUL: f64 = 0.05;

    /// `totals` is the distribution of the total of as many plays as the log has, if that is known.
    pub fn to_exact(
        log: &Counts,
        rule: &Distribution,
        totals: Option<&[(i32, f64)]>,
        generator: &mut impl Rng,
    ) -> Self {
        let stray = log.0.iter().map(|seen| seen.0).find(|&value| rule.chance_of(value).is_none());
        match stray.filter(|_| rule.is_exhaustive()) {
            Some(_) => Self { impossible: stray, ..Self::new(log, 0.0) },
            None => Self::new(log, Test { sample: log, rule, pool: None }.p_value(totals, generator)),
        }
    }

    pub fn to_trials(log: &Counts, trials: &Counts, generator: &mut impl Rng) -> Self {
        let both: Counts = log.0.iter().chain(&trials.0).copied().collect();
        let rule = Distribution { chances: both.shares(), ..Distribution::default() };
        let sample = if log.trials() <= trials.trials() { log } else { trials };
        Self::new(log, Test { sample, rule: &rule, pool: Some(both.trials()) }.p_value(None, generator))
    }

    fn new(log: &Counts, p_value: f64) -> Self {
        Self {
            events: log.trials(),
            mean: log.total() as f64 / log.trials() as f64,
            p_value,
            impossible: None,
            samples: 1,
        }
    }

    pub fn is_rejected(&self) -> bool {
        self.p_value * (self.samples as f64) < FALSE_REJECTION
    }

    pub fn verdict(&self) -> &'static str {
        match self.p_value {
            _ if self.impossible.is_some() => "impossible",
            _ if self.is_rejected() => "inconsistent",
            p if p < Self::DOUBTFUL => "doubtful",
            _ => "consistent",
        }
    }
}

struct Test<'t> {
    sample: &'t Counts,
    rule: &'t Distribution,
    /// The size of the pool whose shares the rule is, if the sample was picked from one.
    pool: Option<u64>,
}

impl Test<'_> {
    fn p_value(&self, totals: Option<&[(i32, f64)]>, generator: &mut impl Rng) -> f64 {
        let own = self.sample.total() as f64;
        let exact = totals.map(|totals| {
            let tail = |side: fn(&f64, &f64) -> bool| {
                sum(totals.iter().filter(|other| side(&other.0.into(), &own)).map(|other| other.1))
            };
            2.0 * tail(f64::le).min(tail(f64::ge))
        });
        // With two values the total says everything, and gives the binomial test or Fisher's.
        let is_twofold = self.rule.chances.len() <= 2 && self.rule.is_exhaustive();
        let (of_total, of_shape) = match (exact, self.sample.trials()) {
            (Some(exact), _) if is_twofold => return exact.min(1.0),
            (_, ..=MOST_REPLICATED) if is_twofold => return self.among_replicas(generator).0.min(1.0),
            (_, ..=MOST_REPLICATED) => self.among_replicas(generator),
            _ => (self.normal_total(), self.chi_squared()),
        };
        // Pooling hides a rare value that comes far too often. Chernoff's bound does not, and it holds
        // without replacement too (Hoeffding, 1963).
        let of_values = verdict::compare(self.sample, self.rule, 1).p_bound;
        let of_shape = (of_shape / (1.0 - SINGLE_VALUES)).min(of_values / SINGLE_VALUES);
        if is_twofold { of_shape } else { 2.0 * exact.unwrap_or(of_total).min(of_shape) }.min(1.0)
    }

    /// What picking without replacement leaves of a variance.
    fn narrowing(&self) -> f64 {
        self.pool.map_or(1.0, |pool| (pool - self.sample.trials()) as f64 / (pool - 1) as f64)
    }

    /// Twice the smaller tail of a normal curve, or 1 where rare values weigh too much to trust one.
    fn normal_total(&self) -> f64 {
        let (size, Moments { mean, variance, .. }) =
            (self.sample.trials() as f64, Moments::of(&self.rule.chances));
        let cubed = |distance: f64| distance * distance * distance;
        let third = sum(self
            .rule
            .chances
            .iter()
            .map(|&(value, chance)| cubed((f64::from(value) - mean).abs()) * chance));
        if size * cubed(variance) <= 100.0 * third * third {
            return 1.0;
        }
        let distance = ((self.sample.total() as f64 - mean * size).abs() - 0.5).max(0.0);
        2.0 * Normal::standard().sf(distance / (variance * size * self.narrowing()).sqrt())
    }

    /// Pearson's test, with neighbouring values pooled. Unlike G, his statistic has the mean of the
    /// chi-squared law however many cells there are.
    fn chi_squared(&self) -> f64 {
        let size = self.sample.trials() as f64;
        let (mut cells, mut cell, mut so_far) = (Vec::new(), (0.0, 0.0), Sum::default());
        for &(value, chance) in &self.rule.chances {
            cell = (cell.0 + self.sample.count_of(value) as f64, cell.1 + chance * size);
            let rest = (1.0 - so_far.add(chance)) * size;
            if cell.1.min(rest) >= AMPLE {
                cells.push(std::mem::take(&mut cell));
            }
        }
        let terms = cells
            .iter()
            .chain([&cell])
            .map(|(seen, expected)| (seen - expected) * (seen - expected) / expected);
        ChiSquared::new(cells.len() as f64).map_or(1.0, |law| law.sf(sum(terms) / self.narrowing()))
    }

    /// Ranks the total, and the shape by its G statistic, among made-up samples. That holds at any size.
    fn among_replicas(&self, generator: &mut impl Rng) -> (f64, f64) {
        let (size, chances) = (self.sample.trials() as usize, &self.rule.chances);
        let term = |seen: f64, chance: f64| seen * libm::log(seen / (size as f64 * chance));
        let own_term =
            |&(value, seen): &(i32, u64)| term(seen as f64, self.rule.chance_of(value).unwrap_or(0.0));
        let (own_total, own_g) = (self.sample.total() as f64, sum(self.sample.0.iter().map(own_term)));
        let mut so_far = Sum::default();
        let ladder: Vec<f64> = chances.iter().map(|entry| so_far.add(entry.1)).collect();
        let (mut further, mut made, mut draws) = ([0; 3], 0, Vec::new());
        while made < REPLICAS && further.iter().any(|&count| count < ENOUGH_FURTHER) {
            self.draw(&mut draws, size, generator);
            let (mut total, mut g, mut rest) = (0.0, 0.0, &draws[..]);
            while let Some(&least) = rest.first() {
                let at = ladder.partition_point(|&step| step <= least).min(ladder.len() - 1);
                let seen = rest.partition_point(|&draw| draw < ladder[at]).max(1);
                total += f64::from(chances[at].0) * seen as f64;
                g += term(seen as f64, chances[at].1);
                rest = &rest[seen..];
            }
            for (count, is_further) in
                further.iter_mut().zip([total <= own_total, total >= own_total, g >= own_g - 1e-9])
            {
                *count += u32::from(is_further);
            }
            made += 1;
        }
        let [below, above, shape] = further.map(|count| f64::from(1 + count) / f64::from(1 + made));
        (2.0 * below.min(above), shape)
    }

    /// Points between 0 and 1, in rising order. Each member of a pool has one point, and is drawn once at most.
    fn draw(&self, draws: &mut Vec<f64>, size: usize, generator: &mut impl Rng) {
        let place = |u: f64| self.pool.map_or(u, |pool| ((u * pool as f64).floor() + 0.5) / pool as f64);
        draws.clear();
        while draws.len() < size {
            draws.extend(StandardUniform.sample_iter(&mut *generator).take(size - draws.len()).map(place));
            draws.sort_by(f64::total_cmp);
            draws.dedup();
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    fn rule(weights: impl IntoIterator<Item = (i32, u64)>) -> Distribution {
        Distribution { chances: Counts::from_iter(weights).shares(), ..Distribution::default() }
    }

    fn die(sides: i32) -> Distribution {
        rule((1..=sides).map(|face| (face, 1)))
    }

    fn exact(log: &[(i32, u64)], rule: &Distribution, totals: Option<&[(i32, f64)]>) -> f64 {
        Fit::to_exact(&Counts(log.to_vec()), rule, totals, &mut Pcg64Mcg::seed_from_u64(1)).p_value
    }

    fn simulated(log: &[(i32, u64)], trials: &[(i32, u64)]) -> f64 {
        Fit::to_trials(&Counts(log.to_vec()), &Counts(trials.to_vec()), &mut Pcg64Mcg::seed_from_u64(1))
            .p_value
    }

    fn play(rule: &Distribution, times: usize, generator: &mut Pcg64Mcg) -> Counts {
        let mut so_far = Sum::default();
        let ladder: Vec<f64> = rule.chances.iter().map(|entry| so_far.add(entry.1)).collect();
        let mut counts: Vec<_> = rule.chances.iter().map(|entry| (entry.0, 0)).collect();
        for u in StandardUniform.sample_iter(generator).take(times) {
            counts[ladder.partition_point(|step: &f64| *step <= u)].1 += 1;
        }
        counts.into_iter().collect()
    }

    #[test]
    fn a_coin_gets_the_exact_binomial_test() {
        let four_tosses = rule([(0, 1), (1, 4), (2, 6), (3, 4), (4, 1)]).chances;
        assert_eq!(exact(&[(1, 4)], &rule([(0, 1), (1, 1)]), Some(&four_tosses)), 2.0 / 16.0);
    }

    /// Five alike from a d3 has a chance of 3/243, and is doubled for there being two tests.
    #[test]
    fn a_wrong_shape_with_the_right_total_is_caught() {
        assert!((exact(&[(2, 5)], &die(3), None) - 6.0 / 243.0 / 0.9).abs() < 0.008);
        assert!(exact(&[(1, 900), (2, 1200), (3, 900)], &die(3), None) < 1e-9);
        assert_eq!(exact(&[(1, 1000), (2, 1000), (3, 1000)], &die(3), None), 1.0);
    }

    #[test]
    fn a_rare_value_that_comes_too_often_is_caught() {
        let rare_two = rule([(1, 1_000_000), (2, 1), (3, 1_000_000)]);
        assert!(exact(&[(1, 1500), (2, 10), (3, 1500)], &rare_two, None) < 1e-9);
        let trials = [1, 2, 3, 4, 5, 6].map(|face| (face, 100_000));
        for times in [3, 100_000, 10_000_000] {
            assert!(simulated(&[(999, times)], &trials) < 1e-9, "{times}");
        }
    }

    /// Fisher's lady: all four right has a chance of 1/70 in each tail.
    #[test]
    fn two_small_samples_are_permuted() {
        assert!((simulated(&[(1, 4)], &[(0, 4)]) - 2.0 / 70.0).abs() < 0.008);
    }

    #[test]
    fn very_many_cells_do_not_drift() {
        let (rule, generator) = (die(200_000), &mut Pcg64Mcg::seed_from_u64(2));
        let of_shape =
            |_| Test { sample: &play(&rule, 5_100_000, generator), rule: &rule, pool: None }.chi_squared();
        let p_values: Vec<f64> = (0..3).map(of_shape).collect();
        // By Fisher's method, the product of three uniform values is under 0.001 three times in 100.
        assert!(p_values.iter().product::<f64>() > 0.001, "{p_values:?}");
    }

    /// `cargo test --lib honest_logs -- --nocapture` prints the rates.
    #[test]
    fn honest_logs_are_seldom_rejected() {
        let geometric = rule((0..30).map(|value| (value, 1 << (30 - value))));
        let jackpot = rule([(0, 5000), (1, 4999), (100_000, 1)]);
        let rules = [rule([(0, 7), (1, 3)]), die(6), die(1000), geometric, jackpot];
        let generator = &mut Pcg64Mcg::seed_from_u64(3);
        for is_simulated in [false, true] {
            let (mut logs, mut doubtful, mut rejected) = (0.0_f64, 0.0, 0.0);
            for (rule, (events, trials)) in
                rules.iter().flat_map(|rule| [(8, 3000), (3000, 8), (6000, 2500)].map(|sizes| (rule, sizes)))
            {
                for _ in 0..100 {
                    let log = play(rule, events, generator);
                    let fit = match is_simulated {
                        true => Fit::to_trials(&log, &play(rule, trials, generator), generator),
                        false => Fit::to_exact(&log, rule, None, generator),
                    };
                    logs += 1.0;
                    doubtful += f64::from(fit.p_value < Fit::DOUBTFUL);
                    rejected += f64::from(fit.is_rejected());
                }
            }
            println!(
                "simulated: {is_simulated}; of {logs} logs, {doubtful} under 0.05 and {rejected} under 0.001"
            );
            let most = |rate: f64| logs * rate + 3.0 * (logs * rate).sqrt();
            assert!(doubtful <= most(Fit::DOUBTFUL) && rejected <= most(FALSE_REJECTION));
            assert!(doubtful >= logs * Fit::DOUBTFUL / 5.0, "a test that never alarms has no power");
        }
    }
}
