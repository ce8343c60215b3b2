//! CSV as spreadsheets save it: any separator, a title above the header, empty rows, stray spaces.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::{Either, Itertools};
use rustc_hash::FxHashSet;

use super::names::fold;
use super::numbers::{Comma, real};
pub use super::row::Row;
use super::row::rows;
use super::summaries;
use crate::diagnostic::{Diagnostic, Result, Source, Span};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may stand, not counting empty rows.
const HEADER_WITHIN: usize = 30;
/// As many as a spreadsheet has.
const MOST_COLUMNS: usize = 16_384;

fn is_number(cell: &str) -> bool {
    cell.parse::<i64>().is_ok()
        || !cell.starts_with(char::is_alphabetic) && real(cell, Comma::Thousands).is_ok()
}

/// A header and the rows under it. A file's rows are read as they are needed, and take no room.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub header: Row,
    pub comma: Comma,
    body: Body,
    /// The rows above the header.
    title: Vec<Span>,
    /// The rows that sum up others, by where they start.
    left_out: BTreeMap<usize, Span>,
}

#[derive(Clone, Debug)]
enum Body {
    Listed(Vec<Row>),
    /// What follows the header in its file.
    RestOfFile {
        separator: u8,
    },
}

impl Sheet {
    pub fn new(header: Row, rows: Vec<Row>, comma: Comma) -> Result<Self> {
        let sheet = Self::of(header, comma, Body::Listed(rows));
        sheet.rows().try_for_each(|row| row.map(drop))?;
        Ok(sheet)
    }

    fn of(header: Row, comma: Comma, body: Body) -> Self {
        Self { header, comma, body, title: Vec::new(), left_out: BTreeMap::new() }
    }

    /// A file that has a value on each line, and no header of its own.
    pub fn of_one_column(source: &Arc<Source>, heading: &str) -> Self {
        let header = Row { cells: [heading].into_iter().collect(), span: source.span(0..0) };
        Self::of(header, Comma::Thousands, Body::RestOfFile { separator: b',' })
    }

    pub fn with_title(self, rows: &[Row]) -> Self {
        let is_title = |row: &&Row| !row.cell(0).starts_with("sep=");
        Self { title: rows.iter().filter(is_title).map(|row| row.span.clone()).collect(), ..self }
    }

    /// As [`Self::find`], for a list in which each row stands for itself, so that none may be a total.
    pub fn read(source: &Arc<Source>, known: impl Fn(&str) -> bool) -> Result<Self> {
        let sheet = Self::find(source, known)?;
        if is_number(sheet.header.cell(0)) {
            let error = sheet.header.span.error("this row holds values, where a header should be");
            return Err(error.help("put a row above it that names each column"));
        }
        if source.built_in {
            return Ok(sheet);
        }
        let summaries = summaries::find(|| sheet.rows().flatten(), sheet.comma, |_, _| false);
        if let Some(total) = summaries.iter().find(|summary| summary.adds_up) {
            let error = total.row.span.error("this row is a total or an average of the rows above");
            return Err(error.help("delete it; or if it is a row like the others, move it to the top"));
        }
        Ok(sheet)
    }

    /// Reads a file whose header is the row, and separator the one, that gives most `known` names.
    pub fn find(source: &Arc<Source>, known: impl Fn(&str) -> bool) -> Result<Self> {
        refuse_xlogfile(source)?;
        let guesses = SEPARATORS.into_iter().filter_map(|separator| {
            let rows = sample(source, separator);
            let names = |row: &Row| row.cells.iter().filter(|cell| known(cell)).count();
            let rank = |&at: &usize| (Reverse(names(&rows[at])), Reverse(rows[at].width()));
            let at = (0..rows.len()).min_by_key(rank).map(|at| if names(&rows[at]) > 0 { at } else { 0 })?;
            let ragged = rows[at..].iter().any(|row| row.width() > rows[at].width());
            Some(((rank(&at), ragged), separator, rows[at].clone(), rows[..at].to_vec()))
        });
        let Some((_, separator, header, above)) = guesses.min_by_key(|guess| guess.0) else {
            return Err(Diagnostic::new(format!("{} is empty", source.name))
                .help("a CSV needs a header row of names, and a row of values under it"));
        };
        if header.width() > MOST_COLUMNS {
            let error = header.span.error(format!("there are over {MOST_COLUMNS} columns"));
            return Err(error.help("put each case or event on a line of its own"));
        }
        check_title(&above, &header, known)?;
        Ok(Self::of(header, comma_under(separator), Body::RestOfFile { separator }).with_title(&above))
    }

