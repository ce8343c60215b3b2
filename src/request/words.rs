//! A request as `NAME=VALUE` words, of which both a command line and a link are made.

use std::ops::Range;

use itertools::Itertools;

use super::{Item, Key, Request, Shape, Value};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::text::names::{Name, fold};
use crate::text::numbers::{has_leading_zero, without_thousands};

const COMMAND_LINE: &str = "the command line";
const QUOTE_IT: &str =
    "put a value or an expression with spaces in quotes: monster=\"gold golem\", \"2d6 >= 9\"";

impl Request {
    /// The arguments of `ask`: an event or an expression, then flags such as `--until "value == 6"`
    /// and settings such as `luck=5`. The question can also be a link, to which they add.
    pub fn from_ask(question: &str, flags: &[(Key, String)], settings: &[String]) -> Self {
        let is_link = question.starts_with('#') || (question.contains("://") && question.contains('#'));
        let mut request = if is_link { Self::from_link(question) } else { Self::default() };
        flags.iter().for_each(|(key, value)| request.add_flag(*key, value));
        settings.iter().for_each(|setting| request.add_word(COMMAND_LINE, setting));
        if is_link {
            return request;
        }
        let question = Span::alone(COMMAND_LINE, question);
        let added = match pair(&question) {
            Some((name, _)) if matches!(Key::named(&name.key), Some(Key::Event | Key::Expr)) => {
                request.add_setting(&question)
            }
            _ if request.would_be_an_event(question.text()) => request.add_value(Key::Event, &question),
            _ => request.add_value(Key::Expr, &question),
        };
        request.errors.extend(added.err());
        request
    }

    /// A request that holds one `NAME=VALUE` and nothing else.
    pub fn from_setting(text: &str) -> Result<Self> {
        let mut request = Self::default();
        request.add_setting(&Span::alone(COMMAND_LINE, text)).map(|()| request)
    }

    /// `death drop` is an event. `d6` is not, nor `xl-luck` where `xl` is given a value.
    pub(super) fn would_be_an_event(&self, question: &str) -> bool {
        let is_given = |name: &str| self.params().iter().any(|param| param.0.key == fold(name));
        let has_own_rules = self.get(Key::Rules).is_some();
        let is_allowed =
            |c: char| c.is_alphabetic() || "_- ".contains(c) || (has_own_rules && c.is_ascii_digit());
        let is_difference =
            question.contains(" -") || question.split_once('-').is_some_and(|(left, _)| is_given(left));
        question.starts_with(char::is_alphabetic) && question.chars().all(is_allowed) && !is_difference
    }

    /// Any error is kept, and shows the flag as it would be typed.
    pub(super) fn add_flag(&mut self, key: Key, value: &str) {
        let (flag, quote) = (format!("--{} ", key.word()), if value.contains(' ') { "\"" } else { "" });
        let start = flag.len() + quote.len();
        let typed = Source::new(COMMAND_LINE, format!("{flag}{quote}{value}{quote}"));
        let added = self.add_value(key, &typed.span(start..start + value.len()));
        self.errors.extend(added.err());
    }

    /// Adds `luck=5`, `game=3.6` or `pivot.rows=xl`. Any error is kept, and calls its place `place`.
    pub(super) fn add_word(&mut self, place: &str, text: &str) {
        let added = self.add_setting(&Span::alone(place, text));
        self.errors.extend(added.err());
    }

    fn add_setting(&mut self, span: &Span) -> Result<()> {
        let not_a_pair = || {
            span.error(format!("expected NAME=VALUE, found \"{}\"", span.text()))
                .help(QUOTE_IT)
                .on_page("each part of a link is like luck=5")
        };
        let (name, value) = pair(span).ok_or_else(not_a_pair)?;
        let dotted =
            name.text.split_once('.').and_then(|(table, _)| Some((Key::called(table)?, table.len())));
        if let Some((key, length)) = dotted.filter(|found| found.0.has_entries()) {
            return self.add_entry(key, named(part(&name.span, length + 1..name.text.len())), &value);
        }
        let Some(key) = Key::called(&name.key) else { return self.add_entry(Key::Params, name, &value) };
        self.keys_as_settings.insert(name.key);
        self.add_value(key, &value)
    }

    pub(super) fn add_value(&mut self, key: Key, value: &Span) -> Result<()> {
        let item = match (key.shape(), pair(value)) {
            (_, Some((name, value))) if key.has_entries() => return self.add_entry(key, name, &value),
            (Shape::Table | Shape::TableOfLists, _) => {
                let error =
                    value.error(format!("expected {}, found \"{}\"", key.placeholder(), value.text()));
                let what =
                    if key.shape() == Shape::Table { "name the outcome" } else { "give one key at a time" };
                let error = error.help_if(key.example().map(|example| format!("{what}, as in {example}")));
                return Err(error.on_page(format!("write one {} on each line", key.placeholder())));
            }
            (Shape::List, _) => list(value, in_brackets(value).unwrap_or_else(|| between_commas(value))),
            _ => Item::at(value.clone()),
        };
        match self.entries.get_mut(&key) {
            Some(earlier) if matches!(key.shape(), Shape::List | Shape::Paths) => join(earlier, item),
            Some(_) => return Err(given_twice(key.name(), value)),
            None => drop(self.entries.insert(key, item)),
        }
        Ok(())
    }

