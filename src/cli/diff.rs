//! `diff`: what moved between two folders of results.

use std::sync::atomic::Ordering::Relaxed;

use super::args::DiffFlags;
use super::console;
use super::{CANCEL, Status};
use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::report::csv::Dialect;
use crate::report::diff::Diff;
use crate::store::{self, Stored};

pub fn diff(flags: &DiffFlags, limits: &Limits) -> Result<Status, Vec<Diagnostic>> {
    let (old, mut new) = (store::find_results(&flags.old, limits)?, store::find_results(&flags.new, limits)?);
    // Two folders that each hold a scenario's own results are compared, whatever they are called.
    if let ([old], [new]) = (&old[..], &mut new[..])
        && [(&flags.old, old), (&flags.new, &*new)].iter().all(|(folder, found)| **folder == found.folder)
    {
        new.name.clone_from(&old.name);
    }
    let mut scenarios: indexmap::IndexMap<&str, [Option<&Stored>; 2]> = indexmap::IndexMap::new();
    for (side, found) in [&old, &new].into_iter().enumerate() {
        found.iter().for_each(|stored| scenarios.entry(&stored.name).or_default()[side] = Some(stored));
    }
    let mut diff = Diff::default();
    for (name, [old, new]) in scenarios.into_iter().take_while(|_| !CANCEL.load(Relaxed)) {
        let read = |side: Option<&Stored>| side.map(Stored::read).transpose().map(Option::unwrap_or_default);
        diff.add(name, [&read(old)?, &read(new)?]);
    }
    if CANCEL.load(Relaxed) {
        return Ok(Status::Interrupted);
    }
    let report = diff.finish([&flags.old, &flags.new].map(|folder| folder.display().to_string()));
    match report.write(flags.format, flags.csv.over(Dialect::default()), console::data()) {
        Err(error) if !console::is_closed() => Err(error.into()),
        _ => Ok(if report.is_quiet() { Status::Done } else { Status::Disagreed }),
    }
}
