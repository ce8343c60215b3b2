//! The rows of a sheet that sum up the others, such as `Total` and `Average`.

use super::numbers::{Comma, Real, real};
use super::row::Row;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Sum,
    Mean,
    Other,
}

/// As spreadsheets in several languages write them.
#[rustfmt::skip]
const LABELS: [(Statistic, &[&str]); 3] = [
    (Statistic::Sum, &["total", "totals", "subtotal", "sum", "summe", "gesamt", "somme", "suma", "totale", "Σ", "∑"]),
    (Statistic::Mean, &["average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio"]),
    (Statistic::Other, &[
        "all", "overall", "count", "median", "min", "minimum", "max", "maximum", "sd", "stdev", "std", "std dev",
        "standard deviation", "variance", "share", "percent", "percentage", "%", "expected",
    ]),
];

/// A row that is labelled as a summary.
pub struct Summary {
    pub row: Row,
    /// The column of its label.
    pub column: usize,
    /// Whether the label is the first thing in the row.
    pub leads: bool,
    /// Whether only summaries follow it.
    pub is_at_foot: bool,
    /// Whether its numbers are the sums or the means of the rows above, or it stands under such a row.
    pub adds_up: bool,
}

/// `is_data` knows the cells that only look like a label, by their column and text.
pub fn find<R: Iterator<Item = Row>>(
    rows: impl Fn() -> R,
    comma: Comma,
    is_data: impl Fn(usize, &str) -> bool,
) -> Vec<Summary> {
    let label = |row: &Row| {
        let labelled = |(at, cell)| Some((at, statistic(cell).filter(|_| !is_data(at, cell))?));
        row.cells.iter().enumerate().find_map(labelled)
    };
    let mut found: Vec<Summary> = Vec::new();
    if rows().all(|row| label(&row).is_none()) {
        return found;
    }
    let (mut sums, mut foot) = (Sums::default(), 0);
    for row in rows() {
        let Some((column, statistic)) = label(&row) else {
            sums.add(&row, comma);
            foot = found.len();
            continue;
        };
        let adds_up =
            found[foot..].last().is_some_and(|above| above.adds_up) || sums.give(statistic, &row, comma);
        let leads = row.cells.iter().take(column).all(str::is_empty);
        found.push(Summary { row, column, leads, is_at_foot: false, adds_up });
    }
    found[foot..].iter_mut().for_each(|summary| summary.is_at_foot = true);
    found
}

/// The last row, if it alone has nothing in the first column, and it adds up the others.
pub fn unlabelled_total<R: Iterator<Item = Row>>(all: impl Fn() -> R, comma: Comma) -> Option<Row> {
    let mut rows = all().skip_while(|row| !row.cell(0).is_empty());
    let last = rows.next().filter(|_| rows.next().is_none())?;
    let mut sums = Sums::default();
    all().take_while(|row| !row.cell(0).is_empty()).for_each(|row| sums.add(&row, comma));
    let is_zero = sums.columns.iter().all(|column| column.0 == 0.0);
    (!is_zero && sums.give(Statistic::Sum, &last, comma)).then_some(last)
}

pub fn is_label(cell: &str) -> bool {
    statistic(cell).is_some()
}

/// A sum or a mean may be named within a few words, as in "Grand total" and "Average damage".
fn statistic(cell: &str) -> Option<Statistic> {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let cell = cell.trim_matches([':', '.', '*', '=', ' ']);
    let mut words = cell.split([' ', '_', '-']);
    let (first, last) = (words.next()?, words.next_back().unwrap_or_default());
    let ends = if words.nth(1).is_none() { [first, last] } else { return None };
    let found = LABELS.iter().find(|(statistic, labels)| {
        let is_among = |word: &str| labels.iter().any(|label| label.eq_ignore_ascii_case(word));
        is_among(cell) || *statistic != Statistic::Other && ends.into_iter().any(is_among)
    });
    found.map(|found| found.0)
}

#[derive(Default)]
struct Sums {
    rows: f64,
    /// The sum of each column's numbers, and how many it has.
    columns: Vec<(f64, f64)>,
}

impl Sums {
    fn add(&mut self, row: &Row, comma: Comma) {
        self.rows += 1.0;
        self.columns.resize(row.cells.len().max(self.columns.len()), (0.0, 0.0));
        for (column, cell) in self.columns.iter_mut().zip(&row.cells) {
            if let Ok(number) = real(cell, comma) {
                *column = (column.0 + number.value, column.1 + 1.0);
            }
        }
    }

    /// Whether a row's numbers are the columns' sums or means, to their digits. A total may also count the rows.
    fn give(&self, statistic: Statistic, row: &Row, comma: Comma) -> bool {
        let fits = |(cell, &(sum, count)): (&str, &(f64, f64))| {
            let Real { value, unit, .. } = real(cell, comma).ok()?;
            let is_near = |figure: f64| (value - figure).abs() <= unit.min(1.0) / 2.0;
            Some(match statistic {
                Statistic::Sum => is_near(sum) || count == 0.0 && value == self.rows,
                Statistic::Mean => is_near(sum / count),
                Statistic::Other => false,
            })
        };
        let mut verdicts = row.cells.iter().zip(&self.columns).filter_map(fits).peekable();
        self.rows > 1.0 && verdicts.peek().is_some() && verdicts.all(|fits| fits)
    }
}
