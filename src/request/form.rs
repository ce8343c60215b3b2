//! A request as the fields of a form. It is serialised in the shape of a scenario file, with every
//! value as text: `{"event": "throne", "game": ["3.6", "5.0"], "params": {"luck": "0"}}`.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value as Json};

use super::{Item, Request, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::lang::ast::Name;

/// Where in a request an error lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Field {
    pub key: &'static str,
    /// Within a table, the entry: a parameter's name, say.
    pub entry: Option<String>,
    /// The bytes of the field's text, if it holds one value and the error lies within that.
    pub bytes: Option<Range<usize>>,
}

impl Request {
    /// The field that an error is about, whichever form the request was read from. None for an
    /// error in another file, such as a rule file.
    #[allow(dead_code, reason = "only a form has fields to mark")]
    pub fn field_of(&self, error: &Diagnostic) -> Option<Field> {
        let place = error.place()?;
        self.entries.iter().find_map(|(key, item)| {
            let entries = item.table().unwrap_or_default();
            let entry = entries.iter().find(|(name, item)| covers(&name.span, place) || holds(item, place));
            let item = entry.map(|entry| &entry.1).or(holds(item, place).then_some(item))?;
            let text = item.code().ok().filter(|text| covers(text, place));
            let bytes = text.map(|text| place.start - text.start..place.end - text.start);
            Some(Field { key: key.name(), entry: entry.map(|entry| entry.0.text.clone()), bytes })
        })
    }
}

fn covers(outer: &Span, inner: &Span) -> bool {
    Arc::ptr_eq(&outer.source, &inner.source) && outer.start <= inner.start && inner.end <= outer.end
}

fn holds(item: &Item, place: &Span) -> bool {
    covers(&item.span, place) || item.each().unwrap_or_default().iter().any(|each| covers(&each.span, place))
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries.iter().map(|(key, item)| (key.name(), item)))
    }
}

impl Serialize for Item {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items),
            Value::Table(entries) => {
                serializer.collect_map(entries.iter().map(|(name, item)| (&name.text, item)))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Map::deserialize(deserializer)?;
        Ok(Self::from_entries(entries(&fields), Item::alone("the form", "").span))
    }
}

/// A field that is null is left out.
fn entries(fields: &Map<String, Json>) -> Vec<(Name, Item)> {
    let entry =
        |(name, value): (&String, &Json)| (Name::new(name, Item::alone(name, name).span), item(name, value));
    fields.iter().filter(|field| !field.1.is_null()).map(entry).collect()
}

fn item(name: &str, field: &Json) -> Item {
    let whole = |value| Item { value, ..Item::alone(name, name) };
    match field {
        Json::String(text) => Item::alone(name, text),
        Json::Array(values) => whole(Value::List(values.iter().map(|value| item(name, value)).collect())),
        Json::Object(fields) => whole(Value::Table(entries(fields))),
        other => Item::alone(name, &other.to_string()),
    }
}
