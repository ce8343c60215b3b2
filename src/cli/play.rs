//! Runs a study in the terminal: with a progress bar, warnings of long files, and the points' errors.

use itertools::Itertools;

use super::console::{self, Progress};
use super::{CANCEL, preview};
use crate::diagnostic::Result;
use crate::report::{Digest, Reports, Run, SHEET_ROWS, axes};
use crate::scenario::Method;
use crate::study::{Block, OutcomeResult, PointResult, Receiver, Study};

/// About how long a row is, with the names and the parameters that lead it.
const VALUE_BYTES: u64 = 130;
const TRIAL_BYTES: u64 = 50;
/// The distinct errors of failed points that are shown for one scenario.
const MOST_FAILURES: usize = 5;

pub fn play<'r>(run: Run<'r>, reports: Reports<'r>, has_bar: bool) -> Result<Digest> {
    let mut checked = RowCheck { run, values: reports.lists_values.then_some(0), reports };
    let progress = Progress::new(run.name, run.scenario.points(), has_bar);
    let mut work = || {
        Study::new(run.scenario, run.settings, &CANCEL, &|points| progress.advance(points)).run(&mut checked)
    };
    let show = |said| {
        progress.above(|| {
            console::note(&format!("while the exact answer is worked out, a quick simulation says: {said}"))
        })
    };
    let is_lone = run.scenario.points() == 1 && run.settings.method == Method::Both && !run.scenario.raw;
    // With a tactic to find, the quick simulation would have to find it too, and show nothing sooner.
    let is_quick = is_lone && run.scenario.aim().is_none();
    if has_bar && is_quick { preview::beside(run, show, work) } else { work() }?;
    drop(progress);
    let digest = checked.reports.finish()?;
    report_failures(run, &digest);
    Ok(digest)
}

/// Reports each kind of failure among a run's points once.
fn report_failures(run: Run, digest: &Digest) {
    let failed = digest.all().filter_map(|point| Some((point, point.failure.as_ref()?.error())));
    for (point, error) in failed.unique_by(|(_, error)| error.message()).take(MOST_FAILURES) {
        let place = format!("at point {} ({})", point.number, axes::label(run.scenario, point));
        console::errors(&[if digest.tally.points == 1 {
            error.clone()
        } else {
            error.clone().about(&place)
        }]);
    }
}

/// Warns of a very long CSV before it is written, while there is still time to stop.
struct RowCheck<'r> {
    run: Run<'r>,
    reports: Reports<'r>,
    /// The rows of the distribution so far. None if it is not written, or has had its warning.
    values: Option<u64>,
}

impl RowCheck<'_> {
    fn warn(&self, what: &str, rows: u64, row_bytes: u64, way_out: &str) {
        let (name, megabytes) = (self.run.name, rows.saturating_mul(row_bytes) / 1_000_000);
        console::warn(&format!(
            "{name}: {what} {rows} rows, or roughly {megabytes} MB. A spreadsheet keeps only the first \
             {SHEET_ROWS}, and may not say so. Ctrl-C stops the run; {way_out}"
        ));
    }
}

impl Receiver for RowCheck<'_> {
    fn point(&mut self, point: PointResult) -> Result<()> {
        let more: usize = point.outcomes.iter().map(OutcomeResult::values).sum();
        self.values = self.values.map(|before| before + more as u64);
        if let Some(rows) = self.values.take_if(|rows| *rows > SHEET_ROWS) {
            let what = format!("point {} will bring the distribution to", point.number);
            self.warn(&what, rows, VALUE_BYTES, "`only` can leave out an outcome with very many values");
        }
        self.reports.point(point)
    }

    fn trial_outcomes(&mut self, outcomes: &[String]) -> Result<()> {
        let rows = self.run.settings.trials.saturating_mul(self.run.scenario.points());
        if rows > SHEET_ROWS {
            let what = "the list of trials will have up to";
            self.warn(what, rows, TRIAL_BYTES, "fewer `trials` make it shorter");
        }
        self.reports.trial_outcomes(outcomes)
    }

    fn trials(&mut self, point: &PointResult, block: &Block) -> Result<()> {
        self.reports.trials(point, block)
    }
}
