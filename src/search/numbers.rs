//! Which parameter each number is for. Only its sign or the words beside it can say.

use std::ops::Range;

use super::entry::Entry;
use super::terms::{Role, Term};
use super::values::Mention;
use crate::lang::{Domain, Parameter};
use crate::text::numbers::Comma;

/// A number, and how far the words that name it reach on either side.
pub struct Quantity {
    at: usize,
    pub words: Range<usize>,
}

/// Finds the numbers' words among the templates of all events, so that the 5 of "luck 5 turns 300" is not
/// taken for turns by an event that has no Luck.
pub fn quantities(terms: &[Term], entries: &[Entry]) -> Vec<Quantity> {
    let quantity = |at: usize| {
        let params =
            entries.iter().flat_map(Entry::params).filter(|(param, _)| may_have_sign(param, &terms[at]));
        let templates = params.flat_map(|(_, slot)| &slot.templates);
        let spans = templates.filter_map(|template| template.around(terms, at, |_, _| false));
        let words = spans.fold(at..at + 1, |all, span| all.start.min(span.start)..all.end.max(span.end));
        Quantity { at, words }
    };
    let mut quantities: Vec<_> =
        (0..terms.len()).filter(|&at| terms[at].role == Role::Number).map(quantity).collect();
    // Words between two numbers name the second, unless only the first has no others: "20 hp 5 ac".
    for next in 1..quantities.len() {
        let [first, second] = &mut quantities[next - 1..=next] else { continue };
        if first.words.end > second.words.start {
            match first.words.start == first.at && second.words.end > second.at + 1 {
                true => second.words.start = second.at,
                false => first.words.end = first.at + 1,
            }
        }
    }
    quantities
}

/// The +7 of "how many scrolls +7" counts no scrolls.
fn may_have_sign(param: &Parameter, number: &Term) -> bool {
    let is_marked = param.phrases.iter().any(|phrase| phrase.contains('+'));
    !number.word.starts_with('+') || is_marked || matches!(param.domain, Domain::Numbers { low: ..0, .. })
}

impl Quantity {
    /// The parameter of this event that the number is for, if it is not among those `taken`.
    pub fn mention(&self, terms: &[Term], entry: &Entry, taken: &[Mention]) -> Option<Mention> {
        let (params, number) = (&entry.event.signature().params, &terms[self.at].word);
        let is_value_of = |at: usize, name: &str| {
            taken.iter().any(|mention| {
                mention.words.contains(&at)
                    && mention.param.is_some_and(|param| params[param].name.key == name)
            })
        };
        let is_taken = |at: usize| taken.iter().any(|mention| mention.words.contains(&at));
        // A template must be all the words on its side: "level" is not enough in "dungeon level 5". A sign
        // counts only if those words are none, or are a value here, as in "+3 Excalibur".
        let is_whole = |span: &Range<usize>| match (span.start < self.at, span.end > self.at + 1) {
            (true, has_more) => span.start == self.words.start || (has_more && self.words.start == self.at),
            (false, true) => span.end == self.words.end || self.words.len() == 1,
            (false, false) => self.words.clone().all(|at| at == self.at || is_taken(at)),
        };
        let is_free = |at: usize| taken.iter().all(|mention| mention.param != Some(at));
        let mut mentions = Vec::new();
        for (at, slot) in entry.slots.iter().enumerate().filter(|(at, _)| is_free(*at)) {
            let spans =
                slot.templates.iter().filter_map(|template| template.around(terms, self.at, is_value_of));
            mentions.extend(spans.filter(is_whole).map(
                |words| match params[at].read(number, Comma::Thousands) {
                    Ok(_) => {
                        Mention::of(Some(at), vec![number.trim_start_matches('+').replace(',', "")], words)
                    }
                    Err(error) => Mention::refused(at, error, words),
                },
            ));
        }
        mentions.into_iter().min_by_key(|mention| {
            (mention.refusal.is_some(), mention.words.start, std::cmp::Reverse(mention.words.end))
        })
    }
}
