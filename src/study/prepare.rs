//! From a point to the programs that the engines run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use itertools::Itertools;
use rand_pcg::Pcg64Mcg;

use super::results::OutcomeResult;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{ChoicePoint, Expr, Fault, FaultKind, Halt, Output, Plays, Program, Site, SiteId, Stmt};
use crate::lang::{self, Lowered, Remarks, Setting, Signature};
use crate::limits::Limits;
use crate::scenario::{Point, Repetition, Scenario, Stated, Sweep};
use crate::simulate::single::{self, Recorder};
use crate::simulate::{Randomness, Simulator};
use crate::solve::{Solution, Solver};
use crate::tactic::{self, Tactic};
use crate::text::names::{Name, fold};

/// The generator of a trial that is played on its own. No counted trial draws from it.
const ALONE: u64 = u32::MAX as u64;

#[derive(Debug)]
pub struct Prepared<'s> {
    pub scenario: &'s Scenario,
    pub sweep: &'s Sweep,
    pub limits: &'s Limits,
    /// One play of the event.
    pub play: Program,
    /// Where that makes choices, and how they were settled.
    pub choice_points: Vec<ChoicePoint>,
    pub tactic: Option<Arc<Tactic>>,
    pub plays: Plays,
    /// A whole trial.
    pub trial: Program,
    pub settings: Vec<Option<Setting>>,
    /// Whether the hero gave each of those.
    pub filled: Vec<bool>,
    /// Present if the rule itself drops plays: the error for its dropping all.
    pub if_none_fits: Option<Diagnostic>,
    pub remarks: Remarks,
    /// The event, the game and the parameters, whatever their order or spelling.
    pub identity: String,
    /// For each of the scenario's claims.
    pub claims: Vec<Option<Stated>>,
}

impl<'s> Prepared<'s> {
    pub fn new(
        scenario: &'s Scenario,
        point: &Point<'s>,
        limits: &'s Limits,
        cancel: &AtomicBool,
    ) -> Result<Self> {
        let mut lowered = lower(scenario, point, limits)?;
        let tactic = settle(&mut lowered, point, limits, cancel).map_err(|error| error.at(&scenario.span))?;
        Ok(Self { tactic, ..Self::from_lowered(lowered, scenario, point, limits)? })
    }

    /// Leaves any choices open, which is far quicker. Its programs can be looked at, but not run.
    pub fn unsettled(scenario: &'s Scenario, point: &Point<'s>, limits: &'s Limits) -> Result<Self> {
        Self::from_lowered(lower(scenario, point, limits)?, scenario, point, limits)
    }

    fn from_lowered(
        lowered: Lowered,
        scenario: &'s Scenario,
        point: &Point<'s>,
        limits: &'s Limits,
    ) -> Result<Self> {
        let Lowered { program: mut play, choices, settings, filled, if_none_fits, done, mut totals, remarks } =
            lowered;
        let question = &point.sweep.question;
        let mut site = |span: &Span| {
            play.sites.push(Site { span: span.clone(), label: None });
            SiteId(play.sites.len() as u32 - 1)
        };
        let plays = match (&scenario.repetition, done.zip(question.extras.until.as_ref())) {
            (Repetition::Repeat(times, span), _) => Plays::Repeat { times: *times, site: site(span) },
            (Repetition::Until { max_tries }, Some((done, until))) => {
                Plays::Until { done, max_tries: *max_tries, site: site(&until.span) }
            }
            _ => Plays::Once,
        };
        choose_outputs(&mut play, plays, scenario, &question.signature);
        totals.outputs.retain(|output| is_wanted(scenario, &output.name));

        let setting = |name: &Name| settings[question.signature.param(&name.key)?].clone();
        Ok(Self {
            claims: scenario.claims.iter().map(|claim| claim.at(point, setting)).collect::<Result<_>>()?,
            identity: identity(scenario, point.sweep, &settings),
            trial: plays.with_totals(&play, &totals),
            scenario,
            sweep: point.sweep,
            limits,
            play,
            choice_points: choices.choice_points,
            tactic: None,
            plays,
            settings,
            filled,
            if_none_fits,
            remarks,
        })
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        self.trial.outputs.iter().map(|output| output.name.as_str())
    }

    /// A whole trial, with only the outputs that follow from totals. One play cannot tell those.
    pub fn totals(&self) -> Option<Program> {
        let is_total = |output: &&Output| self.sweep.question.is_total(&output.name);
        let outputs: Vec<_> = self.trial.outputs.iter().filter(is_total).cloned().collect();
        (!outputs.is_empty()).then(|| Program { outputs, ..self.trial.clone() })
    }

    pub fn solve(&self, cancel: &AtomicBool) -> Result<Solution, Halt> {
        let mut solution = Solver::new(&self.play, self.plays, self.limits, cancel).solve()?;
        if let Some(totals) = self.totals() {
            solution.outputs.extend(Solver::new(&totals, Plays::Once, self.limits, cancel).solve()?.outputs);
        }
        Ok(solution)
    }

