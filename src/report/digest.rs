//! As much of a run as a person could look at, however long its sweep.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::crosstab::Crosstab;
use super::declared::asked_for;
use super::defaults::Assumption;
use super::number::grouped;
use crate::diagnostic::Result;
use crate::scenario::{MainOutcome, Scenario};
use crate::study::{Failure, OutcomeResult, PointResult, Summary, Verdict};
use crate::text::names::{fold, same};

/// Summary rows that are kept.
const MOST_ROWS: u64 = 20_000;
/// Values of distributions that are kept. The first point keeps all of its own.
const MOST_VALUES: u64 = 200_000;
/// The points of a sweep whose tactics are kept, to be told.
pub const MOST_TACTICS: u64 = 6;
/// Points with something wrong that are kept beyond those.
const MOST_TROUBLED: usize = 50;
/// Under `rank`, the best of the later points that are kept too.
pub const MOST_RANKED: usize = 1000;

/// Counts over a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub points: u64,
    pub failed_points: u64,
    /// The failed points whose input made no sense.
    pub refused_points: u64,
    /// The failed points at which `given` cannot hold.
    pub ruled_out_points: u64,
    /// Rows of the summary.
    pub outcomes: u64,
    /// Rows of the distribution.
    pub values: u64,
    /// Trials kept, over all the points.
    pub trials: u64,
    pub agree: u64,
    pub disagree: u64,
    pub claims_held: u64,
    pub claims_failed: u64,
    pub logs_tested: u64,
    pub logs_rejected: u64,
}

/// What a reader must not miss.
pub struct Finding {
    pub text: String,
    pub is_bad: bool,
}

pub struct Digest {
    /// The first points, with the opposite of a negated main outcome added. The later of them have lost their `counts`, `exact` and `tactic`.
    pub points: Vec<PointResult>,
    /// Later points that failed, disagree, or fail a claim or a log; without distributions.
    troubled: Vec<PointResult>,
    /// Later points that may have a place in the scenario's ranking, with that outcome alone.
    contenders: Vec<PointResult>,
    /// The scenario's pivot, if it has one, over all the points.
    pub crosstab: Crosstab,
    pub tally: Tally,
    /// What some file had no room for, in words.
    pub omissions: Vec<String>,
    /// Worked out for the first format that tells of them.
    pub(super) assumptions: OnceLock<Vec<Assumption>>,
    /// Whether anything was left to chance.
    pub has_draws: bool,
    main: Option<MainOutcome>,
}

impl Digest {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            points: Vec::new(),
            troubled: Vec::new(),
            contenders: Vec::new(),
            crosstab: Crosstab::default(),
            tally: Tally::default(),
            omissions: Vec::new(),
            assumptions: OnceLock::new(),
            has_draws: false,
            main: MainOutcome::of(scenario),
        }
    }

    pub fn add(&mut self, scenario: &Scenario, mut point: PointResult) -> Result<()> {
        let before = self.tally;
        self.tally.add(&point);
        self.has_draws |= point.has_draws && point.failure.is_none();
        if let Some(main) = self.main.as_ref().filter(|main| main.is_negated) {
            let negated = point.outcomes.iter().find(|outcome| same(&outcome.name, &main.outcome));
            let opposite = negated.and_then(|outcome| outcome.opposite(main.name(), scenario));
            point.outcomes.extend(opposite);
        }
        if let Some(pivot) = &scenario.pivot {
            self.crosstab.add(scenario, pivot, &point)?;
        }
        if (self.tally.values > MOST_VALUES || before.outcomes >= MOST_ROWS) && before.points > 0 {
            point.outcomes.iter_mut().for_each(|outcome| (outcome.counts, outcome.exact) = (None, None));
        }
        point.tactic.take_if(|_| before.points >= MOST_TACTICS);
        if before.outcomes < MOST_ROWS {
            self.points.push(point);
        } else if self.tally.troubles() > before.troubles() && self.troubled.len() < MOST_TROUBLED {
            self.troubled.push(point);
        } else if let Some(ranking) = &scenario.ranking {
            self.contend(scenario, point, ranking.is_lowest_first);
        }
        Ok(())
    }

    /// Whether the outcome is ranked by its chance or by its mean is known only at the end, so the best
    /// points by either are kept.
    fn contend(&mut self, scenario: &Scenario, mut point: PointResult, is_lowest_first: bool) {
        let ranked =
            asked_for(scenario).into_iter().next().or_else(|| Some(fold(&self.main.as_ref()?.name())));
        point.outcomes.retain(|outcome| ranked.as_ref().is_none_or(|key| fold(&outcome.name) == *key));
        self.contenders.push(point);
        if self.contenders.len() < 4 * MOST_RANKED {
            return;
        }
        let figures: [fn(&OutcomeResult) -> Option<f64>; 2] =
            [|outcome| outcome.summary.best_mean(), |outcome| outcome.summary.odds.map(|odds| odds.hit)];
        let (mut kept, sign) = (Vec::new(), if is_lowest_first { 1.0 } else { -1.0 });
        for figure in figures {
            let key = |point: &PointResult| {
                point.outcomes.first().map_or(Some(0.0), figure).map_or(f64::MAX, |it| sign * it)
            };
            self.contenders.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.number.cmp(&b.number)));
            kept.extend(self.contenders.drain(..MOST_RANKED));
        }
        self.contenders = kept;
    }

    /// All the points that were kept.
    pub fn all(&self) -> impl Iterator<Item = &PointResult> {
        self.points.iter().chain(&self.troubled).chain(&self.contenders)
    }

    /// Those of them that have figures.
    pub fn sound(&self) -> impl Iterator<Item = &PointResult> {
        self.all().filter(|point| point.failure.is_none())
    }

    /// Whether every point was kept.
    pub fn is_whole(&self) -> bool {
        self.points.len() as u64 == self.tally.points
    }

    /// Whether any point has not failed.
    pub fn has_figures(&self) -> bool {
        self.tally.failed_points < self.tally.points
    }
}

