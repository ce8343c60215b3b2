//! Takes each point through its stages, many at a time, and hands the results on in order.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::compare::Baselines;
use super::engines::Engines;
use super::prepare::Prepared;
use super::replay::{Block, Replay};
use super::results::{Failure, PointResult};
use super::settings::Settings;
use super::{claims, levels, logs};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Point, Scenario};
use crate::threads;

/// Points are run a window at a time. The window is sized to hold about this many rows of results.
const ROWS_IN_FLIGHT: usize = 200_000;
const LARGEST_WINDOW: usize = 2048;

/// What a study hands its results to.
pub trait Receiver: Send {
    fn point(&mut self, point: PointResult) -> Result<()>;

    /// Under `raw`, before any point: the outcomes of all the points together.
    fn trial_outcomes(&mut self, _outcomes: &[String]) -> Result<()> {
        Ok(())
    }

    /// Under `raw`, before the point itself: its trials, a block at a time.
    fn trials(&mut self, _point: &PointResult, _block: &Block) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(PointResult) -> Result<()> + Send> Receiver for F {
    fn point(&mut self, point: PointResult) -> Result<()> {
        self(point)
    }
}

/// A point's result, with its programs if its trials are to be listed.
type Finished<'s> = (PointResult, Option<Prepared<'s>>);

pub struct Study<'s> {
    scenario: &'s Scenario,
    engines: Engines<'s>,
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
        Self { scenario, engines: Engines { settings, cancel }, progress, baselines: Baselines::default() }
    }

    /// Runs every point. One window of results is handed on while the next is being worked out.
    pub fn run(&self, receiver: &mut dyn Receiver) -> Result<()> {
        let Engines { settings, cancel } = self.engines;
        let replay = self.scenario.raw.then(|| Replay::new(self.scenario, settings, cancel)).transpose()?;
        replay.iter().try_for_each(|replay| receiver.trial_outcomes(&replay.outcomes))?;

        let mut points = (1..).zip(self.scenario.each_point());
        let smallest = 2 * threads::count();
        let (mut window, mut ready) = (smallest, Vec::new());
        loop {
            let batch: Vec<_> = points.by_ref().take(window).collect();
            let hand_on =
                || ready.drain(..).try_for_each(|done| self.hand_on(done, replay.as_ref(), receiver));
            let work = || threads::map(batch, |(number, point)| self.point(number, &point));
            let (handed_on, finished): (_, Vec<Finished>) = threads::join(hand_on, work);
            handed_on?;
            self.check_cancel()?;
            if finished.is_empty() {
                return Ok(());
            }
            let rows: usize = finished.iter().map(|(result, _)| result.rows()).sum();
            window =
                (window * ROWS_IN_FLIGHT / rows.max(1)).min(4 * window).min(LARGEST_WINDOW).max(smallest);
            ready = finished;
        }
    }

    fn check_cancel(&self) -> Result<()> {
        if self.engines.cancel.load(Relaxed) { Err(Diagnostic::new("interrupted")) } else { Ok(()) }
    }

    fn point(&self, number: u64, point: &Point<'s>) -> Finished<'s> {
        let mut result = PointResult::new(number, point, self.scenario);
        match self.answer(point, &mut result) {
            Ok(prepared) => (result, self.scenario.raw.then_some(prepared)),
            Err(failure) => {
                result.fail(failure, self.outcomes_of_failed(point));
                (result, None)
            }
        }
    }

    fn answer(&self, point: &Point<'s>, result: &mut PointResult) -> Result<Prepared<'s>, Failure> {
        let Engines { settings, cancel } = self.engines;
        self.check_cancel().map_err(Failure::Refused)?;
        let prepared =
            Prepared::new(self.scenario, point, &settings.limits, cancel).map_err(Failure::Refused)?;
        result.params = self.scenario.in_columns(point.sweep, &prepared.settings);
        let params = point.sweep.question.signature.params.iter().zip(&prepared.filled);
        result.filled =
            params.filter_map(|(param, &is)| self.scenario.column(&param.name.key).filter(|_| is)).collect();
        (result.has_draws, result.remarks) = (prepared.has_draws(), prepared.remarks.clone());
        result.drops_plays = prepared.play.keep.is_some();
        result.outcomes = self.engines.answer(&prepared, self.progress)?;
        result.outcomes.iter_mut().for_each(|outcome| levels::fill(self.scenario, outcome));
        prepared.bound(&mut result.outcomes);
        result.tactic.clone_from(&prepared.tactic);
        claims::judge(&prepared, &mut result.outcomes);
        logs::judge(&prepared, &mut result.outcomes, cancel).map_err(Failure::Refused)?;
        result.is_baseline = self.baselines.compare(self.engines, point, &prepared, &mut result.outcomes);
        Ok(prepared)
    }

    fn hand_on(
        &self,
        finished: Finished,
        replay: Option<&Replay>,
        receiver: &mut dyn Receiver,
    ) -> Result<()> {
        self.check_cancel()?;
        let (result, prepared) = finished;
        if let (Some(replay), Some(prepared), Some(kept)) =
            (replay, prepared, result.outcomes[0].summary.trials)
        {
            replay.play(&prepared, kept, |block| receiver.trials(&result, block))?;
        }
        receiver.point(result)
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
