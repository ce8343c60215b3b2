//! What each column of a log holds, going by its heading and, where that is not enough, by its cells.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::shape;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Result, Source};
use crate::games::Games;
use crate::scenario::experiment::Experiment;
use crate::scenario::{cases, headings};
use crate::text::names::{Name, advise, fold, suggest};
use crate::text::numbers::{Comma, boolean, real, whole};
use crate::text::sheet::{Row, Sheet};
use crate::text::summaries::{self, Summary};

pub const VALUE: &str = "value";
pub const COUNT: &str = "count";
pub const OTHER_COUNTS: [&str; 7] =
    ["counts", "times", "freq", "frequency", "observed", "occurrences", "tally"];
/// It heads the counts of a tally about as often as the numbers of a log's rows.
pub const N: &str = "n";
const NEVER_COUNTS: [&str; 12] =
    ["#", "id", "index", "row", "rownames", "turn", "time", "date", "day", "point", "trial", "seed"];
pub const ITEMS: [&str; 4] = ["item", "items", "drop", "loot"];
#[rustfmt::skip]
const SHARES: [&str; 13] = [
    "share", "shares", "percent", "percentage", "pct", "%", "proportion", "fraction", "probability", "prob",
    "chance", "rate", "relative_frequency",
];
/// How many rows are looked at to see whether a column names items.
const SAMPLE: usize = 1000;

/// A column whose cells name what came of each event: an item, or one of an outcome's words.
pub struct NameColumn {
    pub at: usize,
    /// The outcome that each folded word stands for.
    pub words: FxHashMap<String, String>,
}

#[derive(Default)]
pub struct Layout {
    /// Columns of values, each with its outcome if the heading names one.
    pub values: Vec<(usize, Option<Name>)>,
    pub name_columns: Vec<NameColumn>,
    pub outcome: Option<usize>,
    pub count: Option<usize>,
    pub params: Vec<(usize, String)>,
    pub ignored: Vec<usize>,
}

impl Layout {
    /// Finds the log's header, and makes sense of it.
    pub fn read(file: &Arc<Source>, experiment: &Experiment, games: &Games) -> Result<(Sheet, Self)> {
        let vocabulary = &Vocabulary::of(experiment);
        let lay_out = |mut sheet: Sheet| -> Result<(Sheet, Self)> {
            leave_out_summaries(&mut sheet, vocabulary)?;
            let mut layout = Self::of_headings(&sheet, experiment, &vocabulary.outcomes, games)?;
            layout.find_name_columns(&sheet, vocabulary);
            Ok((sheet, layout))
        };
        let find = |with_items: bool| {
            Sheet::find(file, |cell| vocabulary.is_heading(cell) && (with_items || !vocabulary.is_item(cell)))
        };
        let (sheet, mut layout) = match shape::reshaped(file, vocabulary) {
            Some(sheet) => lay_out(sheet?)?,
            // An item's name may head a column of values, but a row that names what dropped is no header.
            None => match lay_out(find(false)?) {
                Ok(found) if !(found.1.name_columns.is_empty() && vocabulary.has_items()) => found,
                _ => lay_out(find(true)?)?,
            },
        };
        layout.check_headings(&sheet, experiment, &vocabulary.outcomes)?;
        if layout.count.is_none() {
            layout.count = layout.find_count(&sheet)?;
            layout.ignored.retain(|&at| Some(at) != layout.count);
        }
        if layout.count.is_none() {
            layout.check_events(&sheet, vocabulary)?;
        }
        Ok((sheet, layout))
    }

    /// The columns that are put to use.
    pub fn used(&self, sheet: &Sheet) -> Vec<usize> {
        sheet.headings().map(|heading| heading.0).filter(|at| !self.ignored.contains(at)).collect()
    }

