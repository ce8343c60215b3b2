//! A question from the page, in whichever form the visitor last gave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::request::{Field, Key, Request};

/// The results have the name that `ask` gives them, so that its CSVs and the page's are the same.
pub const NAME: &str = "ask";
pub const SCENARIO_FILE: &str = "ask.toml";

pub type Texts = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Asked {
    Link { link: String },
    Form { fields: Vec<Field>, files: Texts },
    File { scenario: String, files: Texts },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seeded {
    asked: Asked,
    /// For a question that has none of its own.
    seed: String,
}

pub struct Question {
    /// It has a seed, and carries its files.
    pub request: Request,
    /// What was wrong with the link that it came in.
    pub damage: Vec<Diagnostic>,
}

impl Seeded {
    pub fn read(self) -> Question {
        let (mut request, files, damage) = match self.asked {
            // A link's values are shown in the form, so that is where their errors must lie.
            Asked::Link { link } => {
                let linked = Request::from_link(&link);
                (Request::from_form(&linked.to_form()), linked.carried(), linked.errors().to_vec())
            }
            Asked::Form { fields, files } => (Request::from_form(&fields), files, Vec::new()),
            Asked::File { scenario, files } => {
                (Request::from_file(&Source::new(SCENARIO_FILE, scenario)), files, Vec::new())
            }
        };
        request.carry(files);
        if request.get(Key::Seed).is_none() {
            request.set(Key::Seed, &self.seed);
        }
        Question { request, damage }
    }
}

/// Where the page looks for a file that a question does not carry.
pub fn nowhere(path: &str) -> Result<Arc<Source>> {
    let error = Diagnostic::new(format!("the file {path} did not come with this question"));
    Err(error.help("drop it on the page, or take its name out of the scenario"))
}
