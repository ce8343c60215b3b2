//! From the states at the end of a slice to distributions, with what was cut accounted for.

use super::budget::{Budget, PER_SORTED};
use super::draws::{self, Chances};
use super::obstacle::Cause;
use super::ranges::Survey;
use super::slice::{Slice, Slicer};
use super::tuning::Tuning;
use super::walk::{Walked, walk};
use crate::distribution::{Distribution, RAREST};
use crate::ir::bounds::Bounds;
use crate::ir::{Halt, Var};
use crate::limits::Limit;

/// Where a `while` loop is first cut: far enough out for a mean to be right to 12 digits.
pub const CUTOFF: f64 = 1e-16;
/// The most steps spent on following a slice's loops from there down to [`RAREST`]. After each
/// failure the slices to come get half as many.
const DEEP_STEPS: u64 = 60_000_000;
/// How much work a survey may put into following counted loops pass by pass, to show that code
/// cannot fail, and the steps that a unit of it takes.
const PATIENCE: u64 = 1_000_000;
const STEPS_PER_WORK: u64 = 30;

/// What is asked of one play.
pub struct Query {
    pub values: Vec<Var>,
    /// Variables that must not be 0. A play in which one is counts with this weight, or not at all.
    pub conditions: Vec<(Var, Option<f64>)>,
    /// The most probability that may be left unassigned.
    pub allowed: f64,
}

/// Answers queries on one program, and searches the rest of it for errors.
pub struct Inquiry<'p> {
    pub slicer: Slicer<'p>,
    tuning: Tuning,
    deep_steps: u64,
    /// The most probability, in the tails of loops, in which an error could still hide.
    pub unsearched_tail: Option<f64>,
}

/// The values of a query, given its conditions, and what is known of the plays that were cut.
#[derive(Default)]
struct Found {
    values: Vec<Value>,
    /// The probability that was cut.
    unassigned: f64,
    /// Whether some of it was in states of a loop that were never looked at.
    is_unexplored: bool,
    /// Whether some of it might meet an error.
    is_risky: bool,
    has_skipped: bool,
}

struct Value {
    chances: Chances,
    /// Where the plays that were cut may end, if any of them counts.
    beyond: Option<Bounds>,
}

impl<'p> Inquiry<'p> {
    pub fn new(slicer: Slicer<'p>, tuning: Tuning) -> Self {
        Self { slicer, tuning, deep_steps: DEEP_STEPS, unsearched_tail: None }
    }

    /// The distribution of each value, with its rarest rows still in it.
    pub fn answer(&mut self, query: &Query, budget: &mut Budget) -> Result<Vec<Distribution>, Halt> {
        let vars: Vec<Var> =
            query.values.iter().copied().chain(query.conditions.iter().map(|test| test.0)).collect();
        let slice = self.slicer.for_values(&vars);
        let mut cutoff = CUTOFF;
        let mut found = self.find(&slice, query, cutoff, budget)?;
        while found.unassigned > query.allowed && cutoff > RAREST {
            let finer = if found.unassigned < 1.0 { query.allowed / found.unassigned / 1e4 } else { cutoff };
            cutoff = (cutoff * finer).max(RAREST);
            found = self.find(&slice, query, cutoff, budget)?;
        }
        if found.values[0].chances.is_empty() {
            return Err(Halt::NeverKept);
        } else if found.unassigned > query.allowed {
            return Err(Halt::TooBig(Limit::Passes));
        }
        let deep = self.look_deeper(&slice, query, &found, cutoff, budget)?;
        if !deep.as_ref().unwrap_or(&found).has_skipped {
            self.slicer.clear(&slice);
        }
        let deep = deep.filter(|deep| !deep.values[0].chances.is_empty());
        let mut deeper = deep.map(|deep| (deep.values.into_iter(), deep.unassigned));
        let settle = |value: Value| match deeper.as_mut().and_then(|deep| Some((deep.0.next()?, deep.1))) {
            // The deeper answer is used unless it only adds a long list of rows that nobody needs.
            Some((deep, unassigned))
                if deep.beyond.is_none() || deep.chances.len() <= 2 * value.chances.len() =>
            {
                deep.listed(unassigned)
            }
            Some((deep, _)) => {
                let beyond = deep.beyond.map(|beyond| beyond.join(draws::bounds(&deep.chances)));
                Value { beyond, ..value }.listed(found.unassigned)
            }
            None => value.listed(found.unassigned),
        };
        Ok(found.values.into_iter().map(settle).collect())
    }

    /// Looks for errors in the code that no answer has needed.
    pub fn search(&mut self, budget: &mut Budget) -> Result<(), Halt> {
        let query = Query { values: Vec::new(), conditions: Vec::new(), allowed: 1.0 };
        while let Some(slice) = self.slicer.for_errors() {
            let mut survey = Survey {
                patience: PATIENCE,
                most_passes: budget.limits.get(Limit::Passes),
                ..Survey::default()
            };
            survey.run(&slice.body, vec![Bounds::exactly(0); slice.vars]);
            budget.spend(slice.cost + survey.work * STEPS_PER_WORK)?;
            if survey.risks[0] {
                let found = self.find(&slice, &query, CUTOFF, budget)?;
                self.look_deeper(&slice, &query, &found, CUTOFF, budget)?;
            }
            self.slicer.clear(&slice);
        }
        Ok(())
    }

