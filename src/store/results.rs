//! A scenario's results, replaced as a set.
//!
//! The old files that the new set lacks are deleted, then `run.json` is renamed in, then the rest.
//! So at every moment it lists all the files that are ours, and its checksums tell whether they are
//! all of one run.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::folder::Folder;
use super::{files, write_failure};
use crate::diagnostic::{Result, Source};
use crate::limits::{Limit, Limits};
use crate::report::record::{Checksum, Record};
use crate::report::rows::Listing;
use crate::report::{Destination, Output, csv};

pub fn read_record(path: &Path, limits: &Limits) -> Result<Record> {
    // A record holds several files, each of which may have been as large as the limit allows.
    let mut roomy = limits.clone();
    roomy.set(Limit::FileSize, 8 * limits.get(Limit::FileSize));
    Record::parse(&Source::new(path.display().to_string(), files::read(path, &roomy)?))
}

/// Whether a file in a result folder is the one that the folder's record tells of.
pub fn is_intact(folder: &Path, record: &Record, name: &str) -> bool {
    let path = folder.join(name);
    let matches = |recorded| checksum(&path).is_ok_and(|found| found == recorded);
    path.is_file() && record.checksums.get(name).copied().is_none_or(matches)
}

fn checksum(path: &Path) -> io::Result<Checksum> {
    Checksum::of(BufReader::with_capacity(1 << 16, File::open(path)?))
}

enum Step {
    Delete(PathBuf),
    RenameIn(String),
}

pub struct ResultSet<'s> {
    folder: Folder,
    /// The record of the set that is there.
    pub earlier: Option<Record>,
    written: Mutex<Vec<String>>,
    cancel: &'s AtomicBool,
}

impl<'s> ResultSet<'s> {
    pub fn open(folder: Folder, limits: &Limits, cancel: &'s AtomicBool) -> Self {
        let mut earlier = read_record(&folder.path.join(Record::FILE), limits).ok();
        let is_bare = |name: &String| Path::new(name).file_name().is_some_and(|bare| bare == name.as_str());
        earlier.iter_mut().for_each(|record| record.results.retain(is_bare));
        Self { folder, earlier, written: Mutex::default(), cancel }
    }

    fn listed(&self) -> impl Iterator<Item = &str> {
        self.earlier.iter().flat_map(|record| &record.results).map(String::as_str)
    }

    /// The files of the earlier set that are missing, damaged or of another run.
    pub fn flaws(&self) -> Vec<&str> {
        let is_flawed =
            |name: &&str| self.earlier.iter().any(|record| !is_intact(&self.folder.path, record, name));
        self.listed().filter(is_flawed).collect()
    }

    /// Refuses a set that could not be replaced.
    pub fn check(&self) -> Result<()> {
        self.listed().chain([Record::FILE]).try_for_each(|name| self.check_file(name))
    }

    /// The two CSVs go by their header, since people save their own over them. A crash can leave one blank.
    fn check_file(&self, name: &str) -> Result<()> {
        let is_listed = self.listed().any(|listed| listed == name);
        self.folder.check(name, |start| match name {
            Record::FILE => self.earlier.is_some() || Record::is_ours(start),
            _ if Listing::BOTH.iter().all(|sheet| sheet.file() != name) => is_listed,
            _ => csv::is_ours(start) || is_listed && start.trim_matches('\0').is_empty(),
        })
    }

    /// Puts the new files, and the record of them, in the place of the old.
    pub fn commit(self, record: Record) -> Result<()> {
        self.plan(record)?.iter().try_for_each(|step| self.take(step))
    }

    /// Makes all ready, and changes nothing that can be seen.
    fn plan(&self, mut record: Record) -> Result<Vec<Step>> {
        for name in self.written.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let found = checksum(&self.folder.draft_of(name));
            record.list(name, found.map_err(|error| write_failure(&self.folder.path.join(name), &error))?);
        }
        self.put(Record::FILE, record.to_json().as_bytes())?;
        let names = || [Record::FILE].into_iter().chain(record.results.iter().map(String::as_str));
        // An old set is given up only for one that has reached the disk.
        names().filter(|_| self.earlier.is_some()).try_for_each(|name| self.folder.sync(name))?;
        // Someone may have opened or saved a file while the run went on.
        self.listed().chain(names()).try_for_each(|name| self.check_file(name))?;
        let stale = self.listed().filter(|&old| names().all(|new| new != old));
        let deletions =
            stale.map(|name| self.folder.path.join(name)).filter(|path| path.exists()).map(Step::Delete);
        Ok(deletions.chain(names().map(|name| Step::RenameIn(name.to_owned()))).collect())
    }

    fn take(&self, step: &Step) -> Result<()> {
        match step {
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
        ResultSet::open(Folder::hold(path, &|_| {}).unwrap(), &Limits::default(), &NEVER)
    }

    fn planned(path: &Path, names: &[&str], contents: &str) -> (ResultSet<'static>, Vec<Step>) {
        let set = open(path);
        names.iter().for_each(|name| set.put(name, contents.as_bytes()).unwrap());
        let json = r#"{"format":2,"version":"0","scenario":"q","seed":"1","trials":1,"method":"both","file":"q","inputs":{}}"#;
        let steps = set.plan(Record::parse(&Source::new("record", json)).unwrap()).unwrap();
        (set, steps)
    }

    #[test]
    fn a_kill_at_each_step_leaves_whole_files_and_a_record_that_tells() {
        // One deletion, then run.json and three files.
        for taken in 0..=5 {
            let [live, killed] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let (set, steps) = planned(live.path(), &["a", "b", "stale"], "old");
            steps.iter().for_each(|step| set.take(step).unwrap());
            drop(set);
            let (set, steps) = planned(live.path(), &["a", "added", "b"], "new");
            assert_eq!(steps.len(), 5);
            steps[..taken].iter().for_each(|step| set.take(step).unwrap());
            // What is on the disk now is what a kill would leave.
            for entry in live.path().read_dir().unwrap().map(Result::unwrap) {
                let contents = fs::read(entry.path()).unwrap_or_default();
                fs::write(killed.path().join(entry.file_name()), contents).unwrap();
            }
            for name in ["a", "b"] {
                assert!(["old", "new"].contains(&&*fs::read_to_string(killed.path().join(name)).unwrap()));
            }
            assert_eq!(open(killed.path()).flaws().is_empty(), taken == 0 || taken == 5, "{taken}");

            let (next, steps) = planned(killed.path(), &["added"], "next");
            steps.iter().for_each(|step| next.take(step).unwrap());
            drop(next);
            assert_eq!(killed.path().read_dir().unwrap().count(), 2, "{taken}");
        }
    }
}
