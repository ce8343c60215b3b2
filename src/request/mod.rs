//! What someone asks, in whichever form they asked it.
//!
//! A scenario file ([`file`]), the arguments of `ask` ([`words`], [`line`]), a link ([`link`]) and
//! the fields of a form ([`form`]) are each read into a [`Request`], and can each be written from
//! one. Its values keep their place in the text that the user wrote, so that errors point there.

mod file;
mod form;
mod keys;
mod line;
mod link;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::text::beside;
use crate::text::files::{Files, Open, Sources};
use crate::text::names::Name;
pub use crate::text::toml::{Item, Value};
pub use form::{Field, FieldName};
pub use keys::{Key, Shape};

#[derive(Clone, Debug, Default)]
pub struct Request {
    entries: BTreeMap<Key, Item>,
    /// The names that set a key as `NAME=VALUE`, which is also how a parameter is set.
    keys_as_settings: BTreeSet<String>,
    /// The parameters with a list like `1,200`, whose commas may have been meant to mark thousands.
    ambiguous_lists: BTreeSet<String>,
    /// What could not be read as any key's value. The rest of the request stands without it.
    errors: Vec<Diagnostic>,
    /// The files that travel with it, as they do in a link.
    files: Sources,
}

impl Request {
    /// One of which nothing could be read.
    fn unreadable(errors: impl Into<Vec<Diagnostic>>) -> Self {
        Self { errors: errors.into(), ..Self::default() }
    }

    pub fn get(&self, key: Key) -> Option<&Item> {
        self.entries.get(&key)
    }

    pub fn params(&self) -> &[(Name, Item)] {
        self.get(Key::Params).and_then(|params| params.table().ok()).unwrap_or_default()
    }

    /// Whether it names an event or an expression.
    pub fn has_question(&self) -> bool {
        self.get(Key::Event).or(self.get(Key::Expr)).is_some()
    }

    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub fn keys_set_like_parameters(&self) -> impl Iterator<Item = &str> {
        self.keys_as_settings.iter().map(String::as_str)
    }

    pub fn is_ambiguous(&self, param: &str) -> bool {
        self.ambiguous_lists.contains(param)
    }

    pub fn has_ambiguous_lists(&self) -> bool {
        !self.ambiguous_lists.is_empty()
    }

    /// Gives a key one value, in place of any that it had.
    pub fn set(&mut self, key: Key, text: &str) {
        self.entries.insert(key, Item::alone(key.name(), text));
    }

    pub fn remove(&mut self, key: Key) -> Option<Item> {
        self.entries.remove(&key)
    }

    /// Gives a parameter one value, in place of any that it had.
    pub fn set_param(&mut self, name: &str, text: &str) {
        self.put_param(Name::alone(name, name), Item::alone(name, text));
    }

    fn put_param(&mut self, name: Name, item: Item) {
        let empty = || Item { value: Value::Table(Vec::new()), span: name.span.clone() };
        if let Value::Table(params) = &mut self.entries.entry(Key::Params).or_insert_with(empty).value {
            match params.iter_mut().find(|param| param.0.key == name.key) {
                Some(param) => param.1 = item,
                None => params.push((name, item)),
            }
        }
    }

    /// Puts the keys and the parameters of another in the place of its own.
    pub fn overlay(&mut self, other: &Self) {
        for (&key, item) in &other.entries {
            match (key, &item.value) {
                (Key::Params, Value::Table(params)) => {
                    params.iter().cloned().for_each(|(name, item)| self.put_param(name, item))
                }
                _ => drop(self.entries.insert(key, item.clone())),
            }
        }
        self.files.extend(other.files.clone());
        self.ambiguous_lists.extend(other.ambiguous_lists.iter().cloned());
    }

    /// Gives it a hero of just these fields. A text that it carried for the hero is dropped.
    pub fn set_hero<'f>(&mut self, fields: impl IntoIterator<Item = (&'f String, &'f String)>) {
        if let Some(Item { value: Value::Text(path), .. }) = self.remove(Key::Hero) {
            self.files.remove(&beside("", path.trim()));
        }
        let place = Key::Hero.name();
        let entries =
            fields.into_iter().map(|(name, text)| (Name::alone(place, name), Item::alone(place, text)));
        self.entries
            .insert(Key::Hero, Item { value: Value::Table(entries.collect()), span: Span::alone(place, "") });
    }

    pub fn retain_params(&mut self, is_kept: impl Fn(&str) -> bool) {
        if let Some(Item { value: Value::Table(params), .. }) = self.entries.get_mut(&Key::Params) {
            params.retain(|param| is_kept(&param.0.key));
            if params.is_empty() {
                self.entries.remove(&Key::Params);
            }
        }
    }

    pub fn add_rules(&mut self, paths: &[String]) {
        paths.iter().for_each(|path| self.add_flag(Key::Rules, path));
    }

    /// Takes these texts along, each under its path, in place of any that it had.
    pub fn carry(&mut self, texts: impl IntoIterator<Item = (String, String)>) {
        self.files = texts.into_iter().map(|(path, text)| (path.clone(), Source::new(path, text))).collect();
    }

    pub fn carried(&self) -> BTreeMap<String, String> {
        self.files.iter().map(|(path, source)| (path.clone(), source.text.to_string())).collect()
    }

    /// The files that it carries, and any others that can be opened.
    pub fn files<'o>(&self, open: Open<'o>) -> Files<'o> {
        Files::new(self.files.clone(), open)
    }

    /// Rewrites the path of each file that the request names.
    pub fn move_paths(&mut self, mut moved: impl FnMut(&str) -> Result<String>) -> Result<()> {
        for (_, item) in self.entries.iter_mut().filter(|entry| entry.0.names_files()) {
            let items = match &mut item.value {
                Value::List(items) => items.as_mut_slice(),
                _ => std::slice::from_mut(item),
            };
            for item in items {
                item.value = Value::Text(moved(item.text()?)?);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
