//! The files that a scenario read, as they are passed on in a link or a `run.json`.
//! Of a log or `cases`, only the columns that were used go along.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::{Result, Source};
use crate::text::sheet::Sheet;
use crate::text::{Load, beside};

/// Each under its path from the scenario's folder.
type Sources = BTreeMap<String, Arc<Source>>;

#[derive(Debug)]
pub struct Inputs {
    sources: Sources,
    /// Each sheet with its columns that were used, by its file's name.
    sheets: BTreeMap<String, (Sheet, BTreeSet<usize>)>,
}

impl Inputs {
    pub fn note_used(&mut self, sheet: &Sheet, columns: impl IntoIterator<Item = usize>) {
        let name = sheet.header.span.source.name.clone();
        self.sheets.entry(name).or_insert_with(|| (sheet.clone(), BTreeSet::new())).1.extend(columns);
    }

    pub fn texts(&self) -> BTreeMap<String, String> {
        let text = |source: &Source| match self.sheets.get(&source.name) {
            Some((sheet, used)) => sheet.excerpt(used),
            None => source.text.to_string(),
        };
        self.sources.iter().map(|(path, source)| (path.clone(), text(source))).collect()
    }
}

/// Loads files, and remembers them.
pub struct Recorder<'r> {
    files: &'r dyn Load,
    sources: Mutex<Sources>,
}

impl<'r> Recorder<'r> {
    pub fn new(files: &'r dyn Load) -> Self {
        Self { files, sources: Mutex::default() }
    }

    pub fn finish(self) -> Inputs {
        let sources = self.sources.into_inner().unwrap_or_else(PoisonError::into_inner);
        Inputs { sources, sheets: BTreeMap::new() }
    }
}

impl Load for Recorder<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>> {
        let source = self.files.load(path, from)?;
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        let from = sources.iter().find(|known| known.1.name == from.name).map_or("", |known| known.0);
        let path = beside(from, path);
        sources.insert(path, Arc::clone(&source));
        Ok(source)
    }
}
