//! Readers of a number within bounds, of a truth and of a word from a list, for keys and flags alike.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{advise, fold};
use crate::text::numbers::{self, Comma};

/// Counts stay exact in a spreadsheet up to 15 digits.
const MOST_TRIALS: u64 = 999_999_999_999_999;

pub fn bounded<T>(what: &str, text: &str, range: RangeInclusive<T>) -> Result<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let advice = format!("{what} takes a whole number from {} to {}", range.start(), range.end());
    match numbers::whole(text, Comma::Thousands).map(T::try_from) {
        Ok(Ok(number)) if range.contains(&number) => Ok(number),
        Ok(_) => Err(Diagnostic::new(format!("{what} cannot be {text}")).help(advice)),
        Err(error) => Err(error.about(what).help(advice)),
    }
}

pub fn trials(text: &str) -> Result<u64> {
    bounded("trials", text, 1..=MOST_TRIALS)
}

pub fn seed(text: &str) -> Result<u64> {
    bounded("seed", text, 0..=u64::MAX)
}

pub fn truth(what: &str, text: &str) -> Result<bool> {
    numbers::boolean(text).ok_or_else(|| Diagnostic::new(format!("`{what}` takes true or false")))
}

/// The one of `choices` that the text names.
pub fn one_of<T: Copy>(what: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| fold(choice.0) == fold(text)).map(|choice| choice.1);
    let advice = || advise(text, choices.iter().map(|choice| choice.0));
    found.ok_or_else(|| Diagnostic::new(format!("{what} cannot be \"{text}\"")).help_if(advice()))
}

/// Which engines run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    #[default]
    Both,
    Simulate,
    Exact,
}

impl Method {
    pub const ALL: [(&str, Self); 3] =
        [("both", Self::Both), ("simulate", Self::Simulate), ("exact", Self::Exact)];

    pub fn read(text: &str) -> Result<Self> {
        one_of("method", text, &Self::ALL)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}
