//! Finds what is wrong with a scenario's points without playing any.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::prepare::Prepared;
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::scenario::Scenario;

const MOST_ERRORS: usize = 10;

/// The first few distinct errors: values that do not go together, and faults that need no draw.
pub fn check(scenario: &Scenario, limits: &Limits, cancel: &AtomicBool) -> Vec<Diagnostic> {
    let mut errors: Vec<Diagnostic> = Vec::new();
    for point in scenario.each_point().take_while(|_| !cancel.load(Relaxed)) {
        let error = match Prepared::unsettled(scenario, &point, limits) {
            Ok(prepared) => prepared.play.certain_fault(limits).map(|halt| prepared.explain(halt)),
            Err(error) => Some(error),
        };
        errors.extend(error.filter(|error| errors.iter().all(|known| known.message() != error.message())));
        if errors.len() == MOST_ERRORS {
            break;
        }
    }
    errors
}
