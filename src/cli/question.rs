//! The arguments of `ask` as the text of a scenario, so that both go through one reader.

use std::path::Path;

use super::args::Ask;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::KEYS;
use crate::text::names::fold;

/// The keys that hold a list, and those that hold a path.
const LISTS: [&str; 3] = ["game", "rules", "only"];
const PATHS: [&str; 3] = ["rules", "cases", "observed"];
const TABLES: [&str; 5] = ["params", "outcomes", "claims", "precision", "pivot"];

#[derive(Default)]
struct Draft<'a> {
    keys: indexmap::IndexMap<String, Vec<&'a str>>,
    tables: [Vec<(&'a str, &'a str)>; TABLES.len()],
}

/// `absolute` makes the paths hold wherever the text is saved.
pub fn scenario_text(ask: &Ask, settled: &[(&str, String)], absolute: bool) -> Result<String> {
    let mut draft = Draft::default();
    let is_name = ask.question.starts_with(char::is_alphabetic)
        && ask.question.chars().all(|c| c.is_alphabetic() || "_- ".contains(c));
    draft.set("title", &ask.title);
    draft.set(if is_name && !ask.question.contains(" -") { "event" } else { "expr" }, [&ask.question]);
    for (key, values) in [("game", &ask.game), ("rules", &ask.rules), ("only", &ask.only)] {
        draft.set(key, values);
    }
    let singles = [
        ("cases", &ask.cases),
        ("given", &ask.given),
        ("repeat", &ask.repeat),
        ("until", &ask.until),
        ("max_tries", &ask.max_tries),
        ("observed", &ask.observed),
        ("baseline", &ask.baseline),
    ];
    singles.into_iter().for_each(|(key, value)| draft.set(key, value));
    for setting in &ask.settings {
        let (name, value) = pair(setting)?;
        let is_key = KEYS.iter().any(|key| key.0 == fold(name)) && !TABLES.contains(&fold(name).as_str());
        match name.strip_prefix("param.") {
            None if is_key => draft.keys.entry(fold(name)).or_default().push(value),
            explicit => draft.tables[0].push((explicit.unwrap_or(name), value)),
        }
    }
    let (bare, named): (Vec<_>, Vec<_>) = ask.precision.iter().partition(|width| !width.contains('='));
    draft.set("precision", bare);
    let entries =
        [ask.outcomes.iter().collect(), ask.claims.iter().collect(), named, ask.pivot.iter().collect()];
    for (table, entries) in draft.tables[1..].iter_mut().zip(entries) {
        *table = entries.into_iter().map(|entry| pair(entry)).collect::<Result<_>>()?;
    }
    for (key, value) in settled {
        draft.keys.insert((*key).to_owned(), vec![value]);
    }
    Ok(draft.text(absolute))
}

fn pair(argument: &str) -> Result<(&str, &str)> {
    let wrong = || {
        Diagnostic::new(format!("expected NAME=VALUE, found \"{argument}\""))
            .help("put a value or an expression with spaces in quotes: monster=\"gold golem\"")
    };
    argument
        .split_once('=')
        .map(|(name, value)| (name.trim(), value.trim()))
        .filter(|pair| !pair.0.is_empty())
        .ok_or_else(wrong)
}

impl<'a> Draft<'a> {
    fn set(&mut self, key: &str, values: impl IntoIterator<Item = &'a String>) {
        values.into_iter().for_each(|value| self.keys.entry(key.to_owned()).or_default().push(value));
    }

    fn text(&self, absolute: bool) -> String {
        let mut text = String::new();
        for (key, values) in &self.keys {
            let whole = |path: &&str| {
                std::path::absolute(Path::new(path))
                    .ok()
                    .filter(|_| absolute)
                    .map_or((*path).to_owned(), |path| path.display().to_string())
            };
            let values: Vec<String> = match key.as_str() {
                key if PATHS.contains(&key) => values.iter().map(whole).collect(),
                key if LISTS.contains(&key) => values.iter().flat_map(|value| split(value)).collect(),
                _ => values.iter().map(|value| (*value).to_owned()).collect(),
            };
            text += &line(key, &values);
        }
        for (name, entries) in TABLES.iter().zip(&self.tables).filter(|table| !table.1.is_empty()) {
            text += &format!("\n[{name}]\n");
            let is_list = matches!(*name, "params" | "pivot");
            text.extend(entries.iter().map(|(key, value)| {
                line(key, &if is_list { split(value) } else { vec![(*value).to_owned()] })
            }));
        }
        text
    }
}

/// Values with commas between. A comma before a space is part of a name, and `1,000` is a number.
fn split(value: &str) -> Vec<String> {
    let parts: Vec<&str> = value.split(',').collect();
    let is_number = parts[1..]
        .iter()
        .any(|part| part.starts_with('0') && part.len() >= 3 && part.as_bytes()[1].is_ascii_digit());
    let is_name = parts[1..]
        .iter()
        .any(|part| part.starts_with(' ') && part.trim_start().starts_with(char::is_alphabetic));
    if is_number || is_name {
        vec![value.to_owned()]
    } else {
        parts.into_iter().map(|part| part.trim().to_owned()).collect()
    }
}

fn line(key: &str, values: &[String]) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let spelt = |value: &String| {
        if value.parse::<i64>().is_ok_and(|number| number.to_string() == *value)
            || value.parse::<bool>().is_ok()
        {
            value.clone()
        } else {
            quoted(value)
        }
    };
    let key = if key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !key.is_empty() {
        key.to_owned()
    } else {
        quoted(key)
    };
    match values {
        [value] => format!("{key} = {}\n", spelt(value)),
        _ => format!("{key} = [{}]\n", values.iter().map(spelt).collect::<Vec<_>>().join(", ")),
    }
}
