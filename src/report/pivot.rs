//! One figure in a grid, as wide CSV, MediaWiki or Markdown.

use std::io::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::csv::{Dialect, Writer};
use super::markup::Markup;
use super::rows::Cell;
use super::{Destination, Format, Output, Run, Stream, terminal, words};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Dimension, Figure, Pivot, Style, headings};
use crate::stats::figures::Odds;
use crate::study::{OutcomeResult, PointResult};
use crate::text::names::fold;

/// As many columns as a spreadsheet has, and more cells than any page would show.
const MOST_COLUMNS: usize = 16_000;
const MOST_CELLS: usize = 5_000_000;

/// A cell's figure, and how it reads.
pub(super) struct Entry {
    pub number: Option<f64>,
    /// Present where the figure is a chance.
    pub odds: Option<Odds>,
    pub text: String,
}

pub(super) struct Grid<'r> {
    run: Run<'r>,
    pub pivot: &'r Pivot,
    rows: IndexSet<Vec<String>>,
    columns: IndexSet<Vec<String>>,
    cells: FxHashMap<(usize, usize), Entry>,
}

impl<'r> Grid<'r> {
    pub fn new(run: Run<'r>, pivot: &'r Pivot) -> Self {
        Self { run, pivot, rows: IndexSet::new(), columns: IndexSet::new(), cells: FxHashMap::default() }
    }

    pub fn add(&mut self, point: &PointResult) -> Result<()> {
        let is_wanted = |outcome: &&OutcomeResult| {
            self.pivot.outcome.as_ref().is_none_or(|wanted| wanted.key == fold(&outcome.name))
        };
        for outcome in point.outcomes.iter().filter(is_wanted).filter(|outcome| !outcome.name.is_empty()) {
            let label = |dimension: &Dimension| match dimension {
                Dimension::Game => point.game.name().to_owned(),
                Dimension::Outcome => outcome.name.clone(),
                Dimension::Param(at) => words::setting(point.params[*at].as_ref()),
            };
            let row = self.rows.insert_full(self.pivot.rows.iter().map(label).collect()).0;
            let column = self.columns.insert_full(self.pivot.columns.iter().map(label).collect()).0;
            self.cells.insert((row, column), self.entry(point, outcome));
        }
        if self.columns.len() > MOST_COLUMNS || self.rows.len() * self.columns.len() > MOST_CELLS {
            let error = format!("the pivot has more than {MOST_COLUMNS} columns or {MOST_CELLS} cells");
            return Err(Diagnostic::new(error).help("sweep fewer values, or put the longer sweep in `rows`"));
        }
        Ok(())
    }

    fn entry(&self, point: &PointResult, outcome: &OutcomeResult) -> Entry {
        let (summary, Pivot { figure, style, digits, .. }) = (&outcome.summary, self.pivot);
        let is_own_baseline = point.is_baseline && *figure == Figure::Difference;
        let number = summary.figure(*figure).or(is_own_baseline.then_some(0.0));
        let is_chance = *figure == Figure::Chance || (*figure == Figure::Mean && summary.is_yes_or_no);
        let odds: Option<Odds> = summary.odds.filter(|_| is_chance);
        let fixed = |number: f64| match digits.map(|places| format!("{number:.places$}")) {
            // Rounding must not turn a chance into an impossibility or a certainty.
            Some(text)
                if odds.is_none()
                    || number == number.trunc()
                    || text.parse().is_ok_and(|shown: f64| shown.fract() != 0.0) =>
            {
                text
            }
            _ if odds.is_some_and(|odds| odds.miss > 0.0 && odds.miss < 1e-4) => format!(">{}", 1.0 - 1e-4),
            _ => words::figure(number),
        };
        let text = match (number, odds, style) {
            (None, ..) => if point.failure.is_some() { "failed" } else { "" }.to_owned(),
            (_, Some(_), Style::Percent | Style::OneIn) if let Some(words) = words::unseen(summary) => words,
            (_, Some(odds), Style::Percent) => words::percent(odds, *digits),
            (_, Some(odds), Style::OneIn) => words::one_in(odds, *digits),
            (Some(number), _, Style::Percent) => format!("{}%", fixed(100.0 * number)),
            (Some(number), ..) => fixed(number),
        };
        Entry { number, odds, text }
    }

    fn name(&self, dimension: &Dimension) -> String {
        match dimension {
            Dimension::Game => headings::GAME.to_owned(),
            Dimension::Outcome => headings::OUTCOME.to_owned(),
            Dimension::Param(at) => self.run.scenario.columns[*at].name.text.clone(),
        }
    }

