//! One trial, draw by draw.

use std::sync::atomic::AtomicBool;

use super::prepare::Prepared;
use super::settings::Settings;
use crate::diagnostic::{Result, Span};
use crate::scenario::{Point, Scenario};
use crate::simulate::single::{self, Roll};

/// The most draws that a trace keeps.
const MOST_TRACED: usize = 10_000;

pub struct Trace {
    pub rolls: Vec<(Span, Roll)>,
    pub is_cut_short: bool,
    /// Each outcome's value, and whether `given` keeps the trial; or the error that ended it.
    pub end: Result<(Vec<(String, i32)>, bool)>,
}

impl Trace {
    /// Plays one trial on its own. It is not among those that a run counts.
    pub fn play(scenario: &Scenario, point: &Point, settings: &Settings) -> Result<Self> {
        let prepared = Prepared::new(scenario, point, &settings.limits, &AtomicBool::new(false))?;
        let (program, mut recorder) = (&prepared.trial, prepared.recorder(settings.seed, MOST_TRACED));
        let end = single::play(program, &mut recorder, &settings.limits).map(|vars| {
            let outcomes = program.outputs.iter().map(|output| (output.name.clone(), vars[output.var]));
            (outcomes.collect(), program.keep.is_none_or(|keep| vars[keep] != 0))
        });
        let placed = |roll: Roll| (program.sites[roll.site.0 as usize].span.clone(), roll);
        Ok(Self {
            is_cut_short: recorder.rolls.len() == MOST_TRACED,
            rolls: recorder.rolls.into_iter().map(placed).collect(),
            end: end.map_err(|halt| prepared.explain(halt)),
        })
    }
}
