//! A hero as flat TOML, which players keep and edit.

use std::fmt;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::{Field, Hero, Takes, Value};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::plain;
use crate::text::toml::{self, Item};

const MOST_ERRORS: usize = 5;

/// A line such as `role = wizard` or `luck: 3`, whose value needs no quotes to be understood.
static BARE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*([\w -]+?)\s*(?:=|:\s)\s*([^\s"\[{#'][^"\\#]*?)\s*(#.*)?$"#)
        .expect("the expression is sound")
});

/// Whether at least half of the lines that say anything are `name = value`.
pub fn is_hero_file(text: &str) -> bool {
    let (mut settings, mut others) = (0, 0);
    for line in text.lines().map(str::trim_start) {
        let is_name =
            |name: &str| name.chars().map(plain).all(|c| c.is_alphanumeric() || " _-\"'".contains(c));
        match line.split_once(['=', '＝']) {
            Some((name, _)) if is_name(name) && name.contains(char::is_alphabetic) => settings += 1,
            _ => others += usize::from(line.starts_with(char::is_alphanumeric)),
        }
    }
    settings > 0 && settings >= others
}

/// Whether a TOML file has a hero's fields and nothing else, and so is no scenario.
pub fn is_kept_in(source: &Source) -> bool {
    read(source).is_ok_and(|hero| hero.values().count() > usize::from(hero.get("game").is_some()))
}

pub fn read(source: &Source) -> Result<Hero, Vec<Diagnostic>> {
    let lines: Vec<String> = source.text.lines().map(quoted).collect();
    let source: Arc<Source> = Source::new(&source.name, lines.join("\n"));
    let (mut hero, mut errors) = (Hero::default(), Vec::new());
    for (name, item) in toml::parse(&source)? {
        let field = Field::named(&name.text).and_then(|field| match hero.get(&field.name) {
            Some(_) => Err(Diagnostic::new(format!("`{}` is set twice", field.name)).help("remove one")),
            None => Ok(field),
        });
        match field.and_then(|field| Ok((field, value(field, &item)?))) {
            Ok((field, value)) => hero.put(field, value),
            Err(error) => errors.push(error.at(&name.span)),
        }
        if errors.len() == MOST_ERRORS {
            break;
        }
    }
    if errors.is_empty() { Ok(hero) } else { Err(errors) }
}

/// The line as TOML, if it lacks only its quotes or is the fence of a forum's code block.
fn quoted(line: &str) -> String {
    let line: String = line.chars().map(plain).collect();
    match BARE.captures(&line) {
        _ if line.trim_start().starts_with("```") => String::new(),
        Some(parts) if !line.contains('=') || !is_toml(&parts[2]) => {
            format!("{} = \"{}\"", &parts[1], &parts[2])
        }
        _ => line,
    }
}

fn is_toml(bare: &str) -> bool {
    bare.parse::<i32>().is_ok_and(|number| number.to_string() == bare) || bare.parse::<bool>().is_ok()
}

fn value(field: &Field, item: &Item) -> Result<Value> {
    match (&field.takes, &item.value) {
        (Takes::Names(_), toml::Value::List(items)) => {
            let names = items.iter().map(|item| item.read(|name| Ok(field.read(name)?.to_string())));
            field.read(&names.collect::<Result<Vec<_>>>()?.join(","))
        }
        _ => item.read(|text| field.read(text)),
    }
}

/// The hero file. No word of the tables needs an escape.
impl fmt::Display for Hero {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values().try_for_each(|(Field { name, .. }, value)| match value {
            Value::Word(word) => writeln!(f, "{name} = \"{word}\""),
            Value::Names(names) => {
                let lines: String = names.iter().map(|name| format!("  \"{name}\",\n")).collect();
                writeln!(f, "{name} = [\n{lines}]")
            }
            bare => writeln!(f, "{name} = {bare}"),
        })
    }
}
