//! Tables for people. They are laid out once here, and each format only draws them.

mod columns;
mod crossed;
mod entry;
mod filter;
mod notation;
mod outcomes;
mod pivot;
mod ranges;
mod sweep;
pub mod values;

use itertools::Itertools;

use super::amount::Amount;
use super::axes::{self, Place};
use super::defaults::{self, Assumption};
use super::focus::Focus;
use super::number::grouped;
use super::{Digest, Run};
use crate::scenario::{Dimension, Ranking, Scenario};
use crate::stats::figures::Odds;
pub use entry::Entry;
pub use notation::{Notation, ROUGHLY, alone, in_passing, ties};
pub use ranges::range;

/// With more lesser outcomes than this over a few points, they are rows and the points are columns.
const MOST_BESIDE: usize = 4;

/// Where a table will be read, which decides how much of it there is room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// The few lines that `run` prints for each scenario.
    Brief,
    Terminal,
    Page,
    /// A wiki or Markdown table, which has the best figures alone.
    Published,
    Workbook,
}

impl Medium {
    /// A table with more rows than this is thinned to half as many.
    fn most_rows(self) -> usize {
        match self {
            Self::Brief => 28,
            Self::Terminal => 2000,
            Self::Page => 400,
            Self::Published | Self::Workbook => usize::MAX,
        }
    }

    /// Columns of one figure each, beside those of the leading outcomes.
    fn most_columns(self) -> usize {
        match self {
            Self::Brief => 4,
            Self::Terminal => 6,
            Self::Page => 16,
            Self::Published | Self::Workbook => 200,
        }
    }

    /// Where the rows that there was no room for can be found.
    fn rest_is(self) -> &'static str {
        if self == Self::Terminal { "`--format csv` prints them all" } else { "summary.csv has them all" }
    }
}

/// A finished run, as one medium shows it.
pub struct View<'v> {
    pub run: Run<'v>,
    pub scenario: &'v Scenario,
    pub digest: &'v Digest,
    pub focus: Focus<'v>,
    pub medium: Medium,
}

impl<'v> View<'v> {
    pub fn new(run: Run<'v>, digest: &'v Digest, medium: Medium) -> Self {
        Self { run, scenario: run.scenario, digest, focus: Focus::of(run.scenario, digest), medium }
    }

    /// The defaults, each with its bearing on the figure that leads.
    pub fn assumptions(&self) -> &[Assumption] {
        let lead = self.focus.leads.first();
        self.digest.assumptions.get_or_init(|| defaults::assumptions(self.run, self.digest, lead))
    }

    /// The tables of all the outcomes, but for the leading ones of a lone point unless `with_leads`.
    pub fn tables(&self, with_leads: bool) -> Vec<Table> {
        let Focus { leads, lists, next, others, .. } = &self.focus;
        let [leads, next, mut others] = [leads, next, others].map(|all| all.iter().collect_vec());
        let is_ranked = self.ranking_of_points().is_some();
        let mut lists: Vec<_> = lists.iter().map(|list| outcomes::of_list(self, list)).collect();
        let mut tables = Vec::new();
        if self.digest.tally.points > 1 {
            // An outcome says no more than its opposite does.
            others.retain(|other| leads.iter().all(|lead| lead.name.strip_prefix('!') != Some(other.name)));
        }
        match &self.digest.points[..] {
            [point] => {
                let leads_told = if with_leads { [&leads[..], &next].concat() } else { Vec::new() };
                tables.push(outcomes::of_point(self, &leads_told, &others, point));
                if !with_leads || leads.is_empty() {
                    lists.append(&mut tables);
                }
            }
            few if few.len() <= outcomes::FEW_POINTS && others.len() > MOST_BESIDE && !is_ranked => {
                tables.extend(sweep::table(self, &leads, &next));
                let heading = axes::heading(self.scenario, Dimension::Outcome);
                lists.push(outcomes::side_by_side(self, &heading, &self.focus.others.iter().collect_vec()));
            }
            _ if leads.is_empty() => lists.extend(sweep::table(self, &leads, &[next, others].concat())),
            _ => tables.extend(sweep::table(self, &leads, &[next, others].concat())),
        }
        tables.append(&mut lists);
        tables.retain(|table| !table.rows.is_empty() || !table.notes.is_empty());
        tables
    }

    /// The scenario's pivot; or else a grid of the leading figure, if the sweep crosses its axes.
    pub fn grid(&self) -> Option<Table> {
        match &self.scenario.pivot {
            Some(pivot) => Some(pivot::table(self, &self.digest.crosstab, pivot)),
            None => crossed::table(self),
        }
    }

    /// What `ask` shows, for an editor to paste. A pivot of the scenario's has a file of its own.
    pub fn published(&self) -> Vec<Table> {
        crossed::table(self).map_or_else(|| self.tables(true), |grid| vec![grid])
    }

    /// The scenario's ranking, unless it is of the members of a list that leads the answer.
    fn ranking_of_points(&self) -> Option<&Ranking> {
        let is_of_list =
            self.digest.tally.points == 1 || self.focus.leads.is_empty() && !self.focus.lists.is_empty();
        self.scenario.ranking.as_ref().filter(|_| !is_of_list)
    }

