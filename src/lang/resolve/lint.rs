//! Lints: mistakes that a point may never run into, such as a misspelt column or a word in a sum.
//!
//! Most are warnings, and become errors where a point reaches them. A comparison with a word that
//! the value can never be would give an answer, so that one is denied.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::lang::table::Cell;
use crate::lang::tree::{Kind, Node};
use crate::lang::types::{Sort, Type};
use crate::text::names::{advise, fold, same};

/// A place in a file, and what is checked there.
type Check = (String, String);

#[derive(Clone, Debug)]
enum Finding {
    Warn(Diagnostic),
    Deny(Diagnostic),
    /// Code is read for each of its callers and games, and one reading that passes is enough.
    Pass,
}

#[derive(Debug, Default)]
pub struct Lints {
    pub covers_built_in_code: bool,
    found: IndexMap<Check, Finding, FxBuildHasher>,
}

impl Lints {
    /// What holds of code that was read several times, as for several games.
    pub fn merged<'l>(readings: impl IntoIterator<Item = &'l Self>) -> Self {
        let mut merged = Self::default();
        for (check, finding) in readings.into_iter().flat_map(|reading| &reading.found) {
            merged.note(check.clone(), || finding.clone());
        }
        merged
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warning =
            |found: &Finding| if let Finding::Warn(warning) = found { Some(warning.clone()) } else { None };
        self.found.values().filter_map(warning).collect()
    }

    /// Fails with the first finding that is denied.
    pub fn enforce(&self) -> Result<()> {
        self.found.values().try_for_each(|found| match found {
            Finding::Deny(error) => Err(error.clone()),
            _ => Ok(()),
        })
    }

    fn note(&mut self, check: Check, finding: impl FnOnce() -> Finding) {
        let known = self.found.get(&check);
        if !matches!(known, Some(Finding::Pass)) {
            match (known, finding()) {
                (Some(Finding::Deny(_)), Finding::Warn(_)) => {}
                (_, finding) => _ = self.found.insert(check, finding),
            }
        }
    }

    fn run(&mut self, span: &Span, subject: &str, finding: impl FnOnce() -> Finding) {
        if self.covers_built_in_code || !span.source.built_in {
            let place = format!("{}:{}:{}", span.source.name, span.start, span.text());
            self.note((place, subject.to_owned()), finding);
        }
    }

    pub(super) fn check(&mut self, span: &Span, subject: &str, fault: impl FnOnce() -> Option<Diagnostic>) {
        self.run(span, subject, || fault().map_or(Finding::Pass, |fault| Finding::Warn(fault.at(span))));
    }

    /// Checks a comparison, if `other` is a word in quotes. A function that takes words may also
    /// serve callers that give it others, so there only a word that is one letter off is denied.
    pub(super) fn check_compared(&mut self, subject: &Type, other: &Node, takes_words: bool) {
        let Kind::Word(word) = &other.kind else { return };
        let is_near = |known: &str| word.len() > 3 && strsim::osa_distance(&fold(known), &fold(word)) == 1;
        let is_argument =
            takes_words && subject.sorts().all(|sort| matches!(sort, Sort::Word(_) | Sort::Nothing));
        self.run(&other.span, word, || match never_is(subject, word).map(|fault| fault.at(&other.span)) {
            None => Finding::Pass,
            Some(fault) if is_argument && !subject.words().any(is_near) => Finding::Warn(fault),
            Some(fault) => Finding::Deny(fault),
        });
    }

    pub(super) fn check_number(&mut self, node: &Node) {
        if node.ty.sorts().all(|sort| matches!(sort, Sort::Number | Sort::Nothing)) {
            return;
        }
        self.check(&node.span, "a number", || {
            let error = format!("`{}` is never a number, and one is needed here", node.span.text());
            let advice = "compare a word with `==` or `match`, and use a row's facts, as in `monster.mr`";
            (!node.ty.may_be_number()).then(|| Diagnostic::new(error).help(advice))
        });
    }

    /// Checks that a parameter of this type can be given `other`, where that is a word in quotes.
    pub(super) fn check_word(&mut self, subject: &Type, other: &Node) {
        if let Kind::Word(word) = &other.kind {
            self.check(&other.span, word, || never_is(subject, word));
        }
    }
}

/// The error for comparing something of this type with a word that it cannot be.
fn never_is(subject: &Type, word: &str) -> Option<Diagnostic> {
    let is_alias = |sort: &Sort| matches!(sort, Sort::Row(table) if table.find(word).is_some());
    let can_be = subject.is_unknown()
        || subject.sorts().any(is_alias)
        || subject.sorts().any(|sort| *sort == Sort::Number) && Cell::Word(word).number().is_some()
        || subject.words().any(|known| same(known, word));
    (!can_be).then(|| {
        let words: indexmap::IndexSet<&str> = subject.words().collect();
        Diagnostic::new(format!("what is compared here is never \"{word}\"")).help_if(advise(word, words))
    })
}
