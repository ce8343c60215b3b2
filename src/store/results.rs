//! The results of a scenario or of a batch, replaced as a set.
//!
//! Edited files are set aside, and the old files that the new set lacks are deleted. Then the record
//! is renamed in, and then the rest. So at every moment the record lists all the files that are ours,
//! and its checksums tell whether they are as that run wrote them.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;

use super::folder::Folder;
use super::{files, write_failure};
use crate::diagnostic::Result;
use crate::limits::{Limit, Limits};
use crate::report::record::{self, Checksum, JointRecord, Manifest, Record};
use crate::report::{Destination, Output, csv, html};

pub fn read_record(path: &Path, limits: &Limits) -> Result<Record> {
    // A record holds several files, each of which may have been as large as the limit allows.
    let mut roomy = limits.clone();
    roomy.set(Limit::FileSize, 8 * limits.get(Limit::FileSize));
    Record::parse(&files::read(path, &roomy)?)
}

pub fn read_joint_record(folder: &Path) -> Option<JointRecord> {
    serde_json::from_str(&files::read(folder.join(JointRecord::FILE), &Limits::default()).ok()?.text).ok()
}

/// Whether a file in a result folder is known to be the one that the folder's record tells of.
pub fn is_intact(folder: &Path, manifest: &Manifest, name: &str) -> bool {
    let path = folder.join(name);
    let matches = |recorded: &Checksum| checksum(&path).is_ok_and(|found| found == *recorded);
    path.is_file() && manifest.checksums.get(name).is_some_and(matches)
}

fn checksum(path: &Path) -> io::Result<Checksum> {
    Checksum::of(BufReader::with_capacity(1 << 16, File::open(path)?))
}

enum Step {
    SetAside(String),
    Delete(PathBuf),
    RenameIn(String),
}

pub struct ResultSet<'s> {
    folder: Folder,
    /// The name of the set's record.
    record: &'static str,
    /// What the record that is there lists, if it can be read.
    earlier: Option<Manifest>,
    written: Mutex<Vec<String>>,
    cancel: &'s AtomicBool,
}

impl<'s> ResultSet<'s> {
    pub fn new(
        folder: Folder,
        record: &'static str,
        mut earlier: Option<Manifest>,
        cancel: &'s AtomicBool,
    ) -> Self {
        let is_bare = |name: &String| Path::new(name).file_name().is_some_and(|bare| bare == name.as_str());
        earlier.iter_mut().for_each(|manifest| manifest.results.retain(is_bare));
        Self { folder, record, earlier, written: Mutex::default(), cancel }
    }

    fn listed(&self) -> impl Iterator<Item = &str> {
        self.earlier.iter().flat_map(|manifest| &manifest.results).map(String::as_str)
    }

    fn is_as_written(&self, name: &str) -> bool {
        let read = || fs::read_to_string(self.folder.path.join(name));
        self.earlier.as_ref().is_some_and(|manifest| match name == self.record {
            true => read().is_ok_and(|text| !record::is_altered(&text)),
            false => is_intact(&self.folder.path, manifest, name),
        })
    }

    /// Whether no file of the earlier set is missing, changed or of another run.
    pub fn is_whole(&self) -> bool {
        self.listed().chain([self.record]).all(|name| self.is_as_written(name))
    }

    /// Refuses a set that could not be replaced.
    pub fn check(&self) -> Result<()> {
        self.listed().chain([self.record]).try_for_each(|name| self.check_file(name))
    }

    /// A file that no record lists may still be ours, if the record is lost or damaged.
    pub fn check_file(&self, name: &str) -> Result<()> {
        let is_listed =
            self.earlier.is_some() && self.listed().chain([self.record]).any(|listed| listed == name);
        let marks = [Record::is_ours, JointRecord::is_ours, csv::is_ours, html::is_ours];
        self.folder.check(name, |start| is_listed || marks.iter().any(|is_ours| is_ours(start)))
    }

    /// Puts the new files in the place of the old, with the record that `to_json` makes of them.
    /// `say` hears of each edited file that is kept.
    pub fn commit(self, to_json: impl FnOnce(Manifest) -> String, say: &dyn Fn(&str)) -> Result<()> {
        self.plan(to_json)?.iter().try_for_each(|step| self.take(step, say))
    }

