//! What a sweep varies, and where a point stands along each.

use indexmap::IndexSet;
use itertools::Itertools;

use super::words;
use crate::lang::Setting;
use crate::scenario::{Dimension, Scenario, headings};
use crate::study::PointResult;

/// One value along an axis.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// As the CSV files write it.
    pub raw: String,
    /// As a person would.
    pub text: String,
    /// Present where the values have an order, so that a run of them can be named as a range.
    pub position: Option<i64>,
}

impl Place {
    pub fn number(number: i32) -> Self {
        Self { raw: number.to_string(), text: number.to_string(), position: Some(number.into()) }
    }

    pub fn named(raw: &str, text: String) -> Self {
        Self { raw: raw.to_owned(), text, position: None }
    }

    pub fn of_setting(setting: &Setting) -> Self {
        let raw = setting.to_string();
        match setting {
            Setting::Int(number) => Self::number(*number),
            Setting::Bool(truth) => Self::named(&raw, if *truth { "yes" } else { "no" }.to_owned()),
            Setting::Names(_) => Self::named(&raw, raw.clone()),
            Setting::Row(_, row) => {
                // Rows that are named by numbers, as strengths are, stand in their table in order.
                let text = words::spoken(setting).replace('_', " ");
                let is_ordered = text.starts_with(|first: char| first.is_ascii_digit());
                Self { text, position: is_ordered.then_some(*row as i64), raw }
            }
        }
    }
}

/// The game, if there are several, and the swept parameters.
pub fn swept(scenario: &Scenario) -> Vec<Dimension> {
    let params =
        (0..scenario.columns.len()).filter(|&at| scenario.columns[at].is_swept).map(Dimension::Param);
    (scenario.sweeps.len() > 1).then_some(Dimension::Game).into_iter().chain(params).collect()
}

pub fn name(scenario: &Scenario, axis: Dimension) -> &str {
    match axis {
        Dimension::Game => headings::GAME,
        Dimension::Outcome => headings::OUTCOME,
        Dimension::Value => Dimension::VALUE,
        Dimension::Param(at) => &scenario.columns[at].name.text,
    }
}

pub fn heading(scenario: &Scenario, axis: Dimension) -> String {
    words::heading(scenario, name(scenario, axis))
}

/// The headings of all that is swept.
pub fn headings(scenario: &Scenario) -> Vec<String> {
    swept(scenario).into_iter().map(|axis| heading(scenario, axis)).collect()
}

/// Blank where the point has no value on this axis.
pub fn place(scenario: &Scenario, point: &PointResult, axis: Dimension) -> Place {
    match axis {
        Dimension::Game => {
            let game = &point.game;
            Place::named(game.name(), scenario.labels.of(game.name()).unwrap_or(game.title()).to_owned())
        }
        Dimension::Param(at) => point.params[at].as_ref().map(Place::of_setting).unwrap_or_default(),
        Dimension::Outcome | Dimension::Value => Place::default(),
    }
}

pub fn places(scenario: &Scenario, point: &PointResult) -> Vec<Place> {
    swept(scenario).into_iter().map(|axis| place(scenario, point, axis)).collect()
}

/// The places that these points have on one axis, each once and in their order.
pub fn distinct<'p>(
    scenario: &Scenario,
    points: impl IntoIterator<Item = &'p PointResult>,
    axis: Dimension,
) -> IndexSet<Place> {
    points.into_iter().map(|point| place(scenario, point, axis)).collect()
}

/// What sets a point apart from the others: "NetHack 3.6, luck = 5".
pub fn label(scenario: &Scenario, point: &PointResult) -> String {
    let named = |axis| match place(scenario, point, axis) {
        place if place.text.is_empty() => None,
        place if axis == Dimension::Game => Some(place.text),
        place => Some(format!("{} = {}", name(scenario, axis), place.raw)),
    };
    swept(scenario).into_iter().filter_map(named).join(", ")
}

/// At most `most` of the entries, and at least 2: the first, the last, and others evenly between.
pub fn spaced<T>(entries: Vec<T>, most: usize) -> Vec<T> {
    let (count, most) = (entries.len(), most.max(2));
    if count <= most {
        return entries;
    }
    let mut wanted = (0..most).map(|at| at * (count - 1) / (most - 1)).peekable();
    entries.into_iter().enumerate().filter_map(|(at, entry)| wanted.next_if_eq(&at).map(|_| entry)).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn thinning_keeps_both_ends() {
        assert_eq!(super::spaced((0..10).collect(), 4), [0, 3, 6, 9]);
        assert_eq!(super::spaced(vec![5, 6], 4), [5, 6]);
    }
}
