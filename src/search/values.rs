//! The monsters, items and other values that a search names for one event.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::entry::{Entry, Slot};
use super::terms::{Role, Term};
use crate::diagnostic::Diagnostic;
use crate::lang::{Domain, Parameter};
use crate::text::numbers::Comma;

/// Words that fit a few values ask about them all. Words that fit more name none.
const MOST_MEANT: usize = 3;
/// A table with more rows is one of proper names, and not of plain words such as "cursed".
const MOST_PLAIN_WORDS: usize = 30;

/// What some of the words set.
#[derive(Clone, Debug)]
pub struct Mention {
    /// None for an item that the event gives.
    pub param: Option<usize>,
    pub values: Vec<String>,
    pub words: Range<usize>,
    /// Whether the words may well mean something else, as the mere end of a name may.
    pub is_weak: bool,
    /// Why the parameter cannot take what they name.
    pub refusal: Option<Diagnostic>,
    /// Another parameter that takes the same names, where no word says which is meant.
    pub rival: Option<usize>,
}

impl Mention {
    pub fn of(param: Option<usize>, values: Vec<String>, words: Range<usize>) -> Self {
        Self { param, values, words, is_weak: false, refusal: None, rival: None }
    }

    pub fn refused(param: usize, error: Diagnostic, words: Range<usize>) -> Self {
        Self { refusal: Some(error), ..Self::of(Some(param), Vec::new(), words) }
    }
}

/// Gives each word to at most one value. The longest name goes first, so that "wand of death" is not
/// taken for the monster Death. `phrases` are where the search has the event's name or keywords.
pub fn mentions(terms: &[Term], entries: &[Entry], entry: &Entry, phrases: &[Range<usize>]) -> Vec<Mention> {
    let is_plain =
        |mention: &Mention| mention.param.is_some_and(|at| entry.slots[at].names.len() <= MOST_PLAIN_WORDS);
    // A "valkyrie" is more often the hero than the monster of that name.
    let is_doubtful =
        |mention: &Mention| !is_plain(mention) && is_plain_word(&terms[mention.words.clone()], entries);
    let is_labelled = |mention: &Mention| {
        mention.param.is_some_and(|at| is_labelled(terms, &mention.words, &entry.slots[at]))
    };
    let is_guessed =
        |mention: &Mention| terms[mention.words.clone()].iter().all(|term| !term.guesses.is_empty());
    let is_subject = |mention: &Mention| phrases.iter().any(|phrase| overlap(phrase, &mention.words));
    let is_meant =
        |mention: &Mention| match mention.param.map(|at| &entry.event.signature().params[at].domain) {
            Some(domain) if domain.is_list() && !is_labelled(mention) => false,
            _ if mention.refusal.is_some() && is_subject(mention) => false,
            _ if is_plain(mention) => true,
            // Remove curse is not meant by "cursed", nor Death in "death drop".
            _ if mention.is_weak && is_doubtful(mention) => false,
            _ => !phrases
                .iter()
                .any(|phrase| overlap(phrase, &mention.words) && phrase.len() > mention.words.len()),
        };
    let mut found: Vec<_> = ngrams(terms).flat_map(|ngram| ngram.mentions(entry)).filter(is_meant).collect();
    for mention in &mut found {
        mention.is_weak |= is_doubtful(mention) || is_guessed(mention) || mention.param.is_none();
    }
    found.sort_by_key(|mention| {
        (
            Reverse(mention.words.len()),
            mention.is_weak,
            mention.refusal.is_some(),
            !is_labelled(mention),
            is_plain(mention) && is_subject(mention),
        )
    });

    let mut chosen = Vec::<Mention>::new();
    for (at, mention) in found.iter().enumerate() {
        // An item's name may also say what kind of thing it is.
        let takes_its_words = |better: &Mention| {
            overlap(&better.words, &mention.words) && (better.param.is_some() || !is_plain(mention))
        };
        let mut earlier = chosen.iter().filter(|known| known.param == mention.param).peekable();
        let has_room = earlier.peek().is_none()
            || (!is_doubtful(mention) && earlier.any(|known| are_choices(terms, known, mention)));
        if has_room && !found[..at].iter().any(takes_its_words) {
            let is_open = !is_plain(mention) && !is_labelled(mention) && mention.refusal.is_none();
            let is_rival = |other: &&Mention| other.words == mention.words && other.values == mention.values;
            let rival = found[at + 1..].iter().find(is_rival).filter(|_| is_open);
            chosen.push(Mention { rival: rival.and_then(|rival| rival.param), ..mention.clone() });
        }
    }
    chosen.sort_by_key(|mention| mention.words.start);
    chosen
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn is_plain_word(words: &[Term], entries: &[Entry]) -> bool {
    let lists =
        entries.iter().flat_map(|entry| &entry.slots).filter(|slot| slot.names.len() <= MOST_PLAIN_WORDS);
    let mut names = lists.flat_map(|slot| slot.names.iter());
    matches!(words, [word] if names.any(|name| matches!(&name.1[..], [only] if word.is(only))))
}

/// Whether the parameter's own phrase stands beside the value.
fn is_labelled(terms: &[Term], value: &Range<usize>, slot: &Slot) -> bool {
    let before = terms[..value.start].iter().rev().filter(|term| term.has_meaning());
    slot.phrases.iter().any(|phrase| {
        let follows = terms.get(value.end).is_some_and(|next| next.is(&phrase[0]));
        follows
            || before.clone().zip(phrase.iter().rev()).filter(|(term, own)| term.is(own)).count()
                == phrase.len()
    })
}

/// "Katana or long sword".
fn are_choices(terms: &[Term], a: &Mention, b: &Mention) -> bool {
    let between =
        terms.get(a.words.end.min(b.words.end)..a.words.start.max(b.words.start)).unwrap_or_default();
    !between.iter().any(Term::has_meaning)
        && between.iter().any(|term| matches!(term.role, Role::Choice | Role::Break))
}

/// Words that follow one another, with only small ones between them.
struct Ngram<'t> {
    span: Range<usize>,
    words: Vec<&'t Term>,
    is_negated: bool,
}

