//! A file that is written whole or not at all, and never over another.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{failure, folder_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::Output;

/// Ahead of the draft's name. No run clears it, since it is not written under a folder's lock.
const DRAFT: &str = ".luckstone-part-";

pub struct NewFile {
    path: PathBuf,
    draft: NamedTempFile,
}

impl NewFile {
    pub fn start(path: &Path) -> Result<Self> {
        if path.symlink_metadata().is_ok() {
            return Err(refusal(path, &ErrorKind::AlreadyExists.into()));
        }
        let draft = fs::create_dir_all(folder_of(path)).and_then(|()| {
            tempfile::Builder::new().prefix(DRAFT).make_in(folder_of(path), |draft| File::create_new(draft))
        });
        Ok(Self { path: path.to_owned(), draft: draft.map_err(|error| unwritable(path, &error))? })
    }

    pub fn output(&self) -> Output<'_> {
        Box::new(&self.draft)
    }

    /// The name is taken with an empty file first, since not every disk can rename without replacing.
    pub fn finish(self) -> Result<PathBuf> {
        File::create_new(&self.path).map_err(|error| refusal(&self.path, &error))?;
        self.draft.persist(&self.path).map_err(|failed| unwritable(&self.path, &failed.error))?;
        Ok(self.path)
    }

    pub fn finish_with(self, contents: &[u8]) -> Result<PathBuf> {
        self.output().write_all(contents).map_err(|error| unwritable(&self.path, &error))?;
        self.finish()
    }
}

fn refusal(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        ErrorKind::AlreadyExists => Diagnostic::new(format!("{} exists already", path.display()))
            .help("choose another name, or delete that file first"),
        _ => unwritable(path, error),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    failure("write", path, error).help("see that the folder can be written to and the disk has room")
}
