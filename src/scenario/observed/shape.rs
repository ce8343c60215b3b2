//! Logs that are not rows under a header: a tally laid out across, and values with no heading.

use std::sync::Arc;

use super::vocabulary::{COUNT, VALUE, Vocabulary};
use crate::diagnostic::{Result, Source};
use crate::text::numbers::{Comma, is_series, real, whole};
use crate::text::sheet::{self, Row, Sheet};
use crate::text::summaries;

/// A tally across has its values and their counts, and perhaps a title and rows of shares.
const MOST_ROWS_ACROSS: usize = 8;

/// The log as rows under a header, if it has one of the other shapes.
pub fn reshaped(file: &Arc<Source>, vocabulary: &Vocabulary) -> Option<Result<Sheet>> {
    let (rows, comma) = sheet::first_rows(file);
    if rows.iter().all(|row| row.width() == 1) {
        return Some(Ok(Sheet::of_one_column(file, column_heading(&rows, vocabulary)?)));
    }
    let title = rows.iter().take_while(|row| row.width() == 1).count();
    let (header, body) =
        across(&rows[title..], comma, vocabulary).filter(|_| rows.len() <= MOST_ROWS_ACROSS)?;
    Some(Sheet::new(header, body, comma).map(|sheet| sheet.with_title(&rows[..title])))
}

/// What to head a lone column that begins with its values.
fn column_heading<'v>(rows: &[Row], vocabulary: &'v Vocabulary) -> Option<&'v str> {
    let cells: Vec<&str> = rows.iter().map(|row| row.cell(0)).collect();
    // A word such as `y` may be a value or a heading, so it is judged with the cell below.
    let judged = if cells.first()?.starts_with(char::is_alphabetic) { cells.len().min(2) } else { 1 };
    let heading = vocabulary.heading_over(&cells[..judged])?;
    let is_heading = |cell: &&str| vocabulary.heading_over(&[cell]).is_none() && vocabulary.is_heading(cell);
    let is_headed = cells.iter().any(is_heading) || heading == VALUE && vocabulary.is_heading(cells[0]);
    (!is_headed).then_some(heading)
}

/// Turns the rows into columns, if the first lists values and the others are numbers.
fn across(rows: &[Row], comma: Comma, vocabulary: &Vocabulary) -> Option<(Row, Vec<Row>)> {
    let (top, below) = rows.split_first()?;
    let is_number = |cell: &str| cell.is_empty() || real(cell, comma).is_ok();
    let has_labels = match below.first() {
        Some(second) => !is_number(second.cell(0)),
        None => vocabulary.heading_over(&[top.cell(0)]).is_none(),
    };
    let columns = usize::from(has_labels)..rows.iter().map(Row::width).max()?;
    let values: Vec<&str> = columns.clone().map(|at| top.cell(at)).collect();
    let values =
        values.strip_suffix(values.last().filter(|last| summaries::is_label(last)).copied().as_slice())?;
    let heading = vocabulary.heading_over(values)?;
    if values.len() < 2 || !below.iter().all(|row| columns.clone().all(|at| is_number(row.cell(at)))) {
        return None;
    }
    let headings = match has_labels {
        true => labels(rows, heading, vocabulary)?,
        false => unlabelled(values, below, heading, comma, vocabulary)?,
    };
    let span = &below.first().unwrap_or(top).span;
    let count = headings.iter().position(|heading| *heading == COUNT);
    let column = |at: usize| {
        // Under a value that never came, people write nothing.
        let cell =
            |(place, row)| Some(Row::cell(row, at)).filter(|it| !it.is_empty() || Some(place) != count);
        Row { cells: rows.iter().enumerate().map(|it| cell(it).unwrap_or("0")).collect(), span: span.clone() }
    };
    let header = Row { cells: headings.into_iter().collect(), span: top.span.clone() };
    Some((header, columns.map(column).collect()))
}

/// The first cell of each row heads it. The top row is the values, unless another is named for an outcome.
fn labels<'l>(rows: &'l [Row], heading: &'l str, vocabulary: &Vocabulary) -> Option<Vec<&'l str>> {
    let mut labels: Vec<&str> = rows.iter().map(|row| row.cell(0)).collect();
    if heading != VALUE && !labels[1..].iter().any(|label| vocabulary.is_count(label)) {
        // These are events, with a column for each item and one for the day.
        return None;
    }
    if !labels.iter().any(|label| vocabulary.is_outcome(label)) {
        labels[0] = heading;
    }
    Some(labels)
}

/// Without labels, only distinct values over one row of counts are a tally, and one row alone is values.
fn unlabelled<'h>(
    values: &[&str],
    below: &[Row],
    heading: &'h str,
    comma: Comma,
    vocabulary: &Vocabulary,
) -> Option<Vec<&'h str>> {
    let numbers: Option<Vec<i128>> = values.iter().map(|value| whole(value, comma).ok()).collect();
    let Some((_, further)) = below.split_first() else { return numbers.map(|_| vec![heading]) };
    let is_tally = match numbers {
        // Two rows of two could as well be a tally laid out down.
        Some(numbers) => is_series(&numbers),
        None => !values.iter().all(|value| vocabulary.is_heading(value)),
    };
    let is_shares = |row: &Row| row.cells.iter().any(|cell| !cell.is_empty() && whole(cell, comma).is_err());
    let shares = further.iter().map(|row| is_shares(row).then_some("share"));
    [Some(heading), is_tally.then_some(COUNT)].into_iter().chain(shares).collect()
}
