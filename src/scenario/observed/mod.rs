//! A log of real play: a row for each event, or a row for each value with its count.

mod counts;
mod layout;
mod shape;
pub mod tally;
mod totals;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{Cases, GameRow};
use super::experiment::Experiment;
use super::sweep::Sweep;
use super::written::Written;
use crate::diagnostic::{Result, Source, Span};
use crate::distribution::Counts;
use crate::lang::{Setting, SettingKey};
use crate::limits::Limit;
use crate::text::names::{Name, fold, listed};
use layout::Layout;
use totals::{Entries, Subject, Subjects, Totals};

#[derive(Debug)]
pub struct Log {
    pub header: Span,
    subjects: Subjects,
    /// For each column of names, the keys of all the outcomes that it could name.
    categories: FxHashMap<usize, Vec<String>>,
    /// The rows that name the same game and parameters, with the first of them.
    groups: Vec<(Entries, Span)>,
    by_game: FxHashMap<String, Index>,
}

/// One game's groups: by the parameters that their rows fill in, then by the positions of those values.
type Index = BTreeMap<Vec<usize>, BTreeMap<Vec<SettingKey>, Vec<usize>>>;

/// What a log has of one outcome at one point.
pub struct Logged<'l> {
    /// The outcome's key. A lone column `value` leaves it open.
    pub outcome: Option<&'l str>,
    pub counts: Counts,
    /// Whether the log says only that the outcome came, as 1, or did not.
    pub is_yes_or_no: bool,
}

impl Log {
    /// The outcomes that it names.
    pub(super) fn outcomes(&self) -> impl Iterator<Item = &Name> {
        self.subjects.0.values().flatten()
    }

    fn groups_at(&self, sweep: &Sweep, settings: &[Option<Setting>]) -> impl Iterator<Item = usize> {
        let params = &sweep.question.signature.params;
        let position = |&param: &usize| Some(params[param].domain.key(settings[param].as_ref()?));
        let index = self.by_game.get(sweep.game.name()).into_iter().flatten();
        index
            .filter_map(move |(named, groups)| {
                groups.get(&named.iter().map(position).collect::<Option<Vec<_>>>()?)
            })
            .flatten()
            .copied()
    }

    /// How many different settings its rows name.
    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// What was logged at a point.
    pub fn at(&self, sweep: &Sweep, settings: &[Option<Setting>]) -> Vec<Logged<'_>> {
        let mut seen: BTreeMap<u32, Vec<(i32, u64)>> = BTreeMap::new();
        for (Entries(counts), _) in self.groups_at(sweep, settings).map(|at| &self.groups[at]) {
            for &((subject, value), count) in counts {
                seen.entry(subject).or_default().push((value, count));
            }
        }
        let (mut logged, mut named, mut events) = (Vec::new(), FxHashMap::default(), Vec::new());
        let subjects: Vec<&Subject> = self.subjects.0.keys().collect();
        for (subject, seen) in seen {
            let counts: Counts = seen.into_iter().collect();
            match subjects[subject as usize] {
                _ if counts.trials() == 0 => {}
                Subject::Values(key) => {
                    logged.push(Logged { outcome: key.as_deref(), counts, is_yes_or_no: false })
                }
                Subject::Named(_, key) => _ = named.insert(key, counts.trials()),
                Subject::Events(column) => events.push((column, counts.trials())),
            }
        }
        // An item that no row names is tested too: it never came.
        for (column, events) in events {
            logged.extend(self.categories[column].iter().map(|key| {
                let hits = named.get(key).copied().unwrap_or(0);
                let counts = [(0, events - hits), (1, hits)].into_iter().collect();
                Logged { outcome: Some(key), counts, is_yes_or_no: true }
            }));
        }
        logged
    }

    /// Refuses rows that no point would test, rather than pass over them in silence.
    pub(super) fn check_reached(&self, sweeps: &[Sweep]) -> Result<()> {
        for sweep in sweeps {
            let index = &self.by_game[sweep.game.name()];
            let mut left: BTreeSet<usize> =
                index.values().flat_map(BTreeMap::values).flatten().copied().collect();
            for at in 0..sweep.len() {
                self.groups_at(sweep, &sweep.point(at).given).for_each(|group| _ = left.remove(&group));
                if left.is_empty() {
                    break;
                }
            }
            let Some(first) = left.first() else { continue };
            let params = &sweep.question.signature.params;
            let all = index.iter().flat_map(|(named, groups)| groups.iter().map(move |group| (named, group)));
            let values = all.filter(|found| found.1.1.contains(first)).flat_map(|(named, (positions, _))| {
                let said = |(&at, key): (&usize, &SettingKey)| {
                    format!("{} = {}", params[at].name.text, params[at].domain.of_key(key))
                };
                named.iter().zip(positions).map(said)
            });
            let values = Some(listed(values)).filter(|values| !values.is_empty());
            let wanted = values.unwrap_or_else(|| format!("game = {}", sweep.game.name()));
            let error = self.groups[*first].1.error(format!("no point of the scenario has {wanted}"));
            return Err(error.help(
                "add that point, or give the parameter nowhere but in the log, to use the log's own values",
            ));
        }
        Ok(())
    }
}

