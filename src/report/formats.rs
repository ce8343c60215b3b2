//! The formats, and the one place that says what each of them writes.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::csv::{self, Dialect};
use super::markup::Markup;
use super::rows::Listing;
use super::table::{Medium, View, values};
use super::{Destination, Digest, Output, Run, Stream, html, json, raw, tactic, terminal, write_whole};
use crate::diagnostic::{Diagnostic, Result};
use crate::study::{Block, PointResult, Receiver};

/// A form of the results. A run writes the two CSVs whichever are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "native", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Csv,
    Xlsx,
    Html,
    Wiki,
    #[cfg_attr(feature = "native", value(alias = "md"))]
    Markdown,
    Json,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub formats: Vec<Format>,
    pub dialect: Dialect,
}

/// One thing that can be written of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    /// The answer in sentences and plain tables.
    Text,
    Csv(Listing),
    Trials,
    Tactic,
    PivotCsv,
    Json,
    /// It links to the other files, if it has them beside it.
    Page {
        is_alone: bool,
    },
    Workbook,
    Summary(Markup),
    Pivot(Markup),
    Distribution(Markup),
}

impl Document {
    /// Its name in a folder of results.
    pub fn file(self) -> String {
        let named = |stem, markup| format!("{stem}.{}", if markup == Markup::Wiki { "wiki" } else { "md" });
        match self {
            Self::Text => "answer.txt".into(),
            Self::Csv(listing) => listing.file().into(),
            Self::Trials => raw::FILE.into(),
            Self::Tactic => tactic::FILE.into(),
            Self::PivotCsv => "pivot.csv".into(),
            Self::Json => "results.json".into(),
            Self::Page { .. } => html::FILE.into(),
            Self::Workbook => "results.xlsx".into(),
            Self::Summary(markup) => named("summary", markup),
            Self::Pivot(markup) => named("pivot", markup),
            Self::Distribution(markup) => named("distribution", markup),
        }
    }

    /// All that a run leaves in its folder.
    pub fn of_run(run: Run, formats: &[Format]) -> Vec<Self> {
        let mut documents = Listing::BOTH.map(Self::Csv).to_vec();
        documents.extend(run.scenario.raw.then_some(Self::Trials));
        documents.extend(run.scenario.aim().map(|_| Self::Tactic));
        if run.scenario.pivot.is_some() {
            documents.extend([Self::PivotCsv, Self::Pivot(Markup::Wiki), Self::Pivot(Markup::Markdown)]);
        }
        documents
            .extend(formats.iter().filter(|&&format| format != Format::Csv).map(|&format| Self::of(format)));
        documents
    }

    fn of(format: Format) -> Self {
        match format {
            Format::Csv => Self::Csv(Listing::Summary),
            Format::Xlsx => Self::Workbook,
            Format::Html => Self::Page { is_alone: false },
            Format::Wiki => Self::Summary(Markup::Wiki),
            Format::Markdown => Self::Summary(Markup::Markdown),
            Format::Json => Self::Json,
        }
    }

    /// The one that answers a question; with `by_value`, a row for each value.
    pub fn of_question(run: Run, format: Option<Format>, by_value: bool) -> Result<Self> {
        let has_pivot = run.scenario.pivot.is_some();
        Ok(match format.map(Self::of) {
            None | Some(Self::Csv(_)) if run.scenario.raw => Self::Trials,
            _ if run.scenario.raw => {
                return Err(Diagnostic::new("raw trials come only as CSV").help("leave out `--format`"));
            }
            None | Some(Self::Csv(_)) if by_value => Self::Csv(Listing::Distribution),
            Some(Self::Csv(_)) if has_pivot => Self::PivotCsv,
            Some(Self::Summary(markup)) if by_value => Self::Distribution(markup),
            Some(Self::Summary(markup)) if has_pivot => Self::Pivot(markup),
            Some(Self::Page { .. }) => Self::Page { is_alone: true },
            document => document.unwrap_or(Self::Text),
        })
    }

    /// The whole table of a question's tactic.
    pub fn of_tactic(run: Run) -> Result<Self> {
        let no_choice =
            || Diagnostic::new("this question has no choice to make").help("leave out `--tactic`");
        run.scenario.aim().map(|_| Self::Tactic).ok_or_else(no_choice)
    }

