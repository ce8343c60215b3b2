//! A folder that one run at a time writes in. Each file is written whole beside its place, and then
//! renamed into it. The folder itself never moves, which Windows and a shell inside it both need.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::write_failure;
use crate::diagnostic::{Diagnostic, Result};

const LOCK: &str = ".luckstone-lock";
/// Ahead of the name of a file that is not in its place yet.
const DRAFT: &str = ".luckstone-new-";
/// How far into a file its mark of being ours may stand.
const MARK_WITHIN: u64 = 1024;

pub struct Folder {
    pub path: PathBuf,
    _lock: Handle,
    is_new: bool,
}

impl Folder {
    /// Makes the folder and holds it. If another run does already, says so and waits.
    pub fn hold(path: &Path, say: &dyn Fn(&str)) -> Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        if !is_new && !path.is_dir() {
            return Err(in_the_way(path));
        }
        let lock = || loop {
            fs::create_dir_all(path)?;
            let file = match File::options().read(true).append(true).create(true).open(path.join(LOCK)) {
                // Another run has just tidied the empty folder away.
                Err(_) if !path.exists() => continue,
                opened => opened?,
            };
            // A disk that cannot lock is no failure.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                say(&format!("waiting for another run that writes in {}", path.display()));
                file.lock()?;
            }
            // The run that held the lock deletes its file, and another may have made a new one.
            let held = Handle::from_file(file)?;
            if Handle::from_path(path.join(LOCK)).is_ok_and(|current| current == held) {
                return Ok(held);
            }
        };
        let lock = lock().map_err(|error| write_failure(path, &error))?;
        let folder = Self { path: path.to_owned(), _lock: lock, is_new };
        folder.clear_drafts();
        Ok(folder)
    }

    /// Refuses a name whose file another program holds open, is not ours, or is read-only.
    pub fn check(&self, name: &str, is_ours: impl Fn(&str) -> bool) -> Result<()> {
        let path = self.path.join(name);
        match path.symlink_metadata() {
            Err(_) => Ok(()),
            Ok(found) if found.is_file() && is_open_elsewhere(&path) => {
                let error = Diagnostic::new(format!("{} is open in another program", path.display()));
                Err(error.help("close it there and run again, or choose another folder with `--out`"))
            }
            Ok(found) if !found.is_file() || !is_marked(&path, is_ours) => Err(in_the_way(&path)),
            // Windows cannot replace such a file, and elsewhere its owner would not want that.
            Ok(found) if found.permissions().readonly() => {
                let error = Diagnostic::new(format!("{} is read-only", path.display()));
                Err(error.help("make it writable or move it, or choose another folder with `--out`"))
            }
            Ok(_) => Ok(()),
        }
    }

    pub fn draft_of(&self, name: &str) -> PathBuf {
        self.path.join(format!("{DRAFT}{name}"))
    }

    pub fn draft(&self, name: &str) -> Result<File> {
        File::create_new(self.draft_of(name)).map_err(|error| write_failure(&self.path.join(name), &error))
    }

    /// Sees that a draft has reached the disk. One that cannot sync is no failure, but a full one is.
    pub fn sync(&self, name: &str) -> Result<()> {
        match File::options().write(true).open(self.draft_of(name)).and_then(|file| file.sync_data()) {
            Err(error) if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
                Err(write_failure(&self.path.join(name), &error))
            }
            _ => Ok(()),
        }
    }

    pub fn rename_in(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        fs::rename(self.draft_of(name), &path).map_err(|error| write_failure(&path, &error))
    }

    /// Gives a file a name that no run uses, such as `summary.edited.csv`, and returns its path.
    pub fn set_aside(&self, name: &str) -> Result<PathBuf> {
        let (path, (stem, extension)) = (self.path.join(name), name.rsplit_once('.').unwrap_or((name, "")));
        let (mut kept, mut number) = (self.path.join(format!("{stem}.edited.{extension}")), 1);
        while kept.symlink_metadata().is_ok() {
            number += 1;
            kept.set_file_name(format!("{stem}.edited-{number}.{extension}"));
        }
        fs::rename(&path, &kept).map_err(|error| write_failure(&path, &error))?;
        Ok(kept)
    }

    /// While the lock is held, every draft is either this run's or a killed one's.
    fn clear_drafts(&self) {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let drafts = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT));
        drafts.for_each(|draft| drop(fs::remove_file(draft.path())));
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.clear_drafts();
        drop(fs::remove_file(self.path.join(LOCK)));
        if self.is_new {
            // This fails, as it should, if anything was written.
            drop(fs::remove_dir(&self.path));
        }
    }
}

/// Whether a program has locked the file or, as Excel does, opened it so that it cannot be replaced.
fn is_open_elsewhere(path: &Path) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    // GENERIC_READ and DELETE, the right that a rename needs.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, 0x8001_0000);
    match options.read(true).open(path) {
        Ok(file) => matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
        Err(error) => cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION),
    }
}

/// Whether an ordinary file begins with something that only luckstone would have put there.
pub fn is_marked(path: &Path, is_ours: impl Fn(&str) -> bool) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(MARK_WITHIN).read_to_end(&mut start)).is_ok()
        && is_ours(String::from_utf8_lossy(&start).trim_start_matches('\u{feff}'))
}

fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is in the way, and luckstone did not write it", path.display()))
        .help("move it, or choose another folder with `--out`")
}
