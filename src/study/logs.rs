//! Holds a log of real play against a point's results.

use std::sync::atomic::AtomicBool;

use super::prepare::Prepared;
use super::results::OutcomeResult;
use crate::diagnostic::Result;
use crate::distribution::Counts;
use crate::solve;
use crate::stats::fit::{self, Fit, Rule};
use crate::stats::interval;
use crate::text::names::{fold, listed};

/// The most solver steps spent on the distribution of a log's total, before a normal curve stands in.
const TOTAL_STEPS: u64 = 200_000_000;

pub fn judge(prepared: &Prepared, outcomes: &mut [OutcomeResult], cancel: &AtomicBool) -> Result<()> {
    let Some(log) = &prepared.scenario.log else { return Ok(()) };
    for (key, logged) in log.at(prepared.sweep, &prepared.settings) {
        let varies = |outcome: &OutcomeResult| outcome.summary.sd.is_some_and(|sd| sd > 0.0);
        let is_meant = |outcome: &OutcomeResult| {
            key.map_or(outcomes.len() == 1 || varies(outcome), |key| fold(&outcome.name) == key)
        };
        match (0..outcomes.len()).filter(|&at| is_meant(&outcomes[at])).collect::<Vec<_>>()[..] {
            [at] => outcomes[at].summary.fit = fit(&logged, &outcomes[at], prepared, cancel),
            _ if key.is_some() => {}
            _ => {
                let names = listed(outcomes.iter().map(|outcome| &outcome.name));
                let error = log.header.error("the log does not say which outcome its values are of");
                return Err(error.help(format!("head the column with its name; the outcomes are {names}")));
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

fn fit(logged: &Counts, outcome: &OutcomeResult, prepared: &Prepared, cancel: &AtomicBool) -> Option<Fit> {
    let (chances, unlisted) = match (&outcome.exact, &outcome.counts) {
        (Some(exact), _) => (exact.chances.clone(), (!exact.is_exhaustive()).then_some(exact.unassigned)),
        (_, Some(counts)) if counts.trials() > 0 => {
            (counts.shares(), Some(interval::of_share(0, counts.trials()).high))
        }
        _ => return None,
    };
    let total = solve::total_of(&chances, logged.trials(), TOTAL_STEPS, prepared.limits, cancel);
    // The p-value is a property of the log and the rule, so it does not move with the run's seed.
    let mut generator = crate::simulate::Randomness::new(0, &prepared.identity).generator(0, 0);
    Some(fit::test(logged, &Rule { chances: &chances, unlisted, total: total.as_deref() }, &mut generator))
}
