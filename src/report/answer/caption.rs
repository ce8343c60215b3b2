//! What a table must say of itself, once it is pasted far from its scenario.

use itertools::Itertools;

use super::assumed;
use super::method::effort;
use crate::report::axes::Place;
use crate::report::table::{ROUGHLY, Table, View};
use crate::report::words::{self, Fixed, Origin};

pub struct Caption {
    /// The title, the figure, the game and the values that the scenario fixes.
    pub main: String,
    /// The defaults, and whether the figures were simulated.
    pub small_print: String,
}

impl Caption {
    pub fn new(view: &View, table: &Table) -> Self {
        let scenario = view.scenario;
        let fixed = |origin| words::fixed(scenario, &view.digest.points, origin);
        let told = |fixed: Fixed| {
            let value = Place::of_setting(fixed.value?).text;
            Some(format!("{} = {value}", words::mid_sentence(scenario, fixed.name)))
        };
        let given = [Origin::Question, Origin::Hero].into_iter().flat_map(fixed).filter_map(told).join(", ");
        let defaults = assumed::defaults(view).into_iter().filter_map(|(fixed, _)| told(fixed)).join(", ");
        let is_an_event = !scenario.event.contains(|it: char| !it.is_alphanumeric() && it != '_');
        let event =
            if is_an_event { words::heading(scenario, &scenario.event) } else { scenario.event.clone() };
        let subject = match &table.subject {
            subject if subject.is_empty() => event,
            subject if scenario.title.is_some() || subject.contains(&event) => subject.clone(),
            subject => format!("{event}: {}", words::uncapitalised(subject)),
        };
        let parts = scenario.title.iter().cloned().chain([subject, words::setting(scenario, &given)]);
        let main = parts.map(|part| words::with_stop(part.trim())).join(" ");

        let defaults = (!defaults.is_empty()).then(|| format!("Assumes {defaults}."));
        Self { main, small_print: defaults.into_iter().chain(simulated(view, table)).join(" ") }
    }
}

/// Which of a table's figures are simulated and how closely, if any are.
fn simulated(view: &View, table: &Table) -> Option<String> {
    let margins = table.margins.filter(|_| view.digest.has_draws)?.into_iter().zip([true, false]);
    let known = margins.filter(|&(margin, _)| margin > 0.0);
    let within = match known.map(|(margin, is_chance)| words::margin(margin, is_chance)).join(" or ") {
        none if none.is_empty() => none,
        margins => format!(", to within about {margins}"),
    };
    let which =
        if table.has_exact { &format!("Figures marked {ROUGHLY} are simulated") } else { "Simulated" };
    Some(format!("{which} ({}){within}.", effort(view)))
}
