//! The points of one game. They are made as they are needed, so a long sweep takes no room.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::games::{Game, Games, catalogue};
use crate::lang::{Domain, Parameter, Question, Setting, Signature};
use crate::text::numbers::Comma;

/// Some of a parameter's values.
#[derive(Clone, Debug)]
pub enum Values {
    /// Evenly spaced positions in its domain.
    Range { first: i64, step: i64, count: u64 },
    /// A value that has no position.
    One(Setting),
}

impl Values {
    fn len(&self) -> u64 {
        if let Self::Range { count, .. } = self { *count } else { 1 }
    }
}

/// The values that `[params]` gives one parameter.
#[derive(Clone, Debug)]
pub struct Axis {
    pub param: usize,
    parts: Vec<Values>,
    /// How many values there are up to the end of each part.
    ends: Vec<u64>,
}

impl Axis {
    pub fn new(param: usize, parts: Vec<Values>) -> Self {
        let running_total = |total: &mut u64, part: &Values| {
            *total = total.saturating_add(part.len());
            Some(*total)
        };
        Self { param, ends: parts.iter().scan(0, running_total).collect(), parts }
    }

    pub fn len(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    fn at(&self, at: u64, domain: &Domain) -> Setting {
        let which = self.ends.partition_point(|&end| end <= at);
        match self.parts[which] {
            Values::Range { first, step, count } => {
                domain.at(first + step * (at + count - self.ends[which]) as i64)
            }
            Values::One(ref value) => value.clone(),
        }
    }

    fn has(&self, value: &Setting, domain: &Domain) -> bool {
        self.parts.iter().any(|part| match (part, domain.position(value)) {
            (&Values::Range { first, step, count }, Some(at)) => {
                at >= first && (at - first) % step == 0 && (((at - first) / step) as u64) < count
            }
            (Values::One(own), _) => domain.key(own) == domain.key(value),
            _ => false,
        })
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

    /// Reads a parameter's value. If this game refuses what others take, the error names those.
    pub(super) fn setting(&self, param: usize, text: &str, comma: Comma, games: &Games) -> Result<Setting> {
        let signature = &self.question.signature;
        let param @ Parameter { name, .. } = &signature.params[param];
        let takes_it = |other: &Signature| {
            other
                .param(&name.key)
                .is_some_and(|at| other.params[at].domain.read(&name.text, text, comma).is_ok())
        };
        param.read(text, comma).map_err(|error| {
            let is_built_in = signature.event.item.span.source.built_in;
            match is_built_in.then(|| catalogue::games_where(games, signature.name(), takes_it)).flatten() {
                Some(others) => error.about(self.game.name()).help(only_in(&others, self.game.name())),
                None => error,
            }
        })
    }

    /// Whether some point gives the parameter this value.
    pub(super) fn reaches(&self, param: usize, value: &Setting) -> bool {
        let domain = &self.question.signature.params[param].domain;
        let mut in_cases = self.cases.iter().flat_map(|case| &case[param]);
        in_cases.any(|given| domain.key(given) == domain.key(value))
            || self.axes.iter().any(|axis| axis.param == param && axis.has(value, domain))
    }
}

/// The advice where a game lacks a parameter or a value that `others` have.
pub(super) fn only_in(others: &str, game: &str) -> String {
    format!(
        "it has not been checked for {game}, or does not exist there; the games that have it are {others}"
    )
}
