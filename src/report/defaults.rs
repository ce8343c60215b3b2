//! Which of the defaults that a scenario left alone bear on its answer, and how far they could move it.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::amount::Amount;
use super::axes::spaced;
use super::declared::is_opposite;
use super::subject::Subject;
use super::words::Origin;
use super::{Digest, Run, words};
use crate::lang::ast::ExprKind;
use crate::lang::{Domain, Parameter, Setting};
use crate::scenario::Scenario;
use crate::study::{OutcomeResult, PointResult, Probe, Varied};
use crate::threads;

/// The points of a sweep at which other values are tried.
const MOST_POINTS: usize = 6;
/// In a longer sweep than this, no default is known to change nothing.
const MOST_CLEARED: u64 = 64;
/// A range of numbers that is no longer than this is tried at its ends.
const SHORT_RANGE: i64 = 30;
const NEARBY: i64 = 5;
/// The rows of a table that are tried.
const MOST_ROWS: usize = 13;
/// The share of a figure by which it must move to be worth a reader's notice; and to end the search.
const NOTICEABLE: f64 = 0.01;
const TELLING: f64 = 0.1;
/// What never happens has hardly changed while its chance stays below this.
const REMOTE: f64 = 1e-3;

/// A default, and what it bears on.
pub struct Assumption {
    /// One of the scenario's columns.
    pub column: usize,
    /// Whether it is worked out from other parameters.
    pub is_derived: bool,
    pub bearing: Bearing,
}

impl Assumption {
    pub fn swing(&self) -> Option<&Swing> {
        if let Bearing::Measured(swing) = &self.bearing { Some(swing) } else { None }
    }

    /// Whether the main figure hangs on it.
    pub fn is_telling(&self) -> bool {
        matches!(self.bearing, Bearing::Measured(_) | Bearing::Unmeasured)
    }

    /// What the user has not said comes before what follows from it, and a greater swing before a lesser.
    pub fn order(&self, other: &Self) -> Ordering {
        let size = |default: &Self| default.swing().map_or(0.0, |swing| swing.size);
        self.is_derived.cmp(&other.is_derived).then(size(other).total_cmp(&size(self)))
    }
}

pub enum Bearing {
    Nothing,
    /// Lesser outcomes, the main figure's last digits, or points that were not tried.
    Slight,
    /// What the main figure is worked out from, where no other figure was found that is worth giving.
    Unmeasured,
    Measured(Swing),
}

/// How far the main figure moves at one point.
pub struct Swing {
    /// A position among the digest's points.
    pub point: usize,
    /// The values that take it lowest and highest, where they move it.
    pub ends: Vec<Alternative>,
    /// The greater move, as a share of the figure.
    pub size: f64,
}

/// The main figure at another value of a parameter.
#[derive(Clone)]
pub struct Alternative {
    pub value: Setting,
    pub figure: Amount,
    /// From -1 to 1: see [`change`].
    change: f64,
}

impl Swing {
    /// None if no move is noticeable.
    fn of(point: usize, mut moves: Vec<Alternative>) -> Option<Self> {
        moves.retain(|moved| moved.change.abs() >= NOTICEABLE);
        moves.sort_by(|a, b| a.figure.or_zero().total_cmp(&b.figure.or_zero()));
        let size = moves.iter().map(|moved| moved.change.abs()).fold(0.0, f64::max);
        let top = moves.last()?.figure.number;
        let lowest = moves.first().filter(|moved| moved.change < 0.0);
        let highest = moves.iter().find(|moved| moved.change > 0.0 && moved.figure.number == top);
        let ends: Vec<_> = lowest.into_iter().chain(highest).cloned().collect();
        (!ends.is_empty()).then_some(Self { point, ends, size })
    }
}

/// Each parameter that neither the scenario nor its hero gives a value. With no `lead`, all the outcomes are the main figure.
pub fn assumptions(run: Run, digest: &Digest, lead: Option<&Subject>) -> Vec<Assumption> {
    let scenario = run.scenario;
    let sound: Vec<_> = (0..digest.points.len()).filter(|&at| digest.points[at].failure.is_none()).collect();
    let can_clear = digest.tally.points <= MOST_CLEARED && sound.len() as u64 == digest.tally.points;
    let at_least = || if can_clear { Bearing::Nothing } else { Bearing::Slight };
    let all = (0..scenario.columns.len())
        .filter(|&column| Origin::of(scenario, &digest.points, column) == Origin::Default)
        .map(|column| Assumption { column, is_derived: false, bearing: at_least() });
    let probed = |at: usize| {
        let point = &digest.points[at];
        let probe = Probe::new(scenario, point.number, lead.map(Subject::source_name), &run.settings.limits)?;
        Some(ProbedPoint { scenario, at, point, probe, lead })
    };
    let judge = |all: Vec<Assumption>, points: Vec<usize>, is_open: fn(&Assumption) -> bool| {
        if !all.iter().any(is_open) {
            return all;
        }
        let points: Vec<_> = points.into_iter().map(probed).collect();
        threads::map(all, |mut found| {
            for point in &points {
                match point {
                    _ if !is_open(&found) => break,
                    Some(point) => point.judge(&mut found),
                    None => found.bearing = Bearing::Slight,
                }
            }
            found
        })
    };
    let few = spaced(sound.clone(), MOST_POINTS);
    let rest = sound.into_iter().filter(|at| !few.contains(at)).collect();
    let all = judge(all.collect(), few, |found| !found.is_telling());
    judge(all, rest, |found| matches!(found.bearing, Bearing::Nothing))
}

