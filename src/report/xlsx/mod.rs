//! `results.xlsx`: the tables with typed cells, the pivot, charts, and the run's settings.

mod cells;
mod drawings;
mod table;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::number::{self, grouped};
use super::pivot::Grid;
use super::rows::{Cell, Sheet};
use super::{Digest, Run, Stream, charts, words};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Method, Style};
use crate::study::PointResult;
use table::Table;

pub const FILE: &str = "results.xlsx";

/// A workbook is built in memory, at about 150 bytes a cell. These keep a run under 500 MB, and every
/// sheet far below a spreadsheet's limit on rows.
const SUMMARY_CELLS: usize = 1_000_000;
const DISTRIBUTION_CELLS: usize = 800_000;
const PIVOT_CELLS: usize = 200_000;

impl From<XlsxError> for Diagnostic {
    fn from(error: XlsxError) -> Self {
        Self::new(format!("cannot make {FILE}: {error}"))
            .help("leave `xlsx` out of `--format`, and open the CSVs")
    }
}

/// Takes the points as a [`Stream`], and is closed with the digest, from which it draws its charts.
pub struct Book<'r> {
    run: Run<'r>,
    tables: [Table<'r>; 2],
    grid: Option<Grid<'r>>,
}

impl Stream for &mut Book<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        self.tables.iter_mut().try_for_each(|table| table.add(point))?;
        self.grid.iter_mut().try_for_each(|grid| grid.add(point))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

impl<'r> Book<'r> {
    pub fn new(run: Run<'r>) -> Result<Self> {
        let tables = [
            Table::new(run, Sheet::Summary, SUMMARY_CELLS)?,
            Table::new(run, Sheet::Distribution, DISTRIBUTION_CELLS)?,
        ];
        Ok(Self { run, tables, grid: run.scenario.pivot.as_ref().map(|pivot| Grid::new(run, pivot)) })
    }

    /// The file's bytes. Each sheet that is cut short adds to the digest's `omissions`.
    pub fn close(self, digest: &mut Digest) -> Result<Vec<u8>> {
        let mut book = Workbook::new();
        // The time of writing would make each run's bytes differ.
        let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
        book.set_properties(&DocProperties::new().set_creation_datetime(&created));
        for table in self.tables {
            book.push_worksheet(table.close(&mut digest.omissions)?);
        }
        if let Some(grid) = &self.grid {
            book.push_worksheet(pivot(grid, &mut digest.omissions)?);
        }
        let galleries = [charts::of_sweep(self.run, digest), charts::of_points(self.run, digest)];
        for sheet in drawings::sheets(&galleries)? {
            book.push_worksheet(sheet);
        }
        book.push_worksheet(settings(self.run, digest)?);
        Ok(book.save_to_buffer()?)
    }
}

/// If rows are missing, says so under the last one and in `omissions`.
fn own_up(sheet: &mut Worksheet, kept: u32, all: u64, omissions: &mut Vec<String>) -> Result<()> {
    if u64::from(kept) < all {
        let (name, shown, all) = (sheet.name(), grouped(kept.into()), grouped(all));
        let omission =
            format!("the {name} sheet has only the first {shown} of {all} rows; {name}.csv has them all");
        sheet.set_tab_color("#C0392B");
        sheet.write_string_with_format(
            kept + 2,
            0,
            &omission,
            &Format::new().set_bold().set_font_color("#C0392B"),
        )?;
        omissions.push(omission);
    }
    Ok(())
}

fn pivot(grid: &Grid, omissions: &mut Vec<String>) -> Result<Worksheet> {
    let (header, style) = (grid.header(), grid.pivot.style);
    let mut sheet = cells::headed("pivot", &header)?;
    sheet.set_freeze_panes(1, grid.pivot.rows.len() as u16)?;
    let mut kept = 0;
    for (labels, entries) in grid.each_row().take(PIVOT_CELLS / header.len()) {
        kept += 1;
        for (column, label) in (0..).zip(labels) {
            cells::write(
                &mut sheet,
                kept,
                column,
                &label.parse().map_or(Cell::Text(label.into()), Cell::Int),
            )?;
        }
        for (column, entry) in (labels.len() as u16..).zip(entries) {
            let Some(entry) = entry else { continue };
            match (entry.number, entry.odds, style) {
                (None, ..) | (_, Some(_), Style::OneIn) => {
                    cells::write(&mut sheet, kept, column, &Cell::Text(entry.text.as_str().into()))?;
                }
                (_, Some(odds), Style::Percent) => {
                    cells::write_chance(&mut sheet, kept, column, odds, grid.pivot.digits)?;
                }
                (Some(number), _, Style::Percent) => {
                    sheet.write_number_with_format(
                        kept,
                        column,
                        number,
                        &Format::new().set_num_format("0.00%"),
                    )?;
                }
                (number, ..) => cells::write(&mut sheet, kept, column, &Cell::real(number))?,
            }
        }
    }
    own_up(&mut sheet, kept, grid.each_row().count() as u64, omissions)?;
    Ok(sheet)
}

fn settings(run: Run, digest: &Digest) -> Result<Worksheet> {
    let [given, assumed] = words::assumptions(run.scenario, &digest.points);
    let text = |text: &str| Cell::Text(text.to_owned().into());
    let played = |cell| if run.settings.method == Method::Exact { Cell::Empty } else { cell };
    let seed = number::seed(run.settings.seed);
    let method = match run.settings.method {
        Method::Both => "both",
        Method::Simulate => "simulate",
        Method::Exact => "exact",
    };
    let mut rows = vec![
        ("scenario", text(run.name)),
        ("title", text(run.title())),
        ("question", text(&words::question(run.scenario))),
        ("method", text(method)),
        ("trials", played(Cell::Int(run.settings.trials as i64))),
        ("seed", played(text(&seed))),
        ("points", Cell::Int(digest.tally.points as i64)),
        ("swept", text(&words::axes(run.scenario).join(", "))),
        ("given", text(&given)),
        ("assumed", text(&assumed)),
    ];
    rows.extend(run.held_fixed().iter().map(|held| ("held fixed", text(held))));
    rows.push(("verdicts", text(&digest.tally.verdicts())));
    rows.extend(digest.omissions.iter().map(|omission| ("left out", text(omission))));
    rows.push(("version", text(concat!("luckstone ", env!("CARGO_PKG_VERSION")))));
    rows.retain(|(_, value)| *value != Cell::Empty && *value != text(""));

    let mut sheet = cells::headed("settings", &["setting", "value"].map(str::to_owned))?;
    let left = Format::new().set_align(FormatAlign::Left);
    sheet.set_column_width(1, 100)?.set_column_format(1, &left)?;
    for (row, (name, value)) in (1..).zip(rows) {
        sheet.write_string(row, 0, name)?;
        cells::write(&mut sheet, row, 1, &value)?;
    }
    Ok(sheet)
}
