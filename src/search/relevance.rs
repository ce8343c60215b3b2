//! How well one event fits a search.

use std::ops::Range;

use super::entry::Entry;
use super::numbers::Quantity;
use super::terms::{Role, Term};
use super::values::{self, Mention};

/// What a word is worth as the event's whole name, or as a whole keyword. The first keywords get up
/// to half as much again, as the name does.
const PHRASE: f64 = 6.0;
/// What each small word of a keyword adds to it, since "hits me" says more than "hit".
const SMALL_WORD: f64 = 2.0;
const IN_NAME: f64 = 4.0;
const IN_KEYWORD: f64 = 2.5;
const IN_QUESTION: f64 = 2.0;
const IN_DETAILS: f64 = 1.0;
/// What a word is worth as a value: in full, weak or refused, and for a parameter that the
/// event's example sets, since the event is most about those.
const VALUE: f64 = 6.0;
const WEAK_VALUE: f64 = 2.0;
const REFUSED_VALUE: f64 = 0.5;
const AS_IN_EXAMPLE: f64 = 1.0;
/// What it is worth that a word is found at all. This puts first the event that uses most words.
const FOUND: f64 = 6.0;
/// Of a word's worth as subject and as value, the lesser counts for this share.
const TWICE_OVER: f64 = 0.25;
/// How much an unused word speaks against the event. One that is no event's value may be the very
/// thing that was asked about, and only an event's name or first keyword outweighs it.
const UNMATCHED_VALUE: f64 = 3.0;
const UNMATCHED_WORD: f64 = 10.0;

pub struct Relevance {
    pub score: f64,
    pub mentions: Vec<Mention>,
    /// The places of the terms that have a meaning, and found no use.
    pub unused: Vec<usize>,
    /// Those of them that are words, and name no number.
    unmatched: Vec<usize>,
    /// What the other terms are worth.
    evidence: f64,
}

impl Relevance {
    pub fn of(terms: &[Term], quantities: &[Quantity], entries: &[Entry], entry: &Entry) -> Self {
        let phrases = phrases(terms, entry);
        let spans: Vec<_> = phrases.iter().map(|phrase| phrase.0.clone()).collect();
        let values = values::mentions(terms, entries, entry, &spans);
        let mut mentions = values.clone();
        for quantity in quantities {
            mentions.extend(quantity.mention(terms, entry, &mentions));
        }

        let (mut score, mut evidence, mut unused, mut unmatched) = (0.0, 0.0, Vec::new(), Vec::new());
        for (at, term) in terms.iter().enumerate().filter(|(_, term)| term.has_meaning()) {
            let in_phrases = phrases.iter().filter(|phrase| phrase.0.contains(&at));
            let as_phrase = in_phrases.map(|phrase| phrase.1).fold(0.0, f64::max);
            let as_value = mention_at(&mentions, at).map_or(0.0, |mention| as_value(mention, entry));
            // A number and its words say little of what is asked.
            let is_by_number = quantities.iter().any(|quantity| quantity.words.contains(&at))
                && mention_at(&values, at).is_none();
            let worth = match term.role {
                Role::Number => as_value,
                Role::Word if !is_by_number => {
                    let as_subject = as_phrase + as_word(term, entry);
                    as_subject.max(as_value) + TWICE_OVER * as_subject.min(as_value)
                }
                _ => as_phrase / 2.0,
            };
            evidence += worth;
            score += if worth > 0.0 && !is_by_number { FOUND + worth } else { worth };
            let is_next_a_value = || {
                (at + 1..terms.len())
                    .find(|&next| terms[next].has_meaning())
                    .is_some_and(|next| mention_at(&mentions, next).is_some())
            };
            if worth + as_value == 0.0 && !(term.role == Role::Negation && is_next_a_value()) {
                unused.push(at);
                unmatched.extend((term.role == Role::Word && !is_by_number).then_some(at));
            }
        }
        Self { score, mentions, unused, unmatched, evidence }
    }

    /// Whether the event accounts for enough of the words to be what was asked about.
    pub fn covers(&self, all: &[Self]) -> bool {
        let is_value = |at: usize| {
            all.iter().filter_map(|other| mention_at(&other.mentions, at)).any(|mention| !mention.is_weak)
        };
        let penalties =
            self.unmatched.iter().map(|&at| if is_value(at) { UNMATCHED_VALUE } else { UNMATCHED_WORD });
        self.evidence - penalties.sum::<f64>() > IN_DETAILS
    }
}

/// Whether a search has only small words, as "what should I do" has, and a keyword begins with two of them.
pub fn opens_a_keyword(terms: &[Term], entry: &Entry) -> bool {
    let opens =
        |pair: &[Term], keyword: &[Term]| keyword.len() > 1 && pair.iter().zip(keyword).all(|(a, b)| a.is(b));
    !terms.iter().any(Term::has_meaning)
        && terms.windows(2).any(|pair| entry.keywords.iter().any(|keyword| opens(pair, keyword)))
}

fn mention_at(mentions: &[Mention], at: usize) -> Option<&Mention> {
    mentions.iter().find(|mention| mention.words.contains(&at))
}

/// Where the search has the event's name or one of its keywords, and what each word is worth there.
fn phrases(terms: &[Term], entry: &Entry) -> Vec<(Range<usize>, f64)> {
    let keywords = entry.keywords.iter().zip(1..).map(|(keyword, rank)| {
        let small_words = keyword.iter().filter(|term| !term.has_meaning()).count();
        (keyword, PHRASE + PHRASE / f64::from(rank + 1) + SMALL_WORD * small_words as f64)
    });
    let all = keywords.chain([(&entry.name, 1.5 * PHRASE)]).filter(|(phrase, _)| !phrase.is_empty());
    all.flat_map(|(phrase, worth)| {
        (0..terms.len()).filter_map(move |start| Some((span_of(phrase, terms, start)?, worth)))
    })
    .collect()
}

/// The search may have small words that the phrase lacks, but must have all of the phrase's.
fn span_of(phrase: &[Term], terms: &[Term], start: usize) -> Option<Range<usize>> {
    let next = |from: usize, known: &Term| {
        let at = (from..terms.len())
            .find(|&at| from == start || terms[at].is(known) || terms[at].has_meaning())?;
        terms[at].is(known).then_some(at + 1)
    };
    Some(start..phrase.iter().try_fold(start, next)?)
}

fn as_word(term: &Term, entry: &Entry) -> f64 {
    let is_in = |text: &[Term]| text.iter().any(|known| term.is(known));
    let places = [
        (is_in(&entry.name), IN_NAME),
        (entry.keywords.iter().any(|keyword| is_in(keyword)), IN_KEYWORD),
        (is_in(&entry.question), IN_QUESTION),
        (is_in(&entry.details), IN_DETAILS),
    ];
    places.into_iter().find(|place| place.0).map_or(0.0, |place| place.1)
}

fn as_value(mention: &Mention, entry: &Entry) -> f64 {
    let param = mention.param.map(|at| &entry.event.signature().params[at].name.text);
    let is_in_example = param.is_some_and(|name| entry.event.about.example.contains(&format!("{name}=")));
    match mention.refusal {
        Some(_) => REFUSED_VALUE,
        None if mention.is_weak => WEAK_VALUE,
        None => VALUE + if is_in_example { AS_IN_EXAMPLE } else { 0.0 },
    }
}
