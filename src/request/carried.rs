//! The files that travel with a request, as they do in a link.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Request;
use crate::diagnostic::{Result, Source};
use crate::text::{Load, beside};

impl Request {
    /// Takes these texts along, each under its path, in place of any that it had.
    pub fn carry(&mut self, texts: impl IntoIterator<Item = (String, String)>) {
        self.files = texts.into_iter().map(|(path, text)| (path.clone(), Source::new(path, text))).collect();
    }

    pub fn carried(&self) -> BTreeMap<String, String> {
        self.files.iter().map(|(path, source)| (path.clone(), source.text.to_string())).collect()
    }

    /// Loads the files that it carries, and any others from `elsewhere`.
    pub fn files<'r>(&'r self, elsewhere: &'r dyn Load) -> impl Load + 'r {
        Carried { files: &self.files, elsewhere }
    }
}

struct Carried<'c> {
    files: &'c BTreeMap<String, Arc<Source>>,
    elsewhere: &'c dyn Load,
}

impl Load for Carried<'_> {
    fn load(&self, path: &str, from: &Source) -> Result<Arc<Source>> {
        let carried = self.files.get(&beside(&from.name, path));
        carried.cloned().map_or_else(|| self.elsewhere.load(path, from), Ok)
    }
}
