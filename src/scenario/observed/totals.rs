//! Adds up a log's rows as they go by, so that its length costs no memory.

use indexmap::IndexMap;
use itertools::{Itertools, chain};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::{Layout, NameColumn};
use super::vocabulary::{VALUE, is_nothing};
use crate::diagnostic::{Result, Span};
use crate::limits::Limit;
use crate::scenario::cases::{GameColumn, GameRow};
use crate::scenario::experiment::Experiment;
use crate::text::names::{Name, advise, fold};
use crate::text::numbers::{boolean, whole};
use crate::text::sheet::{Row, Sheet};

pub const MOST_EVENTS: u64 = 1_000_000_000_000;

/// What some of a log's values are of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An outcome, by its key. A lone column `value` leaves it open.
    Values(Option<String>),
    /// A column of names. Its one value, 1, counts the events in which this outcome was named.
    Named(usize, String),
    /// A column of names. Its one value, 1, counts the events that it records.
    Events(usize),
}

/// The subjects of a log, numbered as they come. Each has its outcome's name where the log first gives it.
#[derive(Debug, Default)]
pub struct Subjects(pub IndexMap<Subject, Option<Name>, FxBuildHasher>);

impl Subjects {
    pub fn number(&mut self, subject: Subject, name: impl FnOnce() -> Option<Name>) -> u32 {
        let place = self.0.entry(subject);
        let number = place.index() as u32;
        place.or_insert_with(name);
        number
    }
}

/// Counts, each under the number of its subject and a value. A map would take up to twice the room,
/// so this is a list, whose equal keys are merged whenever it is full.
#[derive(Debug, Default)]
pub struct Entries(pub Vec<((u32, i32), u64)>);

impl Entries {
    pub fn add(&mut self, subject: u32, value: i32, count: u64) {
        let entries = &mut self.0;
        if entries.len() == entries.capacity() {
            entries.sort();
            entries.dedup_by(|next, kept| {
                kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
                next.0 == kept.0
            });
            entries.reserve_exact(entries.len());
        }
        entries.push(((subject, value), count));
    }
}

/// The rows that name the same game and parameters.
pub struct Group {
    pub first: GameRow,
    pub entries: Entries,
}

#[derive(Default)]
pub struct Totals {
    pub groups: IndexMap<String, Group, FxBuildHasher>,
    pub subjects: Subjects,
    pub events: u64,
    pub notices: Vec<String>,
}

struct RowReader<'r> {
    sheet: &'r Sheet,
    layout: &'r Layout,
    experiment: &'r Experiment,
    totals: Totals,
    /// The subject of each column's values, by what the row's `outcome` cell says.
    known: FxHashMap<String, Vec<u32>>,
}

impl Totals {
    pub fn of(sheet: &Sheet, layout: &Layout, experiment: &Experiment) -> Result<Self> {
        let mut reader =
            RowReader { sheet, layout, experiment, totals: Self::default(), known: FxHashMap::default() };
        let mut game_column = GameColumn::of(sheet, &layout.params);
        let grouping: Vec<usize> =
            chain!(layout.params.iter().map(|param| param.0), game_column.at).collect();
        let of_names = layout.name_columns.iter().map(|column| column.at);
        let recorded: Vec<usize> = layout.values.iter().map(|column| column.0).chain(of_names).collect();
        let (mut gap, mut untied): (Option<Span>, Option<Span>) = (None, None);
        for row in sheet.rows() {
            let Some(GameRow { row, game }) = game_column.keep(row?, experiment)? else { continue };
            let is_empty = |at: &usize| row.cell(*at).is_empty();
            gap = gap.or_else(|| recorded.iter().any(is_empty).then(|| row.span.clone()));
            untied = untied.or_else(|| grouping.iter().any(is_empty).then(|| row.span.clone()));
            let count = reader.count(&row, recorded.iter().all(is_empty))?;
            let place = reader.totals.groups.entry(row.joined(&grouping));
            let group = place.index();
            place.or_insert_with(|| Group {
                first: GameRow { row: row.clone(), game },
                entries: Entries::default(),
            });
            if group as u64 >= experiment.limits.get(Limit::Points) {
                return Err(experiment.limits.exceeded(Limit::Points).at(&row.span));
            }
            reader.values(&row, group, count)?;
            layout.name_columns.iter().try_for_each(|column| reader.names(&row, column, group, count))?;
        }
        let gap = gap.map(|first| {
            let advice =
                if layout.name_columns.is_empty() { "" } else { ". Write `nothing` where nothing came" };
            format!(
                "the log's empty cells count as not recorded, not as 0; the first is at {first:?}{advice}"
            )
        });
        let untied = untied.map(|first| {
            format!("a row of the log with an empty game or parameter counts at all its values; the first is at {first:?}")
        });
        let notices = [game_column.notice(), gap, untied].into_iter().flatten().collect();
        Ok(Self { notices, ..reader.totals })
    }
}

