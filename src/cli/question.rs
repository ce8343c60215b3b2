//! The arguments of `ask` as the text of a scenario, so that both go through one reader.

use std::path::Path;

use clap::Args;

use super::args::Ask;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::KEYS;
use crate::text::names::{fold, suggest};

/// The keys that hold a list, and those that hold a path.
const LISTS: [&str; 3] = ["game", "rules", "only"];
const PATHS: [&str; 3] = ["rules", "cases", "observed"];
const TABLES: [&str; 5] = ["params", "outcomes", "claims", "precision", "pivot"];
/// The tables whose values may be lists.
const TABLES_OF_LISTS: [&str; 2] = ["params", "pivot"];

const QUOTE_IT: &str = "put a value or an expression with spaces in quotes: monster='gold golem', '2d6 >= 9'";

#[derive(Default)]
struct Draft<'a> {
    keys: indexmap::IndexMap<String, Vec<&'a str>>,
    tables: [indexmap::IndexMap<&'a str, Vec<&'a str>>; TABLES.len()],
}

/// `absolute` makes the paths hold wherever the text is saved.
pub fn scenario_text(ask: &Ask, settled: &[(&str, String)], absolute: bool) -> Result<String> {
    refuse_stray_flag(&ask.question)?;
    let mut draft = Draft::default();
    draft.set("title", &ask.title);
    draft.set(if names_an_event(ask) { "event" } else { "expr" }, [&ask.question]);
    for (key, values) in [("game", &ask.game), ("rules", &ask.rules), ("only", &ask.only)] {
        draft.set(key, values);
    }
    let singles = [
        ("cases", &ask.cases),
        ("given", &ask.given),
        ("repeat", &ask.repeat),
        ("until", &ask.until),
        ("max_tries", &ask.max_tries),
        ("observed", &ask.observed),
        ("baseline", &ask.baseline),
    ];
    singles.into_iter().for_each(|(key, value)| draft.set(key, value));
    for setting in &ask.settings {
        let (name, value) = pair(setting, QUOTE_IT)?;
        let is_key = KEYS.iter().any(|key| key.0 == fold(name)) && !TABLES.contains(&fold(name).as_str());
        match name.strip_prefix("param.") {
            None if is_key => draft.keys.entry(fold(name)).or_default().push(value),
            explicit => draft.tables[0].entry(explicit.unwrap_or(name)).or_default().push(value),
        }
    }
    let (bare, named): (Vec<_>, Vec<_>) = ask.precision.iter().partition(|width| !width.contains('='));
    draft.set("precision", bare);
    let entries = [
        (ask.outcomes.iter().collect(), "name the outcome: --outcome 'high=value > 4'"),
        (ask.claims.iter().collect(), "name the outcome: --claim resisted=7.5%, or --claim value=1/6"),
        (named, "name the outcome: --precision resisted=0.001"),
        (ask.pivot.iter().collect(), "give one key at a time: --pivot rows=xl --pivot columns=casts"),
    ];
    for (table, (entries, advice)) in draft.tables[1..].iter_mut().zip(entries) {
        for entry in entries {
            let (name, value) = pair(entry, advice)?;
            table.entry(name).or_default().push(value);
        }
    }
    for (key, value) in settled {
        draft.keys.insert((*key).to_owned(), vec![value]);
    }
    draft.refuse_repeats()?;
    Ok(draft.text(absolute))
}

/// `death drop` is an event. `d6` is not, nor `xl-luck` where `xl` is given a value.
fn names_an_event(ask: &Ask) -> bool {
    let is_given = |word: &str| {
        ask.settings.iter().any(|setting| setting.split('=').next().is_some_and(|name| fold(name) == word))
    };
    let has_own_rules = !ask.rules.is_empty() || is_given("rules");
    let is_allowed =
        |c: char| c.is_alphabetic() || "_- ".contains(c) || (has_own_rules && c.is_ascii_digit());
    let is_difference = ask.question.contains(" -")
        || ask.question.split_once('-').is_some_and(|(left, _)| is_given(&fold(left)));
    ask.question.starts_with(char::is_alphabetic) && ask.question.chars().all(is_allowed) && !is_difference
}

fn flags() -> Vec<String> {
    let command = Ask::augment_args(clap::Command::new("ask"));
    command.get_arguments().filter_map(|flag| Some(format!("--{}", flag.get_long()?))).collect()
}

/// A question may begin with a minus sign, so a misspelt flag ahead of it is taken for it.
fn refuse_stray_flag(question: &str) -> Result<()> {
    if !question.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)) {
        return Ok(());
    }
    let flag = question.split('=').next().unwrap_or_default();
    let advice = suggest(flag, flags()).unwrap_or_else(|| "`luckstone ask --help` lists the flags".into());
    Err(Diagnostic::new(format!("`ask` has no flag `{flag}`")).help(advice))
}

