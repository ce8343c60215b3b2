//! Tables with a row for each outcome: the items, an outcome's words, or the lesser outcomes.

use super::columns::{Detail, Draft, Entry};
use super::notation::Notation;
use super::{Cell, Column, Medium, Table, View, filter};
use crate::report::amount::Amount;
use crate::report::axes::{self, Place};
use crate::report::number::grouped;
use crate::report::subject::{Kind, Subject};
use crate::scenario::{Dimension, Ranking};
use crate::study::PointResult;

/// With no more points than this, a list has a column for each.
pub const FEW_POINTS: usize = 8;

/// Items or words at every point, the likeliest first.
pub fn of_list(view: &View, heading: &str, members: &[Subject]) -> Table {
    let points = &view.digest.points;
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
            let entries = of_points.flat_map(|entries| in_order(entries.to_vec(), ranking));
            Table { notes, ..one_under_another(view, heading, entries.collect(), Detail::Listed) }
        }
    };
    shorten(view, &mut table);
    let top = ranking.and_then(|ranking| ranking.top).filter(|&top| top < members.len());
    table.notes.extend(top.map(|top| format!("Only the first {top} are listed; {}.", view.medium.rest_is())));
    table.subject = format!("The chance of each {}", heading.to_lowercase());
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
    let detail = if matches!(view.medium, Medium::Published | Medium::Workbook) {
        Detail::Full
    } else {
        Detail::Least
    };
    let meanings = entries.iter().map(|entry| Cell::text(meaning(entry))).collect();
    let heading = axes::heading(view.scenario, Dimension::Outcome);
    let mut draft = Draft { view, table: one_under_another(view, &heading, entries, detail) };
    draft.push("Meaning", meanings);
    shorten(view, &mut draft.table);
    draft.table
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
    entry.first_figure().number.filter(|_| entry.subject.kind == Kind::Chance).unwrap_or(-1.0)
}

fn ranked<'e>(members: &'e [Subject], point: &'e PointResult) -> Vec<Entry<'e>> {
    let entries = members.iter().map(|subject| Entry { subject, point });
    let can_occur = |entry: &Entry| {
        let amount = entry.first_figure();
        amount.number != Some(0.0) || amount.words.is_some() || members.len() == 1
    };
    let mut entries: Vec<_> = entries.filter(can_occur).collect();
    entries.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    // One row says why a point has no figures.
    entries.truncate(if point.failure.is_some() { 1 } else { usize::MAX });
    entries
}

fn one_under_another(view: &View, heading: &str, entries: Vec<Entry>, detail: Detail) -> Table {
    let scenario = view.scenario;
    let keys = axes::swept(scenario).into_iter().map(|axis| axes::heading(scenario, axis));
    let places = |entry: &Entry| {
        let name = Some(entry.subject).filter(|_| entry.point.failure.is_none());
        let name = name.map(|subject| Place::named(subject.name, subject.heading.clone()));
        axes::places(scenario, entry.point).into_iter().chain([name.unwrap_or_default()]).collect()
    };
    let mut draft = Draft::new(view, keys.chain([heading.to_owned()]).collect(), entries.iter().map(places));
    draft.figures(&entries, detail);
    draft.table
}

/// A row for each outcome and a column for each of a few points.
pub fn side_by_side(view: &View, heading: &str, subjects: &[&Subject]) -> Table {
    let (scenario, points) = (view.scenario, &view.digest.points);
    let names = subjects.iter().map(|subject| vec![Place::named(subject.name, subject.heading.clone())]);
    let mut table = Draft::new(view, vec![heading.to_owned()], names).table;
    let amount =
        |subject, point| Amount::excuse(point).unwrap_or_else(|| Entry { subject, point }.first_figure());
    let amounts: Vec<Vec<_>> =
        subjects.iter().map(|subject| points.iter().map(|point| amount(subject, point)).collect()).collect();
    let of_chances =
        Notation::fit(amounts.iter().flatten().filter(|amount| amount.odds.is_some()), None, None);
    for (at, (subject, amounts)) in subjects.iter().zip(&amounts).enumerate() {
        let notation =
            if subject.kind == Kind::Chance { of_chances } else { Notation::fit(amounts.iter(), None, None) };
        amounts.iter().for_each(|amount| table.note_source(amount));
        table.rows[at].cells = amounts.iter().map(|amount| notation.spell(amount)).collect();
        table.rows[at].is_troubled =
            points.iter().any(|point| point.failure.is_none() && Entry { subject, point }.is_troubled());
    }
    let along = axes::swept(scenario);
    table
        .columns
        .extend(points.iter().map(|point| Column::at(scenario, &along, &axes::places(scenario, point))));
    if view.digest.has_draws && subjects.iter().any(|subject| subject.kind != Kind::Chance) {
        table.notes.push("A figure that is not a percentage is a mean.".into());
    }
    table
}

/// Keeps the first rows, and any others with something wrong.
fn shorten(view: &View, table: &mut Table) {
    let (all, most) = (table.rows.len(), view.medium.most_rows());
    let kept = if all > most { most / 2 } else { all };
    let mut at = 0;
    table.rows.retain(|row| {
        at += 1;
        at <= kept || row.is_troubled
    });
    if table.rows.len() < all {
        let [some, all] = [table.rows.len(), all].map(grouped);
        table.notes.push(format!("These are the first {some} of {all} rows; {}.", view.medium.rest_is()));
    }
    table.notes.extend(view.cut_note());
}