fn ngrams(terms: &[Term]) -> impl Iterator<Item = Ngram<'_>> {
    let starts = (0..terms.len()).filter(|&start| terms[start].has_meaning());
    starts.flat_map(move |start| {
        let ends =
            (start..terms.len()).take_while(|&last| !matches!(terms[last].role, Role::Break | Role::Choice));
        let earlier = terms[..start].iter().rfind(|term| term.role != Role::Empty && term.role != Role::Link);
        ends.filter(|&last| terms[last].has_meaning()).take(6).map(move |last| Ngram {
            span: start..last + 1,
            words: terms[start..=last].iter().filter(|term| term.has_meaning()).collect(),
            is_negated: earlier.is_some_and(|term| term.role == Role::Negation)
                || terms.get(last + 1).is_some_and(|next| next.word == false.to_string()),
        })
    })
}

impl Ngram<'_> {
    /// In any order, since a "sleep wand" is a wand of sleep.
    fn is(&self, name: &[Term]) -> bool {
        name.len() == self.words.len()
            && name.iter().all(|known| self.words.iter().any(|word| word.is(known)))
    }

    /// To the letter, and in this order.
    fn spells(&self, name: &[Term]) -> bool {
        name.iter().map(|term| &term.word).eq(self.words.iter().map(|term| &term.word))
    }

    fn ends(&self, name: &[Term]) -> bool {
        name.len() > self.words.len() && self.is(&name[name.len() - self.words.len()..])
    }

    fn mentions(&self, entry: &Entry) -> Vec<Mention> {
        // "Turns" are no wand of undead turning, and a "skill" is not skilled.
        let is_a_phrase = entry.slots.iter().flat_map(|slot| &slot.phrases).any(|phrase| self.spells(phrase));
        let of_params = entry.params().enumerate().filter_map(|(at, (param, slot))| match &param.domain {
            Domain::Bool => self.truth(at, slot),
            _ => self.row(at, param, slot, is_a_phrase).filter(|_| !self.is_negated),
        });
        let item = entry.items.iter().find(|(_, name)| self.is(name));
        of_params
            .chain(item.map(|(item, _)| Mention::of(None, vec![item.clone()], self.span.clone())))
            .collect()
    }

    fn truth(&self, at: usize, slot: &Slot) -> Option<Mention> {
        let is_named = slot.phrases.iter().any(|phrase| self.is(phrase));
        is_named.then(|| Mention::of(Some(at), vec![(!self.is_negated).to_string()], self.span.clone()))
    }

    fn row(&self, at: usize, param: &Parameter, slot: &Slot, is_a_phrase: bool) -> Option<Mention> {
        let (table, rows) = param.domain.rows()?;
        let fitting = |fits: &dyn Fn(&[Term]) -> bool| {
            let rows = slot.names.iter().filter(|name| fits(&name.1)).map(|name| name.0);
            Some(rows.dedup().collect::<Vec<_>>()).filter(|rows| !rows.is_empty())
        };
        let whole =
            fitting(&|name| self.spells(name)).or_else(|| fitting(&|name| !is_a_phrase && self.is(name)));
        let is_weak = whole.is_none();
        let meant = whole.or_else(|| fitting(&|name| !is_a_phrase && self.ends(name)))?;
        let taken = meant.iter().filter(|row| rows.binary_search(row).is_ok());
        let values: Vec<_> = taken.map(|&row| table.row_name(row).to_owned()).collect();
        let words = self.span.clone();
        match values.len() {
            0 if is_weak => None,
            0 => {
                Some(Mention::refused(at, param.read(table.row_name(meant[0]), Comma::Unknown).err()?, words))
            }
            1..=MOST_MEANT => Some(Mention { is_weak, ..Mention::of(Some(at), values, words) }),
            _ => {
                let error = format!("there are {} of that name, such as {}", values.len(), values[0]);
                Some(Mention { is_weak: true, ..Mention::refused(at, Diagnostic::new(error), words) })
            }
        }
    }
}
