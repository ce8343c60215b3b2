//! Results in the forms that people take away. None of this touches the disk.
//!
//! Programs get every row, streamed as the points come: `rows`, `csv`, `json` and `raw`. People get
//! what a `digest` keeps: `focus` picks the outcomes that matter, `answer`, `table` and `charts` word
//! and arrange them once, and `terminal`, `markup`, `html` and `xlsx` draw that. `formats` chooses.

mod amount;
mod answer;
pub mod axes;
pub mod batch;
pub mod catalogue;
mod charts;
mod crosstab;
pub mod csv;
mod declared;
mod defaults;
pub mod diff;
mod digest;
mod focus;
mod formats;
pub mod html;
mod json;
pub mod markup;
mod number;
mod raw;
pub mod record;
pub mod reference;
pub mod rows;
mod subject;
mod table;
mod tactic;
pub mod terminal;
pub mod words;
#[cfg(feature = "workbook")]
pub mod xlsx;

use std::io::{self, Write};

use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::Scenario;
use crate::study::{Block, PointResult, Settings};
pub use digest::{Digest, Tally};
pub use formats::{Document, Format, Options, Reports};

/// The rows that a spreadsheet holds under its header.
pub const SHEET_ROWS: u64 = 1_048_575;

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

fn write_whole(mut output: Output, contents: &[u8]) -> Result<()> {
    output.write_all(contents)?;
    Ok(output.flush()?)
}

/// A format that takes the points as they come, so that a sweep of any length needs little memory.
trait Stream: Send {
    fn finish(self: Box<Self>, digest: &mut Digest) -> Result<()>;

    fn point(&mut self, _point: &PointResult) -> Result<()> {
        Ok(())
    }

    /// As [`crate::study::Receiver::trial_outcomes`].
    fn trial_outcomes(&mut self, _outcomes: &[String]) -> Result<()> {
        Ok(())
    }

    /// As [`crate::study::Receiver::trials`].
    fn trials(&mut self, _point: &PointResult, _block: &Block) -> Result<()> {
        Ok(())
    }
}

impl From<io::Error> for Diagnostic {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string()).help("see that the folder can be written to and the disk has room")
    }
}
