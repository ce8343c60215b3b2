//! `[pivot]`: which figure goes in a grid, and what its rows and columns are.

use itertools::Itertools;

use super::experiment::Experiment;
use super::figure::Figure;
use super::headings;
use super::scalars::{bounded, one_of, truth};
use super::showing::MainOutcome;
use crate::diagnostic::Result;
use crate::request::Item;
use crate::text::names::{Name, advise, listed, same};

/// What can stand along a side of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Game,
    Outcome,
    /// Each value of the outcome.
    Value,
    /// One of the scenario's columns.
    Param(usize),
}

impl Dimension {
    pub const VALUE: &str = "value";
}

/// In a grid by value, the other values that a cell counts with its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    AtMost,
    AtLeast,
}

impl Tail {
    const ALL: [(&str, Self); 2] = [("at_most", Self::AtMost), ("at_least", Self::AtLeast)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Decimal,
    Percent,
    OneIn,
    Fraction,
}

impl Style {
    pub const ALL: [(&str, Self); 7] = [
        ("decimal", Self::Decimal),
        ("percent", Self::Percent),
        ("1 in N", Self::OneIn),
        ("fraction", Self::Fraction),
        ("fractions", Self::Fraction),
        ("decimals", Self::Decimal),
        ("one_in", Self::OneIn),
    ];
}

#[derive(Debug)]
pub struct Pivot {
    pub rows: Vec<Dimension>,
    pub columns: Vec<Dimension>,
    /// None where the outcomes are a side of the grid.
    pub outcome: Option<Name>,
    pub figure: Figure,
    pub tail: Option<Tail>,
    /// By default a chance is a percentage, and anything else a decimal.
    pub style: Option<Style>,
    /// Decimal places; by default as many as tell the figures apart.
    pub digits: Option<usize>,
    /// Whether neighbouring rows or columns that read the same become one.
    pub merges: bool,
}

impl Default for Pivot {
    fn default() -> Self {
        Self {
            rows: Vec::new(),
            columns: Vec::new(),
            outcome: None,
            figure: Figure::Mean,
            tail: None,
            style: None,
            digits: None,
            merges: true,
        }
    }
}

impl Pivot {
    pub const KEYS: [&str; 7] = ["rows", "columns", "outcome", "figure", "style", "digits", "merge"];

    pub fn is_by_value(&self) -> bool {
        self.rows.iter().chain(&self.columns).any(|&side| side == Dimension::Value)
    }

    pub fn figure_name(&self) -> String {
        self.tail.map_or_else(|| self.figure.name(), |tail| Tail::ALL[tail as usize].0.to_owned())
    }

    pub(super) fn read(item: &Item, experiment: &Experiment, has_baseline: bool) -> Result<Self> {
        let mut pivot = Self::default();
        let side = |value: &Item| {
            value.names()?.iter().map(|name| dimension(name, experiment)).collect::<Result<_>>()
        };
        for (key, value) in item.table()? {
            match key.key.as_str() {
                "rows" => pivot.rows = side(value)?,
                "columns" => pivot.columns = side(value)?,
                "outcome" => pivot.outcome = Some(experiment.outcome(&value.name()?)?),
                "figure" if let Ok(tail) = one_of("figure", value.text()?, &Tail::ALL) => {
                    pivot.tail = Some(tail)
                }
                "figure" => pivot.figure = value.read(Figure::read)?,
                "style" => pivot.style = Some(value.read(|text| one_of("style", text, &Style::ALL))?),
                "digits" => pivot.digits = Some(value.read(|text| bounded("digits", text, 0..=12))?),
                "merge" => pivot.merges = value.read(|text| truth("merge", text))?,
                _ => {
                    let error = key.span.error(format!("[pivot] has no key `{}`", key.text));
                    return Err(error.help_if(advise(&key.text, Self::KEYS)));
                }
            }
        }
        pivot.check(item, experiment, has_baseline)?;
        Ok(pivot)
    }

    /// Sees that no two points can fall in one cell.
    fn check(&mut self, item: &Item, experiment: &Experiment, has_baseline: bool) -> Result<()> {
        let sides = [self.rows.as_slice(), &self.columns].concat();
        let refuse = |message: &str, advice: &str| Err(item.span.error(message).help(advice));
        if self.rows.is_empty() {
            return refuse("this grid has no rows", "add a line like `rows = \"xl\"`");
        }
        if !sides.iter().all_unique() {
            return refuse("this grid has the same thing on two sides", "remove one");
        }
        if self.figure == Figure::Difference && !has_baseline {
            return refuse("a difference needs a `baseline`", "add one, or choose another figure");
        }
        if self.is_by_value() {
            if !matches!(self.figure, Figure::Mean | Figure::Chance) {
                return refuse(
                    "a grid by value holds chances",
                    "set `figure` to chance, at_most or at_least",
                );
            }
            self.figure = Figure::Chance;
        } else if self.tail.is_some() {
            return refuse("this figure is for a grid by value", "add `value` to `rows` or `columns`");
        }
        let mut unplaced = Vec::new();
        if experiment.sweeps.len() > 1 && !sides.contains(&Dimension::Game) {
            unplaced.push(headings::GAME);
        }
        for (at, column) in experiment.columns.iter().enumerate() {
            if column.is_swept && !sides.contains(&Dimension::Param(at)) {
                unplaced.push(&column.name.text);
            }
        }
        if !unplaced.is_empty() {
            let message =
                format!("the sweep also varies {}, so a cell would hold several figures", listed(unplaced));
            return refuse(&message, "add it to `rows` or `columns`, which may be lists");
        }
        if self.outcome.is_none() && !sides.contains(&Dimension::Outcome) {
            let advice = "name one with `outcome`, or set `columns = \"outcome\"`";
            let sole = experiment.sole_outcome(&item.span, advice);
            self.outcome = Some(sole.or_else(|error| main_outcome(experiment, item).ok_or(error))?);
        }
        Ok(())
    }
}

/// The rule's main outcome, unless the scenario singles out others.
fn main_outcome(experiment: &Experiment, item: &Item) -> Option<Name> {
    let sweep = &experiment.sweeps[0];
    let is_plain = experiment.only.is_empty() && sweep.question.extras.outcomes.is_empty();
    let main = MainOutcome::of(experiment).filter(|_| is_plain)?;
    let is_reported = experiment.outcomes(sweep).into_iter().any(|name| same(name, &main.outcome));
    is_reported.then(|| Name::new(main.name(), item.span.clone()))
}

fn dimension(name: &Name, experiment: &Experiment) -> Result<Dimension> {
    let param = name.key.strip_prefix(headings::PARAM_PREFIX).and_then(|key| experiment.column(key));
    match name.key.as_str() {
        headings::GAME => Ok(Dimension::Game),
        headings::OUTCOME => Ok(Dimension::Outcome),
        key if let Some(at) = experiment.column(key).or(param) => Ok(Dimension::Param(at)),
        Dimension::VALUE => Ok(Dimension::Value),
        _ => Err(experiment.no_parameter(&name.text).at(&name.span)),
    }
}
