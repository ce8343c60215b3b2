//! An event as search knows it: the words for its subject, its parameters and their values.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::template::Template;
use super::terms::{Language, Term};
use crate::games::library::Listed;
use crate::lang::{Domain, Parameter, Table};

/// Each name and alias in a table, with its row.
pub type Names = Vec<(usize, Vec<Term>)>;

pub struct Entry {
    pub event: Listed,
    pub name: Vec<Term>,
    pub keywords: Vec<Vec<Term>>,
    /// Its question and main outcome.
    pub question: Vec<Term>,
    /// Its topic, and what its parameters and outcomes are called.
    pub details: Vec<Term>,
    /// In the order of the signature.
    pub slots: Vec<Slot>,
    /// The items that it can give.
    pub items: Vec<(String, Vec<Term>)>,
}

/// The words for one parameter.
pub struct Slot {
    pub phrases: Vec<Vec<Term>>,
    /// Empty unless it takes numbers.
    pub templates: Vec<Template>,
    /// Empty unless it takes words.
    pub names: Rc<Names>,
}

impl Entry {
    pub fn all(events: Vec<Listed>, language: &Language) -> Vec<Self> {
        let mut tables = FxHashMap::default();
        events.into_iter().map(|event| Self::new(event, language, &mut tables)).collect()
    }

    fn new(event: Listed, language: &Language, tables: &mut FxHashMap<Arc<Table>, Rc<Names>>) -> Self {
        let (about, signature) = (&event.about, event.signature());
        let slots: Vec<_> = signature.params.iter().map(|param| Slot::new(param, language, tables)).collect();
        let outcomes = signature.outcomes.iter().map(|outcome| &outcome.name.text);
        let params =
            signature.params.iter().flat_map(|param| param.phrases.iter().take(1).chain([&param.name.text]));
        let items = signature.outcome_names().skip(signature.outcomes.len());
        Self {
            name: language.meaning(event.name()),
            keywords: about.keywords.split(',').map(|keyword| language.terms(keyword)).collect(),
            question: language.meaning(&format!("{} {}", about.question, about.main_outcome)),
            details: outcomes
                .chain(params)
                .chain([&about.topic])
                .flat_map(|text| language.meaning(text))
                .collect(),
            items: items.map(|item| (item.to_owned(), language.meaning(item))).collect(),
            slots,
            event,
        }
    }

    pub fn params(&self) -> impl Iterator<Item = (&Parameter, &Slot)> {
        self.event.signature().params.iter().zip(&self.slots)
    }

    /// Whether its further documentation has this very word.
    pub fn documents(&self, word: &str) -> bool {
        let docs = self
            .params()
            .map(|(param, _)| &param.doc)
            .chain([&self.event.about.notes, &self.event.about.held_fixed]);
        docs.flat_map(|doc| doc.split(|c: char| !c.is_alphabetic())).any(|other| other == word)
    }
}

/// Every word that a search could match, with its stem.
pub fn vocabulary(entries: &[Entry]) -> FxHashMap<&str, &str> {
    let (slots, mut seen) = (|| entries.iter().flat_map(|entry| &entry.slots), FxHashSet::default());
    let tables = slots().filter(|slot| seen.insert(Rc::as_ptr(&slot.names)));
    let names = tables.flat_map(|slot| slot.names.iter()).map(|name| &name.1);
    let own = entries.iter().flat_map(|entry| {
        let items = entry.items.iter().map(|item| &item.1);
        [&entry.name, &entry.question, &entry.details].into_iter().chain(&entry.keywords).chain(items)
    });
    let terms = own.chain(names).chain(slots().flat_map(|slot| &slot.phrases)).flatten();
    terms.map(|term| (term.word.as_str(), term.stem.as_str())).collect()
}

impl Slot {
    fn new(param: &Parameter, language: &Language, tables: &mut FxHashMap<Arc<Table>, Rc<Names>>) -> Self {
        // A yes or a no is set by its phrase alone, so its name must give way where that is too common.
        let has_name = param.phrases.is_empty() || !matches!(param.domain, Domain::Bool);
        let texts = || param.phrases.iter().chain(has_name.then_some(&param.name.text));
        let table = param.domain.rows().map(|rows| rows.0);
        let of_words = table.filter(|table| !table.names().all(|name| name.contains(char::is_numeric)));
        let takes_numbers = of_words.is_none() && !matches!(param.domain, Domain::Bool);
        let names = of_words.map_or_else(Rc::default, |table| {
            Rc::clone(tables.entry(Arc::clone(table)).or_insert_with(|| names(table, language).into()))
        });
        Self {
            phrases: texts().map(|text| language.meaning(text)).filter(|phrase| !phrase.is_empty()).collect(),
            templates: texts()
                .filter(|_| takes_numbers)
                .flat_map(|text| Template::all(text, language))
                .collect(),
            names,
        }
    }
}

fn names(table: &Table, language: &Language) -> Names {
    let of_row = |row| {
        let aliases = table.column("aliases").map_or("", |column| table.cell(row, column)).split(';');
        [table.row_name(row)].into_iter().chain(aliases).map(move |name| (row, language.meaning(name)))
    };
    (0..table.len()).flat_map(of_row).filter(|name| !name.1.is_empty()).collect()
}
