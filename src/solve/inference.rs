//! From the states at the end of a slice to distributions, with what was cut accounted for.

use super::budget::{Budget, PER_SORTED};
use super::intervals::{ALL, CUT, IntervalAnalysis};
use super::marginal::Marginal;
use super::memory::Lease;
use super::obstacle::{Answer, Cause, Obstacle, Unlisted};
use super::slice::{Slice, Slicer};
use super::tuning::Tuning;
use super::walk::{Walked, walk};
use crate::distribution::{Distribution, RAREST, sorted};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Var};
use crate::limits::Limit;

/// Where a `while` loop is first cut: far enough out for most figures to be right to 12 digits.
pub const CUTOFF: f64 = 1e-16;
/// The most steps spent on following a slice's loops from there down to [`RAREST`]. After each
/// failure the slices to come get half as many.
const DEEP_STEPS: u64 = 60_000_000;
/// How much work interval analysis may put into unrolling counted loops, to show that code cannot fail.
const UNROLLING: u64 = 1_000_000;

/// What is asked of one play.
pub struct Query {
    pub values: Vec<Var>,
    pub conditions: Vec<Given>,
    /// The most probability that may be left unassigned.
    pub allowed: f64,
}

/// A variable that must not be 0.
#[derive(Clone, Copy)]
pub struct Given {
    pub var: Var,
    /// A play in which it is 0 counts with this weight, or not at all.
    pub otherwise: Option<f64>,
}

/// Answers queries on one program, and searches the rest of it for errors.
pub struct Inference<'p> {
    pub slicer: Slicer<'p>,
    tuning: Tuning,
    deep_steps: u64,
    /// The most probability, in the tails of loops, in which an error could still hide.
    pub unsearched_tail: Option<f64>,
}

/// The values of a query, given its conditions, and what is known of the plays that were cut.
#[derive(Default)]
struct Found {
    values: Vec<Marginal>,
    cutoff: f64,
    /// The steps that finding it took.
    cost: u64,
    leases: Vec<Lease>,
    /// The probability that was cut.
    unassigned: f64,
    /// Whether some of it was in states of a loop that were never looked at.
    is_unexplored: bool,
    /// Whether some of it might meet an error.
    is_risky: bool,
    has_skipped: bool,
}

impl Found {
    /// The cutoff that should leave no more than this unassigned.
    fn cutoff_for(&self, unassigned: f64) -> f64 {
        (self.cutoff * unassigned / self.unassigned.max(RAREST) / 1e4).max(RAREST)
    }

    /// A cutoff on the way there, if one is needed. Values that turn up by then may ask for less.
    fn next_cutoff(&self, unassigned: f64) -> Option<f64> {
        let step = self.cutoff * self.cutoff * self.cutoff;
        let next = if self.unassigned < 1.0 { self.cutoff_for(unassigned) } else { RAREST };
        (self.unassigned > unassigned && self.cutoff > RAREST).then_some(next.max(step))
    }
}

impl<'p> Inference<'p> {
    pub fn new(slicer: Slicer<'p>, tuning: Tuning) -> Self {
        Self { slicer, tuning, deep_steps: DEEP_STEPS, unsearched_tail: None }
    }

    /// The distribution of each value, with its rarest rows still in it; or what kept its tail from
    /// being followed as far as its figures need.
    pub fn answer(&mut self, query: &Query, budget: &mut Budget) -> Result<Vec<Answer>, Halt> {
        let vars: Vec<Var> =
            query.values.iter().copied().chain(query.conditions.iter().map(|given| given.var)).collect();
        let slice = self.slicer.for_values(&vars);
        let mut first = self.find(&slice, query, CUTOFF, budget)?;
        while let Some(cutoff) = first.next_cutoff(query.allowed) {
            first = self.find(&slice, query, cutoff, budget)?;
        }
        if first.values[0].chances.is_empty() {
            return Err(Halt::NeverKept);
        } else if first.unassigned > query.allowed {
            return Err(Halt::TooBig(Limit::Passes));
        }

        let (mut deep, mut obstacle) = (None, Obstacle { limit: Limit::Passes, cause: Cause::Tail });
        // Beside values that vary, one that has yet to is told with a bound on its chance of doing so.
        let has_varied = first.values.iter().any(|value| value.chances.len() > 1);
        let tolerance =
            |value: &Marginal| if has_varied && value.chances.len() == 1 { 1.0 } else { value.tolerance() };
        let needed = |found: &Found| found.values.iter().map(tolerance).fold(1.0, f64::min);
        while let last = deep.as_ref().unwrap_or(&first)
            && let Some(cutoff) = last.next_cutoff(needed(last))
        {
            match budget.within(budget.left() / 4 * 3, |budget| self.find(&slice, query, cutoff, budget)) {
                Err(Halt::TooBig(limit)) => {
                    (obstacle.limit, budget.cause) = (limit, None);
                    break;
                }
                found => deep = Some(found?),
            }
        }
        let deep = self.look_deeper(&slice, query, deep.as_ref().unwrap_or(&first), budget)?.or(deep);
        if !deep.as_ref().unwrap_or(&first).has_skipped {
            self.slicer.clear(&slice);
        }
        let mut deeper =
            deep.into_iter().flat_map(|deep| deep.values).filter(|deep| !deep.chances.is_empty());
        let choose = |value: Marginal| {
            let deep = deeper.next();
            let best = deep.as_ref().unwrap_or(&value);
            if best.unassigned > tolerance(best) {
                return Err(Unlisted { obstacle, outline: None });
            }
            Ok(deep.into_iter().fold(value, Marginal::refined).listed())
        };
        Ok(first.values.into_iter().map(choose).collect())
    }

