//! A JSON Schema for scenario files, made from the rule files, so that editors can complete them.

use serde_json::{Map, Value, json};

use super::{Figure, Method, Style};
use crate::diagnostic::Result;
use crate::games::{Games, catalogue};
use crate::lang::{Domain, Parameter};
use crate::request::Key;

/// The most words that are offered for one parameter.
const MOST_SUGGESTED: usize = 100;

pub fn schema() -> Result<Value> {
    let games = Games::built_in()?;
    let events = catalogue::events(&games)?;
    let event_names: Vec<_> = events.iter().map(|event| event.1.signature.name()).collect();
    let game_names: Vec<_> = games.all().iter().map(|game| game.name()).collect();

    let mut properties = Map::new();
    for (key, description) in Key::all().map(|key| (key.name(), format!("{}.", key.meaning()))) {
        let mut shape = match key {
            "event" => suggesting(&event_names),
            "game" => one_or_list(suggesting(&game_names)),
            "method" => suggesting(&Method::ALL.map(|method| method.0)),
            "quantiles" => one_or_list(json!({ "type": ["number", "string"] })),
            "rules" | "only" => one_or_list(json!({ "type": "string" })),
            "trials" | "seed" | "repeat" | "max_tries" => json!({ "type": ["number", "string"] }),
            "params" | "outcomes" | "claims" => json!({ "type": "object" }),
            "precision" | "baseline" => json!({ "type": ["object", "number", "string"] }),
            "raw" => json!({ "type": "boolean" }),
            "pivot" => pivot(),
            _ => json!({ "type": "string" }),
        };
        shape["description"] = description.into();
        properties.insert(key.into(), shape);
    }

    let params_of = |event: &&str| {
        let mut params = Map::new();
        for question in games.all().iter().filter_map(|game| catalogue::built_in(game, event)) {
            for param in &question.signature.params {
                params.entry(&param.name.text).or_insert_with(|| parameter(param));
            }
        }
        json!({
            "if": { "properties": { "event": { "const": event } }, "required": ["event"] },
            "then": { "properties": { "params": { "properties": params } } },
        })
    };
    Ok(json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A luckstone scenario",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
        "oneOf": [{ "required": ["event"] }, { "required": ["expr"] }],
        "allOf": event_names.iter().map(params_of).collect::<Vec<_>>(),
    }))
}

/// These words are offered, but a user's own and other spellings are valid too.
fn suggesting(words: &[impl serde::Serialize]) -> Value {
    json!({ "anyOf": [{ "enum": words }, { "type": ["string", "number"] }] })
}

fn one_or_list(one: Value) -> Value {
    json!({ "anyOf": [one, { "type": "array", "items": one }] })
}

fn pivot() -> Value {
    let side = one_or_list(json!({ "type": "string" }));
    json!({
        "type": "object",
        "required": ["rows"],
        "additionalProperties": false,
        "properties": {
            "rows": side,
            "columns": side,
            "outcome": { "type": "string" },
            "figure": suggesting(&Figure::USUAL.map(Figure::name)),
            "style": suggesting(&Style::ALL.map(|style| style.0)),
            "digits": { "type": "integer", "minimum": 0, "maximum": 12 },
        },
    })
}

fn parameter(param: &Parameter) -> Value {
    let mut shape = match &param.domain {
        Domain::Numbers { .. } => json!({ "type": ["integer", "string", "array"] }),
        Domain::Bool => json!({ "type": ["boolean", "string", "array"] }),
        Domain::Rows { table, rows } if (1..=MOST_SUGGESTED).contains(&rows.len()) => {
            let words: Vec<_> = rows.iter().map(|&row| table.row_name(row)).collect();
            json!({ "anyOf": [{ "enum": words }, { "type": ["string", "array"] }] })
        }
        Domain::Rows { .. } => json!({ "type": ["string", "integer", "array"] }),
    };
    shape["description"] = format!("{} It takes {}.", catalogue::one_line(&param.doc), param.domain).into();
    shape
}
