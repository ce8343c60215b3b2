//! The sheet that explains the columns, in the manual's own words.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet};

use super::cells;
use crate::diagnostic::Result;
use crate::report::rows::Listing;

const MANUAL: &str = include_str!("../../../docs/results.md");

/// The rows of the tables in the manual's section on one file: some columns' names, and their meaning.
fn explained(sheet: Listing) -> impl Iterator<Item = (String, String)> {
    let lines =
        MANUAL.lines().skip_while(move |line| line.strip_prefix("### ") != Some(sheet.file())).skip(1);
    let rows = lines.take_while(|line| !line.starts_with('#')).filter_map(|line| line.strip_prefix("| `"));
    let plain = |text: &str| text.trim_end_matches('|').replace('`', "").trim().to_owned();
    rows.filter_map(move |row| row.split_once(" | ").map(|(names, meaning)| (plain(names), plain(meaning))))
}

pub fn sheet() -> Result<Worksheet> {
    let mut sheet = cells::headed("columns", &["Sheet", "Column", "Meaning"].map(str::to_owned))?;
    sheet.set_column_width(1, 36)?.set_column_width(2, 100)?;
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let of = |kind: Listing| explained(kind).map(move |row| [kind.file().replace(".csv", ""), row.0, row.1]);
    for (row, texts) in (1..).zip(of(Listing::Summary).chain(of(Listing::Distribution))) {
        sheet.write_row_with_format(row, 0, texts, &wrapped)?;
    }
    Ok(sheet)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::headings::{
        CLAIMED, CLAIMED_FIGURE, COMPARED, DISTRIBUTION, FRACTION, OBSERVED, SUMMARY,
    };

    #[test]
    fn every_column_is_explained() {
        let of_summary = [&SUMMARY[..], &FRACTION, &CLAIMED, &CLAIMED_FIGURE, &COMPARED, &OBSERVED].concat();
        for (sheet, headings) in [(Listing::Summary, &of_summary[..]), (Listing::Distribution, &DISTRIBUTION)]
        {
            for heading in headings {
                assert!(
                    explained(sheet).any(|row| row.0.split(", ").any(|name| name == *heading)),
                    "{heading}"
                );
            }
        }
    }
}
