//! What an answer takes for granted: the hero, the defaults that bear on it, and what its rule leaves out.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::report::axes;
use crate::report::defaults::{Alternative, Assumption, Bearing, Swing};
use crate::report::table::{View, in_passing};
use crate::report::words::{self, Fixed, Origin};
use crate::scenario::GameFrom;
use crate::study::PointResult;

/// The defaults that get a sentence each, at a lone point and over a sweep.
const MOST_TOLD: [usize; 2] = [3, 1];
const MOST_CAUTIONS: usize = 6;
/// The points that are named beside a caution.
const MOST_NAMED: usize = 3;

/// The defaults that may change some figure, each with its bearing on the main one.
pub fn defaults<'v>(view: &'v View) -> Vec<(Fixed<'v>, &'v Assumption)> {
    let defaults = words::fixed(view.scenario, &view.digest.points, Origin::Default);
    let judged = defaults.into_iter().filter_map(|fixed| {
        let assumption = view.assumptions().iter().find(|found| found.column == fixed.column)?;
        Some((fixed, assumption))
    });
    judged.filter(|default| !matches!(default.1.bearing, Bearing::Nothing)).collect()
}

/// What came from the hero, if there is one.
pub fn of_hero(view: &View) -> Vec<String> {
    let Some(hero) = &view.scenario.hero else { return Vec::new() };
    let game = view.scenario.sweeps[0].game.title();
    let filled = words::typed(&words::fixed(view.scenario, &view.digest.points, Origin::Hero));
    let parts = [if hero.game == GameFrom::Hero { game } else { "" }, &filled];
    let taken = match parts.into_iter().filter(|part| !part.is_empty()).join(", ") {
        nothing if nothing.is_empty() => "Nothing that is known of your hero bears on this.".to_owned(),
        parts => format!("From your hero: {parts}."),
    };
    let assumed = format!("Your hero's game is not known, so this is for {game}.");
    [taken].into_iter().chain((hero.game == GameFrom::Default).then_some(assumed)).collect()
}

/// The sentences on the defaults that change the main figure, and the list of the others.
pub fn sentences(view: &View) -> (Vec<String>, String) {
    let has_figures = view.focus.all().next().is_some();
    let (mut telling, slight): (Vec<_>, Vec<_>) =
        defaults(view).into_iter().partition(|(_, default)| has_figures && default.is_telling());
    telling.sort_by(|a, b| a.1.order(b.1));
    let named = words::typed(telling.iter().map(|default| &default.0));
    let opening = match telling.len() {
        0 => None,
        1 => Some(format!("That is at {named}, the default.")),
        _ => Some(format!("That is at the defaults {named}.")),
    };
    let swings = telling.iter().filter_map(|(fixed, default)| Some(sentence(view, fixed, default.swing()?)));
    let swings = swings.take(MOST_TOLD[usize::from(view.digest.tally.points > 1)]);
    (opening.into_iter().chain(swings).collect(), words::typed(slight.iter().map(|default| &default.0)))
}

/// "It would be 95% at xl = 30."
fn sentence(view: &View, fixed: &Fixed, swing: &Swing) -> String {
    let point = &view.digest.points[swing.point];
    let end = |end: &Alternative| {
        let at = words::typed([&Fixed { value: Some(&end.value), ..*fixed }]);
        format!("{} at {at}", in_passing(&end.figure))
    };
    let it = match axes::label(view.scenario, point) {
        label if label.is_empty() => "It".to_owned(),
        label => format!("For {label}, it"),
    };
    format!("{it} would be {}.", swing.ends.iter().map(end).join(", and "))
}

/// What is amiss with the hero, and what the rule warns of, and at which points unless it is at all of them.
pub fn cautions(view: &View) -> Vec<String> {
    let mut cautions: IndexMap<&str, Vec<&PointResult>> = IndexMap::new();
    for point in view.digest.sound() {
        point.remarks.cautions.iter().for_each(|caution| cautions.entry(caution).or_default().push(point));
    }
    let (all, unlisted) = (view.digest.sound().count(), cautions.len().saturating_sub(MOST_CAUTIONS));
    let placed = |(caution, points): (&str, Vec<&PointResult>)| {
        let named =
            || points.iter().take(MOST_NAMED).map(|point| axes::label(view.scenario, point)).join("; ");
        let caution = words::sentence(caution);
        match points.len().saturating_sub(MOST_NAMED) {
            _ if points.len() == all => caution,
            0 => format!("At {}: {caution}", named()),
            more => format!("At {} and {more} more: {caution}", named()),
        }
    };
    let more =
        (unlisted > 0).then(|| "Some points have other cautions. Ask about one point to see its own.".into());
    let of_hero = view.scenario.hero.iter().flat_map(|hero| hero.used.warnings());
    of_hero.chain(cautions.into_iter().take(MOST_CAUTIONS).map(placed)).chain(more).collect()
}
