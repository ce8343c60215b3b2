//! The parts of a page that are tables: heat maps, rankings and the summary.

use askama::Template;

use super::scale::extent;
use crate::report::charts::{Chart, Heat, Ranking, Reading};
use crate::report::number::grouped;
use crate::report::{Digest, Run, shortened, words};
use crate::study::{OutcomeResult, Verdict};

/// The shades of a heat map, each a class in `page.css`.
const SHADES: f64 = 10.0;
/// With more columns than this, a heat map's figures are left to its tooltips.
const MOST_WRITTEN: usize = 12;
/// The column labels of a heat map too dense to have them all.
const MOST_LABELS: usize = 8;
/// The rows of a ranking or of the summary that show without a click.
const OPEN_ROWS: usize = 25;
const MOST_ROWS: usize = 200;
const MOST_BYTES: usize = 60_000;
const MOST_CHARACTERS: usize = 120;

#[derive(Template)]
#[template(path = "heat.html")]
pub struct HeatMap<'h> {
    chart: &'h Chart,
    heat: &'h Heat,
    is_dense: bool,
    /// Each label, and the columns that it spans.
    labels: Vec<(&'h str, usize)>,
    range: (f64, f64),
    /// The lowest and the highest figure, in words.
    ends: [&'h str; 2],
}

impl<'h> HeatMap<'h> {
    pub fn new(chart: &'h Chart, heat: &'h Heat) -> Self {
        let readings = chart.readings();
        let range = extent(readings.iter().map(|reading| reading.best()));
        let text =
            |end| readings.iter().find(|found| found.best() == end).map_or("", |found| found.text.as_str());
        let are_numbers = heat.columns.iter().all(|column| column.parse::<i64>().is_ok());
        let is_dense = are_numbers && heat.columns.len() > MOST_WRITTEN;
        let span = if is_dense { heat.columns.len().div_ceil(MOST_LABELS) } else { 1 };
        let labels = heat.columns.chunks(span).map(|chunk| (chunk[0].as_str(), chunk.len())).collect();
        Self { chart, heat, is_dense, labels, range, ends: [text(range.0), text(range.1)] }
    }

    fn shade(&self, reading: &Reading) -> u8 {
        let (low, high) = self.range;
        if high > low { (SHADES * (reading.best() - low) / (high - low)).min(SHADES - 1.0) as u8 } else { 0 }
    }
}

#[derive(Template)]
#[template(path = "ranks.html")]
pub struct Ranks<'r> {
    chart: &'r Chart,
    ranking: &'r Ranking,
    /// The rows that show, and those behind a click.
    parts: Vec<&'r [(String, Reading)]>,
    has_numbers: bool,
    range: (f64, f64),
}

impl<'r> Ranks<'r> {
    pub fn new(chart: &'r Chart, ranking: &'r Ranking) -> Self {
        let rows = &ranking.rows[..];
        let parts = if rows.len() > OPEN_ROWS + 5 {
            vec![&rows[..OPEN_ROWS], &rows[OPEN_ROWS..]]
        } else {
            vec![rows]
        };
        let range = extent(rows.iter().map(|row| row.1.best()).chain([0.0]));
        Self { chart, ranking, parts, has_numbers: rows.iter().any(|row| row.1.number.is_some()), range }
    }

    /// The style of a bar from 0 to the reading.
    fn bar(&self, reading: &Reading) -> String {
        let ((low, high), value) = (self.range, reading.best());
        let percent = |length: f64| if high > low { 100.0 * length / (high - low) } else { 0.0 };
        let offset = if low < 0.0 {
            format!(";margin-left:{:.1}%", percent(value.min(0.0) - low))
        } else {
            String::new()
        };
        format!("width:{:.1}%{offset}", percent(value.abs()))
    }

    fn number(&self, reading: &Reading) -> String {
        words::figure(reading.number.unwrap_or(0.0))
    }
}

pub struct Summary {
    pub header: Vec<String>,
    /// Each row's cells, and whether something is wrong in it.
    pub rows: Vec<(Vec<String>, bool)>,
    pub is_open: bool,
    pub caption: String,
}

impl Summary {
    /// The rows stay in order, but those with something wrong get a place first.
    pub fn new(run: Run, digest: &Digest) -> Self {
        let all = digest.all().flat_map(|point| point.outcomes.iter().map(move |outcome| (point, outcome)));
        let mut candidates: Vec<_> = all.enumerate().collect();
        candidates.sort_by_key(|(_, (_, outcome))| !is_troubled(outcome));
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for (at, (point, outcome)) in candidates.into_iter().take(MOST_ROWS) {
            let cells = words::summary_row(run, point, outcome);
            let cells: Vec<_> =
                cells.iter().map(|cell| shortened(cell, MOST_CHARACTERS).into_owned()).collect();
            bytes += cells.iter().map(|cell| cell.len() + "<td></td>".len()).sum::<usize>();
            if bytes > MOST_BYTES {
                break;
            }
            rows.push((at, cells, is_troubled(outcome)));
        }
        rows.sort_by_key(|row| row.0);

        let header = words::summary_header(run);
        let is_used: Vec<_> =
            (0..header.len()).map(|at| rows.iter().any(|row| !row.1[at].is_empty())).collect();
        let used = |cells: Vec<String>| {
            cells.into_iter().zip(&is_used).filter(|cell| *cell.1).map(|cell| cell.0).collect()
        };
        let caption = match digest.tally.outcomes {
            1 => "1 row".to_owned(),
            all if all == rows.len() as u64 => format!("{all} rows"),
            all => format!("{} of {} rows; summary.csv has them all", rows.len(), grouped(all)),
        };
        let is_open =
            rows.len() <= OPEN_ROWS || run.scenario.baseline.is_some() || rows.iter().any(|row| row.2);
        Self {
            header: used(header),
            rows: rows.into_iter().map(|row| (used(row.1), row.2)).collect(),
            is_open,
            caption,
        }
    }
}

fn is_troubled(outcome: &OutcomeResult) -> bool {
    let summary = &outcome.summary;
    matches!(summary.verdict, Verdict::Disagrees | Verdict::Failed)
        || summary.claim.is_some_and(|claim| claim.holds == Some(false))
        || summary.fit.as_ref().is_some_and(|fit| fit.is_rejected())
}
