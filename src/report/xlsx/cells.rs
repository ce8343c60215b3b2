//! Cells and their formats. Text is always stored as a string, so none of it is ever a formula.

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Worksheet};

use crate::diagnostic::Result;
use crate::report::number::{FILE_DIGITS, significant};
use crate::report::rows::Datum;
use crate::report::words::{MOST_DECIMALS, decimals_needed, printable_lines, shortened};
use crate::stats::figures::Odds;

/// A cell holds 32,767 UTF-16 units, and a character may take two.
const MOST_CHARACTERS: usize = 16_000;

/// From here on, the general format would show a whole number as 1.23457E+11.
const LONG_INTEGER: u64 = 100_000_000_000;

pub const RED: &str = "#C0392B";

/// Without this format, LibreOffice shows 1 and 0.
const BOOLEAN: &str = r#""TRUE";"TRUE";"FALSE""#;

/// A sheet with a frozen header, and columns wide enough for it.
pub fn headed(name: &str, header: &[impl AsRef<str>]) -> Result<Worksheet> {
    let mut sheet = Worksheet::new();
    head(&mut sheet, name, header).map(|()| sheet)
}

pub fn head(sheet: &mut Worksheet, name: &str, header: &[impl AsRef<str>]) -> Result<()> {
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    let format = heading_format();
    for (column, heading) in (0..=u16::MAX).zip(header.iter().map(AsRef::as_ref)) {
        sheet.write_string_with_format(0, column, fitted(heading), &format)?;
        sheet.set_column_width(column, width(heading))?;
    }
    Ok(())
}

pub fn heading_format() -> Format {
    let format = Format::new().set_bold().set_align(FormatAlign::Center);
    format.set_background_color("#E8ECF1").set_border_bottom(FormatBorder::Thin)
}

/// Text that a cell can hold.
pub fn fitted(text: &str) -> String {
    printable_lines(&shortened(text, MOST_CHARACTERS))
}

/// Room for a text and a filter's button, or for a percentage with all its decimals.
pub fn width(text: &str) -> f64 {
    (text.chars().count() + 4).clamp(14, 40) as f64
}

pub fn write(sheet: &mut Worksheet, row: u32, column: u16, cell: &Datum) -> Result<()> {
    match cell {
        Datum::Empty => sheet,
        Datum::Int(number) if number.unsigned_abs() >= LONG_INTEGER => {
            sheet.write_number_with_format(row, column, *number as f64, &Format::new().set_num_format("0"))?
        }
        Datum::Int(number) => sheet.write_number(row, column, *number as f64)?,
        Datum::Real(number) => sheet.write_number(row, column, rounded(*number))?,
        Datum::Bool(truth) => {
            sheet.write_boolean_with_format(row, column, *truth, &Format::new().set_num_format(BOOLEAN))?
        }
        Datum::Text(text) => sheet.write_string(row, column, fitted(text))?,
    };
    Ok(())
}

/// A number from 0 to 1, shown as a percentage with at least two decimals.
pub fn write_chance(sheet: &mut Worksheet, row: u32, column: u16, odds: Odds) -> Result<()> {
    let format = Format::new().set_num_format(percent_format(odds, 2));
    sheet.write_number_with_format(row, column, rounded(odds.hit), &format)?;
    Ok(())
}

/// To the digits that the CSVs have.
pub fn rounded(number: f64) -> f64 {
    significant(number, FILE_DIGITS).parse().unwrap_or(number)
}

/// Shows 0% only for the impossible, and 100% only for the certain.
pub fn percent_format(odds: Odds, decimals: usize) -> String {
    match decimals_needed(odds).map(|needed| needed.max(decimals)) {
        _ if odds.hit.min(odds.miss) <= 0.0 => "0%".into(),
        Some(0) => "0%".into(),
        Some(places) => format!("0.{}%", "0".repeat(places)),
        None if odds.hit < odds.miss => "0.00E+00".into(),
        None => format!("\">99.{}%\"", "9".repeat(MOST_DECIMALS)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_near_an_end_gets_more_decimals() {
        let of = |hit, miss| percent_format(Odds { hit, miss }, 2);
        assert_eq!([of(0.5, 0.5), of(0.0, 1.0), of(1.0, 0.0)], ["0.00%", "0%", "0%"]);
        assert_eq!([of(2e-6, 1.0), of(0.999_98, 2e-5)], ["0.0000%", "0.000%"]);
        assert_eq!([of(1e-30, 1.0), of(1.0, 1e-30)], ["0.00E+00", "\">99.99999999%\""]);
    }
}
