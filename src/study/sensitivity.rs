//! Sensitivity analysis: what becomes of one point's answer when one parameter takes another value.

use std::sync::atomic::AtomicBool;

use super::prepare::Prepared;
use super::results::OutcomeResult;
use super::summary;
use crate::ir::{ChoicePoint, Plays, Program, flow};
use crate::lang::Setting;
use crate::limits::{Limit, Limits};
use crate::scenario::{Point, Scenario};
use crate::solve::Solver;

/// What one other value may cost, so that dozens of them add little to an answer.
const MOST_WORK: [(Limit, u64); 2] = [(Limit::SolverSteps, 5_000_000), (Limit::ProgramSize, 100_000)];

/// A point, ready to be compared with its neighbours.
pub struct Probe<'s> {
    scenario: &'s Scenario,
    pub point: Point<'s>,
    limits: Limits,
    /// The outcome that is watched; or none, for all of them.
    outcome: Option<&'s str>,
    trial: Program,
    watched: Program,
    choice_points: Vec<ChoicePoint>,
}

/// What another value of a parameter does.
pub enum Varied {
    /// The rule refuses it.
    Refused,
    Nothing,
    /// It changes the code of other outcomes alone.
    Others,
    /// It changes the code of what is watched, which was not solved.
    Unsolved,
    Solved(Box<OutcomeResult>),
}

impl<'s> Probe<'s> {
    /// `number` counts the scenario's points from 1.
    pub fn new(
        scenario: &'s Scenario,
        number: u64,
        outcome: Option<&'s str>,
        limits: &Limits,
    ) -> Option<Self> {
        let (point, mut limits) = (scenario.each_point().nth(number as usize - 1)?, limits.clone());
        MOST_WORK.into_iter().for_each(|(limit, most)| limits.set(limit, most.min(limits.get(limit))));
        let prepared = Prepared::unsettled(scenario, &point, &limits).ok()?;
        let (watched, Prepared { trial, choice_points, .. }) = (narrowed(&prepared, outcome).0, prepared);
        Some(Self { scenario, point, limits, outcome, trial, watched, choice_points })
    }

    /// `param` is a position among the parameters of the point's game.
    pub fn vary(&self, param: usize, value: &Setting, is_to_solve: bool) -> Varied {
        let mut point = self.point.clone();
        point.given[param] = Some(value.clone());
        let Ok(mut prepared) = Prepared::unsettled(self.scenario, &point, &self.limits) else {
            return Varied::Refused;
        };
        if does_the_same(&prepared.trial, &self.trial) && prepared.choice_points == self.choice_points {
            return Varied::Nothing;
        }
        let never = AtomicBool::new(false);
        if !prepared.choice_points.is_empty() {
            match is_to_solve.then(|| Prepared::new(self.scenario, &point, &self.limits, &never)) {
                Some(Ok(settled)) if settled.tactic.as_ref().is_some_and(|tactic| tactic.is_proved) => {
                    prepared = settled
                }
                _ => return Varied::Unsolved,
            }
        }
        let (watched, plays) = narrowed(&prepared, self.outcome);
        if does_the_same(&watched, &self.watched) && self.choice_points.is_empty() {
            return Varied::Others;
        }
        let Some(name) = self.outcome.filter(|_| is_to_solve) else { return Varied::Unsolved };
        let Ok(solution) = Solver::new(&watched, plays, &self.limits, &never).solve() else {
            return Varied::Refused;
        };
        let mut answers = plays.unfold(&watched).outputs.into_iter().zip(solution.outputs);
        let Some((_, Ok(exact))) = answers.find(|answer| answer.0.name == name) else {
            return Varied::Unsolved;
        };
        let named = OutcomeResult::named(name, &point.sweep.question.signature);
        let summary = summary::of(None, Some(&exact), 1);
        Varied::Solved(OutcomeResult { exact: Some(exact), summary, ..named }.into())
    }
}

/// What to solve for one outcome, with only the code that it needs.
fn narrowed(prepared: &Prepared, outcome: Option<&str>) -> (Program, Plays) {
    let totals =
        prepared.totals().filter(|_| outcome.is_some_and(|name| prepared.sweep.question.is_total(name)));
    let (mut program, plays) =
        totals.map_or_else(|| (prepared.play.clone(), prepared.plays), |totals| (totals, Plays::Once));
    program.outputs.retain(|output| outcome.is_none_or(|name| output.name == name));
    let results: Vec<_> = program.results().chain(plays.condition()).collect();
    flow::prune(&mut program.body, results);
    (program, plays)
}

fn does_the_same(a: &Program, b: &Program) -> bool {
    a.body == b.body && a.outputs == b.outputs
}
