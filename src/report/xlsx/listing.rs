//! The summary or the distribution as a sheet, with the columns of its CSV.

use rust_xlsxwriter::Worksheet;

use super::cells;
use crate::diagnostic::Result;
use crate::report::Run;
use crate::report::rows::{Datum, Listing, point_cells};
use crate::stats::figures::Odds;
use crate::study::{OutcomeResult, PointResult};

pub struct ListingSheet<'r> {
    run: Run<'r>,
    listing: Listing,
    sheet: Worksheet,
    /// The headings after `outcome`.
    figures: Vec<String>,
    widths: Vec<f64>,
    most_rows: u32,
    /// Those that were written, and those that there was no room for.
    rows: u64,
}

impl<'r> ListingSheet<'r> {
    pub fn new(run: Run<'r>, listing: Listing, most_cells: usize) -> Result<Self> {
        let header = listing.header(run.scenario);
        Ok(Self {
            run,
            listing,
            sheet: cells::headed(listing.sheet(), &header)?,
            figures: listing.figure_header(run.scenario),
            widths: header.iter().map(|heading| cells::width(heading)).collect(),
            most_rows: (most_cells / header.len()) as u32,
            rows: 0,
        })
    }

    pub fn add(&mut self, point: &PointResult) -> Result<()> {
        let lead = point_cells(self.run, point);
        point.outcomes.iter().try_for_each(|outcome| {
            self.listing.figures(self.run, outcome, |figures| {
                self.rows += 1;
                if self.rows > self.most_rows.into() { Ok(()) } else { self.write(&lead, outcome, figures) }
            })
        })
    }

    fn write(&mut self, lead: &[Datum], outcome: &OutcomeResult, figures: &[Datum]) -> Result<()> {
        let (row, name) = (self.rows as u32, Datum::text(&outcome.name));
        for (at, cell) in lead.iter().chain([&name]).chain(figures).enumerate() {
            let heading = at.checked_sub(lead.len() + 1).map(|figure| &self.figures[figure]);
            let odds = match (cell, heading) {
                (Datum::Real(number), Some(heading)) => odds(heading, *number, outcome, &figures[0]),
                _ => None,
            };
            match odds {
                Some(odds) => cells::write_chance(&mut self.sheet, row, at as u16, odds)?,
                None => cells::write(&mut self.sheet, row, at as u16, cell)?,
            }
            match cell {
                Datum::Text(text) => self.widths[at] = self.widths[at].max(cells::width(text)),
                Datum::Int(100_000_000_000..) => self.widths[at] = self.widths[at].max(18.0),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn close(mut self, omissions: &mut Vec<String>) -> Result<Worksheet> {
        let kept = self.rows.min(self.most_rows.into()) as u32;
        self.sheet.autofilter(0, 0, kept, self.widths.len() as u16 - 1)?;
        for (column, width) in (0..).zip(self.widths) {
            self.sheet.set_column_width(column, width)?;
        }
        super::note_missing_rows(&mut self.sheet, kept, self.rows, omissions)?;
        Ok(self.sheet)
    }
}

/// The figure as odds, if its column holds chances. `value` is the first of the row's figures.
fn odds(heading: &str, number: f64, outcome: &OutcomeResult, value: &Datum) -> Option<Odds> {
    let differs = |end: Option<i32>| end.map(|end| Datum::Int(end.into())).as_ref() != Some(value);
    let [has_lower, has_higher] = [outcome.summary.min, outcome.summary.max].map(differs);
    // A chance may round to 1 though other values are possible.
    let can_miss = outcome.exact.is_some()
        && match heading {
            "exact" => has_lower || has_higher,
            "at_most" => has_higher,
            "at_least" => has_lower,
            _ => false,
        };
    let hit = cells::rounded(number);
    let miss = (1.0 - hit).max(if can_miss { f64::MIN_POSITIVE } else { 0.0 });
    match heading {
        "chance" => outcome.summary.odds,
        "simulated" | "simulated_chance" | "ci_low" | "ci_high" | "exact" | "at_most" | "at_least" => {
            Some(Odds { hit, miss })
        }
        _ => None,
    }
}
