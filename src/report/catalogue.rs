//! The catalogue as text: `list`, `show` and what a search finds.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::terminal::table;
use super::words::printable;
use crate::diagnostic::Result;
use crate::games::catalogue::{self, changes, one_line};
use crate::games::library::{Library, Listed, by_topic};
use crate::games::{Game, Games};
use crate::lang::ast::{ExprKind, Form};
use crate::lang::{Definition, Parameter, Signature, Table};
use crate::request::Request;
use crate::scenario;
use crate::search::Suggestion;
use crate::text::names::listed;

pub const DAGGER: &str = "What is marked † was read from the game's source, and not run.";
/// A name longer than this has its text on the next line.
const WIDEST_NAME: usize = 26;

/// A paragraph whose lines hang under the end of `lead`. A user's text must not steer the terminal.
pub fn wrapped(lead: &str, text: &str, width: usize) -> String {
    let hanging = " ".repeat(textwrap::core::display_width(lead));
    let options = textwrap::Options::new(width)
        .initial_indent(lead)
        .subsequent_indent(&hanging)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&printable(text), options).trim_end().to_owned() + "\n"
}

/// The room that names take in a column, which leaves at least half of a line for their texts.
fn name_width<'n>(names: impl Iterator<Item = &'n str>, width: usize) -> usize {
    names.map(|name| name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME).min(width / 2 - 4)
}

/// A name, with its text beside it.
fn entry(name: &str, text: &str, room: usize, width: usize) -> String {
    match name.chars().count() > room {
        true => format!("  {name}\n{}", wrapped(&" ".repeat(room + 4), text, width)),
        false => wrapped(&format!("  {name:room$}  "), text, width),
    }
}

/// Nothing at all if there are no entries.
fn section(heading: &str, entries: impl Iterator<Item = [String; 2]>, width: usize) -> String {
    let entries: Vec<_> = entries.collect();
    let room = name_width(entries.iter().map(|[name, _]| name.as_str()), width);
    let lines: String = entries.iter().map(|[name, text]| entry(name, text, room, width)).collect();
    if lines.is_empty() { lines } else { format!("{heading}\n{lines}") }
}

/// The parts that have anything in them, with empty lines between.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.trim().is_empty()).join("\n")
}

pub fn list_events(events: &[Listed], width: usize) -> String {
    let room = name_width(events.iter().map(Listed::name), width);
    let topics = by_topic(events).into_iter().map(|(topic, events)| {
        let lines = events.iter().map(|event| entry(event.name(), &event.about.question, room, width));
        wrapped("", topic, width) + &lines.collect::<String>()
    });
    let next = "`luckstone show EVENT` describes an event, and `luckstone search WORDS` finds one.";
    paragraphs(topics.chain([wrapped("", next, width)]))
}

/// The first few questions, each with its command, and then the names of the other events.
pub fn suggestions(found: &[Suggestion], most: usize, width: usize) -> String {
    let (shown, others) = found.split_at(most.min(found.len()));
    let shown = shown.iter().map(|Suggestion { question, request, remarks, .. }| {
        let remarks: String = remarks.iter().map(|remark| wrapped("  ", remark, width)).collect();
        format!("{}  {}\n{remarks}", wrapped("", question, width), command(request))
    });
    let others = listed(others.iter().filter_map(|other| other.event.as_ref()));
    let others = (!others.is_empty()).then(|| wrapped("", &format!("See also {others}."), width));
    paragraphs(shown.chain(others))
}

/// It stays on one line, so that it can be copied.
fn command(request: &Request) -> String {
    printable(&request.to_line())
}

pub fn list_games(games: &Games) -> Result<String> {
    let row = |game: &Arc<Game>| {
        let book = game.built_in_rules()?;
        let events: Vec<_> = book.events().map(|event| event.item.name.text.as_str()).collect();
        let events = match book.is_partly_checked() {
            true => events.join(", "),
            false => format!("all {} of vanilla", events.len()),
        };
        let base = listed(game.lineage().nth(1).map(Game::name));
        Ok(vec![game.name().to_owned(), game.title().to_owned(), game.version().to_owned(), base, events])
    };
    let rows: Vec<_> = games.all().iter().map(row).collect::<Result<_>>()?;
    Ok(table(&["game", "title", "version", "base", "events"], rows.into_iter()) + "\n")
}

/// A table of facts: all its columns if they fit on a line, else the first few.
pub fn list_table(facts: &Table, doc: &str) -> String {
    const MOST_COLUMNS: usize = 10;
    let header: Vec<_> = facts.columns().take(MOST_COLUMNS).collect();
    let row = |row| (0..header.len()).map(|column| facts.cell(row, column).to_owned()).collect();
    let doc = if doc.is_empty() { String::new() } else { format!("{doc}\n\n") };
    format!("{doc}{}\n", table(&header, (0..facts.len()).map(row)))
}

