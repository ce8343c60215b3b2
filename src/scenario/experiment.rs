//! What is played, at which points, and which outcomes are reported.
//! The other keys, such as claims and pivots, are read against it.

use indexmap::IndexSet;

use super::choose;
use super::hero::UsedHero;
use super::inputs::Inputs;
use super::sweep::{Point, Sweep};
use super::written::{Reader, Repetition, Written};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::games::{Games, catalogue};
use crate::ir::Aim;
use crate::ir::Plays;
use crate::lang::{self, Setting};
use crate::limits::Limits;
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

#[derive(Debug)]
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
}

impl Experiment {
    /// Present if the event has a choice to make.
    pub fn aim(&self) -> Option<&Aim> {
        self.sweeps.iter().find_map(|sweep| sweep.question.aim())
    }

    /// The question in each game, with no values given yet.
    pub(super) fn read(keys: &mut Reader, open: Open, limits: &Limits) -> Option<(Self, Written, Games)> {
        let files = keys.request.files(open);
        let written = Written::read(keys, &files, limits)?;
        let games = keys.keep(Games::with_rules(&written.rules, limits))?;
        let (sweeps, game) = keys.keep(choose::sweeps(&written, &games, &files, limits))?;
        let warnings = sweeps.iter().flat_map(|sweep| &sweep.question.warnings).map(Diagnostic::one_line);
        let of_paste = written.hero.iter().flat_map(|reading| reading.notes.clone());
        let mut experiment = Self {
            span: written.span.clone(),
            event: sweeps[0].question.signature.name().trim().to_owned(),
            repetition: written.repetition.clone(),
            columns: columns(&sweeps),
            only: Vec::new(),
            hero: written
                .hero
                .as_ref()
                .map(|read| UsedHero::new(read.hero.clone(), &sweeps, &written.params, game)),
            notices: warnings.chain(of_paste).collect::<IndexSet<_>>().into_iter().collect(),
            inputs: Inputs::new(files.into_loaded()),
            sweeps,
        };
        let only: Vec<_> =
            written.only.iter().map(|name| keys.keep(experiment.chosen(name, &games))).collect();
        experiment.only = only.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        Some((experiment, written, games))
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

    /// For an outcome that is a word, the outcomes that stand for its words.
    pub(super) fn words_of(&self, outcome: &Name) -> Vec<&str> {
        let all = self.sweeps.iter().flat_map(|sweep| sweep.question.outcomes());
        let of_words =
            all.filter(|found| found.word.as_ref().is_some_and(|word| word.outcome.key == outcome.key));
        of_words.map(|found| found.name.text.as_str()).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The outcomes that an entry of `only` stands for.
    fn chosen(&self, name: &Name, games: &Games) -> Result<Vec<Name>> {
        match self.words_of(name)[..] {
            [] => Ok(vec![self.spelt(name, games)?]),
            ref words => Ok(words.iter().map(|word| Name::new(*word, name.span.clone())).collect()),
        }
    }

    /// The reported outcome that a key of the scenario names, spelt as the results will spell it.
    pub(super) fn outcome(&self, name: &Name, games: &Games) -> Result<Name> {
        let found = self.spelt(name, games)?;
        let is_named = self.only.iter().any(|kept| kept.key == found.key);
        if !self.only.is_empty() && !is_named {
            return Err(name
                .span
                .error(format!("`only` leaves out \"{}\"", found.text))
                .help("add it to `only`"));
        }
        let is_total = self.sweeps[0].question.is_total(&found.text);
        if !(is_named
            || is_total
            || self.counted().is_empty()
            || self.counted().contains(&found.key.as_str()))
        {
            let error = name.span.error(format!("under `until`, \"{}\" is not reported", found.text));
            return Err(
                error.help(format!("for its value in the last try, set `only` to tries and {}", found.text))
            );
        }
        Ok(found)
    }

    /// Any outcome of a play or of `until`, in its own spelling.
    fn spelt(&self, name: &Name, games: &Games) -> Result<Name> {
        let of_plays = self.sweeps.iter().flat_map(Sweep::outcomes_of_a_play);
        let known: IndexSet<&str> = self.counted().iter().copied().chain(of_plays).collect();
        let Some(found) = known.iter().find(|known| same(known, &name.text)) else {
            let has_it =
                |event: &lang::Signature| event.outcomes.iter().any(|outcome| outcome.name.key == name.key);
            let elsewhere = catalogue::games_where(games, &self.event, has_it);
            let advice =
                elsewhere.map(|others| format!("it has not been checked for this game, only for {others}"));
            let error = name.span.error(format!("there is no outcome \"{}\"", name.text));
            return Err(error.help_if(advice.or_else(|| advise(&name.text, &known))));
        };
        Ok(Name::new(*found, name.span.clone()))
    }

    /// The outcome that goes without saying, for a key at `span` that names none.
    pub(super) fn sole_outcome(&self, span: &Span) -> Result<Name> {
        let mut known: Vec<&str> = match self.only.is_empty() {
            true => self.sweeps.iter().flat_map(|sweep| self.outcomes(sweep)).collect(),
            false => self.only.iter().map(|name| name.text.as_str()).collect(),
        };
        known.dedup();
        match known[..] {
            [sole] => Ok(Name::new(sole, span.clone())),
            _ => Err(span.error("there is more than one outcome that this could mean")),
        }
    }

    /// Points out a `NAME=VALUE` that set a key, where a parameter of that name may have been meant.
    pub(super) fn note_hidden_parameters(&mut self, keys: &mut Reader, written: &Written) {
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

    pub(super) fn note_left_out(&mut self, games: &Games) {
        for Sweep { game, question, .. } in self.sweeps.iter().filter(|_| self.only.is_empty()) {
            let dropped = &question.signature.dropped_outcomes;
            let Some(first) = dropped.first() else { continue };
            let has_it =
                |event: &lang::Signature| event.outcomes.iter().any(|outcome| outcome.name.key == first.key);
            self.notices.push(format!(
                "left out for {}, as not checked there: {}. See {}",
                game.name(),
                listed(dropped.iter().map(|name| &name.text)),
                catalogue::games_where(games, &self.event, has_it).unwrap_or_default(),
            ));
        }
    }
}

fn columns(sweeps: &[Sweep]) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for param in sweeps.iter().flat_map(|sweep| &sweep.question.signature.params) {
        if columns.iter().all(|column| column.name.key != param.name.key) {
            columns.push(Column { name: param.name.clone(), is_given: false, is_swept: false });
        }
    }
    columns
}
