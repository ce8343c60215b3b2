//! A request with its expressions parsed and its files loaded, before it is held against any game.

use std::sync::Arc;

use super::hero;
use super::scalars::bounded;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::hero::Reading;
use crate::lang::ast::Expr;
use crate::lang::{Extras, parse};
use crate::limits::{Limit, Limits};
use crate::request::{Item, Key, Request};
use crate::text::Load;
use crate::text::files::Files;
use crate::text::names::Name;

pub enum Played {
    Event(Name),
    Expr(Expr),
}

/// How many plays make a trial.
#[derive(Clone, Debug)]
pub enum Repetition {
    Once,
    Repeat(i32, Span),
    Until { max_tries: Option<i32> },
}

pub struct Written {
    /// The line that names the event or the expression.
    pub span: Span,
    pub played: Played,
    pub rules: Vec<Arc<Source>>,
    pub games: Vec<Name>,
    pub hero: Option<Reading>,
    pub params: Vec<(Name, Item)>,
    pub cases: Option<Arc<Source>>,
    pub extras: Extras,
    pub repetition: Repetition,
    pub only: Vec<Name>,
    pub claims: Vec<(Name, Item)>,
    pub observed: Option<Arc<Source>>,
}

/// Reads keys, and gathers the errors of all rather than stopping at the first.
pub struct KeyReader<'r> {
    pub request: &'r Request,
    pub errors: Vec<Diagnostic>,
}

impl<'r> KeyReader<'r> {
    pub fn new(request: &'r Request) -> Self {
        Self { request, errors: request.errors().to_vec() }
    }

    /// None if the key is not given, or is wrong.
    pub fn get<T>(&mut self, key: Key, read: impl FnOnce(&Item) -> Result<T>) -> Option<T> {
        self.keep(read(self.request.get(key)?))
    }

    pub fn keep<T>(&mut self, result: Result<T, impl Into<Vec<Diagnostic>>>) -> Option<T> {
        result.map_err(|errors| self.errors.extend(errors.into())).ok()
    }

    pub fn refuse(&mut self, key: Key, message: &str, advice: &str) {
        self.get::<()>(key, |item| Err(item.span.error(message).help(advice)));
    }
}

impl Written {
    /// None if a key is wrong that others depend on, since their errors would then mislead.
    /// The hero's file is opened apart from the others, since it must not travel with them.
    pub fn read(keys: &mut KeyReader, files: &Files, limits: &Limits) -> Option<Self> {
        let expr = |item: &Item| parse::expression(&item.code()?, limits);
        let aim = |item: &Item| parse::aim(&item.code()?, limits);
        let load = |item: &Item| item.read(|path| files.load(path, &item.span.source));
        let entries = |item: &Item| item.table().map(<[_]>::to_vec);

        let only = keys.get(Key::Only, Item::names).unwrap_or_default();
        let claims = keys.get(Key::Claims, entries).unwrap_or_default();
        let harmless = keys.errors.len();

        for (first, second) in
            [(Key::Event, Key::Expr), (Key::Repeat, Key::Until), (Key::Observed, Key::Tally)]
        {
            if keys.request.get(first).is_some() {
                let message =
                    format!("a scenario cannot have both `{}` and `{}`", first.name(), second.name());
                keys.refuse(second, &message, "remove one");
            }
        }
        if keys.request.get(Key::Until).is_none() {
            let advice = "add an `until`, or use `repeat`";
            keys.refuse(Key::MaxTries, "`max_tries` has no `until` to cap", advice);
        }
        let event = keys.get(Key::Event, |item| Ok((Played::Event(item.name()?), item.span.clone())));
        let played = event.or(keys.get(Key::Expr, |item| Ok((Played::Expr(expr(item)?), item.span.clone()))));
        let derived = |item: &Item| {
            item.table()?.iter().map(|(name, value)| Ok((name.clone(), expr(value)?))).collect()
        };
        let extras = Extras {
            outcomes: keys.get(Key::Outcomes, derived).unwrap_or_default(),
            given: keys.get(Key::Given, expr),
            until: keys.get(Key::Until, expr),
            aim: keys.get(Key::Aim, aim),
            ..Extras::default()
        };
        let repeat =
            keys.get(Key::Repeat, |item| match item.read(|text| bounded("repeat", text, 1..=i32::MAX))? {
                times if times as u64 > limits.get(Limit::Passes) => Err(limits
                    .exceeded(Limit::Passes)
                    .about("each play of `repeat` is a pass")
                    .at(&item.span)),
                times => Ok(Repetition::Repeat(times, item.span.clone())),
            });
        let max_tries =
            keys.get(Key::MaxTries, |item| item.read(|text| bounded("max_tries", text, 1..=i32::MAX)));
        let until = extras.until.as_ref().map(|_| Repetition::Until { max_tries });

        let apart = keys.request.files(files.open);
        let hero = keys.request.get(Key::Hero).and_then(|item| keys.keep(hero::read(item, &apart, limits)));

        let (played, span) = played?;
        let written = Self {
            span,
            played,
            rules: keys.get(Key::Rules, |item| item.each()?.iter().map(load).collect()).unwrap_or_default(),
            games: keys.get(Key::Game, Item::names).unwrap_or_default(),
            hero,
            params: keys.get(Key::Params, entries).unwrap_or_default(),
            cases: keys.get(Key::Cases, load),
            extras,
            repetition: repeat.or(until).unwrap_or(Repetition::Once),
            only,
            claims,
            observed: keys.get(Key::Observed, load),
        };
        (keys.errors.len() == harmless).then_some(written)
    }
}
