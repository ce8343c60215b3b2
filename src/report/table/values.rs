//! Whole distributions as a table: a row for each value.

use super::columns::Draft;
use super::{Table, View};
use crate::report::axes::{self, Place};
use crate::report::grid::by_value;
use crate::report::number::grouped;
use crate::report::{digest, words};
use crate::scenario::{Dimension, Tail};

pub fn table(view: &View) -> Table {
    let (scenario, digest) = (view.scenario, view.digest);
    // The opposite of a negated main outcome would only repeat it.
    let subjects: Vec<_> = view.focus.all().filter(|subject| !subject.name.starts_with('!')).collect();
    let sole = if let [sole] = subjects[..] { Some(sole) } else { None };
    let (mut rows, mut amounts, mut points) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()], 0);
    for point in &digest.points {
        let (places, before) = (axes::places(scenario, point), rows.len());
        for (subject, outcome) in subjects.iter().filter_map(|subject| Some((subject, subject.at(point)?))) {
            let name = sole.is_none().then(|| Place::named(subject.name, subject.heading.clone()));
            for (tail, amounts) in
                [None, Some(Tail::AtMost), Some(Tail::AtLeast)].into_iter().zip(&mut amounts)
            {
                for (value, amount) in by_value(outcome, tail).1 {
                    let place = || Place { text: words::value(outcome, value), ..Place::number(value) };
                    let row = || places.iter().cloned().chain(name.clone()).chain([place()]).collect();
                    rows.extend(tail.is_none().then(row));
                    amounts.push(amount);
                }
            }
        }
        points += u64::from(rows.len() > before || point.failure.is_some() && !digest::has_failed(point));
    }
    let keys = axes::swept(scenario).into_iter().chain(sole.is_none().then_some(Dimension::Outcome));
    let value = sole.map_or_else(|| words::heading(scenario, Dimension::VALUE), |sole| sole.heading.clone());
    let keys = keys.map(|axis| axes::heading(scenario, axis)).chain([value]);
    let mut draft = Draft::new(view, keys.collect(), rows.into_iter());
    for (heading, amounts) in ["Chance", "This or less", "This or more"].into_iter().zip(&amounts) {
        draft.push_amounts(heading, amounts);
    }
    let notes = (points < digest.tally.points).then(|| {
        let [some, all] = [points, digest.tally.points].map(grouped);
        format!("Only {some} of the {all} points have rows here; `--format csv` prints every value that was found.")
    });
    Table { subject: "The chance of each value".into(), notes: notes.into_iter().collect(), ..draft.table }
}