    /// What a table must say, where the run was too long for all of its points to be kept.
    fn cut_note(&self) -> Option<String> {
        let [kept, all] = [self.digest.points.len() as u64, self.digest.tally.points].map(grouped);
        (!self.digest.is_whole())
            .then(|| format!("Only the first {kept} of {all} points are here; {}.", self.medium.rest_is()))
    }
}

#[derive(Default)]
pub struct Table {
    /// What its figures are.
    pub subject: String,
    /// Those of the rows' places come first.
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// How its rows were chosen, and what was left out.
    pub notes: Vec<String>,
    /// Present if any of its figures are simulated: the widest margin of a chance, and of a mean.
    pub margins: Option<[f64; 2]>,
    pub has_exact: bool,
}

#[derive(Clone, Default)]
pub struct Column {
    /// The heading on the upper level, which neighbours may share; or none.
    pub group: String,
    pub heading: String,
}

#[derive(Clone)]
pub struct Row {
    /// What the row is about.
    pub places: Vec<Place>,
    pub cells: Vec<Cell>,
    /// Whether a point failed, the engines disagree, or a claim or a log does not fit.
    pub is_troubled: bool,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// What it sorts by, if it is a figure.
    pub number: Option<f64>,
    /// Present where the text is a percentage, "always" or "never".
    pub odds: Option<Odds>,
}

impl Cell {
    fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn figure(text: impl Into<String>, number: f64) -> Self {
        Self { number: Some(number), ..Self::text(text) }
    }
}

impl Row {
    pub fn new(places: Vec<Place>, cells: Vec<Cell>) -> Self {
        Self { places, cells, is_troubled: false }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.places.iter().map(|place| &*place.text).chain(self.cells.iter().map(|cell| &*cell.text))
    }
}

impl Column {
    pub fn new(heading: impl Into<String>) -> Self {
        Self { group: String::new(), heading: heading.into() }
    }

    /// The column for one place on each of some axes. With one axis, its name is the upper heading.
    fn at(scenario: &Scenario, along: &[Dimension], places: &[Place]) -> Self {
        let speaks_for_itself = |axis| matches!(axis, Dimension::Game | Dimension::Outcome);
        let named = |(&axis, place): (&Dimension, &Place)| match speaks_for_itself(axis) {
            true => place.text.clone(),
            false => format!("{} {}", axes::heading(scenario, axis), place.text),
        };
        let mut names = along.iter().zip(places).filter(|pair| !pair.1.text.is_empty()).map(named);
        match (along, places) {
            ([axis], [place]) if speaks_for_itself(*axis) => Self::new(&place.text),
            ([axis], [place]) => Self { group: axes::heading(scenario, *axis), heading: place.text.clone() },
            _ => Self { group: names.next().unwrap_or_default(), heading: names.join(", ") },
        }
    }

    /// Both levels in one, for a format that has no more.
    pub fn flat(&self) -> String {
        [&self.group, &self.heading].into_iter().filter(|part| !part.is_empty()).join(": ")
    }
}

impl Table {
    /// With no figures yet: `keys` head the places of the rows.
    fn new(keys: Vec<String>, rows: impl IntoIterator<Item = Vec<Place>>) -> Self {
        let rows = rows.into_iter().map(|places| Row::new(places, Vec::new())).collect();
        Self { columns: keys.into_iter().map(Column::new).collect(), rows, ..Self::default() }
    }

    /// Adds a column, under the scenario's label for its heading. One with nothing in it is left out.
    fn push(&mut self, view: &View, heading: &str, cells: Vec<Cell>) {
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            self.columns.push(Column::new(view.scenario.labels.of(heading).unwrap_or(heading)));
            self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.cells.push(cell));
        }
    }

    fn push_amounts(&mut self, view: &View, heading: &str, amounts: &[Amount]) {
        amounts.iter().for_each(|amount| self.note_source(amount));
        self.push(view, heading, Notation::fit(amounts).spell_all(amounts));
    }

    fn note_source(&mut self, amount: &Amount) {
        match (amount.number, amount.margin) {
            (None, _) => {}
            (_, None) => self.has_exact = true,
            (_, Some(margin)) => {
                let widest = &mut self.margins.get_or_insert_default()[usize::from(amount.odds.is_none())];
                *widest = widest.max(margin);
            }
        }
    }

    /// How many columns say what a row is about.
    pub fn keys(&self) -> usize {
        self.rows.first().map_or(0, |row| row.places.len())
    }

    pub fn has_two_levels(&self) -> bool {
        self.columns.iter().any(|column| !column.group.is_empty())
    }

    /// The columns in runs that share an upper heading. One that has none stands alone.
    pub fn groups(&self) -> impl Iterator<Item = &[Column]> {
        self.columns.chunk_by(|a, b| a.group == b.group && !a.group.is_empty())
    }

    /// Whether a column holds figures, which line up on the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let at = column.checked_sub(self.keys());
        at.is_some_and(|at| self.rows.iter().any(|row| row.cells[at].number.is_some()))
    }
}
