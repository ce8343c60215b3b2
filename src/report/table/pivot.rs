//! A pivot as a table.

use itertools::iproduct;

use super::notation::Notation;
use super::{Cell, Column, Medium, Row, Table, View, ranges};
use crate::report::amount::Amount;
use crate::report::axes::{self, spaced};
use crate::report::crosstab::{Crossing, Crosstab, Line};
use crate::report::number::grouped;
use crate::report::subject::Subject;
use crate::report::words;
use crate::scenario::{Dimension, Figure, Pivot, Style, Tail};

/// With no more columns than this, a grid that nobody laid out gives short fractions too.
const FEW_COLUMNS: usize = 6;

pub fn table(view: &View, crosstab: &Crosstab, pivot: &Pivot) -> Table {
    let subjects: Vec<_> = crosstab.outcomes.iter().map(|name| view.focus.named(name)).collect();
    let [mut rows, mut columns] = crosstab.lines(pivot);
    for (lines, axes) in [(&mut rows, &pivot.rows), (&mut columns, &pivot.columns)] {
        let Some(at) = axes.iter().position(|&axis| axis == Dimension::Outcome) else { continue };
        for place in lines.iter_mut().map(|line| &mut line.places[at]) {
            let subject = crosstab.outcomes.get_index_of(&place.raw).and_then(|at| subjects[at]);
            place.text =
                subject.map_or_else(|| words::heading(view.scenario, &place.raw), |it| it.heading.clone());
        }
    }
    let (all_rows, all_columns) = (rows.len(), columns.len());
    let (most_columns, most_cells) = match view.medium {
        Medium::Brief => (12, usize::MAX),
        Medium::Terminal => (200, usize::MAX),
        Medium::Page => (40, 2400),
        Medium::Published => (usize::MAX, usize::MAX),
        Medium::Workbook => (usize::MAX, 200_000),
    };
    let columns = spaced(columns, most_columns);
    let most_rows = view.medium.most_rows().min(most_cells / columns.len().max(1));
    let absent = [pivot.figure, Figure::Chance].map(Amount::of_absent);
    let layout = PivotLayout { view, crosstab, pivot, subjects: &subjects, columns: &columns, absent };
    let mut table = layout.table(&rows);
    if layout.merges() {
        table.rows = ranges::merged(table.rows, &ranges::in_order);
    }
    let mut cuts = vec![(columns.len(), all_columns, "columns")];
    if table.rows.len() > most_rows {
        table = layout.table(&spaced(rows, most_rows));
        cuts.push((table.rows.len(), all_rows, "rows"));
    }
    let has_a_file = view.medium != Medium::Terminal && view.scenario.pivot.is_some();
    let rest = if has_a_file { "pivot.csv has them all" } else { view.medium.rest_is() };
    for (some, all, what) in cuts.into_iter().filter(|(some, all, _)| some < all) {
        let [some, all] = [some, all].map(grouped);
        table.notes.push(format!("These are {some} of the {all} {what}, evenly spread; {rest}."));
    }
    table
}

struct PivotLayout<'s> {
    view: &'s View<'s>,
    crosstab: &'s Crosstab,
    pivot: &'s Pivot,
    /// For each of the crosstab's outcomes.
    subjects: &'s [Option<&'s Subject<'s>>],
    columns: &'s [Line],
    /// The figure of an item at a point where it cannot occur; and its chance.
    absent: [Amount; 2],
}

