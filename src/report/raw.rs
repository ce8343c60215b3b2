//! `trials.csv`: a row for each trial, streamed a block at a time.

use super::csv::{Dialect, Writer};
use super::rows::{Datum, point_cells, point_header_beside};
use super::{Digest, Output, Run, Stream};
use crate::diagnostic::Result;
use crate::scenario::headings;
use crate::study::{Block, PointResult, Values};
use crate::text::names::same;

pub const FILE: &str = "trials.csv";
const TRIAL: &str = "trial";

pub struct TrialsFile<'r> {
    run: Run<'r>,
    dialect: Dialect,
    /// The file, until the outcomes that head its columns are known.
    output: Option<Output<'r>>,
    writer: Option<Writer<'r>>,
}

impl<'r> TrialsFile<'r> {
    pub fn new(run: Run<'r>, dialect: Dialect, output: Output<'r>) -> Self {
        Self { run, dialect, output: Some(output), writer: None }
    }
}

impl Stream for TrialsFile<'_> {
    fn trial_outcomes(&mut self, outcomes: &[String]) -> Result<()> {
        let is_taken = |param: &str| param == TRIAL || outcomes.iter().any(|outcome| same(outcome, param));
        let mut header = point_header_beside(self.run.scenario, is_taken);
        header.push(TRIAL.to_owned());
        let figures: Vec<_> =
            outcomes.iter().map(|outcome| headings::of_further(outcome, header.contains(outcome))).collect();
        header.extend(figures);
        self.writer =
            self.output.take().map(|output| Writer::new(self.dialect, &header, output)).transpose()?;
        Ok(())
    }

    fn trials(&mut self, point: &PointResult, block: &Block) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        writer.lead_with(&point_cells(self.run, point));
        let mut cells = Vec::new();
        (0..block.trials).try_for_each(|trial| {
            cells.clear();
            cells.push(Datum::Int(block.before as i64 + trial as i64 + 1));
            cells.extend(block.values.iter().map(|values| match values {
                Values::Listed(list) => Datum::Int(list[trial].into()),
                Values::Zero => Datum::Int(0),
                Values::Absent => Datum::Empty,
            }));
            writer.row(&cells)
        })
    }

    fn finish(self: Box<Self>, _: &mut Digest) -> Result<()> {
        self.writer.map_or(Ok(()), Writer::finish)
    }
}
