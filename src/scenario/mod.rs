//! Scenarios: a request and its files in, checked points out.

mod cases;
mod choose;
mod claim;
mod commas;
mod example;
mod experiment;
mod figure;
mod filter;
pub mod headings;
mod hero;
mod inputs;
mod observed;
mod pivot;
mod scalars;
pub mod schema;
mod showing;
mod sweep;
mod targets;
mod values;
mod written;

use std::collections::BTreeSet;
use std::ops::Deref;

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::request::{Key, Request};
use crate::text::files::Open;
use crate::text::names::Name;
use cases::Cases;
pub use claim::{Claim, Stated};
pub use example::example;
pub use experiment::Experiment;
pub use figure::{Figure, Level};
pub use filter::Filter;
pub use hero::{GameFrom, UsedHero};
pub use observed::{Log, Logged};
pub use pivot::{Dimension, Pivot, Style, Tail};
pub use scalars::{Method, bounded, one_of, seed, trials};
pub use showing::{Labels, MainOutcome, Ranking};
pub use sweep::{Point, Sweep};
pub use targets::{Baseline, Target};
pub use written::Repetition;
use written::{KeyReader, Written};

pub const DEFAULT_TRIALS: u64 = 1_000_000;

/// A scenario in which nothing is left to check but what running its points will show.
#[derive(Debug)]
pub struct Scenario {
    /// What was asked, from which it can be written in any form. Of a hero it has only the values that are used.
    pub request: Request,
    experiment: Experiment,
    pub title: Option<String>,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub method: Option<Method>,
    /// The levels asked for, by `quantiles` or by a figure that another key names, in rising order.
    pub quantiles: Vec<Level>,
    pub claims: Vec<Claim>,
    pub log: Option<Log>,
    pub precision: Vec<Target>,
    pub baseline: Option<Baseline>,
    pub pivot: Option<Pivot>,
    pub filter: Option<Filter>,
    pub ranking: Option<Ranking>,
    pub labels: Labels,
    pub raw: bool,
}

impl Deref for Scenario {
    type Target = Experiment;

    fn deref(&self) -> &Experiment {
        &self.experiment
    }
}

impl Scenario {
    pub fn of(request: &Request, open: Open, limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        match Self::examine(request, open, limits) {
            (Some(scenario), errors) if errors.is_empty() => Ok(scenario),
            (_, errors) => Err(errors),
        }
    }

    /// Every error that does not follow from another. If the points are sound, the scenario comes
    /// too, less the keys that are wrong.
    pub fn examine(request: &Request, open: Open, limits: &Limits) -> (Option<Self>, Vec<Diagnostic>) {
        let mut keys = KeyReader::new(request);
        // A key that could not be read may have been meant to give the points their values.
        (Self::read(&mut keys, open, limits).filter(|_| request.errors().is_empty()), keys.errors)
    }

    /// The question in each of its games, whatever is wrong with the values that it is given.
    pub fn sweeps_of(request: &Request, open: Open, limits: &Limits) -> Option<Vec<Sweep>> {
        Experiment::read(&mut KeyReader::new(request), open, limits).map(|(experiment, _)| experiment.sweeps)
    }

