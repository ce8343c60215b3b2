//! One summary and one distribution across a batch of scenarios.

use indexmap::IndexSet;

use super::csv::{Dialect, Reader, Writer};
use super::rows::{Datum, Listing};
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

/// A scenario of a batch, whose results are on the disk.
pub struct Member {
    /// The path of its result folder from the batch's.
    pub name: String,
    pub outline: Outline,
    pub dialect: Dialect,
    /// The files in that folder.
    pub files: Vec<String>,
}

impl Member {
    pub fn has(&self, file: &str) -> bool {
        self.files.iter().any(|found| found == file)
    }
}

pub type Open<'o> = &'o dyn Fn(&Member, Listing) -> Result<Reader>;

/// One of the two tables of all the members, under all their columns. One file is open at a time.
pub struct Joined<'j> {
    pub listing: Listing,
    pub header: Vec<String>,
    members: &'j [Member],
    open: Open<'j>,
    /// For each member, which of its columns stands under each heading.
    columns: Vec<Vec<Option<usize>>>,
}

impl<'j> Joined<'j> {
    pub fn new(members: &'j [Member], listing: Listing, open: Open<'j>) -> Result<Self> {
        let (mut leading, mut figures) =
            (IndexSet::from(headings::LEADING.map(str::to_owned)), IndexSet::new());
        let mut headers = Vec::new();
        for member in members {
            let mut of_points = open(member, listing)?.header;
            let outcome = of_points.iter().position(|heading| heading == headings::OUTCOME);
            let of_figures = of_points.split_off(outcome.unwrap_or(of_points.len()));
            leading.extend(of_points.iter().cloned());
            figures.extend(of_figures.iter().cloned());
            headers.push((of_points, of_figures));
        }
        figures.sort_by_key(|figure| figure == headings::SIMULATED_CHANCE);
        let columns = headers.iter().map(|(of_points, of_figures)| {
            let find = |header: &[String], heading| header.iter().position(|own| own == heading);
            let later = figures.iter().map(|heading| Some(of_points.len() + find(of_figures, heading)?));
            leading.iter().map(|heading| find(of_points, heading)).chain(later).collect()
        });
        let renamed = figures.iter().map(|figure| headings::of_further(figure, leading.contains(figure)));
        let header = leading.iter().cloned().chain(renamed).collect();
        Ok(Self { listing, header, members, open, columns: columns.collect() })
    }

    /// Hands on the first rows, up to so many.
    pub fn rows(&self, mut most: u64, mut visit: impl FnMut(&[Datum]) -> Result<()>) -> Result<()> {
        for (member, columns) in self.members.iter().zip(&self.columns) {
            let mut reader = (self.open)(member, self.listing)?;
            while most > 0 && reader.advance()? {
                let cells = columns.iter().map(|at| at.map_or(Datum::Empty, |at| reader.cell(at)));
                visit(&cells.collect::<Vec<_>>())?;
                most -= 1;
            }
        }
        Ok(())
    }

    pub fn write_csv(&self, dialect: Dialect, output: Output) -> Result<()> {
        let mut writer = Writer::new(dialect, &self.header, output)?;
        self.rows(u64::MAX, |cells| writer.row(cells))?;
        writer.finish()
    }

    /// How many rows each member has.
    pub fn lengths(&self) -> impl Iterator<Item = u64> {
        self.members.iter().map(|member| match self.listing {
            Listing::Summary => member.outline.tally.outcomes,
            Listing::Distribution => member.outline.tally.values,
        })
    }
}
