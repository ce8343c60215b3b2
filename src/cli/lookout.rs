//! Warns of a very long CSV before it is written, while there is still time to stop.

use super::console::Console;
use crate::diagnostic::Result;
use crate::report::{Run, SHEET_ROWS};
use crate::study::{Block, OutcomeResult, PointResult, Receiver};

/// About how long a row is, with the names and the parameters that lead it.
const VALUE_BYTES: u64 = 130;
const TRIAL_BYTES: u64 = 50;

/// Stands between a study and its reports.
pub struct Lookout<'l> {
    run: Run<'l>,
    console: &'l Console,
    reports: &'l mut dyn Receiver,
    /// The rows of the distribution so far. None if it is not written, or has had its warning.
    values: Option<u64>,
}

impl<'l> Lookout<'l> {
    pub fn new(
        run: Run<'l>,
        console: &'l Console,
        reports: &'l mut dyn Receiver,
        lists_values: bool,
    ) -> Self {
        Self { run, console, reports, values: lists_values.then_some(0) }
    }

    fn warn(&self, what: &str, rows: u64, row_bytes: u64, way_out: &str) {
        let (name, megabytes) = (self.run.name, rows.saturating_mul(row_bytes) / 1_000_000);
        self.console.warn(&format!(
            "{name}: {what} {rows} rows, or roughly {megabytes} MB. A spreadsheet keeps only the first \
             {SHEET_ROWS}, and may not say so. Ctrl-C stops the run; {way_out}"
        ));
    }
}

impl Receiver for Lookout<'_> {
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
            self.warn(
                "the list of trials will have up to",
                rows,
                TRIAL_BYTES,
                "fewer `trials` make it shorter",
            );
        }
        self.reports.trial_outcomes(outcomes)
    }

    fn trials(&mut self, point: &PointResult, block: &Block) -> Result<()> {
        self.reports.trials(point, block)
    }
}
