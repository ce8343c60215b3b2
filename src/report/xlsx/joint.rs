//! A batch's `results.xlsx`: an index of its scenarios, and their two tables joined.

use std::io::Write;
use std::path::Path;

use rust_xlsxwriter::Worksheet;

use super::{cells, legend, new_book, note_missing_rows};
use crate::diagnostic::Result;
use crate::report::batch::{Joined, Member};
use crate::report::number::grouped;
use crate::report::{Output, SHEET_ROWS};

/// Under these rows there is room to say that others are missing.
const MOST_ROWS: u64 = SHEET_ROWS - 2;

/// The rows go through files in `scratch`, and so take no memory. Gives what there was no room for.
pub fn write(
    members: &[Member],
    tables: &[Joined],
    scratch: &Path,
    mut output: Output,
) -> Result<Vec<String>> {
    let (mut book, mut omissions) = (new_book()?, Vec::new());
    book.set_tempdir(scratch)?.push_worksheet(index(members, tables)?);
    for table in tables {
        let (sheet, mut kept) = (book.add_worksheet_with_constant_memory()?, 0);
        cells::head(sheet, table.listing.sheet(), &table.header)?;
        table.rows(MOST_ROWS, |row| {
            kept += 1;
            (0..=u16::MAX).zip(row).try_for_each(|(column, cell)| cells::write(sheet, kept, column, cell))
        })?;
        sheet.autofilter(0, 0, kept, table.header.len() as u16 - 1)?.set_column_width(0, 36)?;
        note_missing_rows(sheet, kept, table.lengths().sum(), &mut omissions)?;
    }
    book.push_worksheet(legend::sheet()?);
    book.save_to_writer(&mut output)?;
    output.flush()?;
    Ok(omissions)
}

/// A row for each scenario, with a link to its first row in each table.
fn index(members: &[Member], tables: &[Joined]) -> Result<Worksheet> {
    let described = ["scenario", "title", "question", "findings", "points"];
    let header = described.into_iter().chain(tables.iter().map(|table| table.listing.sheet()));
    let mut sheet = cells::headed("index", &header.collect::<Vec<_>>())?;
    sheet.set_column_range_width(0, 3, 44)?.set_column_range_width(5, 6, 30)?;
    for (row, Member { name, outline, .. }) in (1..).zip(members) {
        let texts = [name, &outline.title, &outline.question, &outline.tally.verdicts()];
        sheet.write_row(row, 0, texts.map(|text| cells::fitted(text)))?;
        sheet.write_number(row, texts.len() as u16, outline.tally.points as f64)?;
    }
    for (column, table) in (described.len() as u16..).zip(tables) {
        let mut above = 0;
        for (row, length) in (1..).zip(table.lengths()) {
            let (first, kept) = (above + 2, length.min(MOST_ROWS.saturating_sub(above)));
            let text = match kept {
                _ if kept == length => format!("{} from row {}", grouped(length), grouped(first)),
                _ => format!("{} of {}; see {}", grouped(kept), grouped(length), table.listing.file()),
            };
            let link = format!("internal:{}!A{first}", table.listing.sheet());
            match kept {
                0 => sheet.write_string(row, column, text)?,
                _ => sheet.write_url_with_text(row, column, &*link, text)?,
            };
            above += length;
        }
    }
    Ok(sheet)
}
