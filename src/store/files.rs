//! The texts of one scenario, from the disk or from the record of an earlier run.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{failure, folder_of};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use crate::text::names::suggest;
use crate::text::{Load, beside, encoding};

/// Loads a scenario's files and keeps them, each under its path from the scenario's folder.
pub struct Files {
    /// The scenario's folder. Without one, only the texts already here can be loaded.
    folder: Option<PathBuf>,
    limits: Limits,
    loaded: Mutex<BTreeMap<String, Arc<Source>>>,
}

impl Files {
    pub fn in_folder(folder: &Path, limits: &Limits) -> Self {
        Self { folder: Some(folder.to_owned()), limits: limits.clone(), loaded: Mutex::default() }
    }

    pub fn from_texts(texts: impl IntoIterator<Item = (String, String)>) -> Self {
        let sources = texts.into_iter().map(|(path, text)| (path.clone(), Source::new(path, text)));
        Self { folder: None, limits: Limits::default(), loaded: Mutex::new(sources.collect()) }
    }

    /// The file at this path from the scenario's folder.
    pub fn open(&self, path: &str) -> Result<Arc<Source>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = loaded.get(path) {
            return Ok(Arc::clone(source));
        }
        let Some(folder) = &self.folder else {
            return Err(Diagnostic::new(format!("the file {path} is not among those given"))
                .help_if(suggest(path, loaded.keys())));
        };
        let on_disk = folder.join(path);
        let source = Source::new(on_disk.display().to_string(), read(&on_disk, &self.limits)?);
        loaded.insert(path.to_owned(), Arc::clone(&source));
        Ok(source)
    }
}

impl Load for Files {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let from = loaded.iter().find(|known| known.1.name == from.name).map(|known| known.0.clone());
        drop(loaded);
        self.open(&beside(&from.unwrap_or_default(), path))
    }
}

/// A file's text, in whatever encoding it was saved.
pub fn read(path: &Path, limits: &Limits) -> Result<String> {
    let name = path.display().to_string();
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => not_found(path),
        _ => failure("read", path, &error).help("check the file's permissions"),
    };
    // Opening a pipe or a device could wait for ever.
    if !path.metadata().map_err(unreadable)?.is_file() {
        return Err(Diagnostic::new(format!("{name} is not an ordinary file")).help("name a text file"));
    }
    let (most, mut bytes) = (limits.get(Limit::FileSize), Vec::new());
    std::fs::File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > most {
        return Err(limits.exceeded(Limit::FileSize).about(&name));
    }
    encoding::decode(&bytes).map_err(|error| error.about(&name))
}

pub fn not_found(path: &Path) -> Diagnostic {
    let neighbours = folder_of(path)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    let nearest = suggest(&path.file_name().unwrap_or_default().to_string_lossy(), neighbours);
    Diagnostic::new(format!("there is no file or folder {}", path.display())).help(
        nearest
            .unwrap_or_else(|| "check the path; one in a scenario starts from the scenario's folder".into()),
    )
}
