//! How the chance of a success grows with the tries.

use super::{Chart, Lines, Reading, Shape};
use crate::report::table::Entry;
use crate::report::words;
use crate::scenario::Figure;
use crate::stats::interval::Interval;

const MOST_DOTS: f64 = 40.0;
/// The chart runs until a success is this likely.
const NEARLY_SURE: f64 = 0.99;

pub fn chart(entry: Entry) -> Option<Chart> {
    let (once, [_, unit]) = (Reading::of(entry)?, entry.tries()?);
    let odds = entry.amount(Figure::Chance).odds.filter(|&odds| words::certainty(odds).is_none())?;
    let last = odds.tries(NEARLY_SURE).filter(|&last| (3.0..1e12).contains(&last))?;
    let step = (last / MOST_DOTS).ceil();
    let reading = |tries: f64| {
        let within = |chance: f64| -libm::expm1(tries * libm::log1p(-chance));
        let interval =
            once.interval.map(|bounds| Interval { low: within(bounds.low), high: within(bounds.high) });
        let (exact, simulated) = (once.exact.map(within), once.simulated.map(within));
        let text = words::share(within(odds.hit));
        (tries, Reading { exact, simulated, interval, text, ..Reading::default() })
    };
    let readings = (1..=(last / step).ceil() as u32).map(|count| reading(f64::from(count) * step));
    let lines = Lines { across: words::capitalised(unit), lines: vec![(String::new(), readings.collect())] };
    let title = format!("{}: the chance of at least once in so many {unit}", entry.subject.wording);
    Some(Chart { title, remarks: Vec::new(), is_chance: true, shape: Shape::Lines(lines) })
}
