//! How each parameter stands, given what the others hold, even while the question cannot be answered.

use std::collections::BTreeMap;

use super::files::nowhere;
use crate::diagnostic::Result;
use crate::lang::{self, Parameter, Setting, ShortNames};
use crate::limits::Limits;
use crate::report::catalogue::default_of;
use crate::request::{Item, Key, Request};
use crate::scenario::{Scenario, Sweep};
use crate::text::names::same;
use crate::text::numbers::Comma;

pub struct Standing {
    pub param: Parameter,
    pub is_given: bool,
    /// Whether its `when` may hold.
    pub applies: bool,
    /// What the hero gives it.
    pub filled: Option<Result<Setting>>,
    /// The group in which its short names are meant, if that is settled.
    group: Option<String>,
}

/// Each by its parameter's key, in the first game where it applies.
pub fn in_sweeps(request: &Request, sweeps: &[Sweep], limits: &Limits) -> BTreeMap<String, Standing> {
    let mut all = BTreeMap::<_, Standing>::new();
    for standing in sweeps.iter().flat_map(|sweep| in_sweep(request, sweep, limits)) {
        if all.get(&standing.param.name.key).is_none_or(|earlier| !earlier.applies) {
            all.insert(standing.param.name.key.clone(), standing);
        }
    }
    all
}

pub fn of(request: &Request, limits: &Limits) -> BTreeMap<String, Standing> {
    in_sweeps(request, &Scenario::sweeps_of(request, &nowhere, limits).unwrap_or_default(), limits)
}

/// Leaves out what a form holds but does not show: a value whose `when` fails, and a list that is
/// all of other groups.
pub fn leave_out_hidden(request: &mut Request, limits: &Limits) {
    let sweeps = Scenario::sweeps_of(request, &nowhere, limits).unwrap_or_default();
    let mut standings = in_sweeps(request, &sweeps, limits);
    // One `when` may hang on a value that another has just hidden.
    while standings.values().any(|it| it.is_given && !it.applies) {
        request.retain_params(|key| standings.get(key).is_none_or(|it| it.applies));
        standings = in_sweeps(request, &sweeps, limits);
    }
    for standing @ Standing { param, .. } in standings.values().filter(|it| it.param.domain.is_list()) {
        let (Some(Setting::Names(names)), Some((table, _))) = (value(request, param), param.domain.rows())
        else {
            continue;
        };
        let choices = standing.choices();
        let is_elsewhere = |name: &String| {
            let is_here = |row| choices.iter().any(|it| it.0 == table.row_name(row) || same(it.1, name));
            standing.group.is_some() && table.find(name).is_some_and(|row| !is_here(row))
        };
        if names.iter().all(is_elsewhere) {
            request.set_param(&param.name.text, &Setting::Names([].into()).to_string());
        }
    }
}

impl Standing {
    /// For a parameter of which nothing else is known.
    pub fn alone(param: &Parameter) -> Self {
        Self { param: param.clone(), is_given: false, applies: true, filled: None, group: None }
    }

    /// The names that it takes in its group, each in full and at its shortest.
    pub fn choices(&self) -> Vec<(&str, &str)> {
        let Some((table, rows)) = self.param.domain.rows() else { return Vec::new() };
        let choice = |&row: &usize| {
            let name = table.row_name(row);
            let Some((&ShortNames { column, groups, .. }, group)) =
                self.param.domain.short_names().zip(self.group.as_ref())
            else {
                return Some((name, name));
            };
            let shortest = Some(table.cell(row, column)).filter(|cell| !cell.is_empty());
            same(table.cell(row, groups), group).then(|| (name, shortest.unwrap_or(name)))
        };
        rows.iter().filter_map(choice).collect()
    }

    /// A list with no short names, so that it keeps its meaning in another group.
    pub fn in_full(&self, request: &Request) -> Option<String> {
        let list = value(request, &self.param).filter(|_| self.param.domain.is_list());
        let (Some(Setting::Names(names)), choices) = (list, self.choices()) else { return None };
        let full =
            |name: &String| choices.iter().find(|it| same(it.1, name)).map_or(&**name, |it| it.0).to_owned();
        Some(Setting::Names(names.iter().map(full).collect()).to_string())
    }
}

/// Whether it has no value unless it is given one.
pub fn is_optional(param: &Parameter) -> bool {
    default_of(param).is_some_and(|default| default == "none")
}

fn in_sweep(request: &Request, Sweep { question, .. }: &Sweep, limits: &Limits) -> Vec<Standing> {
    let (signature, params) = (&question.signature, &question.signature.params);
    // No parameter takes this, so all that hangs on it is left in doubt.
    let doubt = || Setting::Names(["?".to_owned()].into());
    let setting = |param| item(request, param).map(|_| value(request, param).unwrap_or_else(doubt));
    let given: Vec<_> = params.iter().map(setting).collect();
    let (applying, filled) =
        (lang::applying(question, &given, limits), lang::filling(question, &given, limits));
    // The columns of a file give values too.
    let has_columns = request.get(Key::Cases).or(request.get(Key::Observed)).is_some();
    let group = |param: &Parameter| {
        let by = signature.param(&param.domain.short_names()?.by.key)?;
        let setting = given[by].clone().or_else(|| filled[by].clone()?.ok());
        let text = setting.map(|setting| setting.to_string()).or_else(|| default_of(&params[by]))?;
        Some(params[by].read(&text, Comma::Thousands).ok()?.to_string()).filter(|_| !has_columns)
    };
    let standing = |(at, param): (usize, &Parameter)| Standing {
        param: param.clone(),
        is_given: given[at].is_some(),
        applies: applying[at] || has_columns,
        filled: filled[at].clone(),
        group: group(param),
    };
    params.iter().enumerate().map(standing).collect()
}

fn item<'r>(request: &'r Request, param: &Parameter) -> Option<&'r Item> {
    request.params().iter().find(|given| given.0.key == param.name.key).map(|given| &given.1)
}

/// None unless it is given just one, and takes that.
fn value(request: &Request, param: &Parameter) -> Option<Setting> {
    param.read(item(request, param)?.text().ok()?, Comma::Thousands).ok()
}
