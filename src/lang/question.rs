//! An event with a scenario's additions, in one game, checked and ready for any point.

use std::sync::Arc;

use super::resolve::{Extras, Lints};
use super::rulebook::Rulebook;
use super::signature::{DeclaredOutcome, Signature};
use super::tree::Event;
use crate::diagnostic::Diagnostic;
use crate::ir::Aim;
use crate::text::names::same;

#[derive(Debug)]
pub struct Question {
    pub book: Arc<Rulebook>,
    pub signature: Signature,
    pub extras: Extras,
    /// The outcomes that the scenario adds.
    pub added: Vec<DeclaredOutcome>,
    /// What is likely to be a mistake in the user's code, though the question can be asked.
    pub warnings: Vec<Diagnostic>,
    /// All that was checked in that code. Whether it is denied depends on the other games that are asked.
    pub lints: Lints,
    /// The event comes last, after those that it plays.
    pub(super) events: Vec<Event>,
}

impl Question {
    pub(super) fn event(&self) -> &Event {
        &self.events[self.events.len() - 1]
    }

    /// The scenario's aim, or else the rule's. Whatever has a choice has one.
    pub fn aim(&self) -> Option<&Aim> {
        self.event().aim.as_ref()
    }

    /// The outcomes of one play, but for its items.
    pub fn outcomes(&self) -> impl Iterator<Item = &DeclaredOutcome> {
        self.signature.outcomes.iter().chain(&self.added)
    }

    /// Whether the scenario works this outcome out from totals over the plays.
    pub fn is_total(&self, name: &str) -> bool {
        self.added.iter().any(|added| added.is_total && same(&added.name.text, name))
    }
}
