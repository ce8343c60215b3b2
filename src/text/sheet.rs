//! CSV as spreadsheets save it: any separator, a title above the header, empty rows, stray spaces.

use std::cmp::Reverse;
use std::sync::Arc;

use super::numbers::Comma;
use super::plain;
use crate::diagnostic::{Diagnostic, Result, Source, Span};

/// How far down the header may stand, not counting empty rows.
const HEADER_WITHIN: usize = 30;

/// A row of cells, trimmed, and where it stands in its file.
#[derive(Clone, Debug)]
pub struct Row {
    pub cells: Vec<String>,
    pub span: Span,
}

impl Row {
    /// The cell in this column; empty where the row is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// A header and the rows under it.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub header: Row,
    pub rows: Vec<Row>,
    pub comma: Comma,
}

impl Sheet {
    /// Reads a file whose header is the row, and separator the one, that gives most `known` names.
    pub fn read(source: &Arc<Source>, known: impl Fn(&str) -> bool) -> Result<Self> {
        let guesses = [b',', b';', b'\t', b'|'].into_iter().filter_map(|separator| {
            let rows: Vec<Row> = rows(source, separator).take(HEADER_WITHIN).collect();
            let names = |row: &Row| row.cells.iter().filter(|cell| known(cell)).count();
            let rank = |&at: &usize| (Reverse(names(&rows[at])), Reverse(rows[at].width()));
            let at = match (0..rows.len()).min_by_key(rank)? {
                at if names(&rows[at]) > 0 => at,
                _ => 0,
            };
            let ragged = rows[at..].iter().any(|row| row.width() > rows[at].width());
            Some(((rank(&at), ragged), separator, at))
        });
        let Some((_, separator, at)) = guesses.min_by_key(|guess| guess.0) else {
            return Err(Self::empty(source));
        };
        let mut rows = rows(source, separator).skip(at);
        let header = rows.next().ok_or_else(|| Self::empty(source))?;
        let comma = if separator == b',' { Comma::Thousands } else { Comma::Unknown };
        Self::new(header, rows.collect(), comma)
    }

    /// Checks that every cell stands under a heading. A repeated header is dropped.
    pub fn new(header: Row, mut rows: Vec<Row>, comma: Comma) -> Result<Self> {
        rows.retain(|row| row.cells != header.cells);
        for row in &rows {
            let stray = |&at: &usize| header.cell(at).is_empty() && !row.cell(at).is_empty();
            if let Some(at) = (0..row.cells.len()).find(stray) {
                let message = format!("\"{}\" stands in a column with no heading", row.cell(at));
                return Err(row
                    .span
                    .error(message)
                    .help("name the column or delete it; a cell with a separator in it needs quotes"));
            }
        }
        Ok(Self { header, rows, comma })
    }

    /// The columns that have a heading, each with its position.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.cells.iter().map(String::as_str).enumerate().filter(|(_, h)| !h.is_empty())
    }

    fn empty(source: &Source) -> Diagnostic {
        Diagnostic::new(format!("{} is empty", source.name))
            .help("a CSV needs a header row of names, and a row of values under it")
    }
}

/// The rows that have anything in them, comments and Markdown's code fences aside.
fn rows(source: &Arc<Source>, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(source.text.as_bytes());
    let mut record = csv::StringRecord::new();
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Text in memory, split at ASCII and free to be ragged, cannot fail to be read.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let end = reader.position().byte() as usize;
        let blank_lines = source.text.as_bytes()[start..end].iter().take_while(|&&b| b == b'\n');
        let span = source.span(start + blank_lines.count()..end);
        Some(Row { cells: record.iter().map(bare).collect(), span })
    });
    all.filter(|row| row.width() > 0 && !["# ", "```"].iter().any(|mark| row.cell(0).starts_with(mark)))
}

/// A cell without the spaces, quotes and guards that spreadsheets and people put around it.
fn bare(cell: &str) -> String {
    let cell: String = cell.chars().map(plain).collect();
    let cell = cell.trim();
    let quoted = |open: &str, close: char| cell.strip_prefix(open)?.strip_suffix(close);
    let inner = quoted("=\"", '"').or_else(|| quoted("\"", '"')).or_else(|| quoted("'", '\''));
    inner.or_else(|| cell.strip_prefix('\'')).unwrap_or(cell).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Vec<String>>> {
        let known = |name: &str| ["monster", "xl"].contains(&name);
        let sheet = Sheet::read(&Source::new("test.csv", text), known)?;
        Ok(sheet.rows.into_iter().map(|row| row.cells).collect())
    }

    #[test]
    fn the_header_is_found_under_any_separator_and_title() {
        for text in [
            "monster,xl\nArchon,3\n",
            "```csv\nmonster,xl\nArchon,3\n```\n",
            "sep=;\nMy list, sorted;\n;\nmonster;xl\n\nArchon;3\n;\n",
            "monster\nmonster\txl\n Archon \t 3",
            "monster, xl\n \"Archon\", '3\nmonster, xl\n",
        ] {
            assert_eq!(read(text).unwrap(), [["Archon", "3"]], "{text}");
        }
    }

    #[test]
    fn a_lone_column_may_hold_decimal_commas() {
        assert_eq!(read("xl\n3,0\n").unwrap(), [["3,0"]]);
    }

    #[test]
    fn a_cell_without_a_heading_is_an_error() {
        assert!(read("monster,xl\nArchon,1,000\n").unwrap_err().message().contains("no heading"));
    }
}
