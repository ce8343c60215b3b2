//! How well one event fits a search.

use std::ops::Range;

use super::entry::Entry;
use super::numbers::Site;
use super::terms::{Role, Term};
use super::values::{self, Claim};

/// What a word is worth as the event's whole name, or as a whole keyword. The first keywords get up
/// to twice as much.
const PHRASE: f64 = 6.0;
const IN_NAME: f64 = 4.0;
const IN_KEYWORD: f64 = 2.5;
const IN_QUESTION: f64 = 2.0;
const IN_DETAILS: f64 = 1.0;
/// What a word is worth as a value: in full, only in part or in vain, and for a parameter that the
/// event's example sets, since the event is most about those.
const VALUE: f64 = 6.0;
const WEAK_VALUE: f64 = 2.0;
const AS_IN_EXAMPLE: f64 = 1.0;
/// What it is worth that a word is found at all. This is what puts the fullest fit first.
const FOUND: f64 = 6.0;
/// How much an unused word speaks against the event, if other events have it and if none has. The
/// latter is likely the very thing that was asked about.
const OF_OTHERS: f64 = 3.0;
const UNKNOWN: f64 = 12.0;

pub struct Fit {
    pub score: f64,
    /// Whether the event accounts for enough of the words to be what was asked about.
    pub covers: bool,
    pub claims: Vec<Claim>,
    /// For each term, whether it has a meaning that found no use.
    pub is_unused: Vec<bool>,
}

pub fn fit(terms: &[Term], sites: &[Site], entries: &[Entry], entry: &Entry) -> Fit {
    let phrases = phrases(terms, entry);
    let spans: Vec<_> = phrases.iter().map(|phrase| phrase.0.clone()).collect();
    let mut claims = values::claims(terms, entries, entry, &spans);
    for site in sites {
        claims.extend(site.claim(terms, entry, &claims));
    }
    let claim_on = |at: usize| claims.iter().find(|claim| claim.words.contains(&at));
    let is_by_number = |at: usize| sites.iter().any(|site| site.words.contains(&at));

    let negates_a_value = |at: usize| {
        (at + 1..terms.len()).find(|&next| terms[next].has_meaning()).and_then(claim_on).is_some()
    };

    let (mut score, mut evidence, mut is_unused) = (0.0, 0.0, vec![false; terms.len()]);
    for (at, term) in terms.iter().enumerate().filter(|(_, term)| term.has_meaning()) {
        let in_phrases = phrases.iter().filter(|phrase| phrase.0.contains(&at));
        let as_phrase = in_phrases.map(|phrase| phrase.1).fold(0.0, f64::max);
        let as_value = claim_on(at).map_or(0.0, |claim| as_value(claim, entry));
        // The words beside a number say what it is, and little of what is asked.
        let (worth, doubt) = match term.role {
            Role::Number => (as_value / 2.0, 0.0),
            _ if is_by_number(at) => (as_phrase / 2.0, 0.0),
            Role::Unknown => (0.0, UNKNOWN),
            Role::Word => (as_phrase + as_word(term, entry) + as_value, OF_OTHERS),
            _ => (as_phrase, 0.0),
        };
        let is_used =
            worth > 0.0 || claim_on(at).is_some() || (term.role == Role::Negation && negates_a_value(at));
        is_unused[at] = !is_used;
        score += if worth > 0.0 && !is_by_number(at) { FOUND + worth } else { worth };
        evidence += if is_used { worth } else { -doubt };
    }
    Fit { score, covers: evidence > IN_DETAILS, claims, is_unused }
}

/// Where the search has the event's name or one of its keywords, and what each word is worth there.
fn phrases(terms: &[Term], entry: &Entry) -> Vec<(Range<usize>, f64)> {
    let keywords = entry
        .keywords
        .iter()
        .zip(1..)
        .map(|(keyword, rank)| (keyword, PHRASE + PHRASE / f64::from(rank + 1)));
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

fn as_value(claim: &Claim, entry: &Entry) -> f64 {
    let param = claim.param.map(|at| &entry.event.signature().params[at].name.text);
    let is_in_example = param.is_some_and(|name| entry.event.about.example.contains(&format!("{name}=")));
    match claim.refusal {
        Some(_) => IN_DETAILS / 2.0,
        None if claim.is_weak => WEAK_VALUE,
        None => VALUE + if is_in_example { AS_IN_EXAMPLE } else { 0.0 },
    }
}
