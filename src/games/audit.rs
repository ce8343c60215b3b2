//! Holds the built-in rules to more than a user's: what would earn a warning there is an error.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Games;
use crate::diagnostic::{Diagnostic, Source};
use crate::lang::{self, Rulebook, Space, parse};
use crate::limits::Limits;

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
    book.apply(&file.entries, "", &super::Embedded, &limits).unwrap();
    let slip = book.all(Space::Event).find(|event| event.item.name.key == "slip").unwrap();
    let found: Vec<_> =
        lang::audit(&book, slip).unwrap().warnings().iter().map(Diagnostic::one_line).collect();
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(
        found.iter().zip(["Archon", "\"mr\"", "huge"]).all(|(found, meant)| found.contains(meant)),
        "{found:?}"
    );
}
