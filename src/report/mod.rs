//! Results in the forms that people take away. Each format has a file, and none touches the disk.

pub mod batch;
pub mod catalogue;
mod charts;
pub mod csv;
mod digest;
pub mod html;
pub mod json;
pub mod markup;
mod number;
mod pivot;
pub mod raw;
pub mod record;
pub mod reference;
pub mod rows;
pub mod terminal;
pub mod words;
pub mod xlsx;

use std::borrow::Cow;
use std::io::{self, Write};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::games::catalogue::about;
use crate::scenario::Scenario;
use crate::study::{Block, PointResult, Receiver, Settings, Study};
pub use digest::{Digest, Tally};
use markup::Markup;
use rows::Sheet;

/// The rows that a spreadsheet holds under its header.
pub const SHEET_ROWS: u64 = 1_048_575;

/// A form of the results. The two CSVs are written whichever are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Xlsx,
    Html,
    Wiki,
    #[value(alias = "md")]
    Markdown,
    Json,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub formats: Vec<Format>,
    pub dialect: csv::Dialect,
}

/// The run that results belong to.
#[derive(Clone, Copy)]
pub struct Run<'r> {
    /// The scenario's name in the results.
    pub name: &'r str,
    pub scenario: &'r Scenario,
    pub settings: &'r Settings,
}

impl Run<'_> {
    pub fn title(&self) -> &str {
        self.scenario.title.as_deref().unwrap_or(self.name)
    }

    /// What the event says that it holds fixed, once for all the games that say the same.
    fn held_fixed(&self) -> IndexSet<String> {
        let said = self.scenario.sweeps.iter().map(|sweep| about(&sweep.question.signature).held_fixed);
        said.filter(|held| !held.is_empty()).collect()
    }
}

/// The text, or its first `most` characters and an ellipsis.
fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

pub type Output<'o> = Box<dyn Write + Send + 'o>;

/// Where result files go.
pub trait Destination: Sync {
    fn create(&self, name: &str) -> Result<Output<'_>>;

    /// A file that is made in one piece.
    fn put(&self, name: &str, contents: &[u8]) -> Result<()> {
        write_whole(self.create(name)?, contents)
    }
}

/// A format that takes the points as they come, so that a sweep of any length needs little memory.
pub trait Stream: Send {
    fn point(&mut self, point: &PointResult) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;

    /// As [`Receiver::trial_outcomes`].
    fn trial_outcomes(&mut self, _outcomes: &[String]) -> Result<()> {
        Ok(())
    }

    /// As [`Receiver::trials`].
    fn trials(&mut self, _point: &PointResult, _block: &Block) -> Result<()> {
        Ok(())
    }
}

impl From<io::Error> for Diagnostic {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string()).help("see that the folder can be written to and the disk has room")
    }
}

/// Hands what a study finds to each stream, and keeps a digest of it.
struct Collector<'s> {
    streams: Vec<Box<dyn Stream + 's>>,
    digest: Digest,
}

impl Receiver for Collector<'_> {
    fn point(&mut self, point: PointResult) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.point(&point))?;
        self.digest.add(point);
        Ok(())
    }

    fn trial_outcomes(&mut self, outcomes: &[String]) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.trial_outcomes(outcomes))
    }

    fn trials(&mut self, point: &PointResult, block: &Block) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.trials(point, block))
    }
}

/// Runs a study, and hands each point to the streams.
pub fn collect(study: &Study, streams: Vec<Box<dyn Stream + '_>>) -> Result<Digest> {
    let mut collector = Collector { streams, digest: Digest::default() };
    study.run(&mut collector)?;
    collector.streams.into_iter().try_for_each(Stream::finish)?;
    Ok(collector.digest)
}

/// Runs a study, and writes every file that the options and the scenario ask for.
pub fn write_all(run: Run, study: &Study, options: &Options, files: &dyn Destination) -> Result<Digest> {
    let dialect = options.dialect;
    let open = |format, name| options.formats.contains(&format).then(|| files.create(name)).transpose();
    // These two are made last, but a file in their way should stop the run before it starts.
    let (page, workbook) = (open(Format::Html, html::FILE)?, open(Format::Xlsx, xlsx::FILE)?);
    let mut book = workbook.as_ref().map(|_| xlsx::Book::new(run)).transpose()?;
    let mut streams: Vec<Box<dyn Stream>> = Vec::new();
    if let Some(book) = &mut book {
        streams.push(Box::new(book));
    }
    for sheet in Sheet::BOTH {
        streams.push(Box::new(csv::Table::new(run, sheet, dialect, files.create(sheet.file())?)?));
    }
    if run.scenario.raw {
        streams.push(Box::new(raw::Trials::new(run, dialect, files.create(raw::FILE)?)));
    }
    if let Some(pivot) = &run.scenario.pivot {
        streams.push(Box::new(pivot::Files::new(run, pivot, dialect, files)));
    }
    for format in &options.formats {
        match format {
            Format::Json => streams.push(Box::new(json::Document::new(run, files.create("results.json")?)?)),
            Format::Wiki => streams.push(Box::new(markup::Summary::new(
                run,
                Markup::Wiki,
                files.create("summary.wiki")?,
            )?)),
            Format::Markdown => streams.push(Box::new(markup::Summary::new(
                run,
                Markup::Markdown,
                files.create("summary.md")?,
            )?)),
            Format::Csv | Format::Xlsx | Format::Html => {}
        }
    }
    let mut digest = collect(study, streams)?;
    if let Some((book, output)) = book.zip(workbook) {
        write_whole(output, &book.close(&mut digest)?)?;
    }
    if let Some(output) = page {
        write_whole(output, html::report(run, &digest)?.as_bytes())?;
    }
    Ok(digest)
}

fn write_whole(mut output: Output, contents: &[u8]) -> Result<()> {
    Ok(output.write_all(contents).and_then(|()| output.flush())?)
}

/// The pivot as text, for where there are no files.
pub fn pivot_stream<'r>(
    run: Run<'r>,
    format: Option<Format>,
    dialect: csv::Dialect,
    output: Output<'r>,
) -> Option<Box<dyn Stream + 'r>> {
    Some(Box::new(pivot::Single::new(run, run.scenario.pivot.as_ref()?, format, dialect, output)))
}
