//! A phrase with a place for a number, such as "N turns", which marks the number as one parameter's.

use std::ops::Range;

use super::terms::{Language, Role, Term};

/// In a parameter's phrase, this stands for the number: "+N", "N turns", "level N monster".
const NUMBER: char = 'N';

pub struct Template {
    before: Vec<Term>,
    sign: Option<char>,
    after: Vec<Term>,
}

impl Template {
    /// A phrase that does not show the number's place may stand on either side of it.
    pub fn all(phrase: &str, language: &Language) -> Vec<Self> {
        let template = |before: &str, after| Self {
            before: language.terms(before),
            sign: before.chars().last().filter(|last| "+-".contains(*last)),
            after: language.terms(after),
        };
        let has_place = phrase.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().eq([NUMBER]));
        match phrase.split_once(NUMBER).filter(|_| has_place) {
            Some((before, after)) => vec![template(before, after)],
            None => vec![template(phrase, ""), template("", phrase)],
        }
    }

    /// The number at this place with the template's words, if they are there. After the number, the name
    /// of a parameter also stands for a value of it, which `is_value_of` knows.
    pub fn around(
        &self,
        terms: &[Term],
        at: usize,
        is_value_of: impl Fn(usize, &str) -> bool,
    ) -> Option<Range<usize>> {
        let number = &terms[at].word;
        let is = |term: &Term, own: &Term| term.word == own.word || (number == "1" && term.is(own));
        let links = terms[..at].iter().rev().take_while(|term| term.role == Role::Link).count();
        let mut starts = (0..=links).filter_map(|links| at.checked_sub(links + self.before.len()));
        let start =
            starts.find(|&start| terms[start..].iter().zip(&self.before).all(|(term, own)| is(term, own)))?;
        let follows = |(at, own): (usize, &Term)| {
            terms.get(at).is_some_and(|term| is(term, own) || is_value_of(at, &own.word))
        };
        let fits =
            (at + 1..).zip(&self.after).all(follows) && self.sign.is_none_or(|sign| number.starts_with(sign));
        fits.then(|| start..at + 1 + self.after.len())
    }
}