    /// Looks for errors in the code that no answer has needed.
    pub fn search(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let query = Query { values: Vec::new(), conditions: Vec::new(), allowed: 1.0 };
        while let Some(slice) = self.slicer.for_errors() {
            let searched = self.slicer.searched(&slice);
            let mut analysis =
                IntervalAnalysis { unrolling: UNROLLING, searched, ..IntervalAnalysis::default() };
            budget.spend(slice.cost)?;
            analysis.of_slice(&slice, budget)?;
            if analysis.risks[ALL] {
                let found = self.find(&slice, &query, CUTOFF, budget)?;
                self.look_deeper(&slice, &query, &found, budget)?;
            }
            self.slicer.clear(&slice);
        }
        Ok(())
    }

    /// Solves a slice again with a far lower cutoff, if that could show an error, or a value, or
    /// that a loop ends after all, or more digits of a small chance, and if it costs little.
    fn look_deeper(
        &mut self,
        slice: &Slice,
        query: &Query,
        found: &Found,
        budget: &mut Budget,
    ) -> Result<Option<Found>, Halt> {
        let wanted = |value: &Marginal| match value.ideal_tolerance() {
            _ if found.is_unexplored && !value.is_complete() => Some(RAREST),
            ideal => (found.unassigned > ideal).then(|| found.cutoff_for(ideal)),
        };
        let wanted = found.values.iter().filter_map(wanted).chain(found.is_risky.then_some(RAREST));
        let Some(cutoff) = wanted.reduce(f64::min).filter(|&cutoff| cutoff < found.cutoff) else {
            return Ok(None);
        };
        if found.cost < self.deep_steps / 2 {
            match budget.within(self.deep_steps, |budget| self.find(slice, query, cutoff, budget)) {
                Err(Halt::TooBig(_)) => (self.deep_steps, budget.cause) = (self.deep_steps / 2, None),
                deep => return deep.map(Some),
            }
        }
        if found.is_risky {
            self.unsearched_tail = Some(self.unsearched_tail.unwrap_or(0.0).max(found.unassigned));
        }
        Ok(None)
    }

    fn find(&self, slice: &Slice, query: &Query, cutoff: f64, budget: &mut Budget) -> Result<Found, Halt> {
        let began = budget.spent();
        let Walked { states, cut, has_skipped } = walk(slice, cutoff, self.tuning, budget)?;
        let (values, tests) = slice.results.split_at(query.values.len());
        let tests = || tests.iter().zip(&query.conditions).map(|(&var, &given)| Given { var, ..given });
        let weigh = |state: usize| {
            let mut failed = tests().filter(|test| states.vars[test.var].at(state) == 0);
            Some((
                state,
                failed.try_fold(states.weights[state], |weight, test| Some(weight * test.otherwise?))?,
            ))
        };
        let mut kept: Vec<(usize, f64)> = (0..states.len()).filter_map(weigh).collect();
        budget.spend((kept.len() * values.len()) as u64 * PER_SORTED / 2)?;

        let mut found = Found { has_skipped, cutoff, ..Found::default() };
        let mut ends = [None, None];
        if !cut.tails.is_empty() {
            let mut analysis = IntervalAnalysis { tails: &cut.tails, ..IntervalAnalysis::default() };
            ends = analysis.of_slice(slice, budget)?;
            found.is_risky = analysis.risks[CUT];
            found.is_unexplored = cut.tails.iter().any(|tail| !tail.at_exit);
            ends[CUT].take_if(|ends| {
                tests().any(|test| test.otherwise.is_none() && ends[test.var].single() == Some(0))
            });
        }
        let total = kept.iter().map(|state| state.1).sum::<f64>() + cut.mass;
        if total < RAREST {
            kept.clear();
        }
        found.unassigned = if cut.mass > 0.0 { cut.mass / total } else { 0.0 };
        for &var in values {
            let chances = sorted(
                kept.iter().map(|&(state, weight)| (states.vars[var].at(state), weight / total)).collect(),
            );
            let beyond = match &ends {
                [Some(all), Some(cut)] => Some(Bounds {
                    low: all[var].low.max(cut[var].low),
                    high: all[var].high.min(cut[var].high),
                }),
                _ => None,
            };
            let beyond = beyond.filter(|beyond| beyond.low <= beyond.high);
            found.leases.push(Lease::on(&chances));
            found.values.push(Marginal { chances, unassigned: found.unassigned, beyond });
            budget.check_memory()?;
        }
        Ok(Found { cost: budget.spent() - began, ..found })
    }
}

/// Takes out rounding drift, and the values too rare to get a row.
pub fn finish(mut distribution: Distribution, budget: &mut Budget) -> Result<Distribution, Halt> {
    let Distribution { chances, unassigned, cut_below, cut_above } = &mut distribution;
    let scale = (1.0 - *unassigned) / chances.iter().map(|entry| entry.1).sum::<f64>();
    let (is_rare, count) = (|entry: &(i32, f64)| entry.1 < RAREST, chances.len());
    *cut_below |= chances.first().is_some_and(is_rare);
    *cut_above |= chances.last().is_some_and(is_rare);
    *unassigned += chances.extract_if(.., |entry| is_rare(entry)).fold(0.0, |sum, rare| sum + rare.1);
    chances.iter_mut().for_each(|entry| entry.1 *= scale);
    if *cut_below || *cut_above || chances.len() < count {
        *unassigned = unassigned.max(RAREST);
    }
    if chances.len() as u64 > budget.limits.get(Limit::Values) {
        return budget.blame(Cause::Rows, Err(Halt::TooBig(Limit::Values)));
    }
    Ok(distribution)
}