    fn open<'r>(self, run: Run<'r>, dialect: Dialect, output: Output<'r>) -> Result<Box<dyn Stream + 'r>> {
        let published = move |markup: Markup, tables: fn(&View) -> Vec<_>| {
            move |digest: &Digest| {
                let view = View::new(run, digest, Medium::Published);
                Ok(markup.tables(&view, &tables(&view)))
            }
        };
        Ok(match self {
            // The page offers neither, and is lighter without their code.
            Self::Text | Self::Json if cfg!(not(feature = "native")) => {
                return Err(Diagnostic::new("this build writes no text or JSON").help("open the CSVs"));
            }
            Self::Csv(listing) => Box::new(csv::ListingFile::new(run, listing, dialect, output)?),
            Self::Trials => Box::new(raw::TrialsFile::new(run, dialect, output)),
            Self::Tactic => Box::new(tactic::TacticFile::new(run, dialect, output)),
            Self::Json => Box::new(json::JsonFile::new(run, output)?),
            #[cfg(feature = "workbook")]
            Self::Workbook => Box::new(super::xlsx::Book::new(run, output)?),
            #[cfg(not(feature = "workbook"))]
            Self::Workbook => {
                return Err(Diagnostic::new("this build makes no workbooks").help("open the CSVs"));
            }
            Self::PivotCsv => Box::new(AtEnd(move |digest: &Digest| {
                digest.crosstab.write_csv(run.scenario, dialect, output)
            })),
            Self::Text => text(output, move |digest| Ok(terminal::answer(run, digest))),
            Self::Page { is_alone } => text(output, move |digest| html::report(run, digest, is_alone)),
            Self::Summary(markup) => text(output, published(markup, |view| view.published())),
            Self::Pivot(markup) => text(output, published(markup, |view| view.grid().into_iter().collect())),
            Self::Distribution(markup) => text(output, published(markup, |view| vec![values::table(view)])),
        })
    }
}

/// A document that is made from the digest, once the run is over.
struct AtEnd<F>(F);

impl<F: FnOnce(&Digest) -> Result<()> + Send> Stream for AtEnd<F> {
    fn finish(self: Box<Self>, digest: &mut Digest) -> Result<()> {
        self.0(digest)
    }
}

fn text<'r>(
    output: Output<'r>,
    make: impl FnOnce(&Digest) -> Result<String> + Send + 'r,
) -> Box<dyn Stream + 'r> {
    Box::new(AtEnd(move |digest: &Digest| write_whole(output, make(digest)?.as_bytes())))
}

/// Takes a study's results as they come, and writes some documents of them.
pub struct Reports<'r> {
    run: Run<'r>,
    streams: Vec<Box<dyn Stream + 'r>>,
    digest: Digest,
    /// Whether some document has a row for each value.
    pub lists_values: bool,
}

impl<'r> Reports<'r> {
    /// With no documents, it only makes the digest.
    pub fn new(run: Run<'r>, dialect: Dialect, documents: Vec<(Document, Output<'r>)>) -> Result<Self> {
        let lists_values = documents
            .iter()
            .any(|(document, _)| matches!(document, Document::Csv(Listing::Distribution) | Document::Json));
        let open = |(document, output)| Document::open(document, run, dialect, output);
        let streams = documents.into_iter().map(open).try_collect()?;
        Ok(Self { run, streams, digest: Digest::new(run.scenario), lists_values })
    }

    /// Every file that the options and the scenario ask for. All are opened now, so that one which
    /// cannot be written stops the run before it starts.
    pub fn in_files(run: Run<'r>, options: &Options, files: &'r dyn Destination) -> Result<Self> {
        let documents = Document::of_run(run, &options.formats).into_iter();
        let opened = documents.map(|document| Ok((document, files.create(&document.file())?)));
        Self::new(run, options.dialect, opened.collect::<Result<Vec<_>>>()?)
    }

    pub fn finish(mut self) -> Result<Digest> {
        self.streams.into_iter().try_for_each(|stream| stream.finish(&mut self.digest))?;
        Ok(self.digest)
    }
}

impl Receiver for Reports<'_> {
    fn point(&mut self, point: PointResult) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.point(&point))?;
        self.digest.add(self.run.scenario, point)
    }

    fn trial_outcomes(&mut self, outcomes: &[String]) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.trial_outcomes(outcomes))
    }

    fn trials(&mut self, point: &PointResult, block: &Block) -> Result<()> {
        self.streams.iter_mut().try_for_each(|stream| stream.trials(point, block))
    }
}
