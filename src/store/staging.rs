//! Replaces a scenario's results as a set.
//!
//! The new files are written in a hidden folder beside the old, and the two folders are swapped
//! in one step. The user's own files are linked into the new folder first, so they are in place
//! at every moment. Whatever a killed run leaves behind, the next one clears up.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::folder::{self, in_the_way};
use super::record::Record;
use super::write_failure;
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::report::{self, Destination, Output};

const PREFIX: &str = ".luckstone-run-";
/// In the hidden folder: the set being written, and after the swap the set that it replaced.
const SET: &str = "set";
const SPARE: &str = "spare";
/// In the hidden folder: the result folder's name, then those of the files that are ours to delete.
const NOTES: &str = "notes";

pub struct Staging<'s> {
    target: PathBuf,
    hidden: PathBuf,
    _held: Option<File>,
    written: Mutex<Vec<(String, File)>>,
    cancel: &'s AtomicBool,
}

impl<'s> Staging<'s> {
    pub fn begin(target: &Path, cancel: &'s AtomicBool) -> Result<Self> {
        if target.symlink_metadata().is_ok() && !target.is_dir() {
            return Err(in_the_way(target));
        }
        let failed = |error: io::Error| write_failure(target, &error);
        let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
        let parent = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(parent).map_err(failed)?;
        let _turn = folder::lock(parent);
        for entry in parent.read_dir().map_err(failed)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && !folder::is_held(&entry.path()) {
                clear(&entry.path());
            }
        }
        // Swapping needs no right to the old folder itself, so a read-only one must be tried.
        if target.is_dir() {
            tempfile::tempfile_in(&target).map_err(failed)?;
        }
        // The record is written last. A stranger in its place should not cost the whole run first.
        let record = target.join(Record::FILE);
        if record.symlink_metadata().is_ok() && !own_files(&target).contains(&OsString::from(Record::FILE)) {
            return Err(in_the_way(&record));
        }
        let hidden = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent).map_err(failed)?.keep();
        let staging =
            Self { _held: folder::lock(&hidden), target, hidden, written: Mutex::default(), cancel };
        staging.note(&staging.target.file_name().unwrap_or_default().to_string_lossy()).map_err(failed)?;
        fs::create_dir(staging.hidden.join(SET)).map_err(failed)?;
        Ok(staging)
    }

    fn note(&self, line: &str) -> io::Result<()> {
        File::options()
            .create(true)
            .append(true)
            .open(self.hidden.join(NOTES))?
            .write_all(format!("{line}\0").as_bytes())
    }

    /// Adds `run.json`, and puts the set in the place of the old one.
    pub fn commit(self, mut record: Record) -> Result<()> {
        let written = || self.written.lock().unwrap_or_else(PoisonError::into_inner);
        record.results = written().iter().map(|file| file.0.clone()).collect();
        self.put(Record::FILE, record.to_json().as_bytes())?;
        let failed = |error: io::Error| write_failure(&self.target, &error);
        // The old set is given up only for one that has reached the disk.
        if self.target.exists() {
            written().iter().try_for_each(|file| file.1.sync_data()).map_err(failed)?;
        }

        let set = self.hidden.join(SET);
        let _turn = self.target.parent().and_then(folder::lock);
        if !self.target.exists() {
            return fs::rename(&set, &self.target).map_err(failed);
        }
        let ours = own_files(&self.target);
        for entry in self.target.read_dir().map_err(failed)? {
            let (from, name) = entry.map(|entry| (entry.path(), entry.file_name())).map_err(failed)?;
            if ours.contains(&name) {
                self.note(&name.to_string_lossy()).map_err(failed)?;
            } else if set.join(&name).exists() {
                return Err(in_the_way(&from));
            } else {
                link(&from, &set.join(&name));
            }
        }
        drop(self.target.metadata().and_then(|old| fs::set_permissions(&set, old.permissions())));
        folder::swap(&set, &self.target, &self.hidden.join(SPARE)).map_err(failed)?;
        clear(&self.hidden);
        Ok(())
    }
}