    /// Solves a slice again with a far lower cutoff, if that could show an error, or a value, or
    /// that a loop ends after all, or more digits of a small chance.
    fn look_deeper(
        &mut self,
        slice: &Slice,
        query: &Query,
        found: &Found,
        cutoff: f64,
        budget: &mut Budget,
    ) -> Result<Option<Found>, Halt> {
        let wanted = found.values.iter().filter_map(|value| value.cutoff_wanted(found));
        let wanted = wanted.chain(found.is_risky.then_some(RAREST)).reduce(f64::min);
        let Some(deeper) = wanted.filter(|&deeper| deeper < cutoff) else { return Ok(None) };
        match budget.within(self.deep_steps, |budget| self.find(slice, query, deeper, budget)) {
            Err(Halt::TooBig(_)) => {
                (self.deep_steps, budget.cause) = (self.deep_steps / 2, None);
                if found.is_risky {
                    self.unsearched_tail = Some(self.unsearched_tail.unwrap_or(0.0).max(found.unassigned));
                }
                Ok(None)
            }
            deep => deep.map(Some),
        }
    }

    fn find(&self, slice: &Slice, query: &Query, cutoff: f64, budget: &mut Budget) -> Result<Found, Halt> {
        let Walked { states, cut, has_skipped } = walk(slice, cutoff, self.tuning, budget)?;
        let (values, tests) = slice.results.split_at(query.values.len());
        let tests = || tests.iter().zip(&query.conditions).map(|(&var, condition)| (var, condition.1));
        let weigh = |state: usize| {
            let mut failed = tests().filter(|test| states.vars[test.0].at(state) == 0);
            Some((state, failed.try_fold(states.weights[state], |weight, test| Some(weight * test.1?))?))
        };
        let mut kept: Vec<(usize, f64)> = (0..states.len()).filter_map(weigh).collect();
        budget.spend((kept.len() * values.len()) as u64 * PER_SORTED / 2)?;

        let mut found = Found { has_skipped, ..Found::default() };
        let mut ends = [None, None];
        if !cut.tails.is_empty() {
            let mut survey = Survey {
                tails: &cut.tails,
                most_passes: budget.limits.get(Limit::Passes),
                ..Survey::default()
            };
            ends = survey.run(&slice.body, vec![Bounds::exactly(0); slice.vars]);
            budget.spend(survey.work * STEPS_PER_WORK)?;
            (found.is_risky, found.is_unexplored) =
                (survey.risks[1], cut.tails.iter().any(|tail| !tail.at_exit));
            ends[1].take_if(|ends| {
                tests().any(|(var, weight)| weight.is_none() && ends[var].single() == Some(0))
            });
        }
        let total = kept.iter().map(|state| state.1).sum::<f64>() + cut.mass;
        if total < RAREST {
            kept.clear();
        }
        found.unassigned = if cut.mass > 0.0 { cut.mass / total } else { 0.0 };
        for &var in values {
            let chances = draws::sorted(
                kept.iter().map(|&(state, weight)| (states.vars[var].at(state), weight / total)).collect(),
            );
            let beyond = match &ends {
                [Some(all), Some(cut)] => Some(Bounds {
                    low: all[var].low.max(cut[var].low),
                    high: all[var].high.min(cut[var].high),
                }),
                _ => None,
            };
            found.values.push(Value { chances, beyond: beyond.filter(|beyond| beyond.low <= beyond.high) });
        }
        Ok(found)
    }
}

impl Value {
    /// Whether every value that a cut play could give has a row already.
    fn is_complete(&self) -> bool {
        self.beyond.is_none_or(|beyond| {
            let before = |end: i64| self.chances.partition_point(|entry| i64::from(entry.0) < end) as u64;
            before(i64::from(beyond.high) + 1) - before(beyond.low.into()) == beyond.width()
        })
    }

    /// The most that could be cut without changing the 14 leading digits of any row.
    fn negligible(&self) -> f64 {
        self.chances.iter().fold(1.0, |least: f64, entry| least.min(entry.1)) * 1e-14
    }

    /// The cutoff that would tell more about this value, if one would.
    fn cutoff_wanted(&self, found: &Found) -> Option<f64> {
        if self.is_complete() {
            return (found.unassigned > self.negligible()).then(|| (self.negligible() / 1e4).max(RAREST));
        }
        let is_bounded = self.beyond.is_some_and(|beyond| beyond.width() < 1 << 24);
        (is_bounded || found.is_unexplored).then_some(RAREST)
    }

    fn listed(self, unassigned: f64) -> Distribution {
        if self.is_complete() && unassigned <= self.negligible() {
            return Distribution { chances: self.chances, ..Distribution::default() };
        }
        let ends = draws::bounds(&self.chances);
        let beyond = self.beyond.unwrap_or(ends);
        // What was cut may have underflowed, and must not pass for nothing.
        let unassigned = unassigned.max(RAREST);
        Distribution {
            chances: self.chances,
            unassigned,
            cut_below: beyond.low < ends.low,
            cut_above: beyond.high > ends.high,
        }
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
