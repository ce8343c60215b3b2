//! `results.xlsx`: the answer, charts, the tables with typed cells, and the run's settings.

mod answer;
mod cells;
mod drawings;
pub mod joint;
mod legend;
mod listing;

use itertools::Itertools;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::answer::Answer;
use super::number::{self, grouped};
use super::rows::{Datum, Listing};
use super::table::{Medium, View};
use super::words::Origin;
use super::{Digest, Output, Run, Stream, axes, charts, words, write_whole};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::Method;
use crate::study::PointResult;
use listing::ListingSheet;

/// A workbook is built in memory, at about 150 bytes a cell. These keep a run under 500 MB, and every
/// sheet far below a spreadsheet's limit on rows.
const SUMMARY_CELLS: usize = 1_000_000;
const DISTRIBUTION_CELLS: usize = 800_000;

impl From<XlsxError> for Diagnostic {
    fn from(error: XlsxError) -> Self {
        Self::new(format!("cannot make the workbook: {error}"))
            .help("leave `xlsx` out of `--format`, and open the CSVs")
    }
}

pub struct Book<'r> {
    run: Run<'r>,
    tables: [ListingSheet<'r>; 2],
    output: Output<'r>,
}

impl<'r> Book<'r> {
    pub fn new(run: Run<'r>, output: Output<'r>) -> Result<Self> {
        let tables = [
            ListingSheet::new(run, Listing::Summary, SUMMARY_CELLS)?,
            ListingSheet::new(run, Listing::Distribution, DISTRIBUTION_CELLS)?,
        ];
        Ok(Self { run, tables, output })
    }
}

impl Stream for Book<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        self.tables.iter_mut().try_for_each(|table| table.add(point))
    }

    /// Each sheet that is cut short adds to the digest's `omissions`.
    fn finish(self: Box<Self>, digest: &mut Digest) -> Result<()> {
        let Self { run, tables, output } = *self;
        let tables: Vec<_> =
            tables.into_iter().map(|table| table.close(&mut digest.omissions)).collect::<Result<_>>()?;
        let view = View::new(run, digest, Medium::Workbook);
        let answer = Answer::new(&view);
        let mut sheets = answer::sheets(&view, &answer)?;
        let mut drawings =
            drawings::sheets(&[charts::of_sweep(&view), charts::of_points(&view)])?.into_iter();
        sheets.extend(drawings.next().into_iter().chain(tables));
        sheets.extend([legend::sheet()?, settings(run, digest)?].into_iter().chain(drawings));

        let mut book = new_book()?;
        sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
        write_whole(output, &book.save_to_buffer()?)
    }
}

fn new_book() -> Result<Workbook> {
    let mut book = Workbook::new();
    // The time of writing would make each run's bytes differ.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    book.set_properties(&DocProperties::new().set_creation_datetime(&created));
    Ok(book)
}

/// If rows are missing, says so under the last one and in `omissions`.
fn note_missing_rows(sheet: &mut Worksheet, kept: u32, all: u64, omissions: &mut Vec<String>) -> Result<()> {
    if u64::from(kept) < all {
        let (name, shown, all) = (sheet.name(), grouped(kept), grouped(all));
        let omission =
            format!("the {name} sheet has only the first {shown} of {all} rows; {name}.csv has them all");
        let warning = Format::new().set_bold().set_font_color(cells::RED);
        sheet.set_tab_color(cells::RED).write_string_with_format(kept + 2, 0, &omission, &warning)?;
        omissions.push(omission);
    }
    Ok(())
}

fn settings(run: Run, digest: &Digest) -> Result<Worksheet> {
    let [given, filled, assumed] = [Origin::Question, Origin::Hero, Origin::Default]
        .map(|origin| words::typed(&words::fixed(run.scenario, &digest.points, origin)));
    let text = |text: &str| Datum::text(text.to_owned());
    let played = |cell| if run.settings.method == Method::Exact { Datum::Empty } else { cell };
    let swept = axes::swept(run.scenario).into_iter().map(|axis| axes::name(run.scenario, axis)).join(", ");
    let mut rows = vec![
        ("scenario", text(run.name)),
        ("title", text(run.title())),
        ("question", text(&words::question(run.scenario))),
        ("method", text(run.settings.method.name())),
        ("trials", played(Datum::Int(run.settings.trials as i64))),
        ("seed", played(text(&number::seed(run.settings.seed)))),
        ("points", Datum::Int(digest.tally.points as i64)),
        ("swept", text(&swept)),
        ("given", text(&given)),
        ("assumed", text(&assumed)),
        ("from the hero", text(&filled)),
    ];
    rows.extend(words::held_fixed(run.scenario).iter().map(|held| ("held fixed", text(held))));
    rows.push(("findings", text(&digest.tally.verdicts())));
    rows.extend(digest.omissions.iter().map(|omission| ("left out", text(omission))));
    rows.push(("version", text(concat!("luckstone ", env!("CARGO_PKG_VERSION")))));
    rows.retain(|(_, value)| *value != Datum::Empty && *value != text(""));

    let mut sheet = cells::headed("settings", &["setting", "value"])?;
    let left = Format::new().set_align(FormatAlign::Left);
    sheet.set_column_width(1, 100)?.set_column_format(1, &left)?;
    for (row, (name, value)) in (1..).zip(rows) {
        sheet.write_string(row, 0, name)?;
        cells::write(&mut sheet, row, 1, &value)?;
    }
    Ok(sheet)
}
