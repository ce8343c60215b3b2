//! The catalogue as text: `list`, `show`, and the reference of events in the docs.

use std::sync::Arc;

use super::markup::Markup;
use super::terminal::table;
use crate::diagnostic::Result;
use crate::games::catalogue::{self, about, changes, one_line};
use crate::games::{Game, Games};
use crate::lang::ast::ItemKind;
use crate::lang::{Definition, Parameter, Signature, Table};
use crate::text::names::listed;

const DAGGER: &str = "† was read from the game's source, and not run.";

fn headings<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(str::to_owned).to_vec()
}

pub fn list_events<'s>(events: impl Iterator<Item = &'s Signature>) -> String {
    let rows = events.map(|event| vec![event.name().to_owned(), about(event).question]);
    table(headings(["event", "question"]), rows) + "\n"
}

pub fn list_games(games: &Games) -> Result<String> {
    let row = |game: &Arc<Game>| {
        let book = game.built_in_rules()?;
        let events: Vec<_> = book.events().map(|event| event.item.name.text.as_str()).collect();
        let events = if book.is_partly_checked() {
            events.join(", ")
        } else {
            format!("all {} of vanilla", events.len())
        };
        let base = listed(game.lineage().nth(1).map(Game::name));
        Ok(vec![game.name().to_owned(), game.title().to_owned(), game.version().to_owned(), base, events])
    };
    let rows: Vec<_> = games.all().iter().map(row).collect::<Result<_>>()?;
    Ok(table(headings(["game", "title", "version", "base", "events"]), rows.into_iter()) + "\n")
}

/// A table of facts: all its columns if they fit on a line, else the first few.
pub fn list_table(facts: &Table, doc: &str) -> String {
    const MOST_COLUMNS: usize = 10;
    let columns: Vec<usize> = (0..facts.columns().len()).take(MOST_COLUMNS).collect();
    let rows = (0..facts.len())
        .map(|row| columns.iter().map(|&column| facts.cell(row, column).to_owned()).collect());
    let header = columns.iter().map(|&column| facts.columns()[column].clone()).collect();
    let doc = if doc.is_empty() { String::new() } else { format!("{doc}\n\n") };
    format!("{doc}{}\n", table(header, rows))
}

fn default_of(param: &Parameter) -> String {
    use crate::lang::ast::ExprKind;
    match param.default.as_ref().map(|default| (&default.kind, default.span.text())) {
        None => "required".to_owned(),
        Some((ExprKind::Word(word), _)) => word.text.clone(),
        Some((ExprKind::Int(_) | ExprKind::Name(_), text)) => text.to_owned(),
        Some((ExprKind::Choose(_, _, last), _)) if let ExprKind::Word(word) = &last.kind => {
            format!("{}, or derived", word.text)
        }
        Some(_) => "derived".to_owned(),
    }
}

const PARAMS: [&str; 4] = ["parameter", "takes", "default", "meaning"];

fn param_rows(event: &Signature) -> impl Iterator<Item = Vec<String>> {
    event.params.iter().map(|param| {
        vec![param.name.text.clone(), param.domain.to_string(), default_of(param), one_line(&param.doc)]
    })
}

fn outcome_rows(event: &Signature) -> impl Iterator<Item = Vec<String>> {
    let named = event.outcomes.iter().map(|outcome| vec![outcome.name.text.clone(), one_line(&outcome.doc)]);
    named.chain(
        event.gives_items().then(|| vec!["(each item)".to_owned(), "How many of it there are.".to_owned()]),
    )
}

/// A line for each game: how its event differs from its base's. Games that say the same share one.
fn differences(event: &Signature, game: &Game, games: &[&Game]) -> Vec<(Vec<String>, String)> {
    let mut lines: Vec<(Vec<String>, String)> = Vec::new();
    for other in games {
        let theirs = catalogue::built_in(other, event.name());
        let own = (other.name() == game.name()).then_some(event);
        let (Some(theirs), Some(base)) =
            (own.or(theirs.as_ref().map(|question| &question.signature)), &other.base)
        else {
            continue;
        };
        let changes = changes(theirs, other);
        let said = match (
            base.built_in_rules().is_ok_and(|book| book.offers(&event.event.item.name)),
            changes.is_empty(),
        ) {
            (false, true) => format!("New here: {} does not have it.", base.name()),
            (true, true) => format!("As {}.", base.name()),
            (_, false) => format!("From {}: {}", base.name(), changes.join(" ")),
        };
        match lines.iter_mut().find(|line| line.1 == said) {
            Some(line) => line.0.push(other.name().to_owned()),
            None => lines.push((vec![other.name().to_owned()], said)),
        }
    }
    lines
}

fn example(event: &Signature, game: &Game, is_default: bool) -> Option<String> {
    let arguments = Some(about(event).example).filter(|example| !example.is_empty())?;
    let quoted = arguments
        .split(' ')
        .map(|word| if word.contains('*') { format!("'{word}'") } else { word.to_owned() });
    let game = if is_default { String::new() } else { format!(" game={}", game.name()) };
    Some(format!("luckstone ask {} {}{game}", event.name(), quoted.collect::<Vec<_>>().join(" ")))
}