    fn of_headings(
        sheet: &Sheet,
        experiment: &Experiment,
        outcomes: &FxHashMap<String, &str>,
        games: &Games,
    ) -> Result<Self> {
        let (mut layout, mut used) = (Self::default(), FxHashSet::default());
        for (at, heading) in sheet.headings() {
            let name = Name::new(heading, sheet.header.span.clone());
            let is_first = used.insert(name.key.clone());
            if outcomes.contains_key(&name.key) {
                layout.values.push((at, Some(experiment.outcome(&name, games)?)));
            } else if name.key == COUNT && is_first {
                // As in the results, a parameter of this name is headed `param_count`.
                layout.count = Some(at);
            } else if let Some(key) = cases::parameter(experiment, sheet, heading) {
                layout.params.push((at, key));
            } else if name.key == VALUE {
                layout.values.push((at, None));
            } else if !is_first && [COUNT, headings::OUTCOME, headings::GAME].contains(&name.key.as_str()) {
                return Err(name
                    .span
                    .error(format!("there are two columns \"{heading}\""))
                    .help("delete one"));
            } else if name.key == headings::OUTCOME {
                layout.outcome = Some(at);
            } else if name.key != headings::GAME {
                layout.ignored.push(at);
            }
        }
        Ok(layout)
    }

    /// A column `result` may name the outcome `result_wish` as "wish". In a log with nothing else to
    /// test, the column that names items most often is taken to say what dropped.
    fn find_name_columns(&mut self, sheet: &Sheet, vocabulary: &Vocabulary) {
        let outcomes = &vocabulary.outcomes;
        let sample: Vec<Row> = sheet.rows().flatten().take(SAMPLE).collect();
        let hits = |at: usize, words: &FxHashMap<String, String>| {
            let cells = || sample.iter().map(move |row| row.cell(at)).filter(|cell| !is_nothing(cell));
            let hits =
                cells().filter(|cell| cell.split(';').any(|word| words.contains_key(&fold(word)))).count();
            if 2 * hits > cells().count() { hits } else { 0 }
        };
        for &at in &self.ignored {
            let prefix = fold(sheet.header.cell(at)) + "_";
            let word =
                |(key, name): (&String, &&str)| Some((key.strip_prefix(&prefix)?.into(), name.to_string()));
            let words: FxHashMap<_, _> = outcomes.iter().filter_map(word).collect();
            self.name_columns
                .extend((!words.is_empty() && hits(at, &words) > 0).then_some(NameColumn { at, words }));
        }
        let is_item = |name: &str| vocabulary.is_item(name);
        // A lone column may be headed `dropped` or `value`, and still hold names.
        let candidates: Vec<usize> = match self.values[..] {
            _ if !self.name_columns.is_empty() => Vec::new(),
            [] => self.ignored.iter().copied().chain(self.outcome).collect(),
            [(lone, _)] if sample.iter().any(|row| is_item(row.cell(lone))) => vec![lone],
            _ => Vec::new(),
        };
        if !candidates.is_empty() {
            let items = outcomes.iter().filter(|outcome| is_item(outcome.1));
            let words: FxHashMap<_, _> = items.map(|(key, name)| (key.clone(), name.to_string())).collect();
            let claim = |at: usize| (ITEMS.contains(&fold(sheet.header.cell(at)).as_str()), hits(at, &words));
            let best = candidates
                .into_iter()
                .filter(|&at| !is_item(sheet.header.cell(at)))
                .rev()
                .max_by_key(|&at| claim(at));
            if let Some(at) = best.filter(|&at| !words.is_empty() && claim(at) != (false, 0)) {
                self.outcome.take_if(|outcome| *outcome == at);
                self.values.clear();
                self.name_columns.push(NameColumn { at, words });
            }
        }
        self.ignored.retain(|&at| self.name_columns.iter().all(|column| column.at != at));
    }

