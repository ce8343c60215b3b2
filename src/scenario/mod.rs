//! Scenarios: a request and its files in, checked points out.

mod cases;
mod choices;
mod choose;
mod claim;
mod commas;
mod example;
mod experiment;
mod figure;
pub mod headings;
mod inputs;
mod observed;
mod parameters;
mod pivot;
pub mod schema;
mod showing;
mod sweep;
mod targets;
mod values;
mod written;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::games::Games;
use crate::limits::{Limit, Limits};
use crate::request::{Key, Request};
use crate::text::Load;
use crate::text::names::Name;
use cases::Cases;
pub use choices::{Method, bounded, one_of, seed, trials};
use choose::sweeps;
pub use claim::{Claim, Stated};
pub use example::example;
pub use experiment::Experiment;
pub use figure::{Figure, Level};
use inputs::{Inputs, Recorder};
pub use observed::{Log, Logged};
pub use pivot::{Dimension, Pivot, Style, Tail};
pub use showing::{Labels, MainOutcome, Ranking};
pub use sweep::{Point, Sweep};
pub use targets::{Baseline, Target};
pub use written::Repetition;
use written::{Reader, Written};

pub const DEFAULT_TRIALS: u64 = 1_000_000;

/// A scenario in which nothing is left to check but what running its points will show.
#[derive(Debug)]
pub struct Scenario {
    /// What was asked, from which it can be written in any form.
    pub request: Request,
    pub experiment: Experiment,
    pub inputs: Inputs,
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

impl DerefMut for Scenario {
    fn deref_mut(&mut self) -> &mut Experiment {
        &mut self.experiment
    }
}

impl Scenario {
    /// Reads a scenario file.
    pub fn read(source: &Arc<Source>, files: &dyn Load, limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        Self::of(&Request::from_file(source), files, limits)
    }

    pub fn of(request: &Request, files: &dyn Load, limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        match Self::examine(request, files, limits) {
            (Some(scenario), errors) if errors.is_empty() => Ok(scenario),
            (_, errors) => Err(errors),
        }
    }

    /// Every error that does not follow from another. If the points are sound, the scenario comes
    /// too, less the keys that are wrong.
    pub fn examine(request: &Request, files: &dyn Load, limits: &Limits) -> (Option<Self>, Vec<Diagnostic>) {
        let mut keys = Reader::new(request);
        let Some((mut scenario, written, games)) = Self::begin(&mut keys, files, limits) else {
            return (None, keys.errors);
        };
        let has_points = scenario.fill(&mut keys, &written, &games, limits);
        let is_given = |name: &str| written.params.iter().any(|param| param.0.key == name);
        let hidden = request.keys_set_like_parameters().filter(|name| !is_given(name));
        for name in hidden.filter(|name| scenario.experiment.column(name).is_some()).collect::<Vec<_>>() {
            let advice = format!(
                "`{name}=` sets the key `{name}`; for the parameter of that name, write `param.{name}=`"
            );
            let last = keys.errors.pop();
            keys.errors.extend(last.map(|error| error.help(&advice)));
            scenario.notices.push(advice);
        }
        // A key that could not be read may have been meant to give the points their values.
        (Some(scenario).filter(|_| has_points && request.errors().is_empty()), keys.errors)
    }

    /// The question in each of its games, whatever is wrong with the values that it is given.
    pub fn sweeps_of(request: &Request, files: &dyn Load, limits: &Limits) -> Option<Vec<Sweep>> {
        Self::begin(&mut Reader::new(request), files, limits).map(|(scenario, ..)| scenario.experiment.sweeps)
    }

    fn begin(keys: &mut Reader, files: &dyn Load, limits: &Limits) -> Option<(Self, Written, Games)> {
        let carried = keys.request.files(files);
        let files = Recorder::new(&carried);
        let written = Written::read(keys, &files, limits)?;
        let games = keys.keep(Games::with_rules(&written.rules, limits))?;
        let sweeps = keys.keep(sweeps(&written, &games, &files, limits))?;
        Some((Self::new(keys.request, &written, sweeps, files.finish()), written, games))
    }

    fn new(request: &Request, written: &Written, sweeps: Vec<Sweep>, inputs: Inputs) -> Self {
        Self {
            request: request.clone(),
            experiment: Experiment::new(written, sweeps),
            inputs,
            title: written.title.clone(),
            trials: written.trials,
            seed: written.seed,
            method: written.method,
            quantiles: Vec::new(),
            claims: Vec::new(),
            log: None,
            precision: Vec::new(),
            baseline: None,
            pivot: None,
            ranking: None,
            labels: Labels::default(),
            raw: written.raw,
        }
    }

