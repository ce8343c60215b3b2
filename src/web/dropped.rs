//! Files that a visitor drops on the page, each put to the use that it is for.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::asked::{Asked, PageQuestion};
use super::files::{Texts, nowhere};
use super::rules::{self, Rules};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::hero::{self, Hero};
use crate::lang::parse;
use crate::limits::Limits;
use crate::report::record::Record;
use crate::request::{Key, Request};
use crate::text::names::listed;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Dropped {
    /// Each under its name, with no folder.
    files: Texts,
    /// The question at hand.
    onto: Option<Asked>,
    rules: Rules,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Taken {
    /// None if the files hold only a hero.
    #[serde(skip_serializing_if = "Option::is_none")]
    asked: Option<Asked>,
    /// Whether the files brought a question of their own.
    is_scenario: bool,
    /// The text of a paste or a hero file. It is never among a question's files.
    #[serde(skip_serializing_if = "Option::is_none")]
    hero: Option<String>,
}

#[derive(PartialEq)]
enum FileKind {
    Record,
    Scenario,
    Rules,
    Hero,
    Sheet,
}

pub fn take(mut dropped: Dropped, limits: &Limits) -> Result<Taken> {
    let heroes: Texts =
        dropped.files.extract_if(.., |name, text| kind(name, text, limits) == FileKind::Hero).collect();
    let hero = sole(heroes.keys().collect(), "hero")?.map(|name| heroes[name].clone());
    if dropped.files.is_empty() {
        return Ok(Taken { asked: None, is_scenario: false, hero });
    }
    let (asked, is_scenario) = question(dropped, limits)?;
    Ok(Taken { asked: Some(asked), is_scenario, hero })
}

/// And whether it came with the files.
fn question(Dropped { files, onto, rules }: Dropped, limits: &Limits) -> Result<(Asked, bool)> {
    let of = |wanted: &[FileKind]| -> Vec<&String> {
        files.keys().filter(|&name| wanted.contains(&kind(name, &files[name], limits))).collect()
    };
    let PageQuestion { mut request, mut base, .. } = onto.map(|asked| asked.read(limits)).unwrap_or_default();
    let scenario = sole(of(&[FileKind::Record, FileKind::Scenario]), "scenario")?;
    let mut at_hand = Request::default();
    rules.join(&mut at_hand);
    let mut pool: Texts = at_hand.carried().into_iter().chain(request.carried()).collect();
    if let Some(name) = scenario {
        let mut text = files[name].clone();
        if kind(name, &text, limits) == FileKind::Record {
            let record = Record::parse(&Source::new(name, text))?;
            text = repeated(&record)?;
            pool.extend(record.inputs);
        }
        (request, base) = (Request::from_file(&Source::new(name, &text)), Some(text));
    } else if request.to_form().is_empty() && base.is_none() {
        request = at_hand;
    }

    // A file is at hand under any folder, since a browser does not say which one it came from.
    let find = |path: &str| files.get(file_name(path)).or(pool.get(path)).or(pool.get(file_name(path)));
    let gather = |request: &mut Request| {
        let opened = Mutex::new(rules::files_named(request, None));
        let open = |path: &str| {
            opened.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
            find(path).map_or_else(|| nowhere(path), |text| Ok(Source::new(path, text)))
        };
        let carried = request.carried().into_keys();
        request.carry([]);
        drop(rules::library(request, &open, limits));
        let named = opened.into_inner().unwrap_or_else(PoisonError::into_inner);
        let paths = named.iter().cloned().chain(carried);
        request.carry(paths.filter_map(|path| Some((path.clone(), find(&path)?.clone()))));
        move |name: &&String| named.iter().all(|path| file_name(path) != *name)
    };
    // What a broken scenario names is not known, so everything waits beside it.
    if let Some(text) = base.clone().filter(|_| !request.errors().is_empty()) {
        pool.extend(files.clone().into_iter().filter(|file| Some(&file.0) != scenario));
        return Ok((Asked::File { scenario: text, files: pool }, scenario.is_some()));
    }
    let new_rules: Vec<_> =
        of(&[FileKind::Rules]).into_iter().filter(gather(&mut request)).cloned().collect();
    request.add_rules(&new_rules);
    let log = sole(of(&[FileKind::Sheet]).into_iter().filter(gather(&mut request)).collect(), "log of play")?;
    if let Some(log) = log {
        if !request.has_question() {
            let error = Diagnostic::new(format!("{log} is taken for a log of play, which needs a question"));
            return Err(error.help("pick its event, then drop the file again"));
        }
        let former = rules::paths(&request, Key::Observed);
        let others = request.carried().into_iter().filter(|file| !former.contains(&file.0));
        request.carry(others.chain([(log.clone(), files[log].clone())]));
        request.set(Key::Observed, log);
    }
    let asked = match base {
        Some(scenario) if new_rules.is_empty() && log.is_none() => {
            Asked::File { scenario, files: request.carried() }
        }
        base => Asked::Form { fields: request.to_form(), files: request.carried(), base },
    };
    Ok((asked, scenario.is_some()))
}

/// Editors and browsers add endings of their own, as in `mine.rules.txt`.
fn kind(name: &str, text: &str, limits: &Limits) -> FileKind {
    let has_ending = |wanted| name.split('.').skip(1).any(|ending| ending.eq_ignore_ascii_case(wanted));
    let source = || Source::new(name, text);
    let holds_rules =
        || parse::file(&source(), limits).is_ok_and(|file| file.entries.len() + file.games.len() > 0);
    match () {
        () if has_ending("json") || Record::is_ours(text) => FileKind::Record,
        () if has_ending("toml") && hero::is_kept_in(&source()) => FileKind::Hero,
        () if has_ending("toml") => FileKind::Scenario,
        () if has_ending("csv") => FileKind::Sheet,
        () if has_ending("rules") || holds_rules() => FileKind::Rules,
        () if Hero::read(&source(), limits).is_ok() => FileKind::Hero,
        () => FileKind::Sheet,
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn sole<'n>(names: Vec<&'n String>, what: &str) -> Result<Option<&'n String>> {
    if names.len() > 1 {
        let error = Diagnostic::new(format!("a question takes one {what}, and could take {}", listed(names)));
        return Err(error.help("drop one at a time"));
    }
    Ok(names.first().copied())
}

/// The scenario of a run, with all that the command laid over it.
fn repeated(record: &Record) -> Result<String> {
    let text = record.inputs.get(&record.file).map_or("", String::as_str);
    let mut request = Request::from_file(&Source::new(&record.file, text));
    for setting in &record.set {
        request.overlay(&Request::from_setting(setting)?);
    }
    record.hero.iter().for_each(|fields| request.set_hero(fields));
    request.set(Key::Seed, &record.seed.to_string());
    request.set(Key::Method, record.method.name());
    if !record.trials_are_default {
        request.set(Key::Trials, &record.trials.to_string());
    }
    Ok(super::amend::scenario(text, &request).unwrap_or_else(|| text.to_owned()))
}
