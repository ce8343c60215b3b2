//! A JSON Schema for scenario files, made from the rule files, so that editors can complete them.
//!
//! It accepts every scenario that luckstone does. So it offers words and never insists on them,
//! and it takes a key in any spelling.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::figure::Figure;
use super::pivot::{Pivot, Style};
use super::scalars::Method;
use crate::diagnostic::Result;
use crate::games::catalogue;
use crate::games::library::{Library, Listed};
use crate::lang::{Domain, Parameter};
use crate::request::{Key, Shape};

/// The most words that are offered for one parameter.
const MOST_OFFERED: usize = 100;

pub fn schema(library: &Library) -> Result<String> {
    let (games, events) = (&library.games, library.events(None)?);
    let event_names: Vec<_> = events.iter().map(Listed::name).collect();
    let game_names: Vec<_> = games.all().iter().map(|game| game.name()).collect();

    let property = |key: Key| {
        let mut shape = match key {
            Key::Event => offering(&event_names),
            Key::Game => offering(&game_names),
            Key::Method => offering(&Method::ALL.map(|method| method.0)),
            Key::Pivot => pivot(),
            _ => json!({}),
        };
        shape["type"] = types(key.shape());
        shape["description"] = format!("{}.", key.meaning()).into();
        (key.name().to_owned(), shape)
    };

    // Many events share a parameter, so each is described once, under a name of its own.
    let mut shared: IndexMap<Value, String> = IndexMap::new();
    let mut params_of = |event: &&str| {
        let mut params = Map::new();
        for question in games.all().iter().filter_map(|game| catalogue::built_in(game, event)) {
            for param in &question.signature.params {
                params.entry(&param.name.text).or_insert_with(|| {
                    let is_taken = shared.values().any(|known| *known == param.name.key);
                    let name = if is_taken { format!("{event}.{}", param.name.key) } else { param.name.key.clone() };
                    json!({ "$ref": format!("#/definitions/{}", shared.entry(parameter(param)).or_insert(name)) })
                });
            }
        }
        json!({
            "if": { "properties": { "event": { "const": event } }, "required": ["event"] },
            "then": { "properties": { "params": { "properties": params } } },
        })
    };
    let by_event: Vec<_> = event_names.iter().map(&mut params_of).collect();
    let schema = json!({
    "$schema": "http://json-schema.org/draft-07/schema#",
    "title": "A luckstone scenario",
    "type": "object",
    "propertyNames": any_spelling_of(Key::all().map(Key::name)),
    "properties": Key::all().map(property).collect::<Map<_, _>>(),
    "allOf": by_event,
    "definitions": shared.into_iter().map(|(shape, name)| (name, shape)).collect::<Map<_, _>>(),
    });
    Ok(laid_out(&schema, 0) + "\n")
}

fn types(shape: Shape) -> Value {
    match shape {
        Shape::One | Shape::Path => json!(["string", "number", "boolean"]),
        Shape::List | Shape::Paths => json!(["string", "number", "boolean", "array"]),
        Shape::Table | Shape::TableOfLists => json!(["object"]),
        Shape::OneOrTable => json!(["string", "number", "boolean", "object", "array"]),
    }
}

/// These words are offered, but a user's own and other spellings are valid too.
fn offering(words: &[impl Serialize]) -> Value {
    json!({ "anyOf": [{ "enum": words }, {}] })
}

/// Letter case does not count, nor what stands between words. A name with a character from beyond
/// ASCII may be the full-width form of a key.
fn any_spelling_of<'n>(names: impl Iterator<Item = &'n str>) -> Value {
    let letter =
        |c: char| if c == '_' { "[\\s_-]+".to_owned() } else { format!("[{c}{}]", c.to_ascii_uppercase()) };
    let spellings: Vec<String> = names.map(|name| name.chars().map(letter).collect()).collect();
    json!({ "pattern": format!("^[\\s_-]*({})[\\s_-]*$|[^ -~]", spellings.join("|")) })
}

fn pivot() -> Value {
    let property = |key: &str| match key {
        "figure" => offering(&Figure::USUAL.map(Figure::name)),
        "style" => offering(&Style::ALL.map(|style| style.0)),
        _ => json!({}),
    };
    let properties: Map<_, _> = Pivot::KEYS.iter().map(|key| ((*key).to_owned(), property(key))).collect();
    json!({ "propertyNames": any_spelling_of(Pivot::KEYS.into_iter()), "properties": properties })
}

fn parameter(param: &Parameter) -> Value {
    let mut shape = match &param.domain {
        Domain::Rows { table, rows } if (1..=MOST_OFFERED).contains(&rows.len()) => {
            offering(&rows.iter().map(|&row| table.row_name(row)).collect::<Vec<_>>())
        }
        _ => json!({}),
    };
    shape["description"] = format!("{} It takes {}.", catalogue::one_line(&param.doc), param.domain).into();
    shape
}

/// A line for each key, each event and each parameter.
fn laid_out(value: &Value, depth: usize) -> String {
    let inner = |value| laid_out(value, depth + 1);
    let (open, parts, close): (_, Vec<String>, _) = match value {
        Value::Object(entries) if depth < 2 => (
            '{',
            entries.iter().map(|(key, value)| format!("{}: {}", json!(key), inner(value))).collect(),
            '}',
        ),
        Value::Array(values) if depth < 2 => ('[', values.iter().map(inner).collect(), ']'),
        _ => return value.to_string(),
    };
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", parts.join(&format!(",\n{indent}  ")))
}
