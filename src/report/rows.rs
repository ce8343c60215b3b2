//! The two tables of results, as typed cells that any format can write.

use std::borrow::Cow;

use super::amount::Amount;
use super::{Run, number};
use crate::lang::Setting;
use crate::scenario::{Figure, Level, Method, Scenario, headings};
use crate::stats::figures::{Sum, simple_fraction};
use crate::stats::interval::{self, Interval};
use crate::study::{OutcomeResult, PointResult};

/// What one cell holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum<'c> {
    /// A figure that was not computed.
    Empty,
    Int(i64),
    Real(f64),
    Bool(bool),
    Text(Cow<'c, str>),
}

impl<'c> Datum<'c> {
    pub fn text(text: impl Into<Cow<'c, str>>) -> Self {
        Self::Text(text.into())
    }

    /// A whole number if the text is one.
    pub fn int_or_text(text: impl Into<Cow<'c, str>>) -> Self {
        let text = text.into();
        text.parse().map_or(Self::Text(text), Self::Int)
    }

    fn int(number: Option<impl Into<i64>>) -> Self {
        number.map_or(Self::Empty, |number| Self::Int(number.into()))
    }

    fn count(number: Option<u64>) -> Self {
        Self::int(number.map(|number| number as i64))
    }

    pub fn into_owned(self) -> Datum<'static> {
        match self {
            Self::Empty => Datum::Empty,
            Self::Int(whole) => Datum::Int(whole),
            Self::Real(real) => Datum::Real(real),
            Self::Bool(truth) => Datum::Bool(truth),
            Self::Text(text) => Datum::text(text.into_owned()),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            _ => None,
        }
    }

    pub fn real(number: Option<f64>) -> Self {
        number.filter(|number| number.is_finite()).map_or(Self::Empty, Self::Real)
    }

    pub fn word(word: Option<impl Into<Cow<'c, str>>>) -> Self {
        word.map_or(Self::Empty, Self::text)
    }
}

impl<'c> From<&'c Setting> for Datum<'c> {
    fn from(setting: &'c Setting) -> Self {
        match setting {
            Setting::Int(number) => Self::Int((*number).into()),
            Setting::Bool(truth) => Self::Bool(*truth),
            Setting::Row(table, row) => Self::text(table.row_name(*row)),
            Setting::Names(_) => Self::text(setting.to_string()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// A row for each value that was seen or is possible.
    Distribution,
    /// A row for each outcome.
    Summary,
}

impl Listing {
    pub const BOTH: [Self; 2] = [Self::Distribution, Self::Summary];

    pub fn file(self) -> &'static str {
        match self {
            Self::Distribution => "distribution.csv",
            Self::Summary => "summary.csv",
        }
    }

    /// Its name as a sheet of a workbook.
    pub fn sheet(self) -> &'static str {
        self.file().trim_end_matches(".csv")
    }

    /// Each group of headings that it can have, with commas between, and their meaning. Both are Markdown.
    pub fn legend(self) -> impl Iterator<Item = (String, &'static str)> {
        let groups = match self {
            Self::Distribution => vec![headings::DISTRIBUTION],
            Self::Summary => [
                &[headings::NUMBERED, headings::SUMMARY][..],
                &headings::FURTHER,
                &[headings::LEVELS, headings::LAST],
            ]
            .concat(),
        };
        groups.into_iter().flatten().map(|&(names, meaning)| (format!("`{}`", names.join("`, `")), meaning))
    }

    pub fn header(self, scenario: &Scenario) -> Vec<String> {
        let mut header = point_header(scenario);
        header.push(headings::OUTCOME.to_owned());
        header.extend(self.figure_header(scenario));
        header
    }

    /// The headings after `outcome`.
    pub fn figure_header(self, scenario: &Scenario) -> Vec<String> {
        if self == Self::Distribution {
            return headings::names(headings::DISTRIBUTION).map(str::to_owned).collect();
        }
        let groups = headings::FURTHER.into_iter().zip(further_groups(scenario)).filter(|group| group.1);
        let further = groups
            .flat_map(|group| headings::names(group.0))
            .map(str::to_owned)
            .chain(Figure::added_by(&scenario.quantiles).map(Figure::name))
            .chain([headings::SIMULATED_CHANCE.to_owned()])
            .map(|name| headings::of_further(&name, scenario.column(&name).is_some()));
        headings::names(headings::SUMMARY).map(str::to_owned).chain(further).collect()
    }

    /// Hands on each row's cells after `outcome`.
    pub fn figures<E>(
        self,
        run: Run,
        outcome: &OutcomeResult,
        mut row: impl FnMut(&[Datum]) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Distribution => value_rows(outcome).try_for_each(|value| row(&value.cells())),
            Self::Summary => row(&summary_cells(run, outcome)),
        }
    }
}

