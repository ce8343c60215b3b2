//! Runs the solver and the simulator on one point.

use std::sync::atomic::AtomicBool;

use super::prepare::Prepared;
use super::results::{Failure, OutcomeResult, Verdict};
use super::settings::Settings;
use super::summary;
use crate::diagnostic::Result;
use crate::distribution::Counts;
use crate::ir::Halt;
use crate::scenario::{Method, Target};
use crate::simulate::BLOCK;
use crate::solve::Solver;
use crate::stats::interval::Estimate;
use crate::text::names::fold;

/// Blocks played before the first look at the precision.
const FIRST_LOOK: u64 = 4;

struct Simulated {
    counts: Vec<Counts>,
    /// How many looks the cap on trials allowed.
    looks: u32,
    /// The outputs whose precision was not reached.
    missed: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Engines<'s> {
    pub settings: &'s Settings,
    pub cancel: &'s AtomicBool,
}

impl Engines<'_> {
    pub(super) fn answer(
        &self,
        prepared: &Prepared,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<OutcomeResult>, Failure> {
        let (method, limits) = (self.settings.method, &self.settings.limits);
        let explain = |halt| match halt {
            Halt::NeverKept => Failure::RuledOut(prepared.explain(halt)),
            _ => Failure::Fault(prepared.explain(halt)),
        };
        prepared.check_loops().map_err(explain)?;
        let solver = Solver::new(&prepared.play, prepared.plays, limits, self.cancel);
        let solution = match method {
            Method::Simulate => solver.check_conditions().map(|()| None),
            _ => solver.solve().map(Some),
        }
        .map_err(explain)?;
        let too_big =
            solution.iter().flat_map(|found| &found.outputs).find_map(|output| output.as_ref().err());
        if let (Method::Exact, Some(&limit)) = (method, too_big) {
            let error = prepared.explain(Halt::TooBig(limit)).about("too big to solve exactly");
            return Err(Failure::Fault(error.help("or let it be simulated, with the method \"both\"")));
        }
        let simulated = (method != Method::Exact)
            .then(|| self.simulate(prepared, progress))
            .transpose()
            .map_err(explain)?;
        if method == Method::Exact {
            progress(1.0);
        }

        let signature = &prepared.sweep.question.signature;
        let unsearched = solution.as_ref().and_then(|found| found.unsearched);
        let mut exact = solution.map(|found| found.outputs.into_iter());
        let (looks, missed) =
            simulated.as_ref().map_or((1, Vec::new()), |found| (found.looks, found.missed.clone()));
        let mut counts = simulated.map(|found| found.counts.into_iter());
        let mut outcomes = Vec::new();
        for (at, name) in prepared.outcomes().enumerate() {
            let (counts, exact) =
                (counts.as_mut().and_then(Iterator::next), exact.as_mut().and_then(Iterator::next));
            let mut summary =
                summary::of(counts.as_ref(), exact.as_ref().and_then(|exact| exact.as_ref().ok()), looks);
            match (&exact, unsearched) {
                (Some(Err(limit)), _) => summary.notes.insert(
                    0,
                    format!("simulated only, as too big to solve: {}", limits.exceeded(*limit).one_line()),
                ),
                (_, Some(limit)) => summary.notes.push(format!(
                    "part of the rule was too big to search for rare errors: {}",
                    limits.exceeded(limit).one_line()
                )),
                _ => {}
            }
            let is_constant = summary.is_exact() && summary.min.is_some() && summary.min == summary.max;
            if missed.contains(&at) && !is_constant {
                summary.notes.push("the precision target was missed at the cap on trials".into());
            }
            if prepared.scenario.only.is_empty()
                || prepared.scenario.only.iter().any(|wanted| wanted.key == fold(name))
            {
                let is_item = signature.item(name).is_some();
                outcomes.push(OutcomeResult {
                    name: name.to_owned(),
                    is_item,
                    counts,
                    exact: exact.and_then(Result::ok),
                    summary,
                });
            }
        }
        if outcomes.is_empty() {
            outcomes.push(OutcomeResult::empty(
                String::new(),
                Verdict::NotCompared,
                "nothing can come of it at this point".into(),
            ));
        }
        Ok(outcomes)
    }

    /// With a precision to reach, looks at it after a number of blocks that grows by a quarter.
    /// A look sees whole blocks from the first on, so the same seed and that many trials repeat it.
    fn simulate(&self, prepared: &Prepared, progress: &(dyn Fn(f64) + Sync)) -> Result<Simulated, Halt> {
        let (simulator, cap) = (prepared.simulator(self.settings.seed, self.cancel), self.settings.trials);
        let output = |target: &Target| prepared.outcomes().position(|name| fold(name) == target.outcome.key);
        let targets: Vec<_> =
            prepared.scenario.precision.iter().filter_map(|target| Some((output(target)?, target))).collect();
        let schedule = std::iter::successors(Some(FIRST_LOOK), |blocks| Some(blocks + blocks.div_ceil(4)));
        let stops: Vec<u64> = schedule
            .map(|blocks| blocks * BLOCK)
            .take_while(|&trials| trials < cap && !targets.is_empty())
            .chain([cap])
            .collect();

        let mut found = Simulated { counts: Vec::new(), looks: stops.len() as u32, missed: Vec::new() };
        let mut played = 0;
        for stop in stops {
            let more = simulator.count(played..stop, &|trials| progress(trials as f64 / cap as f64))?;
            let merged = |(old, new): (Counts, Counts)| old.0.into_iter().chain(new.0).collect();
            found.counts =
                if played == 0 { more } else { found.counts.into_iter().zip(more).map(merged).collect() };
            played = stop;
            let is_met = |(output, target): &(usize, &Target)| {
                Estimate::of(&found.counts[*output]).is_some_and(|so_far| {
                    so_far
                        .interval()
                        .is_some_and(|interval| target.is_met(so_far.mean, interval.half_width()))
                })
            };
            found.missed = targets.iter().filter(|target| !is_met(target)).map(|target| target.0).collect();
            if found.missed.is_empty() {
                break;
            }
        }
        progress((cap - played) as f64 / cap as f64);
        Ok(found)
    }
}
