//! The library's public face. It is kept small, because every part of it is a promise.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::{Diagnostic, Source};
use crate::host;
use crate::limits::Limits;
use crate::request::Request;
use crate::scenario;
use crate::study::{self, OutcomeResult, PointResult, Settings, Study, Verdict};
use crate::text::files::among;
use crate::text::names::same;

/// What is wrong with a scenario. It displays as the command would print it, with place and advice.
#[derive(Clone, Debug)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    fn one(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|error| writeln!(f, "{error}"))
    }
}

impl std::error::Error for Error {}

/// A checked scenario, ready to run.
#[derive(Debug)]
pub struct Scenario {
    scenario: scenario::Scenario,
    settings: Settings,
}

impl Scenario {
    /// Reads the text of a scenario that names no other file.
    pub fn parse(toml: &str) -> Result<Self, Error> {
        Self::parse_with_files(toml, &[])
    }

    /// Reads the text of a scenario, given the path and the text of each file that it names.
    pub fn parse_with_files(toml: &str, files: &[(&str, &str)]) -> Result<Self, Error> {
        let files = files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
        let limits = Limits::default();
        let read = || {
            let request = Request::from_file(&Source::new("scenario", toml));
            scenario::Scenario::of(&request, &|path| among(&files, path), &limits)
        };
        let scenario = on_deep_stacks(read)?.map_err(Error)?;
        let settings = Settings::of(&scenario, limits, host::fresh_seed).map_err(Error::one)?;
        Ok(Self { scenario, settings })
    }

    /// The scenario's own seed, or the fresh one that it was given.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// Finds what is wrong with any point, such as values that do not go together, and plays none.
    pub fn check(&self) -> Result<(), Error> {
        let never = AtomicBool::new(false);
        let errors = on_deep_stacks(|| study::check(&self.scenario, &self.settings.limits, &never))?;
        if errors.is_empty() { Ok(()) } else { Err(Error(errors)) }
    }

    /// Runs every point. One that fails does not stop the others: see [`Point::error`].
    /// The work is spread over all cores.
    pub fn run(&self) -> Result<Vec<Point>, Error> {
        on_deep_stacks(|| self.points())?
    }

    /// As [`Self::run`], on this many threads. The results are the same on any number.
    pub fn run_on(&self, threads: NonZeroUsize) -> Result<Vec<Point>, Error> {
        host::pool(threads.get(), &self.settings.limits).map_err(Error::one)?.install(|| self.points())
    }

    fn points(&self) -> Result<Vec<Point>, Error> {
        let (mut points, never) = (Vec::new(), AtomicBool::new(false));
        let mut receive = |result| {
            points.push(self.point(result));
            Ok(())
        };
        Study::new(&self.scenario, &self.settings, &never, &|_| {}).run(&mut receive).map_err(Error::one)?;
        Ok(points)
    }

    fn point(&self, result: PointResult) -> Point {
        let params = self.scenario.columns.iter().zip(&result.params);
        let params = params
            .filter_map(|(column, value)| Some((column.name.text.clone(), value.as_ref()?.to_string())));
        let has_figures =
            |outcome: &OutcomeResult| outcome.summary.odds.is_some() || outcome.counts.is_some();
        Point {
            game: result.game.name().to_owned(),
            params: params.collect(),
            error: result.failure.map(|failure| Error::one(failure.error().clone())),
            outcomes: result.outcomes.into_iter().filter(has_figures).map(Outcome).collect(),
        }
    }
}

/// Rules may nest deeper than the stack of the caller's thread allows.
fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    static POOL: std::sync::LazyLock<Result<rayon::ThreadPool, Diagnostic>> =
        std::sync::LazyLock::new(|| host::pool(0, &Limits::default()));
    POOL.as_ref().map(|pool| pool.install(work)).map_err(|error| Error::one(error.clone()))
}

/// The results for one game and one value of each parameter.
#[derive(Clone, Debug)]
pub struct Point {
    game: String,
    params: Vec<(String, String)>,
    outcomes: Vec<Outcome>,
    error: Option<Error>,
}

impl Point {
    /// The game, as in `nethack-3.6`.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// A parameter's value, given or by default, as the CSV files write it.
    pub fn param(&self, name: &str) -> Option<&str> {
        self.params.iter().find(|param| same(&param.0, name)).map(|param| param.1.as_str())
    }

    /// Every outcome; none if the point failed. An item that cannot occur here may be left out.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// One outcome. Letter case does not count, and a space, `-` and `_` match each other.
    pub fn outcome(&self, name: &str) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| same(outcome.name(), name))
    }

    /// Why the point failed, if it did.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

/// What the engines found for one outcome. A figure is `None` where its engine did not run.
#[derive(Clone, Debug)]
pub struct Outcome(OutcomeResult);

impl Outcome {
    /// The outcome's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The mean of the trials.
    pub fn mean(&self) -> Option<f64> {
        self.0.summary.estimate.map(|estimate| estimate.mean)
    }

    /// The solver's mean.
    pub fn exact_mean(&self) -> Option<f64> {
        self.0.summary.exact_mean
    }

    /// Each value that came up, in rising order, with how often.
    pub fn counts(&self) -> Option<&[(i32, u64)]> {
        self.0.counts.as_ref().map(|counts| counts.0.as_slice())
    }

    /// Each possible value, in rising order, with its chance. At most 1e-12 is cut from the tails.
    pub fn exact(&self) -> Option<&[(i32, f64)]> {
        self.0.exact.as_ref().map(|exact| exact.chances.as_slice())
    }

    /// Whether the trials agree with the exact chances, if there are both.
    pub fn engines_agree(&self) -> Option<bool> {
        match self.0.summary.verdict {
            Verdict::Agrees => Some(true),
            Verdict::Disagrees => Some(false),
            Verdict::NotCompared | Verdict::Failed => None,
        }
    }
}
