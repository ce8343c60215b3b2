//! `trials.csv`: a row for each trial, streamed a block at a time.

use indexmap::IndexSet;

use super::csv::{Dialect, Writer};
use super::rows::{Cell, point_cells, point_header};
use super::{Output, Run, Stream};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Method, headings};
use crate::study::{PointResult, Study};
use crate::text::names::same;

pub const FILE: &str = "trials.csv";
const TRIAL: &str = "trial";

pub struct Trials<'r> {
    run: Run<'r>,
    study: &'r Study<'r>,
    /// The outcomes of all the points together.
    outcomes: IndexSet<String>,
    writer: Writer<'r>,
}

impl<'r> Trials<'r> {
    pub fn new(run: Run<'r>, study: &'r Study<'r>, dialect: Dialect, output: Output<'r>) -> Result<Self> {
        if run.settings.method == Method::Exact {
            return Err(Diagnostic::new("the method \"exact\" plays no trials to list")
                .help("drop `raw`, or use \"both\""));
        }
        let mut outcomes = IndexSet::new();
        for point in run.scenario.each_point() {
            study.check_cancel()?;
            outcomes.extend(
                study.prepare(&point).iter().flat_map(|prepared| prepared.outcomes().map(str::to_owned)),
            );
        }
        let mut header = point_header(run.scenario);
        for param in &mut header[headings::LEADING.len()..] {
            if param == TRIAL || outcomes.iter().any(|outcome| same(outcome, param)) {
                param.insert_str(0, headings::PARAM_PREFIX);
            }
        }
        header.push(TRIAL.to_owned());
        let figures: Vec<_> =
            outcomes.iter().map(|outcome| headings::of_further(outcome, header.contains(outcome))).collect();
        Ok(Self { run, study, outcomes, writer: Writer::new(dialect, &[header, figures].concat(), output)? })
    }
}

impl Stream for Trials<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let (Some(prepared), Some(kept)) = (&point.prepared, point.outcomes[0].summary.trials) else {
            return Ok(());
        };
        let signature = &self.study.sweep(prepared).question.signature;
        let absent = |name: &String| if signature.item(name).is_some() { Cell::Int(0) } else { Cell::Empty };
        let mut cells: Vec<Cell> =
            [Cell::Empty].into_iter().chain(self.outcomes.iter().map(absent)).collect();
        let places: Vec<usize> =
            prepared.outcomes().filter_map(|name| self.outcomes.get_index_of(name)).collect();
        let mut number = 0;
        self.writer.lead_with(&point_cells(self.run, point));
        self.study.replay(prepared, kept, |lists| {
            (0..lists.first().map_or(0, Vec::len)).try_for_each(|trial| {
                number += 1;
                cells[0] = Cell::Int(number);
                places
                    .iter()
                    .zip(lists)
                    .for_each(|(place, list)| cells[1 + place] = Cell::Int(list[trial].into()));
                self.writer.row(&cells)
            })
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.writer.finish()
    }
}
