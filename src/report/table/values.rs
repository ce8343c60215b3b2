//! Whole distributions as a table: a row for each value.

use super::{Table, View};
use crate::report::axes::{self, Place};
use crate::report::crosstab::by_value;
use crate::report::declared::is_opposite;
use crate::report::number::grouped;
use crate::report::{digest, words};
use crate::scenario::{Dimension, Tail};

pub fn table(view: &View) -> Table {
    let (scenario, digest) = (view.scenario, view.digest);
    // The opposite of a negated main outcome would only repeat it.
    let subjects: Vec<_> = view.focus.all().filter(|subject| !is_opposite(subject.name)).collect();
    let sole = if let [sole] = subjects[..] { Some(sole) } else { None };
    let (mut rows, mut amounts, mut points) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()], 0);
    for point in &digest.points {
        let (places, before) = (axes::places(scenario, point), rows.len());
        for (subject, outcome) in subjects.iter().filter_map(|subject| Some((subject, subject.at(point)?))) {
            let name = sole.is_none().then(|| subject.place());
            let figures =
                [None, Some(Tail::AtMost), Some(Tail::AtLeast)].map(|tail| by_value(outcome, tail).1);
            for &(value, _) in &figures[0] {
                let place = Place { text: words::value(outcome, value), ..Place::number(value) };
                rows.push(places.iter().cloned().chain(name.clone()).chain([place]).collect());
            }
            for (column, figures) in amounts.iter_mut().zip(figures) {
                column.extend(figures.into_iter().map(|(_, amount)| amount));
            }
        }
        points += u64::from(rows.len() > before || point.failure.is_some() && !digest::has_failed(point));
    }
    let keys = axes::swept(scenario).into_iter().chain(sole.is_none().then_some(Dimension::Outcome));
    let value = sole.map_or_else(|| words::heading(scenario, Dimension::VALUE), |sole| sole.heading.clone());
    let keys = keys.map(|axis| axes::heading(scenario, axis)).chain([value]);
    let mut table = Table { subject: "The chance of each value".into(), ..Table::new(keys.collect(), rows) };
    for (heading, amounts) in ["Chance", "This or less", "This or more"].into_iter().zip(&amounts) {
        table.push_amounts(view, heading, amounts);
    }
    if points < digest.tally.points {
        let [some, all] = [points, digest.tally.points].map(grouped);
        let rest = "`--format csv` prints every value that was found";
        table.notes.push(format!("Only {some} of the {all} points have rows here; {rest}."));
    }
    table
}
