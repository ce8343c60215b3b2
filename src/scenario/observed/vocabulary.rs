//! The words that mean something in a log of one scenario.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::scenario::experiment::Experiment;
use crate::scenario::headings;
use crate::text::names::{Name, fold};
use crate::text::numbers::{Comma, boolean, whole};

pub const VALUE: &str = "value";
pub const COUNT: &str = "count";
pub const OTHER_COUNTS: [&str; 7] =
    ["counts", "times", "freq", "frequency", "observed", "occurrences", "tally"];
/// It heads the counts of a tally about as often as the numbers of a log's rows.
pub const N: &str = "n";
pub const ITEMS: [&str; 4] = ["item", "items", "drop", "loot"];
/// How many rows are looked at to see what a column holds.
pub const SAMPLE: usize = 1000;
pub const NEVER_COUNTS: [&str; 12] =
    ["#", "id", "index", "row", "rownames", "turn", "time", "date", "day", "point", "trial", "seed"];
#[rustfmt::skip]
pub const SHARES: [&str; 13] = [
    "share", "shares", "percent", "percentage", "pct", "%", "proportion", "fraction", "probability", "prob",
    "chance", "rate", "relative_frequency",
];

pub struct Vocabulary<'v> {
    pub experiment: &'v Experiment,
    /// By their keys.
    pub outcomes: FxHashMap<String, &'v str>,
    /// What stands before an `_` in an outcome's key, as `result` does in `result_wish`.
    stems: BTreeSet<String>,
}

impl<'v> Vocabulary<'v> {
    pub fn of(experiment: &'v Experiment) -> Self {
        let outcomes: FxHashMap<_, _> = experiment.all_outcomes().map(|name| (fold(name), name)).collect();
        let stems =
            outcomes.keys().flat_map(|key| key.match_indices('_').map(|(at, _)| key[..at].to_owned()));
        Self { experiment, stems: stems.collect(), outcomes }
    }

    pub fn is_item(&self, name: &str) -> bool {
        self.experiment.sweeps.iter().any(|sweep| sweep.question.signature.item(name).is_some())
    }

    pub fn has_items(&self) -> bool {
        self.outcomes.values().any(|name| self.is_item(name))
    }

    /// Whether it heads a column of what came.
    pub fn is_outcome(&self, heading: &str) -> bool {
        let key = fold(heading);
        key == VALUE || self.outcomes.contains_key(&key) || self.stems.contains(&key)
    }

    pub fn is_count(&self, heading: &str) -> bool {
        [COUNT, N].iter().chain(&OTHER_COUNTS).any(|count| *count == fold(heading))
    }

    /// Whether a column with this heading is put to use.
    pub fn is_heading(&self, heading: &str) -> bool {
        let key = fold(heading);
        [headings::OUTCOME, headings::GAME].iter().chain(&ITEMS).any(|standing| *standing == key)
            || self.experiment.column(&key).is_some()
            || self.is_count(heading)
            || self.is_outcome(heading)
    }

    /// The heading for a column of these cells, if they are all numbers, truths, items or words of one outcome.
    pub fn heading_over(&self, cells: &[&str]) -> Option<&str> {
        let all = |fits: &dyn Fn(&str) -> bool| !cells.is_empty() && cells.iter().all(|cell| fits(cell));
        let has_words = |stem: &&String| {
            all(&|cell| self.outcomes.contains_key(&format!("{stem}_{}", fold(cell))))
                && !self.experiment.words_of(&Name::new(*stem, self.experiment.span.clone())).is_empty()
        };
        let is_drop = |word: &str| !word.is_empty() && is_nothing(word) || self.is_item(word.trim());
        if let Some(stem) = self.stems.iter().find(has_words) {
            Some(stem)
        } else if all(&|cell| whole(cell, Comma::Thousands).is_ok()) || all(&|cell| boolean(cell).is_some()) {
            Some(VALUE)
        } else {
            all(&|cell| cell.split(';').all(is_drop)).then_some(ITEMS[0])
        }
    }

    /// Whether a cell under this heading names an outcome, a word or a parameter's value.
    pub fn is_meant(&self, heading: &str, cell: &str) -> bool {
        let (heading, key) = (fold(heading), fold(cell));
        let mut params = self.experiment.params();
        heading == headings::SCENARIO
            || heading == headings::OUTCOME && self.outcomes.contains_key(&key)
            || self.is_item(cell)
            || self.outcomes.contains_key(&format!("{heading}_{key}"))
            || params.any(|param| param.name.key == heading && param.read(cell, Comma::Thousands).is_ok())
    }
}

/// Whether this is what people write where an event gave no item.
pub fn is_nothing(word: &str) -> bool {
    ["", "nothing", "none"].contains(&fold(word).as_str())
}
