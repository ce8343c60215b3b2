//! The figures of a scenario's pivot, gathered from every point, and `pivot.csv`.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::amount::Amount;
use super::axes::{self, Place};
use super::csv::{Dialect, Writer};
use super::declared::is_proper;
use super::rows::{Datum, value_rows};
use super::{Output, words};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Dimension, Figure, Pivot, Scenario, Style, Tail};
use crate::stats::figures::Odds;
use crate::study::{OutcomeResult, PointResult};
use crate::text::names::fold;

/// As many columns as a spreadsheet has, and more cells than any page would show.
const MOST_COLUMNS: usize = 16_000;
const MOST_CELLS: usize = 5_000_000;

/// One outcome at one point, where a row meets a column.
pub struct Crossing {
    /// Which of the crosstab's outcomes it is.
    pub outcome: usize,
    /// The pivot's figure; by value, that of a value which cannot occur.
    pub amount: Amount,
    /// Where the figure is a mean that may also be a chance, that chance.
    pub chance: Option<Box<Amount>>,
    /// By value: the figure for each value that can occur, in rising order.
    by_value: Vec<(i32, Amount)>,
}

/// A row or a column.
pub struct Line {
    pub places: Vec<Place>,
    index: usize,
    value: Option<i32>,
}

#[derive(Default)]
pub struct Crosstab {
    /// The places of the rows and of the columns, with a blank where the value goes.
    sides: [IndexSet<Vec<Place>>; 2],
    values: BTreeSet<i32>,
    pub outcomes: IndexSet<String>,
    crossings: FxHashMap<(usize, usize), Crossing>,
    /// Where the outcomes are a side: the places of each point that has results.
    points: FxHashSet<Vec<Place>>,
}

impl Crosstab {
    pub fn add(&mut self, scenario: &Scenario, pivot: &Pivot, point: &PointResult) -> Result<()> {
        let is_wanted = |outcome: &&OutcomeResult| match &pivot.outcome {
            // A point that failed has a row, whatever its outcomes are called.
            Some(wanted) => point.failure.is_some() || wanted.key == fold(&outcome.name),
            None => is_proper(&outcome.name),
        };
        for outcome in point.outcomes.iter().filter(is_wanted) {
            let place = |&axis: &Dimension| match axis {
                Dimension::Outcome => Place::named(&outcome.name, outcome.name.clone()),
                axis => axes::place(scenario, point, axis),
            };
            let row = self.sides[0].insert_full(pivot.rows.iter().map(place).collect()).0;
            let column = self.sides[1].insert_full(pivot.columns.iter().map(place).collect()).0;
            let name = pivot.outcome.as_ref().map_or(&outcome.name, |wanted| &wanted.text);
            let crossing = crossing(pivot, self.outcomes.insert_full(name.clone()).0, outcome, point);
            self.values.extend(crossing.by_value.iter().map(|found| found.0));
            self.crossings.insert((row, column), crossing);
        }
        // A point at which no item can occur still has its row or its column.
        for (side, axes) in self.sides.iter_mut().zip([&pivot.rows, &pivot.columns]) {
            if !axes.contains(&Dimension::Outcome) {
                side.insert(axes.iter().map(|&axis| axes::place(scenario, point, axis)).collect());
            }
        }
        if pivot.outcome.is_none() && point.failure.is_none() {
            let sides = pivot.rows.iter().chain(&pivot.columns);
            self.points.insert(sides.map(|&axis| axes::place(scenario, point, axis)).collect());
        }
        let count = |side: usize, axes: &[Dimension]| {
            let values = if axes.contains(&Dimension::Value) { self.values.len() } else { 1 };
            self.sides[side].len().saturating_mul(values)
        };
        let (rows, columns) = (count(0, &pivot.rows), count(1, &pivot.columns));
        if columns > MOST_COLUMNS || rows.saturating_mul(columns) > MOST_CELLS {
            let error = format!("the pivot has more than {MOST_COLUMNS} columns or {MOST_CELLS} cells");
            return Err(Diagnostic::new(error).help("sweep fewer values, or put the longer sweep in `rows`"));
        }
        Ok(())
    }

    /// The rows and the columns.
    pub fn lines(&self, pivot: &Pivot) -> [Vec<Line>; 2] {
        [self.lines_of(0, &pivot.rows), self.lines_of(1, &pivot.columns)]
    }

    fn lines_of(&self, side: usize, axes: &[Dimension]) -> Vec<Line> {
        let lines = self.sides[side].iter().cloned().enumerate();
        let Some(at) = axes.iter().position(|&axis| axis == Dimension::Value) else {
            return lines.map(|(index, places)| Line { places, index, value: None }).collect();
        };
        // Each value gets a line, within the block of lines that share the axes before it.
        let (mut blocks, mut all) = (IndexSet::new(), Vec::new());
        for ((index, mut places), &value) in iproduct!(lines, &self.values) {
            let (block, _) = blocks.insert_full(places[..at].to_vec());
            places[at] = Place::number(value);
            all.push((block, Line { places, index, value: Some(value) }));
        }
        all.sort_by_key(|(block, line)| (*block, line.value));
        all.into_iter().map(|(_, line)| line).collect()
    }