/// None for a parameter that must be given.
pub fn default_of(param: &Parameter) -> Option<String> {
    let default = param.default.as_ref()?;
    Some(match &default.kind {
        ExprKind::Word(word) => word.text.clone(),
        ExprKind::Int(_) | ExprKind::Name(_) => default.span.text().to_owned(),
        ExprKind::Choose(_, _, last) if let ExprKind::Word(word) = &last.kind => {
            format!("{}, or worked out from the others", word.text)
        }
        _ => "worked out from the others".to_owned(),
    })
}

fn describe(param: &Parameter) -> [String; 2] {
    let default =
        default_of(param).map_or("must be given".into(), |default| format!("by default it is {default}"));
    let (doc, takes) = (one_line(&param.doc), &param.domain);
    let text = match doc.to_lowercase().contains("by default") {
        true => format!("{doc} It takes {takes}."),
        false => format!("{doc} It takes {takes}, and {default}."),
    };
    [param.name.text.clone(), text.trim_start().to_owned()]
}

/// Each outcome's name and meaning.
pub(super) fn outcomes(event: &Signature) -> impl Iterator<Item = [String; 2]> {
    let named =
        event.outcomes.iter().map(|outcome| [outcome.name.text.clone(), one_line(&outcome.meaning())]);
    named.chain(event.gives_items().then(|| ["(each item)", "How many of it there are."].map(str::to_owned)))
}

/// How each game's event differs from its base's, and the games of which that is said.
pub(super) fn differences(event: &Signature, game: &Game, games: &[&Game]) -> Vec<(String, String)> {
    let mut lines: IndexMap<String, Vec<&str>> = IndexMap::new();
    for other in games {
        let built_in = catalogue::built_in(other, event.name());
        let own = (other.name() == game.name()).then_some(event);
        let theirs = own.or(built_in.as_ref().map(|question| &question.signature));
        let (Some(theirs), Some(base)) = (theirs, &other.base) else { continue };
        let is_inherited = base.built_in_rules().is_ok_and(|book| book.offers(&event.event.item.name));
        let said = match &changes(theirs, other)[..] {
            [] if is_inherited => format!("As {}.", base.name()),
            [] => format!("New here: {} does not have it.", base.name()),
            changes => format!("From {}: {}", base.name(), changes.join(" ")),
        };
        lines.entry(said).or_default().push(other.name());
    }
    lines.into_iter().map(|(said, names)| (listed(names), said)).collect()
}

pub fn is_built_in(event: &Signature) -> bool {
    event.event.layers()[0].item.span.source.built_in
}

/// All about one event. With `is_chosen`, the differences are those on the way to its game alone.
pub fn show(event: &Listed, is_chosen: bool, library: &Library, width: usize) -> String {
    let (signature, game, about) = (event.signature(), &event.game, &event.about);
    let prose = |text: &str| wrapped("", text, width);
    let mut lineage: Vec<&Game> = game.lineage().collect();
    lineage.reverse();
    let held_fixed = lineage.iter().skip(1).map(|game| one_line(&game.doc()));
    let held_fixed =
        [about.held_fixed.clone()].into_iter().chain(held_fixed).filter(|part| !part.is_empty()).join(" ");
    let compared = match is_chosen {
        true => lineage,
        false if is_built_in(signature) => library.games.all().iter().map(|game| &**game).collect(),
        false => Vec::new(),
    };
    let difference = |(names, said)| wrapped("  - ", &format!("{names}. {said}"), width);
    let differences: String = differences(signature, game, &compared).into_iter().map(difference).collect();
    let unless_empty = |part: &str, text: String| if part.is_empty() { String::new() } else { text };

    let text = paragraphs([
        prose(&format!("{} in {}", event.name(), game.title())),
        prose(&about.question),
        prose(&about.notes),
        section("Parameters", signature.params.iter().map(describe), width),
        section("Outcomes", outcomes(signature), width),
        unless_empty(&held_fixed, prose(&format!("Held fixed: {held_fixed}"))),
        unless_empty(&differences, format!("How games differ from their bases\n{differences}")),
    ]);
    let dagger = if text.contains('†') { prose(DAGGER) } else { String::new() };
    let example = format!("Example\n  {}\n", command(&scenario::example(library, event)));
    paragraphs([text, dagger, unless_empty(&about.example, example)])
}

/// The text of an event's rule, and of every function, kit and inline table that it uses.
pub fn rule_text(event: &Signature) -> String {
    let used = event.definitions().filter(|used| used.item.form != Form::Param);
    let text = |definition: &Arc<Definition>| {
        let item = &definition.item;
        let source = &item.span.source.text[..item.span.start];
        let indent = &source[source.trim_end_matches(' ').len()..];
        let doc = item.doc();
        let doc = doc.lines().map(|line| format!("## {line}").trim_end().to_owned());
        let code = item.span.text().lines().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned());
        let reach = if item.is_private { "private to its file" } else { "can be overridden" };
        format!("# {:?} ({reach})\n{}\n", item.span, doc.chain(code).join("\n"))
    };
    used.unique_by(|used| Arc::as_ptr(used)).map(text).join("\n")
}
