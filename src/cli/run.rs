//! `run` and `check`. One bad scenario does not stop the others.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::args::{Cli, RunFlags};
use super::changes::Changes;
use super::console;
use super::job::Job;
use super::joint::{Joint, warn_of_rows};
use super::play::play;
use super::{CANCEL, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::report::batch::Outline;
use crate::report::csv::Dialect;
use crate::report::record::Record;
use crate::report::rows::Listing;
use crate::report::{Digest, Document, Reports, Tally, terminal};
use crate::request::Request;
use crate::scenario::Scenario;
use crate::store::{self, Folder, Input, ResultSet};
use crate::study;

/// A scenario whose results are on disk.
struct Finished {
    name: String,
    tally: Tally,
    dialect: Dialect,
}

pub fn run(cli: &Cli, flags: &RunFlags, limits: &Limits) -> Result<Status, Vec<Diagnostic>> {
    let is_setting = |word: &PathBuf| word.to_string_lossy().contains('=') && !word.exists();
    let (settings, paths): (Vec<_>, Vec<_>) = flags.paths.iter().cloned().partition(is_setting);
    let settings = settings.iter().map(|word| word.to_string_lossy().into_owned()).chain(flags.set.clone());
    if paths.is_empty() {
        return Err(Diagnostic::new("there is no scenario to run").help("name a file or a folder").into());
    }
    let (inputs, errors) = store::find(&paths, limits);
    let mut status = console::errors(&errors);
    let changes = Changes::for_batch(&settings.collect::<Vec<_>>(), &inputs, limits)?;
    let joint = Joint { out: &flags.out, limits };
    let is_batch = inputs.len() > 1 || flags.paths.iter().any(|path| path.is_dir());
    let is_joined = is_batch && !joint.is_displaced();
    if is_batch && !is_joined {
        let out = flags.out.display();
        console::warn(&format!("{out} holds a scenario's own results, so the batch gets no joint files"));
    }
    let earlier = joint.earlier_members();
    let is_member = |name: &String| earlier.contains(name);
    if inputs.iter().any(|input| is_joined || is_member(&input.name)) {
        joint.hold(if is_joined { &flags.format } else { &[] })?;
    }

    let mut finished = Vec::new();
    for input in inputs.iter().take_while(|_| !CANCEL.load(Relaxed)) {
        match with_limits(input, cli, |limits| run_one(input, flags, &changes, limits)) {
            Ok(Some(done)) => {
                status = status.max(Status::of(&done.tally, flags.strict));
                finished.push(done);
            }
            _ if CANCEL.load(Relaxed) => {}
            Ok(None) => status = Status::Failed,
            Err(errors) => status = status.max(console::errors(&errors)),
        }
    }
    let is_cut_short = CANCEL.load(Relaxed);
    if is_cut_short {
        let (done, all) = (finished.len(), inputs.len());
        console::note(&format!("interrupted after {done} of {all} scenarios; `--resume` goes on from here"));
    }
    let Some(first) = finished.first() else { return Ok(status) };
    let names: Vec<String> = finished.iter().map(|done| done.name.clone()).collect();
    let close = || {
        if is_joined && !is_cut_short {
            joint.write(&names, first.dialect)?;
        } else if names.iter().any(is_member) {
            joint.write(&earlier, first.dialect)?;
        }
        if flags.quiet || is_cut_short {
            return Ok(());
        }
        let folder = if is_batch { flags.out.clone() } else { flags.out.join(&first.name) };
        console::print(&format!("Results are in {}\n", folder.display()))
    };
    // This failure counts even if standard output has been closed.
    Ok(status.max(console::errors(close().err().as_slice())))
}

/// Does some work under a scenario's limits. A recorded run may allow deeper nesting than this
/// command's threads have stack for.
fn with_limits<T: Send>(
    input: &Input,
    cli: &Cli,
    work: impl FnOnce(&Limits) -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    let Some(record) = &input.record else { return work(&cli.limits_over(Limits::default())) };
    let limits = cli.limits_over(record.limits.clone());
    super::pool(cli, &limits)?.install(|| work(&limits))
}

/// Gives nothing if every point was refused: the earlier results then stay as they were.
fn run_one(
    input: &Input,
    flags: &RunFlags,
    changes: &Changes,
    limits: &Limits,
) -> Result<Option<Finished>, Vec<Diagnostic>> {
    let job = Job::load(input, &flags.overrides, changes, limits)?;
    let mut options = input.record.as_ref().map(|record| record.output.clone()).unwrap_or_default();
    options.dialect = flags.csv.over(options.dialect);
    options.formats.extend(&flags.format);
    options.formats.sort();
    options.formats.dedup();
    let (name, dialect) = (input.name.clone(), options.dialect);
    let say = |text: String| if flags.quiet { Ok(()) } else { console::print(&text) };

    let path = flags.out.join(&name);
    let folder = Folder::hold(&path, &console::note)?;
    let earlier = store::read_record(&path.join(Record::FILE), limits).ok();
    let record = job.record(&path, &options)?;
    earlier.iter().try_for_each(|earlier| job.check_owner(&path, &record, earlier))?;
    let manifest = earlier.as_ref().map(|earlier| earlier.manifest.clone());
    let results = ResultSet::new(folder, Record::FILE, manifest, &CANCEL);
    if let Some(earlier) =
        earlier.filter(|earlier| flags.resume && job.repeats(&record, earlier) && results.is_whole())
    {
        let tally = earlier.outline.tally;
        say(format!("{name}: unchanged, so skipped\n\n"))?;
        if tally.failed_points > 0 {
            console::warn(&format!("{name}: {}; see its summary.csv", tally.verdicts()));
        }
        return Ok(Some(Finished { name, tally, dialect }));
    }
    results.check()?;
    job.run().scenario.notices.iter().for_each(|notice| console::note(&format!("{name}: {notice}")));
    if let Some(Record { version, .. }) =
        input.record.as_ref().filter(|record| record.version != Record::VERSION)
    {
        console::note(&format!(
            "{name}: luckstone {version} made this run; another version may draw differently"
        ));
    }

    let digest = play(job.run(), Reports::in_files(job.run(), &options, &results)?, !flags.quiet)?;
    if digest.tally.refused_points == digest.tally.points {
        return Ok(None);
    }
    let outline = Outline::new(job.run(), digest.tally);
    results.commit(|manifest| Record { manifest, outline, ..record }.to_json(), &console::note)?;
    warn(&name, &digest);
    say(terminal::brief(job.run(), &digest) + "\n")?;
    Ok(Some(Finished { name, tally: digest.tally, dialect }))
}

fn warn(name: &str, digest: &Digest) {
    let tally = &digest.tally;
    warn_of_rows(&format!("{name}/{}", Listing::Summary.file()), tally.outcomes);
    for omission in &digest.omissions {
        console::warn(&format!("{name}/{}: {omission}", Document::Workbook.file()));
    }
    if tally.disagree > 0 {
        console::warn(&format!(
            "{name}: the engines disagree on {} outcomes, which is a bug; see `note` in its summary.csv",
            tally.disagree
        ));
    }
}

pub fn check(cli: &Cli, paths: &[PathBuf], limits: &Limits) -> Status {
    let (inputs, errors) = store::find(paths, limits);
    let mut status = console::errors(&errors);
    for input in inputs.iter().take_while(|_| !CANCEL.load(Relaxed)) {
        if let Err(errors) = with_limits(input, cli, |limits| check_one(input, limits)) {
            status = status.max(console::errors(&errors));
        }
    }
    status
}

fn check_one(input: &Input, limits: &Limits) -> Result<(), Vec<Diagnostic>> {
    let request = Request::from_file(&input.source(limits)?);
    let (scenario, mut errors) = Scenario::examine(&request, &|path| input.open(path, limits), limits);
    let Some(scenario) = scenario else { return Err(errors) };
    scenario.notices.iter().for_each(|notice| console::note(&format!("{}: {notice}", input.name)));
    errors.extend(study::check(&scenario, limits, &CANCEL));
    if !errors.is_empty() {
        return Err(errors);
    }
    let (points, plural) = (scenario.points(), if scenario.points() == 1 { "" } else { "s" });
    Ok(console::print(&format!("{}: ok, {points} point{plural}\n", input.path.display()))?)
}
