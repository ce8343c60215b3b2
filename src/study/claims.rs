//! Holds claims against a point's results.

use super::compare::difference;
use super::levels::Ladder;
use super::prepare::Prepared;
use super::results::{ClaimVerdict, OutcomeResult};
use crate::scenario::{Figure, Scenario, Stated};
use crate::stats::figures::{Odds, quantile};
use crate::stats::interval::{self, Interval};
use crate::text::names::fold;

pub fn judge(prepared: &Prepared, outcomes: &mut [OutcomeResult]) {
    for (claim, stated) in prepared.scenario.claims.iter().zip(&prepared.claims) {
        let outcome = outcomes.iter_mut().find(|outcome| fold(&outcome.name) == claim.outcome.key);
        if let Some((stated, outcome)) = stated.zip(outcome) {
            judge_one(stated, claim.figure, outcome, prepared.scenario);
        }
    }
}

/// Against the exact figure, or else the interval of the simulated one.
fn judge_one(stated: Stated, figure: Figure, outcome: &mut OutcomeResult, scenario: &Scenario) {
    let (found, is_exact) = (outcome.summary.figure(figure), outcome.summary.is_exact_in(figure));
    let truth = if is_exact {
        found.map(|exact| Interval::around(exact, 0.0))
    } else {
        simulated(figure, outcome, scenario)
    };
    let summary = &mut outcome.summary;
    let Stated::Number(claimed) = stated else {
        summary.notes.push("the claim's formula gives no number here".into());
        summary.claim = Some(ClaimVerdict { figure, value: None, holds: Some(false), error: None });
        return;
    };
    let is_chance = figure == Figure::Chance || (figure == Figure::Mean && summary.is_yes_or_no);
    let claimed = if is_chance { claimed.as_chance() } else { claimed };
    let holds = truth.map(|truth| truth.low <= claimed.high && claimed.low <= truth.high);
    summary.notes.extend(holds.is_none().then(|| match figure {
        _ if is_exact => format!("the outcome has no `{}` here", figure.name()),
        Figure::Sd | Figure::Min | Figure::Max => {
            format!("trials alone cannot judge a claim of `{}`", figure.name())
        }
        _ => "there are too few trials to judge the claim".into(),
    }));
    summary.claim = Some(ClaimVerdict {
        figure,
        value: Some(claimed.value),
        holds: holds.or(is_exact.then_some(false)),
        error: found.map(|found| difference(claimed.value, found)),
    });
}

/// Where the trials put a figure, with 95% confidence.
fn simulated(figure: Figure, outcome: &OutcomeResult, scenario: &Scenario) -> Option<Interval> {
    let (estimate, counts) = outcome.summary.estimate.zip(outcome.counts.as_ref())?;
    let (trials, shares) = (estimate.trials, counts.shares());
    let chance = interval::of_share(trials - counts.count_of(0), trials);
    // The shares of the trials that may lie at or under the true quantile.
    let ranks = |level: f64| {
        let spread = (level * (1.0 - level) / trials as f64).sqrt();
        Some(Interval::around(level, spread)).filter(|ranks| ranks.low > 0.0 && ranks.high < 1.0)
    };
    let between = |low: Option<f64>, high: Option<f64>| {
        Some(Interval { low: low?, high: high.unwrap_or(f64::INFINITY) })
    };
    match figure {
        Figure::Mean => {
            let never_varies =
                (estimate.sd == 0.0 && trials >= 100).then(|| Interval::around(estimate.mean, 0.0));
            estimate.interval().or(outcome.summary.is_yes_or_no.then_some(chance)).or(never_varies)
        }
        Figure::Chance => Some(chance),
        Figure::Quantile(level) => {
            let (ranks, at) = (ranks(level.chance())?, |rank| quantile(&shares, rank).map(f64::from));
            between(at(ranks.low), at(ranks.high))
        }
        Figure::Tries(level) => match Ladder::of(scenario, &outcome.name, &shares) {
            Ladder::Trials(_) => {
                let tries = |hit: f64| Odds { hit, miss: 1.0 - hit }.tries(level.chance());
                between(tries(chance.high), tries(chance.low))
            }
            counted => {
                let ranks = ranks(level.chance())?;
                between(counted.tries(ranks.low), counted.tries(ranks.high))
            }
        },
        _ => None,
    }
}
