//! Scenarios: a request and its files in, checked points out.

mod cases;
mod choices;
mod claim;
mod figure;
pub mod headings;
mod observed;
mod parameters;
mod pivot;
pub mod schema;
mod showing;
mod sweep;
mod targets;
mod values;
mod written;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::games::{Game, Games, catalogue};
use crate::ir::Plays;
use crate::lang::ast::Name;
use crate::lang::{self, Setting};
use crate::limits::{Limit, Limits};
use crate::request::{Key, Request};
use crate::text::Load;
use crate::text::names::{advise, fold, listed, same};
use cases::Cases;
pub use choices::{Method, bounded, one_of, seed, trials};
pub use claim::{Claim, Stated};
pub use figure::{Figure, Level};
pub use observed::{Log, Logged};
pub use pivot::{Dimension, Pivot, Style, Tail};
pub use showing::{Labels, MainOutcome, Ranking};
pub use sweep::{Point, Sweep};
pub use targets::{Baseline, Target};
pub use written::Repetition;
use written::{Reader, Subject, Written};

pub const DEFAULT_TRIALS: u64 = 1_000_000;

/// A parameter, as a column of the results.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: Name,
    /// Whether the scenario gives it a value anywhere.
    pub is_given: bool,
    /// Whether it gives it more than one.
    pub is_swept: bool,
}

