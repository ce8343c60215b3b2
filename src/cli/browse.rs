//! `list`, `show` and `search`.

use std::sync::Arc;

use itertools::Itertools;

use super::args::RuleFlags;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::Game;
use crate::games::library::Library;
use crate::lang::ast::Form;
use crate::limits::Limits;
use crate::report::{catalogue as text, reference};
use crate::request::{Item, Key, Request};
use crate::search;
use crate::store;
use crate::text::files::{Files, Sources};
use crate::text::names::{Name, advise, fold, listed};

/// The width of text that goes to no terminal, and the most that is easy to read in one.
const WIDEST: usize = 110;
const NARROWEST: usize = 30;
/// The commands that `search` prints, and those that an error does.
const MOST_FOUND: usize = 8;
const MOST_SUGGESTED: usize = 4;

fn width() -> usize {
    let set = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|size| size.0.0.into());
    set.or_else(measured).unwrap_or(WIDEST).clamp(NARROWEST, WIDEST)
}

/// Does some work with the rule files and the game that the flags name.
fn browse<T>(
    flags: &RuleFlags,
    limits: &Limits,
    work: impl FnOnce(&Library, Option<&Arc<Game>>) -> Result<T>,
) -> Result<T> {
    let open = |path: &str| store::read(path, limits);
    let library = Library::open(&flags.rules, Files::new(Sources::new(), &open), limits)?;
    let chosen = flags.game.as_ref().map(|name| library.games.find(name)).transpose()?;
    work(&library, chosen.as_ref())
}

pub fn list(what: &str, flags: &RuleFlags, limits: &Limits) -> Result<String> {
    browse(flags, limits, |library, chosen| match fold(what).as_str() {
        "events" => Ok(text::list_events(&library.events(chosen)?, width())),
        "games" => text::list_games(&library.games),
        "reference" => Ok(reference::pages(library)?.iter().map(|page| &page.text).join("\n")),
        _ => list_table(what, library, chosen),
    })
}

fn list_table(what: &str, library: &Library, chosen: Option<&Arc<Game>>) -> Result<String> {
    let game = chosen.cloned().map_or_else(|| library.games.default_game(), Ok)?;
    let book = library.rules(&game)?;
    let defined = || book.by_users().chain(book.definitions().filter(|found| found.is_built_in()));
    let tables = || defined().filter(|found| found.item.form == Form::Table);
    let table_names = || tables().map(|table| table.item.name.text.as_str());
    match tables().find(|table| table.item.name.key == fold(what)) {
        _ if fold(what) == "tables" => Ok(text::wrapped("", &listed(table_names()), width())),
        Some(table) => Ok(text::list_table(&*book.table(table)?, &table.layers()[0].item.doc())),
        None => Err(Diagnostic::new(format!("there is no list of \"{what}\"")).help(
            advise(what, ["events", "games", "tables"].into_iter().chain(table_names()))
                .unwrap_or_else(|| "try `luckstone list tables`".into()),
        )),
    }
}

pub fn show(words: &[String], flags: &RuleFlags, rule: bool, limits: &Limits) -> Result<String> {
    let name = Name::alone("the command line", &words.join(" "));
    browse(flags, limits, |library, chosen| match library.event(&name, chosen) {
        Ok(event) if rule => Ok(text::rule_text(event.signature())),
        Ok(event) => Ok(text::show(&event, chosen.is_some(), library, width())),
        Err(error) => Err(error.help_if(instead_of(&name, "", library, chosen))),
    })
}

pub fn search(words: &[String], flags: &RuleFlags, limits: &Limits) -> Result<String> {
    let query = words.join(" ");
    let found = browse(flags, limits, |library, chosen| search::find(library, &query, chosen))?;
    if found.is_empty() {
        let error = Diagnostic::new(format!("no event covers \"{query}\""));
        return Err(
            error.help("try fewer or other words, or `luckstone list`, which shows every event by topic")
        );
    }
    Ok(text::suggestions(&found, MOST_FOUND, width()))
}

/// What a search finds, if a request names an event that no game has. `more` are further words.
pub fn instead_of_event(request: &Request, more: &str, limits: &Limits) -> Option<String> {
    let texts = |key| request.get(key).map(Item::names).into_iter().flatten().flatten().map(|name| name.text);
    let flags = RuleFlags {
        game: texts(Key::Game).next().filter(|game| game != "*"),
        rules: texts(Key::Rules).collect(),
    };
    let event = request.get(Key::Event)?.name().ok()?;
    browse(&flags, limits, |library, chosen| Ok(instead_of(&event, more, library, chosen))).ok()?
}

fn instead_of(event: &Name, more: &str, library: &Library, chosen: Option<&Arc<Game>>) -> Option<String> {
    let query = (!library.knows(event)).then(|| format!("{} {more}", event.text))?;
    let found = search::find(library, &query, chosen).ok().filter(|found| !found.is_empty())?;
    let text = text::suggestions(&found, MOST_SUGGESTED, width() - "  = help: ".len());
    Some(format!("these questions may be what you want:\n\n{}", text.trim_end()))
}
