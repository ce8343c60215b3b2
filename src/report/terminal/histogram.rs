//! A distribution as bars of text.

use crate::report::rows::chances;
use crate::report::words;
use crate::stats::figures::{Odds, quantile, sum};
use crate::study::OutcomeResult;

const MOST_BARS: i64 = 20;
const WIDTH: f64 = 40.0;
/// The share of a long tail that is gathered into its last bar.
const TAIL: f64 = 0.005;

pub fn histogram(outcome: &OutcomeResult) -> String {
    let bars = bars(&chances(outcome), |value| words::value(outcome, value as i32));
    let tallest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
    let label_width = bars.iter().map(|bar| bar.0.len()).max().unwrap_or(0);
    let line = |(at, (label, chance)): (usize, &(String, f64))| {
        let miss = sum(bars.iter().enumerate().filter(|other| other.0 != at).map(|other| other.1.1));
        let percent =
            if *chance > 0.0 { words::percent(Odds { hit: *chance, miss }, Some(1)) } else { "-".to_owned() };
        let bar = "#".repeat((WIDTH * chance / tallest).round() as usize);
        format!("  {label:>label_width$} {percent:>7} {bar}").trim_end().to_owned() + "\n"
    };
    if bars.len() > 1 { bars.iter().enumerate().map(line).collect() } else { String::new() }
}

/// A bar for each value if they are few; else for runs of equal width, with the tails gathered.
fn bars(chances: &[(i32, f64)], name: impl Fn(i64) -> String) -> Vec<(String, f64)> {
    let (Some(low), Some(high)) = (quantile(chances, TAIL), quantile(chances, 1.0 - TAIL)) else {
        return Vec::new();
    };
    if chances.len() as i64 <= MOST_BARS {
        return chances.iter().map(|&(value, chance)| (name(value.into()), chance)).collect();
    }
    let [least, low, high, most] = [chances[0].0, low, high, chances[chances.len() - 1].0].map(i64::from);
    // A short tail is not worth gathering.
    let short = (high - low) / 10;
    let (low, high) =
        (if low - least <= short { least } else { low }, if most - high <= short { most } else { high });
    let width = (high - low) / MOST_BARS + 1;
    let count = (high - low) / width + 1;
    let mut totals = vec![0.0; count as usize];
    for &(value, chance) in chances {
        totals[((i64::from(value) - low) / width).clamp(0, count - 1) as usize] += chance;
    }
    let label = |bar: i64| match (low + bar * width, low + (bar + 1) * width - 1) {
        (_, last) if bar == 0 && least < low => format!("..{}", name(last)),
        (first, last) if bar == count - 1 && most > last => format!("{}..", name(first)),
        (first, last) if first == last.min(most) => name(first),
        (first, last) => format!("{}..{}", name(first), name(last.min(most))),
    };
    (0..count).map(label).zip(totals).collect()
}
