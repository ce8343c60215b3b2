//! What each column of a log holds, going by its heading and, where that is not enough, by its cells.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::diagnostic::{Result, Source};
use crate::games::Games;
use crate::scenario::inquiry::Inquiry;
use crate::scenario::{cases, headings};
use crate::text::names::{Name, advise, fold, suggest};
use crate::text::numbers::{Comma, whole};
use crate::text::sheet::{Row, Sheet};

pub const VALUE: &str = "value";
const COUNT: &str = "count";
const OTHER_COUNTS: [&str; 7] = ["counts", "times", "freq", "frequency", "observed", "occurrences", "tally"];
/// It heads the counts of a tally about as often as the numbers of a log's rows.
const N: &str = "n";
const NEVER_COUNTS: [&str; 12] =
    ["#", "id", "index", "row", "rownames", "turn", "time", "date", "day", "point", "trial", "seed"];
const ITEMS: [&str; 4] = ["item", "items", "drop", "loot"];
/// How many rows are looked at to see whether a column names items.
const SAMPLE: usize = 1000;

/// A column whose cells name what came of each event: an item, or one of an outcome's words.
pub struct Naming {
    pub at: usize,
    /// The outcome that each folded word stands for.
    pub words: FxHashMap<String, String>,
}

#[derive(Default)]
pub struct Layout {
    /// Columns of values, each with its outcome if the heading names one.
    pub values: Vec<(usize, Option<Name>)>,
    pub namings: Vec<Naming>,
    pub outcome: Option<usize>,
    pub count: Option<usize>,
    pub params: Vec<(usize, String)>,
    pub ignored: Vec<usize>,
}

impl Layout {
    /// Finds the log's header, and makes sense of it.
    pub fn read(file: &Arc<Source>, inquiry: &Inquiry, games: &Games) -> Result<(Sheet, Self)> {
        let outcomes: FxHashMap<String, &str> = inquiry
            .sweeps
            .iter()
            .flat_map(|sweep| inquiry.outcomes(sweep))
            .map(|name| (fold(name), name))
            .collect();
        let stems: FxHashSet<&str> =
            outcomes.keys().flat_map(|key| key.match_indices('_').map(|(at, _)| &key[..at])).collect();
        let read = |with_items: bool| -> Result<(Sheet, Self)> {
            let sheet = Sheet::read(file, |heading| {
                let key = fold(heading);
                let standing =
                    [&[VALUE, COUNT, N, headings::OUTCOME, headings::GAME][..], &OTHER_COUNTS, &ITEMS];
                standing.iter().any(|group| group.contains(&key.as_str()))
                    || inquiry.column(&key).is_some()
                    || match is_item(inquiry, heading) {
                        true => with_items,
                        false => outcomes.contains_key(&key) || stems.contains(key.as_str()),
                    }
            })?;
            let mut layout = Self::of_headings(&sheet, inquiry, &outcomes, games)?;
            layout.find_namings(&sheet, inquiry, &outcomes);
            Ok((sheet, layout))
        };
        // An item's name may head a column of values, but a row that names what dropped is no header.
        let naming = read(false).ok().filter(|found| !found.1.namings.is_empty());
        let (sheet, mut layout) = naming.map_or_else(|| read(true), Ok)?;
        layout.check_headings(&sheet, inquiry, &outcomes)?;
        if layout.count.is_none() {
            layout.count = layout.find_count(&sheet)?;
            layout.ignored.retain(|&at| Some(at) != layout.count);
        }
        Ok((sheet, layout))
    }

    fn of_headings(
        sheet: &Sheet,
        inquiry: &Inquiry,
        outcomes: &FxHashMap<String, &str>,
        games: &Games,
    ) -> Result<Self> {
        let (mut layout, mut used) = (Self::default(), FxHashSet::default());
        for (at, heading) in sheet.headings() {
            let name = Name::new(heading, sheet.header.span.clone());
            let is_first = used.insert(name.key.clone());
            if outcomes.contains_key(&name.key) {
                layout.values.push((at, Some(inquiry.outcome(&name, games)?)));
            } else if name.key == COUNT && is_first {
                // As in the results, a parameter of this name is headed `param_count`.
                layout.count = Some(at);
            } else if let Some(key) = cases::parameter(inquiry, sheet, heading) {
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
    fn find_namings(&mut self, sheet: &Sheet, inquiry: &Inquiry, outcomes: &FxHashMap<String, &str>) {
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
            self.namings.extend((!words.is_empty() && hits(at, &words) > 0).then_some(Naming { at, words }));
        }
        let is_item = |name: &str| is_item(inquiry, name);
        // A lone column may be headed `dropped` or `value`, and still hold names.
        let candidates: Vec<usize> = match self.values[..] {
            _ if !self.namings.is_empty() => Vec::new(),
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
                self.namings.push(Naming { at, words });
            }
        }
        self.ignored.retain(|&at| self.namings.iter().all(|naming| naming.at != at));
    }

    /// Refuses a heading that looks misspelt, and a log with nothing to test.
    fn check_headings(
        &self,
        sheet: &Sheet,
        inquiry: &Inquiry,
        outcomes: &FxHashMap<String, &str>,
    ) -> Result<()> {
        for heading in self.ignored.iter().map(|&at| sheet.header.cell(at)) {
            let key = fold(heading);
            let is_known = [&[N][..], &OTHER_COUNTS, &NEVER_COUNTS, &ITEMS, &cases::REMARKS]
                .iter()
                .any(|group| group.contains(&key.as_str()));
            let params = inquiry.columns.iter().map(|column| column.name.text.as_str());
            let known = outcomes.values().copied().chain(params).chain([VALUE, COUNT]);
            if let Some(nearest) = suggest(heading, known).filter(|_| !is_known && !headings::is_ours(&key)) {
                let error = sheet.header.span.error(format!("the log has an unknown column \"{heading}\""));
                return Err(error.help(nearest));
            }
        }
        if self.values.is_empty() && self.namings.is_empty() {
            let error = sheet.header.span.error("no column of the log is named for an outcome");
            return Err(error
                .help("head the values with the outcome's name, and any counts with `count`")
                .help_if(advise("", inquiry.outcomes(&inquiry.sweeps[0]))));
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
        let meaningful: Vec<usize> =
            sheet.headings().map(|heading| heading.0).filter(|at| !self.ignored.contains(at)).collect();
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
}

fn is_item(inquiry: &Inquiry, name: &str) -> bool {
    inquiry.sweeps.iter().any(|sweep| sweep.question.signature.item(name).is_some())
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
