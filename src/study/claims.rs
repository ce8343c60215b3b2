//! Holds claims against a point's results.

use super::prepare::Prepared;
use super::results::{ClaimVerdict, OutcomeResult};
use crate::scenario::Claimed;
use crate::stats::interval::{self, Interval};
use crate::text::names::fold;

pub fn judge(prepared: &Prepared, outcomes: &mut [OutcomeResult]) {
    for (claim, claimed) in prepared.scenario.claims.iter().zip(&prepared.claims) {
        if let Some(outcome) = outcomes.iter_mut().find(|outcome| fold(&outcome.name) == claim.outcome.key) {
            judge_claim(*claimed, outcome);
        }
    }
}

/// Against the exact mean, or else the interval.
fn judge_claim(claimed: Option<Claimed>, outcome: &mut OutcomeResult) {
    let summary = &mut outcome.summary;
    let Some(claimed) = claimed else {
        summary.notes.push("the claim's formula gives no number here".into());
        summary.claim = Some(ClaimVerdict { value: None, holds: Some(false), error: None });
        return;
    };
    let simulated = summary.estimate.zip(outcome.counts.as_ref()).and_then(|(estimate, counts)| {
        let as_share = summary.is_yes_or_no.then(|| interval::of_share(counts.count_of(1), estimate.trials));
        let never_varies =
            (estimate.sd == 0.0 && estimate.trials >= 100).then(|| Interval::around(estimate.mean, 0.0));
        estimate.interval().or(as_share).or(never_varies)
    });
    let truth = summary.exact_mean.map(|mean| Interval::around(mean, 0.0)).or(simulated);
    if truth.is_none() {
        summary.notes.push("there are too few trials to judge the claim".into());
    }
    summary.claim = Some(ClaimVerdict {
        value: Some(claimed.value),
        holds: truth.map(|truth| truth.low <= claimed.high && claimed.low <= truth.high),
        error: summary.best_mean().map(|mean| super::compare::difference(claimed.value, mean)),
    });
}
