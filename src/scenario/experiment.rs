//! What is played, at which points, and which outcomes are reported.
//! The other keys, such as claims and pivots, are read against it.

use std::fmt;

use itertools::Itertools;

use super::choose;
use super::hero::UsedHero;
use super::inputs::Inputs;
use super::sweep::{Point, Sweep, only_in};
use super::written::{KeyReader, Repetition, Written};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::games::{Games, catalogue};
use crate::hero::Reading;
use crate::ir::{Aim, Plays};
use crate::lang::{Formula, Parameter, Setting, Signature, parse};
use crate::limits::Limits;
use crate::request::Key;
use crate::text::files::Open;
use crate::text::names::{Name, advise, fold, listed, same};

/// A parameter, as a column of the results.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: Name,
    /// Whether the scenario gives it a value anywhere.
    pub is_given: bool,
    /// Whether it gives it more than one.
    pub is_swept: bool,
}

pub struct Experiment {
    /// Where the event or the expression is named.
    pub span: Span,
    /// The event's name, or the expression.
    pub event: String,
    pub repetition: Repetition,
    /// One for each game.
    pub sweeps: Vec<Sweep>,
    /// The parameters of all the games together.
    pub columns: Vec<Column>,
    /// The outcomes to report; all of them if empty.
    pub only: Vec<Name>,
    pub hero: Option<UsedHero>,
    /// What the user should know, though nothing is wrong.
    pub notices: Vec<String>,
    pub inputs: Inputs,
    /// Every game in reach, whether it is played or not.
    pub(super) games: Games,
    pub(super) limits: Limits,
}

impl fmt::Debug for Experiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Experiment").field("sweeps", &self.sweeps).finish_non_exhaustive()
    }
}

impl Experiment {
    /// Present if the event has a choice to make.
    pub fn aim(&self) -> Option<&Aim> {
        self.sweeps.iter().find_map(|sweep| sweep.question.aim())
    }

    /// The question in each game, with no values given yet.
    pub(super) fn read(keys: &mut KeyReader, open: Open, limits: &Limits) -> Option<(Self, Written)> {
        let files = keys.request.files(open);
        let written = Written::read(keys, &files, limits)?;
        let games = keys.keep(Games::with_rules(&written.rules, limits))?;
        let (sweeps, game) = keys.keep(choose::sweeps(&written, &games, &files, limits))?;
        let warnings = sweeps.iter().flat_map(|sweep| &sweep.question.warnings).map(Diagnostic::one_line);
        let of_paste = written.hero.iter().flat_map(|reading| reading.notes.clone());
        let used = |reading: &Reading| UsedHero::new(reading.hero.clone(), &sweeps, &written.params, game);
        let mut experiment = Self {
            span: written.span.clone(),
            event: sweeps[0].question.signature.name().trim().to_owned(),
            repetition: written.repetition.clone(),
            columns: columns(&sweeps),
            only: Vec::new(),
            hero: written.hero.as_ref().map(used),
            notices: warnings.chain(of_paste).unique().collect(),
            inputs: Inputs::new(files.into_loaded()),
            sweeps,
            games,
            limits: limits.clone(),
        };
        let only: Vec<_> = written.only.iter().map(|name| keys.keep(experiment.chosen(name))).collect();
        experiment.only = only.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        Some((experiment, written))
    }

    pub fn points(&self) -> u64 {
        self.sweeps.iter().fold(0, |points, sweep| points.saturating_add(sweep.len()))
    }

