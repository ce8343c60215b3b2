//! What the games have and how they differ, read from the rule files and their `##` comments.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::{Game, Games};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::ast::Change;
use crate::lang::{self, Definition, Extras, Question, Rulebook, Signature, Space, Table};
use crate::limits::Limits;
use crate::text::names::{Name, fold, listed, suggest};

/// A built-in event in a built-in game, if the game has it.
pub fn built_in(game: &Game, event: &str) -> Option<Question> {
    let book = game.built_in_rules().ok().filter(|_| game.is_built_in())?;
    let event = book.event(&fold(event))?;
    lang::of_event(&book, event, Extras::default(), &Limits::default()).ok()
}

/// The built-in games whose version of an event passes a test, as a list for a message.
pub fn games_where(games: &Games, event: &str, test: impl Fn(&Signature) -> bool) -> Option<String> {
    let passes = |game: &&Arc<Game>| built_in(game, event).is_some_and(|question| test(&question.signature));
    let names: Vec<&str> = games.all().iter().filter(passes).map(|game| game.name()).collect();
    (!names.is_empty()).then(|| listed(names))
}

/// The event that a user named, or why this game does not have it.
pub fn find_event<'b>(
    games: &Games,
    game: &Game,
    book: &'b Rulebook,
    name: &Name,
) -> Result<&'b Arc<Definition>> {
    if let Some(event) = book.find(Space::Event, name).filter(|_| book.offers(name)) {
        return Ok(event);
    }
    Err(match games_where(games, &name.key, |_| true) {
        Some(others) => {
            let error =
                format!("`{}` has not been checked for {}, or does not exist there", name.text, game.name());
            let error = Diagnostic::new(error).help(format!("the games that have it are {others}"));
            error.help_if(book.how_to_offer(&name.key))
        }
        None => {
            let books: Vec<_> = games.all().iter().filter_map(|game| game.built_in_rules().ok()).collect();
            let everywhere =
                books.iter().flat_map(|book| book.events()).map(|event| event.item.name.text.as_str());
            let known: BTreeSet<&str> =
                everywhere.chain(book.names(Space::Event, &name.span.source)).collect();
            Diagnostic::new(format!("there is no event \"{}\"", name.text)).help(
                suggest(&name.text, known).unwrap_or_else(|| "`luckstone list` shows the events".into()),
            )
        }
    }
    .at(&name.span))
}

/// An event's documentation, in its parts.
#[derive(Default)]
pub struct About {
    pub question: String,
    /// Further paragraphs, which say what else a reader should know.
    pub notes: String,
    pub topic: String,
    /// The words that people would search for, with commas between them.
    pub keywords: String,
    /// The name of the outcome that people come for, then perhaps a comma and its wording.
    pub main_outcome: String,
    /// The outcomes that are told straight after it, with commas between them.
    pub next_outcomes: String,
    /// The outcome by whose chance points are compared for safety.
    pub danger: String,
    pub held_fixed: String,
    /// The arguments of an `ask` that runs.
    pub example: String,
}

pub fn about(signature: &Signature) -> About {
    let mut about = About::default();
    for paragraph in signature.event.layers()[0].item.doc().split("\n\n").map(one_line) {
        let (part, text) = match paragraph.split_once(':') {
            Some(("Topic", text)) => (&mut about.topic, text),
            Some(("Keywords", text)) => (&mut about.keywords, text),
            Some(("Main outcome", text)) => (&mut about.main_outcome, text),
            Some(("Next outcomes", text)) => (&mut about.next_outcomes, text),
            Some(("Danger", text)) => (&mut about.danger, text),
            Some(("Held fixed", text)) => (&mut about.held_fixed, text),
            Some(("Example", text)) => (&mut about.example, text),
            Some(("Note", text)) => (&mut about.notes, text),
            _ if about.question.is_empty() => (&mut about.question, paragraph.as_str()),
            _ => (&mut about.notes, paragraph.as_str()),
        };
        *part = format!("{part} {}", text.trim()).trim().to_owned();
    }
    about
}

pub fn one_line(doc: &str) -> String {
    doc.replace('\n', " ")
}

/// The user's files that make the event other than it is in the built-in game. They override or amend
/// something that it uses, or have an event of the same name.
pub fn changing_files<'s>(signature: &'s Signature, game: &Game) -> impl Iterator<Item = &'s str> {
    let event = &signature.event;
    let is_built_in_name = |book: Arc<Rulebook>| book.event(&event.item.name.key).is_some();
    let hides_an_event = !event.is_built_in() && game.built_in_rules().is_ok_and(is_built_in_name);
    let changes = move |used: &&Arc<Definition>| {
        !used.is_built_in() && (used.item.change != Change::New || hides_an_event && Arc::ptr_eq(used, event))
    };
    signature
        .definitions()
        .filter(changes)
        .filter_map(|used| used.item.span.source.name.rsplit(['/', '\\']).next())
}

/// How `game` changes the event from its base: what its overrides of anything that the event
/// uses say of themselves.
pub fn changes(signature: &Signature, game: &Game) -> Vec<String> {
    let change = |used: &Arc<Definition>| {
        let said = one_line(used.item.doc().split("\n\n").next().unwrap_or_default());
        let unsaid = || (!game.is_built_in()).then(|| format!("`{}` is changed.", used.item.name.text));
        if said.is_empty() { unsaid() } else { Some(said) }
    };
    let own =
        signature.definitions().filter(|used| used.game == game.name() && used.item.change != Change::New);
    own.filter_map(change).unique().collect()
}

/// The tables whose rows have pages on the wiki, as the rules list them.
pub fn linked_tables(book: &Rulebook) -> Vec<Arc<Table>> {
    let table = |key: &str| book.table(book.find_public(Space::Value, key)?).ok();
    table("tables_with_wiki_pages").map_or_else(Vec::new, |list| list.names().filter_map(table).collect())
}
