//! CSV as spreadsheets save it: any separator, a title above the header, empty rows, stray spaces.

use std::cmp::Reverse;
use std::sync::Arc;

use csv::StringRecord;

use super::numbers::Comma;
use super::plain;
use crate::diagnostic::{Diagnostic, Result, Source, Span};

/// How far down the header may stand, not counting empty rows.
const HEADER_WITHIN: usize = 30;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

/// A row of cells, trimmed, and where it stands in its file.
#[derive(Clone, Debug)]
pub struct Row {
    pub cells: StringRecord,
    pub span: Span,
}

impl Row {
    /// The cell in this column; empty where the row is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }

    fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&at| !self.cell(at).is_empty()).map_or(0, |last| last + 1)
    }
}

/// A header and the rows under it. A file's rows are read as they are needed, and take no room.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub header: Row,
    pub comma: Comma,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    Listed(Vec<Row>),
    RestOfFile { separator: u8 },
}

impl Sheet {
    pub fn new(header: Row, rows: Vec<Row>, comma: Comma) -> Result<Self> {
        let sheet = Self { header, comma, body: Body::Listed(rows) };
        sheet.rows().try_for_each(|row| row.map(drop))?;
        Ok(sheet)
    }

    /// Reads a file whose header is the row, and separator the one, that gives most `known` names.
    pub fn read(source: &Arc<Source>, known: impl Fn(&str) -> bool) -> Result<Self> {
        let guesses = [b',', b';', b'\t', b'|'].into_iter().filter_map(|separator| {
            let rows: Vec<Row> = rows(source, 0, separator).map(|row| row.0).take(HEADER_WITHIN).collect();
            let names = |row: &Row| row.cells.iter().filter(|cell| known(cell)).count();
            let rank = |&at: &usize| (Reverse(names(&rows[at])), Reverse(rows[at].width()));
            let at = (0..rows.len()).min_by_key(rank).map(|at| if names(&rows[at]) > 0 { at } else { 0 })?;
            let ragged = rows[at..].iter().any(|row| row.width() > rows[at].width());
            Some(((rank(&at), ragged), separator, rows[at].clone()))
        });
        let Some((_, separator, header)) = guesses.min_by_key(|guess| guess.0) else {
            return Err(Diagnostic::new(format!("{} is empty", source.name))
                .help("a CSV needs a header row of names, and a row of values under it"));
        };
        if header.width() > MOST_COLUMNS {
            return Err(header
                .span
                .error(format!("there are over {MOST_COLUMNS} columns"))
                .help("put each case or event on a line of its own"));
        }
        let comma = if separator == b',' { Comma::Thousands } else { Comma::Unknown };
        Ok(Self { header, comma, body: Body::RestOfFile { separator } })
    }

    /// The columns that have a heading, each with its position.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.cells.iter().enumerate().filter(|(_, heading)| !heading.is_empty())
    }

    /// The rows under the header, but for those that repeat it. One that cannot be trusted is an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        let Span { source, start, .. } = &self.header.span;
        let all: Box<dyn Iterator<Item = (Row, bool)>> = match &self.body {
            Body::Listed(rows) => Box::new(rows.iter().map(|row| (row.clone(), false))),
            Body::RestOfFile { separator } => Box::new(rows(source, *start, *separator)),
        };
        all.filter(|(row, runs_on)| *runs_on || row.cells != self.header.cells).map(|(row, runs_on)| {
            // R and pandas number the rows in a first column with no heading.
            let is_number = |at: usize| at == 0 && row.cell(0).parse::<u64>().is_ok();
            let is_stray = |&at: &usize| self.header.cell(at).is_empty() && !row.cell(at).is_empty();
            match (0..row.cells.len()).filter(is_stray).find(|&at| !is_number(at)) {
                _ if runs_on => Err(row
                    .span
                    .error("a quote mark on this line opens a cell that runs on into the rows below")
                    .help(
                        "close the quote on this line, or delete it; write out what a ditto mark stands for",
                    )),
                Some(at) => Err(row
                    .span
                    .error(format!("\"{}\" stands in a column with no heading", row.cell(at)))
                    .help("name the column or delete it; a cell with a separator in it needs quotes")),
                None => Ok(row),
            }
        })
    }
}

/// The rows from a byte on that have anything in them, comments and Markdown's code fences aside.
/// With each comes whether it seems to have swallowed others.
fn rows(source: &Arc<Source>, from: usize, separator: u8) -> impl Iterator<Item = (Row, bool)> {
    let text = &source.text.as_bytes()[from..];
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text);
    let mut record = StringRecord::new();
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Text in memory, split at ASCII and free to be ragged, cannot fail to be read.
        reader.read_record(&mut record).ok().filter(|&more| more)?;
        let blank_lines = text[start..].iter().take_while(|&&byte| byte == b'\n').count();
        let span = source.span(from + start + blank_lines..from + reader.position().byte() as usize);
        let runs_on = record.iter().enumerate().any(|(at, cell)| runs_on(cell, at, separator, span.text()));
        let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
        record.iter().for_each(|cell| cells.push_field(&bare(cell)));
        Some((Row { cells, span }, runs_on))
    });
    let is_comment = |row: &Row| ["# ", "```"].iter().any(|mark| row.cell(0).starts_with(mark));
    all.filter(move |(row, runs_on)| *runs_on || row.width() > 0 && !is_comment(row))
}

/// A cell of several lines is honest if its quotes close properly, and none of its later lines has
/// the separators to be a row that reaches the cell's own column.
fn runs_on(cell: &str, column: usize, separator: u8, written: &str) -> bool {
    let separators = |line: &str| line.bytes().filter(|&byte| byte == separator).count();
    let Some((first, later)) = cell.split_once('\n').filter(|lines| !lines.1.is_empty() || column == 0)
    else {
        return false;
    };
    let is_row = |line: &str| separators(line) >= column.max(1);
    !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        || later.lines().any(is_row)
        || column == 0 && (is_row(first) || separators(written) == 0)
}

/// A cell without the spaces, quotes and guards that spreadsheets and people put around it.
pub fn bare(cell: &str) -> String {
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
        sheet.rows().map(|row| Ok(row?.cells.iter().map(str::to_owned).collect())).collect()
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

    #[test]
    fn a_quote_never_swallows_rows() {
        for text in
            ["xl,note\n1,\"a\n2\n", "xl,note\n1,\"\n2,\"\n", "note,xl\n\",1\n\",2\n", "xl\n\"1\n2\"\n"]
        {
            assert!(read(text).unwrap_err().one_line().contains("rows below (test.csv:2)"), "{text}");
        }
        assert_eq!(
            read("xl,note\n1,\"a, b\nc\"\n2,5\" tall\n").unwrap(),
            [["1", "a, b\nc"], ["2", "5\" tall"]]
        );
    }
}
