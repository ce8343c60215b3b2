//! `[pivot]`: which figure goes in a grid, and what its rows and columns are.

use super::choices::{bounded, one_of};
use super::figure::Figure;
use super::parameters::no_parameter;
use super::{Scenario, headings};
use crate::diagnostic::Result;
use crate::games::Games;
use crate::lang::ast::Name;
use crate::request::Item;
use crate::text::names::{advise, listed};

/// What can stand along a side of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Game,
    Outcome,
    /// One of the scenario's columns.
    Param(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Decimal,
    Percent,
    OneIn,
}

impl Style {
    pub const ALL: [(&str, Self); 5] = [
        ("decimal", Self::Decimal),
        ("percent", Self::Percent),
        ("1 in N", Self::OneIn),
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
    pub style: Style,
    /// Decimal places; by default as many as four significant digits take.
    pub digits: Option<usize>,
}

impl Pivot {
    pub const KEYS: [&str; 6] = ["rows", "columns", "outcome", "figure", "style", "digits"];

    pub(super) fn read(item: &Item, scenario: &Scenario, games: &Games) -> Result<Self> {
        let mut pivot = Self {
            rows: Vec::new(),
            columns: Vec::new(),
            outcome: None,
            figure: Figure::Mean,
            style: Style::Decimal,
            digits: None,
        };
        let side = |value: &Item| {
            value.names()?.iter().map(|name| dimension(name, scenario, games)).collect::<Result<_>>()
        };
        for (key, value) in item.table()? {
            match key.key.as_str() {
                "rows" => pivot.rows = side(value)?,
                "columns" => pivot.columns = side(value)?,
                "outcome" => pivot.outcome = Some(scenario.outcome(&value.name()?, games)?),
                "figure" => pivot.figure = value.read(Figure::read)?,
                "style" => pivot.style = value.read(|text| one_of("style", text, &Style::ALL))?,
                "digits" => pivot.digits = Some(value.read(|text| bounded("digits", text, 0, 12))? as usize),
                _ => {
                    return Err(key
                        .span
                        .error(format!("[pivot] has no key `{}`", key.text))
                        .help_if(advise(&key.text, Self::KEYS)));
                }
            }
        }
        pivot.check(item, scenario)?;
        Ok(pivot)
    }

    /// Sees that no two points can fall in one cell.
    fn check(&mut self, item: &Item, scenario: &Scenario) -> Result<()> {
        let sides = [self.rows.as_slice(), &self.columns].concat();
        let refuse = |message: &str, advice: &str| Err(item.span.error(message).help(advice));
        if self.rows.is_empty() {
            return refuse("this grid has no rows", "add a line like `rows = \"xl\"`");
        }
        if (1..sides.len()).any(|at| sides[..at].contains(&sides[at])) {
            return refuse("this grid has the same thing on two sides", "remove one");
        }
        if self.figure == Figure::Difference && scenario.baseline.is_none() {
            return refuse("a difference needs a `baseline`", "add one, or choose another figure");
        }
        let swept = scenario.columns.iter().enumerate().filter(|column| column.1.is_swept);
        let swept = swept.map(|(at, column)| (Dimension::Param(at), column.name.text.as_str()));
        let varying =
            (scenario.sweeps.len() > 1).then_some((Dimension::Game, headings::GAME)).into_iter().chain(swept);
        let unplaced: Vec<_> =
            varying.filter(|found| !sides.contains(&found.0)).map(|found| found.1).collect();
        if !unplaced.is_empty() {
            let message =
                format!("the sweep also varies {}, so a cell would hold several figures", listed(unplaced));
            return refuse(&message, "add it to `rows` or `columns`, which may be lists");
        }
        if self.outcome.is_none() && !sides.contains(&Dimension::Outcome) {
            let advice = "name one with `outcome`, or set `columns = \"outcome\"`";
            self.outcome = Some(scenario.sole_outcome(&item.span).map_err(|error| error.help(advice))?);
        }
        Ok(())
    }
}

fn dimension(name: &Name, scenario: &Scenario, games: &Games) -> Result<Dimension> {
    let param = name.key.strip_prefix(headings::PARAM_PREFIX).and_then(|key| scenario.column(key));
    match name.key.as_str() {
        headings::GAME => Ok(Dimension::Game),
        headings::OUTCOME => Ok(Dimension::Outcome),
        key => scenario
            .column(key)
            .or(param)
            .map(Dimension::Param)
            .ok_or_else(|| no_parameter(scenario, &name.text, games).at(&name.span)),
    }
}
