//! From the states at the end of a slice to an outcome's distribution, with its tails accounted for.

use super::Tuning;
use super::budget::Budget;
use super::chances::{self, Chances};
use super::slice::Slice;
use super::walk::{Cut, walk};
use crate::distribution::{Distribution, MOST_UNASSIGNED, RAREST};
use crate::ir::{Halt, Plays};
use crate::limits::Limit;

/// Where a `while` loop is first cut: far enough out for a mean to be right to 12 digits.
const CUTOFF: f64 = 1e-16;

/// The most steps spent on following loops from there down to [`RAREST`].
const DEEP_STEPS: u64 = 100_000_000;

pub struct Task<'p> {
    pub budget: Budget<'p>,
    pub tuning: Tuning,
}

/// A value's chances in one play, given that the play is kept.
struct Found {
    chances: Chances,
    cut: Cut,
}

impl Task<'_> {
    /// Looks for errors alone.
    pub fn search(&mut self, slice: &Slice) -> Result<(), Halt> {
        if self.pass(slice, CUTOFF)?.cut.any {
            self.deep_pass(slice)?;
        }
        Ok(())
    }

    pub fn distribution(&mut self, slice: &Slice, plays: Plays) -> Result<Distribution, Halt> {
        let times = if let Plays::Repeat { times, .. } = plays { times.unsigned_abs() } else { 1 };
        let (mut found, [cut_below, cut_above]) =
            self.settle(slice, MOST_UNASSIGNED / f64::from(times.max(1)))?;
        if let Plays::Repeat { site, .. } = plays {
            found.chances = chances::repeated(&found.chances, times.into(), site, &mut self.budget)?;
            found.cut.mass *= f64::from(times);
        }
        let open = Distribution { chances: found.chances, unassigned: found.cut.mass, cut_below, cut_above };
        finish(open, &self.budget)
    }

    /// Solves one play, leaving at most `allowed` unassigned. Says which tails were cut.
    ///
    /// If a loop was cut, a second, deeper pass looks for errors in its tail, and shows whether
    /// the loop was bounded after all and which ends of the outcome lie beyond the cut.
    fn settle(&mut self, slice: &Slice, allowed: f64) -> Result<(Found, [bool; 2]), Halt> {
        let mut cutoff = CUTOFF;
        let mut found = self.pass(slice, cutoff)?;
        while found.cut.mass > allowed && cutoff > RAREST {
            let finer = if found.cut.mass < 1.0 { allowed / found.cut.mass / 1e4 } else { cutoff };
            cutoff = (cutoff * finer).max(RAREST);
            found = self.pass(slice, cutoff)?;
        }
        if found.chances.is_empty() {
            return Err(Halt::NeverKept);
        } else if found.cut.mass > allowed {
            return Err(Halt::TooBig(Limit::Passes));
        } else if !found.cut.any {
            return Ok((found, [false; 2]));
        }
        let ends = |found: &Found| [found.chances[0], found.chances[found.chances.len() - 1]];
        let Some(deep) = self.deep_pass(slice)?.filter(|deep| !deep.chances.is_empty()) else {
            let faint = ends(&found).map(|(_, chance)| chance < MOST_UNASSIGNED);
            return Ok((found, faint));
        };
        let moved = [0, 1].map(|end| ends(&found)[end].0 != ends(&deep)[end].0);
        Ok(match (deep.cut.any, deep.chances.len() <= 2 * found.chances.len()) {
            (false, _) => (deep, [false; 2]),
            (true, true) => {
                let faint = [0, 1].map(|end| moved[end] && ends(&deep)[end].1 < RAREST.sqrt());
                (deep, faint)
            }
            (true, false) => (found, moved),
        })
    }

    fn deep_pass(&mut self, slice: &Slice) -> Result<Option<Found>, Halt> {
        let mut budget = self.budget.clone();
        budget.steps = budget.steps.min(DEEP_STEPS);
        match (Task { budget, tuning: self.tuning }).pass(slice, RAREST) {
            Err(Halt::TooBig(_)) => Ok(None),
            found => found.map(Some),
        }
    }

    fn pass(&mut self, slice: &Slice, cutoff: f64) -> Result<Found, Halt> {
        let (states, mut cut) = walk(slice, cutoff, self.tuning, &mut self.budget)?;
        let kept =
            (0..states.len()).filter(|&state| slice.keep.is_none_or(|keep| states.vars[keep].at(state) != 0));
        let entry = |state| (slice.value.map_or(0, |var| states.vars[var].at(state)), states.weights[state]);
        let mut chances = chances::sorted(kept.map(entry).collect());
        let total = chances.iter().map(|entry| entry.1).sum::<f64>() + cut.mass;
        if total < RAREST {
            chances.clear();
        }
        chances.iter_mut().for_each(|entry| entry.1 /= total);
        cut.mass = if cut.mass > 0.0 { cut.mass / total } else { 0.0 };
        Ok(Found { chances, cut })
    }
}

