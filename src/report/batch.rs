//! One summary across a batch of scenarios.

use std::borrow::Cow;
use std::io::Read;

use indexmap::IndexSet;

use super::csv::{Dialect, Writer};
use super::{Output, Tally};
use crate::diagnostic::Result;
use crate::scenario::headings;
use crate::text::numbers::{Comma, real};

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

/// Joins the `summary.csv` files of scenarios, one for each of `dialects`, under all their columns.
/// `open` is called twice for each, so that only one is open at a time.
pub fn join_summaries<R: Read>(
    dialects: &[Dialect],
    open: impl Fn(usize) -> Result<R>,
    dialect: Dialect,
    output: Output,
) -> Result<()> {
    let reader = |at: usize| {
        open(at).map(|file| csv::ReaderBuilder::new().delimiter(dialects[at].separator()).from_reader(file))
    };
    let (mut leading, mut figures) = (IndexSet::from(headings::LEADING.map(str::to_owned)), IndexSet::new());
    let mut headers = Vec::new();
    for at in 0..dialects.len() {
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
        let (theirs, ours) = if dialect.decimal_comma { (".", ",") } else { (",", ".") };
        let differs = dialects[at].decimal_comma != dialect.decimal_comma;
        for record in reader(at)?.records() {
            let record = record?;
            let respelt = |place: usize| match &record[place] {
                figure if differs && place > *outcome && real(figure, Comma::Unknown).is_ok() => {
                    Cow::Owned(figure.replace(theirs, ours))
                }
                cell => Cow::Borrowed(cell),
            };
            let cells: Vec<_> = places.iter().map(|place| place.map(respelt).unwrap_or_default()).collect();
            writer.verbatim(cells.iter().map(|cell| cell.as_bytes()))?;
        }
    }
    writer.finish()
}
