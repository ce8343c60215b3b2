//! The sheet that explains the columns.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet};

use super::cells;
use crate::diagnostic::Result;
use crate::report::rows::Listing;

pub fn sheet() -> Result<Worksheet> {
    let mut sheet = cells::headed("columns", &["Sheet", "Column", "Meaning"])?;
    sheet.set_column_width(1, 36)?.set_column_width(2, 100)?;
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    let of = |listing: Listing| {
        let plain = |text: &str| text.replace('`', "");
        listing.legend().map(move |row| [listing.sheet().to_owned(), plain(&row.0), plain(row.1)])
    };
    for (row, texts) in (1..).zip(of(Listing::Summary).chain(of(Listing::Distribution))) {
        sheet.write_row_with_format(row, 0, texts, &wrapped)?;
    }
    Ok(sheet)
}