    /// Reads the keys that name outcomes and parameters, and says whether the points are sound.
    fn fill(&mut self, keys: &mut Reader, written: &Written, games: &Games, limits: &Limits) -> bool {
        let only: Vec<_> = written.only.iter().map(|name| keys.keep(self.chosen(name, games))).collect();
        self.only = only.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        let points = keys.keep(self.fill_points(written, games, limits));
        let has_points = points.is_some();
        self.log = keys.get(Key::Tally, |item| observed::tally::read(item, self, games)).or(self.log.take());
        self.fill_claims(keys, written, points.flatten().as_ref(), games, limits);
        self.precision = keys.get(Key::Precision, |item| Target::read(item, self, games)).unwrap_or_default();
        if has_points {
            self.baseline = keys.get(Key::Baseline, |item| Baseline::read(item, self, games));
            self.pivot = keys.get(Key::Pivot, |item| Pivot::read(item, self, self.baseline.is_some(), games));
        }
        for key in [Key::Rank, Key::Top].into_iter().filter(|_| self.pivot.is_some()) {
            keys.refuse(key, "a pivot keeps the order of its sweep", "leave out this, or the pivot");
        }
        self.ranking = keys.get(Key::Rank, |item| Ranking::read(item, self, games));
        if let Some(top) = keys.get(Key::Top, Ranking::read_top) {
            self.ranking.get_or_insert_default().top = Some(top);
        }
        self.labels = keys.get(Key::Labels, |item| Labels::read(item, self, games)).unwrap_or_default();
        self.quantiles = keys.get(Key::Quantiles, Level::read_all).unwrap_or_default();
        let claimed = self.claims.iter().map(|claim| claim.figure);
        let named = self
            .pivot
            .iter()
            .map(|pivot| pivot.figure)
            .chain(claimed)
            .filter(|figure| !Figure::USUAL.contains(figure));
        self.quantiles.extend(named.filter_map(Figure::level));
        self.quantiles.sort();
        self.quantiles.dedup();
        self.note_left_out(games);
        has_points
    }

    fn fill_claims(
        &mut self,
        keys: &mut Reader,
        written: &Written,
        cases: Option<&Cases>,
        games: &Games,
        limits: &Limits,
    ) {
        let entries = written.claims.iter().map(|(name, item)| Claim::read(name, item, self, games, limits));
        let columns = cases.into_iter().flat_map(|cases| {
            cases.claims.iter().map(|column| Claim::read_column(column, cases, self, games, limits))
        });
        self.claims = entries.chain(columns).filter_map(|claim| keys.keep(claim)).collect();
        self.experiment
            .notices
            .extend(self.claims.iter().flat_map(Claim::warnings).map(Diagnostic::one_line));
        let mut seen = FxHashSet::default();
        for Claim { outcome, .. } in self.claims.iter().filter(|claim| !seen.insert(&claim.outcome.key)) {
            let error = outcome.span.error(format!("there is another claim about `{}`", outcome.text));
            keys.errors
                .push(error.help("an outcome takes one claim; to check two, copy it under [outcomes]"));
        }
    }

    /// Gives back the rows that the points come from, if a file has any.
    fn fill_points(
        &mut self,
        written: &Written,
        games: &Games,
        limits: &Limits,
    ) -> Result<Option<Cases>, Vec<Diagnostic>> {
        let Self { request, experiment, inputs, .. } = self;
        written.params.iter().try_for_each(|(name, item)| commas::check(name, item, request, experiment))?;
        let read = |file| cases::read(file, experiment, inputs, games, limits);
        let mut cases = written.cases.as_ref().map(read).transpose()?;
        if let Some(file) = &written.observed {
            let (log, implied) = observed::read(file, experiment, inputs, written, games, limits)?;
            (self.log, cases) = (Some(log), cases.or(implied));
        }
        values::fill_sweeps(self, &written.params, cases.as_ref(), games)
            .map_err(|errors| errors.into_iter().map(|error| error.at(&written.span)).collect::<Vec<_>>())?;
        if self.points() > limits.get(Limit::Points) {
            let error = limits.exceeded(Limit::Points).about(&format!("{} points", self.points()));
            return Err(error.at(written.params.last().map_or(&written.span, |last| &last.0.span)).into());
        }
        self.log.iter().try_for_each(|log| log.check_reached(&self.sweeps))?;
        Ok(cases)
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
        let logged = self.log.iter().flat_map(|log| &log.outcomes);
        let tabled = self.pivot.iter().flat_map(|pivot| &pivot.outcome);
        let ranked = self.ranking.iter().flat_map(|ranking| &ranking.outcome);
        ranked.chain(&self.only).chain(claimed).chain(targeted).chain(logged).chain(tabled)
    }
}
