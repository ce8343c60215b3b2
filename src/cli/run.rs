//! `run` and `check`. One bad scenario does not stop the others.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::args::{self, Cli};
use super::changes::Changes;
use super::console::Console;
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

pub fn run(cli: &Cli, flags: &args::RunFlags, console: &Console) -> Status {
    let limits = &cli.limits_over(Limits::default());
    let is_setting = |word: &PathBuf| word.to_string_lossy().contains('=') && !word.exists();
    let (settings, paths): (Vec<_>, Vec<_>) = flags.paths.iter().cloned().partition(is_setting);
    let settings = settings.iter().map(|word| word.to_string_lossy().into_owned()).chain(flags.set.clone());
    if paths.is_empty() {
        return console
            .errors(&[Diagnostic::new("there is no scenario to run").help("name a file or a folder")]);
    }
    let (inputs, errors) = store::find(&paths, limits);
    let mut status = console.errors(&errors);
    let changes = match Changes::for_batch(&settings.collect::<Vec<_>>(), &inputs, limits) {
        Ok(changes) => changes,
        Err(errors) => return console.errors(&errors),
    };
    let joint = Joint { out: &flags.out, limits, console };
    let is_batch = inputs.len() > 1 || flags.paths.iter().any(|path| path.is_dir());
    let is_joined = is_batch && !joint.is_displaced();
    if is_batch && !is_joined {
        console.warn(&format!(
            "{} holds a scenario's own results, so the batch gets no joint files",
            flags.out.display()
        ));
    }
    let earlier = joint.earlier_members();
    let is_member = |name: &String| earlier.contains(name);
    let will_join = inputs.iter().any(|input| is_joined || is_member(&input.name));
    if will_join && let Err(error) = joint.hold(if is_joined { &flags.format } else { &[] }) {
        return console.errors(&[error]);
    }

    let mut finished = Vec::new();
    for input in inputs.iter().take_while(|_| !CANCEL.load(Relaxed)) {
        match with_limits(input, cli, |limits| run_one(input, flags, &changes, limits, console)) {
            Ok(Some(done)) => {
                status = status.max(Status::of(&done.tally, flags.strict));
                finished.push(done);
            }
            _ if CANCEL.load(Relaxed) => {}
            Ok(None) => status = Status::Failed,
            Err(errors) => status = status.max(console.errors(&errors)),
        }
    }
    let is_cut_short = CANCEL.load(Relaxed);
    if is_cut_short {
        let (done, all) = (finished.len(), inputs.len());
        console.note(&format!("interrupted after {done} of {all} scenarios; `--resume` goes on from here"));
    }
    let Some(first) = finished.first() else { return status };
    let names: Vec<String> = finished.iter().map(|done| done.name.clone()).collect();
    let members = if is_joined && !is_cut_short {
        Some(&names)
    } else {
        names.iter().any(is_member).then_some(&earlier)
    };
    let closing = members.map_or(Ok(()), |members| joint.write(members, first.dialect)).and_then(|()| {
        let folder = if is_batch { flags.out.clone() } else { flags.out.join(&first.name) };
        if flags.quiet || is_cut_short {
            Ok(())
        } else {
            console.print(&format!("Results are in {}\n", folder.display()))
        }
    });
    status.max(console.errors(closing.err().as_slice()))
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
    flags: &args::RunFlags,
    changes: &Changes,
    limits: &Limits,
    console: &Console,
) -> Result<Option<Finished>, Vec<Diagnostic>> {
    let job = Job::load(input, &flags.overrides, changes, limits)?;
    let mut options = input.record.as_ref().map(|record| record.output.clone()).unwrap_or_default();
    options.dialect = flags.csv.over(options.dialect);
    options.formats.extend(&flags.format);
    options.formats.sort();
    options.formats.dedup();
    let (name, dialect) = (input.name.clone(), options.dialect);
    let say = |text: String| if flags.quiet { Ok(()) } else { console.print(&text) };

    let (path, note) = (flags.out.join(&name), |text: &str| console.note(text));
    let folder = Folder::hold(&path, &note)?;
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
            console.warn(&format!("{name}: {}; see its summary.csv", tally.verdicts()));
        }
        return Ok(Some(Finished { name, tally, dialect }));
    }
    results.check()?;
    job.run().scenario.notices.iter().for_each(|notice| note(&format!("{name}: {notice}")));
    if let Some(Record { version, .. }) =
        input.record.as_ref().filter(|record| record.version != Record::VERSION)
    {
        note(&format!("{name}: luckstone {version} made this run; another version may draw differently"));
    }

    let digest = play(job.run(), Reports::in_files(job.run(), &options, &results)?, console, !flags.quiet)?;
    if digest.tally.refused_points == digest.tally.points {
        return Ok(None);
    }
    let outline = Outline::new(job.run(), digest.tally);
    results.commit(|manifest| Record { manifest, outline, ..record }.to_json(), &note)?;
    warn(&name, &digest, console);
    say(terminal::brief(job.run(), &digest) + "\n")?;
    Ok(Some(Finished { name, tally: digest.tally, dialect }))
}

fn warn(name: &str, digest: &Digest, console: &Console) {
    let tally = &digest.tally;
    warn_of_rows(&format!("{name}/{}", Listing::Summary.file()), tally.outcomes, console);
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

pub fn check(cli: &Cli, paths: &[PathBuf], console: &Console) -> Status {
    let (inputs, errors) = store::find(paths, &cli.limits_over(Limits::default()));
    let mut status = console.errors(&errors);
    for input in inputs.iter().take_while(|_| !CANCEL.load(Relaxed)) {
        let checked = with_limits(input, cli, |limits| {
            let request = Request::from_file(&input.open(&input.file(), limits)?);
            let (scenario, mut errors) =
                Scenario::examine(&request, &|path| input.open(path, limits), limits);
            let Some(scenario) = scenario else { return Err(errors) };
            scenario.notices.iter().for_each(|notice| console.note(&format!("{}: {notice}", input.name)));
            errors.extend(study::check(&scenario, limits, &CANCEL));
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
