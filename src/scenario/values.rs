//! Reads what `[params]` and `cases` give each parameter, in each game.

use itertools::Itertools;

use super::cases::Cases;
use super::commas;
use super::experiment::Experiment;
use super::observed::{self, Log};
use super::sweep::{Axis, Sweep, Values};
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::{Domain, Parameter, Setting};
use crate::limits::Limit;
use crate::request::{Item, Request};
use crate::text::names::{Name, listed};
use crate::text::numbers::{self, Comma};

const MOST_ERRORS: usize = 10;

/// Gives the sweeps their values. The rows that they come from, and the log, are handed back.
pub fn read_points(
    experiment: &mut Experiment,
    written: &Written,
    request: &Request,
) -> Result<(Option<Cases>, Option<Log>), Vec<Diagnostic>> {
    written.params.iter().try_for_each(|(name, item)| {
        commas::check(name, item, request, |text| is_taken(experiment, name, text))
    })?;
    let cases = written.cases.as_ref().map(|file| Cases::read(file, experiment)).transpose()?;
    let read_log = |file| observed::read(file, experiment, written);
    let (log, implied) = written.observed.as_ref().map(read_log).transpose()?.unzip();
    let cases = cases.or(implied.flatten());
    fill_sweeps(experiment, &written.params, cases.as_ref())
        .map_err(|errors| errors.into_iter().map(|error| error.at(&written.span)).collect::<Vec<_>>())?;
    let limits = &experiment.limits;
    if experiment.points() > limits.get(Limit::Points) {
        let error = limits.exceeded(Limit::Points).about(&format!("{} points", experiment.points()));
        return Err(error.at(written.params.last().map_or(&written.span, |last| &last.0.span)).into());
    }
    log.iter().try_for_each(|log| log.check_reached(&experiment.sweeps))?;
    Ok((cases, log))
}

