//! A sweep as a table with a row for each point, and which rows answer the question.

use indexmap::IndexSet;
use itertools::Itertools;

use super::columns::{self, Detail};
use super::{Cell, Entry, Medium, Table, View, filter, ranges, ties};
use crate::report::amount::Amount;
use crate::report::axes::{self, spaced};
use crate::report::declared::is_opposite;
use crate::report::digest::MOST_RANKED;
use crate::report::number::grouped;
use crate::report::subject::Subject;
use crate::study::PointResult;
use crate::text::names::listed;

/// With more leading outcomes than this, each gets one column.
const MOST_IN_FULL: usize = 2;
/// Of the outcomes that have no column.
const MOST_NAMED: usize = 30;

pub fn table(view: &View, leads: &[&Subject], others: &[&Subject]) -> Option<Table> {
    let first = *leads.first().or(others.first())?;
    let shown = &others[..others.len().min(view.medium.most_columns())];
    let build = |points: &[&PointResult]| build(view, points, leads, shown);
    let mut points: Vec<_> = view.digest.all().collect();
    let filtered = filter::retain(view, &mut points, |point| [Entry { subject: first, point }]);
    let most = view.medium.most_rows();
    let mut table = if view.ranking_of_points().is_some() || is_best_ranked(view, first) {
        let (chosen, notes) = ranked(view, points, first);
        Table { notes, ..build(&chosen) }
    } else {
        let mut table = build(&points);
        if view.medium != Medium::Workbook {
            table.rows = ranges::merged(table.rows, &ranges::in_order);
        }
        if table.rows.len() > most {
            let is_troubled =
                |point| leads.iter().chain(others).any(|subject| Entry { subject, point }.is_troubled());
            table = build(&spread(view, &points, most / 2, is_troubled));
            let [some, all] = [table.rows.len() as u64, view.digest.tally.points].map(grouped);
            let over = if view.digest.is_whole() { "the sweep" } else { "the start of the sweep" };
            let rest = view.medium.rest_is();
            table.notes.push(format!("These are {some} of the {all} points, spread over {over}; {rest}."));
        } else {
            table.notes.extend(view.cut_note());
        }
        table
    };
    table.notes.splice(..0, filtered);
    if shown.len() < others.len() {
        let names = others[shown.len()..].iter().map(|subject| subject.name);
        let names = listed(names.filter(|name| !is_opposite(name)).take(MOST_NAMED));
        table.notes.push(format!("There is no room here for {names}; name any of them with `only`."));
    }
    if let ([sole], []) = (leads, others) {
        table.subject.clone_from(&sole.wording);
    }
    Some(table)
}

/// A long sweep over names has no order of its own that a reader would follow.
pub fn is_best_ranked(view: &View, first: &Subject) -> bool {
    let points = &view.digest.points;
    let is_named =
        |point: &PointResult| axes::places(view.scenario, point).iter().all(|place| place.position.is_none());
    let figure = |point| Entry { subject: first, point }.first_figure().number;
    points.len() > Medium::Brief.most_rows()
        && view.digest.is_whole()
        && points.iter().all(is_named)
        && !points.iter().map(figure).all_equal()
}

fn build(view: &View, points: &[&PointResult], leads: &[&Subject], others: &[&Subject]) -> Table {
    let scenario = view.scenario;
    let places = points.iter().map(|point| axes::places(scenario, point));
    let mut table = Table::new(axes::headings(scenario), places);
    let in_full = if leads.len() > MOST_IN_FULL { Detail::Least } else { Detail::Full };
    for (at, subject) in leads.iter().chain(others).enumerate() {
        let entries: Vec<_> = points.iter().map(|point| Entry { subject, point }).collect();
        let start = table.columns.len();
        columns::add(&mut table, view, &entries, if at < leads.len() { in_full } else { Detail::Least });
        match &mut table.columns[start..] {
            [sole] if subject.is_share() || !view.digest.has_draws => {
                sole.heading.clone_from(&subject.heading)
            }
            several => several.iter_mut().for_each(|column| column.group.clone_from(&subject.heading)),
        }
    }
    if let Some(danger) = &view.focus.danger {
        table.push(view, "Safest", safest(view, points, danger));
    }
    table
}

