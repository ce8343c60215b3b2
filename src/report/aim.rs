//! What the user came for, as far as the scenario and its rule say so before anything is run.

use crate::ir::Plays;
use crate::scenario::{Repetition, Scenario};
use crate::text::names::fold;

/// The outcomes that the scenario's keys single out, as their names are compared. The first leads.
pub fn asked_for(scenario: &Scenario) -> Vec<String> {
    let mut asked: Vec<&str> = scenario.named_outcomes().map(|name| name.text.as_str()).collect();
    if scenario.only.is_empty() {
        match scenario.repetition {
            Repetition::Until { max_tries: Some(_) } => asked.push(Plays::SUCCEEDED),
            Repetition::Until { max_tries: None } => asked.push(Plays::TRIES),
            _ => asked.extend(scenario.sweeps[0].question.extras.outcomes.iter().map(|added| &*added.0.text)),
        }
    }
    asked.into_iter().map(fold).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