/// The headings of [`point_cells`].
fn point_header(scenario: &Scenario) -> Vec<String> {
    let params = scenario.columns.iter().map(|column| headings::of_parameter(&column.name.text));
    headings::LEADING.map(str::to_owned).into_iter().chain(params).collect()
}

/// As [`point_header`], in a file with further columns, to which a parameter of the same name gives way.
pub fn point_header_beside(scenario: &Scenario, is_taken: impl Fn(&str) -> bool) -> Vec<String> {
    let mut header = point_header(scenario);
    for param in header[headings::LEADING.len()..].iter_mut().filter(|param| is_taken(param)) {
        param.insert_str(0, headings::PARAM_PREFIX);
    }
    header
}

/// The cells that say which point a row belongs to.
pub fn point_cells<'c>(run: Run<'c>, point: &'c PointResult) -> Vec<Datum<'c>> {
    let names = [run.name, &run.scenario.event, point.game.name()].map(Datum::text);
    let params = point.params.iter().map(|param| param.as_ref().map_or(Datum::Empty, Datum::from));
    names.into_iter().chain([Datum::Int(point.number as i64)]).chain(params).collect()
}

/// Which of [`headings::FURTHER`] a scenario's summary has.
fn further_groups(scenario: &Scenario) -> [bool; 6] {
    let claims_a_figure = scenario.claims.iter().any(|claim| claim.figure != Figure::Mean);
    [
        true,
        !scenario.claims.is_empty(),
        claims_a_figure,
        scenario.baseline.is_some(),
        scenario.log.is_some(),
        scenario.aim().is_some(),
    ]
}

fn summary_cells(run: Run, outcome: &OutcomeResult) -> Vec<Datum<'static>> {
    let summary = &outcome.summary;
    let [_, claimed, claimed_figure, compared, observed, aimed] = further_groups(run.scenario);
    let [mean_low, mean_high] = bounds(summary.estimate.and_then(|estimate| estimate.interval()));
    let quantile = |level| Datum::int(summary.quantile(level));
    let tries = |level| Datum::real(summary.tries(level));
    let seed = match run.settings.method {
        Method::Exact => Datum::Empty,
        _ => Datum::int_or_text(number::seed(run.settings.seed)),
    };
    let fraction = summary.odds.filter(|_| summary.is_exact()).and_then(|odds| simple_fraction(odds.hit));
    let mut cells = vec![
        Datum::count(summary.trials),
        seed,
        Datum::real(summary.estimate.map(|estimate| estimate.mean)),
        mean_low,
        mean_high,
        Datum::real(summary.exact_mean),
        Datum::real(summary.sd),
        Datum::int(summary.min),
        quantile(Level::P05),
        quantile(Level::MEDIAN),
        quantile(Level::P95),
        Datum::int(summary.max),
        Datum::real(summary.odds.map(|odds| odds.hit)),
        tries(Level::MEDIAN),
        tries(Level::P95),
        Datum::real(summary.unassigned),
        Datum::text(summary.verdict.name()),
        Datum::real(summary.p_bound),
        Datum::real(summary.claim.and_then(|claim| claim.value)),
        Datum::word(summary.claim.and_then(|claim| claim.name())),
        if summary.notes.is_empty() { Datum::Empty } else { Datum::text(summary.notes.join("; ")) },
        Datum::count(fraction.map(|fraction| fraction.0)),
        Datum::count(fraction.map(|fraction| fraction.1)),
    ];
    if claimed {
        cells.push(Datum::real(summary.claim.and_then(|claim| claim.error)));
    }
    if claimed_figure {
        cells.push(Datum::word(summary.claim.map(|claim| claim.figure.name())));
    }
    if compared {
        let interval = summary.difference.and_then(|difference| difference.interval);
        cells.push(Datum::real(summary.difference.map(|difference| difference.value)));
        cells.extend(bounds(interval));
    }
    if observed {
        let fit = summary.fit.as_ref();
        cells.push(Datum::count(fit.map(|fit| fit.events)));
        cells.extend([fit.map(|fit| fit.mean), fit.map(|fit| fit.p_value)].map(Datum::real));
        cells.push(Datum::word(fit.map(|fit| fit.verdict())));
    }
    cells.extend(aimed.then(|| Datum::real(summary.bound)));
    cells.extend(Figure::added_by(&run.scenario.quantiles).map(|figure| match figure {
        Figure::Quantile(level) => quantile(level),
        _ => Datum::real(summary.figure(figure)),
    }));
    cells.push(Datum::real(Amount::simulated(true, outcome).number));
    cells
}

