//! The sentence that a sweep opens with: its lowest and highest figures, and where they lie.

use indexmap::IndexSet;

use super::lead::{Lead, why_not};
use crate::report::amount::Amount;
use crate::report::axes;
use crate::report::subject::Subject;
use crate::report::table::{Entry, View, in_passing, range, ties};
use crate::report::words;
use crate::scenario::Dimension;
use crate::study::PointResult;

/// The values of an axis are counted and not named, if they would take more characters than this.
const LONGEST_NAMED: usize = 48;

struct Found<'f> {
    point: &'f PointResult,
    number: f64,
    amount: Amount,
}

impl Found<'_> {
    /// As one end of a range, where "never" is 0%.
    fn as_end(&self) -> String {
        let certain =
            self.amount.odds.filter(|&odds| words::certainty(odds).is_some() && self.amount.words.is_none());
        certain.map_or_else(|| in_passing(&self.amount), |odds| words::percent(odds, None))
    }
}

pub fn lead<'l>(view: &View, subject: &Subject) -> Option<Lead<'l>> {
    let all = view.digest.points.iter().filter_map(|point| {
        let amount = Entry { subject, point }.first_figure();
        Some(Found { point, number: amount.number?, amount })
    });
    let all: Vec<_> = all.collect();
    let lowest = all.iter().min_by(|a, b| a.number.total_cmp(&b.number))?;
    let highest = all.iter().max_by(|a, b| a.number.total_cmp(&b.number))?;
    let is_mean = !subject.is_chance() && subject.varies();
    let on_average = if is_mean { " on average" } else { "" };
    let figure = in_passing(&lowest.amount);
    if figure == in_passing(&highest.amount) {
        let place =
            if all.len() == view.digest.points.len() { "at every point" } else { "wherever it has a figure" };
        let reasons: IndexSet<_> =
            all.iter().map(|found| why_not(Entry { subject, point: found.point })).collect();
        let sentences = if reasons.len() == 1 { reasons.into_iter().flatten().collect() } else { Vec::new() };
        return Some(Lead { sentences, ..Lead::new(subject, figure, format!("{on_average}, {place}")) });
    }
    let place = |end: &Found| {
        place(
            view,
            &all.iter()
                .filter(|found| ties(&found.amount, &end.amount))
                .map(|found| found.point)
                .collect::<Vec<_>>(),
        )
    };
    let places = match ties(&lowest.amount, &highest.amount) {
        true => ", which is within the noise of the simulation".to_owned(),
        false => format!("; lowest for {}, and highest for {}", place(lowest), place(highest)),
    };
    Some(Lead::new(
        subject,
        format!("from {} to {}", lowest.as_end(), highest.as_end()),
        format!("{on_average}{places}"),
    ))
}

/// "NetHack 3.6 with luck = 0 to 13". An axis along which the points have every value goes unsaid.
fn place(view: &View, points: &[&PointResult]) -> String {
    let (scenario, mut parts, mut crossings) = (view.scenario, Vec::new(), 1_usize);
    for axis in axes::swept(scenario) {
        let own = Vec::from_iter(axes::distinct(scenario, points.iter().copied(), axis));
        crossings = crossings.saturating_mul(own.len());
        if own.len() < axes::distinct(scenario, &view.digest.points, axis).len() {
            let values = match range(&own) {
                named if named.len() <= LONGEST_NAMED || own.len() == 1 => named,
                _ => {
                    format!("{} and {}", own[0].text, words::counted(own.len() - 1, "other", "others"))
                }
            };
            parts.push(if axis == Dimension::Game {
                values
            } else {
                format!("{} = {values}", axes::name(scenario, axis))
            });
        }
    }
    match points {
        _ if crossings == points.len() && !parts.is_empty() => parts.join(" with "),
        [only] => axes::label(scenario, only),
        _ => format!(
            "{}, such as {}",
            words::counted(points.len(), "point", "points"),
            axes::label(scenario, points[0])
        ),
    }
}
