//! One outcome over a whole run, with the wording that its rule or its scenario gives it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::axes::Place;
use super::declared::{Declared, Membership};
use super::{Digest, words};
use crate::ir::Plays;
use crate::scenario::{Figure, MainOutcome, Repetition, Scenario};
use crate::study::{OutcomeResult, PointResult, Summary};
use crate::text::names::{fold, same};

/// Of an item with a lower mean than this, the question is whether there is any, not how many.
pub const SCARCE: f64 = 1.5;
/// Zeros that are rarer than this hardly move a mean.
const NEGLIGIBLE: f64 = 1e-4;
pub const ITEM: &str = "item";

/// Which figure of an outcome a reader wants first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Chance,
    Count,
    /// The count that `until` makes, whose quantiles are the tries for each chance.
    Tries,
}

/// By the point's number.
type ByPoint<'d> = FxHashMap<u64, &'d OutcomeResult>;

/// One outcome over all the points.
#[derive(Clone)]
pub struct Subject<'d> {
    /// As the results name it.
    pub name: &'d str,
    /// Short, for a table.
    pub heading: String,
    /// For a sentence.
    pub wording: String,
    /// What the rule says that it is.
    pub meaning: String,
    /// What a reader who has seen the wording still needs to be told.
    pub gloss: String,
    /// Whether the rule says that a 0 stands for something that did not happen.
    pub has_void_zero: bool,
    pub measure: Measure,
    /// The plays that it is added up over, if there are several.
    pub plays: Option<u64>,
    /// Present if it is an item or one of an outcome's words.
    pub member: Option<Membership>,
    pub is_item: bool,
    /// Whether the rule names it as the one that people come for.
    pub is_main: bool,
    /// Whether it is declared as a yes or a no, for one play.
    pub is_truth: bool,
    /// Whether it is a chance that someone would try for again and again, if the rule allows that.
    pub is_sought: bool,
    /// Whether it is only ever 0 or 1, so that its mean is its chance.
    pub is_yes_or_no: bool,
    results: ByPoint<'d>,
}

impl<'d> Subject<'d> {
    pub fn at(&self, point: &PointResult) -> Option<&'d OutcomeResult> {
        self.results.get(&point.number).copied()
    }

    pub fn summaries(&self) -> impl Iterator<Item = &'d Summary> {
        summaries(&self.results)
    }

    /// Its name, or for an opposite that of the outcome which it is the opposite of.
    pub fn source_name(&self) -> &'d str {
        self.name.trim_start_matches('!')
    }

    pub fn is_chance(&self) -> bool {
        self.measure == Measure::Chance
    }

    /// Whether its mean is read as a chance.
    pub fn is_share(&self) -> bool {
        self.is_chance() && self.is_yes_or_no
    }

    /// As the label of a row.
    pub fn place(&self) -> Place {
        Place::named(self.name, self.heading.clone())
    }

    pub fn can_occur(&self) -> bool {
        !self.summaries().all(words::is_never)
    }

    /// The mean of the rest, where the rule says that 0 stands for something that did not happen.
    pub fn without_zeros(&self, point: &PointResult) -> Option<String> {
        let summary = &self.at(point).filter(|_| self.has_void_zero)?.summary;
        let odds = summary.odds.filter(|odds| odds.hit > 0.0 && odds.miss > NEGLIGIBLE)?;
        let (zeros, rest) = (words::share(odds.miss), words::figure(summary.best_mean()? / odds.hit));
        Some(format!("The mean counts those zeros ({zeros}); without them it is {rest}."))
    }

    /// The chance or the mean, whichever a reader wants first.
    pub fn first_figure(&self) -> Figure {
        if self.is_chance() { Figure::Chance } else { Figure::Mean }
    }

    /// The same outcome as a row of its list, which is read for its chance of occurring at all.
    pub fn into_row(self) -> Self {
        let heading = self.member.as_ref().map_or(self.heading, |member| member.name.clone());
        Self { measure: Measure::Chance, heading, ..self }
    }

    pub fn varies(&self) -> bool {
        self.summaries().any(|summary| summary.sd != Some(0.0))
    }

    pub fn greatest_chance(&self) -> f64 {
        self.summaries().filter_map(|summary| summary.odds).map(|odds| odds.hit).fold(0.0, f64::max)
    }
}

