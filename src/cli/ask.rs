//! `ask`: one question, answered on standard output.

use std::io::IsTerminal;
use std::path::Path;

use clap::Args;

use super::args::{Ask, Overrides};
use super::console::{Console, Progress};
use super::lookout::Lookout;
use super::{CANCEL, Status, browse};
use crate::diagnostic::{Diagnostic, Result};
use crate::host;
use crate::limits::Limits;
use crate::report::csv::Dialect;
use crate::report::rows::Listing;
use crate::report::{Document, Format, Reports, Run, axes, terminal};
use crate::request::{Key, Request};
use crate::scenario::Scenario;
use crate::store::{self, Files};
use crate::study::{Settings, Study, Trace};

const NAME: &str = "ask";

pub fn ask(flags: &Ask, limits: &Limits, console: &Console) -> Result<Status, Vec<Diagnostic>> {
    let files = Files::in_folder(Path::new(""), limits);
    let scenario = scenario(flags, &files, limits)?;
    let settings = Settings::of(&scenario, limits.clone(), host::fresh_seed)?;
    let run = Run { name: NAME, scenario: &scenario, settings: &settings };
    scenario.notices.iter().for_each(|notice| console.note(notice));
    if let Some(path) = &flags.save {
        save(with_seed(run), path, console)?;
    }
    if flags.link {
        let mut request = with_seed(run);
        request.carry(scenario.portable().carried());
        console.print(&(request.to_link()? + "\n"))?;
        return Ok(Status::Done);
    }

    let document = Document::of_question(run, format(flags), flags.distribution)?;
    if document == Document::Workbook && std::io::stdout().is_terminal() {
        let error = Diagnostic::new("a workbook cannot be shown in a terminal");
        return Err(error.help("send it to a file, with `> results.xlsx` at the end of the command").into());
    }
    let progress = Progress::new(NAME, scenario.points(), document == Document::Text);
    let advance = |points| progress.advance(points);
    let study = Study::new(&scenario, &settings, &CANCEL, &advance);
    if flags.trace {
        return Ok(trace(run, console)?);
    }
    let mut reports =
        Reports::new(run, flags.spelling.over(Dialect::default()), [(document, console.data())])?;
    let lists_values = matches!(document, Document::Csv(Listing::Distribution) | Document::Json);
    study.run(&mut Lookout::new(run, console, &mut reports, lists_values))?;
    progress.clear();
    let digest = reports.finish()?;
    console.failures(&digest, |point| axes::label(&scenario, point));
    Ok(Status::of(&digest.tally, flags.strict))
}

fn scenario(flags: &Ask, files: &Files, limits: &Limits) -> Result<Scenario, Vec<Diagnostic>> {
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
    Scenario::of(&request, files, limits).map_err(|mut errors| {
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

/// The request with this run's seed, so that asking it again gives this answer.
fn with_seed(run: Run) -> Request {
    let mut request = run.scenario.request.clone();
    request.set(Key::Seed, &run.settings.seed.to_string());
    request
}

fn save(mut request: Request, path: &Path, console: &Console) -> Result<()> {
    if path.parent().is_some_and(|folder| !matches!(folder.to_str(), Some("" | "."))) {
        request.move_paths(|path| {
            Ok(std::path::absolute(path).map_or(path.to_owned(), |whole| whole.display().to_string()))
        })?;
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