/// All about one event. With `is_chosen`, the differences are those on the way to this game alone.
pub fn show(event: &Signature, game: &Game, is_chosen: bool, games: &Games) -> Result<String> {
    let about = about(event);
    let mut text = format!("{} in {}\n\n{}\n\n", event.name(), game.title(), about.question);
    if !event.params.is_empty() {
        text += &(table(headings(PARAMS), param_rows(event)) + "\n\n");
    }
    text += &(table(headings(["outcome", "meaning"]), outcome_rows(event)) + "\n\n");
    let mut lineage: Vec<&Game> = game.lineage().collect();
    lineage.reverse();
    let held_fixed =
        [about.held_fixed].into_iter().chain(lineage.iter().skip(1).map(|game| one_line(game.doc())));
    let held_fixed: Vec<_> = held_fixed.filter(|part| !part.is_empty()).collect();
    if !held_fixed.is_empty() {
        text += &format!("Held fixed: {}\n\n", held_fixed.join(" "));
    }
    let compared = if is_chosen { lineage } else { games.all().iter().map(|game| &**game).collect() };
    let differences = differences(event, game, &compared);
    if !differences.is_empty() && event.event.layers()[0].item.span.source.built_in | is_chosen {
        text += "How games differ from their bases:\n";
        text.extend(differences.iter().map(|(names, said)| format!("  {}. {said}\n", listed(names))));
        text += "\n";
    }
    if text.contains('†') {
        text += &format!("{DAGGER}\n\n");
    }
    text.extend(
        example(event, game, game.name() == games.default_game()?.name())
            .map(|example| format!("Example: {example}\n")),
    );
    Ok(text.trim_end().to_owned() + "\n")
}

/// The text of an event's rule, and of every function, kit and inline table that it uses.
pub fn rule_text(event: &Signature) -> String {
    let mut used: Vec<&Arc<Definition>> = Vec::new();
    for definition in [&event.event].into_iter().chain(&event.reached).flat_map(|found| found.layers()) {
        if !matches!(definition.item.kind, ItemKind::Param(_))
            && used.iter().all(|known| !Arc::ptr_eq(known, definition))
        {
            used.push(definition);
        }
    }
    let text = |definition: &Arc<Definition>| {
        let item = &definition.item;
        let source = &item.span.source.text[..item.span.start];
        let indent = &source[source.trim_end_matches(' ').len()..];
        let doc = item.doc.lines().map(|line| format!("## {line}").trim_end().to_owned());
        let code = item.span.text().lines().map(|line| line.strip_prefix(indent).unwrap_or(line).to_owned());
        format!("# {:?}\n{}\n", item.span, doc.chain(code).collect::<Vec<_>>().join("\n"))
    };
    used.into_iter().map(text).collect::<Vec<_>>().join("\n")
}

/// `docs/events.md`.
pub fn reference(games: &Games) -> Result<String> {
    let events = catalogue::events(games)?;
    let default = games.default_game()?;
    let markdown = |header: Vec<String>, rows: &mut dyn Iterator<Item = Vec<String>>| {
        let line = |cells: Vec<String>| {
            format!(
                "| {} |\n",
                cells.iter().map(|cell| cell.replace("**", "\\*\\*")).collect::<Vec<_>>().join(" | ")
            )
        };
        let rule = "---|".repeat(header.len());
        format!("{}|{rule}\n{}\n", line(header), rows.map(line).collect::<String>())
    };
    let links: Vec<_> = events.iter().map(|event| format!("[{0}](#{0})", event.1.signature.name())).collect();
    let mut text = format!(
        "# Events\n\n<!-- Made from the rule files: luckstone list reference > docs/events.md -->\n\n\
         Parameters and outcomes are those of {}, or of the first variant that has the event. \
         `luckstone show EVENT --game G` gives any other game's. A game that is not named under an event does not have it. \
         A statement marked {DAGGER}\n\n{}\n",
        default.title(),
        links.join(" · "),
    );
    let all: Vec<&Game> = games.all().iter().map(|game| &**game).collect();
    for (game, question) in &events {
        let (event, about) = (&question.signature, about(&question.signature));
        text += &format!("\n## {}\n\n{}\n\n", event.name(), about.question);
        text.extend(
            example(event, game, game.name() == default.name()).map(|example| format!("    {example}\n\n")),
        );
        text += &markdown(headings(PARAMS), &mut param_rows(event));
        text += &markdown(headings(["outcome", "meaning"]), &mut outcome_rows(event));
        text += &format!("Held fixed: {}\n\n", about.held_fixed);
        for (names, said) in differences(event, game, &all) {
            text += &format!(
                "- **{}.** {}\n",
                Markup::Markdown.escape(&listed(names)),
                said.replace("**", "\\*\\*")
            );
        }
    }
    Ok(text)
}
