//! One outcome's distribution, in few enough bars to draw.

use num_integer::gcd;

use super::{Chart, Reading, Shape};
use crate::report::rows::{ValueRow, value_rows};
use crate::report::words;
use crate::study::OutcomeResult;

const MOST_BARS: i64 = 110;
/// A range this short is drawn whole, however thin its tails.
const SHORT_RANGE: i64 = 24;
/// The chance left out at each end of a long range; and of one that its tail still makes twice as long.
const THIN_TAIL: f64 = 0.0005;
const LONG_TAIL: f64 = 0.005;

pub struct Histogram {
    pub outcome: String,
    /// Evenly spaced, and never empty.
    pub bars: Vec<Bar>,
    /// From one bar's first value to the next one's.
    pub pitch: i64,
}

pub struct Bar {
    pub first: i64,
    pub last: i64,
    pub reading: Reading,
}

impl Bar {
    pub fn label(&self) -> String {
        match self.first == self.last {
            true => self.first.to_string(),
            false => format!("{} to {}", self.first, self.last),
        }
    }
}

pub fn chart(title: String, heading: &str, outcome: &OutcomeResult) -> Option<Chart> {
    let (low, high) = window(outcome)?;
    let inside = || value_rows(outcome).filter(|row| (low..=high).contains(&row.value.into()));
    // Where only every tenth value can occur, bars of any other pitch would show a false comb.
    let step = inside().fold(0, |step, row| gcd(step, i64::from(row.value) - low)).max(1);
    let group = (high - low) / step / MOST_BARS + 1;
    let pitch = step * group;
    let mut sums = vec![(0.0, 0); ((high - low) / pitch + 1) as usize];
    let end = low + pitch * sums.len() as i64;
    let mut outside = 0.0;
    for row in value_rows(outcome) {
        let value = i64::from(row.value);
        if (low..end).contains(&value) {
            let sum = &mut sums[((value - low) / pitch) as usize];
            *sum = (sum.0 + row.exact.unwrap_or(0.0), sum.1 + row.seen.map_or(0, |seen| seen.0));
        } else {
            outside += row.chance();
        }
    }
    let trials = outcome.counts.as_ref().map(|counts| counts.trials()).filter(|&trials| trials > 0);
    let bar = |(at, (chance, count)): (usize, (f64, u64))| {
        let exact = outcome.exact.as_ref().map(|_| chance);
        let mut reading = Reading::of_chance(exact, trials.map(|trials| (count, trials)));
        reading.text = match reading.exact {
            None if count == 0 => "not seen".into(),
            // Another value is possible, so this one is not certain, whatever its chance rounds to.
            _ => words::share(reading.best().min(1.0 - f64::EPSILON)),
        };
        let first = low + pitch * at as i64;
        Bar { first, last: first + pitch - step, reading }
    };
    let bars = sums.into_iter().enumerate().map(bar).collect();
    let remarks = [
        outcome.codes.as_ref().map(|_| {
            format!("The axis has codes: {high} stands for {}.", words::value(outcome, high as i32))
        }),
        (group > 1).then(|| format!("Each bar spans {pitch} values.")),
        (outside > 0.0).then(|| format!("Values beyond the chart have {} in all.", words::share(outside))),
    ];
    let shape = Shape::Histogram(Histogram { outcome: heading.to_owned(), bars, pitch });
    Some(Chart { title, remarks: remarks.into_iter().flatten().collect(), is_chance: true, shape })
}

/// The lowest and the highest value to draw.
fn window(outcome: &OutcomeResult) -> Option<(i64, i64)> {
    let [whole, thin, long] = [-1.0, THIN_TAIL, LONG_TAIL].map(|tail| {
        let is_central = |row: &ValueRow| row.at_most > tail && row.at_least > tail;
        let mut values = value_rows(outcome).filter(is_central).map(|row| i64::from(row.value));
        values.next().map(|low| (low, values.last().unwrap_or(low)))
    });
    let length = |(low, high): (i64, i64)| high - low;
    match (length(whole?), length(thin?), length(long?)) {
        (..=SHORT_RANGE, ..) | (_, 0, _) => whole,
        (_, wide, narrow) if wide > SHORT_RANGE && narrow > 0 && wide > 2 * narrow => long,
        _ => thin,
    }
}
