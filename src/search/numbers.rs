//! Which parameter each number is for. Only its sign or the words beside it can say.

use std::ops::Range;

use super::entry::Entry;
use super::terms::{Role, Term};
use super::values::Claim;
use crate::lang::{Domain, Parameter};
use crate::text::numbers::Comma;

/// A number, and how far the words that name it reach on either side.
pub struct Site {
    at: usize,
    pub words: Range<usize>,
}

/// Finds the numbers' words among the cues of all events, so that the 5 of "luck 5 turns 300" is not
/// taken for turns by an event that has no Luck.
pub fn sites(terms: &[Term], entries: &[Entry]) -> Vec<Site> {
    let site = |at: usize| {
        let params =
            entries.iter().flat_map(Entry::params).filter(|(param, _)| may_have_sign(param, &terms[at]));
        let spans =
            params.flat_map(|(_, slot)| &slot.cues).filter_map(|cue| cue.around(terms, at, |_, _| false));
        Site {
            at,
            words: spans.fold(at..at + 1, |all, span| all.start.min(span.start)..all.end.max(span.end)),
        }
    };
    let mut sites: Vec<_> = (0..terms.len()).filter(|&at| terms[at].role == Role::Number).map(site).collect();
    // Words between two numbers name the second, unless only the first has no others: "20 hp 5 ac".
    for next in 1..sites.len() {
        let [first, second] = &mut sites[next - 1..=next] else { continue };
        if first.words.end > second.words.start {
            match first.words.start == first.at && second.words.end > second.at + 1 {
                true => second.words.start = second.at,
                false => first.words.end = first.at + 1,
            }
        }
    }
    sites
}

/// The +7 of "how many scrolls +7" counts no scrolls.
fn may_have_sign(param: &Parameter, number: &Term) -> bool {
    let is_marked = param.phrases.iter().any(|phrase| phrase.contains('+'));
    !number.word.starts_with('+') || is_marked || matches!(param.domain, Domain::Numbers { low: ..0, .. })
}

impl Site {
    /// The parameter of this event that the number is for, if it is not among those `taken`.
    pub fn claim(&self, terms: &[Term], entry: &Entry, taken: &[Claim]) -> Option<Claim> {
        let (params, number) = (&entry.event.signature().params, &terms[self.at].word);
        let is_value_of = |at: usize, name: &str| {
            taken.iter().any(|claim| {
                claim.words.contains(&at) && claim.param.is_some_and(|param| params[param].name.key == name)
            })
        };
        let is_taken = |at: usize| taken.iter().any(|claim| claim.words.contains(&at));
        // A cue must be all the words on its side: "level" is not enough in "dungeon level 5". A sign
        // counts only if those words are none, or are a value here, as in "+3 Excalibur".
        let is_whole = |span: &Range<usize>| match (span.start < self.at, span.end > self.at + 1) {
            (true, has_more) => span.start == self.words.start || (has_more && self.words.start == self.at),
            (false, true) => span.end == self.words.end || self.words.len() == 1,
            (false, false) => self.words.clone().all(|at| at == self.at || is_taken(at)),
        };
        let free = entry
            .slots
            .iter()
            .enumerate()
            .filter(|(at, _)| taken.iter().all(|claim| claim.param != Some(*at)));
        let cues = free.flat_map(|(at, slot)| slot.cues.iter().map(move |cue| (at, cue)));
        let spans = cues
            .filter_map(|(at, cue)| Some((at, cue.around(terms, self.at, is_value_of).filter(is_whole)?)));
        let claims = spans.map(|(at, words)| match params[at].read(number, Comma::Thousands) {
            Ok(_) => Claim::of(at, number.trim_start_matches('+').replace(',', ""), words),
            Err(error) => Claim::refused(at, error, words),
        });
        claims.min_by_key(|claim| {
            (claim.refusal.is_some(), claim.words.start, std::cmp::Reverse(claim.words.end))
        })
    }
}
