//! The command line's grammar. Help, completions and the man page all come from here.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::question::Question;
use crate::diagnostic::Diagnostic;
use crate::limits::{Limit, Limits};
use crate::report::csv::Dialect;
use crate::report::record::Record;
use crate::report::{Format, diff};
use crate::request::{Key, Request};
use crate::scenario::{self, Method};

/// What are the odds? Simulated and exact probabilities for NetHack and its variants.
#[derive(Parser)]
#[command(name = "luckstone", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use; by default one for each core. The results are the same on any number
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Change a limit: file_size, nesting, points, program_size, passes, values, states or solver_steps
    #[arg(long = "limit", global = true, value_name = "NAME=N", value_parser = limit)]
    pub limits: Vec<(Limit, u64)>,
}

const AFTER_HELP: &str = "\
Examples:
  luckstone search tame medusa
  luckstone ask resist monster=Archon effect=\"scroll of taming\"
  luckstone ask \"rnl(7) == 0\" luck=-13..13 game=3.6
  luckstone init
  luckstone run scenarios --format html

Exit codes: 0 done; 1 the engines disagree, `diff` finds a change, or with --strict a claim or a log fails;
2 bad input, a failed point or a failed write; 130 interrupted.";

impl Cli {
    /// `base`, with the limits that the flags change.
    pub fn limits_over(&self, mut base: Limits) -> Limits {
        self.limits.iter().for_each(|&(limit, value)| base.set(limit, value));
        base
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Run scenario files, or repeat a run from its run.json
    Run(RunFlags),
    /// Answer one question in the terminal, with no file
    Ask(Box<Ask>),
    /// Look for errors in scenario files and their rules. It plays nothing, so a fault that takes a draw shows only in a run
    Check {
        /// Scenario files, or folders to search for them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// List what changed between two folders of results. Exits with 0 if nothing did, and 1 if something did
    Diff(DiffFlags),
    /// Find the question for a few words, such as: tame medusa
    Search {
        /// Words for what happens, or the names of monsters, items, effects or a game
        #[arg(required = true, allow_negative_numbers = true)]
        words: Vec<String>,
        #[command(flatten)]
        flags: RuleFlags,
    },
    /// List the events by topic, the games, or a table of facts
    List {
        /// events, games, monsters, effects, weapons, activities, tables, any table's name, or reference
        #[arg(default_value = "events")]
        what: String,
        #[command(flatten)]
        flags: RuleFlags,
    },
    /// Show an event's parameters and outcomes, how games differ, and what is held fixed
    Show {
        /// The event's name
        #[arg(required = true)]
        event: Vec<String>,
        #[command(flatten)]
        flags: RuleFlags,
        /// Print the rule's text instead
        #[arg(long)]
        rule: bool,
    },
    /// Read your hero from the game's text, and print it as a hero file
    Hero {
        /// A file with the status lines, ^X, the inventory, a dumplog or the like; - reads standard input
        file: PathBuf,
    },
    /// Write the example scenarios to a folder; no file is overwritten
    Init {
        /// Where to put them
        #[arg(default_value = "scenarios")]
        folder: PathBuf,
    },
    /// Print the JSON Schema of scenario files
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
    /// Write the references of events and columns, and the schema, into the folder of the docs
    #[command(hide = true)]
    Manual {
        /// The folder of the docs
        docs: PathBuf,
    },
}

#[derive(Args)]
pub struct RuleFlags {
    /// The game; by default the latest NetHack
    #[arg(long)]
    pub game: Option<String>,
    /// Your own rule file
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<String>,
}

/// Flags that override a scenario's keys.
#[derive(Args)]
pub struct Overrides {
    /// The seed; by default the scenario's, or a fresh one
    #[arg(long, value_name = "N", value_parser = |text: &str| scenario::seed(text).map_err(plainly))]
    pub seed: Option<u64>,
    /// Trials at each point, such as 1e6
    #[arg(long, value_name = "N", value_parser = |text: &str| scenario::trials(text).map_err(plainly))]
    pub trials: Option<u64>,
    /// Which engines run: both, simulate or exact
    #[arg(long, value_name = "M", value_parser = |text: &str| Method::read(text).map_err(plainly))]
    pub method: Option<Method>,
    /// Write a row for every trial
    #[arg(long)]
    pub raw: bool,
}

impl Overrides {
    /// Those that an earlier run had.
    pub fn of(record: &Record) -> Self {
        let trials = (!record.trials_are_default).then_some(record.trials);
        Self { seed: Some(record.seed), trials, method: Some(record.method), raw: record.raw }
    }

    pub fn apply(&self, request: &mut Request) {
        self.seed.inspect(|seed| request.set(Key::Seed, &seed.to_string()));
        self.trials.inspect(|trials| request.set(Key::Trials, &trials.to_string()));
        self.method.inspect(|method| request.set(Key::Method, method.name()));
        if self.raw {
            request.set(Key::Raw, "true");
        }
    }
}

#[derive(Args)]
pub struct CsvFlags {
    /// In CSV, put semicolons between cells and commas in numbers
    #[arg(long)]
    pub decimal_comma: bool,
    /// Begin each CSV with a byte-order mark, by which Excel knows UTF-8
    #[arg(long)]
    pub bom: bool,
}

impl CsvFlags {
    pub fn over(&self, base: Dialect) -> Dialect {
        Dialect { decimal_comma: base.decimal_comma || self.decimal_comma, bom: base.bom || self.bom }
    }
}

#[derive(Args)]
pub struct RunFlags {
    /// Scenario files, folders to search for them, or run.json files
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Each scenario's results go in a folder of its name under this one
    #[arg(long, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Set the game, or a parameter of every scenario that has it: --set game=3.4.3 --set xl=14
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Formats to write besides the two CSVs, with commas between
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    pub format: Vec<Format>,
    #[command(flatten)]
    pub csv: CsvFlags,
    /// Skip the scenarios whose results are there and whose inputs are unchanged
    #[arg(long)]
    pub resume: bool,
    /// Exit with 1 if a claim fails or a log does not fit
    #[arg(long)]
    pub strict: bool,
    /// Print only errors and warnings
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct DiffFlags {
    /// The earlier results: one scenario's folder, or the `--out` of a batch
    pub old: PathBuf,
    /// The later results
    pub new: PathBuf,
    /// How to print the changes
    #[arg(long, ignore_case = true, default_value = "text")]
    pub format: diff::Format,
    #[command(flatten)]
    pub csv: CsvFlags,
}

#[derive(Args)]
pub struct Ask {
    #[command(flatten)]
    pub question: Question,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Print the answer in this format
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Write the answer to this new file, in the format that its name ends in, such as odds.xlsx
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["trace", "link"])]
    pub output: Option<PathBuf>,
    /// Print CSV with a row for each value, not for each outcome
    #[arg(long, conflicts_with = "raw")]
    pub distribution: bool,
    /// Print the whole table of the best tactic, as CSV
    #[arg(long, conflicts_with_all = ["format", "distribution", "raw", "trace", "link"])]
    pub tactic: bool,
    #[command(flatten)]
    pub csv: CsvFlags,
    /// Play one trial, and show each draw
    #[arg(long, conflicts_with_all = ["format", "distribution", "raw"])]
    pub trace: bool,
    /// Also save the question as a scenario file
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Print the question as a link, to put after the address of luckstone's web page
    #[arg(long, conflicts_with_all = ["format", "distribution", "trace"])]
    pub link: bool,
    /// Exit with 1 if a claim fails or a log does not fit
    #[arg(long)]
    pub strict: bool,
}

fn plainly(error: Diagnostic) -> String {
    error.one_line()
}

fn limit(text: &str) -> Result<(Limit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("write it like passes=10000000")?;
    let limit =
        scenario::one_of("a limit", name, &Limit::ALL.map(|limit| (limit.name(), limit))).map_err(plainly)?;
    Ok((limit, scenario::bounded(limit.name(), value, 1..=limit.ceiling()).map_err(plainly)?))
}
