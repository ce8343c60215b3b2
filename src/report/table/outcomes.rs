//! Tables with a row for each outcome: the items, an outcome's words, or the lesser outcomes.

use itertools::izip;

use super::columns::{self, Detail};
use super::{Cell, Column, Entry, Medium, Notation, Table, View, filter};
use crate::report::axes::{self, Place};
use crate::report::focus::List;
use crate::report::number::grouped;
use crate::report::subject::Subject;
use crate::scenario::{Dimension, Ranking};
use crate::study::PointResult;

/// With no more points than this, a list has a column for each.
pub const FEW_POINTS: usize = 8;

/// Items or words at every point, the likeliest first.
pub fn of_list(view: &View, list: &List) -> Table {
    let (List { heading, members }, points) = (list, &view.digest.points);
    let ranking = view.scenario.ranking.as_ref().filter(|_| view.ranking_of_points().is_none());
    let mut table = match points.len() {
        2..=FEW_POINTS => {
            let mut kept: Vec<_> = members.iter().collect();
            let filtered = filter::retain(view, &mut kept, |&subject| {
                points.iter().map(move |point| Entry { subject, point })
            });
            let mut table = side_by_side(view, heading, &in_order(kept, ranking));
            table.notes.extend(filtered);
            table
        }
        _ => {
            let mut entries: Vec<_> = points.iter().flat_map(|point| ranked(members, point)).collect();
            let notes = filter::retain(view, &mut entries, |&entry| [entry]);
            let of_points = entries.chunk_by(|a, b| a.point.number == b.point.number);
            let entries: Vec<_> = of_points.flat_map(|entries| in_order(entries.to_vec(), ranking)).collect();
            Table { notes, ..one_under_another(view, heading, &entries, Detail::Listed) }
        }
    };
    shorten(view, &mut table);
    let top = ranking.and_then(|ranking| ranking.top).filter(|&top| top < members.len());
    table.notes.extend(top.map(|top| format!("Only the first {top} are listed; {}.", view.medium.rest_is())));
    table.subject = list.title();
    table
}

/// What was ranked highest first, as the scenario wants it.
fn in_order<T>(mut ranked: Vec<T>, ranking: Option<&Ranking>) -> Vec<T> {
    if ranking.is_some_and(|ranking| ranking.is_lowest_first) {
        ranked.reverse();
    }
    ranked.truncate(ranking.and_then(|ranking| ranking.top).unwrap_or(usize::MAX));
    ranked
}

/// Some outcomes of a lone point, each with what it means.
pub fn of_point(view: &View, leads: &[&Subject], others: &[&Subject], point: &PointResult) -> Table {
    let mut entries: Vec<_> = leads.iter().chain(others).map(|subject| Entry { subject, point }).collect();
    if view.digest.has_draws {
        entries[leads.len()..].sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    }
    let is_in_full = matches!(view.medium, Medium::Published | Medium::Workbook);
    let heading = axes::heading(view.scenario, Dimension::Outcome);
    let mut table =
        one_under_another(view, &heading, &entries, if is_in_full { Detail::Full } else { Detail::Least });
    table.push(view, "Meaning", entries.iter().map(meaning).map(Cell::text).collect());
    shorten(view, &mut table);
    table
}

/// What an outcome is, unless its heading says so already.
fn meaning(entry: &Entry) -> String {
    let Subject { heading, meaning, .. } = entry.subject;
    let is_said = meaning.trim_end_matches('.') == heading;
    let aside = entry.subject.without_zeros(entry.point).map(|aside| format!(" {aside}"));
    if is_said { String::new() } else { meaning.clone() + &aside.unwrap_or_default() }
}

/// Counts come after all the chances.
fn chance(entry: &Entry) -> f64 {
    entry.first_figure().number.filter(|_| entry.subject.is_chance()).unwrap_or(-1.0)
}

fn ranked<'e>(members: &'e [Subject], point: &'e PointResult) -> Vec<Entry<'e>> {
    let entries = members.iter().map(|subject| Entry { subject, point });
    let can_occur = |entry: &Entry| members.len() == 1 || !entry.first_figure().is_zero();
    let mut entries: Vec<_> = entries.filter(can_occur).collect();
    entries.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    // One row says why a point has no figures.
    entries.truncate(if point.failure.is_some() { 1 } else { usize::MAX });
    entries
}

fn one_under_another(view: &View, heading: &str, entries: &[Entry], detail: Detail) -> Table {
    let keys = [axes::headings(view.scenario), vec![heading.to_owned()]].concat();
    let places = |Entry { subject, point }: &Entry| {
        let name = if point.failure.is_none() { subject.place() } else { Place::default() };
        [axes::places(view.scenario, point), vec![name]].concat()
    };
    let mut table = Table::new(keys, entries.iter().map(places));
    columns::add(&mut table, view, entries, detail);
    table
}

/// A row for each outcome and a column for each of a few points.
pub fn side_by_side(view: &View, heading: &str, subjects: &[&Subject]) -> Table {
    let (scenario, points) = (view.scenario, &view.digest.points);
    let mut table =
        Table::new(vec![heading.to_owned()], subjects.iter().map(|subject| vec![subject.place()]));
    let across = |subject| points.iter().map(|point| Entry { subject, point }.figure_or_failure()).collect();
    let amounts: Vec<Vec<_>> = subjects.iter().copied().map(across).collect();
    amounts.iter().flatten().for_each(|amount| table.note_source(amount));
    let of_chances = Notation::fit(amounts.iter().flatten().filter(|amount| amount.odds.is_some()));
    for (row, subject, amounts) in izip!(&mut table.rows, subjects, &amounts) {
        let notation = if subject.is_chance() { of_chances } else { Notation::fit(amounts) };
        row.cells = notation.spell_all(amounts);
        row.is_troubled =
            points.iter().any(|point| point.failure.is_none() && Entry { subject, point }.is_troubled());
    }
    let along = axes::swept(scenario);
    let column = |point| Column::at(scenario, &along, &axes::places(scenario, point));
    table.columns.extend(points.iter().map(column));
    if view.digest.has_draws && subjects.iter().any(|subject| !subject.is_chance()) {
        table.notes.push("A figure that is not a percentage is a mean.".into());
    }
    table
}

/// Keeps the first rows, and any others with something wrong.
fn shorten(view: &View, table: &mut Table) {
    let (all, most) = (table.rows.len(), view.medium.most_rows());
    if all > most {
        let troubled = table.rows.split_off(most / 2).into_iter().filter(|row| row.is_troubled);
        table.rows.extend(troubled);
    }
    if table.rows.len() < all {
        let [some, all] = [table.rows.len(), all].map(grouped);
        table.notes.push(format!("These are the first {some} of {all} rows; {}.", view.medium.rest_is()));
    }
    table.notes.extend(view.cut_note());
}
