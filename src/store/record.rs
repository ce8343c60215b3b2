//! `run.json`: all that it takes to repeat a run, the text of its files included.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::{Limit, Limits};
use crate::report::Options;
use crate::report::batch::Outline;
use crate::scenario::Method;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The layout of this file.
    pub format: u32,
    /// The version of luckstone that made the run.
    pub version: String,
    /// The name of the results.
    #[serde(rename = "scenario")]
    pub name: String,
    pub seed: u64,
    pub trials: u64,
    pub method: Method,
    #[serde(default)]
    pub raw: bool,
    /// The limits that were not at their defaults.
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub output: Options,
    /// Which of `inputs` is the scenario.
    pub file: String,
    /// Each file that was read, under its path from the scenario's folder.
    pub inputs: BTreeMap<String, String>,
    /// The files of the result set, this one aside.
    #[serde(default)]
    pub results: Vec<String>,
    #[serde(default)]
    pub outline: Outline,
}

impl Record {
    pub const FILE: &str = "run.json";
    pub const FORMAT: u32 = 1;
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");

    pub fn read(path: &Path, limits: &Limits) -> Result<Self> {
        // A record holds several files, each of which may have been as large as the limit allows.
        let mut roomy = limits.clone();
        roomy.set(Limit::FileSize, 8 * limits.get(Limit::FileSize));
        let source = Source::new(path.display().to_string(), files::read(path, &roomy)?);
        let damaged = |error: serde_json::Error| {
            let line: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = line + error.column().saturating_sub(1);
            source
                .span(at..at)
                .error(format!("this is not a run.json of luckstone's: {error}"))
                .help("name a scenario's .toml, or an unchanged run.json")
        };
        let head: Head = serde_json::from_str(&source.text).map_err(damaged)?;
        if head.format > Self::FORMAT {
            let error = Diagnostic::new(format!(
                "{} was written by a later luckstone, in format {}",
                source.name, head.format
            ));
            return Err(error.help("upgrade luckstone"));
        }
        let record: Self = serde_json::from_str(&source.text).map_err(damaged)?;
        crate::scenario::trials(&record.trials.to_string()).map_err(|error| error.about(&source.name))?;
        Ok(record)
    }

    /// The record in a result folder, if there is a sound one and all its files are there.
    pub fn of_complete(folder: &Path) -> Option<Self> {
        let record = Self::read(&folder.join(Self::FILE), &Limits::default()).ok()?;
        record.results.iter().all(|name| folder.join(name).is_file()).then_some(record)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

#[derive(Deserialize)]
struct Head {
    format: u32,
}
