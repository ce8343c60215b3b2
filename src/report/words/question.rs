//! What was asked, and what it took for granted.

use indexmap::IndexSet;
use itertools::Itertools;

use super::figures::counted;
use super::names::spoken;
use crate::games::catalogue::{about, changing_files};
use crate::lang::Setting;
use crate::scenario::{Baseline, Level, Repetition, Scenario, Sweep};
use crate::study::PointResult;
use crate::text::names::listed;

/// With more games than this, they are counted and not named.
const MOST_GAMES: usize = 4;

/// "resist in NetHack 3.6, until 1d6 > 4".
pub fn question(scenario: &Scenario) -> String {
    format!("{} in {}", scenario.event, setting(scenario, ""))
}

/// The games, the parameters that are `given`, and the conditions.
pub fn setting(scenario: &Scenario, given: &str) -> String {
    let with = (!given.is_empty()).then(|| format!("with {given}"));
    [games(scenario)].into_iter().chain(with).chain(conditions(scenario)).join(", ")
}

/// Each game's title, and any of the user's files that change the event there.
fn games(scenario: &Scenario) -> String {
    let changed = |title: String, sweeps: &[Sweep]| {
        let files = sweeps.iter().flat_map(|sweep| changing_files(&sweep.question.signature, &sweep.game));
        match files.collect::<IndexSet<_>>() {
            files if files.is_empty() => title,
            files => format!("{title} (as changed by {})", listed(files)),
        }
    };
    match scenario.sweeps.len() {
        ..=MOST_GAMES => {
            listed(scenario.sweeps.chunks(1).map(|one| changed(one[0].game.title().to_owned(), one)))
        }
        many => changed(format!("{many} games"), &scenario.sweeps),
    }
}

/// How plays are kept, repeated and compared.
fn conditions(scenario: &Scenario) -> Vec<String> {
    let (extras, mut parts) = (&scenario.sweeps[0].question.extras, Vec::new());
    for (word, condition) in [("given", &extras.given), ("until", &extras.until)] {
        let Some(condition) = condition else { continue };
        parts.push(format!("{word} {}", in_words(scenario, condition.span.text())));
    }
    match scenario.repetition {
        Repetition::Repeat(times, _) => {
            parts.push(format!("added up over {}", counted(times, "play", "plays")));
        }
        Repetition::Until { max_tries: Some(most) } => {
            parts.push(format!("in at most {}", counted(most, "try", "tries")));
        }
        _ => {}
    }
    parts.extend(scenario.baseline.iter().map(|baseline| match baseline {
        Baseline::Game(sweep) => format!("against {}", scenario.sweeps[*sweep].game.title()),
        Baseline::Param { .. } => format!("against {}", baseline.describe(scenario)),
    }));
    parts
}

/// A condition as its rule words it, if it is one outcome or its opposite; and otherwise as it was typed.
fn in_words(scenario: &Scenario, typed: &str) -> String {
    let (opening, name) = typed.strip_prefix('!').map_or(("", typed), |name| ("it is not so that ", name));
    let wording = scenario.sweeps[0].question.signature.outcome(name.trim()).map(|outcome| &outcome.wording);
    wording
        .filter(|wording| wording.is_truth)
        .map_or(typed.to_owned(), |wording| format!("{opening}{}", wording.text))
}

/// A parameter that is not swept.
pub struct Fixed<'f> {
    pub column: usize,
    pub name: &'f str,
    /// None for a default that follows from something that is swept.
    pub value: Option<&'f Setting>,
}

/// Where a parameter's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Question,
    Hero,
    Default,
}

impl Origin {
    pub fn of(scenario: &Scenario, points: &[PointResult], column: usize) -> Self {
        match scenario.columns[column].is_given {
            true => Self::Question,
            false if points.iter().any(|point| point.filled.contains(&column)) => Self::Hero,
            false => Self::Default,
        }
    }
}

/// The parameters that are not swept, and have their values from there.
pub fn fixed<'f>(scenario: &'f Scenario, points: &'f [PointResult], origin: Origin) -> Vec<Fixed<'f>> {
    let is_from_there = |at| Origin::of(scenario, points, at) == origin;
    let columns =
        scenario.columns.iter().enumerate().filter(|(at, column)| !column.is_swept && is_from_there(*at));
    let found = columns.filter_map(|(at, column)| {
        let mut values = points.iter().filter_map(|point| point.params[at].as_ref()).peekable();
        let first = *values.peek()?;
        let value = values.map(Setting::to_string).all_equal().then_some(first);
        Some(Fixed { column: at, name: &column.name.text, value })
    });
    found.collect()
}

/// Parameters as they would be typed: "monster = Archon, xl = 1".
pub fn typed<'f>(params: impl IntoIterator<Item = &'f Fixed<'f>>) -> String {
    let typed = |fixed: &Fixed| match fixed.value {
        Some(value) => format!("{} = {}", fixed.name, spoken(value)),
        None => format!("{} (varies)", fixed.name),
    };
    params.into_iter().map(typed).join(", ")
}

/// What the event says that it holds fixed, once for all the games that say the same.
pub fn held_fixed(scenario: &Scenario) -> IndexSet<String> {
    let said = scenario.sweeps.iter().map(|sweep| about(&sweep.question.signature).held_fixed);
    said.filter(|held| !held.is_empty()).collect()
}

/// The levels of the quantiles and the tries that are shown: 50%, 95%, and those that were asked for.
pub fn levels(scenario: &Scenario) -> Vec<Level> {
    let asked = scenario.quantiles.iter().copied();
    [Level::MEDIAN, Level::P95].into_iter().chain(asked).sorted().dedup().collect()
}