impl Destination for Staging<'_> {
    fn create(&self, name: &str) -> Result<Output<'_>> {
        let path = self.target.join(name);
        if path.symlink_metadata().is_ok() {
            let _turn = self.target.parent().and_then(folder::lock);
            if path.symlink_metadata().is_ok() && !own_files(&self.target).contains(&OsString::from(name)) {
                return Err(in_the_way(&path));
            }
        }
        let made = self.note(name).and_then(|()| File::create_new(self.hidden.join(SET).join(name)));
        let (file, handle) = made
            .and_then(|file| Ok((file.try_clone()?, file)))
            .map_err(|error| write_failure(&path, &error))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).push((name.to_owned(), handle));
        Ok(Box::new(ResultFile { file, path, cancel: self.cancel }))
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        self.written.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
        clear(&self.hidden);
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

/// The files in a result folder that its `run.json` lists. The two CSVs go by their header
/// instead, whether listed or not.
fn own_files(folder: &Path) -> BTreeSet<OsString> {
    let record = Record::read(&folder.join(Record::FILE), &Limits::default());
    let listed =
        record.into_iter().flat_map(|record| record.results.into_iter().chain([Record::FILE.to_owned()]));
    let tables = report::rows::Sheet::BOTH.map(|sheet| sheet.file().to_owned());
    let listed = listed.filter(|name| !tables.contains(name));
    let marked =
        tables.iter().filter(|name| folder::is_marked(&folder.join(name), report::csv::is_ours)).cloned();
    let is_file = |name: &String| folder.join(name).symlink_metadata().is_ok_and(|found| found.is_file());
    listed.chain(marked).filter(is_file).map(OsString::from).collect()
}

/// Gives a file, or each file in a folder, a second name. What cannot be linked is moved later.
fn link(from: &Path, to: &Path) {
    match from.symlink_metadata() {
        Ok(found) if found.is_dir() && fs::create_dir(to).is_ok() => {
            from.read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .for_each(|entry| link(&entry.path(), &to.join(entry.file_name())));
            drop(fs::set_permissions(to, found.permissions()));
        }
        _ => drop(fs::hard_link(from, to)),
    }
}

/// Removes a hidden folder: deletes what its notes list, and gives all else back to the result folder.
fn clear(hidden: &Path) {
    let notes = fs::read_to_string(hidden.join(NOTES)).unwrap_or_default();
    let mut names = notes
        .split_terminator('\0')
        .filter(|name| Path::new(name).file_name().is_some_and(|bare| bare == *name));
    if let Some(target) = names.next().map(|name| hidden.with_file_name(name)) {
        if !target.exists() {
            drop(fs::rename(hidden.join(SPARE), &target));
        }
        let ours: Vec<_> = names.collect();
        for set in [SET, SPARE].map(|name| hidden.join(name)) {
            ours.iter().for_each(|name| drop(fs::remove_file(set.join(name))));
            give_back(&set, &target);
            if set.exists() {
                return;
            }
        }
    }
    drop(fs::remove_file(hidden.join(NOTES)));
    drop(fs::remove_dir(hidden));
}

/// Empties `from` into `to`. A file is deleted only if `to` has the very same one.
fn give_back(from: &Path, to: &Path) {
    for entry in from.read_dir().into_iter().flatten().flatten() {
        let (here, there) = (entry.path(), to.join(entry.file_name()));
        match (here.symlink_metadata(), there.symlink_metadata()) {
            (_, Err(_)) => drop(fs::rename(&here, &there)),
            (Ok(a), Ok(b)) if a.is_dir() && b.is_dir() => {
                // The twin of a read-only folder is read-only too, and could not be emptied.
                #[cfg(unix)]
                drop(fs::set_permissions(&here, std::os::unix::fs::PermissionsExt::from_mode(0o700)));
                give_back(&here, &there);
            }
            (Ok(a), Ok(b)) if folder::is_same_file(&a, &b) => drop(fs::remove_file(&here)),
            _ => {}
        }
    }
    drop(fs::remove_dir(from));
}
