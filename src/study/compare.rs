//! Each point's difference from the baseline.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::engines::Engines;
use super::prepare::Prepared;
use super::results::{Difference, OutcomeResult, Summary};
use crate::scenario::Point;
use crate::stats::interval::Interval;

/// What is known of one mean.
#[derive(Clone, Copy)]
struct Mean {
    value: f64,
    /// 0 if the mean is exact; none if the trials are too few to say.
    standard_error: Option<f64>,
    is_exact: bool,
}

impl Mean {
    const NO_ITEM: Self = Self { value: 0.0, standard_error: Some(0.0), is_exact: true };

    fn of(summary: &Summary) -> Option<Self> {
        if let Some(value) = summary.exact_mean {
            return Some(Self { value, ..Self::NO_ITEM });
        }
        let estimate = summary.estimate?;
        let standard_error = (estimate.is_settled || estimate.sd == 0.0).then(|| estimate.standard_error());
        Some(Self { value: estimate.mean, standard_error, is_exact: false })
    }
}

type Means = Arc<FxHashMap<String, Mean>>;

/// The baseline points' means, each worked out when it is first needed. A point's draws depend on
/// its identity alone, so they are the same here as in its own row, wherever that falls.
#[derive(Default)]
pub struct Baselines(Mutex<FxHashMap<String, Option<Means>>>);

impl Baselines {
    fn get_or(&self, identity: &str, find: impl FnOnce() -> Option<Means>) -> Option<Means> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(means) = known().get(identity) {
            return means.clone();
        }
        let means = find();
        known().insert(identity.to_owned(), means.clone());
        means
    }

    /// Fills in the differences, and says whether this point is itself a baseline.
    pub(super) fn compare(
        &self,
        engines: Engines,
        point: &Point,
        prepared: &Prepared,
        outcomes: &mut [OutcomeResult],
    ) -> bool {
        let Prepared { scenario, limits, .. } = *prepared;
        let Some(baseline) = &scenario.baseline else { return false };
        let identified = |twin| Some((Prepared::unsettled(scenario, &twin, limits).ok()?.identity, twin));
        let twin = baseline.for_point(point, scenario).and_then(identified);
        if twin.as_ref().is_some_and(|twin| twin.0 == prepared.identity) {
            self.get_or(&prepared.identity, || Some(means(outcomes)));
            return true;
        }
        let theirs = twin.and_then(|(identity, twin)| {
            self.get_or(&identity, || {
                let twin = Prepared::new(scenario, &twin, limits, engines.cancel).ok()?;
                Some(means(&engines.answer(&twin, &|_| {}).ok()?))
            })
        });
        for outcome in outcomes {
            let base = theirs.as_ref().and_then(|means| {
                means.get(&outcome.name).copied().or(outcome.is_item.then_some(Mean::NO_ITEM))
            });
            let Some((ours, base)) = Mean::of(&outcome.summary).zip(base) else {
                outcome.summary.notes.push("the baseline has no figure to compare this with".into());
                continue;
            };
            // Different points draw from independent streams, so their variances add.
            let value = difference(ours.value, base.value);
            let errors =
                ours.standard_error.zip(base.standard_error).filter(|_| !(ours.is_exact && base.is_exact));
            let spread = errors.map(|(a, b)| (a * a + b * b).sqrt()).filter(|&spread| spread > 0.0);
            outcome.summary.difference =
                Some(Difference { value, interval: spread.map(|spread| Interval::around(value, spread)) });
        }
        false
    }
}

fn means(outcomes: &[OutcomeResult]) -> Means {
    let named = |outcome: &OutcomeResult| Some((outcome.name.clone(), Mean::of(&outcome.summary)?));
    Arc::new(outcomes.iter().filter_map(named).collect())
}

/// `a - b`, but 0 where they differ by no more than rounding.
pub fn difference(a: f64, b: f64) -> f64 {
    if (a - b).abs() <= 1e-13 * a.abs().max(b.abs()) { 0.0 } else { a - b }
}
