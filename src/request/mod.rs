//! What someone asks, in whichever form they asked it.
//!
//! A scenario file ([`file`]), the arguments of `ask` ([`words`], [`line`]), a link ([`link`]) and
//! the fields of a form ([`form`]) are each read into a [`Request`], and can each be written from
//! one. Its values keep their place in the text that the user wrote, so that errors point there.

mod file;
mod form;
mod item;
mod keys;
#[cfg_attr(not(test), expect(dead_code))]
mod line;
mod link;
mod mend;
mod words;

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Span};
pub use item::{Item, Value};
pub use keys::{Key, Shape};
pub use words::Word;

#[derive(Clone, Debug, Default)]
pub struct Request {
    entries: BTreeMap<Key, Item>,
    /// Words like `quantiles=90`, which set a key unless the event has a parameter of that name.
    undecided: Vec<(Key, Span)>,
    /// What could not be read as any key's value. The rest of the request stands without it.
    errors: Vec<Diagnostic>,
}

impl Request {
    pub fn get(&self, key: Key) -> Option<&Item> {
        self.entries.get(&key)
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// Gives a key one value, in place of any that it had.
    pub fn set(&mut self, key: Key, text: &str) {
        self.entries.insert(key, Item::alone(key.name(), text));
    }

    /// Rewrites the path of each file that the request names.
    pub fn move_paths(&mut self, mut moved: impl FnMut(&str) -> String) {
        let paths =
            self.entries.iter_mut().filter(|entry| matches!(entry.0.shape(), Shape::Path | Shape::Paths));
        for (_, item) in paths {
            let items = match &mut item.value {
                Value::List(items) => items.as_mut_slice(),
                _ => std::slice::from_mut(item),
            };
            for item in items {
                if let Value::Text(path) = &mut item.value {
                    *path = moved(path);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