    /// What stands where a row meets a column, and its figure there.
    pub fn at(&self, pivot: &Pivot, row: &Line, column: &Line) -> Option<(&Crossing, &Amount)> {
        let crossing = self.crossings.get(&(row.index, column.index))?;
        let Some(value) = row.value.or(column.value) else { return Some((crossing, &crossing.amount)) };
        let nearest = match (crossing.by_value.binary_search_by_key(&value, |found| found.0), pivot.tail) {
            (Ok(at), _) | (Err(at), Some(Tail::AtLeast)) => Some(at),
            (Err(at), Some(Tail::AtMost)) => at.checked_sub(1),
            (Err(_), None) => None,
        };
        Some((
            crossing,
            nearest.and_then(|at| crossing.by_value.get(at)).map_or(&crossing.amount, |found| &found.1),
        ))
    }

    /// Which outcome a cell with no crossing is of, if its point has results for others.
    pub fn absent_at(&self, pivot: &Pivot, row: &Line, column: &Line) -> Option<usize> {
        let at = pivot.rows.iter().chain(&pivot.columns).position(|&axis| axis == Dimension::Outcome)?;
        let mut places = [&row.places[..], &column.places].concat();
        let outcome = self.outcomes.get_index_of(&std::mem::take(&mut places[at]).raw)?;
        self.points.contains(&places).then_some(outcome)
    }

    /// Percentages and fractions stay numbers here, for the spreadsheet to format.
    pub fn write_csv(&self, scenario: &Scenario, dialect: Dialect, output: Output) -> Result<()> {
        let Some(pivot) = &scenario.pivot else { return Ok(()) };
        let [rows, columns] = self.lines(pivot);
        let heading = |column: &Line| {
            let mut named = pivot.columns.iter().zip(&column.places).map(|(&axis, place)| match axis {
                Dimension::Game | Dimension::Outcome => place.raw.clone(),
                axis => format!("{} {}", axes::name(scenario, axis), place.raw),
            });
            if pivot.columns.is_empty() { pivot.figure_name() } else { named.join(", ") }
        };
        let keys = pivot.rows.iter().map(|&axis| axes::name(scenario, axis).to_owned());
        let header: Vec<_> = keys.chain(columns.iter().map(heading)).collect();
        let mut writer = Writer::new(dialect, &header, output)?;
        for row in &rows {
            let cell = |column| {
                let Some((crossing, amount)) = self.at(pivot, row, column) else { return Datum::Empty };
                let chance = crossing.chance.as_deref().unwrap_or(amount);
                let words = chance.words.as_deref().map(str::to_owned);
                let one_in = words.or(chance.odds.map(|odds| words::one_in(odds, pivot.digits)));
                match one_in.filter(|_| pivot.style == Some(Style::OneIn)) {
                    Some(text) => Datum::text(text),
                    None => Datum::real(amount.number),
                }
            };
            let labels = row.places.iter().map(|place| Datum::int_or_text(&place.raw));
            writer.row(&labels.chain(columns.iter().map(cell)).collect::<Vec<_>>())?;
        }
        writer.finish()
    }
}

fn crossing(pivot: &Pivot, index: usize, outcome: &OutcomeResult, point: &PointResult) -> Crossing {
    let mut crossing =
        Crossing { outcome: index, amount: Amount::default(), chance: None, by_value: Vec::new() };
    if let Some(failure) = Amount::of_failure(point) {
        crossing.amount = failure;
    } else if pivot.is_by_value() {
        (crossing.amount, crossing.by_value) = by_value(outcome, pivot.tail);
    } else {
        crossing.amount = Amount::of(pivot.figure, outcome, point);
        let may_be_chance = pivot.figure == Figure::Mean && outcome.summary.is_yes_or_no;
        crossing.chance = may_be_chance.then(|| Box::new(Amount::of(Figure::Chance, outcome, point)));
    }
    crossing
}

/// The chance of a value that is not listed, and of each that is or of its tail.
pub fn by_value(outcome: &OutcomeResult, tail: Option<Tail>) -> (Amount, Vec<(i32, Amount)>) {
    let rows: Vec<_> = value_rows(outcome).collect();
    let unlisted =
        outcome.exact.as_ref().filter(|exact| !exact.is_exhaustive()).map(|exact| exact.unassigned);
    let trials = outcome.counts.as_ref().map(|counts| counts.trials()).filter(|_| outcome.exact.is_none());
    let amount = |hit: f64, miss: f64| match trials {
        Some(0) => Amount::default(),
        Some(trials) => Amount::share((hit * trials as f64).round() as u64, trials),
        None => {
            let odds = Odds { hit: if miss == 0.0 { 1.0 } else { hit }, miss };
            let words = unlisted.filter(|_| hit == 0.0).map(|unassigned| words::under(unassigned).into());
            Amount { words, ..Amount::chance(odds) }
        }
    };
    let summary = &outcome.summary;
    let cut = |end: Option<i32>| if end.is_none() && summary.is_exact() { f64::MIN_POSITIVE } else { 0.0 };
    let listed = rows.iter().enumerate().map(|(at, row)| {
        let below = at.checked_sub(1).map_or(cut(summary.min), |at| rows[at].at_most);
        let above = rows.get(at + 1).map_or(cut(summary.max), |next| next.at_least);
        let chance = match tail {
            None => amount(row.chance(), below + above),
            Some(Tail::AtMost) => amount(row.at_most, above),
            Some(Tail::AtLeast) => amount(row.at_least, below),
        };
        (row.value, chance)
    });
    (if rows.is_empty() { Amount::default() } else { amount(0.0, 1.0) }, listed.collect())
}