/// Reads the log. Its columns for parameters that the scenario leaves open come back as cases.
pub(super) fn read(
    file: &Arc<Source>,
    experiment: &mut Experiment,
    written: &Written,
) -> Result<(Log, Option<Cases>)> {
    let (sheet, layout) = Layout::read(file, experiment)?;
    let Totals { groups, subjects, events, notices } = Totals::of(&sheet, &layout, experiment)?;
    let header = sheet.header.span.clone();
    if events == 0 {
        let error = header.error("the log has no events for the scenario's games");
        return Err(error.help("add rows under this header"));
    }
    experiment.notices.extend(sheet.notices().into_iter().chain(notices));
    experiment.inputs.note_used(&sheet, layout.used(&sheet));
    if !layout.ignored.is_empty() {
        let ignored = listed(layout.ignored.iter().map(|&at| sheet.header.cell(at)));
        experiment.notices.push(format!("the log's columns {ignored} are not used"));
    }

    let is_open = |key: &str| written.params.iter().all(|given| given.0.key != key);
    let params: Vec<_> = layout.params.iter().filter(|param| is_open(&param.1)).cloned().collect();
    let mut implied =
        Cases { header: header.clone(), params, claims: Vec::new(), rows: Vec::new(), comma: sheet.comma };
    let mut by_game = FxHashMap::default();
    for sweep in &experiment.sweeps {
        let signature = &sweep.question.signature;
        let columns: Vec<_> = layout
            .params
            .iter()
            .filter_map(|(at, key)| Some((*at, signature.param(key)?, is_open(key))))
            .collect();
        let (mut index, mut points) = (Index::new(), FxHashSet::default());
        let firsts = groups.values().map(|group| &group.first).enumerate();
        for (number, GameRow { row, .. }) in firsts.filter(|(_, first)| first.is_for(&sweep.game)) {
            let (mut named, mut positions, mut point) = (Vec::new(), Vec::new(), Vec::new());
            for &(at, param, is_open) in columns.iter().filter(|column| !row.cell(column.0).is_empty()) {
                let value = sweep.setting(param, row.cell(at), sheet.comma, &experiment.games);
                let position =
                    signature.params[param].domain.key(&value.map_err(|error| error.at(&row.span))?);
                named.push(param);
                positions.push(position.clone());
                point.extend(is_open.then_some((param, position)));
            }
            index.entry(named).or_default().entry(positions).or_default().push(number);
            if points.insert(point) {
                implied.rows.push(GameRow { row: row.clone(), game: Some(Arc::clone(&sweep.game)) });
            }
            if implied.rows.len() as u64 > experiment.limits.get(Limit::Points) {
                return Err(experiment.limits.exceeded(Limit::Points).at(&row.span));
            }
        }
        by_game.insert(sweep.game.name().to_owned(), index);
    }

    let categories =
        |column: &layout::NameColumn| (column.at, column.words.values().map(|name| fold(name)).collect());
    let log = Log {
        header,
        subjects,
        categories: layout.name_columns.iter().map(categories).collect(),
        groups: groups.into_values().map(|group| (group.entries, group.first.row.span)).collect(),
        by_game,
    };
    Ok((log, Some(implied).filter(|implied| !implied.params.is_empty())))
}
