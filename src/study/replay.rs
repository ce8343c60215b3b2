//! The very trials that were counted, played again for a scenario that wants each one listed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::IndexSet;

use super::prepare::Prepared;
use super::settings::Settings;
use super::trials;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Method, Scenario};
use crate::simulate::BLOCK;

/// What some trials gave for one outcome.
pub enum Values<'v> {
    Listed(&'v [i32]),
    /// An item that cannot occur at this point.
    Zero,
    /// An outcome that only other points have.
    Absent,
}

/// Some of a point's trials, in the order in which they were played.
pub struct Block<'b> {
    /// How many of the point's trials came before these.
    pub before: u64,
    pub trials: usize,
    /// One for each of [`Replay::outcomes`].
    pub values: Vec<Values<'b>>,
}

pub struct Replay<'s> {
    settings: &'s Settings,
    cancel: &'s AtomicBool,
    /// The outcomes of all the points together.
    pub outcomes: Vec<String>,
}

impl<'s> Replay<'s> {
    pub fn new(scenario: &Scenario, settings: &'s Settings, cancel: &'s AtomicBool) -> Result<Self> {
        if settings.method == Method::Exact {
            let error = Diagnostic::new("the method \"exact\" plays no trials to list");
            return Err(error.help("drop `raw`, or use \"both\""));
        }
        let mut outcomes = IndexSet::new();
        for point in scenario.each_point().take_while(|_| !cancel.load(Relaxed)) {
            let prepared = Prepared::unsettled(scenario, &point, &settings.limits);
            outcomes.extend(prepared.iter().flat_map(Prepared::outcomes).map(str::to_owned));
        }
        Ok(Self { settings, cancel, outcomes: outcomes.into_iter().collect() })
    }

    /// Hands on the first `kept` trials of a point.
    pub fn play(
        &self,
        prepared: &Prepared,
        kept: u64,
        mut receive: impl FnMut(&Block) -> Result<()>,
    ) -> Result<()> {
        let (simulator, trials) = (
            prepared.simulator(self.settings.seed, self.cancel),
            trials::most_plays(prepared, trials::cap(prepared, self.settings)),
        );
        let own: IndexSet<&str> = prepared.outcomes().collect();
        let mut before = 0;
        for block in 0..trials.div_ceil(BLOCK) {
            if before >= kept || own.is_empty() {
                break;
            }
            let mut lists = simulator.list(block, trials).map_err(|halt| prepared.explain(halt))?;
            lists.iter_mut().for_each(|list| list.truncate((kept - before) as usize));
            let values = |name: &String| match own.get_index_of(name.as_str()) {
                Some(at) => Values::Listed(&lists[at]),
                None if prepared.sweep.question.signature.item(name).is_some() => Values::Zero,
                None => Values::Absent,
            };
            let trials = lists[0].len();
            receive(&Block { before, trials, values: self.outcomes.iter().map(values).collect() })?;
            before += trials as u64;
        }
        Ok(())
    }
}
