//! The rows of a CSV file, with each cell as it was meant.

use std::sync::Arc;

use csv::StringRecord;

use super::plain;
use crate::diagnostic::{Source, Span};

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

    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&at| !self.cell(at).is_empty()).map_or(0, |last| last + 1)
    }

    /// Some of its cells as one key.
    pub fn joined(&self, columns: &[usize]) -> String {
        columns.iter().flat_map(|&at| [self.cell(at), "\0"]).collect()
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    pub(super) fn is_comment(&self) -> bool {
        self.cell(0).starts_with("# ")
    }
}

/// The rows from a byte on that have anything in them, Markdown's code fences aside.
/// With each comes whether it seems to have swallowed others.
pub(super) fn rows(source: &Arc<Source>, from: usize, separator: u8) -> impl Iterator<Item = (Row, bool)> {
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
        for cell in &record {
            match cell.is_ascii() {
                true => cells.push_field(bare(cell)),
                false => cells.push_field(bare(&cell.chars().map(plain).collect::<String>())),
            }
        }
        Some((Row { cells, span }, runs_on))
    });
    all.filter(move |(row, runs_on)| *runs_on || row.width() > 0 && !row.cell(0).starts_with("```"))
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
fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    let quoted = |open: &str, close: char| cell.strip_prefix(open)?.strip_suffix(close);
    let inner = quoted("=\"", '"').or_else(|| quoted("\"", '"')).or_else(|| quoted("'", '\''));
    inner.or_else(|| cell.strip_prefix('\'')).unwrap_or(cell).trim()
}