    /// Refuses a heading that looks misspelt, and a log with nothing to test.
    fn check_headings(
        &self,
        sheet: &Sheet,
        experiment: &Experiment,
        outcomes: &FxHashMap<String, &str>,
    ) -> Result<()> {
        for heading in self.ignored.iter().map(|&at| sheet.header.cell(at)) {
            let key = fold(heading);
            let is_known = [&[N][..], &OTHER_COUNTS, &NEVER_COUNTS, &SHARES, &ITEMS, &cases::REMARKS]
                .iter()
                .any(|group| group.contains(&key.as_str()));
            let params = experiment.columns.iter().map(|column| column.name.text.as_str());
            let known = outcomes.values().copied().chain(params).chain([VALUE, COUNT]);
            if let Some(nearest) = suggest(heading, known).filter(|_| !is_known && !headings::is_ours(&key)) {
                let error = sheet.header.span.error(format!("the log has an unknown column \"{heading}\""));
                return Err(error.help(nearest));
            }
        }
        if self.values.is_empty() && self.name_columns.is_empty() {
            let error = sheet.header.span.error("no column of the log is named for an outcome");
            return Err(error
                .help("head the values with the outcome's name, and any counts with `count`")
                .help_if(advise("", experiment.outcomes(&experiment.sweeps[0]))));
        }
        Ok(())
    }

    /// The column of counts where none is headed `count`. A wrong guess either way would give a wrong
    /// verdict, so in doubt the user is asked.
    fn find_count(&self, sheet: &Sheet) -> Result<Option<usize>> {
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
            is_tally = is_tally && said.insert(FxBuildHasher.hash_one(cases::joined(&row, &meaningful)));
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
    fn check_events(&self, sheet: &Sheet, vocabulary: &Vocabulary) -> Result<()> {
        let rows: Vec<Row> = sheet.rows().take(SAMPLE).collect::<Result<_>>()?;
        let (used, mut said) = (self.used(sheet), FxHashSet::default());
        let is_tally = rows.iter().all(|row| said.insert(cases::joined(row, &used)));
        if let Some(&at) = self.ignored.iter().find(|&&at| is_tally && holds_shares(sheet, at, &rows)) {
            let heading = sheet.header.cell(at);
            let error = format!("\"{heading}\" holds shares, which do not say how many events there were");
            return Err(sheet.header.span.error(error).help(
                "add a column `count` with how often each value came; or if each row is one event, head this one `note`",
            ));
        }
        let is_of_items = self.values.iter().all(|column| vocabulary.is_item(sheet.header.cell(column.0)));
        match &rows[..] {
            [row]
                if is_of_items
                    && self.values.len() > 1
                    && self.values.iter().any(|column| boolean(row.cell(column.0)).is_none()) =>
            {
                Err(row.span.error("it is unclear whether this row is one event, or a tally of many").help(
                    "for a tally, begin the header with `item` and this row with `count`; \
                     for one event, add a column `count` that says 1",
                ))
            }
            _ => Ok(()),
        }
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

/// A row such as `Total` is no event. Where it might be one, the user is asked.
fn leave_out_summaries(sheet: &mut Sheet, vocabulary: &Vocabulary) -> Result<()> {
    let ask = |row: &Row, otherwise: &str| {
        let error =
            row.span.error("it is unclear whether this row is an event, or a total or average of others");
        Err(error.help(format!("delete it if it sums up others, and {otherwise} if not")))
    };
    let found = summaries::find(sheet, |at, cell| vocabulary.is_meant(sheet.header.cell(at), cell));
    for Summary { row, column, leads, is_at_foot, adds_up } in found {
        let cannot_be_an_event = vocabulary.is_heading(sheet.header.cell(column));
        // The figure of a label that stands alone may be in the next row.
        if leads && row.width() > column + 1 && (adds_up || cannot_be_an_event) {
            sheet.leave_out(&row);
        } else if leads || is_at_foot {
            return ask(&row, &format!("reword \"{}\"", row.cell(column)));
        }
    }
    let has_labels = !sheet.header.cell(0).is_empty() && !vocabulary.is_heading(sheet.header.cell(0));
    let unlabelled = has_labels.then(|| summaries::unlabelled_total(sheet)).flatten();
    unlabelled.map_or(Ok(()), |row| ask(&row, "fill in its first cell"))
}

/// Whether this is what people write where an event gave no item.
pub fn is_nothing(word: &str) -> bool {
    ["", "nothing", "none"].contains(&fold(word).as_str())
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