/// Marks those of the points at which the danger is least, unless that is all of them.
fn safest(view: &View, points: &[&PointResult], danger: &Subject) -> Vec<Cell> {
    let risk = |point| Entry { subject: danger, point }.first_figure();
    let all: Vec<_> = view.digest.all().map(risk).filter(|risk| risk.number.is_some()).collect();
    let least = all.iter().min_by(|a, b| a.or_zero().total_cmp(&b.or_zero()));
    let is_least = |risk: &Amount| least.is_some_and(|least| ties(least, risk));
    let is_told = view.digest.is_whole() && !all.iter().all(is_least);
    let mark = |point| Cell::text(if is_told && is_least(&risk(point)) { "safest" } else { "" });
    points.iter().copied().map(mark).collect()
}

/// The points in order of one outcome, as many as were asked for or have room, and what to say of them.
fn ranked<'v>(
    view: &View,
    points: Vec<&'v PointResult>,
    subject: &Subject,
) -> (Vec<&'v PointResult>, Vec<String>) {
    let ranking = view.ranking_of_points();
    let all = if view.digest.is_whole() { points.len() as u64 } else { view.digest.tally.points };
    let is_lowest_first = ranking.is_some_and(|ranking| ranking.is_lowest_first);
    let sign = if is_lowest_first { 1.0 } else { -1.0 };
    let mut points: Vec<_> =
        points.into_iter().map(|point| (point, Entry { subject, point }.first_figure())).collect();
    points.sort_by(|a, b| {
        let [x, y] = [a, b].map(|entry| entry.1.number.map_or(f64::MAX, |number| sign * number + 0.0));
        x.total_cmp(&y).then(a.0.number.cmp(&b.0.number))
    });
    let order = if is_lowest_first { "lowest" } else { "highest" };
    let mut notes = vec![format!("The rows are ranked by “{}”, the {order} first.", subject.heading)];
    let mut zeros = 0;
    if ranking.is_none() && (subject.is_chance() || subject.is_item) {
        points.retain(|(_, amount)| !amount.is_zero());
        zeros = all - points.len() as u64;
    }
    let most = view.medium.most_rows();
    let room =
        ranking.and_then(|ranking| ranking.top).unwrap_or(if points.len() > most { most / 2 } else { most });
    points.truncate(if view.digest.is_whole() { room } else { room.min(MOST_RANKED) });
    if (points.len() as u64) < all - zeros {
        let [some, all] = [points.len() as u64, all].map(grouped);
        notes.push(format!("These are the first {some} of {all}; {}.", view.medium.rest_is()));
    }
    if zeros > 0 {
        notes.push(format!("At {} of the {} points it never occurs.", grouped(zeros), grouped(all)));
    }
    (points.into_iter().map(|entry| entry.0).collect(), notes)
}

/// At most `most` points in their order. The longest axis is thinned, so that the other axes can
/// still be compared; and points with something wrong get a place first.
fn spread<'p>(
    view: &View,
    points: &[&'p PointResult],
    most: usize,
    is_troubled: impl Fn(&'p PointResult) -> bool,
) -> Vec<&'p PointResult> {
    let troubled: Vec<_> = points.iter().copied().filter(|point| is_troubled(point)).collect();
    let mut chosen = spaced(troubled, most);
    let room = most.saturating_sub(chosen.len());
    let place = |point: &PointResult, axis| axes::place(view.scenario, point, axis).raw;
    let values = |axis| (axis, points.iter().map(|point| place(point, axis)).collect::<IndexSet<_>>());
    let mut rest = points.to_vec();
    if let Some((axis, values)) =
        axes::swept(view.scenario).into_iter().map(values).max_by_key(|axis| axis.1.len())
    {
        let count = room * values.len() / points.len();
        let kept: IndexSet<_> = spaced(values.into_iter().collect(), count.max(3)).into_iter().collect();
        rest.retain(|point| kept.contains(&place(point, axis)));
    }
    chosen.extend(spaced(rest, room));
    chosen.sort_by_key(|point| point.number);
    chosen.dedup_by_key(|point| point.number);
    chosen
}
