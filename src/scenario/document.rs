//! TOML as people type it, read into values that know their place.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::lang::ast::Name;
use crate::text::numbers::{self, Comma};
use crate::text::plain;

/// Each round of mending can uncover errors that the last one hid.
const MENDING_ROUNDS: usize = 5;
const MOST_ERRORS: usize = 5;

#[derive(Clone, Debug)]
pub struct Item {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A string, a number or a truth. What it means depends on where it stands, so `3.6` stays "3.6".
    Text(String),
    List(Vec<Item>),
    Table(Vec<(Name, Item)>),
}

impl Item {
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.span.error("expected one value here").help("remove the brackets")),
        }
    }

    pub fn name(&self) -> Result<Name> {
        Ok(Name::new(self.text()?, self.span.clone()))
    }

    /// A list's elements, or the one value.
    pub fn each(&self) -> Result<&[Item]> {
        match &self.value {
            Value::List(items) if items.is_empty() => {
                Err(self.span.error("this list is empty").help("put a value in it, or remove the line"))
            }
            Value::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    pub fn names(&self) -> Result<Vec<Name>> {
        self.each()?.iter().map(Self::name).collect()
    }

    pub fn table(&self) -> Result<&[(Name, Item)]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self
                .span
                .error("expected a table here")
                .help("write the key in [brackets], with `name = value` lines under it")),
        }
    }

    /// Reads the text, and gives any error this item's place.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(self.text()?).map_err(|error| error.at(&self.span))
    }

    /// The text as code. It stands in the scenario itself, unless escapes have changed it.
    pub fn code(&self) -> Result<Span> {
        let (text, Span { source, start, .. }) = (self.text()?, &self.span);
        Ok(match self.span.text().find(text) {
            Some(at) => source.span(start + at..start + at + text.len()),
            None => {
                let lines_above = source.text[..*start].matches('\n').count();
                Source::new(source.name.clone(), "\n".repeat(lines_above) + text)
                    .span(lines_above..usize::MAX)
            }
        })
    }
}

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

fn line_of(span: &Span) -> std::ops::Range<usize> {
    let text = &span.source.text;
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[span.start..].find('\n').map_or(text.len(), |at| span.start + at)
}

fn mend_lines(text: &str, lines: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let (mut mended, mut done) = (String::new(), 0);
    for line in lines {
        mended += &text[done..line.start];
        mended += &mend(&text[line.clone()]);
        done = line.end;
    }
    mended + &text[done..]
}

/// Mends what can only mean one thing: typographic quotes and minus signs, `TRUE` and `yes`,
/// numbers with separators, and spaces in a key.
fn mend(line: &str) -> String {
    let line: String = line.chars().map(plain).collect();
    let Some((key, value, comment)) = parts(&line) else { return line };
    let quoted = |bare: &str| match numbers::boolean(bare).is_some() || is_numeric(bare) {
        true => format!("\"{bare}\""),
        false => bare.to_owned(),
    };
    let value = match value.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        Some(list) if !list.contains(['"', '\'']) => {
            format!("[{}]", list.split(',').map(|bare| quoted(bare.trim())).collect::<Vec<_>>().join(", "))
        }
        _ => quoted(value),
    };
    let key = if key.chars().all(|c| c.is_alphanumeric() || " _-".contains(c)) && key.contains(' ') {
        format!("\"{key}\"")
    } else {
        key.to_owned()
    };
    let mended = format!("{key} = {value}{comment}");
    let squeezed = |text: &str| text.replace(' ', "");
    if squeezed(&mended) == squeezed(&line) { line } else { mended }
}

/// A number, even one that will be refused as ambiguous or not whole, with a message that says so.
fn is_numeric(bare: &str) -> bool {
    let decimal_comma = bare
        .split_once(',')
        .is_some_and(|(a, b)| [a.trim_start_matches('-'), b].iter().all(|part| part.parse::<u64>().is_ok()));
    !bare.contains('\'') && (decimal_comma || numbers::whole(bare, Comma::Thousands).is_ok())
}

/// A line's key, its value, and its comment with the `#`.
fn parts(line: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = line.split_once('=')?;
    let (value, comment) = rest.split_at(if rest.contains(['"', '\'']) {
        rest.len()
    } else {
        rest.find('#').unwrap_or(rest.len())
    });
    Some((key.trim(), value.trim(), comment))
}

fn syntax_error(span: &Span, message: &str) -> Diagnostic {
    let line = &span.source.text[line_of(span)];
    let advice = match parts(line) {
        _ if line.starts_with("```") => "remove the ``` lines that came with the copied text".to_owned(),
        _ if message.contains("recurs") => "a scenario needs only single lists and tables".to_owned(),
        _ if message.contains("duplicate") => "each key can be set only once; remove one".to_owned(),
        Some((_, value, _)) if value.contains('\\') => {
            "write paths with `/`, or in 'single quotes'".to_owned()
        }
        Some((key, value, _)) if value.starts_with('[') && !value.contains('"') => {
            let quoted: Vec<_> = value
                .trim_matches(['[', ']'])
                .split(',')
                .map(|bare| format!("\"{}\"", bare.trim()))
                .collect();
            format!("put each value in quotes: {key} = [{}]", quoted.join(", "))
        }
        Some((key, value, _)) if !value.is_empty() && !value.contains(['"', '[', '{']) => {
            format!("put the value in quotes: {key} = \"{value}\"")
        }
        _ => "each line is `key = value`, with text in \"double quotes\" and lists in [brackets]".to_owned(),
    };
    span.error(format!("this is not valid TOML: {message}")).help(advice)
}
