//! Which names each built-in file defines, so that a question parses only the files that it needs.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::ast::Entry;
use super::parse;
use crate::diagnostic::Source;
use crate::limits::Limits;

/// By their paths, the files that hold nothing but definitions.
pub type Index = FxHashMap<&'static str, IndexedFile>;

pub struct IndexedFile {
    /// The keys of the names that it defines, with spaces between them.
    keys: &'static str,
    /// Every game that includes the file shares them.
    entries: OnceLock<Vec<Entry>>,
}

impl IndexedFile {
    pub fn new(keys: &'static str) -> Self {
        Self { keys, entries: OnceLock::new() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.keys.split_ascii_whitespace()
    }

    /// Panics if the file cannot be parsed, which a test rules out.
    pub fn entries(&self, source: &Arc<Source>) -> &[Entry] {
        let parse = || parse::file(source, &Limits::default()).unwrap_or_else(|error| panic!("{error}"));
        self.entries.get_or_init(|| parse().entries)
    }
}
