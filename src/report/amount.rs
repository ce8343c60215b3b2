//! One figure of one outcome at one point, before it is spelt.

use super::words;
use crate::scenario::Figure;
use crate::stats::figures::Odds;
use crate::stats::interval;
use crate::study::{Failure, OutcomeResult, PointResult};

#[derive(Clone, Debug, Default)]
pub struct Amount {
    pub number: Option<f64>,
    /// Present where the number is a chance.
    pub odds: Option<Odds>,
    /// What is said in place of the number: its name, a bound on it, or why there is none.
    pub words: Option<Box<str>>,
    /// Present where it was simulated: half its 95% interval, or 0 if it has none.
    pub margin: Option<f64>,
}

impl Amount {
    pub fn number(number: Option<f64>) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn chance(odds: Odds) -> Self {
        Self { number: Some(odds.hit), odds: Some(odds), ..Self::default() }
    }

    pub fn in_words(words: &str) -> Self {
        Self { words: Some(words.into()), ..Self::default() }
    }

    /// The share of so many trials.
    pub fn share(hits: u64, trials: u64) -> Self {
        let [hit, miss] = [hits, trials - hits].map(|count| count as f64 / trials as f64);
        let margin = Some(interval::of_share(hits, trials).half_width());
        let words = words::unanimous(hit, trials).map(Into::into);
        Self { words, margin, ..Self::chance(Odds { hit, miss }) }
    }

    /// Why a point has no figures, if it has none.
    pub fn of_failure(point: &PointResult) -> Option<Self> {
        let is_ruled_out = matches!(point.failure.as_ref()?, Failure::RuledOut(_));
        Some(Self::in_words(if is_ruled_out { "ruled out" } else { "failed" }))
    }

    /// The figure of an item that cannot occur at a point, and so has no results there.
    pub fn of_absent(figure: Figure) -> Self {
        match figure {
            Figure::Chance => Self::chance(Odds { hit: 0.0, miss: 1.0 }),
            Figure::Tries(_) | Figure::Difference => Self::default(),
            _ => Self::number(Some(0.0)),
        }
    }

    /// Exact where the solver gave it, and otherwise simulated.
    pub fn of(figure: Figure, outcome: &OutcomeResult, point: &PointResult) -> Self {
        let amount = Self::in_numbers(figure, outcome, point);
        let is_a_value = matches!(figure, Figure::Mean | Figure::Quantile(_) | Figure::Min | Figure::Max);
        let Some(number) = amount.number.filter(|_| is_a_value && outcome.codes.is_some()) else {
            return amount;
        };
        let nearest = number.round() as i32;
        let name = match words::value(outcome, nearest) {
            name if name == nearest.to_string() => return amount,
            name if f64::from(nearest) == number => name,
            name => format!("about {name}"),
        };
        Self { words: Some(name.into()), ..amount }
    }

    fn in_numbers(figure: Figure, outcome: &OutcomeResult, point: &PointResult) -> Self {
        let summary = &outcome.summary;
        let number = match figure {
            Figure::Mean | Figure::Sd if summary.exact_mean.is_some() => {
                return Self::number(summary.figure(figure));
            }
            Figure::Mean => return Self::simulated(false, outcome),
            Figure::Chance if !summary.is_exact() => return Self::simulated(true, outcome),
            Figure::Chance => {
                let words = words::unseen(summary).map(Into::into);
                return Self { words, ..summary.odds.map(Self::chance).unwrap_or_default() };
            }
            Figure::Difference if point.is_baseline => Some(0.0),
            figure => summary.figure(figure),
        };
        let bounds =
            summary.difference.and_then(|found| found.interval).filter(|_| figure == Figure::Difference);
        let margin = (!summary.is_exact() && summary.estimate.is_some())
            .then(|| bounds.map_or(0.0, |bounds| bounds.half_width()));
        Self { margin, ..Self::number(number) }
    }

    /// What the trials gave for the chance of being other than 0, or else for the mean.
    pub fn simulated(is_chance: bool, outcome: &OutcomeResult) -> Self {
        let Some(estimate) = outcome.summary.estimate else { return Self::default() };
        if is_chance {
            return hits(outcome).map(|hits| Self::share(hits, estimate.trials)).unwrap_or_default();
        }
        let margin = Some(estimate.interval().map_or(0.0, |bounds| bounds.half_width()));
        Self { margin, ..Self::number(Some(estimate.mean)) }
    }

    pub fn is_exact(&self) -> bool {
        self.margin.is_none()
    }

    pub fn or_zero(&self) -> f64 {
        self.number.unwrap_or(0.0)
    }

    /// Whether it is 0, and no bound is given in its place.
    pub fn is_zero(&self) -> bool {
        self.number == Some(0.0) && self.words.is_none()
    }

    /// Present if it is a chance that is neither 0 nor 1, and is given as a number.
    pub fn uncertain(&self) -> Option<Odds> {
        self.odds.filter(|&odds| self.words.is_none() && words::certainty(odds).is_none())
    }
}

/// The trials in which an outcome was other than 0.
pub fn hits(outcome: &OutcomeResult) -> Option<u64> {
    let (summary, estimate) = (&outcome.summary, outcome.summary.estimate?);
    let share = match &outcome.counts {
        Some(counts) => return Some(estimate.trials - counts.count_of(0)),
        None if summary.is_yes_or_no => estimate.mean,
        None => summary.odds.filter(|_| !summary.is_exact())?.hit,
    };
    Some(((share * estimate.trials as f64).round() as u64).min(estimate.trials))
}
