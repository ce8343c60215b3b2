//! Small operations on folders and single files, none of which can lose what is not ours.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::write_failure;
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Output;

/// How far into a file its mark of being ours may stand.
const MARK_WITHIN: u64 = 1024;

/// Holds a folder against other runs until it is dropped, where the system can lock one.
pub fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|handle| handle.lock().is_ok())
}

/// Whether a running luckstone may hold the folder.
pub fn is_held(folder: &Path) -> bool {
    File::open(folder).map_or(true, |handle| handle.try_lock().is_err())
}

/// Swaps two folders in one step. Where the system cannot, it takes three, and `spare` is a free name.
pub fn swap(a: &Path, b: &Path, spare: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            done => return Ok(done?),
        }
    }
    fs::rename(b, spare)?;
    fs::rename(a, b).inspect_err(|_| drop(fs::rename(spare, b)))?;
    fs::rename(spare, a)
}

/// Whether an ordinary file begins with something that only luckstone would have put there.
pub fn is_marked(path: &Path, is_ours: impl Fn(&str) -> bool) -> bool {
    let mut start = Vec::new();
    let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    is_file
        && File::open(path).and_then(|file| file.take(MARK_WITHIN).read_to_end(&mut start)).is_ok()
        && is_ours(String::from_utf8_lossy(&start).trim_start_matches('\u{feff}'))
}

pub fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} is in the way, and luckstone did not write it", path.display()))
        .help("move it, or choose another folder with `--out`")
}

/// Writes a file whole or not at all, over an earlier one only if that `is_ours`.
pub fn replace_own_file(
    path: &Path,
    is_ours: impl Fn(&str) -> bool,
    write: impl FnOnce(Output) -> Result<()>,
) -> Result<()> {
    if path.symlink_metadata().is_ok() && !is_marked(path, is_ours) {
        return Err(in_the_way(path));
    }
    let mut file = temporary_beside(path)?;
    write(Box::new(&mut file)).map_err(|error| error.about(&path.display().to_string()))?;
    file.as_file().sync_all().map_err(|error| write_failure(path, &error))?;
    file.persist(path).map(drop).map_err(|error| write_failure(path, &error.error))
}

/// Writes a file whole, unless there is one already. Says whether it did.
pub fn create_new(path: &Path, contents: &[u8]) -> Result<bool> {
    let mut file = temporary_beside(path)?;
    file.write_all(contents).map_err(|error| write_failure(path, &error))?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(error) if error.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(write_failure(path, &error.error)),
    }
}

fn temporary_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default; a result should be as open as the umask allows.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let made =
        fs::create_dir_all(folder).and_then(|()| builder.prefix(".luckstone-file-").tempfile_in(folder));
    made.map_err(|error| write_failure(path, &error))
}

/// Whether two names are links to one file.
pub fn is_same_file(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    #[cfg(unix)]
    let identity = |found: &fs::Metadata| {
        (std::os::unix::fs::MetadataExt::dev(found), std::os::unix::fs::MetadataExt::ino(found))
    };
    #[cfg(not(unix))]
    let identity = |found: &fs::Metadata| (found.len(), found.created().ok(), found.modified().ok());
    identity(a) == identity(b)
}
