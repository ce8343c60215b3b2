//! The page has no disk, so all that it knows comes with a task.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Result, Source};

/// Files, or a hero's fields, by name.
pub type Texts = BTreeMap<String, String>;

/// Where the page looks for a file that a question does not carry.
pub fn nowhere(path: &str) -> Result<Arc<Source>> {
    let error = Diagnostic::new(format!("the file {path} did not come with this question"));
    Err(error.help("drop it on the page, or take its name out of the scenario"))
}