fn fill_sweeps(
    experiment: &mut Experiment,
    params: &[(Name, Item)],
    cases: Option<&Cases>,
) -> Result<(), Vec<Diagnostic>> {
    let mut errors = Vec::new();
    for (name, item) in params {
        errors.extend(add_axis(experiment, name, item).err());
        if cases.is_some_and(|cases| cases.params.iter().any(|column| column.1 == name.key)) {
            let error = name.span.error(format!("`{}` is also a column of `cases`", name.text));
            errors.push(error.help("give it in one place"));
        }
    }
    if let Some(cases) = cases {
        add_cases(experiment, cases, &mut errors);
    }
    if errors.is_empty() {
        errors.extend(experiment.sweeps.iter().find_map(|sweep| missing(sweep, cases)));
    }
    for sweep in &experiment.sweeps {
        let given = experiment.columns.iter().filter(|column| column.is_given).map(|column| &column.name);
        let lacking = given.filter(|name| sweep.question.signature.param(&name.key).is_none());
        let names = listed(lacking.map(|name| format!("`{}`", name.text)));
        if !names.is_empty() {
            let notice = format!("{} has no parameter {names}, so its points go without", sweep.game.name());
            experiment.notices.push(notice);
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn add_axis(experiment: &mut Experiment, name: &Name, item: &Item) -> Result<()> {
    let column =
        experiment.column(&name.key).ok_or_else(|| experiment.no_parameter(&name.text).at(&name.span))?;
    for sweep in &mut experiment.sweeps {
        let Some(param) = sweep.question.signature.param(&name.key) else { continue };
        let one = |text: &str| sweep.setting(param, text, Comma::Thousands, &experiment.games);
        let read =
            |item: &Item| item.read(|text| progressions(text, one, &sweep.question.signature.params[param]));
        let axis = Axis::new(param, item.each()?.iter().map(read).collect::<Result<Vec<_>>>()?.concat());
        experiment.columns[column].is_given = true;
        experiment.columns[column].is_swept |= axis.len() > 1;
        sweep.axes.push(axis);
    }
    Ok(())
}

/// Whether the parameter takes this value or range in some game.
fn is_taken(experiment: &Experiment, name: &Name, text: &str) -> bool {
    let mut named = experiment.params().filter(|param| param.name.key == name.key);
    named.any(|param| progression(text, |text| param.read(text, Comma::Thousands), param).is_ok())
}

/// Names may stand in one string with commas between. Numbers may not: `1,5` could be a fraction.
fn progressions(
    text: &str,
    read: impl Fn(&str) -> Result<Setting>,
    param: &Parameter,
) -> Result<Vec<Values>> {
    let is_names = text.contains(',') && text.split(',').all(|part| part.contains(char::is_alphabetic));
    match progression(text, &read, param) {
        Err(_) if is_names => text.split(',').map(|part| progression(part.trim(), &read, param)).collect(),
        whole => whole.map(|progression| vec![progression]),
    }
}

/// One value, `a..b`, `a..b step n`, or `*`.
fn progression(text: &str, read: impl Fn(&str) -> Result<Setting>, param: &Parameter) -> Result<Values> {
    let (domain, text) = (&param.domain, text.replace('…', ".."));
    if matches!(domain, Domain::Names { .. }) && text != "*" {
        return read(&text).map(Values::One);
    }
    let position = |text: &str| read(text).map(|setting| domain.position(&setting).unwrap_or_default());
    let lower = text.to_ascii_lowercase();
    let (range, step) = match lower.rfind(" step ").filter(|_| text.contains("..")) {
        Some(at) => (
            &text[..at],
            numbers::whole(&text[at + 6..], Comma::Thousands).map_err(|error| error.about("step"))?,
        ),
        None => (text.as_str(), 1),
    };
    let (first, last) = match range.split_once("..") {
        Some((first, last)) => (position(first)?, position(last.trim_start_matches(['.', '=']))?),
        None if range == "*" && domain.positions().1 >= domain.positions().0 => domain.positions(),
        None => position(range).map(|only| (only, only)).map_err(|error| error.help_if(range_hint(range)))?,
    };
    if last < first {
        return Err(
            Diagnostic::new(format!("the range \"{range}\" runs backwards")).help("put the low end first")
        );
    }
    let step = i64::try_from(step).ok().filter(|&step| step > 0);
    let step = step.ok_or_else(|| {
        Diagnostic::new("a step must be a positive number").help("write it like \"0..100 step 10\"")
    })?;
    Ok(Values::Range { first, step, count: ((last - first) / step) as u64 + 1 })
}

fn range_hint(text: &str) -> Option<String> {
    let is_number = |part: &str| part.trim().parse::<i32>().is_ok();
    let split = |mark: &str| text.rsplit_once(mark).filter(|(low, high)| is_number(low) && is_number(high));
    let range = ["-", "–", " to ", ":"].into_iter().find_map(split);
    let hint = range.map(|(low, high)| format!("a range is written \"{}..{}\"", low.trim(), high.trim()));
    hint.or_else(|| {
        text.contains(',').then(|| "several values go in a list: [1, 2] or [\"a\", \"b\"]".into())
    })
}

fn add_cases(experiment: &mut Experiment, cases: &Cases, errors: &mut Vec<Diagnostic>) {
    for (at, key) in &cases.params {
        let Some(column) = experiment.column(key) else { continue };
        experiment.columns[column].is_given = true;
        experiment.columns[column].is_swept = !cases.rows.iter().map(|kept| kept.row.cell(*at)).all_equal();
    }
    for sweep in &mut experiment.sweeps {
        let signature = &sweep.question.signature;
        let targets: Vec<_> =
            cases.params.iter().filter_map(|(at, key)| Some((*at, signature.param(key)?))).collect();
        let mut rows = Vec::new();
        for row in cases.rows_for(&sweep.game) {
            let given: &mut Vec<_> = rows.push_mut(vec![None; signature.params.len()]);
            for &(at, param) in targets.iter().filter(|target| !row.cell(target.0).is_empty()) {
                match sweep.setting(param, row.cell(at), cases.comma, &experiment.games) {
                    Ok(setting) => given[param] = Some(setting),
                    Err(_) if errors.len() >= MOST_ERRORS => return,
                    Err(error) => errors.push(error.at(&row.span)),
                }
            }
        }
        sweep.cases = rows;
    }
    if experiment.points() == 0 && errors.is_empty() {
        let error = cases.header.error("no row of this file is for the scenario's games");
        errors.push(error.help("add rows, or change `game`"));
    }
}

/// The first parameter that has no default and that some point does not give.
fn missing(sweep: &Sweep, cases: Option<&Cases>) -> Option<Diagnostic> {
    let params = sweep.question.signature.params.iter().enumerate();
    let may_be_filled = |param: &Parameter| param.fill.is_some() && !sweep.question.extras.hero.is_empty();
    let mut open = params.filter(|(at, param)| {
        param.default.is_none() && !may_be_filled(param) && sweep.axes.iter().all(|axis| axis.param != *at)
    });
    open.find_map(|(at, param)| {
        let lacking = sweep.cases.iter().position(|case| case[at].is_none())?;
        let row = cases.and_then(|cases| cases.rows_for(&sweep.game).nth(lacking));
        Some(param.missing().at(row.map_or(&param.name.span, |row| &row.span)))
    })
}
