//! How many trials a point plays, and the playing of them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::prepare::Prepared;
use super::settings::Settings;
use crate::distribution::Counts;
use crate::ir::Halt;
use crate::limits::Limit;
use crate::scenario::Target;
use crate::simulate::single::{self, Roller};
use crate::simulate::{BLOCK, Simulator};
use crate::stats::interval::Estimate;
use crate::text::names::fold;

/// Blocks played before the first look at the precision.
const FIRST_LOOK: u64 = 4;
/// With no `trials` given, a point that would roll more dice than the first rolls about the second.
const TOO_MANY_ROLLS: u64 = 20_000_000_000;
const FEWER_ROLLS: u64 = 2_000_000_000;
const FEWEST_TRIALS: u64 = 100;
/// The trials that show how many dice one rolls, and the rolls after which no more are begun.
const SAMPLE_TRIALS: u64 = 8;
const SAMPLE_ROLLS: u64 = 2_000_000;
/// A play costs as much as this many rolls, however few it makes.
const LEAST_ROLLS: u64 = 10;
/// Where the rule drops plays, about this many more dice may be rolled to make up for them; or, if
/// that is more, so many plays made for each of the trials that were asked for.
const SPARE_ROLLS: u64 = 150_000_000;
const PLAYS_FOR_EACH: u64 = 100;

/// The most trials that a point plays: those asked for, or fewer if none were and each is long.
pub fn cap(prepared: &Prepared, settings: &Settings) -> u64 {
    if prepared.scenario.trials.is_some() || !prepared.scenario.precision.is_empty() {
        return settings.trials;
    }
    let each = rolls_in_a_play(prepared);
    if each.saturating_mul(settings.trials) <= TOO_MANY_ROLLS {
        return settings.trials;
    }
    let trials = (FEWER_ROLLS / each).max(FEWEST_TRIALS);
    trials - trials % 10_u64.pow(trials.ilog10())
}

/// Whether the rule drops plays, so that only those that it keeps are trials.
fn replaces_dropped_plays(prepared: &Prepared) -> bool {
    prepared.if_none_fits.is_some() && prepared.trial.keep.is_some()
}

/// The most plays that are made to get so many trials.
pub fn most_plays(prepared: &Prepared, trials: u64) -> u64 {
    if !replaces_dropped_plays(prepared) {
        return trials;
    }
    let asked_for = prepared.scenario.trials.unwrap_or(0).saturating_mul(PLAYS_FOR_EACH);
    (trials + SPARE_ROLLS / rolls_in_a_play(prepared).max(LEAST_ROLLS)).max(asked_for).next_multiple_of(BLOCK)
}

/// The work is counted on plays with a fixed seed, so the number depends on the point alone.
fn rolls_in_a_play(prepared: &Prepared) -> u64 {
    let (mut dice, mut played) = (Counting { dice: prepared.recorder(0, 0), rolls: 0 }, 0);
    while played < SAMPLE_TRIALS && dice.rolls < SAMPLE_ROLLS {
        played += 1;
        if single::play(&prepared.trial, &mut dice, prepared.limits).is_err() {
            break;
        }
    }
    dice.rolls / played
}

struct Counting<R> {
    dice: R,
    rolls: u64,
}

impl<R: Roller> Roller for Counting<R> {
    fn roll(&mut self, sides: u32) -> u32 {
        self.rolls += 1;
        self.dice.roll(sides)
    }
}

/// What the simulator hears from the solver that runs beside it.
#[derive(Default)]
pub struct Signals {
    pub is_solved: AtomicBool,
    pub has_failed: AtomicBool,
}

pub struct Simulated {
    pub counts: Vec<Counts>,
    pub cap: u64,
    /// The plays that were made, if the rule kept so few of them that trials are lacking.
    pub stopped_at: Option<u64>,
    /// How many looks the cap on trials allowed.
    pub looks: u32,
    /// The outputs whose precision was not reached.
    pub missed: Vec<usize>,
}

