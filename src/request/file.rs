//! A request as a scenario file.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mend::{line_of, mend_lines, syntax_error};
use super::{Item, Key, Request, Value};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::text::names::{Name, suggest};

/// Each round of mending can uncover errors that the last one hid.
const MENDING_ROUNDS: usize = 5;
const MOST_ERRORS: usize = 5;

impl Request {
    pub fn from_file(source: &Arc<Source>) -> Self {
        match parse(source) {
            Ok(entries) => Self::from_entries(entries, source.span(0..0)),
            Err(errors) => Self { errors, ..Self::default() },
        }
    }

    pub fn to_file(&self) -> String {
        let entries = self.entries.iter().map(|(key, item)| (key.name().to_owned(), toml_value(item)));
        entries.collect::<toml::Table>().to_string()
    }

    /// `start` is where to point if there is nothing to point at.
    pub(super) fn from_entries(entries: Vec<(Name, Item)>, start: Span) -> Self {
        let mut request = Self::default();
        for (name, item) in entries {
            match Key::named(&name.key) {
                Some(Key::Claims) => drop(request.entries.insert(Key::Claims, flattened(item))),
                Some(key) => drop(request.entries.insert(key, item)),
                None => request.errors.push(unknown_key(&name)),
            }
        }
        request.require_subject(&start, "add a line like `event = \"resist\"`, above any [table]");
        request
    }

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

/// The file's top-level entries, in the order written.
fn parse(source: &Arc<Source>) -> Result<Vec<(Name, Item)>, Vec<Diagnostic>> {
    let mut current = Arc::clone(source);
    for round in 0.. {
        let (table, errors) = DeTable::parse_recoverable(&current.text);
        if errors.is_empty() {
            return Ok(entries(table.get_ref(), &current)?);
        }
        let place = |error: &toml::de::Error| current.span(error.span().unwrap_or_default());
        let mut errors: Vec<_> = errors.iter().map(|error| (place(error), error.message())).collect();
        errors.sort_by_key(|error| error.0.start);
        errors.dedup_by_key(|error| line_of(&error.0).start);
        let mended = mend_lines(&current.text, errors.iter().map(|error| line_of(&error.0)));
        if mended == current.text || round == MENDING_ROUNDS {
            return Err(errors
                .iter()
                .take(MOST_ERRORS)
                .map(|(span, message)| syntax_error(span, message))
                .collect());
        }
        drop(table);
        current = Source::new(source.name.clone(), mended);
    }
    unreachable!("the last round returns")
}

fn entries(table: &DeTable, source: &Arc<Source>) -> Result<Vec<(Name, Item)>> {
    let mut entries: Vec<(Name, Item)> = Vec::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for (key, value) in table {
        let name = Name::new(key.get_ref().trim(), source.span(key.span()));
        if !seen.insert(name.key.clone()) {
            return Err(name
                .span
                .error(format!("`{}` is set twice", name.text))
                .help("letter case does not count; remove one"));
        }
        entries.push((name, item(value, source)?));
    }
    entries.sort_by_key(|entry| entry.0.span.start);
    Ok(entries)
}

fn item(value: &Spanned<DeValue>, source: &Arc<Source>) -> Result<Item> {
    let span = source.span(value.span());
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) if number.radix() != 10 => Value::Text(
            u128::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| span.text().to_owned(), |n| n.to_string()),
        ),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|inner| item(inner, source)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Value::Table(entries(table, source)?),
        _ => Value::Text(span.text().to_owned()),
    };
    Ok(Item { value, span })
}
