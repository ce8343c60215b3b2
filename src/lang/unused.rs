//! A user's definitions that nothing uses. In a game, such a one was meant to change something.

use rustc_hash::FxHashSet;

use super::ast::{Change, Form, Item};
use super::definition::Space;
use super::lex::{self, Kind};
use super::question::Question;
use super::rulebook::Rulebook;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::Limits;
use crate::text::names::fold;

/// Refuses what a user's game defines, and neither the question nor any of the user's definitions
/// mentions, `in_any_game` included. Outside a game it warns, and only of what has a built-in name.
pub fn check_unused<'i>(
    question: &mut Question,
    mut in_any_game: impl Iterator<Item = &'i Item>,
    limits: &Limits,
) -> Result<()> {
    let book = &*question.book;
    let layers = book.by_users().flat_map(|last| std::iter::successors(Some(last), |it| it.earlier.as_ref()));
    let own: Vec<_> = layers.filter(|layer| !layer.is_built_in()).collect();
    let reached = question.signature.reached.iter().filter(|used| !used.is_built_in());
    let mut used: FxHashSet<_> = reached.map(|used| used.item.name.key.clone()).collect();
    in_any_game.try_for_each(|item| note_mentions(item, &mut used, limits))?;
    own.iter().try_for_each(|own| note_mentions(&own.item, &mut used, limits))?;

    for definition in own.iter().filter(|own| own.item.change == Change::New && own.item.form != Form::Event)
    {
        let (item, is_in_game) = (&definition.item, !definition.game.is_empty());
        let hidden = book.find_public(Space::of(item), &item.name.key);
        // The game's events keep their own parameter, whatever else mentions the new one.
        let is_outranked = item.form == Form::Param && hidden.is_some_and(|it| it.item.form == Form::Param);
        let is_used = used.contains(&item.name.key);
        if is_in_game && (!is_used || is_outranked) {
            return Err(changes_nothing(book, item, hidden.is_some()));
        } else if !is_used && hidden.is_some() {
            question.warnings.push(changes_nothing(book, item, true));
        }
    }
    Ok(())
}

/// Adds the keys of the names in a definition, but for the one that it defines.
fn note_mentions(item: &Item, keys: &mut FxHashSet<String>, limits: &Limits) -> Result<()> {
    let tokens = lex::tokens(&item.span.source.span(item.name.span.end..item.span.end), limits)?;
    keys.extend(tokens.iter().filter(|token| token.kind == Kind::Name).map(|name| fold(name.span.text())));
    Ok(())
}

fn changes_nothing(book: &Rulebook, item: &Item, has_built_in_name: bool) -> Diagnostic {
    let name = &item.name;
    let heading = item.span.source.text[item.span.start..name.span.end].trim_start_matches("private").trim();
    if has_built_in_name {
        let amend = format!("to change only a part of it, write `amend {heading}`");
        return name
            .span
            .error(format!("this `{}` changes nothing, since the game goes on using its own", name.text))
            .help(format!("to replace that, write `override {heading}`"))
            .help_if(matches!(item.form, Form::Table | Form::Kits).then_some(amend));
    }
    let space = Space::of(item);
    let built_in =
        book.names(space, &name.span.source).filter(|known| book.find_public(space, known).is_some());
    name.span
        .error(format!("`{}` changes nothing, since no rule uses it", name.text))
        .help_if(book.advise_among(space, name, built_in))
        .help("to replace a part of the game, write `override` and its name, which `luckstone show EVENT --rule` gives")
        .help("to keep it for other questions, move it out of the `game` block")
}
