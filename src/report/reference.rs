//! The reference of events in the docs: an index, and a page for each topic. And that of the columns.

use itertools::Itertools;

use super::catalogue::{DAGGER, default_of, differences, outcomes};
use super::rows::Listing;
use crate::diagnostic::Result;
use crate::games::Game;
use crate::games::catalogue::one_line;
use crate::games::library::{Library, Listed, by_topic};
use crate::scenario;

const MARK: &str = "<!-- Made from the rule files by `cargo run -- manual docs`. -->";

pub struct Page {
    pub file: String,
    pub text: String,
}

pub fn is_ours(page: &str) -> bool {
    page.starts_with(MARK)
}

pub fn pages(library: &Library) -> Result<Vec<Page>> {
    let events = library.events(None)?;
    let mut index = format!(
        "{MARK}\n\n# Events\n\nEach topic has a page that gives its events' parameters and outcomes, and says how the games \
         differ.\nThe pages describe {}, or else the first variant that has the event, and\n`luckstone show EVENT --game G` \
         describes any other game. A game that is not named under an event does not have it.\n",
        library.games.default_game()?.title(),
    );
    let mut pages = Vec::new();
    for (topic, events) in by_topic(&events) {
        let letters = topic.to_lowercase().replace('\'', "");
        let words = letters.split(|c: char| !c.is_alphanumeric());
        let file = words.filter(|word| !word.is_empty()).join("-") + ".md";
        let link =
            |event: &&Listed| vec![format!("[{0}]({file}#{0})", event.name()), event.about.question.clone()];
        index +=
            &format!("\n## [{topic}]({file})\n\n{}", table(&["Event", "Question"], events.iter().map(link)));
        let sections: String = events.iter().map(|event| section(event, library)).collect();
        let dagger = if sections.contains('†') { format!(" {DAGGER}") } else { String::new() };
        let text =
            format!("{MARK}\n\n# {topic}\n\nThe [index](README.md) lists every topic.{dagger}\n{sections}");
        pages.push(Page { file, text });
    }
    if index.contains('†') {
        index += &format!("\n{DAGGER}\n");
    }
    pages.insert(0, Page { file: "README.md".into(), text: index });
    Ok(pages)
}

/// The page on the columns of the two CSV files.
pub fn columns() -> String {
    let section = |listing: Listing| {
        let rows = listing.legend().map(|(names, meaning)| vec![names, meaning.to_owned()]);
        format!("\n## {}\n\n{}", listing.file(), table(&["Column", "Meaning"], rows))
    };
    format!(
        "<!-- Made from src/scenario/headings.rs by `cargo run -- manual docs`. -->\n\n# Columns\n\n\
         [Results](results.md#columns) says how the files are laid out.\n{}{}",
        section(Listing::Summary),
        section(Listing::Distribution),
    )
}

fn section(event: &Listed, library: &Library) -> String {
    let (signature, about) = (event.signature(), &event.about);
    let params = signature.params.iter().map(|param| {
        let default = default_of(param).unwrap_or_else(|| "required".into());
        vec![param.name.text.clone(), param.domain.to_string(), default, one_line(&param.doc)]
    });
    let games: Vec<&Game> = library.games.all().iter().map(|game| &**game).collect();
    let difference = |(names, said): (String, String)| format!("- **{names}.** {}\n", escaped(&said));
    let parts = [
        format!("## {}", event.name()),
        escaped(&about.question),
        escaped(&about.notes),
        format!("    {}", scenario::example(library, event).to_line()),
        table(&["Parameter", "Takes", "Default", "Meaning"], params),
        table(&["Outcome", "Meaning"], outcomes(signature).map(Vec::from)),
        format!("Held fixed: {}", escaped(&about.held_fixed)),
        differences(signature, &event.game, &games).into_iter().map(difference).collect(),
    ];
    parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n{}\n", part.trim_end())).collect()
}

/// Nothing at all if there are no rows.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cell = |text: &String| escaped(text).replace('|', "\\|");
    let rows: String = rows.map(|row| format!("| {} |\n", row.iter().map(cell).join(" | "))).collect();
    let rule = "---|".repeat(header.len());
    if rows.is_empty() { rows } else { format!("| {} |\n|{rule}\n{rows}", header.join(" | ")) }
}

/// Documentation is Markdown already, but for the asterisks of "18/**".
fn escaped(text: &str) -> String {
    text.replace("**", "\\*\\*")
}
