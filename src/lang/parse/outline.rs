//! What a built-in file defines, found from its layout and without reading the definitions.
//!
//! An entry begins with a word at the left margin, or one step in from its `game`. It takes in the
//! lines below that are indented further, and those that close its brackets.

use std::sync::{Arc, OnceLock};

use super::Parser;
use crate::diagnostic::{Result, Span};
use crate::lang::ast::{Change, Entry, File, Form, Game, Item, Name};
use crate::limits::Limits;

/// The spaces ahead of the entries of a game.
const IN_A_GAME: usize = 4;

pub fn file(text: &Span, limits: &Limits) -> Result<File> {
    let mut file = File::default();
    for entry in entries(text, 0) {
        match item(&entry) {
            Some(item) => file.entries.push(item),
            None if entry.text().starts_with("game ") => file.games.push(game(&entry, limits)?),
            None => file.entries.push(Parser::new(&entry, limits)?.entry()?),
        }
    }
    Ok(file)
}

fn game(text: &Span, limits: &Limits) -> Result<Game> {
    let heading = text.source.span(text.start..text.start + text.text().find('{').unwrap_or_default());
    let mut game = Parser::new(&heading, limits)?.game_heading()?;
    for entry in entries(&text.source.span(text.start..text.end - 1), IN_A_GAME) {
        match item(&entry) {
            Some(item) => game.entries.push(item),
            None => Parser::new(&entry, limits)?.game_line(&mut game)?,
        }
    }
    Ok(game)
}

/// The entries that begin so many spaces from the margin.
fn entries(text: &Span, indent: usize) -> Vec<Span> {
    let (bytes, mut entries, mut start) = (text.text().as_bytes(), Vec::<Span>::new(), 0);
    for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
        let (line, at) = (bytes[start..end].trim_ascii_end(), text.start + start);
        start = end + 1;
        match (line.split_at_checked(indent), entries.last_mut()) {
            (Some((margin, [b'a'..=b'z', ..])), _) if margin.trim_ascii().is_empty() => {
                entries.push(text.source.span(at + indent..at + line.len()));
            }
            (Some((_, [first, ..])), Some(entry)) if *first != b'#' => entry.end = at + line.len(),
            _ => {}
        }
    }
    entries
}

/// A definition, from the first words of its text. Gives nothing for any other entry.
fn item(text: &Span) -> Option<Entry> {
    let (first, rest) = first_word(text.text());
    let (is_private, change, (keyword, rest)) = match first {
        "override" => (false, Change::Override, first_word(rest)),
        "amend" => (false, Change::Amend, first_word(rest)),
        "private" => (true, Change::New, first_word(rest)),
        _ => (false, Change::New, (first, rest)),
    };
    let (start, (name, rest)) = (text.end - rest.len(), first_word(rest));
    let form = match keyword {
        "event" => Form::Event,
        "fn" => Form::Fn { arity: rest.split_once(')')?.0.strip_prefix('(')?.split_terminator(',').count() },
        "param" => Form::Param,
        "let" => Form::Let,
        "var" => Form::Var,
        "table" => Form::Table,
        "kits" => Form::Kits,
        _ => return None,
    };
    let (name, span) = (Name::new(name, text.source.span(start..start + name.len())), text.clone());
    Some(Entry::Item(Arc::new(Item { name, change, is_private, form, body: OnceLock::new(), span })))
}

/// The word that a text begins with, and what follows it after any spaces.
fn first_word(text: &str) -> (&str, &str) {
    let length = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    (&text[..length], text[length..].trim_ascii_start())
}
