//! A scenario's results, read back from its two tables.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::figures::StoredOutcome;
use crate::diagnostic::{Diagnostic, Result};
use crate::distribution::{Counts, Distribution};
use crate::report::csv::Reader;
use crate::report::record::Record;
use crate::report::rows::{Datum, Listing};
use crate::scenario::headings::{GAME, LEADING, OUTCOME, PARAM_PREFIX, POINT, SCENARIO};
use crate::study::Verdict;

#[derive(Default)]
pub struct Results {
    /// The event, the game and the parameters.
    pub headings: Vec<String>,
    /// By their numbers.
    pub points: IndexMap<String, StoredPoint, FxBuildHasher>,
    /// The words of the scenario and its tables, among which are the parameters that it gives.
    words: FxHashSet<String>,
}

pub struct StoredPoint {
    /// One for each heading.
    pub cells: Vec<String>,
    pub has_failed: bool,
    pub outcomes: IndexMap<String, StoredOutcome, FxBuildHasher>,
}

impl Results {
    pub fn read(record: &Record, summary: Reader, distribution: Reader) -> Result<Self> {
        let texts = record.inputs.iter().filter(|(path, _)| !path.ends_with(".rules")).map(|(_, text)| text);
        let is_a_gap = |character: char| !character.is_alphanumeric() && character != '_';
        let words = texts.chain(&record.set).flat_map(|text| text.split(is_a_gap));
        let mut results = Self { words: words.map(str::to_lowercase).collect(), ..Self::default() };
        results.read_summary(summary).map_err(|error| error.about(Listing::Summary.file()))?;
        results.read_distribution(distribution).map_err(|error| error.about(Listing::Distribution.file()))?;
        Ok(results)
    }

    fn read_summary(&mut self, mut table: Reader) -> Result<()> {
        let [point, outcome, trials, exact_mean, sd, min, max, unassigned, verdict] = columns(
            &table,
            [POINT, OUTCOME, "trials", "exact_mean", "sd", "min", "max", "unassigned", "verdict"],
        )?;
        let described: Vec<_> =
            (0..outcome).filter(|&at| ![SCENARIO, POINT].contains(&&*table.header[at])).collect();
        self.headings = described.iter().map(|&at| table.header[at].clone()).collect();
        while table.advance()? {
            let point = self.points.entry(table.text(point).to_owned()).or_insert_with(|| StoredPoint {
                cells: described.iter().map(|&at| table.text(at).to_owned()).collect(),
                has_failed: table.text(verdict) == Verdict::Failed.name(),
                outcomes: IndexMap::default(),
            });
            let [cut_below, cut_above] = [min, max].map(|end| table.text(end).is_empty());
            let unlisted =
                |unassigned| Distribution { chances: Vec::new(), unassigned, cut_below, cut_above };
            let exact = number(&table, unassigned)?.map(unlisted);
            let figures = StoredOutcome {
                trials: number(&table, trials)?.unwrap_or(0.0) as u64,
                exact_moments: number(&table, exact_mean)?.zip(number(&table, sd)?),
                exact,
                counts: Counts::default(),
            };
            if !point.has_failed && !table.text(outcome).is_empty() {
                point.outcomes.insert(table.text(outcome).to_owned(), figures);
            }
        }
        if self.points.is_empty() { Err(damaged("it has no rows")) } else { Ok(()) }
    }

    fn read_distribution(&mut self, mut table: Reader) -> Result<()> {
        let [point, outcome, value, count, exact] =
            columns(&table, [POINT, OUTCOME, "value", "count", "exact"])?;
        while table.advance()? {
            let point = self.points.get_mut(table.text(point));
            let figures = point.and_then(|point| point.outcomes.get_mut(table.text(outcome)));
            let figures = figures.ok_or_else(|| damaged("it has rows that the summary lacks"))?;
            let value = number(&table, value)?.ok_or_else(|| damaged("a row has no value"))? as i32;
            if let Some(count) = number(&table, count)?.filter(|&count| count > 0.0) {
                figures.counts.0.push((value, count as u64));
            }
            if let Some((distribution, chance)) = figures.exact.as_mut().zip(number(&table, exact)?) {
                distribution.chances.push((value, chance));
            }
        }
        match self.points.values().flat_map(|point| point.outcomes.values()).all(StoredOutcome::is_whole) {
            true => Ok(()),
            false => Err(damaged("its rows do not add up to what the summary says")),
        }
    }

    /// The headings that tell its points apart. Other parameters follow from these or are the same
    /// throughout, so that two runs match up even where a game or a rule gives them other values.
    pub fn keys(&self) -> Vec<&str> {
        let is_given = |heading: &str| {
            heading == GAME
                || self.words.contains(&heading.strip_prefix(PARAM_PREFIX).unwrap_or(heading).to_lowercase())
        };
        let mut candidates: Vec<_> = self.headings.iter().enumerate().collect();
        candidates.sort_by_key(|candidate| !is_given(candidate.1));
        let (mut keys, mut groups, mut count) = (Vec::new(), vec![0; self.points.len()], 1);
        for (at, heading) in candidates {
            if count >= self.points.len() {
                break;
            }
            let mut finer = FxHashMap::default();
            for (group, point) in groups.iter_mut().zip(self.points.values()) {
                let next = finer.len();
                *group = *finer.entry((*group, &point.cells[at])).or_insert(next);
            }
            keys.extend((finer.len() > count).then_some(heading.as_str()));
            count = finer.len();
        }
        keys
    }

    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings.iter().position(|own| own == heading)
    }
}

fn columns<const N: usize>(table: &Reader, headings: [&str; N]) -> Result<[usize; N]> {
    let found = headings.map(|heading| table.header.iter().position(|own| own == heading));
    match table.header.iter().take(LEADING.len()).eq(LEADING) && found.iter().all(Option::is_some) {
        true => Ok(found.map(Option::unwrap_or_default)),
        false => Err(damaged("its headings are not luckstone's")),
    }
}

fn number(table: &Reader, column: usize) -> Result<Option<f64>> {
    match table.cell(column) {
        Datum::Text(text) => Err(damaged(&format!("\"{text}\" stands under `{}`", table.header[column]))),
        cell => Ok(cell.number()),
    }
}

fn damaged(reason: &str) -> Diagnostic {
    Diagnostic::new(format!("this is damaged: {reason}")).help("run its scenario again")
}
