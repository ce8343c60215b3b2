//! The example in an event's documentation.

use crate::games::library::{Library, Listed};
use crate::request::{Key, Request};

/// The event's example, as a request that names its game and rule files if it must.
pub fn example(library: &Library, event: &Listed) -> Request {
    let mut request = Request::from_line(&format!("event={} {}", event.name(), event.about.example));
    if !library.is_default(&event.game) {
        request.set(Key::Game, event.game.name());
    }
    request.add_rules(&library.rule_files);
    request
}