    /// The columns that have a heading, each with its position.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.header.cells.iter().enumerate().filter(|(_, heading)| !heading.is_empty())
    }

    /// The first column whose heading folds to this key.
    pub fn column(&self, key: &str) -> Option<usize> {
        self.headings().find(|(_, heading)| fold(heading) == key).map(|(at, _)| at)
    }

    pub fn leave_out(&mut self, summary: &Row) {
        if let Body::Listed(rows) = &mut self.body {
            rows.retain(|row| row.cells != summary.cells);
        }
        self.left_out.insert(summary.span.start, summary.span.clone());
    }

    /// The rows under the header, but for comments and those that repeat it. One that cannot be trusted is an error.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        let all = match &self.body {
            Body::Listed(rows) => {
                Either::Left(rows.iter().filter(|row| row.cells != self.header.cells).cloned().map(Ok))
            }
            Body::RestOfFile { separator } => Either::Right(self.rows_in_file(*separator)),
        };
        all.map(|row| self.check_headed(row?))
    }

    fn check_headed(&self, row: Row) -> Result<Row> {
        // R and pandas number the rows in a first column with no heading.
        let is_row_number = |at: usize| at == 0 && row.cell(0).parse::<u64>().is_ok();
        let is_stray = |&at: &usize| self.header.cell(at).is_empty() && !row.cell(at).is_empty();
        let Some(at) = (0..row.cells.len()).filter(is_stray).find(|&at| !is_row_number(at)) else {
            return Ok(row);
        };
        let error = row.span.error(format!("\"{}\" stands in a column with no heading", row.cell(at)));
        Err(error.help("name the column or delete it; a cell with a separator in it needs quotes"))
    }

    fn rows_in_file(&self, separator: u8) -> impl Iterator<Item = Result<Row>> {
        let Span { source, start, .. } = &self.header.span;
        let keys = |row: &Row| -> Vec<String> { row.cells.iter().take(row.width()).map(fold).collect() };
        let headings = keys(&self.header);
        let known: FxHashSet<String> = self.header.filled().map(fold).collect();
        rows(source, *start, separator).filter_map(move |(row, runs_on)| {
            if runs_on {
                let error = "a quote mark on this line opens a cell that runs on into the rows below";
                let advice =
                    "close the quote on this line, or delete it; write out what a ditto mark stands for";
                return Some(Err(row.span.error(error).help(advice)));
            } else if row.cells == self.header.cells
                || row.is_comment()
                || self.left_out.contains_key(&row.span.start)
            {
                return None;
            } else if row.filled().any(is_number) {
                return Some(Ok(row));
            }
            let cells = keys(&row);
            let shared = cells.iter().filter(|cell| known.contains(*cell)).count();
            let begins_alike = !cells[0].is_empty() && headings.first() == cells.first();
            match begins_alike || shared >= row.filled().count().min(2) {
                true if cells == headings => None,
                true => Some(Err(second_header(&row, &self.header))),
                false => Some(Ok(row)),
            }
        })
    }

    /// What to tell of the rows that are not read.
    pub fn notices(&self) -> Vec<String> {
        let Span { source, start, .. } = &self.header.span;
        let comments: Vec<Span> = match self.body {
            Body::RestOfFile { separator } if source.text[*start..].contains("# ") => {
                let rows = rows(source, *start, separator).map(|row| row.0).skip_while(Row::is_comment);
                rows.filter(Row::is_comment).map(|row| row.span).collect()
            }
            _ => Vec::new(),
        };
        let kinds = [
            ("above the header are taken for a title", &self.title),
            ("that begin with `# ` are taken for comments", &comments),
            ("that sum up others are left out", &self.left_out.values().cloned().collect()),
        ];
        let notice = |(what, rows): (&str, &Vec<Span>)| {
            Some(format!("rows {what}: {} in all, the first at {:?}", rows.len(), rows.first()?))
        };
        kinds.into_iter().filter_map(notice).collect()
    }

    /// CSV of these columns alone. Each row stays on its line, since results may cite it.
    pub fn excerpt(&self, columns: &BTreeSet<usize>) -> String {
        // A row with nothing in these columns would be passed over, unless it had a number.
        self.excerpt_with(columns, false).or_else(|| self.excerpt_with(columns, true)).unwrap_or_default()
    }

    fn excerpt_with(&self, columns: &BTreeSet<usize>, is_numbered: bool) -> Option<String> {
        let (mut text, mut written, mut line, mut read) = (String::new(), 0, 0, 0);
        for (number, row) in [self.header.clone()].into_iter().chain(self.rows().flatten()).enumerate() {
            if !is_numbered && columns.iter().all(|&at| row.cell(at).is_empty()) {
                return None;
            }
            line += row.span.source.text[read..row.span.start].bytes().filter(|&byte| byte == b'\n').count();
            read = row.span.start;
            text.extend((written..line).map(|_| '\n'));
            written = written.max(line) + 1;
            text.extend((is_numbered && number > 0).then(|| number.to_string()));
            for (place, &at) in columns.iter().enumerate() {
                text.extend((is_numbered || place > 0).then_some(','));
                text += &quoted(row.cell(at));
            }
            text.push('\n');
        }
        Some(text)
    }
}

