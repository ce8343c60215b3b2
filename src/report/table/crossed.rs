//! A sweep along two axes, or over several games, as a grid that nobody had to ask for.

use super::{Table, View, pivot, sweep};
use crate::report::axes;
use crate::report::crosstab::Crosstab;
use crate::scenario::{Dimension, Pivot, Scenario};
use crate::text::names::Name;

const MOST_COLUMNS: usize = 32;

/// The games go across the top, or else the shorter of two axes.
pub fn table(view: &View) -> Option<Table> {
    let (scenario, points) = (view.scenario, &view.digest.points);
    let ([lead], mut rows) = (&view.focus.leads[..], axes::swept(scenario)) else { return None };
    if rows.len() < 2
        || wants_rows(scenario)
        || view.focus.danger.is_some()
        || !view.digest.is_whole()
        || sweep::is_best_ranked(view, lead)
    {
        return None;
    }
    let lengths: Vec<usize> = rows.iter().map(|&axis| axes::distinct(scenario, points, axis).len()).collect();
    let across = match lengths[..] {
        _ if rows[0] == Dimension::Game => 0,
        [first, second] => usize::from(second <= first),
        _ => return None,
    };
    // The rows of `cases` need not cross at all.
    let cells = lengths.iter().fold(1_usize, |cells, &length| cells.saturating_mul(length));
    if lengths[across] > MOST_COLUMNS || 3 * points.len() < cells.saturating_mul(2) {
        return None;
    }
    let (columns, outcome) = (vec![rows.remove(across)], Some(Name::new(lead.name, scenario.span.clone())));
    let pivot = Pivot { rows, columns, outcome, figure: lead.first_figure(), ..Pivot::default() };
    let mut crosstab = Crosstab::default();
    points.iter().try_for_each(|point| crosstab.add(scenario, &pivot, point)).ok()?;
    let mut table = pivot::table(view, &crosstab, &pivot);
    if view.focus.all().any(|other| other.name != lead.source_name() && other.name != lead.name) {
        table.notes.push("To see another outcome in this way, name it with `only`.".to_owned());
    }
    Some(table)
}

/// Whether the scenario asks for a layout of its own, or for more of each point than one figure.
fn wants_rows(scenario: &Scenario) -> bool {
    let Scenario { pivot, ranking, filter, claims, log, baseline, quantiles, .. } = scenario;
    pivot.is_some()
        || ranking.is_some()
        || filter.is_some()
        || !claims.is_empty()
        || log.is_some()
        || baseline.is_some()
        || !quantiles.is_empty()
}
