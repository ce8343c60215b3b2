//! Runs the solver and the simulator on one point, side by side.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::prepare::{Prepared, is_wanted};
use super::results::{Failure, OutcomeResult, Summary, Verdict};
use super::settings::Settings;
use super::trials::{self, Signals, Simulated};
use super::{outline, summary};
use crate::diagnostic::Result;
use crate::distribution::{Counts, RAREST};
use crate::ir::{Halt, Plays};
use crate::limits::Limit;
use crate::scenario::Method;
use crate::solve::{Answer, Solution, Solver, Unlisted, Unsearched};
use crate::stats::figures::Odds;

/// Where a rule drops so many plays that fewer than these are kept, that gets a note.
const FEW_TRIALS: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Engines<'s> {
    pub settings: &'s Settings,
    pub cancel: &'s AtomicBool,
}

/// What the two engines found, and the notes that hold for every outcome of the point.
#[derive(Default)]
struct Findings {
    solution: Option<Solution>,
    simulated: Option<Simulated>,
    notes: Vec<String>,
}

impl Engines<'_> {
    pub(super) fn answer(
        &self,
        prepared: &Prepared,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<OutcomeResult>, Failure> {
        let Findings { solution, simulated, notes } =
            self.run(prepared, progress).map_err(|halt| match halt {
                Halt::NeverKept => Failure::RuledOut(prepared.explain(halt)),
                _ => Failure::Fault(prepared.explain(halt)),
            })?;
        let mut unlisted =
            solution.iter().flat_map(|found| &found.outputs).filter_map(|output| output.as_ref().err());
        if let (None, Some(Unlisted { obstacle, .. })) =
            (&simulated, unlisted.find(|output| output.outline.is_none()))
        {
            let error = prepared.explain(Halt::TooBig(obstacle.limit)).about("too big to solve exactly");
            let error = error.help(obstacle.advice(&prepared.play));
            return Err(Failure::Fault(error.help("or let it be simulated, with the method \"both\"")));
        }

        let per_try = odds_per_try(prepared.plays, solution.as_ref(), simulated.as_ref());
        let mut answers = solution.into_iter().flat_map(|found| found.outputs);
        let (counts, looks, missed) =
            simulated.map_or((Vec::new(), 1, Vec::new()), |found| (found.counts, found.looks, found.missed));
        let (mut counts, mut outcomes) = (counts.into_iter(), Vec::new());
        for (at, name) in prepared.outcomes().enumerate() {
            let (counts, answer) = (counts.next(), answers.next());
            if !is_wanted(prepared.scenario, name) {
                continue;
            }
            let mut summary = sum_up(prepared, counts.as_ref(), answer.as_ref(), looks);
            summary.per_try = per_try.filter(|_| at == 0);
            summary.notes.extend(notes.iter().cloned());
            let is_constant = summary.is_exact() && summary.min.is_some() && summary.min == summary.max;
            if missed.contains(&at) && !is_constant {
                summary.notes.push("the precision target was missed at the cap on trials".into());
            }
            summary.notes.extend(of_each_play(prepared, name).filter(|_| summary.sd == Some(0.0)));
            let named = OutcomeResult::named(name, &prepared.sweep.question.signature);
            outcomes.push(OutcomeResult { counts, exact: answer.and_then(Result::ok), summary, ..named });
        }
        if outcomes.is_empty() {
            outcomes.push(OutcomeResult::empty(String::new(), Verdict::NotCompared, why_empty(prepared)));
        }
        Ok(outcomes)
    }

    /// An error that the solver finds comes first, so that the result never depends on timing.
    fn run(&self, prepared: &Prepared, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Halt> {
        let (method, limits, signals) = (self.settings.method, &self.settings.limits, Signals::default());
        prepared.check_loops()?;
        // The simulator would play on up to the limit for a condition that never holds.
        if method == Method::Simulate || (method == Method::Both && prepared.plays != Plays::Once) {
            Solver::new(&prepared.play, prepared.plays, limits, self.cancel).check_conditions()?;
        }
        let solve = || {
            let solution = (method != Method::Simulate).then(|| prepared.solve(self.cancel)).transpose();
            signals.has_failed.store(solution.is_err(), Relaxed);
            signals.is_solved.store(solution.is_ok(), Relaxed);
            solution
        };
        let simulate = || {
            (method != Method::Exact)
                .then(|| trials::play(prepared, self.settings, self.cancel, &signals, progress))
        };
        let (solution, simulated) = if method == Method::Both {
            crate::threads::join(solve, simulate)
        } else {
            (solve(), simulate())
        };

        let mut found = Findings { solution: solution?, ..Findings::default() };
        let is_users = !prepared.sweep.question.signature.definitions().all(|used| used.is_built_in());
        // Where a built-in event is only simulated, that note says it all.
        let is_telling = |solution: &&Solution| is_users || solution.outputs.iter().all(Result::is_ok);
        let part = found.solution.as_ref().filter(is_telling).and_then(|found| found.unsearched);
        found.notes.extend(part.map(|part| unsearched(part, prepared)));
        match simulated {
            None => progress(1.0),
            Some(Ok(simulated)) => {
                found.notes.extend(shortfalls(&simulated, prepared, self.settings));
                found.simulated = Some(simulated);
            }
            Some(Err(halt))
                if prepared.has_too_many_plays(halt) && found.solution.as_ref().is_some_and(answers_all) =>
            {
                let over = limits.exceeded(Limit::Passes).one_line();
                found.notes.push(format!("not simulated, as a trial went {over}"));
            }
            Some(Err(halt)) => return Err(halt),
        }
        Ok(found)
    }
}

/// Under `until`, the odds of one try: the solver's, or else the successes among all the tries played.
fn odds_per_try(plays: Plays, solution: Option<&Solution>, simulated: Option<&Simulated>) -> Option<Odds> {
    let Plays::Until { max_tries, .. } = plays else { return None };
    Some(match (solution.and_then(|solution| solution.wait), simulated) {
        (Some(wait), _) => Odds { hit: wait.success, miss: wait.failure.unwrap_or(0.0) },
        (None, Some(Simulated { counts, .. })) => {
            let tries = counts[0].total() as f64;
            let successes = max_tries.map_or(counts[0].trials(), |_| counts[1].count_of(1)) as f64;
            Odds { hit: successes / tries, miss: (tries - successes) / tries }
        }
        (None, None) => Odds { hit: 0.0, miss: 1.0 },
    })
}

/// Whether the solver has at least some figures for each outcome.
fn answers_all(solution: &Solution) -> bool {
    solution.outputs.iter().all(|answer| !matches!(answer, Err(Unlisted { outline: None, .. })))
}

/// Why there are fewer trials than the settings ask for.
fn shortfalls(
    simulated: &Simulated,
    prepared: &Prepared,
    settings: &Settings,
) -> impl Iterator<Item = String> {
    let (cap, kept) = (simulated.cap, simulated.counts.first().map_or(0, Counts::trials));
    let long = (cap < settings.trials)
        .then(|| format!("each trial is long, so only {cap} were played; set `trials` for more"));
    let is_missed = kept < FEW_TRIALS || prepared.scenario.trials.is_some();
    let dropped = simulated.stopped_at.filter(|_| is_missed).map(|plays| {
        format!(
            "few plays fit what was given, so the simulation kept only {kept} of the {plays} that it made"
        )
    });
    long.into_iter().chain(dropped)
}

fn sum_up(prepared: &Prepared, counts: Option<&Counts>, answer: Option<&Answer>, looks: u32) -> Summary {
    let mut summary = summary::of(counts, answer.and_then(|answer| answer.as_ref().ok()), looks);
    match answer {
        Some(Err(Unlisted { obstacle, outline })) => {
            let known =
                match outline.as_ref().map(|outline| outline::fill(&mut summary, outline, counts, looks)) {
                    Some(exact) if counts.is_some() => format!("{exact} and the rest is simulated, as"),
                    Some(exact) => format!("{exact}, but the whole distribution is"),
                    None => "simulated only, as".into(),
                };
            summary.notes.insert(
                0,
                format!("{known} too big to solve: {}", obstacle.explain(&prepared.play, prepared.limits)),
            );
        }
        Some(Ok(exact)) if exact.chances.len() == 1 && !exact.is_exhaustive() => {
            summary
                .notes
                .push(format!("any other value has a chance under {}", power_above(exact.unassigned)));
        }
        _ => {}
    }
    summary
}

fn why_empty(prepared: &Prepared) -> String {
    let Some(name) = prepared.scenario.only.first() else {
        return "nothing can come of it at this point".into();
    };
    let doc = prepared.sweep.question.signature.outcome(&name.text).map_or("", |outcome| &outcome.doc);
    let note = format!(
        "the rule does not work out `{}` here, which is no sign that it cannot happen. {doc}",
        name.text
    );
    note.trim_end_matches([' ', '.']).to_owned()
}

/// A condition that is the same in every play was likely meant for the sum over them.
fn of_each_play(prepared: &Prepared, name: &str) -> Option<String> {
    let added = prepared.sweep.question.added.iter().find(|added| added.name.text == name)?;
    let is_condition = added.is_truth && !added.is_total && added.word.is_none();
    (is_condition && matches!(prepared.plays, Plays::Repeat { times: 2.., .. })).then(|| {
        format!("`{name}` is asked of each play alone; to ask it of the sum over the plays, put `total(...)` around each outcome in it")
    })
}

fn unsearched(part: Unsearched, prepared: &Prepared) -> String {
    match part {
        Unsearched::Code(obstacle) => format!(
            "part of the rule was too big to search for rare errors: {}",
            obstacle.explain(&prepared.play, prepared.limits)
        ),
        Unsearched::Tail(chance) => format!(
            "the search for rare errors stopped short: one with a chance under {} could have been missed",
            power_above(chance)
        ),
    }
}

/// The least power of ten that is no less than a chance, such as "1e-16".
fn power_above(chance: f64) -> String {
    format!("1e{}", (libm::log10(chance.max(RAREST)) - 1e-9).ceil())
}
