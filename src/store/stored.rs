//! Finding the results of earlier runs, and reading them back.

use std::fs::File;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::not_found;
use super::{failure, is_intact, read_record};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::report::csv::{Dialect, Reader};
use crate::report::diff::Results;
use crate::report::record::{JointRecord, Record};
use crate::report::rows::Listing;

/// One scenario's folder of results.
pub struct Stored {
    /// Its path from the folder that was searched; or its own name, if it is that folder.
    pub name: String,
    pub folder: PathBuf,
    record: Record,
}

/// The results in a folder, or in the folders below it. There is at least one.
pub fn find_results(root: &Path, limits: &Limits) -> Result<Vec<Stored>> {
    let advice = "name a folder that `luckstone run` wrote, such as `out`";
    if !root.is_dir() {
        let error = if root.exists() {
            Diagnostic::new(format!("{} is not a folder", root.display()))
        } else {
            not_found(root)
        };
        return Err(error.help(advice));
    }
    let walk = WalkDir::new(root).sort_by_file_name().into_iter();
    let mut folders = walk.filter_entry(|entry| {
        entry.depth() == 0
            || entry.file_type().is_dir() && !entry.file_name().to_string_lossy().starts_with('.')
    });
    let mut found = Vec::new();
    while let Some(entry) = folders.next() {
        let folder = entry.map_err(|error| failure("read", root, &error.into()))?.into_path();
        let has = |file| folder.join(file).exists();
        if has(Record::FILE) {
            let record = read_record(&folder.join(Record::FILE), limits)?;
            let below: Vec<_> =
                folder.strip_prefix(root).into_iter().flatten().map(|part| part.to_string_lossy()).collect();
            let name = if below.is_empty() { record.name.clone() } else { below.join("/") };
            found.push(Stored { name, folder, record });
            folders.skip_current_dir();
        } else if folder != root && has(Listing::Distribution.file()) && !has(JointRecord::FILE) {
            let error = format!("{} has lost its {}", folder.display(), Record::FILE);
            return Err(Diagnostic::new(error).help("run its scenario again, or move the folder away"));
        }
    }
    if found.is_empty() {
        let error = format!("there are no results in {}: no {} was found", root.display(), Record::FILE);
        return Err(Diagnostic::new(error).help(advice));
    }
    Ok(found)
}

impl Stored {
    pub fn read(&self) -> Result<Results> {
        let Self { folder, record, .. } = self;
        let open = |listing: Listing| {
            let reader = read_listing(folder, listing, record.output.dialect)?;
            // The first format has no checksums.
            if record.manifest.checksums.contains_key(listing.file())
                && !is_intact(folder, &record.manifest, listing.file())
            {
                let error = Diagnostic::new(format!("{} was edited or damaged", listing.file()));
                return Err(error.help("to make it again, run this folder's run.json with another `--out`"));
            }
            Ok(reader)
        };
        let read = || Results::read(record, open(Listing::Summary)?, open(Listing::Distribution)?);
        read().map_err(|error| error.about(&folder.display().to_string()))
    }
}

pub fn read_listing(folder: &Path, listing: Listing, dialect: Dialect) -> Result<Reader> {
    let path = folder.join(listing.file());
    let file =
        File::open(&path).map_err(|error| failure("read", &path, &error).help("run its scenario again"))?;
    Reader::new(dialect, Box::new(file))
}
