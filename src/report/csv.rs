//! CSV that survives a spreadsheet.

use std::io::{Read, Write};

use serde::{Deserialize, Serialize};

use super::rows::{Datum, Listing, point_cells};
use super::{Digest, Output, Run, Stream, number};
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::headings;
use crate::study::PointResult;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialect {
    /// Semicolons between cells, and commas in numbers.
    pub decimal_comma: bool,
    /// A byte-order mark, by which Excel knows UTF-8.
    pub bom: bool,
}

impl Dialect {
    pub fn separator(self) -> u8 {
        if self.decimal_comma { b';' } else { b',' }
    }

    fn spell(self, cell: &Datum, text: &mut String) {
        text.clear();
        match cell {
            Datum::Empty => {}
            Datum::Int(number) => text.push_str(itoa::Buffer::new().format(*number)),
            Datum::Bool(truth) => text.push_str(if *truth { "true" } else { "false" }),
            Datum::Real(real) => {
                number::push_significant(text, *real, number::FILE_DIGITS);
                let Some(point) = text.find('.') else { return };
                // In the wrong locale 0.125 is silently read as 125, but 0.1250 stays visibly text.
                if text.len() == point + 4 && !text.contains('e') {
                    text.push('0');
                }
                if self.decimal_comma {
                    text.replace_range(point..=point, ",");
                }
            }
            Datum::Text(words) => {
                if needs_guard(words) {
                    text.push('\'');
                }
                // An import may split at tabs, and would then shift the rest of the row.
                let is_harmful = |letter: char| letter.is_control() && !matches!(letter, '\r' | '\n');
                text.extend(words.chars().map(|letter| if is_harmful(letter) { ' ' } else { letter }));
            }
        }
    }
}

/// Whether a spreadsheet would not leave the text alone, unless an apostrophe stood before it.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
        || could_be_converted(text)
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Whether a spreadsheet could take the text for a number, a date or a time, and then show it otherwise.
fn could_be_converted(text: &str) -> bool {
    let is_numeric = |character: char| character.is_ascii_digit() || "./:-,%eE".contains(character);
    let text = text.trim();
    text.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && text.chars().all(is_numeric)
        && !text.parse::<u32>().is_ok_and(|whole| whole.to_string() == text)
}

/// Whether a file that begins so is one of our result tables.
pub fn is_ours(start: &str) -> bool {
    [",", ";"].iter().any(|separator| start.starts_with(&(headings::LEADING.join(separator) + separator)))
}

impl From<csv::Error> for Diagnostic {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            _ => Self::new("a row is not as luckstone wrote it")
                .help("run the scenario again, without `--resume`"),
        }
    }
}

/// Writes rows whose first cells are often those of the row before.
pub struct Writer<'o> {
    csv: csv::Writer<Output<'o>>,
    dialect: Dialect,
    record: csv::ByteRecord,
    /// How many of the record's cells stay from row to row.
    lead: usize,
    text: String,
}

impl<'o> Writer<'o> {
    pub fn new(dialect: Dialect, header: &[impl AsRef<str>], mut output: Output<'o>) -> Result<Self> {
        if dialect.bom {
            output.write_all("\u{feff}".as_bytes())?;
        }
        // LibreOffice splits at commas and semicolons alike by default. A cell that holds the comment
        // character is quoted, so that is the one which does not separate cells here.
        let csv = csv::WriterBuilder::new()
            .comment(Some(if dialect.decimal_comma { b',' } else { b';' }))
            .delimiter(dialect.separator())
            .buffer_capacity(1 << 16)
            .from_writer(output);
        let mut writer = Self { csv, dialect, record: csv::ByteRecord::new(), lead: 0, text: String::new() };
        writer.row(&header.iter().map(|heading| Datum::text(heading.as_ref())).collect::<Vec<_>>())?;
        Ok(writer)
    }

    /// Sets the cells that each following row begins with.
    pub fn lead_with<'c>(&mut self, cells: impl IntoIterator<Item = &'c Datum<'c>>) {
        self.record.clear();
        self.push(cells);
        self.lead = self.record.len();
    }

    pub fn row(&mut self, cells: &[Datum]) -> Result<()> {
        self.record.truncate(self.lead);
        self.push(cells);
        Ok(self.csv.write_byte_record(&self.record)?)
    }

    fn push<'c>(&mut self, cells: impl IntoIterator<Item = &'c Datum<'c>>) {
        for cell in cells {
            self.dialect.spell(cell, &mut self.text);
            self.record.push_field(self.text.as_bytes());
        }
    }

    /// Dropping a writer would swallow the error of its last write.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.csv.flush()?)
    }
}

