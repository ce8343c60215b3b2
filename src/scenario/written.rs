//! A scenario as it is written, before it is held against any game.

use std::sync::Arc;

use super::document::{self, Item};
use super::keys::{self, KEYS};
use super::{Method, Repetition};
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use crate::lang::ast::{Expr, Name};
use crate::lang::{Extras, parse};
use crate::limits::{Limit, Limits};
use crate::text::Load;
use crate::text::names::suggest;
use crate::text::numbers::boolean;

pub enum Subject {
    Event(Name),
    Expr(Expr),
}

pub struct Written {
    /// The line that names the event or the expression.
    pub span: Span,
    pub subject: Subject,
    pub title: Option<String>,
    pub rules: Vec<Arc<Source>>,
    pub games: Vec<Name>,
    pub trials: Option<u64>,
    pub seed: Option<u64>,
    pub method: Option<Method>,
    pub params: Vec<(Name, Item)>,
    pub cases: Option<Arc<Source>>,
    pub extras: Extras,
    pub repetition: Repetition,
    pub only: Vec<Name>,
    pub claims: Vec<(Name, Item)>,
    pub observed: Option<Arc<Source>>,
    pub precision: Option<Item>,
    pub baseline: Option<Item>,
    pub pivot: Option<Item>,
    pub raw: bool,
}

/// Reads keys, and gathers the errors of all rather than stopping at the first.
struct Reader {
    entries: Vec<(Name, Item)>,
    errors: Vec<Diagnostic>,
}

impl Reader {
    fn item(&self, key: &str) -> Option<&Item> {
        self.entries.iter().find(|entry| entry.0.key == key).map(|entry| &entry.1)
    }

    fn get<T>(&mut self, key: &str, read: impl FnOnce(&Item) -> Result<T>) -> Option<T> {
        read(self.item(key)?).map_err(|error| self.errors.push(error)).ok()
    }

    fn refuse(&mut self, key: &str, message: &str, advice: &str) {
        self.get::<()>(key, |item| Err(item.span.error(message).help(advice)));
    }
}

impl Written {
    pub fn read(source: &Arc<Source>, files: &dyn Load, limits: &Limits) -> Result<Self, Vec<Diagnostic>> {
        let entries = document::parse(source)?;
        let errors = entries.iter().map(|entry| &entry.0).filter_map(unknown_key).collect();
        let mut file = Reader { entries, errors };
        let expr = |item: &Item| parse::expression(&item.code()?, limits);
        let load = |item: &Item| item.read(|path| files.load(path, source));
        let count = |what: &'static str| {
            move |item: &Item| Ok(item.read(|text| keys::bounded(what, text, 1, i32::MAX.into()))? as i32)
        };
        let entries = |item: &Item| item.table().map(<[_]>::to_vec);

        for (first, second) in [("event", "expr"), ("repeat", "until")] {
            if file.item(first).is_some() {
                file.refuse(
                    second,
                    &format!("a scenario cannot have both `{first}` and `{second}`"),
                    "remove one",
                );
            }
        }
        if file.item("until").is_none() {
            file.refuse("max_tries", "`max_tries` has no `until` to cap", "add an `until`, or use `repeat`");
        }
        let event = file.get("event", |item| Ok((Subject::Event(item.name()?), item.span.clone())));
        let subject = event.or(file.get("expr", |item| Ok((Subject::Expr(expr(item)?), item.span.clone()))));
        let derived = |item: &Item| {
            item.table()?.iter().map(|(name, value)| Ok((name.clone(), expr(value)?))).collect()
        };
        let extras = Extras {
            outcomes: file.get("outcomes", derived).unwrap_or_default(),
            given: file.get("given", expr),
            until: file.get("until", expr),
        };
        let repeat = file.get("repeat", |item| match count("repeat")(item)? {
            times if times as u64 > limits.get(Limit::Passes) => {
                Err(limits.exceeded(Limit::Passes).about("each play of `repeat` is a pass").at(&item.span))
            }
            times => Ok(Repetition::Repeat(times, item.span.clone())),
        });
        let max_tries = file.get("max_tries", count("max_tries"));
        let until = extras.until.as_ref().map(|_| Repetition::Until { max_tries });
        let truth = |text: &str| boolean(text).ok_or_else(|| Diagnostic::new("`raw` takes true or false"));

        let Some((subject, span)) = subject else {
            if file.errors.is_empty() {
                let error = source.span(0..0).error("this scenario has neither an `event` nor an `expr`");
                file.errors.push(error.help("add a line like `event = \"resist\"`, above any [table]"));
            }
            return Err(file.errors);
        };
        let written = Self {
            span,
            subject,
            title: file.get("title", |item| item.text().map(str::to_owned)),
            rules: file.get("rules", |item| item.each()?.iter().map(load).collect()).unwrap_or_default(),
            games: file.get("game", Item::names).unwrap_or_default(),
            trials: file.get("trials", |item| item.read(keys::trials)),
            seed: file.get("seed", |item| item.read(keys::seed)),
            method: file.get("method", |item| item.read(Method::read)),
            params: file.get("params", entries).unwrap_or_default(),
            cases: file.get("cases", load),
            extras,
            repetition: repeat.or(until).unwrap_or(Repetition::Once),
            only: file.get("only", Item::names).unwrap_or_default(),
            claims: file.get("claims", entries).unwrap_or_default(),
            observed: file.get("observed", load),
            precision: file.item("precision").cloned(),
            baseline: file.item("baseline").cloned(),
            pivot: file.item("pivot").cloned(),
            raw: file.get("raw", |item| item.read(truth)).unwrap_or(false),
        };
        if file.errors.is_empty() { Ok(written) } else { Err(file.errors) }
    }
}

fn unknown_key(name: &Name) -> Option<Diagnostic> {
    let known = || KEYS.iter().map(|key| key.0);
    known().all(|key| key != name.key).then(|| {
        let advice = suggest(&name.text, known())
            .unwrap_or_else(|| "if it is a parameter, put it under [params]".into());
        name.span.error(format!("a scenario has no key `{}`", name.text)).help(advice)
    })
}
