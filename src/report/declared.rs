//! What a rule and a scenario say of the outcomes before anything is run: which were asked for, and in what words.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::words;
use crate::games::catalogue::one_line;
use crate::ir::Plays;
use crate::lang::{DeclaredOutcome, Wording};
use crate::scenario::{MainOutcome, Repetition, Scenario};
use crate::text::names::fold;

/// The outcomes that the scenario's keys single out, as their names are compared. The first leads.
pub fn asked_for(scenario: &Scenario) -> Vec<String> {
    let mut asked: Vec<&str> = scenario.named_outcomes().map(|name| name.text.as_str()).collect();
    if scenario.only.is_empty() {
        match scenario.repetition {
            Repetition::Until { max_tries: Some(_) } => asked.push(Plays::SUCCEEDED),
            Repetition::Until { max_tries: None } => asked.push(Plays::TRIES),
            _ => asked.extend(scenario.sweeps[0].question.extras.outcomes.iter().map(|added| &*added.0.text)),
        }
    }
    asked.into_iter().map(fold).unique().collect()
}

/// Whether an outcome is the opposite of a negated main one. The digest adds that, and no file for programs has it.
pub fn is_opposite(name: &str) -> bool {
    name.starts_with('!')
}

/// Whether an outcome is neither an opposite, nor the nameless one of a point with nothing to report.
pub fn is_proper(name: &str) -> bool {
    !name.is_empty() && !is_opposite(name)
}

/// The place of an item among the items, or of a word among its outcome's words.
#[derive(Clone)]
pub struct Membership {
    /// The list's heading.
    pub list: String,
    pub name: String,
}

#[derive(Clone, Default)]
pub struct Declared {
    /// For a table and for a sentence, where there is something better than its name.
    pub heading: Option<String>,
    pub wording: Option<String>,
    pub meaning: String,
    /// What a reader who has seen the wording still needs to be told.
    pub gloss: String,
    /// Whether a 0 stands for something that did not happen.
    pub has_void_zero: bool,
    /// Whether it is a yes or a no, even where it is certain.
    pub is_truth: bool,
    /// Whether it is a number, even where it can only be 0 or 1.
    pub is_count: bool,
    pub member: Option<Membership>,
    /// Whether the user's question defines it.
    pub is_users: bool,
    /// Whether it follows from totals, and so belongs to no one play.
    pub is_total: bool,
}

impl Declared {
    /// By the outcome's folded name.
    pub fn all(scenario: &Scenario) -> FxHashMap<String, Self> {
        let mut all = FxHashMap::default();
        for question in scenario.sweeps.iter().map(|sweep| &sweep.question) {
            for outcome in &question.signature.outcomes {
                let is_the_question = outcome.written.text().trim() == scenario.event;
                let declared = Self::of_word(outcome, scenario).unwrap_or_else(|| match is_the_question {
                    true => Self { is_users: true, ..Self::called(scenario.event.clone(), outcome.is_truth) },
                    false => Self::of_rule(outcome),
                });
                all.entry(outcome.name.key.clone()).or_insert(declared);
            }
            for outcome in &question.added {
                all.insert(outcome.name.key.clone(), Self::of_added(outcome, scenario));
            }
        }
        match scenario.repetition {
            Repetition::Until { max_tries: Some(most) } => {
                let within = format!("Success within {}", words::counted(most, "try", "tries"));
                all.insert(Plays::SUCCEEDED.into(), Self::called(within, true));
                all.insert(Plays::TRIES.into(), Self::called("Tries made".into(), false));
            }
            Repetition::Until { .. } => {
                all.insert(Plays::TRIES.into(), Self::called("Tries needed".into(), false));
            }
            _ => {}
        }
        all
    }

    fn called(heading: String, is_truth: bool) -> Self {
        Self { heading: Some(heading), is_truth, ..Self::default() }
    }

    fn of_word(outcome: &DeclaredOutcome, scenario: &Scenario) -> Option<Self> {
        let word = outcome.word.as_ref()?;
        let (list, text) = (words::heading(scenario, &word.outcome.text), word.text.replace('_', " "));
        let called = Self::called(format!("{list} is “{text}”"), true);
        Some(Self { member: Some(Membership { list, name: text }), ..called })
    }

    fn of_added(outcome: &DeclaredOutcome, scenario: &Scenario) -> Self {
        let (meaning, is_truth) = (outcome.written.text().to_owned(), outcome.is_truth);
        let is_of_one_play = matches!(scenario.repetition, Repetition::Repeat(2.., _)) && !outcome.is_total;
        let gloss = match is_truth && is_of_one_play {
            true => format!("That is, {meaning} in a single play. `total(...)` gives a sum over the plays."),
            false => format!("That is, {meaning}."),
        };
        let plain = Self { meaning, gloss, is_truth, ..Self::default() };
        Self {
            is_users: true,
            is_total: outcome.is_total,
            ..Self::of_word(outcome, scenario).unwrap_or(plain)
        }
    }

    fn of_rule(outcome: &DeclaredOutcome) -> Self {
        let (Wording { text, zero_means, .. }, doc) = (&outcome.wording, one_line(&outcome.doc));
        let zero = if zero_means.is_empty() { String::new() } else { format!("It is 0 if {zero_means}.") };
        let joined = |parts: [&str; 2]| parts.join(" ").trim().to_owned();
        let gloss = joined([&zero, &doc]);
        Self {
            wording: (!text.is_empty()).then(|| words::capitalised(text)),
            meaning: joined([&words::sentence(text), &gloss]),
            gloss: match text.is_empty() && !doc.is_empty() {
                true => format!("That is, {}", words::with_stop(&words::uncapitalised(&doc))),
                false => gloss,
            },
            has_void_zero: !zero_means.is_empty(),
            is_truth: outcome.is_truth,
            // The built-in rules declare each yes or no as one.
            is_count: !outcome.is_truth && (!text.is_empty() || outcome.name.span.source.built_in),
            ..Self::default()
        }
    }

    /// Takes on the wording that the rule gives its main outcome.
    pub fn word_as(&mut self, main: &MainOutcome, scenario: &Scenario) {
        self.is_truth |= main.is_negated;
        self.wording = match main.wording.as_str() {
            "" if main.is_negated => Some(words::heading(scenario, &format!("not_{}", main.outcome))),
            "" => self.wording.take().or(self.heading.take()),
            said => Some(words::capitalised(said)),
        };
        self.heading.clone_from(&self.wording);
    }
}