    /// Gives the outcome that is aimed at its bound. With no choice to make, that is its mean.
    pub fn bound(&self, outcomes: &mut [OutcomeResult]) {
        let times = match self.plays {
            Plays::Once => 1.0,
            Plays::Repeat { times, .. } => times.into(),
            Plays::Until { .. } => return,
        };
        let aim = self.sweep.question.aim();
        let is_aim =
            |outcome: &&mut OutcomeResult| aim.is_some_and(|aim| aim.outcome.key == fold(&outcome.name));
        for OutcomeResult { summary, .. } in outcomes.iter_mut().filter(is_aim) {
            summary.bound = self.tactic.as_ref().map(|tactic| tactic.bound * times).or(summary.exact_mean);
            if self.tactic.as_ref().is_some_and(|tactic| !tactic.is_proved) {
                summary.notes.push("the tactic is the best found, and not proved to be the best".into());
            }
        }
    }

    /// Whether a trial ran out of passes in the plays of `until` or `repeat`, and not in the rule.
    pub fn has_too_many_plays(&self, halt: Halt) -> bool {
        let (Plays::Until { site, .. } | Plays::Repeat { site, .. }) = self.plays else { return false };
        halt == FaultKind::TooManyPasses.at(site)
    }

    pub fn has_draws(&self) -> bool {
        let mut found = false;
        for statement in &self.trial.body {
            statement.walk(&mut |inner| found |= inner.expr().is_some_and(Expr::draws));
        }
        found
    }

    pub fn simulator<'p>(&'p self, seed: u64, cancel: &'p AtomicBool) -> Simulator<'p> {
        Simulator::new(&self.trial, Randomness::new(seed, &self.identity), self.limits, cancel)
    }

    /// The dice of a trial that is played on its own, which keep a note of their first rolls.
    pub fn recorder(&self, seed: u64, most_rolls: usize) -> Recorder<Pcg64Mcg> {
        let generator = Randomness::new(seed, &self.identity).generator(0, ALONE);
        Recorder { generator, rolls: Vec::new(), most_rolls }
    }

    pub fn explain(&self, halt: Halt) -> Diagnostic {
        let extras = &self.sweep.question.extras;
        let condition = match halt {
            Halt::NeverKept if let Some(error) = self.if_none_fits.clone() => {
                let also =
                    extras.given.as_ref().map(|_| "or the question's own `given` cannot hold".to_owned());
                return error.help_if(also).at(&self.scenario.span);
            }
            Halt::NeverKept => extras.given.as_ref(),
            Halt::NeverDone => extras.until.as_ref(),
            _ => None,
        };
        let advice =
            "each play is a pass, even one that `given` rejects; for a rare `until`, set `max_tries`";
        halt.explain(&self.trial, self.limits)
            .help_if(self.has_too_many_plays(halt).then(|| advice.to_owned()))
            .at(condition.map_or(&self.scenario.span, |condition| &condition.span))
    }

    /// Plays the event once, to catch a loop that never ends. The simulator would run thousands of
    /// trials up to the limit side by side, and the solver would spend its whole budget.
    pub fn check_loops(&self) -> Result<(), Halt> {
        // The seed is fixed, so that whether a point can be solved does not depend on it.
        match single::play(&self.play, &mut self.recorder(0, 0), self.limits) {
            Err(halt @ Halt::Fault(Fault { kind: FaultKind::TooManyPasses, .. })) => Err(halt),
            _ => Ok(()),
        }
    }
}

fn lower(scenario: &Scenario, point: &Point, limits: &Limits) -> Result<Lowered> {
    lang::lower(&point.sweep.question, &point.given, limits).map_err(|error| error.at(&scenario.span))
}

/// Puts the best moves in the place of the program's choices, if it has any.
fn settle(
    lowered: &mut Lowered,
    point: &Point,
    limits: &Limits,
    cancel: &AtomicBool,
) -> Result<Option<Arc<Tactic>>> {
    let Lowered { program, choices, done, totals, .. } = lowered;
    let Some(aim) = point.sweep.question.aim().filter(|_| !choices.choice_points.is_empty()) else {
        return Ok(None);
    };
    let read = done.iter().copied().chain(totals.sums.iter().map(|sum| sum.1));
    Ok(Some(tactic::settle(program, (choices, aim), read, limits, cancel)?.into()))
}

/// Leaves a play with the outputs that the scenario asks for. An item that it names and that cannot
/// occur is 0.
fn choose_outputs(play: &mut Program, plays: Plays, scenario: &Scenario, signature: &Signature) {
    for item in scenario.named_outcomes().filter_map(|name| signature.item(&name.key)) {
        if play.outputs.iter().all(|output| output.name != item) {
            play.body.push(Stmt::Set(play.vars, Expr::Const(0)));
            play.outputs.push(Output { name: item.to_owned(), var: play.vars });
            play.vars += 1;
        }
    }
    play.outputs.retain(|output| is_wanted(scenario, &output.name));
    if let Plays::Until { .. } = plays {
        let is_counted = |output: &Output| scenario.counted().contains(&fold(&output.name).as_str());
        play.outputs.retain(|output| !scenario.only.is_empty() && !is_counted(output));
    }
}

/// A scenario that names no outcome wants them all.
pub fn is_wanted(scenario: &Scenario, outcome: &str) -> bool {
    scenario.only.is_empty() || scenario.only.iter().any(|name| name.key == fold(outcome))
}

fn identity(scenario: &Scenario, sweep: &Sweep, settings: &[Option<Setting>]) -> String {
    let params = sweep.question.signature.params.iter().zip(settings);
    let named = params.filter_map(|(param, value)| Some(format!("{}={}", param.name.key, value.as_ref()?)));
    format!("{};{};{}", scenario.event, sweep.game.name(), named.sorted().join(";"))
}
