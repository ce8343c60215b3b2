//! The arguments of `ask`, as a request.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Result};
use crate::request::{Key, Request, Shape};
use crate::text::names::suggest;

/// The keys that have no flag here: the question, its parameters, and those that `run` takes too.
const ELSEWHERE: [Key; 7] =
    [Key::Event, Key::Expr, Key::Params, Key::Trials, Key::Seed, Key::Method, Key::Raw];

#[derive(Args)]
pub struct Question {
    /// An event's name, an expression such as "2d6 >= 9", or a link to an answer
    #[arg(value_name = "EVENT_OR_EXPRESSION", allow_hyphen_values = true)]
    question: String,
    /// Parameters, or keys such as game: luck=5, luck=-13..13, source=wand,scroll, "monster=*"
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    flags: KeyFlags,
}

impl Question {
    /// `flags` gives all those of `ask`, for advice on a slip.
    pub fn request(&self, flags: fn() -> Vec<String>) -> Result<Request> {
        // A question may begin with a minus sign, so a misspelt flag ahead of it is taken for it.
        if self.question.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)) {
            let flag = self.question.split('=').next().unwrap_or_default();
            let advice =
                suggest(flag, flags()).unwrap_or_else(|| "`luckstone ask --help` lists the flags".into());
            return Err(Diagnostic::new(format!("`ask` has no flag `{flag}`")).help(advice));
        }
        Ok(Request::from_ask(&self.question, &self.flags.0, &self.settings))
    }

    /// The arguments after the question that set no key.
    pub fn loose_words(&self) -> String {
        let is_key =
            |setting: &&String| setting.split_once('=').is_some_and(|(name, _)| Key::called(name).is_some());
        self.settings.iter().filter(|setting| !is_key(setting)).join(" ")
    }

    /// Advice for a NAME=VALUE whose name is that of a flag and of no key, such as `format=csv`.
    pub fn flag_meant(&self, flags: fn() -> Vec<String>) -> Option<String> {
        let names = self.settings.iter().filter_map(|setting| setting.split('=').next());
        let mut meant = names.filter(|name| Key::called(name).is_none()).map(|name| format!("--{name}"));
        meant.find(|flag| flags().contains(flag)).map(|flag| format!("if you meant the flag, write `{flag}`"))
    }
}

/// A flag for each key.
struct KeyFlags(Vec<(Key, String)>);

fn flagged() -> impl Iterator<Item = Key> {
    Key::all().filter(|key| !ELSEWHERE.contains(key))
}

fn flag(key: Key) -> Arg {
    let example = key.example().map(|example| format!(". For example: {example}")).unwrap_or_default();
    Arg::new(key.name())
        .long(key.word())
        .aliases(Some(key.name()).filter(|&name| name != key.word()))
        .value_name(key.placeholder())
        .help(format!("{}{example}", key.meaning()))
        .help_heading("The question")
        .action(ArgAction::Append)
        .allow_hyphen_values(matches!(key.shape(), Shape::One | Shape::OneOrTable))
}

impl Args for KeyFlags {
    fn augment_args(command: Command) -> Command {
        command.args(flagged().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for KeyFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = |key: Key| matches.get_many::<String>(key.name()).into_iter().flatten();
        Ok(Self(flagged().flat_map(|key| values(key).map(move |value| (key, value.clone()))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
