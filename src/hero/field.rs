//! What a hero is made of, and the values that each field takes.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::table::{Choices, rows, table};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{advise, listed, same, suggest};
use crate::text::numbers::{self, Comma};

/// One thing that can be known about a hero.
#[derive(Debug)]
pub struct Field {
    /// Its key in a hero file.
    pub name: String,
    /// What players call it.
    pub label: String,
    pub takes: Takes,
    /// The field that would mislead without this one, or `*` for all.
    qualifies: String,
}

#[derive(Debug)]
pub enum Takes {
    Whole(RangeInclusive<i32>),
    Truth,
    Word(Choices),
    Names(Choices),
}

/// A word is always one of the tables' own, so no text of a paste gets past the reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Whole(i32),
    Truth(bool),
    Word(&'static str),
    /// In alphabetical order, each once.
    Names(Vec<&'static str>),
}

static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let field = |[name, label, takes, qualifies]: [String; 4]| Field {
        name,
        label,
        takes: Takes::declared(&takes),
        qualifies,
    };
    rows(table!("fields")).map(field).collect()
});

impl Takes {
    fn declared(text: &str) -> Self {
        let bound = |text: &str| text.parse().expect("a field's bound is a number");
        match (text.split_once(" of "), text.split_once("..")) {
            (Some(("one", list)), _) => Self::Word(Choices::of(list)),
            (Some((_, list)), _) => Self::Names(Choices::of(list)),
            (_, Some((least, most))) => Self::Whole(bound(least)..=bound(most)),
            _ => Self::Truth,
        }
    }
}

impl Field {
    pub fn all() -> &'static [Self] {
        &FIELDS
    }

    /// The field with this name or label.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = FIELDS.iter().find(|field| same(&field.name, name) || same(&field.label, name));
        found.ok_or_else(|| {
            let names = || FIELDS.iter().map(|field| &field.name);
            Diagnostic::new(format!("a hero has no field `{name}`"))
                .help_if(suggest(name, names()))
                .help(format!("the fields are {}; remove any other", listed(names())))
        })
    }

    pub(super) fn qualifies(&self, other: &Self) -> bool {
        self.qualifies == "*" || self.qualifies == other.name
    }

    /// Reads a value as a person types it. A list has commas, semicolons or line breaks.
    pub(super) fn read(&self, text: &str) -> Result<Value> {
        let refusal = |text: &str| Diagnostic::new(format!("`{}` cannot be \"{text}\"", self.name));
        let word = |choices: &Choices, text: &str| {
            choices.find(text).ok_or_else(|| {
                let advice = advise(text, choices.names());
                refusal(text).help(advice.unwrap_or_else(|| {
                    "check the spelling; if it is right, no event covers it, so leave it out".into()
                }))
            })
        };
        match &self.takes {
            Takes::Whole(range) => {
                let advice = format!("write a whole number from {} to {}", range.start(), range.end());
                let number = numbers::whole(text, Comma::Thousands)
                    .map_err(|error| error.about(&format!("`{}`", self.name)).help(&advice))?;
                let fitting = i32::try_from(number).ok().filter(|number| range.contains(number));
                fitting.map(Value::Whole).ok_or_else(|| refusal(text).help(advice))
            }
            Takes::Truth => numbers::boolean(text)
                .map(Value::Truth)
                .ok_or_else(|| refusal(text).help("write true or false")),
            Takes::Word(choices) => word(choices, text).map(Value::Word),
            Takes::Names(choices) => {
                let names = text.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty());
                let names: BTreeSet<_> = names.map(|name| word(choices, name)).collect::<Result<_>>()?;
                Ok(Value::Names(names.into_iter().collect()))
            }
        }
    }
}

/// As a person would type it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Word(word) => word.fmt(f),
            Self::Names(names) => names.join(", ").fmt(f),
        }
    }
}
