//! A log of real play: a row for each event, or a row for each value with its count.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::cases::{self, Cases};
use super::parameters::setting;
use super::written::Written;
use super::{Scenario, Sweep, headings};
use crate::diagnostic::{Result, Source, Span};
use crate::distribution::Counts;
use crate::games::Games;
use crate::lang::Setting;
use crate::lang::ast::Name;
use crate::text::names::{advise, fold, suggest};
use crate::text::numbers::{boolean, whole};
use crate::text::sheet::{Row, Sheet};

const VALUE: &str = "value";
const COUNT: [&str; 5] = ["count", "times", "frequency", "observed", "n"];
const MOST_EVENTS: i128 = 1_000_000_000_000;

/// The parameters that some rows name, each with its value as results spell it.
type Circumstances = Vec<(usize, String)>;

/// Values with their counts, by outcome. A lone column `value` leaves the outcome open.
type Entries = BTreeMap<Option<String>, Vec<(i32, u64)>>;

#[derive(Debug)]
pub struct Log {
    pub header: Span,
    /// The outcomes that it names.
    pub outcomes: Vec<Name>,
    /// By game, then by circumstances, with the first row of each.
    groups: BTreeMap<String, BTreeMap<Circumstances, (Entries, Span)>>,
}

impl Log {
    /// What was logged at a point, by outcome.
    pub fn at(&self, sweep: &Sweep, settings: &[Option<Setting>]) -> BTreeMap<Option<&str>, Counts> {
        let applies = |named: &Circumstances| {
            named
                .iter()
                .all(|(param, value)| settings[*param].as_ref().is_some_and(|own| own.to_string() == *value))
        };
        let mut logged: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (_, (entries, _)) in
            self.groups.get(sweep.game.name()).into_iter().flatten().filter(|group| applies(group.0))
        {
            entries
                .iter()
                .for_each(|(outcome, seen)| logged.entry(outcome.as_deref()).or_default().extend(seen));
        }
        logged
            .into_iter()
            .map(|(outcome, seen)| (outcome, seen.into_iter().collect::<Counts>()))
            .filter(|log| log.1.trials() > 0)
            .collect()
    }

    /// Refuses rows that no point would test, rather than pass over them in silence.
    pub(super) fn check_reached(&self, sweeps: &[Sweep]) -> Result<()> {
        for sweep in sweeps {
            let params = &sweep.question.signature.params;
            for (named, (_, row)) in self.groups.get(sweep.game.name()).into_iter().flatten() {
                let is_reached = |(param, value): &&(usize, String)| {
                    params[*param]
                        .domain
                        .read("", value, crate::text::numbers::Comma::Thousands)
                        .is_ok_and(|value| sweep.reaches(*param, &value))
                };
                if let Some((param, value)) = named.iter().find(|named| !is_reached(named)) {
                    let name = &params[*param].name.text;
                    let error = row.error(format!("no point of the scenario has {name} = {value}"));
                    return Err(error.help(format!(
                        "add that value, or take `{name}` out of [params] to use the log's own"
                    )));
                }
            }
        }
        Ok(())
    }
}

/// What each column of the log holds.
#[derive(Default)]
struct Layout {
    /// Columns of values, each with its outcome if the heading names one.
    values: Vec<(usize, Option<Name>)>,
    outcome: Option<usize>,
    count: Option<usize>,
    params: Vec<(usize, String)>,
    ignored: Vec<String>,
}

impl Layout {
    fn of(sheet: &Sheet, scenario: &Scenario, outcomes: &[&str], games: &Games) -> Result<Self> {
        let mut layout = Self::default();
        for (at, heading) in sheet.headings() {
            let name = Name::new(heading, sheet.header.span.clone());
            let known = || {
                outcomes
                    .iter()
                    .copied()
                    .chain(scenario.columns.iter().map(|column| column.name.text.as_str()))
                    .chain([VALUE, COUNT[0]])
            };
            if outcomes.iter().any(|outcome| fold(outcome) == name.key) {
                layout.values.push((at, Some(scenario.outcome(&name, games)?)));
            } else if name.key == COUNT[0] && layout.count.is_none() {
                // As in the results, a parameter of this name is headed `param_count`.
                layout.count = Some(at);
            } else if let Some(key) = cases::parameter(scenario, sheet, heading) {
                layout.params.push((at, key));
            } else if name.key == VALUE {
                layout.values.push((at, None));
            } else if name.key == headings::OUTCOME {
                layout.outcome = Some(at);
            } else if COUNT.contains(&name.key.as_str()) && layout.count.is_none() {
                layout.count = Some(at);
            } else if let Some(nearest) = suggest(heading, known())
                .filter(|_| name.key != headings::GAME && !headings::is_ours(&name.key))
            {
                return Err(name
                    .span
                    .error(format!("the log has an unknown column \"{heading}\""))
                    .help(nearest));
            } else if name.key != headings::GAME {
                layout.ignored.push(heading.to_owned());
            }
        }
        if layout.values.is_empty() {
            let error = sheet.header.span.error("no column of the log is named for an outcome");
            return Err(error
                .help("head the values with the outcome's name, and any counts with `count`")
                .help_if(advise("", outcomes)));
        }
        Ok(layout)
    }
}

