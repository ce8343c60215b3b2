//! The words that a rule or a scenario has for each outcome.

use rustc_hash::FxHashMap;

use super::words;
use crate::games::catalogue::one_line;
use crate::ir::Plays;
use crate::lang::Outcome;
use crate::scenario::{MainOutcome, Repetition, Scenario};

/// The longest clause of a comment that can stand for its outcome in a sentence.
const LONGEST_WORDING: usize = 44;

/// The place of an item among the items, or of a word among its outcome's words.
#[derive(Clone)]
pub struct Member {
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
    /// Whether it is a yes or a no, even where it is certain.
    pub is_truth: bool,
    /// Whether it is a number, even where it can only be 0 or 1.
    pub is_count: bool,
    pub member: Option<Member>,
    /// Whether the user's question defines it.
    pub is_users: bool,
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
                    false => Self::of_doc(outcome),
                });
                all.entry(outcome.name.key.clone()).or_insert(declared);
            }
            for outcome in &question.added {
                let (meaning, is_truth) = (outcome.written.text().to_owned(), outcome.is_truth);
                let declared =
                    Self::of_word(outcome, scenario).unwrap_or(Self { meaning, is_truth, ..Self::default() });
                all.insert(outcome.name.key.clone(), Self { is_users: true, ..declared });
            }
        }
        match scenario.repetition {
            Repetition::Until { max_tries: Some(most) } => {
                let within = format!("Success within {}", words::counted(most as u64, "try", "tries"));
                all.insert(Plays::SUCCEEDED.into(), Self::called(within, true));
                all.insert(Plays::TRIES.into(), Self::called("Tries made".into(), false));
            }
            Repetition::Until { .. } => {
                all.extend([(Plays::TRIES.into(), Self::called("Tries needed".into(), false))])
            }
            _ => {}
        }
        all
    }

    fn called(heading: String, is_truth: bool) -> Self {
        Self { heading: Some(heading), is_truth, ..Self::default() }
    }

    fn of_word(outcome: &Outcome, scenario: &Scenario) -> Option<Self> {
        let word = outcome.word.as_ref()?;
        let (list, text) = (words::heading(scenario, &word.outcome.text), word.text.replace('_', " "));
        let called = Self::called(format!("{list} is “{text}”"), true);
        Some(Self { member: Some(Member { list, name: text }), ..called })
    }

    /// "1 if the hero dies." words a yes or a no as "The hero dies".
    fn of_doc(outcome: &Outcome) -> Self {
        let (doc, is_truth) = (one_line(&outcome.doc), outcome.is_truth);
        let clause = doc.strip_prefix("1 if ").or_else(|| Some(doc.split_once(": 1 if ")?.1));
        let Some(clause) = clause.and_then(|clause| clause.split(['.', ';']).next()) else {
            // Only the built-in rules can be trusted to describe each yes or no as one.
            let is_count =
                outcome.name.span.source.built_in && !is_truth && !doc.is_empty() && !doc.starts_with("1 ");
            return Self { meaning: doc, is_truth, is_count, ..Self::default() };
        };
        let wording = (clause.len() <= LONGEST_WORDING).then(|| words::capitalised(clause));
        Self { wording, meaning: words::sentence(clause), is_truth: true, ..Self::default() }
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
