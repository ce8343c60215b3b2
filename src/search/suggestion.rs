//! A question that is ready to ask, with remarks on where it is not what the words said.

use itertools::Itertools;

use super::propose::{self, Proposal};
use super::query::NamedGame;
use super::relevance::Relevance;
use super::terms::Term;
use crate::diagnostic::Diagnostic;
use crate::games::library::{Library, Listed};
use crate::request::Request;
use crate::text::names::listed;

pub struct Suggestion {
    pub question: String,
    /// None for a throw of dice.
    pub event: Option<String>,
    /// It has been checked, and runs.
    pub request: Request,
    /// Each is a sentence or two of plain text.
    pub remarks: Vec<String>,
    /// The parameters whose values come from the event's example.
    pub borrowed: Vec<String>,
}

impl Suggestion {
    pub(super) fn of(
        library: &Library,
        event: &Listed,
        games: &[NamedGame],
        terms: &[Term],
        relevance: &Relevance,
    ) -> Option<Self> {
        let has_it = |named: &NamedGame| library.has(&named.game, &event.signature().event.item.name);
        let (having, lacking): (Vec<_>, Vec<_>) = games.iter().cloned().partition(has_it);
        let Proposal { request, mentions, borrowed } =
            propose::proposal(library, event, &having, &relevance.mentions)?;

        let mut remarks = Vec::new();
        if !lacking.is_empty() {
            let titles = listed(lacking.iter().map(|named| named.game.title()));
            let mut remark = format!("This has not been checked for {titles}, or does not exist there.");
            if having.is_empty() {
                remark += &format!(" The answer is for {} instead.", event.game.title());
            }
            remarks.push(remark);
        }
        for mention in &mentions {
            let words = text(&terms[mention.words.clone()]);
            if let Some(error) = &mention.refusal {
                remarks.push(format!("\"{words}\" was not used: {}.", reason(error)));
            } else if let (Some(own), Some(rival)) = (mention.param, mention.rival) {
                let [own, rival] = [own, rival].map(|at| &event.signature().params[at].name.text);
                remarks
                    .push(format!("\"{words}\" is taken for {own}. If it is the {rival}, set that instead."));
            }
        }
        let runs = relevance.unused.chunk_by(|a, b| a + 1 == *b);
        remarks.extend(not_used(runs.map(|run| text(&terms[run[0]..][..run.len()]))));
        remarks.extend(only_an_example(&borrowed));
        Some(Self {
            question: event.about.question.clone(),
            event: Some(event.name().to_owned()),
            request,
            remarks,
            borrowed,
        })
    }

    /// Does without some of the values that it borrowed.
    pub fn give_back(&mut self, params: &[String]) {
        let former = only_an_example(&self.borrowed);
        self.request.retain_params(|name| params.iter().all(|param| param != name));
        self.borrowed.retain(|name| !params.contains(name));
        self.remarks.retain(|remark| Some(remark) != former.as_ref());
        self.remarks.extend(only_an_example(&self.borrowed));
    }
}

fn only_an_example(params: &[String]) -> Option<String> {
    (!params.is_empty()).then(|| format!("Only an example, so put in your own: {}.", listed(params)))
}

fn text(terms: &[Term]) -> String {
    terms.iter().map(|term| term.word.as_str()).join(" ")
}

/// An error's message and advice, without its place.
pub fn reason(error: &Diagnostic) -> String {
    let mut parts = [error.message()].into_iter().chain(error.advice().iter().map(String::as_str));
    parts.join("; ").trim_end_matches('.').to_owned()
}

pub fn not_used(phrases: impl Iterator<Item = String>) -> Option<String> {
    let phrases: Vec<_> = phrases.map(|phrase| format!("\"{phrase}\"")).collect();
    (!phrases.is_empty()).then(|| format!("Not used: {}.", listed(phrases)))
}
