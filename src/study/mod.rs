//! Runs a scenario: points in, each point's result out, in order, as it is ready.

mod compare;
mod engines;
mod judge;
mod prepare;
mod results;
mod summary;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::TryRng;
use rand::rngs::SysRng;
use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::scenario::{DEFAULT_TRIALS, Method, Point, Scenario};
use compare::Baselines;
pub use prepare::Trace;
pub use results::{ClaimVerdict, Difference, Failure, OutcomeResult, PointResult, Summary, Verdict};

/// Points are run a window at a time. The window is sized to hold about this many rows of results.
const ROWS_IN_FLIGHT: usize = 200_000;
const LARGEST_WINDOW: usize = 2048;

/// All that, with the scenario, decides the results.
#[derive(Clone, Debug)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    pub method: Method,
    pub limits: Limits,
}

impl Settings {
    /// The scenario's keys, or else the defaults. A fresh seed has at most 15 digits, which a
    /// spreadsheet keeps whole.
    pub fn of(scenario: &Scenario, limits: Limits) -> Result<Self> {
        let no_entropy =
            |error| Diagnostic::new(format!("cannot pick a seed: {error}")).help("give one with `seed`");
        let fresh = || SysRng.try_next_u64().map(|bits| bits % 10_u64.pow(15)).map_err(no_entropy);
        let (trials, method) =
            (scenario.trials.unwrap_or(DEFAULT_TRIALS), scenario.method.unwrap_or_default());
        Ok(Self { trials, seed: scenario.seed.map_or_else(fresh, Ok)?, method, limits })
    }
}

/// Threads with stack enough for the nesting that the limits allow; 0 for one on each core.
pub fn pool(threads: usize, limits: &Limits) -> Result<rayon::ThreadPool> {
    let built = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(limits.stack_size()).build();
    built.map_err(|error| {
        Diagnostic::new(format!("cannot start threads: {error}")).help("ask for fewer with `--threads`")
    })
}

pub struct Study<'s> {
    pub scenario: &'s Scenario,
    pub settings: &'s Settings,
    cancel: &'s AtomicBool,
    /// Hears of work done, in points and fractions of one.
    progress: &'s (dyn Fn(f64) + Sync),
    baselines: Baselines,
}

impl<'s> Study<'s> {
    pub fn new(
        scenario: &'s Scenario,
        settings: &'s Settings,
        cancel: &'s AtomicBool,
        progress: &'s (dyn Fn(f64) + Sync),
    ) -> Self {
        Self { scenario, settings, cancel, progress, baselines: Baselines::default() }
    }

    /// Runs every point. One window of results is handed on while the next is being worked out.
    pub fn run(&self, mut receive: impl FnMut(PointResult) -> Result<()> + Send) -> Result<()> {
        let mut points = (1..).zip(self.scenario.each_point());
        let smallest = 2 * rayon::current_num_threads();
        let (mut window, mut ready) = (smallest, Vec::new());
        loop {
            let batch: Vec<_> = points.by_ref().take(window).collect();
            let hand_on =
                || ready.drain(..).try_for_each(|result| self.check_cancel().and_then(|()| receive(result)));
            let work = || {
                batch.par_iter().with_max_len(1).map(|(number, point)| self.point(*number, point)).collect()
            };
            let (handed_on, results): (_, Vec<PointResult>) = rayon::join(hand_on, work);
            handed_on?;
            self.check_cancel()?;
            if results.is_empty() {
                return Ok(());
            }
            let rows: usize = results.iter().map(PointResult::rows).sum();
            window =
                (window * ROWS_IN_FLIGHT / rows.max(1)).min(4 * window).min(LARGEST_WINDOW).max(smallest);
            ready = results;
        }
    }

    /// Finds what is wrong with the points without playing any.
    pub fn check(&self, most_errors: usize) -> Vec<Diagnostic> {
        let mut errors: Vec<Diagnostic> = Vec::new();
        for point in self.scenario.each_point().take_while(|_| self.check_cancel().is_ok()) {
            let error = match self.prepare(&point) {
                Ok(prepared) => prepared
                    .play
                    .certain_fault(&self.settings.limits)
                    .map(|halt| self.explain(halt, &prepared)),
                Err(error) => Some(error),
            };
            let Some(error) = error else { continue };
            if errors.iter().all(|known| known.message() != error.message()) {
                errors.push(error);
            }
            if errors.len() == most_errors {
                break;
            }
        }
        errors
    }

    pub fn check_cancel(&self) -> Result<()> {
        if self.cancel.load(Relaxed) { Err(Diagnostic::new("interrupted")) } else { Ok(()) }
    }

    fn point(&self, number: u64, point: &Point) -> PointResult {
        let mut result = PointResult::new(number, point, self.scenario);
        let prepared = self.check_cancel().and_then(|()| self.prepare(point));
        let answered = prepared.map_err(Failure::Refused).and_then(|prepared| {
            result.params = self.scenario.in_columns(point.sweep, &prepared.settings);
            let mut outcomes = self.answer(&prepared, self.progress).map_err(Failure::Fault)?;
            self.judge(&prepared, &mut outcomes).map_err(Failure::Refused)?;
            result.is_baseline = self.compare(point, &prepared, &mut outcomes);
            Ok((outcomes, prepared))
        });
        match answered {
            Ok((outcomes, prepared)) => {
                (result.outcomes, result.prepared) = (outcomes, self.scenario.raw.then_some(prepared))
            }
            Err(failure) => result.fail(failure, self.outcomes_of_failed(point)),
        }
        result
    }

    /// The names under which a point that failed is reported.
    fn outcomes_of_failed(&self, point: &Point) -> Vec<String> {
        let signature = &point.sweep.question.signature;
        let mut names: Vec<&str> = self.scenario.outcomes(point.sweep);
        match self.scenario.only.is_empty() {
            true => names.retain(|name| signature.item(name).is_none()),
            false => names = self.scenario.only.iter().map(|name| name.text.as_str()).collect(),
        }
        names.into_iter().map(str::to_owned).collect()
    }
}