    fn read(keys: &mut KeyReader, open: Open, limits: &Limits) -> Option<Self> {
        let title = keys.get(Key::Title, |item| item.text().map(str::to_owned));
        let trials = keys.get(Key::Trials, |item| item.read(trials));
        let seed = keys.get(Key::Seed, |item| item.read(seed));
        let method = keys.get(Key::Method, |item| item.read(Method::read));
        let raw = keys.get(Key::Raw, |item| item.read(|text| scalars::truth("raw", text)));

        let (mut experiment, written) = Experiment::read(keys, open, limits)?;
        let points = keys.keep(values::read_points(&mut experiment, &written, keys.request));
        let (has_points, (cases, log)) = (points.is_some(), points.unwrap_or_default());
        let log = keys.get(Key::Tally, |item| observed::tally::read(item, &experiment)).or(log);
        let claims = read_claims(keys, &written, cases.as_ref(), &experiment);
        let precision = keys.get(Key::Precision, |item| Target::read(item, &experiment));
        let (mut baseline, mut pivot) = (None, None);
        if has_points {
            baseline = keys.get(Key::Baseline, |item| Baseline::read(item, &experiment));
            pivot = keys.get(Key::Pivot, |item| Pivot::read(item, &experiment, baseline.is_some()));
        }
        if pivot.is_some() {
            let message = "a pivot keeps the rows and the order of its sweep";
            for key in [Key::Where, Key::Rank, Key::Top] {
                keys.refuse(key, message, "leave out this, or the pivot");
            }
        }
        let mut ranking = keys.get(Key::Rank, |item| Ranking::read(item, &experiment));
        if let Some(top) = keys.get(Key::Top, |item| item.read(|text| bounded("top", text, 1..=1_000_000))) {
            ranking.get_or_insert_default().top = Some(top);
        }
        let labels = keys.get(Key::Labels, |item| Labels::read(item, &experiment));
        let figures = pivot.iter().map(|pivot| pivot.figure).chain(claims.iter().map(|claim| claim.figure));
        let named = figures.filter(|figure| !Figure::USUAL.contains(figure)).filter_map(Figure::level);
        let asked = keys.get(Key::Quantiles, Level::read_all).unwrap_or_default();
        let quantiles: Vec<Level> = asked.into_iter().chain(named).sorted().dedup().collect();

        let filter = keys.get(Key::Where, |item| Filter::read(item, &experiment, &quantiles));
        experiment.notices.extend(claims.iter().flat_map(Claim::warnings).map(Diagnostic::one_line));
        experiment.note_left_out();
        experiment.note_hidden_parameters(keys, &written);
        let mut request = keys.request.clone();
        experiment.hero.iter().for_each(|hero| request.set_hero(&hero.texts()));
        has_points.then(|| Self {
            request,
            experiment,
            title,
            trials,
            seed,
            method,
            quantiles,
            claims,
            log,
            precision: precision.unwrap_or_default(),
            baseline,
            pivot,
            filter,
            ranking,
            labels: labels.unwrap_or_default(),
            raw: raw.unwrap_or(false),
        })
    }

    /// The request, carrying all that it needs.
    pub fn portable(&self) -> Request {
        let mut request = self.request.clone();
        request.carry(self.inputs.texts());
        request
    }

    /// The outcomes that keys name. An item among them is reported even where it cannot occur.
    pub fn named_outcomes(&self) -> impl Iterator<Item = &Name> {
        let claimed = self.claims.iter().map(|claim| &claim.outcome);
        let targeted = self.precision.iter().map(|target| &target.outcome);
        let logged = self.log.iter().flat_map(Log::outcomes);
        let tabled = self.pivot.iter().flat_map(|pivot| &pivot.outcome);
        let ranked = self.ranking.iter().flat_map(|ranking| &ranking.outcome);
        ranked.chain(&self.only).chain(claimed).chain(targeted).chain(logged).chain(tabled)
    }
}

/// Those of `[claims]`, and those in the columns of `cases`.
fn read_claims(
    keys: &mut KeyReader,
    written: &Written,
    cases: Option<&Cases>,
    experiment: &Experiment,
) -> Vec<Claim> {
    let entries = written.claims.iter().map(|(name, item)| Claim::read(name, item, experiment));
    let columns = cases
        .into_iter()
        .flat_map(|cases| cases.claims.iter().map(|column| Claim::read_column(column, cases, experiment)));
    let claims: Vec<Claim> = entries.chain(columns).filter_map(|claim| keys.keep(claim)).collect();
    let mut seen = BTreeSet::new();
    for Claim { outcome, .. } in claims.iter().filter(|claim| !seen.insert(&claim.outcome.key)) {
        let error = outcome.span.error(format!("there is another claim about `{}`", outcome.text));
        keys.errors.push(error.help("an outcome takes one claim; to check two, copy it under [outcomes]"));
    }
    claims
}
