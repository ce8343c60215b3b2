//! TOML files, read into values that know where they were written.

mod item;
mod mend;

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::names::Name;
use crate::diagnostic::{Diagnostic, Result, Source};
pub use item::{Item, Value};
use mend::{line_of, mend_lines, syntax_error};

/// Each round of mending can uncover errors that the last one hid.
const MENDING_ROUNDS: usize = 5;
const MOST_ERRORS: usize = 5;

/// The file's top-level entries, in the order written.
pub fn parse(source: &Arc<Source>) -> Result<Vec<(Name, Item)>, Vec<Diagnostic>> {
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
            let first = errors.iter().take(MOST_ERRORS);
            return Err(first.map(|(span, message)| syntax_error(span, message)).collect());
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
            let error = name.span.error(format!("`{}` is set twice", name.text));
            return Err(error.help("letter case does not count; remove one"));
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
