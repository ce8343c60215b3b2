//! The parts of a page that are tables: heat maps, rankings and the tables of figures.

use askama::Template;

use super::scale::extent;
use crate::report::charts::{Chart, Heat, Ranking, Reading};
use crate::report::table::Table;
use crate::report::words;

/// The shades of a heat map, each a class in `page.css`.
const SHADES: f64 = 10.0;
/// With more columns than this, a heat map's figures are left to its tooltips.
const MOST_WRITTEN: usize = 12;
/// The column labels of a heat map too dense to have them all.
const MOST_LABELS: usize = 8;
/// The rows of a ranking or of a table that show without a click.
const OPEN_ROWS: usize = 25;
/// The most that a cell of a table may take.
const MOST_CHARACTERS: usize = 200;
/// The columns of row labels that stay in view while a table scrolls sideways.
const MOST_PINNED: usize = 3;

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
        let labels = spanning(&heat.columns, span);
        Self { chart, heat, is_dense, labels, range, ends: [text(range.0), text(range.1)] }
    }

    fn longest_label(&self) -> usize {
        longest(self.heat.rows.iter().map(|row| row.0.as_str()).chain(self.heat.down.split(' ')))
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
        let (open, rest) = rows.split_at(if rows.len() > OPEN_ROWS + 5 { OPEN_ROWS } else { rows.len() });
        let parts = if rest.is_empty() { vec![open] } else { vec![open, rest] };
        let range = extent(rows.iter().map(|row| row.1.best()).chain([0.0]));
        Self { chart, ranking, parts, has_numbers: rows.iter().any(|row| row.1.number.is_some()), range }
    }

    /// The style of a bar from 0 to the reading.
    fn bar(&self, reading: &Reading) -> String {
        let ((low, high), value) = (self.range, reading.best());
        let percent = |length: f64| if high > low { 100.0 * length / (high - low) } else { 0.0 };
        let width = format!("width:{:.1}%", percent(value.abs()));
        if low < 0.0 { format!("{width};margin-left:{:.1}%", percent(value.min(0.0) - low)) } else { width }
    }

    fn number(&self, reading: &Reading) -> String {
        words::figure(reading.number.unwrap_or(0.0))
    }
}

#[derive(Template)]
#[template(path = "figures.html")]
pub struct FigureTable<'f> {
    table: &'f Table,
    /// As many as there is room for.
    rows: usize,
    is_open: bool,
    is_numeric: Vec<bool>,
}

impl<'f> FigureTable<'f> {
    pub fn new(table: &'f Table, is_asked_for: bool, most_bytes: usize) -> Self {
        let mut bytes = 0;
        let fitting = table.rows.iter().take_while(|row| {
            bytes +=
                row.texts().map(|text| text.len().min(MOST_CHARACTERS) + "<td></td>".len()).sum::<usize>();
            bytes <= most_bytes
        });
        let is_open =
            is_asked_for || table.rows.len() <= OPEN_ROWS || table.rows.iter().any(|row| row.is_troubled);
        let is_numeric = (0..table.columns.len()).map(|at| table.is_numeric(at)).collect();
        Self { table, rows: fitting.count(), is_open, is_numeric }
    }

    fn pinned(&self) -> usize {
        self.table.keys().min(MOST_PINNED)
    }

    /// A pinned column must know how wide those before it are, so each is given its width.
    fn widths(&self) -> String {
        let width = |at: usize| {
            let labels = self.table.rows.iter().filter_map(|row| Some(row.places.get(at)?.text.as_str()));
            let longest = longest(labels.chain(self.table.columns[at].heading.split(' ')));
            format!("--w{at}:min({}ch,{}vw);", longest + 3, 56 / self.pinned())
        };
        (0..self.pinned()).map(width).collect()
    }

    fn short(&self, text: &str) -> String {
        words::shortened(text, MOST_CHARACTERS).into_owned()
    }
}

/// The first of every so many labels, each with the columns that it spans.
pub fn spanning(labels: &[String], span: usize) -> Vec<(&str, usize)> {
    labels.chunks(span).map(|chunk| (chunk[0].as_str(), chunk.len())).collect()
}

fn longest<'t>(texts: impl Iterator<Item = &'t str>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}