impl PivotLayout<'_> {
    fn merges(&self) -> bool {
        self.pivot.merges && self.view.medium != Medium::Workbook
    }

    /// Whether the outcome's mean is read as a chance.
    fn is_chance(&self, outcome: usize) -> bool {
        matches!(self.pivot.style, Some(Style::Percent | Style::OneIn))
            || self.subjects[outcome].is_some_and(Subject::is_share)
    }

    fn amount(&self, row: &Line, column: &Line) -> Option<(usize, &Amount)> {
        let Some((Crossing { outcome, chance, .. }, amount)) = self.crosstab.at(self.pivot, row, column)
        else {
            let outcome = self.crosstab.absent_at(self.pivot, row, column)?;
            let is_item = self.subjects[outcome].is_some_and(|subject| subject.is_item);
            let is_chance = self.pivot.figure == Figure::Mean && self.is_chance(outcome);
            return is_item.then_some((outcome, &self.absent[usize::from(is_chance)]));
        };
        Some((*outcome, chance.as_deref().filter(|_| self.is_chance(*outcome)).unwrap_or(amount)))
    }

    fn table(&self, rows: &[Line]) -> Table {
        let (scenario, pivot) = (self.view.scenario, self.pivot);
        let mut table = Table { subject: self.subject(), ..Table::default() };
        let mut by_outcome = vec![Vec::new(); self.subjects.len()];
        for (outcome, amount) in
            iproduct!(rows, self.columns).filter_map(|(row, column)| self.amount(row, column))
        {
            table.note_source(amount);
            by_outcome[outcome].push(amount);
        }
        let fit = |amounts| Notation::styled(amounts, pivot.style, pivot.digits);
        let notations: Vec<_> = by_outcome.into_iter().map(fit).collect();
        let has_fractions = scenario.pivot.is_none() && self.columns.len() <= FEW_COLUMNS;
        let cell = |row: &Line, column: &Line| {
            let Some((outcome, amount)) = self.amount(row, column) else { return Cell::default() };
            let mut cell = notations[outcome].spell(amount);
            let chance = amount.odds.filter(|_| has_fractions && amount.is_exact());
            let fraction = chance.and_then(|odds| words::fraction(odds.hit));
            if let Some(short) = fraction.filter(|text| words::is_short_fraction(text)) {
                cell.text += &format!(" ({short})");
            }
            cell
        };
        // Columns merge as rows do, so the grid is first laid on its side.
        let on_its_side = |column: &Line| {
            Row::new(column.places.clone(), rows.iter().map(|row| cell(row, column)).collect())
        };
        let mut columns: Vec<Row> = self.columns.iter().map(on_its_side).collect();
        if self.merges() {
            columns = ranges::merged(columns, &|level, _| pivot.columns[level] != Dimension::Outcome);
        }
        let row = |(at, row): (usize, &Line)| {
            let cells = columns.iter_mut().map(|column| std::mem::take(&mut column.cells[at])).collect();
            Row::new(row.places.clone(), cells)
        };
        table.rows = rows.iter().enumerate().map(row).collect();
        let column = |column: &Row| match pivot.columns.is_empty() {
            true => Column::new(&table.subject),
            false => Column::at(scenario, &pivot.columns, &column.places),
        };
        let keys = pivot.rows.iter().map(|&axis| Column::new(axes::heading(scenario, axis)));
        table.columns = keys.chain(columns.iter().map(column)).collect();
        table
    }

    /// "Damage (median)".
    fn subject(&self) -> String {
        let chances = (0..self.subjects.len()).filter(|&outcome| self.is_chance(outcome)).count();
        let has_counts = self.subjects.iter().flatten().any(|subject| !subject.is_yes_or_no);
        let figure = match (self.pivot.figure, self.pivot.tail) {
            (_, Some(Tail::AtMost)) => "chance of each value or less",
            (_, Some(Tail::AtLeast)) => "chance of each value or more",
            _ if self.pivot.is_by_value() => "chance of each value",
            (Figure::Mean, _) if chances == self.subjects.len() => "chance",
            (Figure::Mean, _) if chances > 0 => "chance or mean",
            (Figure::Mean, _) if !self.view.digest.has_draws => "",
            (Figure::Chance, _) if has_counts => "chance of any",
            (figure, _) => &words::figure_name(figure),
        };
        let Some(name) = &self.pivot.outcome else { return words::capitalised(figure) };
        let outcome = match self.subjects {
            [Some(subject), ..] => subject.wording.clone(),
            _ => words::heading(self.view.scenario, &name.text),
        };
        if figure.is_empty() { outcome } else { format!("{outcome} ({figure})") }
    }
}
