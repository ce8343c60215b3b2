//! Figures as people read them. A possible event is never shown as 0%, nor an uncertain one as 100%.

use super::Run;
use super::number::{grouped, significant};
use crate::distribution::RAREST;
use crate::games::Game;
use crate::lang::Setting;
use crate::scenario::{Method, Repetition, Scenario};
use crate::stats::figures::{Odds, simple_fraction};
use crate::stats::fit::Fit;
use crate::stats::interval;
use crate::study::{ClaimVerdict, Difference, OutcomeResult, PointResult, Summary};

/// The most decimals spent on keeping a chance off 0% or 100%.
const MOST_DECIMALS: usize = 8;

/// A mean or the like, to five digits, or to the unit if it is larger.
pub fn figure(number: f64) -> String {
    if (1e5..1e15).contains(&number.abs()) { format!("{number:.0}") } else { significant(number, 5) }
}

/// A chance in percent, to so many decimals or else to four digits, and more if it is near an end.
pub fn percent(odds: Odds, decimals: Option<usize>) -> String {
    let (hit, miss) = (100.0 * odds.hit, 100.0 * odds.miss);
    let needed = |small: f64| (0..=MOST_DECIMALS).find(|&places| small * 10_f64.powi(places as i32) >= 1.0);
    match (decimals, needed(hit.min(miss))) {
        _ if hit == 0.0 || miss == 0.0 => format!("{hit:.0}%"),
        (Some(places), Some(needed)) => format!("{hit:.0$}%", places.max(needed)),
        (None, Some(needed)) if miss < 0.1 => format!("{}%", significant(hit, 3 + needed)),
        (_, None) if miss < hit => format!(">99.{}%", "9".repeat(MOST_DECIMALS)),
        _ => format!("{}%", significant(hit, 4)),
    }
}

/// A share whose complement is not known more finely than by subtraction.
pub fn share(share: f64) -> String {
    percent(Odds { hit: share, miss: 1.0 - share }, None)
}

/// "1 in 121"; with more digits where few would make an uncertain event "1 in 1".
pub fn one_in(odds: Odds, decimals: Option<usize>) -> String {
    let many = 1.0 / odds.hit;
    let spelt = match decimals {
        _ if odds.hit == 0.0 => return "never".into(),
        _ if odds.miss == 0.0 => return "always".into(),
        _ if (1e4..1e15).contains(&many) => grouped(many.round() as u64),
        Some(places) if many < 1e4 => format!("{many:.places$}"),
        _ => significant(many, 4),
    };
    if spelt.parse() == Ok(1.0) {
        format!("all but 1 in {}", figure(1.0 / odds.miss))
    } else {
        format!("1 in {spelt}")
    }
}

/// A bound in place of a chance of 0 or 1 that is not certain: no trial went the other way, or the
/// solver cut off a tail that might.
pub fn unseen(summary: &Summary) -> Option<String> {
    let odds = summary.odds?;
    let Some(unassigned) = summary.unassigned else { return unanimous(odds.hit, summary.estimate?.trials) };
    let bound = unassigned.max(RAREST);
    let may_be_zero = summary.min.is_none_or(|min| min < 0) && summary.max.is_none_or(|max| max > 0);
    match odds {
        _ if !is_cut(summary) => None,
        Odds { hit: 0.0, .. } => Some(format!("under {}%", significant(100.0 * bound, 2))),
        Odds { miss: 0.0, .. } if may_be_zero => Some(percent(Odds { hit: 1.0, miss: bound }, None)),
        _ => None,
    }
}

/// Whether the solver cut off a tail.
pub fn is_cut(summary: &Summary) -> bool {
    summary.is_exact() && (summary.min.is_none() || summary.max.is_none())
}

fn unanimous(hit: f64, trials: u64) -> Option<String> {
    let bound = interval::of_share(0, trials).high;
    match hit {
        0.0 => Some(format!("none in {} trials; under {}%", grouped(trials), significant(100.0 * bound, 2))),
        1.0 => Some(format!(
            "all of {} trials; over {}",
            grouped(trials),
            percent(Odds { hit: 1.0 - bound, miss: bound }, None)
        )),
        _ => None,
    }
}

/// The chance of being other than 0, with its fraction if it is a simple one.
pub fn chance(summary: &Summary) -> String {
    let Some(odds) = summary.odds else { return String::new() };
    let fraction = simple_fraction(odds.hit).filter(|_| summary.is_exact());
    let fraction = fraction.map(|(above, below)| format!(" ({above}/{below})")).unwrap_or_default();
    unseen(summary).unwrap_or_else(|| percent(odds, None) + &fraction)
}

/// The exact mean: a chance if the outcome is a yes or a no that can go either way.
pub fn exact(summary: &Summary) -> String {
    match summary.exact_mean {
        Some(_) if is_chance(summary) => chance(summary),
        mean => mean.map(figure).unwrap_or_default(),
    }
}

