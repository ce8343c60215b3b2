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
        let given = [Origin::Question, Origin::Hero].into_iter().flat_map(fixed).collect::<Vec<_>>();
        let defaults = assumed::defaults(view).into_iter().map(|default| default.0).collect();
        let [given, defaults] = [given, defaults].map(|params| {
            let told = |fixed: &Fixed| {
                Some(format!(
                    "{} = {}",
                    words::in_passing(scenario, fixed.name),
                    Place::of_setting(fixed.value?).text
                ))
            };
            params.iter().filter_map(told).join(", ")
        });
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

        let mut small_print: Vec<_> =
            (!defaults.is_empty()).then(|| format!("Assumes {defaults}.")).into_iter().collect();
        small_print.extend(table.margins.filter(|_| view.digest.has_draws).map(|margins| {
            let which = if table.has_exact {
                format!("Figures marked {ROUGHLY} are simulated")
            } else {
                "Simulated".into()
            };
            let known = margins.into_iter().zip([true, false]).filter(|margin| margin.0 > 0.0);
            let within: Vec<_> = known.map(|(margin, is_chance)| words::margin(margin, is_chance)).collect();
            let within = if within.is_empty() {
                String::new()
            } else {
                format!(", to within about {}", within.join(" or "))
            };
            format!("{which} ({}){within}.", effort(view))
        }));
        Self { main, small_print: small_print.join(" ") }
    }
}