impl RowReader<'_> {
    fn number(&self, what: &str, row: &Row, at: usize, low: i128, high: i128) -> Result<i128> {
        let text = row.cell(at);
        let number =
            whole(text, self.sheet.comma).or_else(|error| boolean(text).map(i128::from).ok_or(error));
        let number = number.map_err(|error| error.about(what).at(&row.span))?;
        let beyond = || {
            row.span.error(format!("{what} cannot be {text}")).help(format!("it must lie in {low}..{high}"))
        };
        Some(number).filter(|number| (low..=high).contains(number)).ok_or_else(beyond)
    }

    /// How many events a row stands for.
    fn count(&mut self, row: &Row, is_blank: bool) -> Result<u64> {
        let read = |at| self.number("a count", row, at, 0, MOST_EVENTS.into());
        let advice = "a count says how many events there were, so it cannot be a share or a percentage";
        let count = self.layout.count.map_or(Ok(1), read).map_err(|error| error.help(advice))? as u64;
        if is_blank && self.layout.count.is_some() && count > 0 {
            let error = row.span.error("this row has a count but no value");
            return Err(error.help("fill it in, or delete the row"));
        }
        self.totals.events += if is_blank { 0 } else { count };
        if self.totals.events > 1000 * MOST_EVENTS {
            return Err(row.span.error("by this row the log has over 10^15 events").help("check its counts"));
        }
        Ok(count)
    }

    fn values(&mut self, row: &Row, group: usize, count: u64) -> Result<()> {
        let said = self.layout.outcome.map_or("", |at| row.cell(at));
        if !self.known.contains_key(said) {
            let named = |_| self.experiment.outcome(&Name::new(said, row.span.clone()));
            let in_row = self.layout.outcome.map(named).transpose()?;
            let subjects = self.layout.values.iter().map(|(_, headed)| {
                let is_generic = headed.as_ref().is_none_or(|name| name.key == VALUE);
                let name = in_row.clone().filter(|_| is_generic).or_else(|| headed.clone());
                self.totals
                    .subjects
                    .number(Subject::Values(name.as_ref().map(|name| name.key.clone())), || name)
            });
            let subjects = subjects.collect();
            self.known.insert(said.to_owned(), subjects);
        }
        for (&(at, _), &subject) in self.layout.values.iter().zip(&self.known[said]) {
            if !row.cell(at).is_empty() {
                let value = self.number("a value", row, at, i32::MIN.into(), i32::MAX.into())?;
                self.totals.groups[group].entries.add(subject, value as i32, count);
            }
        }
        Ok(())
    }

    fn names(&mut self, row: &Row, column: &NameColumn, group: usize, count: u64) -> Result<()> {
        let cell = row.cell(column.at);
        if cell.is_empty() {
            return Ok(());
        }
        let mut subjects = vec![self.totals.subjects.number(Subject::Events(column.at), || None)];
        for word in cell.split(';').map(str::trim) {
            match column.words.get(&fold(word)) {
                Some(outcome) => {
                    let name = || Some(Name::new(outcome, row.span.clone()));
                    subjects
                        .push(self.totals.subjects.number(Subject::Named(column.at, fold(outcome)), name));
                }
                None if is_nothing(word) => {}
                None => {
                    let words = column.words.keys().map(|word| word.replace('_', " ")).sorted();
                    let error =
                        row.span.error(format!("`{}` has no \"{word}\" to give", self.experiment.event));
                    return Err(error
                        .help_if(advise(word, words))
                        .help("put `;` between names, and `nothing` for none"));
                }
            }
        }
        subjects.sort_unstable();
        subjects.dedup();
        subjects.into_iter().for_each(|subject| self.totals.groups[group].entries.add(subject, 1, count));
        Ok(())
    }
}
