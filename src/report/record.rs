//! `run.json`: all that it takes to repeat a run, the text of its files included.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::batch::Outline;
use super::{Options, Run};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::limits::Limits;
use crate::scenario::{Method, UsedHero};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The layout of this file.
    pub format: u32,
    /// The version of luckstone that made the run.
    pub version: String,
    /// The name of the results.
    #[serde(rename = "scenario")]
    pub name: String,
    #[serde(with = "seed")]
    pub seed: u64,
    pub trials: u64,
    /// Whether nobody asked for that many, so that a point with long trials played fewer.
    #[serde(default)]
    pub trials_are_default: bool,
    pub method: Method,
    #[serde(default)]
    pub raw: bool,
    /// What `run --set` laid over the scenario, each as `NAME=VALUE`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set: Vec<String>,
    /// The fields of the hero that were used, which take the place of the scenario's `hero`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hero: Option<BTreeMap<String, String>>,
    /// The limits that were not at their defaults.
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub output: Options,
    /// Which of `inputs` is the scenario.
    pub file: String,
    /// Each file that was read, under its path from the scenario's folder.
    pub inputs: BTreeMap<String, String>,
    /// Tells the scenario's file from another of its name: see [`Record::origin_of`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<u32>,
    #[serde(flatten)]
    pub manifest: Manifest,
    #[serde(default)]
    pub outline: Outline,
}

/// `joint.json`: the scenarios that a batch's joint files cover.
#[derive(Serialize, Deserialize)]
pub struct JointRecord {
    pub scenarios: Vec<String>,
    #[serde(flatten)]
    pub manifest: Manifest,
}

impl JointRecord {
    pub const FILE: &str = "joint.json";

    /// As [`Record::is_ours`].
    pub fn is_ours(start: &str) -> bool {
        start.starts_with("{\n  \"scenarios\": [")
    }

    pub fn to_json(&self) -> String {
        with_checksum(&serde_json::to_string_pretty(self).unwrap_or_default())
    }
}

/// The files of a result set, its record aside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub results: Vec<String>,
    /// What each of them held. Format 1 does not say.
    pub checksums: BTreeMap<String, Checksum>,
}

impl Manifest {
    pub fn list(&mut self, result: &str, checksum: Checksum) {
        self.results.push(result.to_owned());
        self.checksums.insert(result.to_owned(), checksum);
    }
}

/// Begins a record's last field, which is the CRC-32 of all that stands before it.
const CHECKSUM: &str = ",\n  \"crc32\": ";

fn with_checksum(object: &str) -> String {
    let fields = object.strip_suffix("\n}").unwrap_or(object);
    format!("{fields}{CHECKSUM}{}\n}}\n", crc32fast::hash(fields.as_bytes()))
}

/// Whether the text of a record has changed since it was written.
pub fn is_altered(text: &str) -> bool {
    text.rsplit_once(CHECKSUM).is_some_and(|(fields, _)| with_checksum(fields) != text)
}

/// Enough to tell a file from another run's, or from a damaged copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum {
    bytes: u64,
    crc32: u32,
}

impl Checksum {
    pub fn of(mut contents: impl BufRead) -> io::Result<Self> {
        let (mut bytes, mut crc) = (0, crc32fast::Hasher::new());
        while let chunk @ [_, ..] = contents.fill_buf()? {
            let length = chunk.len();
            crc.update(chunk);
            contents.consume(length);
            bytes += length as u64;
        }
        Ok(Self { bytes, crc32: crc.finalize() })
    }
}

impl Record {
    pub const FILE: &str = "run.json";
    pub const FORMAT: u32 = 3;
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The record of a run of the scenario `file`, which holds `text`, before it has any results.
    pub fn new(run: Run, options: &Options, file: &str, text: &str) -> Self {
        let mut inputs = run.scenario.inputs.texts();
        inputs.insert(file.to_owned(), text.to_owned());
        Self {
            format: Self::FORMAT,
            version: Self::VERSION.to_owned(),
            name: run.name.to_owned(),
            seed: run.settings.seed,
            trials: run.settings.trials,
            trials_are_default: run.scenario.trials.is_none(),
            method: run.settings.method,
            raw: run.scenario.raw,
            set: Vec::new(),
            hero: run.scenario.hero.as_ref().map(UsedHero::texts),
            limits: run.settings.limits.clone(),
            output: options.clone(),
            file: file.to_owned(),
            inputs,
            origin: None,
            manifest: Manifest::default(),
            outline: Outline::default(),
        }
    }

    /// A checksum of the path from a result folder to its scenario, with `/` between the parts. It stays
    /// the same when both are moved, and it names no folder to those who are given the record.
    pub fn origin_of(path: &str) -> u32 {
        crc32fast::hash(path.as_bytes())
    }

    /// Whether a file that begins so is a record that we wrote, sound or not.
    pub fn is_ours(start: &str) -> bool {
        (1..=Self::FORMAT)
            .any(|format| start.starts_with(&format!("{{\n  \"format\": {format},\n  \"version\": ")))
    }

    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let damaged = |error: serde_json::Error| {
            let line: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = line + error.column().saturating_sub(1);
            source
                .span(at..at)
                .error(format!("this is not a run.json of luckstone's: {error}"))
                .help("name a scenario's .toml, or an unchanged run.json")
        };
        let Head { format } = serde_json::from_str(&source.text).map_err(damaged)?;
        if format > Self::FORMAT {
            let error = format!("{} was written by a later luckstone, in format {format}", source.name);
            return Err(Diagnostic::new(error).help("upgrade luckstone"));
        }
        let record: Self = serde_json::from_str(&source.text).map_err(damaged)?;
        crate::scenario::trials(&record.trials.to_string()).map_err(|error| error.about(&source.name))?;
        Ok(record)
    }

    pub fn to_json(&self) -> String {
        with_checksum(&serde_json::to_string_pretty(self).unwrap_or_default())
    }
}

#[derive(Deserialize)]
struct Head {
    format: u32,
}

/// A seed is written as a string, since JavaScript rounds a long number. Format 1 has a number.
mod seed {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        let written = serde_json::Value::deserialize(deserializer)?;
        let typed = || crate::scenario::seed(written.as_str()?).ok();
        written.as_u64().or_else(typed).ok_or_else(|| D::Error::custom(format!("{written} is no seed")))
    }
}
