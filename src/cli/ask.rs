//! `ask`: one question, answered on standard output or in a file.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::path::Path;

use clap::{Args, ValueEnum};

use super::args::Ask;
use super::console;
use super::play::play;
use super::{Status, browse};
use crate::diagnostic::{Diagnostic, Result};
use crate::host;
use crate::limits::Limits;
use crate::report::csv::Dialect;
use crate::report::{Document, Format, Reports, Run, terminal};
use crate::request::{Key, Request};
use crate::scenario::Scenario;
use crate::store::{self, NewFile};
use crate::study::{Settings, Trace};
use crate::text::beside;

const NAME: &str = "ask";

pub fn ask(flags: &Ask, limits: &Limits) -> Result<Status, Vec<Diagnostic>> {
    let scenario = scenario(flags, limits)?;
    let settings = Settings::of(&scenario, limits.clone(), host::fresh_seed)?;
    let run = Run { name: NAME, scenario: &scenario, settings: &settings };
    scenario.notices.iter().for_each(|notice| console::note(notice));
    let document = match flags.tactic {
        true => Document::of_tactic(run)?,
        false => Document::of_question(run, format(flags)?, flags.distribution)?,
    };
    let file = flags.output.as_deref().map(NewFile::start).transpose()?;
    if let Some(path) = &flags.save {
        save(run, path)?;
    }
    if flags.link {
        console::print(&(with_seed(scenario.portable(), run).to_link()? + "\n"))?;
        return Ok(Status::Done);
    }

    if document == Document::Workbook && file.is_none() && std::io::stdout().is_terminal() {
        let error = Diagnostic::new("a workbook cannot be shown in a terminal");
        return Err(error.help("write it to a file, with `--output results.xlsx`").into());
    }
    if flags.trace {
        return Ok(trace(run)?);
    }
    let output = file.as_ref().map_or_else(|| console::data(), NewFile::output);
    let reports = Reports::new(run, flags.csv.over(Dialect::default()), vec![(document, output)])?;
    let digest = play(run, reports, document == Document::Text || file.is_some())?;
    if let Some(file) = file.filter(|_| digest.tally.failed_points < digest.tally.points) {
        console::note(&format!("the answer is in {}", file.finish()?.display()));
    }
    Ok(Status::of(&digest.tally, flags.strict))
}

fn scenario(flags: &Ask, limits: &Limits) -> Result<Scenario, Vec<Diagnostic>> {
    let mut request = flags.question.request(flag_names)?;
    flags.overrides.apply(&mut request);
    Scenario::of(&request, &|path| store::read(path, limits), limits).map_err(|mut errors| {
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

/// The ending of the output's name asks for a format, and a way of spelling CSV asks for CSV.
fn format(flags: &Ask) -> Result<Option<Format>> {
    let ending = flags.output.as_deref().and_then(Path::extension).map(OsStr::to_string_lossy);
    let named = ending.as_ref().and_then(|ending| Format::from_str(ending, true).ok());
    if let (Some(ending), Some(named), Some(chosen)) = (ending, named, flags.format)
        && named != chosen
    {
        let error = Diagnostic::new(format!("`--format` does not fit a file whose name ends in .{ending}"));
        return Err(error.help("leave out `--format`, or change the file's name"));
    }
    Ok(flags.format.or(named).or((flags.csv.decimal_comma || flags.csv.bom).then_some(Format::Csv)))
}

/// The request with this run's seed, so that asking it again gives this answer.
fn with_seed(mut request: Request, run: Run) -> Request {
    request.set(Key::Seed, &run.settings.seed.to_string());
    request
}

/// The saved scenario's paths start from its own folder.
fn save(run: Run, path: &Path) -> Result<()> {
    let mut request = with_seed(run.scenario.request.clone(), run);
    if !request.carried().is_empty() {
        let error = Diagnostic::new("this link carries files, which `--save` does not write");
        return Err(
            error.help("open the link in the web page, where \"Take away\" has them with the scenario")
        );
    }
    let file = NewFile::start(path)?;
    request
        .move_paths(|named| store::relative_path(store::folder_of(path), Path::new(&beside("", named))))?;
    file.finish_with(request.to_file().as_bytes())?;
    console::note(&format!("saved as {}", path.display()));
    Ok(())
}

fn trace(run: Run) -> Result<Status> {
    let point = run.scenario.each_point().next().filter(|_| run.scenario.points() == 1);
    let point = point.ok_or_else(|| {
        Diagnostic::new("`--trace` plays one point, and this is a sweep")
            .help("give one game, and each parameter one value")
    })?;
    let trace = Trace::play(run.scenario, &point, run.settings)?;
    console::print(&terminal::trace(run, &trace))?;
    trace.end.map(|_| Status::Done)
}
