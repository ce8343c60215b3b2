//! Runs a question, for its answer on the page or for the files that the command would write.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde_json::{Map, Value};

use super::asked::{NAME, PageQuestion, SCENARIO_FILE};
use super::files::nowhere;
use super::problem::Problem;
use super::{rules, standing};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::report::batch::Outline;
use crate::report::html::Fragments;
use crate::report::markup::Markup;
use crate::report::record::{Checksum, Record};
use crate::report::{Digest, Document, Options, Output, Reports, Run, terminal};
use crate::request::{FieldName, Key};
use crate::scenario::{Method, Scenario};
use crate::study::{Settings, Study};
use crate::text::numbers::boolean;

type Progress<'p> = &'p (dyn Fn(f64) + Sync);

/// Room for any table that a browser can lay out at once.
const TABLE_BYTES: usize = 1_000_000;

/// Enough for a first figure to be right within a point or so.
const PREVIEW_TRIALS: u64 = 20_000;

/// What can be taken away beside the files of a run.
const EXTRAS: [Document; 3] =
    [Document::Page { is_alone: true }, Document::Summary(Markup::Wiki), Document::Summary(Markup::Markdown)];

/// The texts are HTML from the report's templates, which escape all that users wrote.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    #[serde(flatten)]
    fragments: Fragments,
    notices: Vec<String>,
}

pub fn answer(
    mut question: PageQuestion,
    limits: &Limits,
    progress: Progress,
) -> Result<Answer, Vec<Problem>> {
    skip_single_trials(&mut question);
    let (scenario, settings) = prepare(&question, limits)?;
    let run = Run { name: NAME, scenario: &scenario, settings: &settings };
    let digest = play(run, Vec::new(), progress)?;
    let failure = digest.points.first().and_then(|point| point.failure.as_ref());
    if let Some(failure) = failure.filter(|_| !digest.has_figures()) {
        return Err(problems(&question, limits, std::slice::from_ref(failure.error())));
    }
    Ok(Answer { fragments: Fragments::new(run, &digest, TABLE_BYTES)?, notices: scenario.notices.clone() })
}

/// The headlines of a short simulation of a lone point, to show until its answer comes. Else nothing.
pub fn preview(mut question: PageQuestion, limits: &Limits) -> Result<String, Vec<Problem>> {
    skip_single_trials(&mut question);
    let (scenario, settings) = prepare(&question, limits)?;
    if scenario.points() > 1 {
        return Ok(String::new());
    }
    let settings =
        Settings { method: Method::Simulate, trials: settings.trials.min(PREVIEW_TRIALS), ..settings };
    let run = Run { name: NAME, scenario: &scenario, settings: &settings };
    Ok(terminal::headlines(run, &play(run, Vec::new(), &|_| {})?))
}

/// The page shows none, so they are not played again.
fn skip_single_trials(PageQuestion { request, .. }: &mut PageQuestion) {
    if request.get(Key::Raw).is_some_and(|raw| raw.text().ok().and_then(boolean).is_some()) {
        request.remove(Key::Raw);
    }
}

/// The files that `run` writes for the question as a scenario, and the [`EXTRAS`], each by its name.
pub fn export(
    question: &PageQuestion,
    limits: &Limits,
    progress: Progress,
) -> Result<Map<String, Value>, Vec<Problem>> {
    let (scenario, settings) = prepare(question, limits)?;
    let (run, options) = (Run { name: NAME, scenario: &scenario, settings: &settings }, Options::default());
    let recorded = Document::of_run(run, &options.formats);
    let mut files: Vec<_> = recorded.iter().chain(&EXTRAS).map(|&document| (document, Vec::new())).collect();
    let outputs = files.iter_mut().map(|(document, bytes)| (*document, Box::new(bytes) as Output));
    let digest = play(run, outputs.collect(), progress)?;

    let mut record = Record::new(run, &options, SCENARIO_FILE, &question.to_file(&scenario.request));
    record.outline = Outline::new(run, digest.tally);
    // As from `out/ask`, where the command would put these results.
    record.origin = Some(Record::origin_of(&format!("../../{SCENARIO_FILE}")));
    let mut texts = Map::new();
    for (document, bytes) in files {
        if recorded.contains(&document) {
            record.manifest.list(&document.file(), Checksum::of(bytes.as_slice()).map_err(Diagnostic::from)?);
        }
        texts.insert(document.file(), String::from_utf8_lossy(&bytes).into());
    }
    texts.shift_insert(recorded.len(), Record::FILE.to_owned(), record.to_json().into());
    Ok(texts)
}

/// What is wrong with a question, short of running it.
pub fn check(question: &PageQuestion, limits: &Limits) -> Result<(), Vec<Problem>> {
    prepare(question, limits).map(drop)
}

fn prepare(question: &PageQuestion, limits: &Limits) -> Result<(Scenario, Settings), Vec<Problem>> {
    if !question.damage.is_empty() {
        return Err(Problem::each(&question.damage));
    }
    // Rules can be written, and their mistakes shown, before there is an event to ask.
    if !question.request.has_question() {
        rules::library(&question.request, &nowhere, limits)?;
    }
    let scenario = Scenario::of(&question.request, &nowhere, limits)
        .map_err(|errors| problems(question, limits, &errors))?;
    let no_seed = || Err(Diagnostic::new("this question has no seed"));
    let settings = Settings::of(&scenario, limits.clone(), no_seed)?;
    Ok((scenario, settings))
}

/// The page stops a run by ending its worker, so nothing here cancels one.
fn play<'r>(run: Run<'r>, documents: Vec<(Document, Output<'r>)>, progress: Progress) -> Result<Digest> {
    let (never, done, points) = (AtomicBool::new(false), Mutex::new(0.0), run.scenario.points() as f64);
    let advance = |more: f64| {
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += more;
        progress(*done / points);
    };
    let mut reports = Reports::new(run, Options::default().dialect, documents)?;
    Study::new(run.scenario, run.settings, &never, &advance).run(&mut reports)?;
    reports.finish()
}

/// Each error at its field. A value that is missing, or is the hero's, has no place, but it has a field.
fn problems(
    PageQuestion { request, .. }: &PageQuestion,
    limits: &Limits,
    errors: &[Diagnostic],
) -> Vec<Problem> {
    let standings = standing::of(request, limits);
    let problem = |error: &Diagnostic| {
        let lacking = standings.values().find(|standing| match &standing.filled {
            Some(Err(refusal)) => error.message().ends_with(refusal.message()),
            _ => standing.param.missing().message() == error.message(),
        });
        let field = lacking.map(|standing| FieldName::new(Key::Params, Some(&standing.param.name.text)));
        Problem::new(error, field.or_else(|| request.field_of(error)))
    };
    errors.iter().map(problem).collect()
}
