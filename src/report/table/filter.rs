//! The rows that meet a scenario's `where`.

use super::{Entry, View};
use crate::diagnostic::Result;
use crate::report::amount::Amount;
use crate::report::number::grouped;
use crate::scenario::{Figure, Filter};
use crate::text::names::Name;

/// Keeps each row for which one of its entries meets the condition, and gives what to say of the others.
pub fn retain<'e, T, E>(view: &View, rows: &mut Vec<T>, entries: impl Fn(&T) -> E) -> Vec<String>
where
    E: IntoIterator<Item = Entry<'e>>,
{
    let Some(filter) = &view.scenario.filter else { return Vec::new() };
    let (all, mut trouble) = (rows.len(), None);
    let mut is_met =
        |entry| meets(view, filter, entry).map_err(|error| trouble = Some(error)).unwrap_or(false);
    rows.retain(|row| entries(row).into_iter().any(&mut is_met));
    let [kept, all] = [rows.len(), all].map(grouped);
    let mut notes = vec![format!("{kept} of the {all} rows meet the condition {}.", filter.text)];
    notes.extend(trouble.map(|error| format!("It could not be worked out for some: {}.", error.message())));
    notes
}

/// A figure that a row lacks makes every comparison with it false.
fn meets(view: &View, filter: &Filter, entry: Entry) -> Result<bool> {
    let (scenario, point) = (view.scenario, entry.point);
    let figure = |name: &Name| {
        let amount = match view.focus.named(&name.text) {
            _ if scenario.column(&name.key).is_some_and(|at| scenario.columns[at].is_swept) => return None,
            Some(subject) => Entry { subject, point }.first_figure(),
            None if scenario.column(&name.key).is_some() => return None,
            // An outcome that can never occur has no place in the answer.
            None => Figure::read(&name.text).map_or(Amount::number(Some(0.0)), |figure| entry.amount(figure)),
        };
        Some(amount.number.unwrap_or(f64::NAN))
    };
    let setting = |name: &Name| point.params[scenario.column(&name.key)?].clone();
    filter.formula.with_figures(&setting, &figure).map(|value| value != 0.0 && !value.is_nan())
}
