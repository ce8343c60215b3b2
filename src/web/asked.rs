//! A question from the page, in whichever form the visitor last gave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::amend;
use super::rules::Rules;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Limits;
use crate::request::{Field, Key, Request};

/// The results have the name that `ask` gives them, so that its CSVs and the page's are the same.
pub const NAME: &str = "ask";
pub const SCENARIO_FILE: &str = "ask.toml";

pub type Texts = BTreeMap<String, String>;

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Asked {
    Link {
        link: String,
        /// A link with no seed is nobody's answer yet, so it is asked with the visitor's rules.
        rules: Rules,
    },
    Form {
        fields: Vec<Field>,
        files: Texts,
        /// The scenario that the fields came from, whose comments and layout are kept.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        base: Option<String>,
    },
    File {
        scenario: String,
        files: Texts,
    },
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seeded {
    asked: Asked,
    /// For a question that has none of its own.
    seed: String,
}

pub struct Question {
    /// It carries its files.
    pub request: Request,
    /// The scenario as its author last wrote it.
    pub base: Option<String>,
    /// What was wrong with the link that it came in.
    pub damage: Vec<Diagnostic>,
}

impl Asked {
    pub fn read(self, limits: &Limits) -> Question {
        let (mut request, files, base, damage) = match self {
            Self::Link { link, rules } => {
                let mut linked = Request::from_link(&link);
                let is_open = linked.get(Key::Seed).or(linked.get(Key::Rules)).is_none();
                if is_open && linked.errors().is_empty() && rules.browse(limits, |_| Ok(())).is_ok() {
                    rules.join(&mut linked);
                }
                // A link's values are shown in the form, so that is where their errors must lie.
                (Request::from_form(&linked.to_form()), linked.carried(), None, linked.errors().to_vec())
            }
            Self::Form { fields, files, base } => (Request::from_form(&fields), files, base, Vec::new()),
            Self::File { scenario, files } => (
                Request::from_file(&Source::new(SCENARIO_FILE, &scenario)),
                files,
                Some(scenario),
                Vec::new(),
            ),
        };
        request.carry(files);
        Question { request, base, damage }
    }
}

impl Seeded {
    pub fn read(self, limits: &Limits) -> Question {
        let mut question = self.asked.read(limits);
        if question.request.get(Key::Seed).is_none() {
            question.request.set(Key::Seed, &self.seed);
        }
        question
    }
}

impl Question {
    pub fn to_file(&self) -> String {
        let amended = self.base.as_ref().and_then(|base| amend::scenario(base, &self.request));
        amended.unwrap_or_else(|| self.request.to_file())
    }
}

/// Where the page looks for a file that a question does not carry.
pub fn nowhere(path: &str) -> Result<Arc<Source>> {
    let error = Diagnostic::new(format!("the file {path} did not come with this question"));
    Err(error.help("drop it on the page, or take its name out of the scenario"))
}