fn bounds(interval: Option<Interval>) -> [Datum<'static>; 2] {
    [interval.map(|interval| interval.low), interval.map(|interval| interval.high)].map(Datum::real)
}

/// One value of an outcome.
#[derive(Clone, Copy, Debug)]
pub struct ValueRow {
    pub value: i32,
    /// How often it came up, and in how many trials.
    pub seen: Option<(u64, u64)>,
    pub exact: Option<f64>,
    pub at_most: f64,
    pub at_least: f64,
}

impl ValueRow {
    fn played(&self) -> Option<(u64, u64)> {
        self.seen.filter(|&(_, trials)| trials > 0)
    }

    fn share(&self) -> Option<f64> {
        self.played().map(|(count, trials)| count as f64 / trials as f64)
    }

    /// Exact if that is known, and otherwise simulated.
    pub fn chance(&self) -> f64 {
        self.exact.or(self.share()).unwrap_or(0.0)
    }

    fn cells(&self) -> [Datum<'static>; 9] {
        let [low, high] = bounds(self.played().map(|(count, trials)| interval::of_share(count, trials)));
        [
            Datum::Int(self.value.into()),
            Datum::count(self.seen.map(|seen| seen.0)),
            Datum::count(self.seen.map(|seen| seen.1)),
            Datum::real(self.share()),
            low,
            high,
            Datum::real(self.exact),
            Datum::Real(self.at_most),
            Datum::Real(self.at_least),
        ]
    }
}

/// Each value with its chance: exact if that is known, and otherwise simulated.
pub fn chances(outcome: &OutcomeResult) -> Vec<(i32, f64)> {
    match &outcome.exact {
        Some(exact) => exact.chances.clone(),
        None => outcome.counts.as_ref().map(|counts| counts.shares()).unwrap_or_default(),
    }
}

/// Each value that was seen or is possible, in rising order.
pub fn value_rows(outcome: &OutcomeResult) -> impl Iterator<Item = ValueRow> {
    let (counts, exact) = (outcome.counts.as_ref(), outcome.exact.as_ref());
    let mut weighted = chances(outcome);
    if let Some((exact, counts)) = exact.zip(counts) {
        let impossible = counts.0.iter().filter(|(value, _)| exact.chance_of(*value).is_none());
        weighted.extend(impossible.map(|&(value, _)| (value, 0.0)));
        weighted.sort_by_key(|entry| entry.0);
    }
    // Each tail is summed from its own end, so that a tiny one keeps its digits.
    let (mut below, mut above) = (Sum::default(), Sum::default());
    let mut tails: Vec<f64> = weighted.iter().rev().map(|entry| above.add(entry.1)).collect();
    let trials = counts.map(|counts| counts.trials());
    weighted.into_iter().map(move |(value, weight)| ValueRow {
        value,
        seen: counts.map(|counts| counts.count_of(value)).zip(trials),
        exact: exact.map(|_| weight),
        at_most: below.add(weight).min(1.0),
        at_least: tails.pop().unwrap_or_default().min(1.0),
    })
}
