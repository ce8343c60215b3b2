//! The words of a search, and whether a text has them in any inflection.

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::plain;

const MOST_TERMS: usize = 16;
const MOST_LETTERS: usize = 40;

/// Words that any question has, and so tell none from another.
#[rustfmt::skip]
const EMPTY_WORDS: &[&str] = &[
    "a", "am", "an", "and", "are", "at", "be", "by", "can", "chance", "chances", "do", "does", "for", "from",
    "get", "how", "i", "if", "in", "is", "it", "likely", "many", "me", "much", "my", "odds", "of", "often", "on",
    "or", "probability", "s", "that", "the", "this", "to", "vs", "what", "when", "which", "will", "with",
];

/// How well a word of a search fits a word of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// One typing slip apart.
    Slip,
    /// One begins the other: "pray" and "prayer".
    Beginning,
    /// The same but for inflection: "tame" and "taming".
    Same,
}

impl Likeness {
    pub fn weight(self) -> f64 {
        match self {
            Self::Slip => 0.5,
            Self::Beginning => 0.7,
            Self::Same => 1.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Term {
    word: String,
    stem: String,
}

impl Term {
    pub fn word(&self) -> &str {
        &self.word
    }

    pub fn likeness(&self, other: &Self) -> Option<Likeness> {
        let begins = |short: &str, long: &str| short.len() >= 4 && long.starts_with(short);
        if self.stem == other.stem {
            Some(Likeness::Same)
        } else if begins(&self.stem, &other.word)
            || (begins(&other.word, &self.word) && self.stem.len() <= other.word.len() + 2)
        {
            Some(Likeness::Beginning)
        } else {
            let is_near = self.word.len() >= 5 && self.word.len().abs_diff(other.word.len()) <= 1;
            (is_near && strsim::osa_distance(&self.word, &other.word) == 1).then_some(Likeness::Slip)
        }
    }

    pub fn likeness_in(&self, text: &[Self]) -> Option<Likeness> {
        text.iter().filter_map(|other| self.likeness(other)).max()
    }
}

/// The words of a text that carry its meaning.
pub fn terms(text: &str) -> Vec<Term> {
    let stemmer = Stemmer::create(Algorithm::English);
    let text = text.chars().map(plain).collect::<String>().to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| (1..=MOST_LETTERS).contains(&word.len()) && !EMPTY_WORDS.contains(word));
    words.map(|word| Term { word: word.to_owned(), stem: stemmer.stem(word).into_owned() }).collect()
}

/// The first few different terms of a search.
pub fn of_query(text: &str) -> Vec<Term> {
    let mut seen = rustc_hash::FxHashSet::default();
    terms(text).into_iter().filter(|term| seen.insert(term.stem.clone())).take(MOST_TERMS).collect()
}
