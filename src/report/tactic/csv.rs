//! `tactic.csv`: a row for each state in which a tactic has a choice to make.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::diagnostic::Result;
use crate::limits::Limit;
use crate::report::csv::{Dialect, Writer};
use crate::report::rows::{Datum, point_cells, point_header_beside};
use crate::report::{Digest, Output, Run, Stream};
use crate::scenario::headings;
use crate::study::PointResult;
use crate::tactic::{ABSENT, Table, Tactic};
use crate::text::names::same;

pub const FILE: &str = "tactic.csv";
const CHOICE: &str = "choice";
const MOVE: &str = "move";

/// The tables are held until the end, since their columns are not known before.
pub struct TacticFile<'r> {
    run: Run<'r>,
    dialect: Dialect,
    output: Output<'r>,
    tactics: Vec<(Vec<Datum<'static>>, Arc<Tactic>)>,
    rows: u64,
    /// The first point that there was no room for.
    left_out: Option<u64>,
}

impl<'r> TacticFile<'r> {
    pub fn new(run: Run<'r>, dialect: Dialect, output: Output<'r>) -> Self {
        Self { run, dialect, output, tactics: Vec::new(), rows: 0, left_out: None }
    }
}

impl Stream for TacticFile<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let Some(tactic) = &point.tactic else { return Ok(()) };
        if self.rows > self.run.settings.limits.get(Limit::Values) {
            self.left_out.get_or_insert(point.number);
        } else {
            self.rows += tactic.tables.iter().map(|table| table.picks.len() as u64).sum::<u64>();
            let cells = point_cells(self.run, point).into_iter().map(Datum::into_owned);
            self.tactics.push((cells.collect(), Arc::clone(tactic)));
        }
        Ok(())
    }

    fn finish(self: Box<Self>, digest: &mut Digest) -> Result<()> {
        let tables = self.tactics.iter().flat_map(|tactic| &tactic.1.tables);
        let names: IndexSet<&str> =
            tables.flat_map(|table| &table.columns).map(|column| &*column.name).collect();
        let is_taken = |param: &str| names.iter().chain(&[CHOICE, MOVE]).any(|name| same(name, param));
        let mut header = point_header_beside(self.run.scenario, is_taken);
        header.push(CHOICE.into());
        let is_taken = |name: &str| name == MOVE || header.iter().any(|heading| heading == name);
        let own: Vec<_> = names.iter().map(|name| headings::of_further(name, is_taken(name))).collect();
        let mut writer = Writer::new(self.dialect, &[header, own, vec![MOVE.into()]].concat(), self.output)?;
        for (lead, tactic) in &self.tactics {
            for table in &tactic.tables {
                let choice = table.name.clone().unwrap_or_else(|| format!("line {}", table.line));
                writer.lead_with(lead.iter().chain([&Datum::text(choice)]));
                write(table, &names, &mut writer)?;
            }
        }
        if let Some(point) = self.left_out {
            let limit = self.run.settings.limits.exceeded(Limit::Values).one_line();
            digest.omissions.push(format!(
                "{FILE} stops before point {point}, as its rows count against `values`: {limit}"
            ));
        }
        writer.finish()
    }
}

fn write(table: &Table, names: &IndexSet<&str>, writer: &mut Writer) -> Result<()> {
    let places: Vec<usize> =
        table.columns.iter().filter_map(|column| names.get_index_of(&*column.name)).collect();
    let mut cells = vec![Datum::Empty; names.len() + 1];
    (0..table.picks.len()).sorted_unstable_by_key(|&at| table.row(at)).try_for_each(|at| {
        for ((&place, column), &value) in places.iter().zip(&table.columns).zip(table.row(at)) {
            cells[place] = if value == ABSENT { Datum::Empty } else { cell(&column.words, value) };
        }
        cells[names.len()] = cell(&table.arms, table.picks[at]);
        writer.row(&cells)
    })
}

fn cell(words: &[String], value: i32) -> Datum<'_> {
    words.get(value as usize).map_or(Datum::Int(value.into()), Datum::text)
}
