//! `repeat` and `until`, from the distribution of one play.

use super::budget::Budget;
use super::draws::sums;
use super::inference::{CUTOFF, finish};
use super::obstacle::Cause;
use crate::distribution::{Distribution, RAREST, Wait};
use crate::ir::{Halt, SiteId};
use crate::limits::Limit;

/// The total of so many plays.
pub fn total(
    one: &Distribution,
    times: u32,
    site: SiteId,
    budget: &mut Budget,
) -> Result<Distribution, Halt> {
    let chances = sums::repeated(&one.chances, times.into(), site, budget);
    let chances = budget.blame(Cause::Total, chances)?;
    finish(Distribution { chances, unassigned: one.unassigned * f64::from(times), ..*one }, budget)
}

/// The wait for a truth to hold; none if it cannot.
pub fn wait(truth: &Distribution, most: Option<i32>) -> Option<Wait> {
    let success = truth.chance_of(1).or(truth.cut_above.then_some(0.0))?;
    Some(Wait { success, failure: truth.chance_of(0).or(truth.cut_below.then_some(0.0)), most })
}

/// The plays that a wait takes, the last one included.
pub fn tries(wait: Wait, budget: &mut Budget) -> Result<Distribution, Halt> {
    let most_values = budget.limits.get(Limit::Values) as f64;
    let last = match wait.most.map(f64::from) {
        Some(most) if most <= most_values => most.min(wait.tries_leaving(RAREST) + 1.0),
        // One try more keeps the cut small beside the chance of failing at all.
        _ => wait.tries_leaving(CUTOFF) + 1.0,
    };
    if last > most_values {
        return budget.blame(Cause::Rows, Err(Halt::TooBig(Limit::Values)));
    }
    let last = if wait.failure.is_some() { last as i32 } else { 1 };
    budget.spend(20 * last as u64)?;
    let mut chances: Vec<_> =
        (1..=last).map(|tries| (tries, wait.all_fail(tries - 1) * wait.success)).collect();
    let mut unassigned = wait.all_fail(last);
    if wait.most == Some(last) {
        chances[last as usize - 1].1 += std::mem::take(&mut unassigned);
    }
    let cut_above = wait.failure.is_some() && wait.most != Some(last);
    finish(Distribution { chances, unassigned, cut_below: false, cut_above }, budget)
}

/// Whether a wait ends in success within `most` plays.
pub fn succeeded(wait: Wait, most: i32, budget: &mut Budget) -> Result<Distribution, Halt> {
    let never = wait.failure.map(|_| (0, wait.all_fail(most)));
    let chances = never.into_iter().chain([(1, wait.any_succeeds(most))]).collect();
    finish(Distribution { chances, ..Distribution::default() }, budget)
}

/// How much a play that fails counts among last tries, beside one that succeeds. Only the very
/// last play allowed can be one, whereas a success can come at any try that is made.
pub fn weight_of_failure(wait: Wait) -> Option<f64> {
    wait.most.map(|most| wait.all_fail(most - 1) / wait.mean())
}
