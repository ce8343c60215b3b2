//! Could a log of real play have come from a rule?
//!
//! Two things are tested: the log's total, which shows a shift, and its shape, which shows values
//! that come up too often or too seldom. The smaller p-value is doubled to allow for both. Neither
//! leans on a large-sample formula unless the sample is large.

use rand::Rng;
use rand::distr::{Distribution as _, StandardUniform};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::figures::{Moments, Sum, sum};
use crate::distribution::Counts;

/// A chi-squared test is trusted once every cell expects this many.
const AMPLE: f64 = 25.0;
/// Logs made up from the rule to judge a small log's shape by. They bound its p-value from below.
const REPLICAS: u64 = 9_999;
/// The longest log that is replicated.
const MOST_REPLICATED: u64 = 2_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub events: u64,
    pub mean: f64,
    pub p_value: f64,
    /// A logged value that the rule cannot give.
    pub impossible: Option<i32>,
}

impl Fit {
    pub const DOUBTFUL: f64 = 0.05;
    pub const REJECTED: f64 = 0.001;

    pub fn is_rejected(&self) -> bool {
        self.p_value < Self::REJECTED
    }

    pub fn verdict(&self) -> &'static str {
        match self.p_value {
            _ if self.impossible.is_some() => "impossible",
            p if p < Self::REJECTED => "inconsistent",
            p if p < Self::DOUBTFUL => "doubtful",
            _ => "consistent",
        }
    }
}

/// What a log is tested against.
pub struct Rule<'r> {
    pub chances: &'r [(i32, f64)],
    /// How likely the values that are not listed can be, all together.
    pub unlisted: Option<f64>,
    /// The distribution of the total of as many plays as the log has, if it could be worked out.
    pub total: Option<&'r [(i32, f64)]>,
}

pub fn test(log: &Counts, rule: &Rule, generator: &mut impl Rng) -> Fit {
    let events = log.trials();
    let total: f64 = log.0.iter().map(|&(value, count)| f64::from(value) * count as f64).sum();
    let place = |value: i32| rule.chances.binary_search_by_key(&value, |entry| entry.0);
    let mut fit = Fit { events, mean: total / events as f64, p_value: 0.0, impossible: None };
    if let Some(&(stray, _)) = log.0.iter().find(|seen| place(seen.0).is_err()) {
        match rule.unlisted {
            Some(chance) => fit.p_value = (chance * events as f64).min(1.0),
            None => fit.impossible = Some(stray),
        }
        return fit;
    }
    let of_total = total_test(total, events, rule);
    fit.p_value = match rule.chances.len() {
        // With two values, the total says everything.
        ..=2 => of_total,
        _ => 2.0 * of_total.min(shape_test(log, rule.chances, generator)),
    }
    .min(1.0);
    fit
}

/// Twice the smaller tail. For two values this is the exact binomial test.
fn total_test(total: f64, events: u64, rule: &Rule) -> f64 {
    let Some(totals) = rule.total else {
        let Moments { mean, variance, .. } = Moments::of(rule.chances);
        let distance = ((total - mean * events as f64).abs() - 0.5).max(0.0);
        return if variance > 0.0 {
            2.0 * Normal::standard().sf(distance / (variance * events as f64).sqrt())
        } else {
            1.0
        };
    };
    let tail = |side: fn(&f64, &f64) -> bool| {
        sum(totals.iter().filter(|other| side(&other.0.into(), &total)).map(|other| other.1))
    };
    2.0 * tail(f64::le).min(tail(f64::ge))
}

/// The G-test. A small log is ranked among made-up ones, which is exact at any size; a large one
/// has neighbouring values pooled until the chi-squared law holds.
fn shape_test(log: &Counts, chances: &[(i32, f64)], generator: &mut impl Rng) -> f64 {
    let events = log.trials();
    let term = |seen: u64, chance: f64| {
        if seen > 0 { 2.0 * seen as f64 * libm::log(seen as f64 / (events as f64 * chance)) } else { 0.0 }
    };
    if events > MOST_REPLICATED {
        let mut cells: Vec<(u64, f64)> = vec![(0, 0.0)];
        let mut rest = 1.0;
        for &(value, chance) in chances {
            let is_full = cells.last().is_some_and(|cell| cell.1.min(rest) * events as f64 >= AMPLE);
            let cell = if is_full {
                cells.push_mut((0, 0.0))
            } else {
                cells.last_mut().expect("there is a first cell")
            };
            *cell = (cell.0 + log.count_of(value), cell.1 + chance);
            rest -= chance;
        }
        let g = sum(cells.iter().map(|&(seen, chance)| term(seen, chance)));
        return ChiSquared::new(cells.len() as f64 - 1.0).map_or(1.0, |law| law.sf(g.max(0.0)));
    }

    let mut so_far = Sum::default();
    let ladder: Vec<f64> = chances.iter().map(|entry| so_far.add(entry.1)).collect();
    let own: f64 = chances.iter().map(|&(value, chance)| term(log.count_of(value), chance)).sum();
    let mut is_as_far = || {
        let uniforms = StandardUniform.sample_iter(&mut *generator).take(events as usize);
        let mut places: Vec<_> =
            uniforms.map(|u: f64| ladder.partition_point(|&step| step <= u).min(ladder.len() - 1)).collect();
        places.sort_unstable();
        let g: f64 = places.chunk_by(usize::eq).map(|run| term(run.len() as u64, chances[run[0]].1)).sum();
        g >= own - 1e-9
    };
    (1 + (0..REPLICAS).filter(|_| is_as_far()).count()) as f64 / (1 + REPLICAS) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p_value(log: &[(i32, u64)], chances: &[(i32, f64)], total: Option<&[(i32, f64)]>) -> f64 {
        let rule = Rule { chances, unlisted: None, total };
        test(&Counts(log.to_vec()), &rule, &mut rand_pcg::Pcg64Mcg::new(0xcafe_f00d_d15e_a5e5)).p_value
    }

    #[test]
    fn a_coin_gets_the_exact_binomial_test() {
        let four_tosses =
            [(0, 1.0), (1, 4.0), (2, 6.0), (3, 4.0), (4, 1.0)].map(|(heads, ways)| (heads, ways / 16.0));
        assert_eq!(p_value(&[(1, 4)], &[(0, 0.5), (1, 0.5)], Some(&four_tosses)), 2.0 / 16.0);
    }

    /// Five alike from a d3 has a chance of 3/243, and is doubled for there being two tests.
    #[test]
    fn a_wrong_shape_with_the_right_total_is_caught() {
        let d3 = [1, 2, 3].map(|face| (face, 1.0 / 3.0));
        assert!((p_value(&[(2, 5)], &d3, None) - 6.0 / 243.0).abs() < 0.008);
        assert!(p_value(&[(1, 900), (2, 1200), (3, 900)], &d3, None) < 1e-9);
        assert_eq!(p_value(&[(1, 1000), (2, 1000), (3, 1000)], &d3, None), 1.0);
    }
}
