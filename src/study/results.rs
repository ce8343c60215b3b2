//! What a study finds.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::distribution::{Counts, Distribution, Wait};
use crate::games::Game;
use crate::lang::{Codes, Remarks, Setting, Signature};
use crate::scenario::{Figure, Level, Point, Scenario};
use crate::stats::figures::Odds;
use crate::stats::fit::Fit;
use crate::stats::interval::{Estimate, Interval};
use crate::stats::verdict::Comparison;
use crate::tactic::Tactic;

#[derive(Debug)]
pub struct PointResult {
    /// From 1.
    pub number: u64,
    pub game: Arc<Game>,
    /// A value for each of the scenario's columns that this point has, defaults included.
    pub params: Vec<Option<Setting>>,
    /// The columns among those that the hero filled.
    pub filled: Vec<usize>,
    /// Never empty: a point with nothing to report has one outcome with no name, and a note.
    pub outcomes: Vec<OutcomeResult>,
    pub failure: Option<Failure>,
    pub is_baseline: bool,
    /// Whether a play rolls any die.
    pub has_draws: bool,
    /// Whether the rule or the scenario has a `given`.
    pub drops_plays: bool,
    pub remarks: Remarks,
    /// Present if there was a choice to make.
    pub tactic: Option<Arc<Tactic>>,
}

#[derive(Clone, Debug)]
pub enum Failure {
    /// The point's input makes no sense.
    Refused(Diagnostic),
    /// The rule went wrong while it ran, or the job is too big.
    Fault(Diagnostic),
    /// The scenario's `given` cannot hold here.
    RuledOut(Diagnostic),
}

impl Failure {
    pub fn error(&self) -> &Diagnostic {
        let (Self::Refused(error) | Self::Fault(error) | Self::RuledOut(error)) = self;
        error
    }
}

impl PointResult {
    pub(super) fn new(number: u64, point: &Point, scenario: &Scenario) -> Self {
        let (game, params) = (Arc::clone(&point.sweep.game), scenario.in_columns(point.sweep, &point.given));
        Self {
            number,
            game,
            params,
            filled: Vec::new(),
            outcomes: Vec::new(),
            failure: None,
            is_baseline: false,
            has_draws: true,
            drops_plays: false,
            remarks: Remarks::default(),
            tactic: None,
        }
    }

    pub(super) fn fail(&mut self, failure: Failure, mut outcomes: Vec<String>) {
        outcomes.resize(outcomes.len().max(1), String::new());
        let note = failure.error().one_line();
        self.outcomes = outcomes
            .into_iter()
            .map(|name| OutcomeResult::empty(name, Verdict::Failed, note.clone()))
            .collect();
        self.failure = Some(failure);
    }

    /// About how many rows it adds to the results.
    pub(super) fn rows(&self) -> usize {
        self.outcomes.iter().map(|outcome| 10 + outcome.values()).sum()
    }
}

#[derive(Clone, Debug, Default)]
pub struct OutcomeResult {
    pub name: String,
    pub is_item: bool,
    /// Present where its values stand for the rows of a table.
    pub codes: Option<Codes>,
    pub counts: Option<Counts>,
    pub exact: Option<Distribution>,
    pub summary: Summary,
}

impl OutcomeResult {
    /// How many values are possible, or else were seen.
    pub fn values(&self) -> usize {
        let possible = self.exact.as_ref().map(|exact| exact.chances.len());
        possible.or(self.counts.as_ref().map(|counts| counts.0.len())).unwrap_or(0)
    }

    /// With no figures yet.
    pub(super) fn named(name: &str, signature: &Signature) -> Self {
        let codes = signature.outcome(name).and_then(|outcome| outcome.wording.codes.clone());
        Self { name: name.to_owned(), is_item: signature.item(name).is_some(), codes, ..Self::default() }
    }

    pub(super) fn empty(name: String, verdict: Verdict, note: String) -> Self {
        Self {
            name,
            summary: Summary { verdict, notes: vec![note], ..Summary::default() },
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    Disagrees,
    #[default]
    NotCompared,
    Failed,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Disagrees => "disagrees",
            Self::NotCompared => "not compared",
            Self::Failed => "failed",
        }
    }
}