    pub fn header(&self) -> Vec<String> {
        let heading = |labels: &Vec<String>| {
            let named = self.pivot.columns.iter().zip(labels).map(|(dimension, label)| match dimension {
                Dimension::Param(_) => format!("{} {label}", self.name(dimension)),
                _ => label.clone(),
            });
            if labels.is_empty() { self.pivot.figure.name() } else { named.collect::<Vec<_>>().join(", ") }
        };
        self.pivot
            .rows
            .iter()
            .map(|dimension| self.name(dimension))
            .chain(self.columns.iter().map(heading))
            .collect()
    }

    pub fn each_row(&self) -> impl Iterator<Item = (&Vec<String>, impl Iterator<Item = Option<&Entry>>)> {
        let cells = move |row| (0..self.columns.len()).map(move |column| self.cells.get(&(row, column)));
        self.rows.iter().enumerate().map(move |(row, labels)| (labels, cells(row)))
    }

    fn text_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let text = |entry: Option<&Entry>| entry.map(|entry| entry.text.clone()).unwrap_or_default();
        self.each_row()
            .map(move |(labels, entries)| labels.iter().cloned().chain(entries.map(text)).collect())
    }

    /// Percentages stay numbers from 0 to 1 here, for the spreadsheet to format.
    fn write_csv(&self, dialect: Dialect, output: Output) -> Result<()> {
        let mut writer = Writer::new(dialect, &self.header(), output)?;
        for (labels, entries) in self.each_row() {
            let label =
                |label: &String| label.parse().map_or_else(|_| Cell::Text(label.clone().into()), Cell::Int);
            let cell = |entry: Option<&Entry>| match entry {
                Some(entry) if self.pivot.style == Style::OneIn && entry.text.parse::<f64>().is_err() => {
                    Cell::Text(entry.text.clone().into())
                }
                _ => Cell::real(entry.and_then(|entry| entry.number)),
            };
            writer.row(&labels.iter().map(label).chain(entries.map(cell)).collect::<Vec<_>>())?;
        }
        writer.finish()
    }

    fn markup(&self, markup: Markup) -> String {
        let rows: String = self.text_rows().map(|row| markup.row(&row)).collect();
        markup.head(&self.caption(), &self.header()) + &rows + markup.foot()
    }

    fn caption(&self) -> String {
        let of =
            self.pivot.outcome.as_ref().map(|outcome| format!(" of {}", outcome.text)).unwrap_or_default();
        let figure = format!("{}{of}; {}", self.pivot.figure.name(), words::question(self.run.scenario));
        self.run.scenario.title.as_ref().map_or(figure.clone(), |title| format!("{title} ({figure})"))
    }
}

/// `pivot.csv`, `pivot.wiki` and `pivot.md`.
pub struct Files<'r> {
    grid: Grid<'r>,
    dialect: Dialect,
    files: &'r dyn Destination,
}

impl<'r> Files<'r> {
    pub fn new(run: Run<'r>, pivot: &'r Pivot, dialect: Dialect, files: &'r dyn Destination) -> Self {
        Self { grid: Grid::new(run, pivot), dialect, files }
    }
}

impl Stream for Files<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        self.grid.add(point)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.grid.write_csv(self.dialect, self.files.create("pivot.csv")?)?;
        self.files.put("pivot.wiki", self.grid.markup(Markup::Wiki).as_bytes())?;
        self.files.put("pivot.md", self.grid.markup(Markup::Markdown).as_bytes())
    }
}

/// The grid in one format; with none, as a table for the terminal.
pub struct Single<'r> {
    grid: Grid<'r>,
    format: Option<Format>,
    dialect: Dialect,
    output: Output<'r>,
}

impl<'r> Single<'r> {
    pub fn new(
        run: Run<'r>,
        pivot: &'r Pivot,
        format: Option<Format>,
        dialect: Dialect,
        output: Output<'r>,
    ) -> Self {
        Self { grid: Grid::new(run, pivot), format, dialect, output }
    }
}

impl Stream for Single<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        self.grid.add(point)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { grid, format, dialect, mut output } = *self;
        let text = match format {
            Some(Format::Wiki) => grid.markup(Markup::Wiki),
            Some(Format::Markdown) => grid.markup(Markup::Markdown),
            Some(_) => return grid.write_csv(dialect, output),
            None => format!("{}\n\n{}\n", grid.caption(), terminal::table(grid.header(), grid.text_rows())),
        };
        Ok(output.write_all(text.as_bytes()).and_then(|()| output.flush())?)
    }
}