/// Advice for a NAME=VALUE whose name is that of a flag and of no key, such as `format=csv`.
pub fn flag_meant(ask: &Ask) -> Option<String> {
    let (flags, names) = (flags(), ask.settings.iter().filter_map(|setting| setting.split('=').next()));
    let mut meant = names.filter(|name| KEYS.iter().all(|key| key.0 != *name) || TABLES.contains(name));
    let name = meant.find(|name| flags.contains(&format!("--{name}")))?;
    Some(format!("if you meant the flag, write `--{name}`"))
}

fn pair<'a>(argument: &'a str, advice: &str) -> Result<(&'a str, &'a str)> {
    let is_name = |name: &str| !name.is_empty() && !name.ends_with(['<', '>', '!']);
    argument
        .split_once('=')
        .map(|(name, value)| (name.trim(), value.trim()))
        .filter(|(name, value)| is_name(name) && !value.starts_with('='))
        .ok_or_else(|| Diagnostic::new(format!("expected NAME=VALUE, found \"{argument}\"")).help(advice))
}

impl<'a> Draft<'a> {
    fn set(&mut self, key: &str, values: impl IntoIterator<Item = &'a String>) {
        values.into_iter().for_each(|value| self.keys.entry(key.to_owned()).or_default().push(value));
    }

    fn refuse_repeats(&self) -> Result<()> {
        let keys = self.keys.iter().map(|(key, values)| (key.as_str(), values));
        let tables = TABLES.iter().zip(&self.tables).filter(|table| !TABLES_OF_LISTS.contains(table.0));
        let entries = tables.flat_map(|table| table.1).map(|(key, values)| (*key, values));
        match keys.filter(|key| !LISTS.contains(&key.0)).chain(entries).find(|entry| entry.1.len() > 1) {
            Some((key, _)) => Err(Diagnostic::new(format!("`{key}` is given twice")).help("remove one")),
            None => Ok(()),
        }
    }

    fn text(&self, absolute: bool) -> String {
        let mut text = String::new();
        for (key, values) in &self.keys {
            let whole = |path: &&str| {
                std::path::absolute(Path::new(path))
                    .ok()
                    .filter(|_| absolute)
                    .map_or((*path).to_owned(), |path| path.display().to_string())
            };
            let values: Vec<String> = match key.as_str() {
                key if PATHS.contains(&key) => values.iter().map(whole).collect(),
                key if LISTS.contains(&key) => {
                    values.iter().flat_map(|value| split(&value.replace(", ", ","))).collect()
                }
                _ => values.iter().map(|value| (*value).to_owned()).collect(),
            };
            text += &line(key, &values);
        }
        for (name, entries) in TABLES.iter().zip(&self.tables).filter(|table| !table.1.is_empty()) {
            text += &format!("\n[{name}]\n");
            let is_list = TABLES_OF_LISTS.contains(name);
            for (key, values) in entries {
                let each = |value: &&str| if is_list { split(value) } else { vec![(*value).to_owned()] };
                text += &line(key, &values.iter().flat_map(each).collect::<Vec<_>>());
            }
        }
        text
    }
}

/// Values with commas between, in brackets or not. Outside them `1,000` is a number, and a comma
/// before a space may be part of a name, which only the scenario's reader can tell.
fn split(value: &str) -> Vec<String> {
    if let Some(list) = value.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
        let bare = |part: &str| part.trim().trim_matches(['"', '\'']).to_owned();
        return list.split(',').map(bare).collect();
    }
    let parts: Vec<&str> = value.split(',').collect();
    let is_number = parts[1..]
        .iter()
        .any(|part| part.starts_with('0') && part.len() >= 3 && part.as_bytes()[1].is_ascii_digit());
    let is_name = parts[1..]
        .iter()
        .any(|part| part.starts_with(' ') && part.trim_start().starts_with(char::is_alphabetic));
    if is_number || is_name {
        vec![value.to_owned()]
    } else {
        parts.into_iter().map(|part| part.trim().to_owned()).collect()
    }
}

fn line(key: &str, values: &[String]) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let spelt = |value: &String| {
        if value.parse::<i64>().is_ok_and(|number| number.to_string() == *value)
            || value.parse::<bool>().is_ok()
        {
            value.clone()
        } else {
            quoted(value)
        }
    };
    let key = if key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !key.is_empty() {
        key.to_owned()
    } else {
        quoted(key)
    };
    match values {
        [value] => format!("{key} = {}\n", spelt(value)),
        _ => format!("{key} = [{}]\n", values.iter().map(spelt).collect::<Vec<_>>().join(", ")),
    }
}
