//! The files that a scenario read, as they are passed on in a link or a `run.json`.
//! Of a log or `cases`, only the columns that were used go along.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Source;
use crate::text::files::Sources;
use crate::text::sheet::Sheet;

#[derive(Debug)]
pub struct Inputs {
    sources: Sources,
    /// Each sheet with its columns that were used, by its file's name.
    sheets: BTreeMap<String, (Sheet, BTreeSet<usize>)>,
}

impl Inputs {
    pub fn new(sources: Sources) -> Self {
        Self { sources, sheets: BTreeMap::new() }
    }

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
