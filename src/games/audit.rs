//! Holds the built-in rules to more than a user's: what would earn a warning there is an error.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Embedded, Games};
use crate::diagnostic::{Diagnostic, Source};
use crate::lang::ast::{Entry, File, Game};
use crate::lang::{self, Rulebook, Space, parse};
use crate::limits::Limits;
use crate::text::Load;

/// What is doubtful in every game that reaches it. A word or a column that some game has is no slip.
fn slips(books: impl Iterator<Item = Arc<Rulebook>>) -> Vec<Diagnostic> {
    let mut found = BTreeMap::new();
    for book in books {
        for event in book.events() {
            for (spot, doubt) in lang::audit(&book, event).unwrap_or_else(|error| panic!("{error}")).checked {
                let so_far = found.entry(spot).or_insert_with(|| doubt.clone());
                *so_far = so_far.take().and(doubt);
            }
        }
    }
    found.into_values().flatten().collect()
}

fn books() -> Vec<Arc<Rulebook>> {
    let games = Games::built_in().unwrap_or_else(|error| panic!("{error}"));
    games.all().iter().map(|game| game.built_in_rules().unwrap_or_else(|error| panic!("{error}"))).collect()
}

#[test]
fn no_built_in_rule_has_a_misspelt_word_or_column() {
    let slips: Vec<_> = slips(books().into_iter()).iter().map(ToString::to_string).collect();
    assert!(slips.is_empty(), "{}", slips.join("\n"));
}

#[test]
fn a_slip_in_a_built_in_rule_would_be_found() {
    let text = r#"event slip {
        param monster
        outcome x = 0 && (monster == "Archn" || monster.mrr > 0 || monster.size == "hug" || monster == "Archon")
}"#;
    let (mut book, limits) = (Rulebook::clone(&books()[0]), Limits::default());
    let file = parse::file(&Source::built_in("slip.rules", text), &limits).unwrap();
    book.apply(&file.entries, "", &Embedded, &limits).unwrap();
    let slip = book.all(Space::Event).find(|event| event.item.name.key == "slip").unwrap();
    let found: Vec<_> =
        lang::audit(&book, slip).unwrap().warnings().iter().map(Diagnostic::one_line).collect();
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(
        found.iter().zip(["Archon", "\"mr\"", "huge"]).all(|(found, meant)| found.contains(meant)),
        "{found:?}"
    );
}

/// All that an outline tells of a file.
fn outline(file: &File) -> Vec<String> {
    let entry = |entry: &Entry| match entry {
        Entry::Item(item) => {
            format!("{:?}", (&item.name, item.change, item.is_private, item.form, item.span.text()))
        }
        other => format!("{other:?}"),
    };
    let game = |game: &Game| {
        let Game { name, base, heading, title, version, aliases, formerly, is_default, entries } = game;
        let entries: Vec<_> = entries.iter().map(entry).collect();
        format!("{:#?}", (name, base, heading, title, version, aliases, formerly, is_default, entries))
    };
    file.entries.iter().map(entry).chain(file.games.iter().map(game)).collect()
}

#[test]
fn the_layout_of_every_built_in_file_shows_what_it_defines() {
    let paths: Vec<_> = Embedded::iter().filter(|path| path.ends_with(".rules")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let built_in = Embedded.load(&path, &Source::new("", "")).unwrap();
        let whole = Source::new(&*path, &*built_in.text);
        let [outlined, parsed] = [built_in, whole]
            .map(|source| parse::file(&source, &Limits::default()).unwrap_or_else(|error| panic!("{error}")));
        assert_eq!(outline(&outlined), outline(&parsed), "{path}");
    }
}
