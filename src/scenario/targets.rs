//! `precision` and `baseline`: what a simulation aims at, and what points are measured from.

use super::experiment::Experiment;
use super::headings;
use super::sweep::{Point, Sweep};
use crate::diagnostic::Result;
use crate::lang::Setting;
use crate::request::{Item, Value};
use crate::text::names::{Name, fold};
use crate::text::numbers::{self, Comma};

/// How narrow an outcome's interval must get.
#[derive(Debug)]
pub struct Target {
    pub outcome: Name,
    half_width: f64,
    /// Whether the half-width is a share of the mean.
    is_relative: bool,
}

impl Target {
    pub(super) fn read(item: &Item, experiment: &Experiment) -> Result<Vec<Self>> {
        if let Value::Text(_) = item.value {
            let advice = "name the outcome: `precision = { resisted = 0.001 }`";
            return Ok(vec![Self::new(experiment.sole_outcome(&item.span, advice)?, item)?]);
        }
        item.table()?.iter().map(|(name, width)| Self::new(experiment.outcome(name)?, width)).collect()
    }

    fn new(outcome: Name, item: &Item) -> Result<Self> {
        match numbers::real(item.text()?.trim_start_matches('±'), Comma::Thousands) {
            Ok(width) if width.value > 0.0 => {
                Ok(Self { outcome, half_width: width.value, is_relative: width.is_percent })
            }
            _ => Err(item
                .span
                .error("a precision must be a positive number")
                .help("write 0.001 for ±0.001, or \"1%\" for ±1% of the mean")),
        }
    }

    pub fn is_met(&self, mean: f64, half_width: f64) -> bool {
        half_width <= self.half_width * if self.is_relative { mean.abs() } else { 1.0 }
    }
}

/// What every other point is compared with.
#[derive(Debug)]
pub enum Baseline {
    /// The sweep of this game.
    Game(usize),
    Param {
        key: String,
        value: String,
    },
}

impl Baseline {
    /// Reads `{ luck = 0 }`, `"luck = 0"`, or a bare value that only one sweep has.
    pub(super) fn read(item: &Item, experiment: &Experiment) -> Result<Self> {
        let form = "write it like `baseline = { game = \"3.6\" }`";
        let (name, value) = match &item.value {
            Value::Table(entries) if let [(name, value)] = &entries[..] => {
                (Some(name.key.clone()), value.text()?)
            }
            Value::Text(text) => text
                .split_once('=')
                .map_or((None, text.trim()), |(name, value)| (Some(fold(name)), value.trim())),
            _ => return Err(item.span.error("a baseline is one value of one parameter").help(form)),
        };
        if let Some(name) =
            name.as_ref().filter(|name| *name != headings::GAME && experiment.column(name).is_none())
        {
            return Err(experiment.no_parameter(name).at(&item.span));
        }
        let is_wanted = |key: &str| name.as_ref().is_none_or(|name| name == key);
        let game = experiment
            .games
            .find(value)
            .ok()
            .filter(|_| is_wanted(headings::GAME) && experiment.sweeps.len() > 1);
        let game =
            game.and_then(|game| experiment.sweeps.iter().position(|sweep| sweep.game.name() == game.name()));
        let is_reached = |key: &str| {
            experiment.sweeps.iter().any(|sweep| {
                read_in(sweep, key, value).is_some_and(|(param, value)| sweep.reaches(param, &value))
            })
        };
        let swept = experiment.columns.iter().filter(|column| column.is_swept).map(|column| &column.name.key);
        let params = swept
            .filter(|key| is_wanted(key) && is_reached(key))
            .map(|key| Self::Param { key: key.clone(), value: value.to_owned() });
        let mut found = game.map(Self::Game).into_iter().chain(params);
        match (found.next(), found.next()) {
            (Some(baseline), None) => Ok(baseline),
            (None, _) => Err(item
                .span
                .error(format!("the baseline \"{value}\" is not among the swept values"))
                .help("name one of several games, or of a parameter's several values")),
            _ => Err(item.span.error(format!("more than one sweep has the value \"{value}\"")).help(form)),
        }
    }

    /// The point that differs from this one only in having the baseline's value, if there is one.
    pub fn for_point<'s>(&self, point: &Point<'s>, experiment: &'s Experiment) -> Option<Point<'s>> {
        match self {
            Self::Param { key, value } => {
                let (param, value) = read_in(point.sweep, key, value)?;
                let mut twin = point.clone();
                twin.given[param] = Some(value);
                Some(twin)
            }
            Self::Game(sweep) => {
                let sweep = &experiment.sweeps[*sweep];
                let ours = &point.sweep.question.signature;
                // A parameter that only the baseline's game has keeps its first value there.
                let mut twin = (sweep.len() > 0).then(|| sweep.point(0))?;
                for (at, param) in sweep.question.signature.params.iter().enumerate() {
                    twin.given[at] = match ours.param(&param.name.key).map(|own| &point.given[own]) {
                        Some(Some(value)) => Some(read_in(sweep, &param.name.key, &value.to_string())?.1),
                        Some(None) => None,
                        None => continue,
                    };
                }
                Some(twin)
            }
        }
    }

    pub fn describe(&self, experiment: &Experiment) -> String {
        match self {
            Self::Game(sweep) => experiment.sweeps[*sweep].game.name().to_owned(),
            Self::Param { key, value } => format!("{key} = {value}"),
        }
    }
}

fn read_in(sweep: &Sweep, key: &str, text: &str) -> Option<(usize, Setting)> {
    let signature = &sweep.question.signature;
    let param = signature.param(key)?;
    Some((param, signature.params[param].domain.read(key, text, Comma::Thousands).ok()?))
}
