//! One summary across a batch of scenarios.

use std::io::Read;

use indexmap::IndexSet;

use super::csv::{Dialect, Writer};
use super::{Output, Tally};
use crate::diagnostic::Result;
use crate::scenario::headings;

/// What a batch's index says of one scenario.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Outline {
    pub title: String,
    pub question: String,
    pub tally: Tally,
}

impl Outline {
    pub fn new(run: super::Run, tally: Tally) -> Self {
        Self { title: run.title().to_owned(), question: super::words::question(run.scenario), tally }
    }
}

/// Joins the scenarios' `summary.csv` files under all their columns. `open` is called twice for
/// each, so that only one is open at a time.
pub fn join_summaries<R: Read>(
    count: usize,
    open: impl Fn(usize) -> Result<R>,
    dialect: Dialect,
    output: Output,
) -> Result<()> {
    let reader = |at| {
        Ok::<_, crate::diagnostic::Diagnostic>(
            csv::ReaderBuilder::new().delimiter(dialect.separator()).from_reader(open(at)?),
        )
    };
    let (mut leading, mut figures) = (IndexSet::new(), IndexSet::new());
    let mut headers = Vec::new();
    for at in 0..count {
        let header: Vec<String> = reader(at)?.headers()?.iter().map(str::to_owned).collect();
        let outcome = header.iter().position(|heading| heading == headings::OUTCOME).unwrap_or(header.len());
        leading.extend(header[..outcome].iter().cloned());
        figures.extend(header[outcome..].iter().cloned());
        headers.push((header, outcome));
    }
    let renamed = figures.iter().map(|figure| headings::of_further(figure, leading.contains(figure)));
    let mut writer =
        Writer::new(dialect, &leading.iter().cloned().chain(renamed).collect::<Vec<_>>(), output)?;
    for (at, (header, outcome)) in headers.iter().enumerate() {
        let find = |heading: &String, within: std::ops::Range<usize>| {
            within.into_iter().find(|&place| header[place] == *heading)
        };
        let of_params = leading.iter().map(|heading| find(heading, 0..*outcome));
        let places: Vec<_> =
            of_params.chain(figures.iter().map(|heading| find(heading, *outcome..header.len()))).collect();
        for record in reader(at)?.byte_records() {
            let record = record?;
            writer.verbatim(
                places.iter().map(|place| place.and_then(|place| record.get(place)).unwrap_or_default()),
            )?;
        }
    }
    writer.finish()
}
