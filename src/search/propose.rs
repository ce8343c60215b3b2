//! From an event and the values that a search names to a request that runs.

use std::sync::atomic::AtomicBool;

use super::fit::Named;
use crate::games::library::{Library, Listed};
use crate::lang::{self, Domain};
use crate::request::{Key, Request};
use crate::scenario::{self, Scenario};
use crate::study;

/// The event's example with the named values in it; failing that, as little of the example as
/// will do. None if the values cannot go together.
pub fn request(library: &Library, event: &Listed, named: &[Named]) -> Option<Request> {
    let params = &event.signature().params;
    let whole = scenario::example(library, event);
    let mut bare = whole.clone();
    bare.retain_params(|name| event.signature().param(name).is_some_and(|at| params[at].default.is_none()));
    [whole, bare].into_iter().find_map(|mut request| {
        for Named { param, value } in named {
            match param {
                Some(at) => request.set_param(&params[*at].name.text, value),
                None => request.set(Key::Only, value),
            }
        }
        let scenario = sound(library, &request)?;
        match named.iter().find(|named| named.param.is_none()) {
            Some(item) if named.len() == 1 && !can_give(library, &scenario, &item.value) => {
                wherever_it_occurs(library, event, request, &item.value)
            }
            _ => Some(request),
        }
    })
}

/// Where the example never gives an item: a sweep of its first parameter that takes names.
fn wherever_it_occurs(
    library: &Library,
    event: &Listed,
    mut request: Request,
    item: &str,
) -> Option<Request> {
    let param = event.signature().params.iter().find(|param| matches!(param.domain, Domain::Rows { .. }))?;
    request.set_param(&param.name.text, "*");
    request.set(Key::Method, "exact");
    sound(library, &request).filter(|scenario| can_give(library, scenario, item)).map(|_| request)
}

fn sound(library: &Library, request: &Request) -> Option<Scenario> {
    let scenario = Scenario::of(request, library.files.open, library.limits).ok()?;
    study::check(&scenario, library.limits, &AtomicBool::new(false)).is_empty().then_some(scenario)
}

fn can_give(library: &Library, scenario: &Scenario, item: &str) -> bool {
    let lowered = scenario
        .each_point()
        .flat_map(|point| lang::lower(&point.sweep.question, &point.given, library.limits));
    lowered.flat_map(|lowered| lowered.program.outputs).any(|output| output.name == item)
}
