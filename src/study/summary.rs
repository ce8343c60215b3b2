//! Sums up one outcome from what the engines found.

use super::results::Summary;
use crate::distribution::{Counts, Distribution};
use crate::stats::figures::{Moments, Odds};
use crate::stats::interval::Estimate;
use crate::stats::verdict;

pub fn of(counts: Option<&Counts>, exact: Option<&Distribution>, looks: u32) -> Summary {
    let mut summary = Summary {
        trials: counts.map(Counts::trials),
        estimate: counts.and_then(Estimate::of),
        ..Summary::default()
    };
    if summary.trials == Some(0) {
        summary.notes.push("no trial met the `given` condition".into());
    }
    let counts = counts.filter(|counts| counts.trials() > 0);
    let shares = counts.filter(|_| exact.is_none()).map(Counts::shares);
    let Some(chances) = exact.map(|exact| &exact.chances).or(shares.as_ref()) else { return summary };

    let (cut_below, cut_above) = exact.map_or((false, false), |exact| (exact.cut_below, exact.cut_above));
    summary.min = chances.first().filter(|_| !cut_below).map(|entry| entry.0);
    summary.max = chances.last().filter(|_| !cut_above).map(|entry| entry.0);
    summary.odds = Some(Odds::of(chances));
    summary.is_yes_or_no = chances.iter().all(|entry| matches!(entry.0, 0 | 1));
    summary.sd = summary.estimate.map(|estimate| estimate.sd);
    let Some(exact) = exact else { return summary };

    let Moments { mean, variance, .. } = Moments::of(chances);
    (summary.exact_mean, summary.sd, summary.unassigned) =
        (Some(mean), Some(variance.sqrt()), Some(exact.unassigned));
    for (is_cut, beyond) in [(cut_below, "lower"), (cut_above, "higher")] {
        summary
            .notes
            .extend(is_cut.then(|| format!("there may be {beyond} values, so rare that their tail was cut")));
    }
    if let Some(counts) = counts {
        summary.note_comparison(verdict::compare(counts, exact, looks));
        let jackpot = summary.estimate.and_then(|estimate| estimate.unmet_jackpot(counts, chances));
        summary.notes.extend(jackpot.map(|value| {
            format!(
                "no trial met the rare value {value}, so the simulated mean and its interval leave it out"
            )
        }));
    }
    summary
}
