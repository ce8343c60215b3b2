//! Words as search compares them, and what the rules say of the small ones.

use std::sync::Arc;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use super::tokens;
use crate::diagnostic::Result;
use crate::lang::{Rulebook, Space, Table};
use crate::text::names::fold;

/// What a term does in a search. The table `small_words` gives those that are neither word nor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Word,
    Number,
    /// It tells no question from another: "the".
    Empty,
    /// It may stand between a number and its name: "AC of 5".
    Link,
    /// It stands between two values of one parameter.
    Choice,
    Negation,
    /// A comma or the like, which no phrase reaches across.
    Break,
}

#[derive(Clone, Debug)]
pub struct Term {
    /// In lower case. A number keeps its sign.
    pub word: String,
    pub stem: String,
    pub role: Role,
    /// The stems that a partial or misspelt word may stand for.
    pub guesses: Vec<String>,
}

impl Term {
    /// Whether it is the rules' term, in any inflection.
    pub fn is(&self, known: &Self) -> bool {
        self.stem == known.stem || self.guesses.contains(&known.stem)
    }

    pub fn has_meaning(&self) -> bool {
        matches!(self.role, Role::Word | Role::Number | Role::Negation)
    }
}

pub struct Language {
    roles: FxHashMap<String, Role>,
    nicknames: Arc<Table>,
    stemmer: Stemmer,
}

impl Language {
    pub fn of(book: &Rulebook) -> Result<Self> {
        let table = |name| match book.find_public(Space::Value, name) {
            Some(definition) => book.table(definition),
            None => Ok(Arc::new(Table::empty(name))),
        };
        let (small_words, mut roles) = (table("small_words")?, FxHashMap::default());
        for row in 0..small_words.len() {
            let role = match small_words.field(row, "role")? {
                "link" => Role::Link,
                "choice" => Role::Choice,
                "negation" => Role::Negation,
                _ => Role::Empty,
            };
            roles.extend(small_words.field(row, "words")?.split(';').map(|word| (fold(word), role)));
        }
        Ok(Self { roles, nicknames: table("nicknames")?, stemmer: Stemmer::create(Algorithm::English) })
    }

    pub fn tokens(&self, text: &str) -> Vec<String> {
        tokens::of(text, &self.nicknames)
    }

    /// A search and the rules' own texts are read alike, so either may use a nickname.
    pub fn terms(&self, text: &str) -> Vec<Term> {
        let text = self.tokens(text).join(" ").to_lowercase().replace("'s ", " ");
        let (mut rest, mut terms) = (text.as_str(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let (role, length) = match first {
                _ if let Some(length) = number_length(rest) => (Some(Role::Number), length),
                _ if first.is_alphabetic() => {
                    let length = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
                    (Some(self.roles.get(&rest[..length]).copied().unwrap_or(Role::Word)), length)
                }
                '%' | '$' => (Some(Role::Word), 1),
                ',' | ';' | '.' | '?' | '!' => (Some(Role::Break), 1),
                _ => (None, first.len_utf8()),
            };
            let word = &rest[..length];
            terms.extend(role.map(|role| {
                let stem = self.stemmer.stem(word).into_owned();
                Term { word: word.to_owned(), stem, role, guesses: Vec::new() }
            }));
            rest = &rest[length..];
        }
        terms
    }

    /// The terms of a text, without those that only hold it together.
    pub fn meaning(&self, text: &str) -> Vec<Term> {
        self.terms(text).into_iter().filter(Term::has_meaning).collect()
    }
}

/// The length of the number that begins the text. `18/**`, `1,000`, `2d6` and `4k` are each one, so
/// that no part of them is taken for a value. The unit of `50hp` is a word of its own.
fn number_length(text: &str) -> Option<usize> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let is_unit = |at: usize| text[at..].chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
    let ends = |&(at, c): &(usize, char)| is_unit(at) || !(c.is_ascii_alphanumeric() || "+-.,/*".contains(c));
    let length = text.char_indices().find(ends).map_or(text.len(), |end| end.0);
    Some(text[..length].trim_end_matches(['-', '.', ',', '/']).len())
}