/// Takes out rounding drift, and the values too rare to get a row.
fn finish(mut distribution: Distribution, budget: &Budget) -> Result<Distribution, Halt> {
    let Distribution { chances, unassigned, cut_below, cut_above } = &mut distribution;
    let scale = (1.0 - *unassigned) / chances.iter().map(|entry| entry.1).sum::<f64>();
    let is_rare = |entry: &(i32, f64)| entry.1 < RAREST;
    *cut_below |= chances.first().is_some_and(is_rare);
    *cut_above |= chances.last().is_some_and(is_rare);
    *unassigned +=
        chances.extract_if(.., |entry| is_rare(entry)).map(|entry| entry.1).fold(0.0, |sum, rare| sum + rare);
    chances.iter_mut().for_each(|entry| entry.1 *= scale);
    if *cut_below || *cut_above {
        // What was cut may have underflowed, and must not pass for nothing.
        *unassigned = unassigned.max(RAREST);
    }
    if chances.len() as u64 > budget.limits.get(Limit::Values) {
        return Err(Halt::TooBig(Limit::Values));
    }
    Ok(distribution)
}

pub fn never_holds(truth: &Distribution) -> bool {
    truth.chance_of(1).is_none()
}

/// The chance of `tries` failures in a row, without the rounding of 1 - p where p is tiny.
fn all_fail(truth: &Distribution, tries: i32) -> f64 {
    if tries == 0 { 1.0 } else { libm::exp(log_failure(truth) * f64::from(tries)) }
}

fn log_failure(truth: &Distribution) -> f64 {
    match truth.chance_of(1).unwrap_or(0.0) {
        success if success < 0.5 => libm::log1p(-success),
        _ => libm::log(truth.chance_of(0).unwrap_or(0.0)),
    }
}

/// The plays that it takes for a truth to hold, the last one included.
pub fn tries(truth: &Distribution, most: Option<i32>, budget: &mut Budget) -> Result<Distribution, Halt> {
    let Some(success) = truth.chance_of(1) else {
        let all_used = |most| Distribution { chances: vec![(most, 1.0)], ..Distribution::default() };
        return most.map(all_used).ok_or(Halt::NeverDone);
    };
    let reaching = |chance: f64| (libm::log(chance) / log_failure(truth)).ceil().max(1.0);
    let most_values = budget.limits.get(Limit::Values) as f64;
    let last = match most.map(f64::from) {
        Some(most) if most <= most_values => most.min(reaching(RAREST) + 1.0),
        _ if reaching(MOST_UNASSIGNED) > most_values => return Err(Halt::TooBig(Limit::Values)),
        _ => reaching(CUTOFF).min(most_values),
    } as i32;
    budget.spend(20 * last as u64)?;
    let mut chances: Chances =
        (1..=last).map(|tries| (tries, all_fail(truth, tries - 1) * success)).collect();
    let mut unassigned = all_fail(truth, last);
    if most == Some(last) {
        chances[last as usize - 1].1 += std::mem::take(&mut unassigned);
    }
    let can_fail = truth.chance_of(0).is_some();
    chances.truncate(if can_fail { chances.len() } else { 1 });
    finish(
        Distribution { chances, unassigned, cut_below: false, cut_above: can_fail && most != Some(last) },
        budget,
    )
}

/// Whether a truth holds within so many plays.
pub fn succeeded(truth: &Distribution, most: i32) -> Distribution {
    let never = all_fail(truth, most);
    let chances = [(0, never), (1, -libm::expm1(log_failure(truth) * f64::from(most)))];
    Distribution {
        chances: chances.into_iter().filter(|entry| entry.1 >= RAREST).collect(),
        cut_below: never < RAREST && truth.chance_of(0).is_some(),
        ..Distribution::default()
    }
}