/// The trying of other values at one point.
struct ProbedPoint<'e> {
    scenario: &'e Scenario,
    at: usize,
    point: &'e PointResult,
    probe: Probe<'e>,
    lead: Option<&'e Subject<'e>>,
}

impl ProbedPoint<'_> {
    fn judge(&self, found: &mut Assumption) {
        let signature = &self.probe.point.sweep.question.signature;
        let param = signature.param(&self.scenario.columns[found.column].name.key);
        let Some((param, value)) = param.zip(self.point.params[found.column].as_ref()) else { return };
        let Parameter { domain, default, .. } = &signature.params[param];
        let Some(position) = domain.position(value) else { return found.bearing = Bearing::Slight };
        match default.as_ref().map(|default| &default.kind) {
            // A cell of a row that was asked for is a fact about it, and no assumption.
            Some(ExprKind::Field(..)) => return found.bearing = Bearing::Slight,
            Some(ExprKind::Int(_) | ExprKind::Word(_)) => {}
            _ => found.is_derived = true,
        }
        let usual = self
            .lead
            .and_then(|lead| Some(Amount::of(lead.first_figure(), lead.at(self.point)?, self.point)));
        let usual = usual.filter(Amount::is_exact);
        let (mut moves, mut is_unsolved) = (Vec::new(), false);
        let (rings, is_whole_domain) = other_values(domain, position, found.is_derived);
        if !is_whole_domain && domain.rows().is_some() {
            found.bearing = Bearing::Slight;
        }
        for ring in rings {
            for value in ring {
                match self.probe.vary(param, &value, usual.is_some() && !is_unsolved) {
                    Varied::Refused | Varied::Nothing => continue,
                    Varied::Others => {}
                    Varied::Unsolved => is_unsolved = true,
                    Varied::Solved(outcome) => {
                        if let Some((usual, figure)) = usual.as_ref().zip(self.figure_of(*outcome)) {
                            moves.push(Alternative { value, change: change(usual, &figure), figure });
                        }
                    }
                }
                found.bearing = Bearing::Slight;
            }
            if is_unsolved || moves.iter().any(|moved| moved.change.abs() >= TELLING) {
                break;
            }
        }
        // The values that could be solved would be the odd ones, such as a fight of one turn.
        moves.retain(|_| !is_unsolved);
        let was_certain = usual.and_then(|usual| usual.odds).and_then(words::certainty).is_some();
        is_unsolved |= was_certain && moves.iter().any(|moved| moved.change != 0.0);
        if let Some(swing) = Swing::of(self.at, moves) {
            found.bearing = Bearing::Measured(swing);
        } else if is_unsolved {
            found.bearing = Bearing::Unmeasured;
        }
    }

    fn figure_of(&self, outcome: OutcomeResult) -> Option<Amount> {
        let lead = self.lead?;
        let outcome = match is_opposite(lead.name) {
            true => outcome.opposite(String::new(), self.scenario)?,
            false => outcome,
        };
        Some(Amount::of(lead.first_figure(), &outcome, self.point))
    }
}

/// How far a figure has moved, from -1 to 1. A chance near certainty is judged by its complement.
fn change(from: &Amount, to: &Amount) -> f64 {
    let relative = |from: f64, to: f64, floor: f64| {
        if from == to { 0.0 } else { (to - from) / (from.abs() + to.abs() + floor) }
    };
    let of_chances =
        |from: f64, to: f64| relative(from, to, if from == 0.0 { REMOTE / NOTICEABLE } else { 0.0 });
    match from.odds.zip(to.odds) {
        Some((from, to)) if from.miss < from.hit => -of_chances(from.miss, to.miss),
        Some((from, to)) => of_chances(from.hit, to.hit),
        None => relative(from.or_zero(), to.or_zero(), 0.0),
    }
}

/// The values to try in place of the one at this position, in groups from the nearest outwards, and whether those are all.
fn other_values(domain: &Domain, at: i64, is_derived: bool) -> (Vec<Vec<Setting>>, bool) {
    let (first, last) = domain.positions();
    let around = |step: i64| vec![(at - step).max(first), (at + step).min(last)];
    let rings = match domain {
        // What the rule works out from the rest is seldom far from the truth.
        Domain::Numbers { .. } if is_derived => vec![around(NEARBY), around(NEARBY * NEARBY)],
        Domain::Numbers { .. } if last - first <= SHORT_RANGE => vec![vec![first, last], around(1)],
        Domain::Numbers { .. } => {
            let step = at.abs().max(10);
            [step, 1, 2 * step, 100 * step].map(around).into()
        }
        _ => vec![spaced((first..=last).collect(), MOST_ROWS)],
    };
    let mut seen = FxHashSet::from_iter([at]);
    let rings = rings
        .into_iter()
        .map(|ring| ring.into_iter().filter(|&at| seen.insert(at)).map(|at| domain.at(at)).collect());
    (rings.collect(), seen.len() as i64 > last - first)
}