    /// Makes all ready, and changes nothing that can be seen.
    fn plan(&self, to_json: impl FnOnce(Manifest) -> String) -> Result<Vec<Step>> {
        let mut manifest = Manifest::default();
        for name in self.written.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let found = checksum(&self.folder.draft_of(name));
            manifest.list(name, found.map_err(|error| write_failure(&self.folder.path.join(name), &error))?);
        }
        self.put(self.record, to_json(manifest.clone()).as_bytes())?;
        let new: IndexSet<&str> =
            [self.record].into_iter().chain(manifest.results.iter().map(String::as_str)).collect();
        // An old set is given up only for one that has reached the disk.
        new.iter().filter(|_| self.earlier.is_some()).try_for_each(|name| self.folder.sync(name))?;
        let mut steps = Vec::new();
        for name in self.listed().chain(new.iter().copied()).collect::<IndexSet<_>>() {
            // Someone may have opened or saved a file while the run went on.
            self.check_file(name)?;
            let path = self.folder.path.join(name);
            let is_same_as_new = || is_intact(&self.folder.path, &manifest, name);
            if path.exists() && !self.is_as_written(name) && !is_same_as_new() {
                steps.push(Step::SetAside(name.to_owned()));
            } else if path.exists() && !new.contains(name) {
                steps.push(Step::Delete(path));
            }
        }
        Ok(steps.into_iter().chain(new.into_iter().map(|name| Step::RenameIn(name.to_owned()))).collect())
    }

    fn take(&self, step: &Step, say: &dyn Fn(&str)) -> Result<()> {
        match step {
            Step::SetAside(name) => self.folder.set_aside(name).map(|kept| {
                say(&format!("{name} may hold your edits, so it is kept as {}", kept.display()));
            }),
            Step::Delete(path) => fs::remove_file(path).map_err(|error| write_failure(path, &error)),
            Step::RenameIn(name) => self.folder.rename_in(name),
        }
    }
}

impl Destination for ResultSet<'_> {
    fn create(&self, name: &str) -> Result<Output<'_>> {
        self.check_file(name)?;
        let file = self.folder.draft(name)?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push(name.to_owned());
        Ok(Box::new(ResultFile { file, path: self.folder.path.join(name), cancel: self.cancel }))
    }
}

/// A file whose errors name it, and that stops taking bytes when the run is cancelled.
struct ResultFile<'s> {
    file: File,
    path: PathBuf,
    cancel: &'s AtomicBool,
}

impl Write for ResultFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancel.load(Relaxed) {
            return Err(io::Error::other("interrupted"));
        }
        let named = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
        };
        self.file.write(bytes).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static NEVER: AtomicBool = AtomicBool::new(false);

    fn open(path: &Path) -> ResultSet<'static> {
        let earlier = read_joint_record(path).map(|record| record.manifest);
        ResultSet::new(Folder::hold(path, &|_| {}).unwrap(), JointRecord::FILE, earlier, &NEVER)
    }

    fn planned(path: &Path, names: &[&str], contents: &str) -> (ResultSet<'static>, Vec<Step>) {
        let set = open(path);
        names.iter().for_each(|name| set.put(name, contents.as_bytes()).unwrap());
        let steps = set.plan(|manifest| JointRecord { scenarios: Vec::new(), manifest }.to_json()).unwrap();
        (set, steps)
    }

    #[test]
    fn a_kill_at_each_step_leaves_whole_files_and_a_record_that_tells() {
        // One deletion, then the record and three files.
        for taken in 0..=5 {
            let [live, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let (set, steps) = planned(live.path(), &["a", "b", "stale"], "old");
            steps.iter().for_each(|step| set.take(step, &|_| {}).unwrap());
            drop(set);
            let (set, steps) = planned(live.path(), &["a", "added", "b"], "new");
            assert_eq!(steps.len(), 5);
            steps[..taken].iter().for_each(|step| set.take(step, &|_| {}).unwrap());
            // What is on the disk now is what a kill would leave.
            for entry in live.path().read_dir().unwrap().map(Result::unwrap) {
                let contents = fs::read(entry.path()).unwrap_or_default();
                fs::write(killed.path().join(entry.file_name()), contents).unwrap();
            }
            for name in ["a", "b"] {
                assert!(["old", "new"].contains(&&*fs::read_to_string(killed.path().join(name)).unwrap()));
            }
            assert_eq!(open(killed.path()).is_whole(), taken == 0 || taken == 5, "{taken}");

            let (next, steps) = planned(killed.path(), &["added"], "next");
            steps.iter().for_each(|step| next.take(step, &|_| {}).unwrap());
            drop(next);
            // An old file under the new record cannot be told from an edited one, and is kept.
            let kept = [0, 0, 2, 1, 1, 0][taken];
            assert_eq!(killed.path().read_dir().unwrap().count(), 2 + kept, "{taken}");
        }
    }
}
