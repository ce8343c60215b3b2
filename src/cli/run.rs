//! `run` and `check`. One bad scenario does not stop the others.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::args::{self, Cli, Overrides};
use super::console::{Console, Progress};
use super::job::Job;
use super::{CANCEL, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::report::batch::{self, Outline};
use crate::report::rows::Sheet;
use crate::report::{self, Digest, Document, Format, Options, Reports, SHEET_ROWS, axes, html, terminal};
use crate::store::{self, Input, Record, Staging};
use crate::study::{self, Study};

/// A scenario whose results are on disk.
struct Finished {
    name: String,
    outline: Outline,
    options: Options,
}

pub fn run(cli: &Cli, flags: &args::RunFlags, console: &Console) -> Status {
    let (inputs, errors) = store::find(&flags.paths, &cli.limits_over(Limits::default()));
    let mut status = console.errors(&errors);
    let mut finished = Vec::new();
    for input in &inputs {
        match with_stack_for(input, cli, || run_one(input, cli, flags, console)) {
            Ok(Some(done)) => {
                status = status.max(Status::of(&done.outline.tally, flags.strict));
                finished.push(done);
            }
            _ if CANCEL.load(Relaxed) => {}
            Ok(None) => status = Status::Failed,
            Err(errors) => status = status.max(console.errors(&errors)),
        }
        if CANCEL.load(Relaxed) {
            console.note(&format!(
                "interrupted after {} of {} scenarios; `--resume` goes on from here",
                finished.len(),
                inputs.len()
            ));
            return Status::Interrupted;
        }
    }
    let is_batch = inputs.len() > 1 || flags.paths.iter().any(|path| path.is_dir());
    let closing = match &finished[..] {
        [] => return status,
        [only] if !is_batch => Ok(flags.out.join(&only.name)),
        _ => write_batch(&finished, &flags.out, console).map(|()| flags.out.clone()),
    };
    let said = closing.and_then(|folder| {
        if flags.quiet { Ok(()) } else { console.print(&format!("Results are in {}\n", folder.display())) }
    });
    status.max(console.errors(said.err().as_slice()))
}

/// A recorded run may allow deeper nesting than this command's threads have stack for.
fn with_stack_for<T: Send>(
    input: &Input,
    cli: &Cli,
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    match &input.record {
        Some(record) => super::pool(cli, &cli.limits_over(record.limits.clone()))?.install(work),
        None => work(),
    }
}

/// Gives nothing if every point was refused: the earlier results then stay as they were.
fn run_one(
    input: &Input,
    cli: &Cli,
    flags: &args::RunFlags,
    console: &Console,
) -> Result<Option<Finished>, Vec<Diagnostic>> {
    let job = Job::load(input, cli, &flags.overrides)?;
    let mut options = input.record.as_ref().map(|record| record.output.clone()).unwrap_or_default();
    options.dialect = flags.spelling.over(options.dialect);
    options.formats.extend(&flags.format);
    options.formats.sort();
    options.formats.dedup();
    let (folder, name) = (flags.out.join(&input.name), input.name.clone());
    let say = |text: String| if flags.quiet { Ok(()) } else { console.print(&text) };

    let earlier = flags.resume.then(|| Record::of_complete(&folder)).flatten();
    if let Some(earlier) = earlier.filter(|earlier| job.repeats(earlier, &options)) {
        say(format!("{name}: unchanged, so skipped\n\n"))?;
        if earlier.outline.tally.failed_points > 0 {
            console.warn(&format!("{name}: {}; see its summary.csv", earlier.outline.tally.verdicts()));
        }
        return Ok(Some(Finished { name, outline: earlier.outline, options }));
    }
    job.scenario.notices.iter().for_each(|notice| console.note(&format!("{name}: {notice}")));

    let staging = Staging::begin(&folder, &CANCEL)?;
    let digest = {
        let progress = Progress::new(&name, job.scenario.points(), !flags.quiet);
        let advance = |points| progress.advance(points);
        let mut reports = Reports::in_files(job.run(), &options, &staging)?;
        Study::new(&job.scenario, &job.settings, &CANCEL, &advance).run(&mut reports)?;
        reports.finish()?
    };
    console.failures(&digest, |point| axes::label(&job.scenario, point));
    if digest.tally.refused_points == digest.tally.points {
        return Ok(None);
    }
    let outline = Outline::new(job.run(), digest.tally);
    staging.commit(job.record(&options, outline.clone()))?;
    warn(&name, &digest, job.scenario.raw, console);
    say(terminal::brief(job.run(), &digest) + "\n")?;
    Ok(Some(Finished { name, outline, options }))
}

fn warn(name: &str, digest: &Digest, is_raw: bool, console: &Console) {
    let tally = &digest.tally;
    let trials = if is_raw { tally.trials } else { 0 };
    for (file, rows) in [
        (Sheet::Distribution.file(), tally.values),
        (Sheet::Summary.file(), tally.outcomes),
        (&Document::Trials.file(), trials),
    ] {
        warn_of_rows(&format!("{name}/{file}"), rows, console);
    }
    for omission in &digest.omissions {
        console.warn(&format!("{name}/{}: {omission}", Document::Workbook.file()));
    }
    if tally.disagree > 0 {
        console.warn(&format!(
            "{name}: the engines disagree on {} outcomes, which is a bug; see `note` in its summary.csv",
            tally.disagree
        ));
    }
}

fn warn_of_rows(file: &str, rows: u64, console: &Console) {
    if rows > SHEET_ROWS {
        console.warn(&format!(
            "{file} has {rows} rows; a spreadsheet keeps only the first {SHEET_ROWS}, and may not say so"
        ));
    }
}

/// An earlier index of ours is renewed even if no page was asked for, since the pages that it links to are gone.
fn write_index(finished: &[Finished], out: &Path) -> Result<()> {
    let entries: Vec<_> = finished
        .iter()
        .map(|done| html::Entry {
            name: &done.name,
            outline: &done.outline,
            has_page: done.options.formats.contains(&Format::Html),
        })
        .collect();
    let path = out.join(html::INDEX);
    let is_stale =
        path.is_file() && std::fs::read_to_string(&path).is_ok_and(|earlier| html::is_ours(&earlier));
    if !is_stale && !entries.iter().any(|entry| entry.has_page) {
        return Ok(());
    }
    store::replace_own_file(&path, html::is_ours, |output| html::write_index(&entries, output))
}

fn write_batch(finished: &[Finished], out: &Path, console: &Console) -> Result<()> {
    write_joint_summary(finished, out, console).and(write_index(finished, out))
}

fn write_joint_summary(finished: &[Finished], out: &Path, console: &Console) -> Result<()> {
    let dialect = finished[0].options.dialect;
    if finished.iter().any(|done| done.options.dialect.decimal_comma != dialect.decimal_comma) {
        console.warn("these runs differ in their decimal marks, so they get no joint summary");
        return Ok(());
    }
    let path = out.join(Sheet::Summary.file());
    let open = |at: usize| Ok(std::fs::File::open(out.join(&finished[at].name).join(Sheet::Summary.file()))?);
    store::replace_own_file(&path, report::csv::is_ours, |output| {
        batch::join_summaries(finished.len(), open, dialect, output)
    })?;
    warn_of_rows(
        &path.display().to_string(),
        finished.iter().map(|done| done.outline.tally.outcomes).sum(),
        console,
    );
    Ok(())
}

pub fn check(cli: &Cli, paths: &[PathBuf], console: &Console) -> Status {
    let (inputs, errors) = store::find(paths, &cli.limits_over(Limits::default()));
    let mut status = console.errors(&errors);
    for input in inputs.iter().take_while(|_| !CANCEL.load(Relaxed)) {
        let checked = with_stack_for(input, cli, || {
            let Job { scenario, settings, .. } = Job::load(input, cli, &Overrides::default())?;
            scenario.notices.iter().for_each(|notice| console.note(&format!("{}: {notice}", input.name)));
            let errors = study::check(&scenario, &settings.limits, &CANCEL);
            if !errors.is_empty() {
                return Err(errors);
            }
            let points = scenario.points();
            Ok(console.print(&format!(
                "{}: ok, {points} point{}\n",
                input.path.display(),
                if points == 1 { "" } else { "s" }
            ))?)
        });
        status = status.max(console.errors(&checked.err().unwrap_or_default()));
    }
    status
}
