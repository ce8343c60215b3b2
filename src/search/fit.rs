//! How well one event fits a search, and which of its values the search names.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::terms::{Likeness, Term, terms};
use crate::games::library::Listed;
use crate::lang::{Domain, Table};

/// What a word is worth as the whole name of a monster or an item. See [`texts`] for the others.
const WHOLE_NAME: f64 = 7.0;

/// Of values that fit alike, that of the event's example goes first.
const IN_EXAMPLE: f64 = 1.1;

/// A value that a search names.
#[derive(Clone, Debug)]
pub struct Named {
    /// The parameter that takes it; none for an item that the event gives.
    pub param: Option<usize>,
    pub value: String,
}

#[derive(Default)]
pub struct Fit {
    /// How many of the search's words were found.
    pub found: usize,
    pub score: f64,
    pub named: Vec<Named>,
}

/// What a name is worth for each word of the search; 0 where it lacks the word.
type Worth = Vec<f64>;

pub struct Matcher<'t> {
    terms: &'t [Term],
    /// For each table met, the rows that have any of the words. Many events share a table.
    rows: FxHashMap<*const Table, Vec<(usize, Worth)>>,
}

impl<'t> Matcher<'t> {
    pub fn new(terms: &'t [Term]) -> Self {
        Self { terms, rows: FxHashMap::default() }
    }

    pub fn fit(&mut self, event: &Listed) -> Fit {
        let mut worth: Worth = vec![0.0; self.terms.len()];
        for (weight, text) in texts(event) {
            let text = terms(&text);
            for (worth, term) in worth.iter_mut().zip(self.terms) {
                // In a long text some word is bound to be nearly like any other.
                let likeness =
                    term.likeness_in(&text).filter(|&found| found == Likeness::Same || weight > 2.0);
                *worth += weight * likeness.map_or(0.0, Likeness::weight);
            }
        }
        let named = self.choose(event, &mut worth);
        let found = worth.iter().filter(|&&worth| worth > 0.0).count();
        Fit { found, score: worth.iter().sum(), named }
    }

    /// Gives each word to at most one value, and each parameter at most one. The value that accounts
    /// for most goes first, so that "wand of death" is not taken for the monster Death.
    fn choose(&mut self, event: &Listed, worth: &mut Worth) -> Vec<Named> {
        let mut candidates = self.candidates(event);
        candidates.sort_by(|a, b| b.1.iter().sum::<f64>().total_cmp(&a.1.iter().sum()));
        let (mut chosen, mut is_taken) = (Vec::<Named>::new(), vec![false; worth.len()]);
        for (named, own) in candidates {
            let words = || (0..own.len()).filter(|&at| own[at] > 0.0);
            // A word that is the event's own subject does not also pick a value that only contains it.
            let is_needed = words().any(|at| own[at] >= WHOLE_NAME / 2.0 || own[at] >= worth[at]);
            if is_needed
                && words().all(|at| !is_taken[at])
                && chosen.iter().all(|known| known.param != named.param)
            {
                for at in words() {
                    (is_taken[at], worth[at]) = (true, worth[at] + own[at]);
                }
                chosen.push(named);
            }
        }
        chosen
    }

    fn candidates(&mut self, event: &Listed) -> Vec<(Named, Worth)> {
        let (signature, mut found) = (event.signature(), Vec::new());
        for (at, param) in signature.params.iter().enumerate() {
            let Domain::Rows { table, rows } = &param.domain else { continue };
            let fitting =
                self.rows.entry(Arc::as_ptr(table)).or_insert_with(|| fitting_rows(self.terms, table));
            // An event is about the parameters that its example sets, more than about the others.
            let share =
                if event.about.example.contains(&format!("{}=", param.name.text)) { 1.0 } else { 0.8 };
            for (row, worth) in fitting.iter().filter(|fitting| rows.binary_search(&fitting.0).is_ok()) {
                let named = Named { param: Some(at), value: table.row_name(*row).to_owned() };
                let share = share * if event.about.example.contains(&named.value) { IN_EXAMPLE } else { 1.0 };
                found.push((named, worth.iter().map(|worth| worth * share).collect()));
            }
        }
        for item in signature.outcome_names().skip(signature.outcomes.len()) {
            // "Taming" is more likely to mean the effect than the finding of a scroll.
            let worth = worth_of(self.terms, item)
                .filter(|worth| worth.contains(&WHOLE_NAME) || self.terms.len() == 1);
            found.extend(worth.map(|worth| (Named { param: None, value: item.to_owned() }, worth)));
        }
        found
    }
}

/// An event's texts, each with what a word in it is worth.
fn texts(event: &Listed) -> [(f64, String); 6] {
    let (about, signature) = (&event.about, event.signature());
    let params = signature.params.iter().map(|param| (&param.name.text, &param.doc));
    let (names, docs): (Vec<&str>, Vec<&str>) = params
        .chain(signature.outcomes.iter().map(|outcome| (&outcome.name.text, &outcome.doc)))
        .map(|(name, doc)| (name.as_str(), doc.as_str()))
        .unzip();
    [
        (10.0, event.name().to_owned()),
        (8.0, about.keywords.clone()),
        (4.0, format!("{} {}", about.question, about.main_outcome)),
        (2.5, names.join(" ")),
        (2.0, about.topic.clone()),
        (1.0, format!("{} {} {}", about.notes, about.held_fixed, docs.join(" "))),
    ]
}

fn fitting_rows(query: &[Term], table: &Table) -> Vec<(usize, Worth)> {
    let by_name = table.names().enumerate().filter_map(|(row, name)| Some((row, worth_of(query, name)?)));
    // A row's other names are known only to the table, so each phrase of the search is tried on it.
    let phrases = (0..query.len()).flat_map(|first| (first + 1..=query.len()).map(move |end| first..end));
    let by_alias = phrases.filter_map(|phrase| {
        let words: Vec<_> = query[phrase.clone()].iter().map(Term::word).collect();
        let worth = (0..query.len()).map(|at| if phrase.contains(&at) { WHOLE_NAME } else { 0.0 });
        Some((table.find(&words.join(" "))?, worth.collect()))
    });
    by_name.chain(by_alias).collect()
}

/// Each word is worth more, the more of the name the search has. None if it has no word of it.
fn worth_of(query: &[Term], name: &str) -> Option<Worth> {
    let name = terms(name);
    let likeness: Vec<_> = query.iter().map(|term| term.likeness_in(&name)).collect();
    let share = (likeness.iter().flatten().count() as f64 / name.len() as f64).min(1.0);
    // One word stands for a longer name only if it is the last, which says what the thing is: "long"
    // in a sentence is no long worm.
    let is_told = name.last()?.likeness_in(query) == Some(Likeness::Same)
        || query.len() == 1
        || likeness.iter().flatten().count() > 1;
    let is_sure = match share == 1.0 {
        true => likeness.iter().flatten().any(|&found| found != Likeness::Beginning),
        false => likeness.contains(&Some(Likeness::Same)) && is_told,
    };
    let worth = |likeness: &Option<Likeness>| WHOLE_NAME * share * likeness.map_or(0.0, Likeness::weight);
    is_sure.then(|| likeness.iter().map(worth).collect())
}