    /// Games outermost, then the rows of `cases`, then `[params]` with the last varying fastest.
    pub fn each_point(&self) -> impl Iterator<Item = Point<'_>> + Send {
        self.sweeps.iter().flat_map(|sweep| (0..sweep.len()).map(move |at| sweep.point(at)))
    }

    pub fn column(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name.key == key)
    }

    /// The parameters of each game in turn.
    pub(super) fn params(&self) -> impl Iterator<Item = &Parameter> {
        self.sweeps.iter().flat_map(|sweep| &sweep.question.signature.params)
    }

    /// One game's settings, laid out under the columns of all games.
    pub fn in_columns(&self, sweep: &Sweep, settings: &[Option<Setting>]) -> Vec<Option<Setting>> {
        let params = &sweep.question.signature.params;
        let setting = |column: &Column| {
            settings[params.iter().position(|param| param.name.key == column.name.key)?].clone()
        };
        self.columns.iter().map(setting).collect()
    }

    /// The outcomes that `until` makes.
    pub fn counted(&self) -> &'static [&'static str] {
        match self.repetition {
            Repetition::Until { max_tries: Some(_) } => &[Plays::TRIES, Plays::SUCCEEDED],
            Repetition::Until { max_tries: None } => &[Plays::TRIES],
            _ => &[],
        }
    }

    /// The outcomes that a trial can have in one game, items included. Under `until`, those of the
    /// last play count only if `only` names them.
    pub fn outcomes<'s>(&self, sweep: &'s Sweep) -> Vec<&'s str> {
        let counted = self.counted();
        let is_reported = |name: &&str| {
            counted.is_empty()
                || sweep.question.is_total(name)
                || (self.only.iter().any(|kept| same(&kept.text, name))
                    && !counted.contains(&fold(name).as_str()))
        };
        counted.iter().copied().chain(sweep.outcomes_of_a_play().filter(is_reported)).collect()
    }

    /// The [`Self::outcomes`] of each game in turn.
    pub(super) fn all_outcomes(&self) -> impl Iterator<Item = &str> {
        self.sweeps.iter().flat_map(|sweep| self.outcomes(sweep))
    }

    /// For an outcome that is a word, the outcomes that stand for its words.
    pub(super) fn words_of(&self, outcome: &Name) -> Vec<&str> {
        let all = self.sweeps.iter().flat_map(|sweep| sweep.question.outcomes());
        let of_words =
            all.filter(|found| found.word.as_ref().is_some_and(|word| word.outcome.key == outcome.key));
        of_words.map(|found| found.name.text.as_str()).unique().collect()
    }

    /// The outcomes that an entry of `only` stands for.
    fn chosen(&self, name: &Name) -> Result<Vec<Name>> {
        match self.words_of(name)[..] {
            [] => Ok(vec![self.spelt(name)?]),
            ref words => Ok(words.iter().map(|word| Name::new(*word, name.span.clone())).collect()),
        }
    }

    /// The reported outcome that a key of the scenario names, spelt as the results will spell it.
    pub(super) fn outcome(&self, name: &Name) -> Result<Name> {
        let found = self.spelt(name)?;
        if self.only.iter().any(|kept| kept.key == found.key) {
            return Ok(found);
        } else if !self.only.is_empty() {
            let error = name.span.error(format!("`only` leaves out \"{}\"", found.text));
            return Err(error.help("add it to `only`"));
        }
        let is_total = self.sweeps[0].question.is_total(&found.text);
        if !(is_total || self.counted().is_empty() || self.counted().contains(&found.key.as_str())) {
            let error = name.span.error(format!("under `until`, \"{}\" is not reported", found.text));
            return Err(
                error.help(format!("for its value in the last try, set `only` to tries and {}", found.text))
            );
        }
        Ok(found)
    }

    /// Any outcome of a play or of `until`, in its own spelling.
    fn spelt(&self, name: &Name) -> Result<Name> {
        let of_plays = self.sweeps.iter().flat_map(Sweep::outcomes_of_a_play);
        let known = self.counted().iter().copied().chain(of_plays);
        let known: Vec<&str> = known.unique().collect();
        let Some(found) = known.iter().find(|known| same(known, &name.text)) else {
            let advice = match self.games_with_outcome(name) {
                Some(others) => Some(format!("it has not been checked for this game, only for {others}")),
                None => advise(&name.text, &known),
            };
            return Err(name.span.error(format!("there is no outcome \"{}\"", name.text)).help_if(advice));
        };
        Ok(Name::new(*found, name.span.clone()))
    }

    fn games_with_outcome(&self, name: &Name) -> Option<String> {
        self.games_where(|event| event.outcomes.iter().any(|outcome| outcome.name.key == name.key))
    }

    /// The games, played or not, whose built-in event of this name passes the test.
    fn games_where(&self, test: impl Fn(&Signature) -> bool) -> Option<String> {
        catalogue::games_where(&self.games, &self.event, test)
    }

    /// The outcome that goes without saying, for a key at `span` that names none.
    pub(super) fn sole_outcome(&self, span: &Span, advice: &str) -> Result<Name> {
        let sole = match self.only.is_empty() {
            true => self.all_outcomes().all_equal_value(),
            false => self.only.iter().map(|name| name.text.as_str()).all_equal_value(),
        };
        sole.map(|sole| Name::new(sole, span.clone()))
            .map_err(|_| span.error("there is more than one outcome that this could mean").help(advice))
    }

    /// The refusal of a name that is no parameter in any of the games that are played.
    pub(super) fn no_parameter(&self, name: &str) -> Diagnostic {
        let advice = if let Some(others) = self.games_where(|event| event.param(name).is_some()) {
            only_in(&others, "this game")
        } else if Key::named(name).is_some() {
            format!("`{name}` is a key of the scenario itself: move it above the first [table]")
        } else {
            let known = self.columns.iter().map(|column| &column.name.text);
            advise(name, known).unwrap_or_else(|| "it takes no parameters".into())
        };
        Diagnostic::new(format!("`{}` has no parameter `{name}`", self.event)).help(advice)
    }

    /// Checks a formula over the parameters and these figures.
    pub(super) fn formula(&self, code: &Span, figures: &[Name]) -> Result<Formula> {
        let questions: Vec<_> = self.sweeps.iter().map(|sweep| &sweep.question).collect();
        Formula::new(&parse::expression(code, &self.limits)?, &questions, figures, &self.limits)
    }

    /// Points out a `NAME=VALUE` that set a key, where a parameter of that name may have been meant.
    pub(super) fn note_hidden_parameters(&mut self, keys: &mut KeyReader, written: &Written) {
        for name in keys.request.keys_set_like_parameters() {
            if self.column(name).is_some() && written.params.iter().all(|param| param.0.key != name) {
                let advice = format!(
                    "`{name}=` sets the key `{name}`; for the parameter of that name, write `param.{name}=`"
                );
                let last = keys.errors.pop();
                keys.errors.extend(last.map(|error| error.help(&advice)));
                self.notices.push(advice);
            }
        }
    }

    pub(super) fn note_left_out(&mut self) {
        for Sweep { game, question, .. } in self.sweeps.iter().filter(|_| self.only.is_empty()) {
            let dropped = &question.signature.dropped_outcomes;
            let Some(first) = dropped.first() else { continue };
            self.notices.push(format!(
                "left out for {}, as not checked there: {}. See {}",
                game.name(),
                listed(dropped.iter().map(|name| &name.text)),
                self.games_with_outcome(first).unwrap_or_default(),
            ));
        }
    }
}

fn columns(sweeps: &[Sweep]) -> Vec<Column> {
    let params = sweeps.iter().flat_map(|sweep| &sweep.question.signature.params);
    let column = |param: &Parameter| Column { name: param.name.clone(), is_given: false, is_swept: false };
    params.unique_by(|param| &param.name.key).map(column).collect()
}
