//! What changed between two runs. Rows are matched by scenario, parameters and outcome.

mod figures;
mod report;
mod results;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::amount::Amount;
use figures::{Shift, StoredOutcome};
pub use report::Format;
use report::{ChangedRow, Presence, Report};
pub use results::Results;
use results::StoredPoint;

/// Two runs of the same rules are said to differ with at most this chance, however many their rows.
const FALSE_ALARM: f64 = 1e-4;
/// Of the parameters that differ between two rows that match, this many are named.
const MOST_NAMED: usize = 4;

#[derive(Default)]
pub struct Diff {
    /// The rows that both sides have.
    matched: u64,
    /// Those of them whose figures hold any noise.
    noisy: u64,
    /// What may be a change, each with a bound on the chance that it is noise.
    changes: Vec<(ChangedRow, f64)>,
}

impl Diff {
    /// Compares one scenario's results. A side that lacks the scenario has no points.
    pub fn add(&mut self, scenario: &str, sides: [&Results; 2]) {
        let keys: IndexSet<&str> = sides.iter().flat_map(|side| side.keys()).collect();
        let mut pairs: IndexMap<Vec<&str>, [Option<&StoredPoint>; 2]> = IndexMap::new();
        for (at, side) in sides.into_iter().enumerate() {
            let columns: Vec<_> = keys.iter().map(|key| side.column(key)).collect();
            for point in side.points.values() {
                let values = columns.iter().map(|column| column.map_or("", |column| &point.cells[column]));
                pairs.entry(values.collect()).or_default()[at] = Some(point);
            }
        }
        let shared = sides[0].headings.iter().enumerate();
        let shared: Vec<_> =
            shared.filter_map(|(old, heading)| Some((heading, old, sides[1].column(heading)?))).collect();
        for (values, points) in pairs {
            let label = || {
                let own = keys.iter().zip(&values).filter(|key| !key.1.is_empty());
                let moved = shared.iter().filter_map(|&(heading, old, new)| {
                    let (old, new) = (&points[0]?.cells[old], &points[1]?.cells[new]);
                    (old != new && !old.is_empty() && !new.is_empty())
                        .then(|| format!("{heading} = {old} → {new}"))
                });
                own.map(|(key, value)| format!("{key} = {value}")).chain(moved.take(MOST_NAMED)).join(", ")
            };
            self.add_point(points, &|outcome| [scenario.to_owned(), label(), outcome.to_owned()]);
        }
    }

    fn add_point(&mut self, points: [Option<&StoredPoint>; 2], place: &dyn Fn(&str) -> [String; 3]) {
        let outcomes: IndexSet<_> = points.iter().flatten().flat_map(|point| point.outcomes.keys()).collect();
        let is_matched = points.iter().all(Option::is_some);
        let failed = points.map(|point| point.is_some_and(|point| point.has_failed));
        // Where a side has no row, its point failed, or is not there, or cannot have this outcome.
        let one_sided = |outcome: &str, sides: [Option<&StoredOutcome>; 2]| {
            let figures = sides.map(|side| side.map(StoredOutcome::main_figure));
            let figure = figures.iter().flatten().next().map_or("", |found| found.0).to_owned();
            let blank = |at: usize| if failed[at] { Amount::in_words("failed") } else { Amount::default() };
            let amounts = [0, 1].map(|at| figures[at].clone().map_or_else(|| blank(at), |found| found.1));
            let presence = match sides[0].is_some() || points[1].is_none() {
                _ if is_matched && failed[0] != failed[1] => Presence::Both,
                true => Presence::OnlyOld,
                false => Presence::OnlyNew,
            };
            (ChangedRow { presence, place: place(outcome), shift: Shift { figure, amounts, size: 1.0 } }, 0.0)
        };
        if outcomes.is_empty() && (!is_matched || failed[0] != failed[1]) {
            self.changes.push(one_sided("", [None; 2]));
        }
        for outcome in outcomes {
            match points.map(|point| point?.outcomes.get(outcome)) {
                [Some(old), Some(new)] => {
                    self.matched += 1;
                    self.noisy += u64::from(old.exact.is_none() || new.exact.is_none());
                    let p_bound = figures::p_bound([old, new]);
                    if p_bound <= FALSE_ALARM {
                        let shift = figures::shift([old, new]);
                        self.changes.push((
                            ChangedRow { presence: Presence::Both, place: place(outcome), shift },
                            p_bound,
                        ));
                    }
                }
                // An item that cannot occur may have a row or not.
                [Some(only), None] | [None, Some(only)]
                    if is_matched && failed == [false; 2] && only.is_always_zero() => {}
                sides => self.changes.push(one_sided(outcome, sides)),
            }
        }
    }

    /// `names` are those of the two folders.
    pub fn finish(self, names: [String; 2]) -> Report {
        let threshold = FALSE_ALARM / self.noisy.max(1) as f64;
        let changes = self.changes.into_iter().filter(|line| line.1 <= threshold).map(|line| line.0);
        Report::new(names, self.matched, self.noisy > 0, changes.collect())
    }
}
