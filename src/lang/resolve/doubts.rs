//! Mistakes that a point may never run into: a misspelt word or column, or a word in a sum.
//!
//! A file that has one may have run before, so a user gets a warning. Built-in rules serve several
//! games and may name what only some of them have; a test refuses what is doubtful in all.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Span};
use crate::lang::tree::{Kind, Node};
use crate::lang::types::{Sort, Type};
use crate::text::names::{advise, same};

/// A stretch of a file, and what is being checked there.
pub type Spot = (String, String);

#[derive(Default)]
pub struct Doubts {
    pub of_built_in_code: bool,
    /// All that was checked. One reading that finds it sound clears it for good.
    pub checked: IndexMap<Spot, Option<Diagnostic>, FxBuildHasher>,
}

impl Doubts {
    pub fn warnings(self) -> Vec<Diagnostic> {
        self.checked.into_values().flatten().collect()
    }

    pub(super) fn check(&mut self, span: &Span, subject: &str, fault: impl FnOnce() -> Option<Diagnostic>) {
        if span.source.built_in && !self.of_built_in_code {
            return;
        }
        let spot = (format!("{}:{}:{}", span.source.name, span.start, span.text()), subject.to_owned());
        if self.checked.get(&spot).is_none_or(Option::is_some) {
            self.checked.insert(spot, fault().map(|fault| fault.at(span)));
        }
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

    /// Checks that something of this type can be `other`, where that is a word in quotes.
    pub(super) fn check_word(&mut self, subject: &Type, other: &Node) {
        if let Kind::Word(word) = &other.kind {
            self.check(&other.span, word, || never_is(subject, word));
        }
    }
}

/// The error for comparing something of this type with a word that it cannot be.
pub(super) fn never_is(subject: &Type, word: &Arc<str>) -> Option<Diagnostic> {
    let is_alias = |sort: &Sort| matches!(sort, Sort::Row(table) if table.find(word).is_some());
    let can_be = subject.is_unknown()
        || subject.sorts().any(is_alias)
        || subject.words().any(|known| same(known, word));
    (!can_be).then(|| {
        let words: indexmap::IndexSet<&str> = subject.words().collect();
        Diagnostic::new(format!("what is compared here is never \"{word}\"")).help_if(advise(word, words))
    })
}