/// Every outcome, by its folded name, in the rule's order.
pub fn subjects<'d>(
    scenario: &Scenario,
    digest: &'d Digest,
    main: Option<&MainOutcome>,
) -> IndexMap<String, Subject<'d>> {
    let mut found: IndexMap<&str, ByPoint> = IndexMap::new();
    for point in digest.sound() {
        for outcome in point.outcomes.iter().filter(|outcome| !outcome.name.is_empty()) {
            found.entry(&outcome.name).or_default().insert(point.number, outcome);
        }
    }
    let declared = Declared::all(scenario);
    let subject = |(name, results)| {
        let key = fold(name);
        let subject = subject(scenario, name, results, declared.get(&key).cloned().unwrap_or_default(), main);
        (key, subject)
    };
    found.into_iter().map(subject).collect()
}

fn subject<'d>(
    scenario: &Scenario,
    name: &'d str,
    results: ByPoint<'d>,
    mut declared: Declared,
    main: Option<&MainOutcome>,
) -> Subject<'d> {
    let is_item = results.values().any(|outcome| outcome.is_item);
    let as_main = main.filter(|main| same(&main.name(), name));
    if let Some(main) = as_main {
        declared.word_as(main, scenario);
    }
    let Declared { meaning, gloss, is_truth, .. } = declared;
    let label = scenario.labels.of(name).map(str::to_owned);
    let plain = if is_item { name.to_owned() } else { words::heading(scenario, name) };
    let heading = label.clone().or(declared.heading).unwrap_or(plain);
    let plain = if is_item { words::capitalised(name) } else { heading.clone() };
    let wording = label.clone().or(declared.wording).unwrap_or(plain);
    let as_item = is_item.then(|| Membership { list: words::heading(scenario, ITEM), name: name.to_owned() });
    let member =
        declared.member.or(as_item).map(|member| Membership { name: label.unwrap_or(member.name), ..member });

    let is_yes_or_no = summaries(&results).all(|summary| summary.is_yes_or_no);
    let is_scarce = is_item && summaries(&results).all(|summary| summary.best_mean() < Some(SCARCE));
    // A bonus that happens to be 0 or 1 is no chance, so it must vary or be declared as one.
    let may_vary = summaries(&results)
        .any(|summary| summary.sd != Some(0.0) || meaning.is_empty() && words::unseen(summary).is_some());
    let plays = match scenario.repetition {
        Repetition::Repeat(times @ 2.., _) if !declared.is_total => Some(times as u64),
        _ => None,
    };
    let measure = match scenario.repetition {
        _ if plays.is_some() => Measure::Count,
        Repetition::Until { .. } if name == Plays::TRIES => Measure::Tries,
        _ if is_scarce || is_yes_or_no && (is_truth || !declared.is_count && may_vary) => Measure::Chance,
        _ => Measure::Count,
    };
    // Nobody tries again and again for a failure, and only a rule can say which outcomes are not one.
    let is_wanted = as_main.is_some() || declared.is_users || member.is_some() || main.is_none();
    Subject {
        name,
        heading,
        wording,
        meaning,
        gloss,
        has_void_zero: declared.has_void_zero && measure == Measure::Count,
        measure,
        plays,
        member,
        is_item,
        is_main: as_main.is_some(),
        is_truth,
        is_sought: is_wanted && measure == Measure::Chance && matches!(scenario.repetition, Repetition::Once),
        is_yes_or_no,
        results,
    }
}

/// Those that have figures.
fn summaries<'d>(results: &ByPoint<'d>) -> impl Iterator<Item = &'d Summary> {
    results.values().map(|outcome| &outcome.summary).filter(|summary| summary.best_mean().is_some())
}