/// With a precision to reach, looks at it after a number of blocks that grows by a quarter.
/// A look sees whole blocks from the first on, so the same seed and that many trials repeat it.
pub fn play(
    prepared: &Prepared,
    settings: &Settings,
    cancel: &AtomicBool,
    solver: &Signals,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Simulated, Halt> {
    let (simulator, cap) = (prepared.simulator(settings.seed, cancel), cap(prepared, settings));
    let progress = &|trials: u64| progress(trials as f64 / cap as f64);
    let output = |target: &Target| prepared.outcomes().position(|name| fold(name) == target.outcome.key);
    let targets: Vec<_> =
        prepared.scenario.precision.iter().filter_map(|target| Some((output(target)?, target))).collect();
    let schedule = std::iter::successors(Some(FIRST_LOOK), |blocks| Some(blocks + blocks.div_ceil(4)));
    let stops: Vec<u64> = schedule
        .map(|blocks| blocks * BLOCK)
        .take_while(|&trials| trials < cap && !targets.is_empty())
        .chain([cap])
        .collect();

    let (looks, most_plays) = (stops.len() as u32, most_plays(prepared, cap));
    let mut so_far =
        Played { plays: 0, trials: 0, counts: vec![Counts::default(); prepared.outcomes().count()] };
    let (mut stopped_at, mut missed) = (None, Vec::new());
    for stop in stops {
        while so_far.trials < stop && so_far.plays < most_plays {
            if solver.has_failed.load(Relaxed) {
                return Err(Halt::Cancelled);
            }
            // Until the solver is done it may find an error, so plays are made in doubling rounds.
            let doubled = 2 * so_far.plays + BLOCK;
            if replaces_dropped_plays(prepared) {
                let end = so_far.plays_short_of(stop).min(doubled).min(most_plays);
                so_far.add_kept(&simulator, end, cap, progress)?;
            } else {
                let end = if solver.is_solved.load(Relaxed) { stop } else { stop.min(doubled) };
                so_far.add_all(&simulator, end, progress)?;
            }
        }
        if so_far.counts.iter().any(|counts| counts.0.len() as u64 > prepared.limits.get(Limit::Values)) {
            return Err(Halt::TooBig(Limit::Values));
        }
        stopped_at = (so_far.trials < stop).then_some(so_far.plays);
        missed = targets
            .iter()
            .filter(|(at, target)| !is_met(target, &so_far.counts[*at]))
            .map(|it| it.0)
            .collect();
        if missed.is_empty() {
            break;
        }
    }
    progress(cap - so_far.trials);
    Ok(Simulated { counts: so_far.counts, cap, stopped_at, looks, missed })
}

fn is_met(target: &Target, counts: &Counts) -> bool {
    let Some(estimate) = Estimate::of(counts) else { return false };
    estimate.interval().is_some_and(|interval| target.is_met(estimate.mean, interval.half_width()))
}

struct Played {
    plays: u64,
    trials: u64,
    counts: Vec<Counts>,
}

type Progress<'p> = &'p (dyn Fn(u64) + Sync);

impl Played {
    /// Goes on to `end` plays, each of which is a trial.
    fn add_all(&mut self, simulator: &Simulator, end: u64, progress: Progress) -> Result<(), Halt> {
        let more = simulator.count(self.plays..end, progress)?;
        self.counts = Counts::merge(std::mem::take(&mut self.counts), more);
        (self.plays, self.trials) = (end, end);
        Ok(())
    }

    /// Goes on to `end` plays, of which those that the rule keeps are trials, up to `cap` in all.
    fn add_kept(
        &mut self,
        simulator: &Simulator,
        end: u64,
        cap: u64,
        progress: Progress,
    ) -> Result<(), Halt> {
        let more = simulator.count_first(cap - self.trials, self.plays / BLOCK..end / BLOCK)?;
        let kept = more.first().map_or(cap, Counts::trials);
        progress(kept);
        self.counts = Counts::merge(std::mem::take(&mut self.counts), more);
        (self.plays, self.trials) = (end, self.trials + kept);
        Ok(())
    }

    /// The plays that should bring just short of so many trials, so that few are made in vain.
    fn plays_short_of(&self, trials: u64) -> u64 {
        let more = 0.98 * (trials - self.trials) as f64 * self.plays as f64 / self.trials.max(1) as f64;
        self.plays + (more as u64 / BLOCK).max(1) * BLOCK
    }
}
