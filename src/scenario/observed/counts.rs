//! How many events each row of a log stands for, where no column is headed `count`.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::layout::Layout;
use super::vocabulary::{N, NEVER_COUNTS, OTHER_COUNTS, SAMPLE, SHARES, Vocabulary};
use crate::diagnostic::Result;
use crate::scenario::cases;
use crate::text::names::fold;
use crate::text::numbers::{Comma, boolean, real, whole};
use crate::text::sheet::{Row, Sheet};

impl Layout {
    /// The column of counts where none is headed `count`. A wrong guess either way would give a wrong
    /// verdict, so in doubt the user is asked.
    pub(super) fn find_count(&self, sheet: &Sheet) -> Result<Option<usize>> {
        let headed = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
            self.ignored.iter().copied().filter(|&at| test(&fold(sheet.header.cell(at)))).collect()
        };
        let ask = |at: usize| {
            let heading = sheet.header.cell(at);
            let error = format!("it is unclear whether \"{heading}\" holds the count of each row's events");
            Err(sheet.header.span.error(error).help("head that column `count` if it does, and `note` if not"))
        };
        match headed(&|key| OTHER_COUNTS.contains(&key))[..] {
            [] => {}
            [sole] => return Ok(Some(sole)),
            [first, ..] => return ask(first),
        }
        let candidates = headed(&|key| !NEVER_COUNTS.contains(&key) && !cases::REMARKS.contains(&key));
        let mut numerics: Vec<Numeric> = candidates.into_iter().map(Numeric::new).collect();
        let meaningful = self.used(sheet);
        // In a tally no two rows say the same thing.
        let (mut said, mut is_tally) = (FxHashSet::default(), true);
        for row in sheet.rows() {
            let row = row?;
            numerics.retain_mut(|numeric| numeric.take(&row, sheet));
            if numerics.is_empty() {
                break;
            }
            is_tally = is_tally && said.insert(FxBuildHasher.hash_one(row.joined(&meaningful)));
        }
        let is_n = |numeric: &&Numeric| fold(sheet.header.cell(numeric.at)) == N;
        match numerics.iter().find(is_n) {
            Some(n) if is_tally && (said.len() == 1 || !n.numbers_rows) => Ok(Some(n.at)),
            Some(n) if is_tally || !n.numbers_rows => ask(n.at),
            _ => match numerics.iter().find(|numeric| is_tally && !numeric.numbers_rows) {
                Some(unknown) => ask(unknown.at),
                None => Ok(None),
            },
        }
    }

    /// Refuses a log with no counts whose rows do not stand for one event each.
    pub(super) fn check_events(&self, sheet: &Sheet, vocabulary: &Vocabulary) -> Result<()> {
        let rows: Vec<Row> = sheet.rows().take(SAMPLE).collect::<Result<_>>()?;
        let used = self.used(sheet);
        let is_tally = rows.iter().map(|row| row.joined(&used)).all_unique();
        if let Some(&at) = self.ignored.iter().find(|&&at| is_tally && holds_shares(sheet, at, &rows)) {
            let heading = sheet.header.cell(at);
            let error = format!("\"{heading}\" holds shares, which do not say how many events there were");
            return Err(sheet.header.span.error(error).help(
                "add a column `count` with how often each value came; or if each row is one event, head this one `note`",
            ));
        }
        let is_of_items = self.values.iter().all(|column| vocabulary.is_item(sheet.header.cell(column.0)));
        if let [row] = &rows[..]
            && is_of_items
            && self.values.len() > 1
            && self.values.iter().any(|column| boolean(row.cell(column.0)).is_none())
        {
            return Err(row
                .span
                .error("it is unclear whether this row is one event, or a tally of many")
                .help(
                    "for a tally, begin the header with `item` and this row with `count`; \
                 for one event, add a column `count` that says 1",
                ));
        }
        Ok(())
    }
}

/// Going by its heading, or by numbers that are percentages, lie between 0 and 1, or add up to 100.
fn holds_shares(sheet: &Sheet, at: usize, rows: &[Row]) -> bool {
    let key = fold(sheet.header.cell(at));
    let cells = rows.iter().map(|row| row.cell(at)).filter(|cell| !cell.is_empty());
    let share = |cell: &str| match cell.split_once('/') {
        Some((part, all)) => {
            Some(whole(part, sheet.comma).ok()? as f64 / whole(all, sheet.comma).ok()? as f64)
        }
        None => real(&cell.replace(',', "."), sheet.comma).ok().map(|number| number.value),
    };
    let Some(shares) = cells.map(share).collect::<Option<Vec<f64>>>() else { return false };
    let is_whole_of = |all: f64| (shares.iter().sum::<f64>() / all - 1.0).abs() < 0.02;
    let are_fractions = shares.iter().any(|share| share.fract() != 0.0);
    match key.as_str() {
        key if cases::REMARKS.contains(&key) || NEVER_COUNTS.contains(&key) || shares.is_empty() => false,
        key if SHARES.contains(&key) || key.contains('%') => true,
        _ => are_fractions && (shares.iter().all(|share| (0.0..=1.0).contains(share)) || is_whole_of(100.0)),
    }
}

/// A column whose every cell so far could be a count.
struct Numeric {
    at: usize,
    last: Option<i128>,
    /// Whether it starts at 0 or 1 and goes up by ones.
    numbers_rows: bool,
}

impl Numeric {
    fn new(at: usize) -> Self {
        Self { at, last: None, numbers_rows: true }
    }

    /// Takes in a row, and says whether the column could still hold counts.
    fn take(&mut self, row: &Row, sheet: &Sheet) -> bool {
        let cell = row.cell(self.at);
        // A gap or an ambiguous `1.500` does not make a column of counts something else.
        match whole(cell, sheet.comma).or_else(|_| whole(&cell.replace(['.', ','], ","), Comma::Thousands)) {
            Ok(number @ 0..) => {
                self.numbers_rows &= self.last.map_or(number <= 1, |last| number - 1 == last);
                self.last = Some(number);
                true
            }
            _ => cell.is_empty() && self.last.is_some(),
        }
    }
}