    pub(super) fn add_entry(&mut self, key: Key, name: Name, value: &Span) -> Result<()> {
        let is_list = key.shape() == Shape::TableOfLists;
        let item = if is_list { list(value, values(value)) } else { Item::at(value.clone()) };
        if key == Key::Params && could_be_thousands(value.text()) && !value.text().starts_with('[') {
            self.ambiguous_lists.insert(name.key.clone());
        }
        let empty = || Item { value: Value::Table(Vec::new()), span: name.span.to(value) };
        let Value::Table(entries) = &mut self.entries.entry(key).or_insert_with(empty).value else {
            return Err(given_twice(key.name(), value));
        };
        match entries.iter_mut().find(|entry| entry.0.key == name.key) {
            Some(earlier) if is_list => join(&mut earlier.1, item),
            Some(_) => return Err(given_twice(&name.text, value)),
            None => entries.push((name, item)),
        }
        Ok(())
    }

    /// Each key with a value to give it, and for a table the name of the entry.
    pub(super) fn words(&self) -> Vec<(Key, Option<&str>, String)> {
        let mut words = Vec::new();
        for (&key, item) in &self.entries {
            match (&item.value, key.shape()) {
                (Value::Table(entries), shape) => words.extend(entries.iter().map(|(name, item)| {
                    let value = if shape == Shape::TableOfLists {
                        joined(item, values, self.is_ambiguous(&name.key))
                    } else {
                        texts(item).join(",")
                    };
                    (key, Some(name.text.as_str()), value)
                })),
                (_, Shape::List) => words.push((key, None, joined(item, between_commas, true))),
                _ => words.extend(texts(item).into_iter().map(|text| (key, None, text.to_owned()))),
            }
        }
        words
    }
}

fn given_twice(name: &str, span: &Span) -> Diagnostic {
    span.error(format!("`{name}` is given twice")).help("remove one")
}

/// These bytes of a span, without the spaces around them.
fn part(span: &Span, bytes: Range<usize>) -> Span {
    let text = &span.text()[bytes.clone()];
    let start = span.start + bytes.end - text.trim_start().len();
    span.source.span(start..start + text.trim().len())
}

fn named(span: Span) -> Name {
    Name::new(span.text().to_owned(), span)
}

/// A name and its value. The `=` of a comparison parts none.
fn pair(span: &Span) -> Option<(Name, Span)> {
    let at = span.text().find('=')?;
    let (name, value) = (part(span, 0..at), part(span, at + 1..span.text().len()));
    let is_name = !name.text().is_empty() && !name.text().ends_with(['<', '>', '!']);
    (is_name && !span.text()[at + 1..].starts_with('=')).then(|| (named(name), value))
}

/// A parameter's values. `1,000` is a number, and a comma before a space may be part of a name,
/// which only the parameter can tell.
fn values(span: &Span) -> Vec<Span> {
    let continues = |next: &str| {
        has_leading_zero(next) || next.starts_with(' ') && next.trim_start().starts_with(char::is_alphabetic)
    };
    let is_one = span.text().split(',').skip(1).any(continues);
    in_brackets(span).unwrap_or_else(|| if is_one { vec![span.clone()] } else { between_commas(span) })
}

fn could_be_thousands(text: &str) -> bool {
    without_thousands(text) != text
}

fn between_commas(span: &Span) -> Vec<Span> {
    let ends = span.text().match_indices(',').map(|comma| comma.0).chain([span.text().len()]);
    ends.scan(0, |start, end| Some(part(span, std::mem::replace(start, end + 1)..end))).collect()
}

/// `[a, "b, c"]`: in brackets, only quotes keep a comma within a value.
fn in_brackets(span: &Span) -> Option<Vec<Span>> {
    let inner = span.text().strip_prefix('[')?.strip_suffix(']')?;
    let (mut rest, mut found) = (part(span, 1..1 + inner.len()), Vec::new());
    loop {
        let text = rest.text();
        let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''));
        let closing = quote.and_then(|quote| Some(1 + text[1..].find(quote)?)).unwrap_or(0);
        let end = text[closing..].find(',').map_or(text.len(), |comma| closing + comma);
        let is_quoted = closing > 0 && text[closing + 1..end].trim().is_empty();
        found.push(part(&rest, if is_quoted { 1..closing } else { 0..end }));
        if end == text.len() {
            return Some(found);
        }
        rest = part(&rest, end + 1..text.len());
    }
}

fn list(whole: &Span, parts: Vec<Span>) -> Item {
    match &parts[..] {
        [only] => Item::at(only.clone()),
        _ => Item { value: Value::List(parts.into_iter().map(Item::at).collect()), span: whole.clone() },
    }
}

fn join(earlier: &mut Item, later: Item) {
    let elements = |item: Item| match item.value {
        Value::List(items) => items,
        _ => vec![item],
    };
    let value = std::mem::replace(&mut earlier.value, Value::List(Vec::new()));
    let mut items = elements(Item { value, span: earlier.span.clone() });
    items.extend(elements(later));
    earlier.value = Value::List(items);
}

fn texts(item: &Item) -> Vec<&str> {
    item.each().unwrap_or_default().iter().filter_map(|item| item.text().ok()).collect()
}

/// The values with commas between, and in brackets if `read` would not otherwise give them back.
/// A list that looks like `1,200` gets them too, unless it was typed without.
fn joined(item: &Item, read: fn(&Span) -> Vec<Span>, is_as_typed: bool) -> String {
    let texts = texts(item);
    let plain = texts.join(",");
    if plain.starts_with('[')
        || !read(&Span::alone("", &plain)).iter().map(Span::text).eq(texts.iter().copied())
    {
        let quoted =
            |text: &&str| if text.contains('\'') { format!("\"{text}\"") } else { format!("'{text}'") };
        format!("[{}]", texts.iter().map(quoted).join(","))
    } else if texts.len() > 1 && could_be_thousands(&plain) && !is_as_typed {
        format!("[{plain}]")
    } else {
        plain
    }
}
