//! Holds claims against a point's results.

use super::compare::difference;
use super::prepare::Prepared;
use super::results::{ClaimVerdict, OutcomeResult};
use crate::scenario::{Figure, Stated};
use crate::stats::confidence::Confidence;
use crate::stats::figures::{Odds, quantile};
use crate::stats::interval::Interval;
use crate::text::names::fold;

pub fn judge(prepared: &Prepared, outcomes: &mut [OutcomeResult]) {
    let scenario = prepared.scenario;
    let confidence = Confidence::for_claims(scenario.points() as f64 * scenario.claims.len() as f64);
    for (claim, stated) in scenario.claims.iter().zip(&prepared.claims) {
        let outcome = outcomes.iter_mut().find(|outcome| fold(&outcome.name) == claim.outcome.key);
        if let Some((stated, outcome)) = stated.zip(outcome) {
            judge_one(stated, claim.figure, outcome, confidence);
        }
    }
}

/// Against the exact figure, or else the interval of the simulated one.
fn judge_one(stated: Stated, figure: Figure, outcome: &mut OutcomeResult, confidence: Confidence) {
    let (found, is_exact) = (outcome.summary.figure(figure), outcome.summary.is_exact_in(figure));
    let truth = if is_exact {
        found.map(|exact| Interval::around(exact, 0.0))
    } else {
        simulated(figure, outcome, confidence)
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

/// Where the trials put a figure.
fn simulated(figure: Figure, outcome: &OutcomeResult, confidence: Confidence) -> Option<Interval> {
    let summary = &outcome.summary;
    let (estimate, counts) = summary.estimate.zip(outcome.counts.as_ref())?;
    let trials = estimate.trials as f64;
    let chance = confidence.of_share(summary.odds?.hit, trials);
    let between = |low: Option<f64>, high: Option<f64>| {
        Some(Interval { low: low?, high: high.unwrap_or(f64::INFINITY) })
    };
    match figure {
        Figure::Chance => Some(chance),
        Figure::Mean if summary.is_yes_or_no => Some(chance),
        // Another value, about as large, may be too rare to have come up.
        Figure::Mean if estimate.sd == 0.0 && trials >= 100.0 => {
            let margin = confidence.of_share(0.0, trials).high * estimate.mean.abs();
            Some(Interval { low: estimate.mean - margin, high: estimate.mean + margin })
        }
        Figure::Mean => confidence.of_mean(estimate),
        Figure::Quantile(level) => {
            // The shares of the trials that may lie at or under the true quantile.
            let (ranks, shares) = (confidence.of_chance(level.chance(), trials), counts.shares());
            let at = |rank| quantile(&shares, rank).map(f64::from).filter(|_| rank > 0.0 && rank < 1.0);
            between(at(ranks.low), Some(at(ranks.high)?))
        }
        Figure::Tries(level) => {
            let chance =
                summary.per_try.map_or(chance, |odds| confidence.of_share(odds.hit, trials * estimate.mean));
            let tries = |hit: f64| Odds { hit, miss: 1.0 - hit }.tries(level.chance());
            between(tries(chance.high), tries(chance.low))
        }
        _ => None,
    }
}
