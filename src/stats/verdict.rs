//! Does a simulation agree with the exact answer?
//!
//! For each possible value, the shares of "equals it" and "is at most it" are held against their
//! exact chances with Chernoff's bound, and the bounds are summed. That holds for any number of
//! trials, with no pooling of rare values.

use super::figures::Sum;
use crate::distribution::{Counts, Distribution};

/// A correct simulation is called `disagrees` with at most this probability.
pub const FALSE_ALARM: f64 = 1e-9;

/// Room for the solver's rounding.
const SLACK: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// An upper bound on the chance of a correct simulation lying this far off; usually 1.
    pub p_bound: f64,
    /// What is furthest off, if the two disagree.
    pub disagreement: Option<String>,
}

/// `looks` is how often the simulation was allowed to stop and look at its precision.
pub fn compare(counts: &Counts, exact: &Distribution, looks: u32) -> Comparison {
    let mut unlisted = counts.0.iter().filter(|seen| exact.chance_of(seen.0).is_none());
    if exact.is_exhaustive()
        && let Some((value, _)) = unlisted.next()
    {
        return Comparison {
            p_bound: 0.0,
            disagreement: Some(format!("{value} came up, which is impossible")),
        };
    }
    let trials = counts.trials() as f64;
    let mut worst = (0.0, "", 0, 0.0, 0.0);
    let mut weigh = |relation: &'static str, value: i32, seen: u64, chance: f64| {
        let share = seen as f64 / trials;
        let nearest = share.clamp(chance - SLACK, chance + exact.unassigned + SLACK).clamp(0.0, 1.0);
        let surprise = trials * divergence(share, nearest);
        if surprise > worst.0 {
            worst = (surprise, relation, value, share, chance);
        }
    };
    let (mut seen_so_far, mut chance_so_far) = (0, Sum::default());
    for &(value, chance) in &exact.chances {
        let seen = counts.count_of(value);
        seen_so_far += seen;
        weigh("", value, seen, chance);
        weigh("at most ", value, seen_so_far, chance_so_far.add(chance));
    }
    if let Some(&(value, _)) = unlisted.clone().next() {
        weigh("an unlisted value such as ", value, unlisted.map(|seen| seen.1).sum(), 0.0);
    }

    let (surprise, relation, value, share, chance) = worst;
    let events = (4 * exact.chances.len() + 2) as f64 * f64::from(looks);
    let p_bound = (events * libm::exp(-surprise)).min(1.0);
    let describe = || {
        format!("{relation}{value} came up in {share:.6e} of the trials, against a chance of {chance:.6e}")
    };
    Comparison { p_bound, disagreement: (p_bound <= FALSE_ALARM).then(describe) }
}

/// A bound on the chance that two simulations of one rule lie this far apart. Whatever the rule, the
/// trials in which an event was seen fall to the two in proportion to their sizes.
pub fn compare_samples(first: &Counts, second: &Counts) -> f64 {
    let (both, sizes): (Counts, _) =
        (first.0.iter().chain(&second.0).copied().collect(), [first.trials(), second.trials()]);
    let all = sizes[0] + sizes[1];
    let of_event = |ours: u64, seen: u64| match seen {
        0 => 0.0,
        _ => seen as f64 * divergence(ours as f64 / seen as f64, sizes[0] as f64 / all as f64),
    };
    let surprise = |ours, seen| of_event(ours, seen).max(of_event(sizes[0] - ours, all - seen));
    let (mut worst, mut ours_so_far, mut seen_so_far) = (0.0_f64, 0, 0);
    for &(value, seen) in &both.0 {
        let ours = first.count_of(value);
        (ours_so_far, seen_so_far) = (ours_so_far + ours, seen_so_far + seen);
        worst = worst.max(surprise(ours, seen)).max(surprise(ours_so_far, seen_so_far));
    }
    (8.0 * both.0.len() as f64 * libm::exp(-worst)).min(1.0)
}

/// The Kullback-Leibler divergence between two coins.
pub(super) fn divergence(seen: f64, expected: f64) -> f64 {
    if seen == expected {
        return 0.0;
    }
    let heads = if seen > 0.0 { seen * libm::log(seen / expected) } else { 0.0 };
    let tails = if seen < 1.0 { (1.0 - seen) * (libm::log1p(-seen) - libm::log1p(-expected)) } else { 0.0 };
    heads + tails
}

#[cfg(test)]
mod tests {
    use super::*;

    fn against_30_percent(counts: &[(i32, u64)]) -> Comparison {
        let exact = Distribution { chances: vec![(0, 0.7), (1, 0.3)], ..Distribution::default() };
        compare(&Counts(counts.to_vec()), &exact, 1)
    }

    #[test]
    fn bounds_match_the_worked_examples() {
        for (ones, bound, agrees) in
            [(301_000, 0.926, true), (303_000, 5.14e-9, true), (310_000, 1.73e-102, false)]
        {
            let found = against_30_percent(&[(0, 1_000_000 - ones), (1, ones)]);
            assert!((found.p_bound / bound - 1.0).abs() < 0.003, "{found:?}");
            assert_eq!(found.disagreement.is_none(), agrees);
        }
    }

    #[test]
    fn two_samples_are_held_against_each_other() {
        let coin = |ones, trials: u64| Counts(vec![(0, trials - ones), (1, ones)]);
        assert_eq!(compare_samples(&coin(300, 1000), &coin(3050, 10_000)), 1.0);
        // Thirty ones all fall to one of two like samples with a chance of 2^-30.
        let bound = compare_samples(&coin(30, 1000), &Counts(vec![(0, 1000)]));
        assert!((bound * 2_f64.powi(30) / 16.0 - 1.0).abs() < 1e-9, "{bound}");
    }

    #[test]
    fn one_impossible_value_is_enough() {
        let found = against_30_percent(&[(0, 700), (1, 299), (2, 1)]);
        assert_eq!(found.disagreement.unwrap(), "2 came up, which is impossible");
    }
}
