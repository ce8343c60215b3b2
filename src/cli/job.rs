//! One scenario made ready to run: its file, with a record's settings and the flags laid over its keys.

use std::path::Path;

use super::args::Overrides;
use super::changes::Changes;
use crate::diagnostic::{Diagnostic, Result};
use crate::host;
use crate::limits::Limits;
use crate::report::record::Record;
use crate::report::{Options, Run};
use crate::request::{Item, Key, Request};
use crate::scenario::Scenario;
use crate::store::{self, Input};
use crate::study::Settings;

pub struct Job<'j> {
    input: &'j Input,
    /// The scenario, as its record keeps it.
    text: String,
    /// What `--set` changed in it.
    set: Vec<String>,
    scenario: Scenario,
    settings: Settings,
}

impl<'j> Job<'j> {
    /// A flag wins over the record of an earlier run, and that over the scenario.
    pub fn load(
        input: &'j Input,
        flags: &Overrides,
        changes: &Changes,
        limits: &Limits,
    ) -> Result<Self, Vec<Diagnostic>> {
        let source = input.source(limits)?;
        let mut request = Request::from_file(&source);
        // A paste's file is often named for the player.
        let text = match request.get(Key::Hero).filter(|hero| hero.text().is_ok()) {
            Some(Item { span, .. }) => {
                [&span.source.text[..span.start], &span.source.text[span.end..]].join("{}")
            }
            None => source.text.to_string(),
        };
        if let Some(record) = &input.record {
            Overrides::of(record).apply(&mut request);
            record.hero.iter().for_each(|fields| request.set_hero(fields));
        }
        flags.apply(&mut request);
        let earlier = input.record.as_ref().map_or(&[][..], |record| &record.set);
        let set = changes.after(earlier, limits)?.apply(&mut request, input, limits);
        let scenario = Scenario::of(&request, &|path| input.open(path, limits), limits)?;
        let settings = Settings::of(&scenario, limits.clone(), host::fresh_seed)?;
        Ok(Self { input, text, set, scenario, settings })
    }

    pub fn run(&self) -> Run<'_> {
        Run { name: &self.input.name, scenario: &self.scenario, settings: &self.settings }
    }

    /// The record of this job with its results in `folder`, before it has run.
    pub fn record(&self, folder: &Path, options: &Options) -> Result<Record> {
        let origin = match &self.input.record {
            Some(repeated) => repeated.origin,
            None => Some(Record::origin_of(&store::relative_path(folder, &self.input.path)?)),
        };
        let record = Record::new(self.run(), options, &self.input.file(), &self.text);
        Ok(Record { origin, set: self.set.clone(), ..record })
    }

    /// Whether running this job would only repeat the earlier run. A fresh seed matches any.
    pub fn repeats(&self, now: &Record, earlier: &Record) -> bool {
        let Record { origin, manifest, outline, .. } = earlier.clone();
        let seed = self.scenario.seed.unwrap_or(earlier.seed);
        *earlier == Record { seed, origin, manifest, outline, ..now.clone() }
    }

    /// Refuses a folder with the results of another scenario of the same name. They are this scenario's
    /// own if they came from the same place, or from the same text.
    pub fn check_owner(&self, folder: &Path, now: &Record, earlier: &Record) -> Result<()> {
        let is_own = match &self.input.record {
            Some(repeated) => repeated.inputs == earlier.inputs,
            None => earlier.origin.is_none_or(|origin| now.origin == Some(origin)),
        };
        if is_own || now.inputs == earlier.inputs {
            return Ok(());
        }
        let (folder, path) = (folder.display(), self.input.path.display());
        let error =
            format!("{folder} holds the results of another {}, and {path} would replace them", earlier.file);
        Err(Diagnostic::new(error).help(format!("they answer: {}", earlier.outline.question)).help(format!(
            "choose another folder with `--out`, rename the scenario, or move or delete {folder}"
        )))
    }
}
