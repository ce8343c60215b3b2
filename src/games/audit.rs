//! Holds the built-in rules to more than a user's: what would earn a warning there is an error.

use std::sync::Arc;

use super::embedded::INDEX;
use super::{Embedded, Games};
use crate::diagnostic::Source;
use crate::lang::ast::Entry;
use crate::lang::{self, Lints, Rulebook, parse};
use crate::limits::Limits;
use crate::text::Load;

fn books() -> Vec<Arc<Rulebook>> {
    let games = Games::built_in().unwrap_or_else(|error| panic!("{error}"));
    games.all().iter().map(|game| game.built_in_rules().unwrap_or_else(|error| panic!("{error}"))).collect()
}

/// Passes if the events have nothing that any lint finds in every game that reaches it.
fn audit(books: &[Arc<Rulebook>]) -> Result<(), String> {
    let each = books.iter().flat_map(|book| book.events().map(move |event| lang::audit(book, event)));
    let lints = Lints::merged(&each.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?);
    lints.enforce().map_err(|error| error.to_string())?;
    lints.warnings().first().map_or(Ok(()), |warning| Err(warning.to_string()))
}

/// Audits an event called `slip` as if it were built in.
fn audit_slip(text: &str) -> Result<(), String> {
    let (mut book, limits) = (Rulebook::clone(&books()[0]), Limits::default());
    let slip = format!("{text}\noffers slip").leak();
    let file = parse::file(&Source::built_in("slip.rules", slip), &limits).unwrap();
    book.apply(&file.entries, "", &Embedded, &limits).unwrap();
    audit(&[book.into()])
}

#[test]
fn no_built_in_rule_has_a_misspelt_word_or_column() {
    audit(&books()).unwrap_or_else(|slip| panic!("{slip}"));
}

#[test]
fn a_slip_in_a_built_in_rule_would_be_found() {
    for (text, meant) in [
        ("event slip { param monster; outcome x = 0 && monster == 'Archn' }", "\"Archon\""),
        ("event slip { param monster; outcome x = 0 && monster.mrr }", "\"mr\""),
        ("event slip { param monster; outcome x = monster.size == 'hug' }", "\"huge\""),
    ] {
        assert!(audit_slip(text).unwrap_err().contains(meant), "{text}");
    }
}

#[test]
fn asking_whether_a_word_was_given_is_no_slip() {
    assert_eq!(audit_slip("event slip { param monster; outcome x = asked(monster) }"), Ok(()));
}

#[test]
fn the_index_has_what_each_file_defines_and_every_definition_fits() {
    assert!(INDEX.len() > 50);
    for (path, file) in INDEX.iter() {
        let defined =
            file.entries(&Embedded.load(path, &Source::new("", "")).unwrap()).iter().map(
                |entry| match entry {
                    Entry::Item(item) => &item.name.key,
                    Entry::Renamed { old, .. } => &old.key,
                    other => panic!("{path} is indexed, and has {other:?}"),
                },
            );
        assert_eq!(defined.collect::<Vec<_>>(), file.keys().collect::<Vec<_>>(), "{path}");
    }
    assert!(books().iter().all(|book| book.definitions().count() > 100));
}