/// A bonus that happens to be 0 or 1 at one point is no chance, so only one that varies counts.
pub fn is_chance(summary: &Summary) -> bool {
    summary.is_yes_or_no && (summary.sd != Some(0.0) || unseen(summary).is_some())
}

/// The simulated mean and its 95% interval.
pub fn simulated(outcome: &OutcomeResult) -> [String; 2] {
    let summary = &outcome.summary;
    let Some(estimate) = summary.estimate else { return Default::default() };
    if is_chance(summary) {
        let bounds =
            interval::of_share((estimate.mean * estimate.trials as f64).round() as u64, estimate.trials);
        let words = unanimous(estimate.mean, estimate.trials).map(|words| [words, String::new()]);
        return words.unwrap_or_else(|| {
            [share(estimate.mean), format!("{} to {}", share(bounds.low), share(bounds.high))]
        });
    }
    let bounds =
        estimate.interval().map(|bounds| format!("{} to {}", figure(bounds.low), figure(bounds.high)));
    [figure(estimate.mean), bounds.unwrap_or_default()]
}

fn signed(number: f64, in_points: bool) -> String {
    let sign = if number > 0.0 { "+" } else { "" };
    format!("{sign}{}", significant(if in_points { 100.0 * number } else { number }, 4))
}

pub fn difference(summary: &Summary, point: &PointResult) -> String {
    let Some(Difference { value, interval }) = summary.difference else {
        return if point.is_baseline { "baseline".into() } else { String::new() };
    };
    let in_points = is_chance(summary);
    let bounds = interval
        .map(|bounds| format!(" ({} to {})", signed(bounds.low, in_points), signed(bounds.high, in_points)));
    format!(
        "{}{}{}",
        signed(value, in_points),
        if in_points { " points" } else { "" },
        bounds.unwrap_or_default()
    )
}

pub fn claim(summary: &Summary) -> String {
    let Some(ClaimVerdict { value, holds, error, .. }) = summary.claim else { return String::new() };
    let in_points = is_chance(summary);
    let claimed = match value {
        None => "no number".to_owned(),
        Some(value @ 0.0..=1.0) if in_points => share(value),
        Some(value) if in_points => format!("{}%", figure(100.0 * value)),
        Some(value) => figure(value),
    };
    match (holds, error) {
        (Some(true), _) => format!("{claimed} holds"),
        (Some(false), Some(error)) => format!(
            "{claimed} fails, off by {}{}",
            signed(error, in_points),
            if in_points { " points" } else { "" }
        ),
        (Some(false), None) => format!("{claimed}: fails"),
        (None, _) => format!("{claimed} cannot be judged"),
    }
}

pub fn fit_briefly(summary: &Summary) -> String {
    summary
        .fit
        .as_ref()
        .map(|fit| format!("{} (p = {})", fit.verdict(), significant(fit.p_value, 2)))
        .unwrap_or_default()
}

pub fn fit_in_full(fit: &Fit) -> String {
    let log = format!("The log's {} events, with a mean of {},", grouped(fit.events), figure(fit.mean));
    let p = significant(fit.p_value, 2);
    match fit.impossible {
        Some(value) => format!("{log} cannot come from this rule: it never gives {value}."),
        None if fit.is_rejected() => {
            format!("{log} do not fit this rule: chance alone will not explain them (p = {p}).")
        }
        None if fit.p_value < Fit::DOUBTFUL => {
            format!("{log} are unusual for this rule (p = {p}); a longer log would tell.")
        }
        None => format!("{log} are consistent with this rule (p = {p}), which does not prove it."),
    }
}

/// The headings of [`coordinates`].
pub fn axes(scenario: &Scenario) -> Vec<String> {
    let swept =
        scenario.columns.iter().filter(|column| column.is_swept).map(|column| column.name.text.clone());
    (scenario.sweeps.len() > 1).then(|| "game".to_owned()).into_iter().chain(swept).collect()
}

/// What sets a point apart from the others: its game, if there are several, and its swept values.
pub fn coordinates(scenario: &Scenario, point: &PointResult) -> Vec<String> {
    let swept = scenario
        .columns
        .iter()
        .zip(&point.params)
        .filter(|param| param.0.is_swept)
        .map(|param| setting(param.1.as_ref()));
    (scenario.sweeps.len() > 1).then(|| point.game.name().to_owned()).into_iter().chain(swept).collect()
}

