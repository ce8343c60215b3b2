//! One scenario made ready to run: its files, with the flags laid over its keys.

use std::path::Path;
use std::sync::Arc;

use super::args::{Cli, Overrides};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::host;
use crate::limits::Limits;
use crate::report::record::Record;
use crate::report::{Options, Run};
use crate::scenario::Scenario;
use crate::store::{self, Files, Input};
use crate::study::Settings;

pub struct Job {
    name: String,
    file: String,
    source: Arc<Source>,
    pub scenario: Scenario,
    pub settings: Settings,
    /// Whether nobody chose the seed.
    pub is_fresh_seed: bool,
}

impl Job {
    /// The files in reach of a scenario, which of them it is, and the limits that hold for it.
    pub fn open(input: &Input, cli: &Cli) -> (Files, String, Limits) {
        let record = input.record.as_ref();
        let limits = cli.limits_over(record.map_or_else(Limits::default, |record| record.limits.clone()));
        let (files, file) = match record {
            Some(record) => (Files::from_texts(record.inputs.clone()), record.file.clone()),
            None => {
                let file = input.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                (Files::in_folder(input.path.parent().unwrap_or(Path::new("")), &limits), file)
            }
        };
        (files, file, limits)
    }

    /// A flag wins over the record of an earlier run, and that over the scenario.
    pub fn load(input: &Input, cli: &Cli, flags: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let (record, (files, file, limits)) = (input.record.as_ref(), Self::open(input, cli));
        let source = files.open(&file)?;
        let mut scenario = Scenario::read(&source, &files, &limits)?;
        if let Some(record) = record {
            (scenario.seed, scenario.trials, scenario.method, scenario.raw) = (
                Some(record.seed),
                (!record.trials_are_default).then_some(record.trials),
                Some(record.method),
                record.raw,
            );
            if record.version != Record::VERSION {
                scenario.notices.push(format!(
                    "luckstone {} made this run; another version may draw differently",
                    record.version
                ));
            }
        }
        flags.apply(&mut scenario);
        let (settings, is_fresh_seed) =
            (Settings::of(&scenario, limits, host::fresh_seed)?, scenario.seed.is_none());
        Ok(Self { name: input.name.clone(), file, source, scenario, settings, is_fresh_seed })
    }

    pub fn run(&self) -> Run<'_> {
        Run { name: &self.name, scenario: &self.scenario, settings: &self.settings }
    }

    /// The record of this job with its results in `folder`, before it has run.
    pub fn record(&self, input: &Input, folder: &Path, options: &Options) -> Result<Record> {
        let origin = match &input.record {
            Some(repeated) => repeated.origin,
            None => Some(Record::origin_of(&store::relative_path(folder, &input.path)?)),
        };
        Ok(Record { origin, ..Record::new(self.run(), options, &self.file, &self.source.text) })
    }

    /// Whether running this job would only repeat the earlier run. A fresh seed matches any.
    pub fn repeats(&self, now: &Record, earlier: &Record) -> bool {
        let Record { origin, manifest, outline, .. } = earlier.clone();
        let seed = if self.is_fresh_seed { earlier.seed } else { now.seed };
        *earlier == Record { seed, origin, manifest, outline, ..now.clone() }
    }
}

/// Refuses a folder with the results of another scenario of the same name. They are this scenario's
/// own if they came from the same place, or from the same text.
pub fn check_owner(input: &Input, folder: &Path, now: &Record, earlier: &Record) -> Result<()> {
    let is_own = match &input.record {
        Some(repeated) => repeated.inputs == earlier.inputs,
        None => earlier.origin.is_none_or(|origin| now.origin == Some(origin)),
    };
    if is_own || now.inputs == earlier.inputs {
        return Ok(());
    }
    let (folder, path) = (folder.display(), input.path.display());
    let error =
        format!("{folder} holds the results of another {}, and {path} would replace them", earlier.file);
    Err(Diagnostic::new(error)
        .help(format!("they answer: {}", earlier.outline.question))
        .help(format!("choose another folder with `--out`, rename the scenario, or move or delete {folder}")))
}

impl Overrides {
    pub fn apply(&self, scenario: &mut Scenario) {
        scenario.seed = self.seed.or(scenario.seed);
        scenario.trials = self.trials.or(scenario.trials);
        scenario.method = self.method.or(scenario.method);
        scenario.raw |= self.raw;
    }
}
