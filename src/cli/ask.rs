//! `ask`: one question, answered on standard output.

use std::path::Path;

use clap::Args;

use super::args::{Ask, Overrides};
use super::console::{Console, Progress};
use super::{CANCEL, Status, browse};
use crate::diagnostic::{Diagnostic, Result};
use crate::host;
use crate::limits::Limits;
use crate::report::markup::{self, Markup};
use crate::report::rows::Sheet;
use crate::report::{self, Format, Run, Stream, csv, json, raw, terminal, words};
use crate::request::{Key, Request};
use crate::scenario::Scenario;
use crate::store::{self, Files};
use crate::study::{Settings, Study, Trace};

const NAME: &str = "ask";

pub fn ask(flags: &Ask, limits: &Limits, console: &Console) -> Result<Status, Vec<Diagnostic>> {
    let scenario = scenario(flags, limits)?;
    let settings = Settings::of(&scenario, limits.clone(), host::fresh_seed)?;
    let run = Run { name: NAME, scenario: &scenario, settings: &settings };
    scenario.notices.iter().for_each(|notice| console.note(notice));
    if let Some(path) = &flags.save {
        save(with_seed(run), path, console)?;
    }
    if flags.link {
        console.print(&(with_seed(run).to_link() + "\n"))?;
        return Ok(Status::Done);
    }

    let is_text = format(flags).is_none() && !flags.distribution && !scenario.raw;
    let progress = Progress::new(NAME, scenario.points(), is_text && scenario.pivot.is_none());
    let advance = |points| progress.advance(points);
    let study = Study::new(&scenario, &settings, &CANCEL, &advance);
    if flags.trace {
        return Ok(trace(run, console)?);
    }
    let stream = stream(flags, run, console)?;
    let has_spoken = stream.is_some();
    let digest = report::collect(&study, stream.into_iter().collect())?;
    progress.clear();
    console.failures(&digest, |point| words::label(&scenario, point));
    if !has_spoken && digest.tally.failed_points < digest.tally.points {
        console.print(&terminal::answer(run, &digest))?;
    }
    Ok(Status::of(&digest.tally, flags.strict))
}

fn scenario(flags: &Ask, limits: &Limits) -> Result<Scenario, Vec<Diagnostic>> {
    let mut request = flags.question.request(flag_names)?;
    let Overrides { seed, trials, method, raw } = flags.overrides;
    let overrides = [
        (Key::Seed, seed.map(|seed| seed.to_string())),
        (Key::Trials, trials.map(|trials| trials.to_string())),
        (Key::Method, method.map(|method| method.name().to_owned())),
        (Key::Raw, raw.then(|| true.to_string())),
    ];
    for (key, value) in overrides {
        value.iter().for_each(|value| request.set(key, value));
    }
    Scenario::of(&request, &Files::in_folder(Path::new(""), limits), limits).map_err(|mut errors| {
        if let Some(instead) = browse::instead_of_event(&request, &flags.question.loose_words(), limits) {
            // The words that are no settings were part of the search, and need no errors of their own.
            return errors.pop().map(|no_event| no_event.help(instead)).into_iter().collect();
        }
        let last = errors.pop().map(|error| error.help_if(flags.question.flag_meant(flag_names)));
        errors.into_iter().chain(last).collect()
    })
}

fn flag_names() -> Vec<String> {
    let command = Ask::augment_args(clap::Command::new(NAME));
    command.get_arguments().filter_map(|flag| Some(format!("--{}", flag.get_long()?))).collect()
}

/// A way of spelling CSV asks for CSV.
fn format(flags: &Ask) -> Option<Format> {
    flags.format.or((flags.spelling.decimal_comma || flags.spelling.bom).then_some(Format::Csv))
}

/// The format that the flags ask for; none for plain sentences and tables.
fn stream<'r>(flags: &Ask, run: Run<'r>, console: &'r Console) -> Result<Option<Box<dyn Stream + 'r>>> {
    let (dialect, output) = (flags.spelling.over(csv::Dialect::default()), console.data());
    Ok(Some(match format(flags) {
        None | Some(Format::Csv) if run.scenario.raw => Box::new(raw::Trials::new(run, dialect, output)),
        None | Some(Format::Csv) if flags.distribution => {
            Box::new(csv::Table::new(run, Sheet::Distribution, dialect, output)?)
        }
        Some(_) if run.scenario.raw => {
            return Err(Diagnostic::new("raw trials come only as CSV").help("leave out `--format`"));
        }
        Some(Format::Json) => Box::new(json::Document::new(run, output)?),
        Some(Format::Xlsx | Format::Html) => {
            let error = Diagnostic::new("`ask` prints csv, json, wiki or markdown");
            return Err(error.help(
                "keep the question with `--save q.toml`, then `luckstone run q.toml --format xlsx,html`",
            ));
        }
        Some(_) if flags.distribution => {
            return Err(
                Diagnostic::new("the distribution comes only as CSV or JSON").help("leave out `--format`")
            );
        }
        format if run.scenario.pivot.is_some() => {
            return Ok(report::pivot_stream(run, format, dialect, output));
        }
        Some(Format::Csv) => Box::new(csv::Table::new(run, Sheet::Summary, dialect, output)?),
        Some(Format::Wiki) => Box::new(markup::Summary::new(run, Markup::Wiki, output)?),
        Some(Format::Markdown) => Box::new(markup::Summary::new(run, Markup::Markdown, output)?),
        None => return Ok(None),
    }))
}

/// The request with this run's seed, so that asking it again gives this answer.
fn with_seed(run: Run) -> Request {
    let mut request = run.scenario.request.clone();
    request.set(Key::Seed, &run.settings.seed.to_string());
    request
}

fn save(mut request: Request, path: &Path, console: &Console) -> Result<()> {
    if path.parent().is_some_and(|folder| !matches!(folder.to_str(), Some("" | "."))) {
        request.move_paths(|path| {
            std::path::absolute(path).map_or(path.to_owned(), |whole| whole.display().to_string())
        });
    }
    if !store::create_new(path, request.to_file().as_bytes())? {
        return Err(
            Diagnostic::new(format!("{} exists already", path.display())).help("save under another name")
        );
    }
    console.note(&format!("saved as {}", path.display()));
    Ok(())
}

fn trace(run: Run, console: &Console) -> Result<Status> {
    let point = run.scenario.each_point().next().filter(|_| run.scenario.points() == 1);
    let point = point.ok_or_else(|| {
        Diagnostic::new("`--trace` plays one point, and this is a sweep")
            .help("give one game, and each parameter one value")
    })?;
    let trace = Trace::play(run.scenario, &point, run.settings)?;
    console.print(&terminal::trace(run, &trace))?;
    trace.end.map(|_| Status::Done)
}
