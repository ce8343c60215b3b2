//! Holds claims and logs of real play against a point's results.

use super::Study;
use super::prepare::Prepared;
use super::results::{ClaimVerdict, OutcomeResult};
use crate::diagnostic::Result;
use crate::distribution::Counts;
use crate::scenario::Claimed;
use crate::solve;
use crate::stats::fit::{self, Fit, Rule};
use crate::stats::interval::{self, Interval};
use crate::text::names::{fold, listed};

/// The most solver steps spent on the distribution of a log's total, before a normal curve stands in.
const TOTAL_STEPS: u64 = 200_000_000;

impl Study<'_> {
    pub(super) fn judge(&self, prepared: &Prepared, outcomes: &mut [OutcomeResult]) -> Result<()> {
        for (claim, claimed) in self.scenario.claims.iter().zip(&prepared.claims) {
            if let Some(outcome) =
                outcomes.iter_mut().find(|outcome| fold(&outcome.name) == claim.outcome.key)
            {
                judge_claim(*claimed, outcome);
            }
        }
        let Some(log) = &self.scenario.log else { return Ok(()) };
        for (key, logged) in log.at(self.sweep(prepared), &prepared.settings) {
            let varies = |outcome: &OutcomeResult| outcome.summary.sd.is_some_and(|sd| sd > 0.0);
            let is_meant = |outcome: &OutcomeResult| {
                key.map_or(outcomes.len() == 1 || varies(outcome), |key| fold(&outcome.name) == key)
            };
            match (0..outcomes.len()).filter(|&at| is_meant(&outcomes[at])).collect::<Vec<_>>()[..] {
                [at] => outcomes[at].summary.fit = self.fit(&logged, &outcomes[at], prepared),
                _ if key.is_some() => {}
                _ => {
                    let names = listed(outcomes.iter().map(|outcome| &outcome.name));
                    let error = log.header.error("the log does not say which outcome its values are of");
                    return Err(
                        error.help(format!("head the column with its name; the outcomes are {names}"))
                    );
                }
            }
        }
        for outcome in
            outcomes.iter_mut().filter(|outcome| outcome.summary.fit.is_some() && outcome.exact.is_none())
        {
            outcome
                .summary
                .notes
                .push("the log was tested against the simulated shares, not exact chances".into());
        }
        Ok(())
    }

    fn fit(&self, logged: &Counts, outcome: &OutcomeResult, prepared: &Prepared) -> Option<Fit> {
        let (chances, unlisted) = match (&outcome.exact, &outcome.counts) {
            (Some(exact), _) => (exact.chances.clone(), (!exact.is_exhaustive()).then_some(exact.unassigned)),
            (_, Some(counts)) if counts.trials() > 0 => {
                (counts.shares(), Some(interval::of_share(0, counts.trials()).high))
            }
            _ => return None,
        };
        let total =
            solve::total_of(&chances, logged.trials(), TOTAL_STEPS, &self.settings.limits, self.cancel);
        // The p-value is a property of the log and the rule, so it does not move with the run's seed.
        let mut generator = crate::simulate::Stream::new(0, &prepared.identity).generator(0, 0);
        Some(fit::test(
            logged,
            &Rule { chances: &chances, unlisted, total: total.as_deref() },
            &mut generator,
        ))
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