fn quoted(cell: &str) -> Cow<'_, str> {
    match cell.bytes().any(|byte| SEPARATORS.contains(&byte) || b"\"\n".contains(&byte)) {
        true => format!("\"{}\"", cell.replace('"', "\"\"").replace('\n', " ")).into(),
        false => cell.into(),
    }
}

fn comma_under(separator: u8) -> Comma {
    if separator == b',' { Comma::Thousands } else { Comma::Unknown }
}

fn second_header(second: &Row, first: &Row) -> Diagnostic {
    let error = format!("this is a second header, unlike the one on line {}", first.span.line());
    second.span.error(error).help("put all the rows under one header, which names every column")
}

/// Refuses rows above the header that are data, and no title.
fn check_title(above: &[Row], header: &Row, known: impl Fn(&str) -> bool) -> Result<()> {
    let is_heading = |cell: &str| known(cell) || header.filled().any(|heading| heading == cell);
    let is_header = |row: &&Row| row.filled().any(is_heading) && !row.filled().any(is_number);
    if let Some(first) = above.iter().rev().skip(1).rfind(is_header) {
        return Err(second_header(header, first));
    }
    let Some((first, _)) = above.iter().filter(|row| row.filled().all(is_number)).next_tuple() else {
        return Ok(());
    };
    let error = format!("these values stand above the header, which is on line {}", header.span.line());
    Err(first.span.error(error).help("move the header to the top"))
}

/// The game's record of finished games, which has a line of `name=value` fields for each.
fn refuse_xlogfile(source: &Arc<Source>) -> Result<()> {
    let text = source.text.trim_start();
    let line = text.lines().next().unwrap_or_default();
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let fields =
        line.split(['\t', ':']).filter(|field| field.split_once('=').is_some_and(|it| is_name(it.0)));
    if fields.count() < 4 {
        return Ok(());
    }
    let start = source.text.len() - text.len();
    Err(source.span(start..start + line.len()).error("this is an xlogfile, and luckstone reads only CSV").help(
        "open it in a spreadsheet, split at its tabs or colons and at `=`; keep the columns of values that you \
         need, head each with the name of its outcome or parameter, and save that as CSV",
    ))
}

/// The rows in which a header may stand.
fn sample(source: &Arc<Source>, separator: u8) -> Vec<Row> {
    let rows = rows(source, 0, separator).filter(|(row, runs_on)| *runs_on || !row.is_comment());
    rows.map(|row| row.0).take(HEADER_WITHIN).collect()
}

/// How a file with no header begins, under the separator that splits most rows, and into most cells.
pub fn first_rows(source: &Arc<Source>) -> (Vec<Row>, Comma) {
    let guesses = SEPARATORS.map(|separator| (sample(source, separator), comma_under(separator)));
    let cells = |rows: &[Row]| rows.iter().filter(|row| row.width() > 1).map(Row::width).collect::<Vec<_>>();
    let rank = |(rows, _): &(Vec<Row>, Comma)| Reverse((cells(rows).len(), cells(rows).into_iter().min()));
    guesses.into_iter().min_by_key(rank).unwrap_or((Vec::new(), Comma::Thousands))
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
