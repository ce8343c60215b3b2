//! The keys of a scenario file, and the readers of those that flags can override.

use super::Method;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::names::{advise, fold};
use crate::text::numbers::{self, Comma};

/// Every key, with what it means.
pub const KEYS: [(&str, &str); 22] = [
    ("title", "A heading for the results."),
    ("event", "The event to play; see `luckstone list`."),
    (
        "expr",
        "One expression in place of an event. Its free names are parameters, and its outcome is `value`.",
    ),
    ("rules", "Your own rule file, or a list of them, relative to the scenario."),
    ("game", "One game or a list; see `luckstone list games`."),
    ("trials", "How many trials to simulate at each point."),
    ("seed", "The seed; by default a fresh one."),
    ("method", "Which engines run: both, simulate or exact."),
    ("params", "For each parameter a value, a list, \"a..b\", \"a..b step n\" or \"*\"."),
    ("cases", "A CSV with a column for each parameter and a row for each point."),
    ("outcomes", "Further outcomes, as expressions over the event's outcomes and parameters."),
    ("given", "Keep only the plays in which this condition holds."),
    ("repeat", "Play the event this many times, and add up each outcome."),
    ("until", "Play the event until this condition holds. The outcome is `tries`."),
    ("max_tries", "Where `until` gives up. It adds the outcome `succeeded`."),
    ("only", "The outcomes to report."),
    ("claims", "For an outcome, someone's figure or formula for its mean."),
    ("observed", "A CSV of real play, to test against the rule."),
    ("precision", "For an outcome, how narrow its interval must get: 0.01, or \"1%\" of the mean."),
    ("baseline", "The game or swept value that every other point is compared with."),
    ("pivot", "The rows, columns and figure of a grid."),
    ("raw", "Whether to write every trial to trials.csv."),
];

/// Counts stay exact in a spreadsheet up to 15 digits.
const MOST_TRIALS: i128 = 999_999_999_999_999;

pub fn bounded(what: &str, text: &str, low: i128, high: i128) -> Result<i128> {
    let advice = format!("{what} takes a whole number from {low} to {high}");
    match numbers::whole(text, Comma::Thousands) {
        Ok(number) if (low..=high).contains(&number) => Ok(number),
        Ok(_) => Err(Diagnostic::new(format!("{what} cannot be {text}")).help(advice)),
        Err(error) => Err(error.about(what).help(advice)),
    }
}

pub fn trials(text: &str) -> Result<u64> {
    bounded("trials", text, 1, MOST_TRIALS).map(|trials| trials as u64)
}

pub fn seed(text: &str) -> Result<u64> {
    bounded("seed", text, 0, u64::MAX.into()).map(|seed| seed as u64)
}

/// The one of `choices` that the text names.
pub fn one_of<T: Copy>(what: &str, text: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| fold(choice.0) == fold(text)).map(|choice| choice.1);
    let advice = || advise(text, choices.iter().map(|choice| choice.0));
    found.ok_or_else(|| Diagnostic::new(format!("{what} cannot be \"{text}\"")).help_if(advice()))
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