/// Reads the log. Its columns for parameters that the scenario leaves open come back as cases.
pub(super) fn read(
    file: &Arc<Source>,
    scenario: &mut Scenario,
    written: &Written,
    games: &Games,
) -> Result<(Log, Option<Cases>)> {
    let outcomes: Vec<&str> = scenario.sweeps.iter().flat_map(|sweep| scenario.outcomes(sweep)).collect();
    let keys: Vec<String> =
        outcomes.iter().chain(&COUNT).chain(&[VALUE, headings::OUTCOME]).map(|name| fold(name)).collect();
    let sheet = Sheet::read(file, |heading| {
        keys.contains(&fold(heading)) || scenario.column(&fold(heading)).is_some()
    })?;
    let layout = Layout::of(&sheet, scenario, &outcomes, games)?;
    let rows = Cases::new(&sheet, layout.params.clone(), sheet.rows.iter().cloned(), games)?;
    let mut log = Log { header: sheet.header.span.clone(), outcomes: Vec::new(), groups: BTreeMap::new() };
    let mut firsts: BTreeMap<usize, Row> = BTreeMap::new();
    let open: Vec<_> = layout
        .params
        .iter()
        .filter(|param| written.params.iter().all(|given| given.0.key != param.1))
        .cloned()
        .collect();

    for sweep in &scenario.sweeps {
        let mut seen = rustc_hash::FxHashSet::default();
        for row in rows.rows_for(&sweep.game) {
            let mut named = Circumstances::new();
            let mut own_case = Vec::new();
            for (at, key) in layout.params.iter().filter(|param| !row.cell(param.0).is_empty()) {
                let Some(param) = sweep.question.signature.param(key) else { continue };
                let value = setting(sweep, param, row.cell(*at), sheet.comma, games)
                    .map_err(|error| error.at(&row.span))?
                    .to_string();
                own_case.extend(open.iter().any(|open| open.0 == *at).then(|| (param, value.clone())));
                named.push((param, value));
            }
            if seen.insert(own_case) {
                firsts.insert(row.span.start, row.clone());
            }
            let group = log.groups.entry(sweep.game.name().to_owned()).or_default().entry(named);
            let entries = &mut group.or_insert_with(|| (Entries::new(), row.span.clone())).0;
            for (outcome, value, count) in entries_of(row, &layout, &sheet, scenario, games)? {
                entries
                    .entry(outcome.as_ref().map(|name| name.key.clone()))
                    .or_default()
                    .push((value, count));
                log.outcomes
                    .extend(outcome.filter(|name| log.outcomes.iter().all(|known| known.key != name.key)));
            }
        }
    }
    if log
        .groups
        .values()
        .flat_map(BTreeMap::values)
        .flat_map(|group| group.0.values().flatten())
        .all(|entry| entry.1 == 0)
    {
        return Err(log
            .header
            .error("the log has no events for the scenario's games")
            .help("add rows under this header"));
    }
    if !layout.ignored.is_empty() {
        scenario
            .notices
            .push(format!("the log's columns {} are not used", crate::text::names::listed(&layout.ignored)));
    }
    let has_gap = |row: &&Row| layout.values.iter().any(|column| row.cell(column.0).is_empty());
    if let Some(first) = sheet.rows.iter().find(has_gap) {
        let notice = format!(
            "the log's empty cells count as not recorded, not as 0; the first is at {:?}",
            first.span
        );
        scenario.notices.push(notice);
    }
    let implied =
        (!open.is_empty()).then(|| Cases::new(&sheet, open, firsts.into_values(), games)).transpose()?;
    Ok((log, implied))
}

fn entries_of(
    row: &Row,
    layout: &Layout,
    sheet: &Sheet,
    scenario: &Scenario,
    games: &Games,
) -> Result<Vec<(Option<Name>, i32, u64)>> {
    let number = |what: &str, text: &str, low: i128, high: i128| {
        let number = whole(text, sheet.comma).or_else(|error| boolean(text).map(i128::from).ok_or(error));
        let number = number.map_err(|error| error.about(what).at(&row.span))?;
        let beyond = || {
            row.span.error(format!("{what} cannot be {text}")).help(format!("it must lie in {low}..{high}"))
        };
        Some(number).filter(|number| (low..=high).contains(number)).ok_or_else(beyond)
    };
    let count = layout.count.map_or(Ok(1), |at| number("a count", row.cell(at), 0, MOST_EVENTS))? as u64;
    if layout.count.is_some() && count > 0 && layout.values.iter().all(|column| row.cell(column.0).is_empty())
    {
        return Err(row
            .span
            .error("this row has a count but no value")
            .help("fill it in, or delete the row"));
    }
    let in_row = layout
        .outcome
        .map(|at| scenario.outcome(&Name::new(row.cell(at), row.span.clone()), games))
        .transpose()?;
    let entry = |(at, outcome): &(usize, Option<Name>)| {
        let value = number("a value", row.cell(*at), i32::MIN.into(), i32::MAX.into())? as i32;
        let is_generic = outcome.as_ref().is_none_or(|name| name.key == VALUE);
        Ok((in_row.clone().filter(|_| is_generic).or_else(|| outcome.clone()), value, count))
    };
    layout.values.iter().filter(|column| !row.cell(column.0).is_empty()).map(entry).collect()
}
