//! As much of a run as a person could look at, however long its sweep.

use serde::{Deserialize, Serialize};

use crate::study::{Failure, PointResult, Verdict};

/// Summary rows that are kept.
const MOST_ROWS: u64 = 20_000;
/// Values of distributions that are kept. The first point keeps all of its own.
const MOST_VALUES: u64 = 200_000;
/// Points with something wrong that are kept beyond those.
const MOST_TROUBLED: usize = 50;

/// Counts over a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub points: u64,
    pub failed_points: u64,
    /// The failed points whose input made no sense.
    pub refused_points: u64,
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

#[derive(Default)]
pub struct Digest {
    /// The first points. The later of them have lost their `counts` and `exact`.
    pub points: Vec<PointResult>,
    /// Later points that failed, disagree, or fail a claim or a log; without distributions.
    pub troubled: Vec<PointResult>,
    pub tally: Tally,
    /// What the workbook had no room for, in words.
    pub omissions: Vec<String>,
}

impl Digest {
    pub fn add(&mut self, mut point: PointResult) {
        let (before, tally) = (self.tally, &mut self.tally);
        tally.points += 1;
        tally.failed_points += u64::from(point.failure.is_some());
        tally.refused_points += u64::from(matches!(point.failure, Some(Failure::Refused(_))));
        tally.trials = tally.trials.saturating_add(point.outcomes[0].summary.trials.unwrap_or(0));
        for outcome in &point.outcomes {
            let summary = &outcome.summary;
            let holds = summary.claim.and_then(|claim| claim.holds);
            tally.outcomes += 1;
            tally.values += outcome.values() as u64;
            tally.agree += u64::from(summary.verdict == Verdict::Agrees);
            tally.disagree += u64::from(summary.verdict == Verdict::Disagrees);
            tally.claims_held += u64::from(holds == Some(true));
            tally.claims_failed += u64::from(holds == Some(false));
            tally.logs_tested += u64::from(summary.fit.is_some());
            tally.logs_rejected += u64::from(summary.fit.as_ref().is_some_and(|fit| fit.is_rejected()));
        }
        if tally.values > MOST_VALUES && before.points > 0 {
            point.outcomes.iter_mut().for_each(|outcome| (outcome.counts, outcome.exact) = (None, None));
        }
        if before.outcomes < MOST_ROWS {
            self.points.push(point);
        } else if tally.troubles() > before.troubles() && self.troubled.len() < MOST_TROUBLED {
            self.troubled.push(point);
        }
    }

    /// All the points that were kept.
    pub fn all(&self) -> impl Iterator<Item = &PointResult> {
        self.points.iter().chain(&self.troubled)
    }
}

impl Tally {
    fn troubles(&self) -> u64 {
        self.failed_points + self.disagree + self.claims_failed + self.logs_rejected
    }

    /// The verdicts in a line: "54 agree; 1 of 2 claims fail".
    pub fn verdicts(&self) -> String {
        let claims = self.claims_held + self.claims_failed;
        let parts = [
            (self.agree > 0, format!("the engines agree on {} of {} outcomes", self.agree, self.outcomes)),
            (self.disagree > 0, format!("the engines DISAGREE on {}", self.disagree)),
            (self.failed_points > 0, format!("{} of {} points failed", self.failed_points, self.points)),
            (claims > 0 && self.claims_failed == 0, "the claim holds throughout".to_owned()),
            (self.claims_failed > 0, format!("the claim fails in {} of {claims} cases", self.claims_failed)),
            (
                self.logs_tested > 0,
                format!("the log rules out {} of {} cases", self.logs_rejected, self.logs_tested),
            ),
        ];
        parts.into_iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join("; ")
    }
}
