//! What each column of a log holds, going by its heading and, where that is not enough, by its cells.

use std::sync::Arc;

use itertools::chain;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape;
use super::vocabulary::{
    COUNT, ITEMS, N, NEVER_COUNTS, OTHER_COUNTS, SAMPLE, SHARES, VALUE, Vocabulary, is_nothing,
};
use crate::diagnostic::{Result, Source};
use crate::scenario::experiment::Experiment;
use crate::scenario::{cases, headings};
use crate::text::names::{Name, advise, fold, suggest};
use crate::text::sheet::{Row, Sheet};
use crate::text::summaries::{self, Summary};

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
    pub fn read(file: &Arc<Source>, experiment: &Experiment) -> Result<(Sheet, Self)> {
        let vocabulary = &Vocabulary::of(experiment);
        let lay_out = |mut sheet: Sheet| -> Result<(Sheet, Self)> {
            leave_out_summaries(&mut sheet, vocabulary)?;
            let mut layout = Self::of_headings(&sheet, vocabulary)?;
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
        layout.check_headings(&sheet, vocabulary)?;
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

    fn of_headings(sheet: &Sheet, vocabulary: &Vocabulary) -> Result<Self> {
        let Vocabulary { experiment, outcomes, .. } = vocabulary;
        let (mut layout, mut used) = (Self::default(), FxHashSet::default());
        for (at, heading) in sheet.headings() {
            let name = Name::new(heading, sheet.header.span.clone());
            let is_first = used.insert(name.key.clone());
            if outcomes.contains_key(&name.key) {
                layout.values.push((at, Some(experiment.outcome(&name)?)));
            } else if name.key == COUNT && is_first {
                // As in the results, a parameter of this name is headed `param_count`.
                layout.count = Some(at);
            } else if let Some(key) = cases::parameter(experiment, sheet, heading) {
                layout.params.push((at, key));
            } else if name.key == VALUE {
                layout.values.push((at, None));
            } else if !is_first && [COUNT, headings::OUTCOME, headings::GAME].contains(&name.key.as_str()) {
                return Err(cases::two_columns(sheet, heading));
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
            let likelihood =
                |at: usize| (ITEMS.contains(&fold(sheet.header.cell(at)).as_str()), hits(at, &words));
            let candidates = candidates.into_iter().filter(|&at| !is_item(sheet.header.cell(at)));
            let best = candidates.rev().max_by_key(|&at| likelihood(at));
            if let Some(at) = best.filter(|&at| !words.is_empty() && likelihood(at) != (false, 0)) {
                self.outcome.take_if(|outcome| *outcome == at);
                self.values.clear();
                self.name_columns.push(NameColumn { at, words });
            }
        }
        self.ignored.retain(|&at| self.name_columns.iter().all(|column| column.at != at));
    }

    /// Refuses a heading that looks misspelt, and a log with nothing to test.
    fn check_headings(&self, sheet: &Sheet, vocabulary: &Vocabulary) -> Result<()> {
        let Vocabulary { experiment, outcomes, .. } = vocabulary;
        for heading in self.ignored.iter().map(|&at| sheet.header.cell(at)) {
            let key = fold(heading);
            let mut usual = chain!([N], OTHER_COUNTS, NEVER_COUNTS, SHARES, ITEMS, cases::REMARKS);
            let is_usual = usual.any(|word| word == key) || headings::is_ours(&key);
            let params = experiment.columns.iter().map(|column| column.name.text.as_str());
            let known = outcomes.values().copied().chain(params).chain([VALUE, COUNT]);
            if let Some(nearest) = suggest(heading, known).filter(|_| !is_usual) {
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
}

/// A row such as `Total` is no event. Where it might be one, the user is asked.
fn leave_out_summaries(sheet: &mut Sheet, vocabulary: &Vocabulary) -> Result<()> {
    let ask = |row: &Row, otherwise: &str| {
        let error =
            row.span.error("it is unclear whether this row is an event, or a total or average of others");
        Err(error.help(format!("delete it if it sums up others, and {otherwise} if not")))
    };
    let is_data = |at, cell: &str| vocabulary.is_meant(sheet.header.cell(at), cell);
    let found = summaries::find(|| sheet.rows().flatten(), sheet.comma, is_data);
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
    let unlabelled =
        has_labels.then(|| summaries::unlabelled_total(|| sheet.rows().flatten(), sheet.comma)).flatten();
    unlabelled.map_or(Ok(()), |row| ask(&row, "fill in its first cell"))
}
