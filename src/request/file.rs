//! A request as a scenario file.

use std::sync::Arc;

use super::{Item, Key, Request, Value};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::text::names::{Name, suggest};
use crate::text::toml::parse;

impl Request {
    pub fn from_file(source: &Arc<Source>) -> Self {
        let entries = match parse(source) {
            Ok(entries) => entries,
            Err(errors) => return Self::unreadable(errors),
        };
        let mut request = Self::default();
        for (name, item) in entries {
            match Key::named(&name.key) {
                Some(Key::Claims) => drop(request.entries.insert(Key::Claims, flattened(item))),
                Some(key) => drop(request.entries.insert(key, item)),
                None => request.errors.push(unknown_key(&name)),
            }
        }
        request
            .require_subject(&source.span(0..0), "add a line like `event = \"resist\"`, above any [table]");
        request
    }

    pub fn to_file(&self) -> String {
        let entries = self.entries.iter().map(|(key, item)| (key.name().to_owned(), toml_value(item)));
        entries.collect::<toml::Table>().to_string()
    }

    /// `start` is where to point, as there is nothing to point at.
    pub(super) fn require_subject(&mut self, start: &Span, advice: &str) {
        if self.errors.is_empty() && self.get(Key::Event).or(self.get(Key::Expr)).is_none() {
            self.errors.push(start.error("this scenario has neither an `event` nor an `expr`").help(advice));
        }
    }
}

/// TOML takes `damage.p90 = 8` for a table within a table, where one name is meant.
fn flattened(item: Item) -> Item {
    let Value::Table(entries) = item.value else { return item };
    let dotted = |(outer, item): (Name, Item)| match flattened(item) {
        Item { value: Value::Table(inner), .. } => {
            let whole = |inner: Name| Name::new(format!("{}.{}", outer.text, inner.text), inner.span);
            inner.into_iter().map(|(name, item)| (whole(name), item)).collect()
        }
        item => vec![(outer, item)],
    };
    Item { value: Value::Table(entries.into_iter().flat_map(dotted).collect()), span: item.span }
}

fn unknown_key(name: &Name) -> Diagnostic {
    let advice = suggest(&name.text, Key::all().map(Key::name))
        .unwrap_or_else(|| "if it is a parameter, put it under [params]".into());
    name.span.error(format!("a scenario has no key `{}`", name.text)).help(advice)
}

/// Whole numbers and truths go without quotes, as a person would write them.
fn toml_value(item: &Item) -> toml::Value {
    match &item.value {
        Value::Text(text) => {
            let number = text.parse::<i64>().ok().filter(|number| number.to_string() == *text);
            let bare = number.map(toml::Value::from).or_else(|| text.parse::<bool>().ok().map(Into::into));
            bare.unwrap_or_else(|| text.as_str().into())
        }
        Value::List(items) => toml::Value::Array(items.iter().map(toml_value).collect()),
        Value::Table(entries) => toml::Value::Table(
            entries.iter().map(|(name, item)| (name.text.clone(), toml_value(item))).collect(),
        ),
    }
}