/// A point that `given` rules out has no figures, but nothing is wrong with it.
pub fn has_failed(point: &PointResult) -> bool {
    point.failure.as_ref().is_some_and(|failure| !matches!(failure, Failure::RuledOut(_)))
}

pub fn is_troubled(summary: &Summary) -> bool {
    summary.verdict == Verdict::Disagrees
        || summary.claim.is_some_and(|claim| claim.holds == Some(false))
        || summary.fit.as_ref().is_some_and(|fit| fit.is_rejected())
}

impl Tally {
    fn add(&mut self, point: &PointResult) {
        self.points += 1;
        self.failed_points += u64::from(point.failure.is_some());
        self.refused_points += u64::from(matches!(point.failure, Some(Failure::Refused(_))));
        self.ruled_out_points += u64::from(matches!(point.failure, Some(Failure::RuledOut(_))));
        self.trials = self.trials.saturating_add(point.outcomes[0].summary.trials.unwrap_or(0));
        for outcome in &point.outcomes {
            let summary = &outcome.summary;
            let holds = summary.claim.and_then(|claim| claim.holds);
            self.outcomes += 1;
            self.values += outcome.values() as u64;
            self.agree += u64::from(summary.verdict == Verdict::Agrees);
            self.disagree += u64::from(summary.verdict == Verdict::Disagrees);
            self.claims_held += u64::from(holds == Some(true));
            self.claims_failed += u64::from(holds == Some(false));
            self.logs_tested += u64::from(summary.fit.is_some());
            self.logs_rejected += u64::from(summary.fit.as_ref().is_some_and(|fit| fit.is_rejected()));
        }
    }

    fn troubles(&self) -> u64 {
        self.failed_points - self.ruled_out_points + self.disagree + self.claims_failed + self.logs_rejected
    }

    pub fn findings(&self) -> Vec<Finding> {
        let of = |some: u64, all: u64| format!("{} of {}", grouped(some), grouped(all));
        let mut findings = Vec::new();
        let mut tell = |count: u64, is_bad: bool, text: String| {
            if count > 0 {
                findings.push(Finding { text, is_bad });
            }
        };
        let (outcomes, bug) =
            (of(self.disagree, self.outcomes), "which is a bug in luckstone: trust neither");
        tell(
            self.disagree,
            true,
            format!("the simulation and the exact answer DISAGREE on {outcomes} outcomes, {bug}"),
        );
        let (ruled_out, failed) = (self.ruled_out_points, self.failed_points - self.ruled_out_points);
        tell(failed, true, format!("{} points failed", of(failed, self.points)));
        tell(ruled_out, false, format!("the condition rules out {} points", of(ruled_out, self.points)));
        let claims = self.claims_held + self.claims_failed;
        let verdict = match (self.claims_failed, claims) {
            (0, 1) => "holds".to_owned(),
            (0, _) => format!("holds in all {} cases", grouped(claims)),
            (_, 1) => "fails".to_owned(),
            (failed, _) => format!("fails in {} cases", of(failed, claims)),
        };
        tell(claims, self.claims_failed > 0, format!("the claim {verdict}"));
        let rejected = of(self.logs_rejected, self.logs_tested);
        tell(self.logs_tested, false, format!("the log rules out {rejected} cases"));
        findings
    }

    /// The findings in a line.
    pub fn verdicts(&self) -> String {
        self.findings().into_iter().map(|finding| finding.text).join("; ")
    }
}
