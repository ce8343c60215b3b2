//! The sentence that a sweep opens with: its lowest and highest figures, and where they lie.

use itertools::Itertools;

use super::lead::{Lead, why_not};
use crate::report::amount::Amount;
use crate::report::axes;
use crate::report::number::grouped;
use crate::report::subject::Subject;
use crate::report::table::{Entry, View, in_passing, range, ties};
use crate::report::words;
use crate::scenario::Dimension;
use crate::study::PointResult;

/// The values of an axis are counted and not named, if they would take more characters than this.
const LONGEST_NAMED: usize = 48;

pub fn lead<'l>(view: &View, subject: &Subject) -> Option<Lead<'l>> {
    let all = view.digest.points.iter().map(|point| (point, Entry { subject, point }.first_figure()));
    let all: Vec<_> = all.filter(|(_, amount)| amount.number.is_some()).collect();
    let amounts = all.iter().map(|(_, amount)| amount);
    let (lowest, highest) = amounts.minmax_by(|a, b| a.or_zero().total_cmp(&b.or_zero())).into_option()?;
    let is_mean = !subject.is_chance() && subject.varies();
    let on_average = if is_mean { " on average" } else { "" };
    let figure = in_passing(lowest);
    if figure == in_passing(highest) {
        let place =
            if all.len() == view.digest.points.len() { "at every point" } else { "wherever it has a figure" };
        let reason = all.iter().map(|&(point, _)| why_not(Entry { subject, point })).all_equal_value();
        let sentences = reason.ok().flatten().into_iter().collect();
        return Some(Lead { sentences, ..Lead::new(subject, figure, format!("{on_average}, {place}")) });
    }
    let place = |end| {
        let tied = all.iter().filter(|(_, amount)| ties(amount, end));
        place(view, &tied.map(|&(point, _)| point).collect_vec())
    };
    let places = match ties(lowest, highest) {
        true => ", which is within the noise of the simulation".to_owned(),
        false => format!("; lowest for {}, and highest for {}", place(lowest), place(highest)),
    };
    let range = format!("from {} to {}", as_end(lowest), as_end(highest));
    Some(Lead::new(subject, range, format!("{on_average}{places}")))
}

/// As one end of a range, where "never" is 0%.
fn as_end(amount: &Amount) -> String {
    let certain = amount.odds.filter(|&odds| words::certainty(odds).is_some() && amount.words.is_none());
    certain.map_or_else(|| in_passing(amount), |odds| words::percent(odds, None))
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
                _ => format!("{} and {}", own[0].text, words::counted(own.len() - 1, "other", "others")),
            };
            let name = axes::name(scenario, axis);
            parts.push(if axis == Dimension::Game { values } else { format!("{name} = {values}") });
        }
    }
    let first = axes::label(scenario, points[0]);
    match points.len() {
        count if count == crossings && !parts.is_empty() => parts.join(" with "),
        1 => first,
        count => format!("{} points, such as {first}", grouped(count)),
    }
}