/// A scenario in which nothing is left to check but what running its points will show.
#[derive(Debug)]
pub struct Scenario {
    /// What was asked, from which it can be written in any form.
    pub request: Request,
    /// Where the event or the expression is named.
    pub span: Span,
    pub title: Option<String>,
    /// The event's name, or the expression.
    pub event: String,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub method: Option<Method>,
    pub repetition: Repetition,
    /// One for each game.
    pub sweeps: Vec<Sweep>,
    /// The parameters of all the games together.
    pub columns: Vec<Column>,
    /// The outcomes to report; all of them if empty.
    pub only: Vec<Name>,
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
    /// What the user should know, though nothing is wrong.
    pub notices: Vec<String>,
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
        let begun = Written::read(&mut keys, files, limits).and_then(|written| {
            let games = keys.keep(Games::with_rules(&written.rules, limits))?;
            let sweeps = keys.keep(sweeps(&written, &games, files, limits))?;
            Some((Self::new(request, &written, sweeps), written, games))
        });
        let Some((mut scenario, written, games)) = begun else { return (None, keys.errors) };
        if let Some(decided) = request.decided(|name| scenario.column(name).is_some()) {
            return Self::examine(&decided, files, limits);
        }
        let has_points = scenario.fill(&mut keys, &written, &games, limits);
        (has_points.then_some(scenario), keys.errors)
    }

    fn new(request: &Request, written: &Written, sweeps: Vec<Sweep>) -> Self {
        let warnings = sweeps.iter().flat_map(|sweep| &sweep.question.warnings).map(Diagnostic::one_line);
        let notices = warnings.collect::<IndexSet<_>>().into_iter().collect();
        Self {
            request: request.clone(),
            span: written.span.clone(),
            title: written.title.clone(),
            event: sweeps[0].question.signature.name().trim().to_owned(),
            trials: written.trials,
            seed: written.seed,
            method: written.method,
            repetition: written.repetition.clone(),
            columns: columns(&sweeps),
            sweeps,
            only: Vec::new(),
            quantiles: Vec::new(),
            claims: Vec::new(),
            log: None,
            precision: Vec::new(),
            baseline: None,
            pivot: None,
            ranking: None,
            labels: Labels::default(),
            raw: written.raw,
            notices,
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
            self.pivot = keys.get(Key::Pivot, |item| Pivot::read(item, self, games));
        }
        self.ranking = keys.get(Key::Rank, |item| Ranking::read(item, self, games));
        if let Some(top) = keys.get(Key::Top, |item| Ranking::read_top(item, self)) {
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
        let mut cases =
            written.cases.as_ref().map(|file| cases::read(file, self, games, limits)).transpose()?;
        if let Some(file) = &written.observed {
            let (log, implied) = observed::read(file, self, written, games, limits)?;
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

    pub fn points(&self) -> u64 {
        self.sweeps.iter().fold(0, |points, sweep| points.saturating_add(sweep.len()))
    }

    /// Games outermost, then the rows of `cases`, then `[params]` with the last varying fastest.
    pub fn each_point(&self) -> impl Iterator<Item = Point<'_>> + Send {
        self.sweeps.iter().flat_map(|sweep| (0..sweep.len()).map(move |at| sweep.point(at)))
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name.key == key)
    }

    /// One game's settings, laid out under the columns of all games.
    pub fn in_columns(&self, sweep: &Sweep, settings: &[Option<Setting>]) -> Vec<Option<Setting>> {
        let params = &sweep.question.signature.params;
        let setting = |column: &Column| {
            settings[params.iter().position(|param| param.name.key == column.name.key)?].clone()
        };
        self.columns.iter().map(setting).collect()
    }

    /// The outcomes that `until` makes.
    pub fn counted(&self) -> &'static [&'static str] {
        match self.repetition {
            Repetition::Until { max_tries: Some(_) } => &[Plays::TRIES, Plays::SUCCEEDED],
            Repetition::Until { max_tries: None } => &[Plays::TRIES],
            _ => &[],
        }
    }

    /// The outcomes that a trial can have in one game, items included. Under `until`, those of the
    /// last play count only if `only` names them.
    pub fn outcomes<'s>(&self, sweep: &'s Sweep) -> Vec<&'s str> {
        let counted = self.counted();
        let is_reported = |name: &&str| {
            counted.is_empty()
                || (self.only.iter().any(|kept| same(&kept.text, name))
                    && !counted.contains(&fold(name).as_str()))
        };
        counted.iter().copied().chain(sweep.outcomes_of_a_play().filter(is_reported)).collect()
    }

    /// For an outcome that is a word, the outcomes that stand for its words.
    fn words_of(&self, outcome: &Name) -> Vec<&str> {
        let all = self.sweeps.iter().flat_map(|sweep| sweep.question.outcomes());
        let family =
            all.filter(|found| found.word.as_ref().is_some_and(|word| word.outcome.key == outcome.key));
        family.map(|found| found.name.text.as_str()).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The outcomes that an entry of `only` stands for.
    fn chosen(&self, name: &Name, games: &Games) -> Result<Vec<Name>> {
        match self.words_of(name)[..] {
            [] => Ok(vec![self.spelt(name, games)?]),
            ref words => Ok(words.iter().map(|word| Name::new(*word, name.span.clone())).collect()),
        }
    }

    /// The reported outcome that a key of the scenario names, spelt as the results will spell it.
    fn outcome(&self, name: &Name, games: &Games) -> Result<Name> {
        let found = self.spelt(name, games)?;
        let is_named = self.only.iter().any(|kept| kept.key == found.key);
        if !self.only.is_empty() && !is_named {
            return Err(name
                .span
                .error(format!("`only` leaves out \"{}\"", found.text))
                .help("add it to `only`"));
        }
        if !(is_named || self.counted().is_empty() || self.counted().contains(&found.key.as_str())) {
            let error = name.span.error(format!("under `until`, \"{}\" is not reported", found.text));
            return Err(
                error.help(format!("for its value in the last try, set `only` to tries and {}", found.text))
            );
        }
        Ok(found)
    }

    /// Any outcome of a play or of `until`, in its own spelling.
    fn spelt(&self, name: &Name, games: &Games) -> Result<Name> {
        let of_plays = self.sweeps.iter().flat_map(Sweep::outcomes_of_a_play);
        let known: IndexSet<&str> = self.counted().iter().copied().chain(of_plays).collect();
        let Some(found) = known.iter().find(|known| same(known, &name.text)) else {
            let has_it =
                |event: &lang::Signature| event.outcomes.iter().any(|outcome| outcome.name.key == name.key);
            let elsewhere = catalogue::games_where(games, &self.event, has_it);
            let advice =
                elsewhere.map(|others| format!("it has not been checked for this game, only for {others}"));
            let error = name.span.error(format!("there is no outcome \"{}\"", name.text));
            return Err(error.help_if(advice.or_else(|| advise(&name.text, &known))));
        };
        Ok(Name::new(*found, name.span.clone()))
    }

    /// The outcome that goes without saying, for a key at `span` that names none.
    fn sole_outcome(&self, span: &Span) -> Result<Name> {
        let mut known: Vec<&str> = match self.only.is_empty() {
            true => self.sweeps.iter().flat_map(|sweep| self.outcomes(sweep)).collect(),
            false => self.only.iter().map(|name| name.text.as_str()).collect(),
        };
        known.dedup();
        match known[..] {
            [sole] => Ok(Name::new(sole, span.clone())),
            _ => Err(span.error("there is more than one outcome that this could mean")),
        }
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

    fn note_left_out(&mut self, games: &Games) {
        for Sweep { game, question, .. } in self.sweeps.iter().filter(|_| self.only.is_empty()) {
            let dropped = &question.signature.dropped_outcomes;
            let Some(first) = dropped.first() else { continue };
            let has_it =
                |event: &lang::Signature| event.outcomes.iter().any(|outcome| outcome.name.key == first.key);
            self.notices.push(format!(
                "left out for {}, as not checked there: {}. See {}",
                game.name(),
                listed(dropped.iter().map(|name| &name.text)),
                catalogue::games_where(games, &self.event, has_it).unwrap_or_default(),
            ));
        }
    }
}

/// The question in each game, with no values given yet.
fn sweeps(written: &Written, games: &Games, files: &dyn Load, limits: &Limits) -> Result<Vec<Sweep>> {
    let sweep = |game: Arc<Game>| {
        let book = games.rules(&game, files, limits)?;
        let question = match &written.subject {
            Subject::Event(name) => {
                let event = catalogue::find_event(games, &game, &book, name)?;
                lang::of_event(&book, event, written.extras.clone(), limits)
            }
            Subject::Expr(value) => lang::of_expression(&book, value, written.extras.clone(), limits),
        };
        let in_this_game =
            |error: Diagnostic| if book.is_partly_checked() { error.about(game.name()) } else { error };
        let question = question.map_err(in_this_game)?;
        Ok(Sweep::new(game, question))
    };
    chosen_games(written, games)?.into_iter().map(sweep).collect()
}

fn chosen_games(written: &Written, games: &Games) -> Result<Vec<Arc<Game>>> {
    let mut chosen: Vec<Arc<Game>> = Vec::new();
    let implied = if written.games.is_empty() { cases::games_named(written, games) } else { Vec::new() };
    for name in written.games.iter().chain(&implied) {
        let found = match (name.text.as_str(), &written.subject) {
            ("*", Subject::Event(event)) => {
                let has_it = |game: &&Arc<Game>| game.built_in_rules().is_ok_and(|book| book.offers(event));
                Some(games.all().iter().filter(has_it).cloned().collect::<Vec<_>>())
                    .filter(|found| !found.is_empty())
            }
            ("*", _) => None,
            (text, _) => Some(vec![games.find(text).map_err(|error| error.at(&name.span))?]),
        };
        for game in found.unwrap_or_else(|| games.all().to_vec()) {
            if chosen.iter().all(|known| !Arc::ptr_eq(known, &game)) {
                chosen.push(game);
            }
        }
    }
    if chosen.is_empty() {
        chosen.push(games.default_game()?);
    }
    Ok(chosen)
}

fn columns(sweeps: &[Sweep]) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for param in sweeps.iter().flat_map(|sweep| &sweep.question.signature.params) {
        if columns.iter().all(|column| column.name.key != param.name.key) {
            columns.push(Column { name: param.name.clone(), is_given: false, is_swept: false });
        }
    }
    columns
}
