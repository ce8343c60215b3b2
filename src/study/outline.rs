//! The exact figures of an outcome that has too many values to list.

use super::results::Summary;
use crate::distribution::{Counts, Distribution, Outline, Wait};
use crate::stats::figures::{Moments, Odds};
use crate::stats::verdict;

/// A wait is held against its trials in this many bins of about equal chance.
const BINS: u32 = 50;

/// Puts the exact figures in place of the simulated ones, and says which they are.
pub fn fill(summary: &mut Summary, outline: &Outline, counts: Option<&Counts>, looks: u32) -> &'static str {
    match outline {
        Outline::Total { one, times } => {
            let (Moments { mean, variance, .. }, times) = (Moments::of(&one.chances), f64::from(*times));
            (summary.exact_mean, summary.sd) = (Some(mean * times), Some((variance * times).sqrt()));
            "the mean and sd are exact"
        }
        &Outline::Wait(wait) => {
            (summary.exact_mean, summary.sd, summary.wait) = (Some(wait.mean()), Some(wait.sd()), Some(wait));
            (summary.min, summary.max, summary.is_yes_or_no) = (Some(1), wait.most, false);
            summary.odds = Some(Odds { hit: 1.0, miss: 0.0 });
            if let Some(counts) = counts.filter(|counts| counts.trials() > 0) {
                summary.note_comparison(compare(wait, counts, looks));
            }
            "the mean, sd and quantiles are exact"
        }
    }
}

/// Each bin goes by the last number of tries in it.
fn compare(wait: Wait, counts: &Counts, looks: u32) -> verdict::Comparison {
    let end = wait.most.unwrap_or(i32::MAX);
    let mut ends: Vec<i32> =
        (1..BINS).filter_map(|bin| wait.quantile(f64::from(bin) / f64::from(BINS))).chain([end]).collect();
    ends.dedup();
    let beyond = |tries| if tries == end { 0.0 } else { wait.all_fail(tries) };
    let chances =
        [0].iter().chain(&ends).zip(&ends).map(|(&before, &last)| (last, beyond(before) - beyond(last)));
    let bin = |tries: i32| ends.get(ends.partition_point(|&last| last < tries)).copied().unwrap_or(tries);
    let binned = counts.0.iter().map(|&(tries, count)| (bin(tries), count)).collect();
    verdict::compare(&binned, &Distribution { chances: chances.collect(), ..Distribution::default() }, looks)
}
