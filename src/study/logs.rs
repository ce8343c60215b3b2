//! Holds a log of real play against a point's results.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::prepare::Prepared;
use super::results::OutcomeResult;
use crate::diagnostic::Result;
use crate::distribution::Distribution;
use crate::scenario::Logged;
use crate::solve;
use crate::stats::figures::Odds;
use crate::stats::fit::Fit;
use crate::text::names::{fold, listed};

/// The most solver steps spent on the exact distribution of a log's total.
const TOTAL_STEPS: u64 = 200_000_000;

pub fn judge(prepared: &Prepared, outcomes: &mut [OutcomeResult], cancel: &AtomicBool) -> Result<()> {
    let Some(log) = &prepared.scenario.log else { return Ok(()) };
    let places: FxHashMap<String, usize> =
        outcomes.iter().enumerate().map(|(at, outcome)| (fold(&outcome.name), at)).collect();
    let varies = |&at: &usize| outcomes.len() == 1 || outcomes[at].summary.sd.is_some_and(|sd| sd > 0.0);
    let varying: Vec<usize> = (0..outcomes.len()).filter(varies).collect();
    let here = log.at(prepared.sweep, &prepared.settings);
    // A sweep puts the same sample to rival rules, so its points do not add to the chances of a false alarm.
    let samples = log.groups() * here.len();
    for logged in here {
        let at = match (logged.outcome, &varying[..]) {
            (Some(key), _) => places.get(key),
            (None, [sole]) => Some(sole),
            (None, _) => {
                let names = listed(outcomes.iter().map(|outcome| &outcome.name));
                let error = log.header.error("the log does not say which outcome its values are of");
                return Err(error.help(format!("head the column with its name; the outcomes are {names}")));
            }
        };
        let Some(outcome) = at.map(|&at| &mut outcomes[at]) else { continue };
        outcome.summary.fit = fit(&logged, outcome, prepared, cancel).map(|fit| Fit { samples, ..fit });
        let summary = &mut outcome.summary;
        if summary.fit.is_some() && outcome.exact.is_none() {
            summary.notes.push("the log was tested against the simulated trials, not exact chances".into());
        }
        if summary.fit.is_some() && logged.is_yes_or_no && !summary.is_yes_or_no {
            summary
                .notes
                .push("the log says only whether any came, so its mean stands for the chance".into());
        }
    }
    Ok(())
}

fn fit(logged: &Logged, outcome: &OutcomeResult, prepared: &Prepared, cancel: &AtomicBool) -> Option<Fit> {
    // Against exact chances, the p-value does not move with the run's seed.
    let generator = &mut crate::simulate::Randomness::new(0, &prepared.identity).generator(0, 0);
    let log = &logged.counts;
    let Some(exact) = &outcome.exact else {
        let trials = outcome.counts.as_ref().filter(|counts| counts.trials() > 0)?;
        let as_logged = |value: i32| if logged.is_yes_or_no { i32::from(value != 0) } else { value };
        let trials = trials.0.iter().map(|&(value, count)| (as_logged(value), count)).collect();
        return Some(Fit::to_trials(log, &trials, generator));
    };
    let rule = if logged.is_yes_or_no { Cow::Owned(whether_any(exact)) } else { Cow::Borrowed(exact) };
    let totals = solve::total_of(&rule.chances, log.trials(), TOTAL_STEPS, prepared.limits, cancel);
    Some(Fit::to_exact(log, &rule, totals.as_deref(), generator))
}

fn whether_any(exact: &Distribution) -> Distribution {
    let Odds { hit, miss } = Odds::of(&exact.chances);
    let chances: Vec<_> = [(0, miss), (1, hit)].into_iter().filter(|entry| entry.1 > 0.0).collect();
    if chances.len() == 2 {
        Distribution { chances, ..Distribution::default() }
    } else {
        Distribution { chances, ..exact.clone() }
    }
}