/// Reads back what a [`Writer`] wrote, a row at a time.
pub struct Reader {
    pub header: Vec<String>,
    csv: csv::Reader<Box<dyn Read>>,
    record: csv::StringRecord,
}

impl Reader {
    pub fn new(dialect: Dialect, input: Box<dyn Read>) -> Result<Self> {
        let mut csv = csv::ReaderBuilder::new().delimiter(dialect.separator()).from_reader(input);
        let header = csv.headers()?.iter().map(|heading| unguarded(heading).to_owned()).collect();
        Ok(Self { header, csv, record: csv::StringRecord::new() })
    }

    /// Moves to the next row, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        Ok(self.csv.read_record(&mut self.record)?)
    }

    pub fn text(&self, column: usize) -> &str {
        unguarded(&self.record[column])
    }

    pub fn cell(&self, column: usize) -> Datum<'_> {
        let written = &self.record[column];
        let may_be_a_number = written.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        match written {
            "" => Datum::Empty,
            "true" | "false" => Datum::Bool(written == "true"),
            _ if let Ok(whole) = written.parse() => Datum::Int(whole),
            _ if may_be_a_number && let Ok(real) = written.replacen(',', ".", 1).parse() => Datum::Real(real),
            _ => Datum::text(unguarded(written)),
        }
    }
}

/// `distribution.csv` or `summary.csv`.
pub struct ListingFile<'r> {
    run: Run<'r>,
    listing: Listing,
    writer: Writer<'r>,
}

impl<'r> ListingFile<'r> {
    pub fn new(run: Run<'r>, listing: Listing, dialect: Dialect, output: Output<'r>) -> Result<Self> {
        Ok(Self { run, listing, writer: Writer::new(dialect, &listing.header(run.scenario), output)? })
    }
}

impl Stream for ListingFile<'_> {
    fn point(&mut self, point: &PointResult) -> Result<()> {
        let lead = point_cells(self.run, point);
        point.outcomes.iter().try_for_each(|outcome| {
            self.writer.lead_with(lead.iter().chain([&Datum::text(&outcome.name)]));
            self.listing.figures(self.run, outcome, |cells| self.writer.row(cells))
        })
    }

    fn finish(self: Box<Self>, _: &mut Digest) -> Result<()> {
        self.writer.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(cell: Datum, decimal_comma: bool) -> String {
        let mut text = String::new();
        Dialect { decimal_comma, bom: false }.spell(&cell, &mut text);
        text
    }

    #[test]
    fn text_is_guarded_and_numbers_are_not() {
        assert_eq!(spelt(Datum::text("=1+1"), false), "'=1+1");
        assert_eq!(spelt(Datum::text("-1d6"), false), "'-1d6");
        assert_eq!(spelt(Datum::Int(-13), false), "-13");
        assert_eq!(spelt(Datum::Real(-0.5), true), "-0,5");
    }

    #[test]
    fn a_name_that_looks_like_a_number_or_a_date_is_guarded() {
        let names = ["5.0", "1/2", "3-5", "007", "1e3", "16", "2d6", "1 in 39"];
        let guarded = ["'5.0", "'1/2", "'3-5", "'007", "'1e3", "16", "2d6", "1 in 39"];
        assert_eq!(names.map(|name| spelt(Datum::text(name), false)), guarded);
    }

    #[test]
    fn cells_are_read_back_as_they_were_written() {
        let texts = ["5.0", "-1d6", "=1+1", "'tis", "1,5", "2d6", "0x10", "inf"].map(Datum::text);
        let others =
            [Datum::Empty, Datum::Int(-13), Datum::Real(0.125), Datum::Real(-1.5e-30), Datum::Bool(true)];
        let cells = [&texts[..], &others].concat();
        for decimal_comma in [false, true] {
            let (dialect, mut bytes) = (Dialect { decimal_comma, bom: true }, Vec::new());
            let header = vec!["-x".to_owned(); cells.len()];
            let mut writer = Writer::new(dialect, &header, Box::new(&mut bytes)).unwrap();
            writer.row(&cells).and_then(|()| writer.finish()).unwrap();
            let mut reader = Reader::new(dialect, Box::new(std::io::Cursor::new(bytes))).unwrap();
            assert!(reader.advance().unwrap() && reader.header == header);
            assert_eq!((0..cells.len()).map(|at| reader.cell(at)).collect::<Vec<_>>(), cells);
        }
    }

    #[test]
    fn no_number_looks_like_grouped_thousands() {
        assert_eq!(spelt(Datum::Real(0.125), false), "0.1250");
        assert_eq!(spelt(Datum::Real(453.787), true), "453,7870");
        assert_eq!(spelt(Datum::Real(1.9e-9), true), "1,9e-9");
    }
}
