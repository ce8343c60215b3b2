//! The points of one game. They are made as they are needed, so a long sweep takes no room.

use std::sync::Arc;

use crate::games::Game;
use crate::lang::{Domain, Question, Setting};

/// Evenly spaced positions in a parameter's domain.
#[derive(Clone, Copy, Debug)]
pub struct Progression {
    pub first: i64,
    pub step: i64,
    pub count: u64,
}

/// The values that `[params]` gives one parameter.
#[derive(Clone, Debug)]
pub struct Axis {
    pub param: usize,
    progressions: Vec<Progression>,
    /// How many values there are up to the end of each progression.
    ends: Vec<u64>,
}

impl Axis {
    pub fn new(param: usize, progressions: Vec<Progression>) -> Self {
        let running_total = |total: &mut u64, progression: &Progression| {
            *total = total.saturating_add(progression.count);
            Some(*total)
        };
        Self { param, ends: progressions.iter().scan(0, running_total).collect(), progressions }
    }

    pub fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    fn at(&self, at: u64, domain: &Domain) -> Setting {
        let which = self.ends.partition_point(|&end| end <= at);
        let Progression { first, step, count } = self.progressions[which];
        domain.at(first + step * (at + count - self.ends[which]) as i64)
    }

    fn has(&self, position: i64) -> bool {
        let holds = |progression: &Progression| {
            position >= progression.first
                && (position - progression.first) % progression.step == 0
                && (((position - progression.first) / progression.step) as u64) < progression.count
        };
        self.progressions.iter().any(holds)
    }
}

#[derive(Debug)]
pub struct Sweep {
    pub game: Arc<Game>,
    pub question: Question,
    /// The rows of `cases`, each with an entry for every parameter. Without a file, one empty row.
    pub(super) cases: Vec<Vec<Option<Setting>>>,
    pub(super) axes: Vec<Axis>,
}

/// One combination of parameters in one game.
#[derive(Clone, Debug)]
pub struct Point<'s> {
    pub sweep: &'s Sweep,
    /// Which of the sweep's rows of `cases` it comes from.
    pub(super) case: usize,
    /// What the scenario gives each of the game's parameters.
    pub given: Vec<Option<Setting>>,
}

impl Sweep {
    pub(super) fn new(game: Arc<Game>, question: Question) -> Self {
        Self { game, cases: vec![vec![None; question.signature.params.len()]], question, axes: Vec::new() }
    }

    /// The event's outcomes, items included, and those that the scenario adds.
    pub(super) fn outcomes_of_a_play(&self) -> impl Iterator<Item = &str> {
        let added = self.question.added.iter().map(|outcome| outcome.name.text.as_str());
        self.question.signature.outcome_names().chain(added)
    }

    pub fn len(&self) -> u64 {
        self.axes.iter().fold(self.cases.len() as u64, |points, axis| points.saturating_mul(axis.len()))
    }

    pub fn point(&self, mut at: u64) -> Point<'_> {
        let params = &self.question.signature.params;
        let mut given = vec![None; params.len()];
        for axis in self.axes.iter().rev() {
            given[axis.param] = Some(axis.at(at % axis.len(), &params[axis.param].domain));
            at /= axis.len();
        }
        for (given, case) in given.iter_mut().zip(&self.cases[at as usize]).filter(|pair| pair.1.is_some()) {
            given.clone_from(case);
        }
        Point { sweep: self, case: at as usize, given }
    }

    /// Whether some point gives the parameter this value.
    pub(super) fn reaches(&self, param: usize, value: &Setting) -> bool {
        let domain = &self.question.signature.params[param].domain;
        let position = domain.position(value);
        let in_cases =
            self.cases.iter().flat_map(|case| &case[param]).any(|given| domain.position(given) == position);
        in_cases || self.axes.iter().any(|axis| axis.param == param && axis.has(position))
    }
}