/// "game = nethack-3.6, luck = 5".
pub fn label(scenario: &Scenario, point: &PointResult) -> String {
    let named =
        axes(scenario).into_iter().zip(coordinates(scenario, point)).filter(|axis| !axis.1.is_empty());
    named.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

pub fn setting(setting: Option<&Setting>) -> String {
    setting.map(Setting::to_string).unwrap_or_default()
}

/// The parameters that the scenario holds fixed, and those that it leaves to their defaults.
pub fn assumptions(scenario: &Scenario, points: &[PointResult]) -> [String; 2] {
    [true, false].map(|is_given| {
        let columns = scenario
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.is_given == is_given && !column.is_swept);
        let described = columns.filter_map(|(at, column)| {
            let mut values =
                points.iter().filter_map(|point| point.params[at].as_ref()).map(Setting::to_string);
            let first = values.next()?;
            Some(if values.all(|value| value == first) {
                format!("{} = {first}", column.name.text)
            } else {
                format!("{} (varies)", column.name.text)
            })
        });
        described.collect::<Vec<_>>().join(", ")
    })
}

/// "resist in NetHack 3.6, until !resisted".
pub fn question(scenario: &Scenario) -> String {
    let games = crate::text::names::listed(scenario.sweeps.iter().map(|sweep| Game::title(&sweep.game)));
    let extras = &scenario.sweeps[0].question.extras;
    let mut parts = vec![format!("{} in {games}", scenario.event)];
    parts.extend(extras.given.iter().map(|given| format!("given {}", given.span.text())));
    parts.extend(extras.until.iter().map(|until| format!("until {}", until.span.text())));
    match scenario.repetition {
        Repetition::Repeat(times, _) => parts.push(format!("added up over {times} plays")),
        Repetition::Until { max_tries: Some(most) } => parts.push(format!("in at most {most} tries")),
        _ => {}
    }
    parts.extend(scenario.baseline.iter().map(|baseline| format!("against {}", baseline.describe(scenario))));
    parts.join(", ")
}

/// "1,000,000 trials, seed 42".
pub fn effort(run: Run) -> String {
    let cap = if run.scenario.precision.is_empty() { "" } else { "up to " };
    match run.settings.method {
        Method::Exact => "solved exactly".into(),
        _ => format!(
            "{cap}{} trial{}, seed {}",
            grouped(run.settings.trials),
            if run.settings.trials == 1 { "" } else { "s" },
            super::number::seed(run.settings.seed)
        ),
    }
}

/// The headings of [`summary_row`].
pub fn summary_header(run: Run) -> Vec<String> {
    let figures = SUMMARY.iter().filter(|column| (column.1)(run)).map(|column| column.0.to_owned());
    axes(run.scenario).into_iter().chain(figures).collect()
}

/// One outcome at one point, for a table that people read.
pub fn summary_row(run: Run, point: &PointResult, outcome: &OutcomeResult) -> Vec<String> {
    let (summary, [mean, bounds]) = (&outcome.summary, simulated(outcome));
    let any = if outcome.is_item { chance(summary) } else { String::new() };
    let verdict = summary.verdict.name().to_owned();
    let cells = [
        outcome.name.clone(),
        mean,
        bounds,
        exact(summary),
        any,
        verdict,
        difference(summary, point),
        claim(summary),
        fit_briefly(summary),
    ];
    let figures = SUMMARY.iter().zip(cells).filter(|(column, _)| (column.1)(run)).map(|(_, cell)| cell);
    coordinates(run.scenario, point).into_iter().chain(figures).collect()
}

/// A heading, and whether a run has use for its column.
type SummaryColumn = (&'static str, fn(Run) -> bool);

const SUMMARY: [SummaryColumn; 9] = [
    ("outcome", |_| true),
    ("simulated", |run| run.settings.method != Method::Exact),
    ("95% interval", |run| run.settings.method != Method::Exact),
    ("exact", |run| run.settings.method != Method::Simulate),
    ("any at all", |run| run.scenario.sweeps.iter().any(|sweep| sweep.question.signature.gives_items())),
    ("verdict", |_| true),
    ("difference", |run| run.scenario.baseline.is_some()),
    ("claim", |run| !run.scenario.claims.is_empty()),
    ("log", |run| run.scenario.log.is_some()),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_reads_as_0_or_100_percent() {
        let of = |hit, miss, decimals| percent(Odds { hit, miss }, decimals);
        assert_eq!([of(0.0, 1.0, None), of(1.0, 0.0, Some(2))], ["0%", "100%"]);
        assert_eq!([of(8.0 / 9.0, 1.0 / 9.0, None), of(1e-9, 1.0, None)], ["88.89%", "1e-7%"]);
        assert_eq!([of(0.0003, 0.9997, Some(0)), of(0.999_997, 3e-6, Some(1))], ["0.03%", "99.9997%"]);
        assert_eq!([of(1.0, 1e-30, None), of(1e-30, 1.0, Some(1))], [">99.99999999%", "1e-28%"]);
        assert_eq!(one_in(Odds { hit: 0.999_99, miss: 1e-5 }, None), "all but 1 in 100000");
    }

    #[test]
    fn an_event_never_seen_gets_a_bound() {
        assert_eq!(unanimous(0.0, 10_000).unwrap(), "none in 10,000 trials; under 0.048%");
    }
}
