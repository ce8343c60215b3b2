//! The files that a text names, reached in a way that needs no disk.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::names::suggest;
use super::{Load, beside};
use crate::diagnostic::{Diagnostic, Result, Source};

/// Files, each under its path from the scenario's folder.
pub type Sources = BTreeMap<String, Arc<Source>>;

/// Gives the file at a path from the scenario's folder.
pub type Open<'o> = &'o (dyn Fn(&str) -> Result<Arc<Source>> + Sync);

/// Loads each file once, and remembers which were asked for.
pub struct Files<'f> {
    /// Those that need not be opened.
    given: Sources,
    pub open: Open<'f>,
    loaded: Mutex<Sources>,
}

impl<'f> Files<'f> {
    pub fn new(given: Sources, open: Open<'f>) -> Self {
        Self { given, open, loaded: Mutex::default() }
    }

    pub fn into_loaded(self) -> Sources {
        self.loaded.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Load for Files<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let from = loaded.iter().find(|known| known.1.name == from.name).map_or("", |known| known.0);
        let path = beside(from, path);
        let source = loaded.get(&path).or(self.given.get(&path)).cloned();
        let source = source.map_or_else(|| (self.open)(&path), Ok)?;
        loaded.insert(path, Arc::clone(&source));
        Ok(source)
    }
}

/// Opens one of these texts, as if they were the only files.
pub fn among(texts: &BTreeMap<String, String>, path: &str) -> Result<Arc<Source>> {
    texts.get(path).map(|text| Source::new(path, text)).ok_or_else(|| {
        Diagnostic::new(format!("the file {path} is not among those given"))
            .help_if(suggest(path, texts.keys()))
    })
}