/// An outcome in figures. Those that either engine could give are exact where the solver ran.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The trials that were kept, if any were played.
    pub trials: Option<u64>,
    /// From the trials alone.
    pub estimate: Option<Estimate>,
    pub exact_mean: Option<f64>,
    pub sd: Option<f64>,
    /// Empty where the tail was cut.
    pub min: Option<i32>,
    pub max: Option<i32>,
    /// At the usual levels, and at the scenario's own.
    pub(super) levels: Vec<AtLevel>,
    /// The law of an `until` whose tries are too many to list.
    pub(super) wait: Option<Wait>,
    /// For the tries that `until` counts: the odds that one of them meets its condition.
    pub(super) per_try: Option<Odds>,
    /// Of being other than 0.
    pub odds: Option<Odds>,
    /// Whether no value but 0 and 1 is possible, or was seen.
    pub is_yes_or_no: bool,
    pub unassigned: Option<f64>,
    pub verdict: Verdict,
    pub p_bound: Option<f64>,
    pub claim: Option<ClaimVerdict>,
    pub fit: Option<Fit>,
    pub difference: Option<Difference>,
    /// If it is the aim: the best mean for a player who sees everything.
    pub bound: Option<f64>,
    pub notes: Vec<String>,
}

impl Summary {
    /// The exact mean, or else the simulated one.
    pub fn best_mean(&self) -> Option<f64> {
        self.exact_mean.or(self.estimate.map(|estimate| estimate.mean))
    }

    /// Whether the whole distribution is known. The mean and sd may be exact when it is not.
    pub fn is_exact(&self) -> bool {
        self.unassigned.is_some()
    }

    pub(super) fn note_comparison(&mut self, Comparison { p_bound, disagreement }: Comparison) {
        self.verdict = if disagreement.is_some() { Verdict::Disagrees } else { Verdict::Agrees };
        self.p_bound = Some(p_bound);
        self.notes.extend(disagreement);
    }

    pub fn is_exact_in(&self, figure: Figure) -> bool {
        match figure {
            Figure::Mean | Figure::Sd => self.exact_mean.is_some(),
            _ => self.is_exact() || self.wait.is_some(),
        }
    }

    pub fn quantile(&self, level: Level) -> Option<i32> {
        self.levels.iter().find(|at| at.level == level)?.quantile
    }

    /// The fewest tries that give this chance of a success. For the count that `until` makes, a
    /// success is its condition; for any other outcome, a trial in which it is not 0.
    pub fn tries(&self, level: Level) -> Option<f64> {
        self.levels.iter().find(|at| at.level == level)?.tries
    }

    pub fn figure(&self, figure: Figure) -> Option<f64> {
        match figure {
            Figure::Mean => self.best_mean(),
            Figure::Chance => self.odds.map(|odds| odds.hit),
            Figure::Sd => self.sd,
            Figure::Min => self.min.map(f64::from),
            Figure::Max => self.max.map(f64::from),
            Figure::Quantile(level) => self.quantile(level).map(f64::from),
            Figure::Tries(level) => self.tries(level),
            Figure::Difference => self.difference.map(|difference| difference.value),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AtLevel {
    pub level: Level,
    pub quantile: Option<i32>,
    pub tries: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct ClaimVerdict {
    /// What the claim is of.
    pub figure: Figure,
    /// None where the formula gives no number.
    pub value: Option<f64>,
    /// None where the trials are too few to say.
    pub holds: Option<bool>,
    /// The claim less that figure.
    pub error: Option<f64>,
}

impl ClaimVerdict {
    pub fn name(&self) -> Option<&'static str> {
        self.holds.map(|holds| if holds { "holds" } else { "fails" })
    }
}

/// This point's mean less the baseline's.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub value: f64,
    /// Present where a mean was simulated, and is settled.
    pub interval: Option<Interval>,
}
